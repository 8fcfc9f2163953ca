"""Everything that runs inside a worker process."""

import ctypes
import importlib
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from bot.errors import InputError
from bot.reading import Uploads
from bot.request.request import Request
from bot.request.use_cases import UseCases
from bot.slack.runtime.logs import trace
from bot.slack.scored import Scored, Wanted, score
from metrics.records import replace

T = TypeVar("T")

_rows_read = ctypes.c_longlong()  # `prepare` swaps in memory shared with the bot, which shows it as progress


class WorkerBug(Exception):
    """Carries a traceback out of a worker, without the message that may quote a row."""


def prepare(rows_read: ctypes.c_longlong) -> None:
    global _rows_read
    _rows_read = rows_read
    # Hosts send SIGTERM to every process. It is the bot that decides how long a job may still run.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with suppress(OSError):  # when Linux runs out of memory, let it kill a worker and not the bot
        Path("/proc/self/oom_score_adj").write_text("1000")
    # Libraries quote rows in their warnings and panics.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def guarded(task: Callable[..., T], *arguments: Any) -> T:
    try:
        return task(*arguments)
    except (InputError, MemoryError):
        raise
    except BaseException as error:  # a panic in Polars is not an Exception
        raise WorkerBug(trace(error)) from None


def score_with_progress(request: Request, use_cases: UseCases, uploads: Uploads, wanted: Wanted) -> Scored:
    def count(rows: int) -> None:
        _rows_read.value = rows

    return score(request, use_cases, replace(uploads, progress=count), wanted)


def warm_up_charts() -> None:
    importlib.import_module("bot.render.charts")
