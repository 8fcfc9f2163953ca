"""A command line to its exit status."""

import io
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, NoReturn

from bot import local_files
from bot.answer import answer
from bot.errors import InputError, Question
from bot.limits import MEGABYTE
from bot.reading import Frame, Upload, Uploads
from bot.request.language import language_of
from bot.request.parser import parse
from bot.request.request import Request
from bot.settings import Preferences
from bot.shell import arguments as command_line
from bot.shell.arguments import Flags
from bot.shell.outputs import Outputs
from bot.shell.printing import deliver, remark
from bot.wording.catalogue import Words
from metrics.records import replace

if TYPE_CHECKING:
    from bot.render.report.provenance import Checksums

ANSWERED, FAILED, REFUSED, ASKED = 0, 1, 2, 3
NOT_PASSED = {"fails": 4, "cannot_tell": 5}
BYTES_WORTH_A_PROGRESS_BAR = 20 * MEGABYTE


def run(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # not every terminal has every character
    flags = Flags(json="--json" in arguments)
    request = Request(language_of(" ".join(arguments), "en"))
    try:
        flags, paths, words = command_line.take_apart(arguments)
        preferences = Preferences.from_environment()
        text = " ".join(map(command_line.as_typed, words))
        request = Request(language_of(text, preferences.confusion_lang))
        command_line.refuse_unknown_flags(words)
        request = parse(text, request.language)
        paths = local_files.with_baseline(paths, request.baseline) if paths else []
        command_line.check_outputs(flags, paths)
        return _answer(request, paths, flags, preferences)
    except InputError as error:
        status = ASKED if isinstance(error, Question) else REFUSED
        return status if deliver(error, request, flags) else FAILED
    except BrokenPipeError:  # from --help, on a Python whose argparse lets it through
        return ANSWERED
    except Exception:
        remark(traceback.format_exc() + Words(request.language)("reply.bug"))
        return FAILED


def _answer(request: Request, paths: Sequence[str], flags: Flags, preferences: Preferences) -> int:
    with _closed_on_any_exit() as stack:
        uploads = local_files.opened(paths, preferences.max_bytes, stack) if paths or request.pasted else None
        checksums = _checksums_meanwhile(uploads) if flags.report and uploads else _no_checksums
        with stack.enter_context(ExitStack()) as while_reading:
            if uploads and sys.stderr.isatty() and sum(map(_size, uploads.files)) > BYTES_WORTH_A_PROGRESS_BAR:
                uploads = replace(uploads, progress=while_reading.enter_context(_progress_bar(Words(request.language))))
            found = answer(request, preferences.use_cases(), uploads, everything=flags.all)
        if (found.request.require or found.request.baseline) and found.outcome is None:
            raise InputError("no_numbers")  # a build whose file went missing would otherwise pass
        failures = Outputs(found, checksums, stack).send(flags)
    if found.request.show == "charts" and not (flags.charts or flags.blocks or flags.report or flags.post):
        remark(Words(request.language)("reply.charts_need_folder"))
    if not deliver(found, found.request, flags, failures):
        return FAILED
    if found.outcome in NOT_PASSED:  # the news that a build must not lose, whatever else failed
        return NOT_PASSED[found.outcome]
    return REFUSED if failures else ANSWERED


def _checksums_meanwhile(uploads: Uploads) -> Callable[[], "Checksums"]:
    """A large file takes about as long to hash as to score."""
    from concurrent.futures import ThreadPoolExecutor

    from bot.render.report import checksums

    # A file past the limit is about to be refused, and that must not wait.
    files = [file for file in uploads.files if _size(file) <= uploads.max_bytes]
    return ThreadPoolExecutor(1).submit(checksums, files).result


def _no_checksums() -> "Checksums":
    return []


def _size(file: Upload | Frame) -> int:
    return file.path.stat().st_size if isinstance(file, Upload) else 0


@contextmanager
def _closed_on_any_exit() -> Iterator[ExitStack]:
    """A signal would otherwise end the process with a copy of the user's rows left on disk."""

    def stop(number: int, _: object) -> NoReturn:
        try:
            stack.close()
        finally:
            os._exit(128 + number)

    with ExitStack() as handlers, ExitStack() as stack:
        for each in signal.Signals:
            if each.name in ("SIGINT", "SIGTERM", "SIGHUP") and signal.getsignal(each) is not signal.SIG_IGN:
                handlers.callback(signal.signal, each, signal.signal(each, stop))
        yield stack


@contextmanager
def _progress_bar(say: Words) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = TextColumn(say("reply.reading_rows")), BarColumn(), TextColumn("{task.description}")
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda rows: bar.update(task, description=say.numbers.plain(rows))
