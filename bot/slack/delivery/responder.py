"""The one answer that a request is owed: where it was asked, or else in the asker's direct messages."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from slack_sdk import WebClient

from bot.render.blocks import Ticket, message, shared_message, status_message
from bot.reply.parts import Reply, Text
from bot.slack.delivery.destinations import Conversation, Destination, ResponseUrl
from bot.slack.delivery.progress import Progress
from bot.slack.delivery.uploads import upload
from bot.slack.inbound.access import naming_the_asker, signed_for_direct_message
from bot.slack.inbound.origin import Origin
from bot.slack.scored import Attachment
from bot.wording.catalogue import Words
from metrics.records import replace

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
        self._lock = threading.Lock()

    def set_progress(self, status: Callable[[], str]) -> None:
        """From now until the answer, a slow job shows `status()` in the message that will become the answer."""
        with self._lock:
            if self._progress:
                self._progress.status = status
            elif not self._is_finished:
                self._progress = Progress(self._destination, status)

    def answer(self, reply: Reply, ticket: Ticket, *, can_follow_up: bool, shareable: bool = True) -> None:
        with self._finishing_once() as is_first:
            if is_first:
                self._deliver(self._destination, reply, ticket, can_follow_up=can_follow_up, shareable=shareable)

    def answer_separately(self, reply: Reply, ticket: Ticket) -> None:
        """In a new private message, which leaves the clicked one as it is."""
        with self._finishing_once() as is_first:
            if is_first:
                self._deliver(self._destination_for(private=True), reply, ticket, can_follow_up=False, shareable=True)

    def fail(self, reply: Reply, ticket: Ticket, *, clicked_ticket: Ticket, can_follow_up: bool, retry: bool) -> None:
        """Ask the question or give the refusal. `clicked_ticket` brings back the answer that was clicked, if any."""
        with self._finishing_once() as is_first:
            if not is_first:
                return
            destination = self._destination
            if reply.kind == "refusal" and self._origin.clicked:
                progress_replaced_answer = self._progress is not None and self._progress.posts > 0
                if not progress_replaced_answer:  # so the clicked answer stays
                    destination, can_follow_up = self._destination_for(private=True), False
                elif not retry:
                    ticket, retry = clicked_ticket, True
            ticket = naming_the_asker(ticket, self._origin)
            self._deliver(destination, reply, ticket, can_follow_up=can_follow_up, retry=retry)

    def share(self, reply: Reply) -> bool:
        """Whether a copy for the whole conversation arrived."""
        return self._destination_for(private=False).show(shared_message(reply, self._origin.user))

    def attach(self, attachments: Sequence[Attachment], caption: str, *, privately: bool = False) -> str:
        """Slack has no private upload in a conversation, so what is private goes to a direct message, captioned."""
        origin = self._origin
        if self._answer_is_public and not privately:
            return upload(self._client, attachments, channel_id=origin.conversation, thread_ts=origin.thread_ts)
        # Only `channels` takes a user's id.
        return upload(self._client, attachments, channels=[origin.user], initial_comment=caption)

    def tell_asker(self, text: str) -> None:
        """A line after the answer, for the asker alone where Slack allows that."""
        self._destination_for(private=True).show(status_message(text))

    @contextmanager
    def _finishing_once(self) -> Iterator[bool]:
        """A shutdown may answer for a job that is still running. Whoever comes second is told to stay silent."""
        with self._lock:
            if self._is_finished:
                yield False
                return
            if self._progress:
                self._progress.stop()
            yield True
            self._is_finished = True
            if self._progress:
                self._progress.clear()

    def _deliver(
        self,
        destination: Destination,
        reply: Reply,
        ticket: Ticket,
        *,
        can_follow_up: bool,
        shareable: bool = False,
        retry: bool = False,
    ) -> None:
        # Nobody can answer a private reply in a thread, and a question or refusal may have no other control.
        awaits_words = can_follow_up and reply.kind in ("question", "refusal")
        private = destination.is_private
        box = awaits_words or (can_follow_up and private)
        if destination.show(message(reply, ticket, shareable=shareable and private, retry=retry, box=box)):
            return

        self._answer_is_public = False
        if destination.refusal in _NOT_A_MEMBER:
            reply = with_note(reply, "slack.invite_me")
        ticket = signed_for_direct_message(ticket, self._origin, self._client)
        direct = Conversation(self._client, self._origin.user)
        self.undelivered = not direct.show(message(reply, ticket, retry=retry, box=awaits_words))

    def _destination_for(self, *, private: bool, in_place: bool = False) -> Destination:
        origin = self._origin
        if origin.response_url:
            return ResponseUrl(self._client, origin.response_url, origin.thread_ts, private=private, replace=in_place)
        if origin.conversation and origin.is_public:
            return Conversation(self._client, origin.conversation, origin.thread_ts)
        return Conversation(self._client, origin.user)


def with_note(reply: Reply, key: str) -> Reply:
    return replace(reply, parts=[*reply.parts, Text(Words(reply.language)(key), "note")])
