"""Warm processes for heavy work, so that a crash or an overrun costs one request and nothing else."""

import multiprocessing
import threading
import time
from collections.abc import Callable
from concurrent.futures import wait
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

import pebble

from bot.slack.failures import PassingFailure, SlackFailure
from bot.slack.runtime import worker_tasks
from bot.slack.runtime.fair_queue import FairQueue

T = TypeVar("T")

START_SECONDS = 60


class Worker:
    """One process in a pool of its own: pebble gives up on a whole pool when an idle process in it is killed."""

    def __init__(self, warm_up: Callable[[], None]) -> None:
        self._warm_up = warm_up
        self._context = multiprocessing.get_context("spawn")  # forking a process that has threads can deadlock
        self._rows_read = self._context.RawValue("q")
        self._lock = threading.Lock()
        self._stopped = False
        # Workers ignore SIGTERM, so there is no point in pebble's wait between that and SIGKILL.
        pebble.CONSTS.term_timeout = 0
        self._pool = self._new_pool()

    @property
    def rows_read(self) -> int:
        return int(self._rows_read.value)

    def run(self, seconds: float, task: Callable[..., T], *arguments: Any) -> T:
        """Raises TimeoutError once the task has run for `seconds`."""
        self._rows_read.value = 0
        try:
            try:
                return self._run(seconds, task, arguments)
            except BrokenProcessPool:  # it died while idle, which is no fault of this task
                self._renew()
                return self._run(seconds, task, arguments)
        except (TimeoutError, MemoryError, pebble.ProcessExpired, BrokenProcessPool) as error:
            self._renew()  # a process that died may have held the pool's lock
            if isinstance(error, TimeoutError):
                raise
            if isinstance(error, MemoryError):
                raise SlackFailure("out_of_memory") from None
            raise PassingFailure("worker_died") from None

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            _end(self._pool)

    def _run(self, seconds: float, task: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        try:
            future = self._pool.schedule(worker_tasks.guarded, (task, *arguments), timeout=seconds)
        except RuntimeError:
            raise BrokenProcessPool from None
        # pebble never answers for a task that arrives as its pool breaks, or that no process ever takes.
        give_up_at = time.monotonic() + seconds + START_SECONDS
        while not wait([future], timeout=1).done:
            if not self._pool.active:
                raise BrokenProcessPool
            if time.monotonic() > give_up_at:
                raise TimeoutError
        result: T = future.result()
        return result

    def _renew(self) -> None:
        with self._lock:
            if self._stopped:
                raise PassingFailure("restarting")
            _end(self._pool)
            self._pool = self._new_pool()

    def _new_pool(self) -> pebble.ProcessPool:
        pool = pebble.ProcessPool(
            max_workers=1,
            initializer=worker_tasks.prepare,
            initargs=(self._rows_read,),
            context=self._context,
        )
        # A pool starts its process with its first task. If that fails, the next task meets the cause and reports it.
        pool.schedule(worker_tasks.guarded, (self._warm_up,))
        return pool


def _end(pool: pebble.ProcessPool) -> None:
    pool.stop()  # type: ignore[no-untyped-call]
    # Joining kills the process first, but then waits for ever if it died half-way through sending a result.
    joining = threading.Thread(target=pool.join, daemon=True)
    joining.start()
    joining.join(1)


class WorkerPool(FairQueue[Worker]):
    def __init__(self, count: int, most_waiting: int, warm_up: Callable[[], None]) -> None:
        self._all = [Worker(warm_up) for _ in range(count)]
        super().__init__(self._all, most_waiting)

    def stop(self) -> None:
        for worker in self._all:
            worker.stop()
