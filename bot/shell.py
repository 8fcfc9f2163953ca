"""One request from a shell: arguments in, a reply and an exit status out."""

import argparse
import io
import json
import os
import re
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NoReturn

from bot.answer import Answer, answer
from bot.errors import InputError, Question
from bot.limits import MEGABYTE
from bot.reading import Upload, Uploads
from bot.reply.failures import failure_reply
from bot.reply.parts import Reply
from bot.request import options
from bot.request.language import language_of
from bot.request.parser import parse
from bot.request.request import Request
from bot.settings import Preferences
from bot.wording.catalogue import Words

ANSWERED, FAILED, REFUSED, ASKED = 0, 1, 2, 3
BY_OUTCOME = {"passes": ANSWERED, "fails": 4, "cannot_tell": 5}
USAGE = """confusion 4 2 1 3 dropout
       confusion FILE [FILE ...] [USE] [NAME=VALUE ...]   (- reads standard input)
       confusion help | explain METRIC
       confusion serve | manifest [--url URL] | doctor"""
BYTES_WORTH_A_PROGRESS_BAR = 20 * MEGABYTE
_FILE_NAME = re.compile(
    r"[^=]*\.(?:csv|tsv|txt|gz|xlsx?|xlsm|ods|parquet|jsonl?|ndjson|zip)|(?:\.{0,2}|~)/[^\s=]+", re.IGNORECASE
)


class _Flags(argparse.ArgumentParser):
    def __init__(self) -> None:
        super().__init__(prog="confusion", usage=USAGE, allow_abbrev=False)
        output = self.add_mutually_exclusive_group()
        output.add_argument("--json", action="store_true", help="print the report as JSON")
        output.add_argument("--blocks", action="store_true", help="print the Slack message as Block Kit JSON")
        self.add_argument("--all", action="store_true", help="show every metric, class, group and finding")
        self.add_argument("--charts", metavar="DIR", type=Path, help="write the charts to DIR as PNG files")

    def error(self, message: str) -> NoReturn:
        raise InputError("bad_arguments", problem=_readable(message))


def run(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # not every terminal has every character
    flags = argparse.Namespace(json="--json" in arguments, blocks=False, all=False)
    request = Request(language_of(" ".join(arguments), "en"))
    try:
        flags, rest = _Flags().parse_known_args(arguments)
        preferences = Preferences.from_environment()
        paths = [each for each in rest if _is_file(each)]
        words = [_readable(each) for each in rest if each not in paths]
        text = " ".join(map(_as_typed, words))
        request = Request(language_of(text, preferences.confusion_lang))
        if unknown := next((each for each in words if re.fullmatch(r"--?[a-zA-Z][\w-]*", each)), None):
            raise InputError("bad_arguments", problem=unknown)
        request = parse(text, request.language)
        with _uploads(_with_baseline(paths, request.baseline), request, preferences) as uploads:
            found = answer(request, preferences.use_cases(), uploads, everything=flags.all)
        if flags.charts:
            _write_charts(found, flags.charts)
        elif request.show == "charts" and not flags.blocks:
            _remark(Words(request.language)("reply.charts_need_folder"))
        verdict = found.wording.report.verdict if found.wording else None
        return _deliver(found, request, flags, BY_OUTCOME[verdict.outcome] if verdict else ANSWERED)
    except InputError as error:
        return _deliver(error, request, flags, ASKED if isinstance(error, Question) else REFUSED)
    except BrokenPipeError:  # from --help, on a Python whose argparse lets it through
        return ANSWERED
    except Exception:
        _remark(traceback.format_exc() + Words(request.language)("reply.bug"))
        return FAILED


def _deliver(outcome: Answer | InputError, request: Request, flags: argparse.Namespace, status: int) -> int:
    """A reader that stops early, as head does, leaves the exit status as it is. A full disk does not."""
    try:
        _show(outcome, request, flags)
        sys.stdout.flush()
    except BrokenPipeError:
        pass
    except OSError:
        with suppress(OSError):
            _show(InputError("output_unwritable"), request, argparse.Namespace(json=False, blocks=False))
        return FAILED
    return status


def _remark(text: str) -> None:
    with suppress(OSError):
        print(text, file=sys.stderr)


def _is_file(argument: str) -> bool:
    """A bare word or number is text, even if a file happens to be called `spam` or `4`."""
    if argument == "-" or _FILE_NAME.fullmatch(argument):
        return True
    if argument.isdecimal() or len(argument) > 255 or options.proper_name(argument):
        return False
    exists = os.path.isfile(argument)  # noqa: PTH113, since Path.is_file raises on a name that is too long
    return exists and (not argument.isalpha() or argument.lower() not in Preferences().use_cases().by_key)


def _with_baseline(paths: list[str], baseline: str | None) -> list[str]:
    """`new.csv baseline=old.csv` needs no second mention of the old file."""
    if not (paths and baseline and _FILE_NAME.fullmatch(baseline) and os.path.isfile(baseline)):  # noqa: PTH113
        return paths
    is_listed = any(Path(baseline).resolve() == Path(path).resolve() or baseline == Path(path).name for path in paths)
    return paths if is_listed else [*paths, baseline]


def _as_typed(argument: str) -> str:
    """The shell has taken the quotes off `actual="true label"`, so they go back on."""
    if "\n" in argument:  # a table, whose first and last lines must stay its own
        return f"\n{argument}\n"
    return options.requoted(argument)


@contextmanager
def _uploads(paths: Sequence[str], request: Request, preferences: Preferences) -> Iterator[Uploads | None]:
    if not (paths or request.pasted):
        yield None
        return
    with _closed_on_any_exit() as stack:
        with _in_scratch():
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="confusion-")))
        names = [Path(path).name for path in paths]
        files = [
            Upload(
                "stdin" if path == "-" else _readable(path if names.count(name) > 1 else name),
                _on_disk(path, scratch / str(i), preferences.max_bytes),
            )
            for i, (path, name) in enumerate(zip(paths, names, strict=True))
        ]
        is_long = sys.stderr.isatty() and sum(file.path.stat().st_size for file in files) > BYTES_WORTH_A_PROGRESS_BAR
        progress = stack.enter_context(_progress_bar(Words(request.language))) if is_long else None
        yield Uploads(files, scratch, preferences.max_bytes, progress)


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


