"""Accepted requests. Each runs in a thread of its own, so that none delays an acknowledgement or another request."""

import threading
import time
from abc import ABC, abstractmethod

from bot.slack.failures import PassingFailure, SlackFailure
from bot.slack.logs import log, trace
from bot.slack.worker_tasks import WorkerBug

MOST_OPEN_JOBS = 500
NOTICE_SECONDS = 4


class Job(ABC):
    def __init__(self, kind: str) -> None:
        self.kind = kind

    @abstractmethod
    def run(self) -> str:
        """Do the work and return its outcome, in words fit for the log."""

    @abstractmethod
    def abandon(self, failure: SlackFailure) -> None:
        """Tell the owner that no answer will come, unless one already has."""


class Desk:
    def __init__(self) -> None:
        self.is_open = True
        self._jobs: set[Job] = set()
        self._changed = threading.Condition()

    def accept(self, job: Job) -> None:
        """Raises PassingFailure if the job is not taken."""
        with self._changed:
            if not self.is_open:
                raise PassingFailure("restarting")
            if len(self._jobs) >= MOST_OPEN_JOBS:
                raise PassingFailure("queue_full")
            self._jobs.add(job)
        threading.Thread(target=self._run, args=(job, time.monotonic()), daemon=True).start()

    def drain(self, seconds: float) -> None:
        """Take no more, wait for what was taken, and tell the owners of whatever is left to send it again."""
        with self._changed:
            self.is_open = False
            self._changed.wait_for(lambda: not self._jobs, seconds)
            left, self._jobs = self._jobs, set()
        notices = [
            threading.Thread(target=job.abandon, args=(PassingFailure("restarting"),), daemon=True) for job in left
        ]
        for job, notice in zip(left, notices, strict=True):
            log.info("request kind=%s outcome=abandoned ms=%d", job.kind, seconds * 1000)
            notice.start()
        deadline = time.monotonic() + NOTICE_SECONDS
        for notice in notices:
            notice.join(max(0, deadline - time.monotonic()))

    def _run(self, job: Job, started: float) -> None:
        outcome = "bug"
        try:
            outcome = job.run()
        except Exception as error:
            log.error("bug kind=%s\n%s", job.kind, error if isinstance(error, WorkerBug) else trace(error))
            job.abandon(SlackFailure("bug"))
        finally:
            with self._changed:
                if job in self._jobs:
                    log.info("request kind=%s outcome=%s ms=%d", job.kind, outcome, (time.monotonic() - started) * 1000)
                    self._jobs.remove(job)
                self._changed.notify_all()
