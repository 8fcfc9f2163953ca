"""The progress line of a slow job, posted from a thread that the answer never has to wait for."""

import threading
from collections.abc import Callable

from bot.slack.delivery.destinations import Destination

QUIET_SECONDS = 2.0  # a quicker job shows no progress
UPDATE_SECONDS = 3.0
GRACE_SECONDS = 0.5  # how long an answer waits for a progress post that is on its way


class Progress:
    def __init__(self, destination: Destination, status: Callable[[], str]) -> None:
        self.status = status
        self.posts = 0  # counting any that failed, since one that timed out may have arrived
        self._destination = destination
        self._stopped = threading.Event()
        self._overtaken = False
        self._thread = threading.Thread(target=self._keep_posting, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Call before the answer is sent."""
        self._stopped.set()
        self._thread.join(GRACE_SECONDS)
        self._overtaken = self._thread.is_alive()

    def clear(self) -> None:
        """Call after the answer is sent, or has failed."""
        if self._overtaken:
            threading.Thread(target=self._undo_late_post, daemon=True).start()
        else:
            self._destination.remove_progress()

    def _keep_posting(self) -> None:
        pause, shown = QUIET_SECONDS, ""
        while self.posts < self._destination.most_progress_posts and not self._stopped.wait(pause):
            pause = UPDATE_SECONDS
            if (text := self.status()) != shown:
                self.posts, shown = self.posts + 1, text
                if not self._destination.show_progress(text):
                    return

    def _undo_late_post(self) -> None:
        self._thread.join()
        if self.posts:
            self._destination.repeat_answer()
            self._destination.remove_progress()
