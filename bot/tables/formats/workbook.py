"""Excel workbooks."""

import re
import zipfile
import zlib
from collections.abc import Callable
from functools import partial, reduce
from pathlib import Path
from typing import Literal

import polars as pl

from bot.errors import InputError
from bot.limits import MAX_COLUMNS, MAX_SHEET_CELLS
from bot.reading import Uploads
from bot.tables.formats.sheets import Sheet, as_rows, column_id, top_length


def open_sheets(path: Path, uploads: Uploads) -> dict[str, Callable[[], Sheet]]:
    import fastexcel

    def cells(name: str, dtype: "fastexcel.DType") -> pl.DataFrame:
        try:
            return pl.DataFrame(book.load_sheet(name, header_row=None, dtypes=dtype))
        except fastexcel.FastExcelError:
            raise InputError("damaged_file") from None

    try:
        if zipfile.is_zipfile(path):
            _check_unpacked_size(path, uploads)
        book = fastexcel.read_excel(path.read_bytes())
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError):
        raise InputError("not_a_workbook") from None
    return {name: partial(_load, partial(cells, name)) for name in book.sheet_names}


def _load(cells: Callable[[Literal["string", "float"]], pl.DataFrame]) -> Sheet:
    frame = cells("string")
    if frame.is_empty():
        raise InputError("empty_file")
    wanted = top_length(frame.width)
    # Numbers read as text are rounded to nine places, which would tie scores that differ.
    if rounded := [each.name for each in frame if each.str.contains(".", literal=True).any() or each.n_unique() <= 2]:
        frame = frame.with_columns(
            each.cast(pl.String).str.strip_suffix(".0").fill_null(frame[each.name]) for each in cells("float")[rounded]
        )
    frame.columns = [column_id(i) for i in range(frame.width)]
    return Sheet(as_rows(frame.head(wanted)), frame.height < wanted, lambda skip, _: frame.lazy().slice(skip))


def _check_unpacked_size(path: Path, uploads: Uploads) -> None:
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > uploads.max_bytes:
            raise uploads.too_large()
        for part in archive.namelist():
            with archive.open(part) as xml:
                corner = re.search(rb'<dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,9})"', xml.read(4096))
            # The reader sets memory aside for the whole rectangle, even if only its far corner holds a cell.
            width = reduce(lambda total, letter: total * 26 + letter - 64, corner[1], 0) if corner else 0
            if width > MAX_COLUMNS:
                raise InputError("too_many_columns", most=MAX_COLUMNS)
            if corner and width * int(corner[2]) > MAX_SHEET_CELLS:
                raise InputError("sheet_too_large", most=MAX_SHEET_CELLS)
