"""Each job runs in a thread of its own, so that none delays an acknowledgement or another job."""

import threading
import time
from collections.abc import Callable

from bot.errors import InputError, Question
from bot.slack.failures import PassingFailure, SlackFailure
from bot.slack.job import Job
from bot.slack.runtime.logs import log, trace
from bot.slack.runtime.worker_tasks import WorkerBug

MOST_OPEN_JOBS = 500
NOTICE_SECONDS = 4


class JobThreads:
    def __init__(self) -> None:
        self.is_accepting = True
        self._jobs: set[Job] = set()
        self._changed = threading.Condition()

    def start(self, job: Job, handle: Callable[[Job], str]) -> None:
        """Raises PassingFailure if the job is not taken."""
        with self._changed:
            if not self.is_accepting:
                raise PassingFailure("restarting")
            if len(self._jobs) >= MOST_OPEN_JOBS:
                raise PassingFailure("queue_full")
            self._jobs.add(job)
        threading.Thread(target=self._run, args=(job, handle, time.monotonic()), daemon=True).start()

    def drain(self, seconds: float) -> None:
        """Take no more, wait for what was taken, and tell the owners of whatever is left to send it again."""
        with self._changed:
            self.is_accepting = False
            self._changed.wait_for(lambda: not self._jobs, seconds)
            left, self._jobs = self._jobs, set()
        notices = [threading.Thread(target=job.fail, args=(PassingFailure("restarting"),), daemon=True) for job in left]
        for job, notice in zip(left, notices, strict=True):
            log.info("request kind=%s outcome=abandoned ms=%d", job.kind, seconds * 1000)
            notice.start()
        deadline = time.monotonic() + NOTICE_SECONDS
        for notice in notices:
            notice.join(max(0, deadline - time.monotonic()))

    def _run(self, job: Job, handle: Callable[[Job], str], started: float) -> None:
        outcome = "bug"
        try:
            outcome = _outcome(job, handle) + (" delivered=no" if job.responder.undelivered else "")
        except Exception as error:
            log.error("bug kind=%s\n%s", job.kind, error if isinstance(error, WorkerBug) else trace(error))
            job.fail(SlackFailure("bug"))
        finally:
            with self._changed:
                if job in self._jobs:
                    log.info("request kind=%s outcome=%s ms=%d", job.kind, outcome, (time.monotonic() - started) * 1000)
                    self._jobs.remove(job)
                self._changed.notify_all()


def _outcome(job: Job, handle: Callable[[Job], str]) -> str:
    try:
        return handle(job)
    except InputError as error:
        job.fail(error)
        return f"{'question' if isinstance(error, Question) else 'refusal'}:{error.code}"
