"""`confusion doctor`: check settings, tokens and scopes, and say how to mend each."""

from collections.abc import Iterator

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from bot.slack.api import CALL_ERRORS, error_code, web_client
from bot.slack.manifest import EVENTS_PATH, SCOPES
from bot.slack.settings import Settings, SetupError, load_settings

Check = tuple[bool, str]


def doctor() -> int:
    healthy = True
    for passed, text in _checks():
        print(f"{'ok ' if passed else 'FIX'}  {text}")
        healthy &= passed
    return 0 if healthy else 2


def check_bot_token(client: WebClient) -> Iterator[Check]:
    """The token first, then its scopes."""
    try:
        identity = client.auth_test()
    except CALL_ERRORS as error:
        yield False, refusal("SLACK_BOT_TOKEN", error)
        return
    if not identity.get("bot_id"):
        yield False, f"SLACK_BOT_TOKEN is not a bot's token. {_MENDS['SLACK_BOT_TOKEN']}"
        return
    yield True, f"SLACK_BOT_TOKEN belongs to @{identity.get('user')} in {identity.get('team')}."
    listed = {name.lower(): value for name, value in identity.headers.items()}.get("x-oauth-scopes")
    if listed is None:
        return
    granted = {scope.strip() for scope in listed.split(",")}
    for scope, purpose in SCOPES.items():
        if scope in granted:
            yield True, f"Scope {scope}, for {purpose}."
        else:
            yield False, f"Scope {scope} is missing, for {purpose}. Add it under OAuth & Permissions, then reinstall."


def refusal(setting: str, error: Exception) -> str:
    if isinstance(error, SlackApiError) and error.response.status_code == 200:
        return f"Slack refused {setting} ({error_code(error)}). {_MENDS[setting]}"
    return f"Slack cannot be reached ({error_code(error)}). Check the network, HTTPS_PROXY and SLACK_API_URL."


_MENDS = {
    "SLACK_BOT_TOKEN": "Install the app, then copy the xoxb- token from OAuth & Permissions.",
    "SLACK_APP_TOKEN": "Make an xapp- token with connections:write under Basic Information, App-Level Tokens.",
}


def _checks() -> Iterator[Check]:
    try:
        settings = load_settings()
    except SetupError as error:
        yield from ((False, problem) for problem in str(error).splitlines())
        return
    yield True, f"Settings are valid, for {'Socket Mode' if settings.socket_mode else 'HTTP'}."
    client = web_client(settings)
    yield from check_bot_token(client)
    yield _check_connection(settings, client)


def _check_connection(settings: Settings, client: WebClient) -> Check:
    if not settings.socket_mode:
        address = f"http://{settings.host}:{settings.listening_port}{EVENTS_PATH}"
        return True, f"Slack's requests must reach {address}. Only one of them can prove SLACK_SIGNING_SECRET right."
    try:
        client.apps_connections_open(app_token=settings.slack_app_token.get_secret_value())
    except CALL_ERRORS as error:
        return False, refusal("SLACK_APP_TOKEN", error)
    return True, "SLACK_APP_TOKEN can open a connection."
