"""Files on the caller's own disk: those to read, and those to write."""

import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from bot.errors import InputError
from bot.limits import MEGABYTE
from bot.reading import Upload, Uploads

Writable = bytes | Callable[[BinaryIO], None]

FILE_NAME = re.compile(
    r"[^=]*\.(?:csv|tsv|txt|gz|xlsx?|xlsm|ods|parquet|jsonl?|ndjson|zip)|(?:\.{0,2}|~)/[^\s=]+", re.IGNORECASE
)


def with_baseline(paths: list[str], baseline: str | None) -> list[str]:
    """`new.csv baseline=old.csv` needs no second mention of the old file."""
    if not (baseline and FILE_NAME.fullmatch(baseline) and os.path.isfile(baseline)):  # noqa: PTH113
        return paths
    is_listed = any(Path(baseline).resolve() == Path(path).resolve() or baseline == Path(path).name for path in paths)
    return paths if is_listed else [*paths, baseline]


def opened(paths: Sequence[str], max_bytes: int, stack: ExitStack) -> Uploads:
    """Temporary copies last until the stack is closed."""
    with _in_scratch():
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="confusion-")))
    names = [Path(path).name for path in paths]
    files = [
        Upload(
            "stdin" if path == "-" else readable(path if names.count(name) > 1 else name),
            _on_disk(path, scratch / str(i), max_bytes),
        )
        for i, (path, name) in enumerate(zip(paths, names, strict=True))
    ]
    return Uploads(files, scratch, max_bytes)


def readable(argument: str) -> str:
    """Bytes that are not UTF-8 reach Python as surrogates, which nothing can print."""
    return re.sub("[\ud800-\udfff]", "\ufffd", argument)


def write_whole(path: Path, content: Writable, stack: ExitStack) -> None:
    """The file appears, or is replaced, only once all of it is written. Closing the stack removes a draft."""
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(f".confusion-{os.urandom(6).hex()}")
    with draft.open("xb") as stream:
        stack.callback(draft.unlink, missing_ok=True)
        with suppress(FileNotFoundError):
            draft.chmod(target.stat().st_mode & 0o777)
        if isinstance(content, bytes):
            stream.write(content)
        else:
            content(stream)
    draft.replace(target)


def _on_disk(argument: str, copy: Path, max_bytes: int) -> Path:
    """The file itself. A pipe is copied, since a table is read more than once, and so is a path that Polars refuses."""
    try:
        if argument == "-":
            return _copied(sys.stdin.buffer, copy, max_bytes)
        with Path(argument).open("rb") as stream:
            path = Path(argument).resolve()
            return path if path.is_file() and readable(str(path)) == str(path) else _copied(stream, copy, max_bytes)
    except OSError:
        raise InputError("no_such_file", name=readable(argument)) from None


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
