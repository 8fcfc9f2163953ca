"""The app manifest to paste into Slack."""

import json
from typing import Any

COMMAND = "/confusion"
SHORTCUT = "score_file"
EVENTS_PATH = "/slack/events"

# Each scope, and what needs it.
SCOPES = {
    "commands": "the slash command and the message shortcut",
    "chat:write": "replies",
    "app_mentions:read": "mentions",
    "im:history": "direct messages and their follow-ups",
    "files:read": "reading files",
    "files:write": "charts, lists and reports",
}
# The bot works without these, and then takes each mention alone.
HISTORY_SCOPES = {
    "channels:history": "follow-ups in the threads of public channels",
    "groups:history": "follow-ups in the threads of private channels",
    "mpim:history": "follow-ups in the threads of group messages",
}


def manifest(url: str | None = None) -> str:
    """For Socket Mode, or for HTTP when `url` is the bot's public address."""
    endpoint = url and url.rstrip("/").removesuffix(EVENTS_PATH) + EVENTS_PATH
    request_url = {"request_url": endpoint} if endpoint else {}
    app: dict[str, Any] = {
        "display_information": {
            "name": "Confusion",
            "description": "Says whether a classifier is good enough for what you use it for.",
        },
        "features": {
            "bot_user": {"display_name": "confusion", "always_online": True},
            "app_home": {
                "home_tab_enabled": True,
                "messages_tab_enabled": True,
                "messages_tab_read_only_enabled": False,
            },
            "slash_commands": [
                {
                    "command": COMMAND,
                    "description": "Score a classifier from four counts or a file",
                    "usage_hint": "tp=4 fp=2 fn=1 tn=3 dropout",
                    "should_escape": False,
                    **({"url": endpoint} if endpoint else {}),
                }
            ],
            "shortcuts": [
                {
                    "name": "Score this file",
                    "type": "message",
                    "callback_id": SHORTCUT,
                    "description": "Score the predictions in this message",
                }
            ],
        },
        "oauth_config": {"scopes": {"bot": [*SCOPES, *HISTORY_SCOPES]}},
        "settings": {
            "socket_mode_enabled": not endpoint,
            "interactivity": {"is_enabled": True, **request_url},
            "event_subscriptions": {"bot_events": ["app_mention", "message.im", "app_home_opened"], **request_url},
        },
    }
    return json.dumps(app, indent=2)
