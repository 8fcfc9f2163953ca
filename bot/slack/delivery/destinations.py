"""Where a message can go. A destination holds one message: a progress line, and then the answer in its place."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable

from slack_sdk import WebClient

from bot.render.blocks import Message, status_message
from bot.slack.api import CALL_ERRORS, RETRIES, ResponseRefused, error_code, respond, single_attempt_client
from bot.slack.delivery.posting import NO_PREVIEWS, Content, Posted, post_once
from bot.slack.runtime.logs import log

_BLOCKS_REFUSED = {
    "invalid_blocks",
    "invalid_blocks_format",
    "invalid_attachments",
    "invalid_arguments",
    "msg_too_long",
    "msg_blocks_too_long",
}
_URL_SPENT = {"used_url", "expired_url"}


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
            error = self._attempt(self._send_answer, content)
            if error is None:
                self._answer = content
                return True
            if not self._blames_blocks(error):
                break
        return False

    def show_progress(self, text: str) -> bool:
        arrived = self._attempt(self._send_progress, next(status_message(text).forms())) is None
        self._shows_progress |= arrived
        return arrived

    def repeat_answer(self) -> None:
        """For when a progress post may have landed on top of the answer."""
        if self._answer:
            self._attempt(self._send_answer, self._answer)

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
    def _send_answer(self, content: Content) -> None: ...

    @abstractmethod
    def _send_progress(self, content: Content) -> None: ...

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
        self._progress_at: Posted | None = None
        self.answer_at: Posted | None = None

    def _send_answer(self, content: Content) -> None:
        if self.answer_at:
            _rewrite(self._client, self.answer_at, content)
            return
        if progress_at := self._progress_at:
            try:
                _rewrite(self._client, progress_at, content)
            except CALL_ERRORS as error:  # someone may have deleted the progress line
                if self._blames_blocks(error):
                    raise
            else:
                self.answer_at = progress_at
                return
        self.answer_at = post_once(self._client, self._channel, self._thread_ts, content, retries=RETRIES)

    def _send_progress(self, content: Content) -> None:
        client = single_attempt_client(self._client)
        if self._progress_at:
            _rewrite(client, self._progress_at, content)
        else:
            self._progress_at = post_once(client, self._channel, self._thread_ts, content, retries=0)

    def _delete_progress(self) -> None:
        if self._progress_at:
            self._client.chat_delete(**self._progress_at)

    def _answer_replaced_progress(self) -> bool:
        return self.answer_at == self._progress_at

    def _blames_blocks(self, error: Exception) -> bool:
        return error_code(error) in _BLOCKS_REFUSED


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
        audience = "ephemeral" if private else "in_channel"
        self._placement: dict[str, object] = {"response_type": audience, "replace_original": replace, **NO_PREVIEWS}
        if thread_ts and not replace:
            self._placement["thread_ts"] = thread_ts

    def _send_answer(self, content: Content) -> None:
        respond(self._client, self._url, {**content, **self._placement})

    def _send_progress(self, content: Content) -> None:
        respond(single_attempt_client(self._client), self._url, {**content, **self._placement})

    def _delete_progress(self) -> None:
        respond(self._client, self._url, {"delete_original": True})

    def _answer_replaced_progress(self) -> bool:
        return self._answer is not None

    def _blames_blocks(self, error: Exception) -> bool:
        # Refused blocks have no one status or name here, so only a spent address rules them out.
        return isinstance(error, ResponseRefused) and error.code not in _URL_SPENT


def _rewrite(client: WebClient, message: Posted, content: Content) -> None:
    client.chat_update(**message, **content, parse="none")
