"""Where a message can go. A place posts one message, and after that rewrites it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackRequestError

from bot.render.blocks import Message
from bot.slack.api import CALL_ERRORS, error_code, webhook_client
from bot.slack.logs import log

_NO_PREVIEWS = {"unfurl_links": False, "unfurl_media": False}  # a label may be a URL
_BLOCKS_REFUSED = {
    "invalid_blocks",
    "invalid_blocks_format",
    "invalid_attachments",
    "invalid_arguments",
    "msg_too_long",
    "msg_blocks_too_long",
}


class Place(ABC):
    private = False  # seen by one person, in a conversation where they can share it
    progress_updates = math.inf
    progress_seconds = 3.0

    def show(self, message: Message) -> bool:
        """Whether the message arrived, as blocks or else as plain text."""
        for payload in ({**message.payload, "mrkdwn": False}, {"text": message.plain, "blocks": []}):
            try:
                self._send(payload)
            except CALL_ERRORS as error:
                log.warning("undelivered to=%s error=%s", type(self).__name__, error_code(error))
                if not self._blames_blocks(error):
                    break
            else:
                return True
        return False

    @abstractmethod
    def _send(self, payload: Mapping[str, Any]) -> None: ...

    def _blames_blocks(self, error: Exception) -> bool:
        return error_code(error) in _BLOCKS_REFUSED


class Conversation(Place):
    """A channel or thread that the bot is in. A user's id stands for their direct messages."""

    def __init__(self, client: WebClient, channel: str, thread_ts: str | None = None) -> None:
        self._client = client
        self._channel = channel
        self._thread_ts = thread_ts
        self._posted: dict[str, Any] | None = None

    def _send(self, payload: Mapping[str, Any]) -> None:
        if self._posted:
            self._client.chat_update(**self._posted, **payload, parse="none")
            return
        response = self._client.chat_postMessage(
            channel=self._channel, thread_ts=self._thread_ts, **{**payload, **_NO_PREVIEWS}
        )
        self._posted = {"channel": response["channel"], "ts": response["ts"]}


class ResponseRefused(SlackRequestError):
    """The SDK hands back a refused `response_url` post as if it had worked."""


class ResponseUrl(Place):
    """Works in any conversation, but only five times in thirty minutes."""

    progress_updates = 2  # which leaves a use each for the answer, its plain form and a share
    progress_seconds = 15.0

    def __init__(self, client: WebClient, url: str, *, private: bool, replace: bool = False) -> None:
        self.private = private
        self._webhook = webhook_client(url, like=client)
        self._replace = replace

    def _send(self, payload: Mapping[str, Any]) -> None:
        audience = {"response_type": "ephemeral" if self.private else "in_channel"}
        response = self._webhook.send_dict({**payload, **audience, **_NO_PREVIEWS, "replace_original": self._replace})
        if response.status_code != 200 or '"ok":false' in response.body.replace(" ", ""):
            raise ResponseRefused(response.body)
        self._replace = True

    def _blames_blocks(self, error: Exception) -> bool:
        # Refused blocks have no one status or name here, so only a spent address rules them out.
        return isinstance(error, ResponseRefused) and not any(
            code in str(error) for code in ("used_url", "expired_url")
        )
