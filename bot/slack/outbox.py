"""The one answer that a request is owed: progress first if it is slow, and the direct messages if all else fails."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from slack_sdk import WebClient

from bot.errors import InputError
from bot.render.blocks import Ticket, message, status_message
from bot.render.blocks.plain import escaped
from bot.reply.parts import Reply
from bot.slack.access import Asker, moved_to_direct_message
from bot.slack.api import CALL_ERRORS, error_code
from bot.slack.failures import PassingFailure, reply_to_failure
from bot.slack.places import Conversation, Place

if TYPE_CHECKING:
    from bot.render.charts import Picture

QUIET_SECONDS = 2.0  # a quicker job shows no progress
LONGEST_ALT_TEXT = 1_000
UPLOAD_ATTEMPTS = 2  # the SDK retries each step of an upload except the one that sends the bytes


class Outbox:
    """`aside` is given when `place` holds an earlier answer, which a refusal must not wipe out.

    `thread` is the channel and thread for charts. Without one they go to the user alone.
    """

    def __init__(
        self,
        client: WebClient,
        asker: Asker,
        place: Place,
        *,
        aside: Place | None = None,
        thread: tuple[str, str | None] | None = None,
    ) -> None:
        self._asker = asker
        self._user = asker.user
        self.undelivered = False
        self._client = client
        self._place = place
        self._aside = aside
        self._thread = thread
        self._shows_progress = False
        self._answered = False
        self._sending = threading.Lock()

    @contextmanager
    def progress(self, status: Callable[[], str]) -> Iterator[None]:
        """Show `status()` while the block runs, in the message that will become the answer."""
        done = threading.Event()
        threading.Thread(target=self._keep_posted, args=(status, done), daemon=True).start()
        try:
            yield
        finally:
            done.set()

    def answer(self, reply: Reply, ticket: Ticket, *, shareable: bool = True) -> None:
        self._finish(reply, ticket, shareable=shareable)

    def fail(self, error: InputError, language: str, ticket: Ticket) -> str:
        """Ask the question or give the refusal, and return which it was."""
        reply = reply_to_failure(error, language)
        self._finish(reply, ticket, retry=isinstance(error, PassingFailure))
        return reply.kind

    def send_pictures(self, pictures: Sequence["Picture"], caption: str) -> str:
        """Returns "sent" or Slack's reason for refusing. The text answer stands either way."""
        uploads = [
            {
                "file": shown.png,
                "filename": shown.filename,
                "title": shown.title,
                "alt_txt": shown.alt[:LONGEST_ALT_TEXT],
            }
            for shown in pictures
        ]
        channel, thread_ts = self._thread or (None, None)
        for _ in range(UPLOAD_ATTEMPTS):
            try:
                self._client.files_upload_v2(
                    file_uploads=uploads,
                    channel=channel,
                    thread_ts=thread_ts,
                    channels=None if channel else self._user,  # only this argument takes a user's id
                    initial_comment=None if channel else escaped(caption),
                )
            except CALL_ERRORS as error:
                reason = error_code(error)
                if not isinstance(error, OSError):
                    break
            else:
                return "sent"
        return reason

    def _finish(self, reply: Reply, ticket: Ticket, *, shareable: bool = False, retry: bool = False) -> None:
        with self._sending:
            # A shutdown may answer for a job that is still running. Whoever comes second stays silent.
            if self._answered:
                return
            place = self._place
            if reply.kind == "refusal" and self._aside:
                if not self._shows_progress:
                    place = self._aside
                elif not retry:  # progress took the earlier answer's place, so offer the way back to it
                    ticket, retry = ticket.model_copy(update={"changes": {}}), True
            arrived = place.show(message(reply, ticket, shareable=shareable and place.private, retry=retry))
            if not arrived:
                self._thread = None
                ticket = moved_to_direct_message(ticket, self._asker, self._client)
                arrived = Conversation(self._client, self._user).show(message(reply, ticket, retry=retry))
            self._answered, self.undelivered = True, not arrived

    def _keep_posted(self, status: Callable[[], str], done: threading.Event) -> None:
        pause, updates, shown = QUIET_SECONDS, 0, ""
        while updates < self._place.progress_updates and not done.wait(pause):
            pause = self._place.progress_seconds
            with self._sending:
                if not self._answered and (text := status()) != shown:
                    self._shows_progress |= self._place.show(status_message(text))
                    updates, shown = updates + 1, text
