"""Where a message can go. A destination holds one message: a progress line, and then the answer in its place."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackRequestError

from bot.render.blocks import Message, status_message
from bot.slack.api import CALL_ERRORS, error_code, single_attempt_client, webhook_client
from bot.slack.runtime.logs import log

Content = Mapping[str, Any]

_NO_PREVIEWS = {"unfurl_links": False, "unfurl_media": False}  # a label may be a URL
_BLOCKS_REFUSED = {
    "invalid_blocks",
    "invalid_blocks_format",
    "invalid_attachments",
    "invalid_arguments",
    "msg_too_long",
    "msg_blocks_too_long",
}


class Destination(ABC):
    is_private = False  # seen by one person, in a conversation where they can share it
    most_progress_posts: float = 0

    def __init__(self, client: WebClient) -> None:
        self.refusal = ""  # Slack's name for the last failure
        self._client = client
        self._shows_progress = False
        self._answer: Content | None = None

    def show(self, message: Message) -> bool:
        """Whether the message arrived, in any of its forms."""
        for content in message.forms():
            error = self._attempt(self._send, self._client, content)
            if error is None:
                self._answer = content
                return True
            if not self._blames_blocks(error):
                break
        return False

    def show_progress(self, text: str) -> bool:
        content = next(status_message(text).forms())
        arrived = self._attempt(self._send_progress, single_attempt_client(self._client), content) is None
        self._shows_progress |= arrived
        return arrived

    def repeat_answer(self) -> None:
        """For when a progress post may have landed on top of the answer."""
        if self._answer:
            self._attempt(self._send, self._client, self._answer)

    def remove_progress(self) -> None:
        """Delete the progress line, unless the answer took its place."""
        if self._shows_progress and not self._answer_replaced_progress():
            self._attempt(self._delete_progress)

    def _attempt(self, call: Callable[..., None], *arguments: object) -> Exception | None:
        try:
            call(*arguments)
        except CALL_ERRORS as error:
            self.refusal = error_code(error)
            log.warning("undelivered to=%s error=%s", type(self).__name__, self.refusal)
            return error
        return None

    @abstractmethod
    def _send(self, client: WebClient, content: Content) -> None: ...

    @abstractmethod
    def _send_progress(self, client: WebClient, content: Content) -> None: ...

    @abstractmethod
    def _delete_progress(self) -> None: ...

    @abstractmethod
    def _answer_replaced_progress(self) -> bool: ...

    @abstractmethod
    def _blames_blocks(self, error: Exception) -> bool: ...


class Conversation(Destination):
    """A channel or thread that the bot is in. A user's id stands for their direct messages."""

    most_progress_posts = math.inf

    def __init__(self, client: WebClient, channel: str, thread_ts: str | None = None) -> None:
        super().__init__(client)
        self._channel = channel
        self._thread_ts = thread_ts
        self._progress_at: dict[str, Any] = {}
        self.answer_at: dict[str, Any] = {}

    def _send(self, client: WebClient, content: Content) -> None:
        if self.answer_at:
            self._write(client, self.answer_at, content)
            return
        progress_at = self._progress_at
        try:
            self.answer_at = self._write(client, progress_at, content)
        except CALL_ERRORS as error:
            if not progress_at or self._blames_blocks(error):
                raise
            self.answer_at = self._write(client, {}, content)  # someone may have deleted the progress line

    def _send_progress(self, client: WebClient, content: Content) -> None:
        self._progress_at = self._write(client, self._progress_at, content)

    def _delete_progress(self) -> None:
        self._client.chat_delete(**self._progress_at)

    def _answer_replaced_progress(self) -> bool:
        return self.answer_at == self._progress_at

    def _blames_blocks(self, error: Exception) -> bool:
        return error_code(error) in _BLOCKS_REFUSED

    def _write(self, client: WebClient, at: dict[str, Any], content: Content) -> dict[str, Any]:
        """Rewrite the message `at` a channel and ts, or post one if that is empty. Returns where it is."""
        if at:
            client.chat_update(**at, **content, parse="none")
            return at
        posted = client.chat_postMessage(
            channel=self._channel, thread_ts=self._thread_ts, **{**content, **_NO_PREVIEWS}
        )
        return {"channel": posted["channel"], "ts": posted["ts"]}


class ResponseRefused(SlackRequestError):
    """The SDK hands back a refused `response_url` post as if it had worked."""


class ResponseUrl(Destination):
    """Works in any conversation, but only five times in thirty minutes.

    It can rewrite or delete a clicked message, and never one that it posted. So only a click shows progress, and
    only once, which leaves four uses for the forms of the answer and a share.
    """

    def __init__(
        self, client: WebClient, url: str, thread_ts: str | None, *, private: bool, replace: bool = False
    ) -> None:
        super().__init__(client)
        self.is_private = private
        self.most_progress_posts = 1 if replace else 0
        self._url = url
        self._placement = {"response_type": "ephemeral" if private else "in_channel", "replace_original": replace}
        if thread_ts and not replace:
            self._placement["thread_ts"] = thread_ts

    def _send(self, client: WebClient, content: Content) -> None:
        self._post(client, {**content, **self._placement, **_NO_PREVIEWS})

    def _send_progress(self, client: WebClient, content: Content) -> None:
        self._send(client, content)

    def _delete_progress(self) -> None:
        self._post(self._client, {"delete_original": True})

    def _answer_replaced_progress(self) -> bool:
        return self._answer is not None

    def _blames_blocks(self, error: Exception) -> bool:
        # Refused blocks have no one status or name here, so only a spent address rules them out.
        is_spent = "used_url" in str(error) or "expired_url" in str(error)
        return isinstance(error, ResponseRefused) and not is_spent

    def _post(self, client: WebClient, body: dict[str, Any]) -> None:
        response = webhook_client(self._url, like=client).send_dict(body)
        if response.status_code != 200 or '"ok":false' in response.body.replace(" ", ""):
            raise ResponseRefused(response.body)
