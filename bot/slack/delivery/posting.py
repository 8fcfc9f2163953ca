"""Posting a message once. One that Slack never confirmed may have been stored, so it is looked for before a retry."""

import secrets
import time
from collections.abc import Mapping
from typing import Any, TypedDict

from slack_sdk import WebClient

from bot.slack.api import CALL_ERRORS, is_unconfirmed, without_blind_retries

Content = Mapping[str, Any]

NO_PREVIEWS = {"unfurl_links": False, "unfurl_media": False}  # a label may be a URL
PAUSE_SECONDS = 0.5
RECENT_SECONDS = 300  # enough for a clock that differs from Slack's
MESSAGES_SEARCHED = 200


class Posted(TypedDict):
    """Where a message is, in the names that Slack's methods use."""

    channel: str
    ts: str


def post_once(client: WebClient, channel: str, thread_ts: str | None, content: Content, *, retries: int) -> Posted:
    mark = secrets.token_hex(8)
    fields = {**content, **NO_PREVIEWS, "blocks": _marked(content["blocks"], mark)}
    while True:
        try:
            posted = without_blind_retries(client).chat_postMessage(channel=channel, thread_ts=thread_ts, **fields)
        except CALL_ERRORS as error:
            if not is_unconfirmed(error):
                raise
            time.sleep(PAUSE_SECONDS)
            if ts := _find(client, channel, thread_ts, mark):
                return Posted(channel=channel, ts=ts)
            if not retries:
                raise
            retries -= 1
        else:
            return Posted(channel=posted["channel"], ts=posted["ts"])


def _marked(blocks: list[dict[str, Any]], mark: str) -> list[dict[str, Any]]:
    """The mark is the id of the first block that has none."""
    first = next((block for block in blocks if "block_id" not in block), None)
    return [{**block, "block_id": mark} if block is first else block for block in blocks]


def _find(client: WebClient, channel: str, thread_ts: str | None, mark: str) -> str | None:
    """The marked message's ts. The bot reads only threads and its own direct messages, and never lists a channel."""
    recent: dict[str, Any] = {"oldest": f"{time.time() - RECENT_SECONDS:.6f}", "limit": MESSAGES_SEARCHED}
    try:
        if thread_ts:
            page = client.conversations_replies(channel=channel, ts=thread_ts, **recent)
        elif channel.startswith("D"):
            page = client.conversations_history(channel=channel, **recent)
        else:
            return None
    except CALL_ERRORS:
        return None  # a second answer is better than none
    for message in page["messages"]:
        if any(block.get("block_id") == mark for block in message.get("blocks") or ()):
            return str(message["ts"])
    return None
