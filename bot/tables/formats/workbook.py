"""Excel and OpenDocument workbooks."""

import errno
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

import polars as pl

from bot.errors import InputError
from bot.reading import Note, Uploads
from bot.tables.formats import stray_cells, text, workbook_extent
from bot.tables.formats.sheets import Row, Sheet, as_rows, check_size, column_id, top_length

if TYPE_CHECKING:
    from fastexcel import ExcelReader


def open_sheets(path: Path, uploads: Uploads) -> dict[str, Callable[[], Sheet]]:
    parts: dict[str, str] = {}
    with _refused_as("not_a_workbook"):
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                if sum(part.file_size for part in archive.infolist()) > uploads.max_bytes:
                    raise uploads.too_large()
                workbook_extent.check(archive)
                parts = stray_cells.sheet_parts(archive)
        book = _open(path)

    def load(name: str) -> Sheet:
        with _refused_as("damaged_file"):
            if parts:
                return _xlsx_sheet(path, book, name, parts[name], uploads.scratch)
            return _sheet(_exact(_cells(book, name, "string"), lambda: _cells(book, name, "float")))

    return {name: partial(load, name) for name in book.sheet_names}


def _open(path: Path) -> "ExcelReader":
    from fastexcel import read_excel

    return read_excel(path.read_bytes())  # given a path, it would go by the file's name


@contextmanager
def _refused_as(code: str) -> Iterator[None]:
    from fastexcel import FastExcelError

    unreadable = (FastExcelError, zipfile.BadZipFile, zlib.error, ExpatError, ParseError)
    try:
        yield
    except (*unreadable, RuntimeError, EOFError, LookupError, ValueError, OverflowError):
        raise InputError(code) from None
    except OSError as problem:
        if problem.errno == errno.EINVAL:  # a damaged archive points before its own start
            raise InputError(code) from None
        raise


def _xlsx_sheet(path: Path, book: "ExcelReader", name: str, part: str, scratch: Path) -> Sheet:
    survey, notes = stray_cells.survey(path, part), []
    if survey.strays:
        whole, path = path, text.scratch_file(scratch)
        stray_cells.copy_without(survey.strays, whole, part, path)
        book = _open(path)
        notes.append(
            Note("strays_skipped", {"cells": len(survey.strays), "places": [each.place for each in survey.strays]})
        )
    if not survey.has_long_numbers:
        return _sheet(_cells(book, name, "string"), notes)
    with ThreadPoolExecutor(1) as beside:
        numbers = beside.submit(_cells, _open(path), name, "float")
        return _sheet(_exact(_cells(book, name, "string"), numbers.result), notes)


def _cells(book: "ExcelReader", name: str, dtype: Literal["string", "float"]) -> pl.DataFrame:
    loaded = book.load_sheet(name, header_row=None, dtypes=dtype)
    check_size(columns=loaded.width)
    return pl.DataFrame(loaded)


def _exact(written: pl.DataFrame, numbers: Callable[[], pl.DataFrame]) -> pl.DataFrame:
    """Numbers read as text are rounded to nine places, which would tie scores that differ."""
    rounded = [each.name for each in written if each.str.contains(".", literal=True).any() or each.n_unique() <= 2]
    if not rounded:
        return written
    return written.with_columns(
        each.cast(pl.String).str.strip_suffix(".0").fill_null(written[each.name]) for each in numbers()[rounded]
    )


def _sheet(frame: pl.DataFrame, notes: Sequence[Note] = ()) -> Sheet:
    if frame.is_empty():
        raise InputError("empty_file")
    wanted = top_length(frame.width)
    frame.columns = [column_id(i) for i in range(frame.width)]

    def sample(positions: range, _: int) -> list[Row]:
        return as_rows(frame.slice(positions.start, len(positions)))

    top = as_rows(frame.head(wanted))
    return Sheet(
        top, frame.height < wanted, lambda skip, _: frame.lazy().slice(skip), frame.height, sample, notes=tuple(notes)
    )
