"""Excel and OpenDocument workbooks."""

import errno
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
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
            survey = stray_cells.survey(path, parts[name]) if parts else stray_cells.Survey()
            if not survey.strays:
                return _sheet(book, name, may_round=survey.has_long_numbers)
            copy = text.scratch_file(uploads.scratch)
            stray_cells.copy_without(survey.strays, path, parts[name], copy)
            note = Note(
                "strays_skipped", {"cells": len(survey.strays), "places": [each.place for each in survey.strays]}
            )
            return replace(_sheet(_open(copy), name, may_round=True), notes=(note,))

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


def _sheet(book: "ExcelReader", name: str, *, may_round: bool) -> Sheet:
    def cells(dtype: Literal["string", "float"]) -> pl.DataFrame:
        loaded = book.load_sheet(name, header_row=None, dtypes=dtype)
        if not loaded.width:
            raise InputError("empty_file")
        check_size(columns=loaded.width)
        return pl.DataFrame(loaded)

    frame = cells("string")
    if frame.is_empty():
        raise InputError("empty_file")
    wanted = top_length(frame.width)
    # Numbers read as text are rounded to nine places, which would tie scores that differ.
    if may_round and (rounded := [each.name for each in frame if _could_be_rounded(each)]):
        frame = frame.with_columns(
            each.cast(pl.String).str.strip_suffix(".0").fill_null(frame[each.name]) for each in cells("float")[rounded]
        )
    frame.columns = [column_id(i) for i in range(frame.width)]

    def sample(positions: range, _: int) -> list[Row]:
        return as_rows(frame.slice(positions.start, len(positions)))

    top = as_rows(frame.head(wanted))
    return Sheet(top, frame.height < wanted, lambda skip, _: frame.lazy().slice(skip), frame.height, sample)


def _could_be_rounded(column: pl.Series) -> bool:
    return column.str.contains(".", literal=True).any() or column.n_unique() <= 2
