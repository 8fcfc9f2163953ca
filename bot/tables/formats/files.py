"""An upload to sheets of cells, whatever its format. The content decides, never the file's name."""

import gzip
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bot.errors import InputError
from bot.limits import MEGABYTE
from bot.reading import Uploads
from bot.tables.formats import delimited, records, text, workbook
from bot.tables.formats.sheets import Sheet


def open_sheets(path: Path, uploads: Uploads) -> dict[str, Callable[[], Sheet]]:
    """A loader for each sheet, by name. A format without sheets has one, with no name."""
    if path.stat().st_size > uploads.max_bytes:
        raise uploads.too_large()
    if _start(path).startswith(b"\x1f\x8b"):
        path = _unpack(path, uploads)
    start = _start(path)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return workbook.open_sheets(path, uploads)
    if start.startswith(b"PAR1"):
        return {"": partial(records.parquet, path)}
    path = text.as_utf8(path, uploads.scratch)
    return {"": partial(records.json if records.looks_like_json(_start(path)) else delimited.load, path)}


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1024)


def _unpack(path: Path, uploads: Uploads) -> Path:
    unpacked = text.scratch_file(uploads.scratch)
    try:
        with gzip.open(path) as source, unpacked.open("wb") as target:
            while piece := source.read(MEGABYTE):
                if target.tell() + len(piece) > uploads.max_bytes:
                    raise uploads.too_large()
                target.write(piece)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError("damaged_file") from None
    return unpacked
