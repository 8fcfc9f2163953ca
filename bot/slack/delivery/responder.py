"""The one answer that a request is owed: where it was asked, or else in the asker's direct messages."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace

from slack_sdk import WebClient

from bot.errors import InputError
from bot.render.blocks import Ticket, message, shared_message
from bot.reply.parts import Reply, Text
from bot.slack.delivery.attachments import Attachment, upload
from bot.slack.delivery.destinations import Conversation, Destination, ResponseUrl
from bot.slack.delivery.progress import Progress
from bot.slack.failures import PassingFailure, reply_to_failure
from bot.slack.inbound.access import left_unanswered, moved_to_direct_message
from bot.slack.inbound.origin import Origin
from bot.wording.catalogue import Words

_NOT_A_MEMBER = ("not_in_channel", "channel_not_found")


class Responder:
    def __init__(self, client: WebClient, origin: Origin) -> None:
        self.undelivered = False
        self._client = client
        self._origin = origin
        self._destination = self._destination_for(private=not origin.is_public, in_place=origin.clicked)
        self._answer_is_public = origin.is_public
        self._progress: Progress | None = None
        self._is_finished = False
        self._finishing = threading.Lock()

    def set_progress(self, status: Callable[[], str]) -> None:
        """From now until the answer, a slow job shows `status()` in the message that will become the answer."""
        with self._finishing:
            if self._progress:
                self._progress.status = status
            elif not self._is_finished:
                self._progress = Progress(self._destination, status)

    def answer(self, reply: Reply, ticket: Ticket, *, shareable: bool = True) -> None:
        self._finish(reply, ticket, shareable=shareable)

    def fail(self, error: InputError, language: str, ticket: Ticket) -> None:
        """Ask the question or give the refusal."""
        ticket = left_unanswered(ticket, self._origin)
        self._finish(reply_to_failure(error, language), ticket, retry=isinstance(error, PassingFailure))

    def share(self, reply: Reply) -> bool:
        """Whether a copy for the whole conversation arrived."""
        return self._destination_for(private=False).show(shared_message(reply, self._origin.user))

    def send_pictures(self, pictures: Sequence[Attachment], language: str) -> str:
        """Slack has no private upload in a conversation, so a private answer's charts go to a direct message."""
        if self._answer_is_public:
            return upload(self._client, pictures, channel=self._origin.conversation, thread_ts=self._origin.thread_ts)
        # Only `channels` takes a user's id.
        caption = Words(language)("slack.charts_caption")
        return upload(self._client, pictures, channels=self._origin.user, initial_comment=caption)

    def _finish(self, reply: Reply, ticket: Ticket, *, shareable: bool = False, retry: bool = False) -> None:
        with self._finishing:
            # A shutdown may answer for a job that is still running. Whoever comes second stays silent.
            if self._is_finished:
                return
            if self._progress:
                self._progress.stop()
            arrived = self._deliver(reply, ticket, shareable=shareable, retry=retry)
            self._is_finished, self.undelivered = True, not arrived
            if self._progress:
                self._progress.clear()

    def _deliver(self, reply: Reply, ticket: Ticket, *, shareable: bool, retry: bool) -> bool:
        destination = self._destination
        if reply.kind == "refusal" and self._origin.clicked:
            if not (self._progress and self._progress.posts):
                destination = self._destination_for(private=True)  # the clicked answer stays
            elif not retry:  # progress took the clicked answer's place, so offer the way back to it
                ticket, retry = ticket.model_copy(update={"changes": {}}), True
        if destination.show(message(reply, ticket, shareable=shareable and destination.is_private, retry=retry)):
            return True

        self._answer_is_public = False
        if destination.refusal in _NOT_A_MEMBER:
            reply = with_note(reply, "slack.invite_me")
        ticket = moved_to_direct_message(ticket, self._origin, self._client)
        return Conversation(self._client, self._origin.user).show(message(reply, ticket, retry=retry))

    def _destination_for(self, *, private: bool, in_place: bool = False) -> Destination:
        origin = self._origin
        if origin.response_url:
            return ResponseUrl(self._client, origin.response_url, origin.thread_ts, private=private, replace=in_place)
        if origin.conversation and origin.is_public:
            return Conversation(self._client, origin.conversation, origin.thread_ts)
        return Conversation(self._client, origin.user)


def with_note(reply: Reply, key: str) -> Reply:
    return replace(reply, parts=[*reply.parts, Text(Words(reply.language)(key), "note")])
