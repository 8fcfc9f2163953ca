"""One request from a shell: arguments in, a reply and an exit status out."""

import argparse
import io
import json
import re
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, NoReturn

from bot.answer import Answer, answer
from bot.errors import InputError, Question
from bot.limits import MEGABYTE
from bot.reading import Upload, Uploads
from bot.reply.failures import failure_reply
from bot.reply.parts import Reply
from bot.reply.pictures import charts_for
from bot.request import options
from bot.request.language import language_of
from bot.request.parser import parse
from bot.request.request import Request
from bot.settings import Preferences
from bot.wording.catalogue import Words

ANSWERED, FAILED, REFUSED, ASKED = 0, 1, 2, 3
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
        raise InputError("bad_arguments", problem=message)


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
        words = [each for each in rest if each not in paths]
        text = " ".join(map(_as_typed, words))
        request = Request(language_of(text, preferences.confusion_lang))
        if unknown := next((each for each in words if re.fullmatch(r"--?[a-zA-Z][\w-]*", each)), None):
            raise InputError("bad_arguments", problem=unknown)
        request = parse(text, request.language)
        with _uploads(paths, request, preferences) as uploads:
            found = answer(request, preferences.use_cases(), uploads, everything=flags.all)
        if flags.charts:
            _write_charts(found, flags.charts)
        _show(found, request, flags)
    except InputError as error:
        _show(error, request, flags)
        return ASKED if isinstance(error, Question) else REFUSED
    except BrokenPipeError:
        raise
    except Exception:
        traceback.print_exc()
        print(Words(request.language)("reply.bug"), file=sys.stderr)
        return FAILED
    return ANSWERED


def _is_file(argument: str) -> bool:
    """A bare word or number is text, even if a file happens to be called `spam` or `4`."""
    if argument == "-" or _FILE_NAME.fullmatch(argument):
        return True
    if argument.isdecimal() or len(argument) > 255 or options.proper_name(argument):
        return False
    path = Path(argument)
    return path.is_file() and (not argument.isalpha() or argument.lower() not in Preferences().use_cases().by_key)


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
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="confusion-")))
        names = [Path(path).name for path in paths]
        files = [
            Upload(
                "stdin" if path == "-" else path if names.count(name) > 1 else name,
                _on_disk(path, scratch / str(i), preferences.max_bytes),
            )
            for i, (path, name) in enumerate(zip(paths, names, strict=True))
        ]
        is_long = sys.stderr.isatty() and sum(file.path.stat().st_size for file in files) > BYTES_WORTH_A_PROGRESS_BAR
        progress = stack.enter_context(_progress_bar(Words(request.language))) if is_long else None
        yield Uploads(files, scratch, preferences.max_bytes, progress)


def _on_disk(argument: str, copy: Path, max_bytes: int) -> Path:
    """The file itself, or a copy of a pipe, since a table is read more than once."""

    def keep(stream: BinaryIO) -> Path:
        with copy.open("wb") as target:
            while target.tell() <= max_bytes and (piece := stream.read(MEGABYTE)):
                target.write(piece)
        return copy

    try:
        if argument == "-":
            return keep(sys.stdin.buffer)
        with Path(argument).open("rb") as stream:
            return Path(argument).resolve() if Path(argument).resolve().is_file() else keep(stream)
    except OSError:
        raise InputError("no_such_file", name=argument) from None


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

    try:
        folder.mkdir(parents=True, exist_ok=True)
        for picture in map(draw, charts_for(found.wording, every=True) if found.wording else ()):
            (folder / picture.filename).write_bytes(picture.png)
            print(Words(found.reply.language)("reply.wrote", path=str(folder / picture.filename)), file=sys.stderr)
    except OSError:
        raise InputError("cannot_write", name=str(folder)) from None


def _show(outcome: Answer | InputError, request: Request, flags: argparse.Namespace) -> None:
    if flags.json:
        from bot.render.as_json import answer_json, error_json

        print(answer_json(outcome) if isinstance(outcome, Answer) else error_json(outcome, request.language))
        return
    reply: Reply = outcome.reply if isinstance(outcome, Answer) else failure_reply(outcome, request.language)
    if flags.blocks:
        from bot.render.blocks import preview

        print(json.dumps(preview(reply, request, everything=flags.all), indent=2))
    else:
        from bot.render.terminal import show

        show(reply, to_stderr=reply.kind == "refusal")
