"""`confusion --post CHANNEL`: one reply and its charts, sent with the bot's token and no running server."""

import logging
from collections.abc import Sequence

from pydantic import ValidationError

from bot.errors import InputError
from bot.render.blocks import shared_message
from bot.reply.chart import Chart
from bot.reply.parts import Reply
from bot.settings import bad_setting
from bot.slack.api import web_client
from bot.slack.delivery.destinations import Conversation
from bot.slack.delivery.uploads import SENT, upload
from bot.slack.scored import draw_charts
from bot.slack.settings import ApiSettings

# The error for each of Slack's refusals that the user can mend.
_CAUSES = {
    "channel_not_found": "post_no_channel",
    "not_in_channel": "post_not_invited",
    "is_archived": "post_archived",
    "missing_scope": "post_no_scope",
    **dict.fromkeys(
        ("invalid_auth", "not_authed", "account_inactive", "token_revoked", "token_expired"), "post_bad_token"
    ),
}


def post(channel: str, reply: Reply, charts: Sequence[Chart] = ()) -> None:
    """The reply goes without its rows and controls, and the charts go in its thread.

    `channel` is an id or a name. Raises InputError with the cause unless everything arrived.
    """
    # With no handler, Python would print the SDK's warnings, which can quote what was sent.
    logging.getLogger().addHandler(logging.NullHandler())
    client = web_client(_settings())
    conversation = Conversation(client, channel)
    conversation.show(shared_message(reply))
    if (at := conversation.answer_at) is None:
        reason = conversation.refusal
        raise InputError(_CAUSES.get(reason, "post_failed"), channel=channel, reason=reason)
    if charts and (reason := upload(client, draw_charts(charts), channel_id=at["channel"], thread_ts=at["ts"])) != SENT:
        raise InputError("post_no_charts", channel=channel, reason=reason)


def _settings() -> ApiSettings:
    try:
        settings = ApiSettings()
    except ValidationError as invalid:
        raise bad_setting(invalid) from None
    if not settings.slack_bot_token:
        raise InputError("post_no_token")
    return settings