def _on_disk(argument: str, copy: Path, max_bytes: int) -> Path:
    """The file itself. A pipe is copied, since a table is read more than once, and so is a path that Polars refuses."""
    try:
        if argument == "-":
            return _copied(sys.stdin.buffer, copy, max_bytes)
        with Path(argument).open("rb") as stream:
            path = Path(argument).resolve()
            return path if path.is_file() and _readable(str(path)) == str(path) else _copied(stream, copy, max_bytes)
    except OSError:
        raise InputError("no_such_file", name=_readable(argument)) from None


def _copied(stream: BinaryIO, copy: Path, max_bytes: int) -> Path:
    with _in_scratch():
        copy.touch()
    while copy.stat().st_size <= max_bytes and (piece := stream.read(MEGABYTE)):
        with _in_scratch(), copy.open("ab") as target:
            target.write(piece)
    return copy


@contextmanager
def _in_scratch() -> Iterator[None]:
    try:
        yield
    except OSError:
        raise InputError("scratch_unwritable") from None


def _readable(argument: str) -> str:
    """Bytes that are not UTF-8 reach Python as surrogates, which nothing can print."""
    return re.sub("[\ud800-\udfff]", "\ufffd", argument)


@contextmanager
def _progress_bar(say: Words) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = TextColumn(say("reply.reading_rows")), BarColumn(), TextColumn("{task.description}")
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda rows: bar.update(task, description=say.numbers.plain(rows))


def _write_charts(found: Answer, folder: Path) -> None:
    from bot.render.charts import draw
    from bot.reply.pictures import charts_for

    try:
        folder.mkdir(parents=True, exist_ok=True)
        for picture in map(draw, charts_for(found.wording, every=True) if found.wording else ()):
            (folder / picture.filename).write_bytes(picture.png)
            _remark(Words(found.reply.language)("reply.wrote", path=str(folder / picture.filename)))
    except OSError:
        raise InputError("cannot_write", name=_readable(str(folder))) from None


def _show(outcome: Answer | InputError, request: Request, flags: argparse.Namespace) -> None:
    if flags.json:
        from bot.render.as_json import answer_json, error_json

        print(answer_json(outcome, request) if isinstance(outcome, Answer) else error_json(outcome, request))
        return
    reply: Reply = outcome.reply if isinstance(outcome, Answer) else failure_reply(outcome, request.language)
    if flags.blocks:
        from bot.render.blocks import preview

        print(json.dumps(preview(reply, request, everything=flags.all), indent=2))
    else:
        from bot.render.terminal import show

        show(reply, to_stderr=reply.kind == "refusal")
