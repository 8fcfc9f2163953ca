"""An upload to sheets of cells, whatever its format. The content decides, never the file's name.

    with named_failures():
        file = unpack(path, uploads)  # if file.is_text, file.path holds UTF-8 with no byte-order mark
        sheets = open_sheets(file, uploads)

Rows are read lazily, so whatever scans them belongs under `named_failures` too.
"""

import errno
import gzip
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import polars as pl

from bot.errors import InputError
from bot.limits import MEGABYTE
from bot.reading import Uploads
from bot.tables.formats import delimited, json_files, parquet, text, workbook
from bot.tables.formats.sheets import Sheet
from metrics.records import Struct

_GZIP = b"\x1f\x8b"
_PARQUET = b"PAR1"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.EPERM, errno.ENOENT)


class Unpacked(Struct, frozen=True):
    """An upload without its gzip and, if it is text, in UTF-8."""

    path: Path
    is_text: bool


def unpack(path: Path, uploads: Uploads) -> Unpacked:
    path = path.absolute()  # or Polars would expand a leading ~
    if path.stat().st_size > uploads.max_bytes:
        raise uploads.too_large()
    if _start(path).startswith(_GZIP):
        path = _gunzip(path, uploads)
    if _start(path).startswith((_PARQUET, *_WORKBOOKS)):
        return Unpacked(path, is_text=False)
    return Unpacked(text.as_utf8(path, uploads.scratch), is_text=True)


def open_sheets(file: Unpacked, uploads: Uploads) -> dict[str, Callable[[], Sheet]]:
    """A loader for each sheet, by name. A format without sheets has one, with no name."""
    path, start = file.path, _start(file.path)
    if file.is_text:
        load = json_files.load if json_files.looks_like_json(start) else delimited.load
        return {"": partial(load, path, uploads.scratch)}
    if start.startswith(_PARQUET):
        return {"": partial(parquet.load, path)}
    return workbook.open_sheets(path, uploads)


@contextmanager
def named_failures() -> Iterator[None]:
    """Turns the errors of reading a file, and of writing its temporary copies, into refusals that name the cause."""
    try:
        yield
    except UnicodeError:
        raise InputError("mixed_encoding") from None
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):  # our own checks have named the usual causes
        raise InputError("damaged_file") from None
    except BrokenPipeError:  # from reporting progress, and no fault of the file
        raise
    except OSError as problem:
        raise InputError("scratch_unwritable" if problem.errno in _CANNOT_WRITE else "damaged_file") from None


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1024)


def _gunzip(path: Path, uploads: Uploads) -> Path:
    unpacked = text.scratch_file(uploads.scratch)
    try:
        with path.open("rb") as packed, gzip.open(packed) as source, unpacked.open("wb") as target:
            size = packed.seek(-4, os.SEEK_END) + 4
            stated = int.from_bytes(packed.read(), "little")
            packed.seek(0)
            while piece := source.read(MEGABYTE):
                done = target.tell() + len(piece)
                # A file that was cut short ends in any four bytes, so its pace must bear out the size that they state.
                is_on_course = done * size / packed.tell() > uploads.max_bytes
                if done > uploads.max_bytes or (stated > uploads.max_bytes and is_on_course):
                    raise uploads.too_large()
                target.write(piece)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError("damaged_file") from None
    return unpacked
