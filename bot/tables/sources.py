"""An upload or a pasted text to the tables in it, whether they hold rows or results that were already counted."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import polars as pl

from bot.errors import InputError
from bot.limits import MAX_MODELS
from bot.reading import Content, Frame, Note, Uploads
from bot.request.request import TableOptions
from bot.tables.columns import names
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column, find, profile
from bot.tables.formats import files, records, text
from bot.tables.formats.sheets import Sheet, as_rows, column_id, top_length
from bot.tables.layout import counted
from bot.tables.layout.counted import Counted
from bot.tables.layout.table import Table, find_table
from bot.tables.roles.decision import ask
from metrics.records import Struct, field, replace

SPARSE_SAMPLE = 200
COUNTED_SAMPLE = 5_000


class Source(Struct, frozen=True):
    """A table, before any column has a role."""

    name: str
    table: Table
    columns: Sequence[Column]
    counted: Counted | None = None  # if the table was made from one
    is_pasted: bool = False
    notes: tuple[Note, ...] = ()
    left_out: int = 0  # rows that never reached the table
    alternatives: Mapping[str, Sequence[str]] = field(default_factory=dict)


def open_source(name: str, content: Content, uploads: Uploads, asked: TableOptions) -> dict[str, Callable[[], Source]]:
    """A loader for each sheet that the request allows."""
    if isinstance(content, Frame):
        return {"": partial(_source, name, None, partial(_sheet_of, content), asked)}
    path = text.scratch_file(uploads.scratch) if isinstance(content, str) else content
    if isinstance(content, str):
        path.write_text(content, encoding="utf-8", errors="replace")
    unpacked = files.unpack(path, uploads)

    def load(sheet: Callable[[], Sheet], notes: tuple[Note, ...], alternatives: Mapping[str, Sequence[str]]) -> Source:
        found = _source(name, unpacked.path if unpacked.is_text else None, sheet, asked)
        known = {**found.alternatives, **alternatives}
        return replace(found, is_pasted=isinstance(content, str), notes=(*notes, *found.notes), alternatives=known)

    sheets = files.open_sheets(unpacked, uploads)
    if len(sheets) == 1 and not (asked.sheet and "" not in sheets):
        return {title: partial(load, sheet, (), {}) for title, sheet in sheets.items()}
    titles = _sheets_named(list(sheets), asked.sheet) if asked.sheet else list(sheets)
    every = {"sheet": list(sheets)}
    return {title: partial(load, sheets[title], (Note("sheet", {"name": title}),), every) for title in titles}


def _sheet_of(frame: Frame) -> Sheet:
    """A short frame is seen whole, since it may be a crosstab or a table of counts."""
    sheet = records.sheet_of(frame.rows, frame.length, part=frame.part)
    width = len(sheet.top[0])
    if frame.length > top_length(width):
        return sheet
    return replace(sheet, top=[*sheet.top, *sheet.sample(range(1, sheet.length), width)], is_whole=True)


def _sheets_named(titles: list[str], wanted: str) -> list[str]:
    alike = [title for title in titles if names.squash(title) == names.squash(wanted)]
    found = [wanted] if wanted in titles else alike or [title for i, title in enumerate(titles, 1) if str(i) == wanted]
    if not found:
        ask("no_such_sheet", "sheet", titles, value=wanted)
    return found or titles


def _source(name: str, text_file: Path | None, load: Callable[[], Sheet], asked: TableOptions) -> Source:
    may_be_counted = not (asked.actual or asked.predicted or asked.score or asked.count)
    if may_be_counted and text_file and (found := counted.from_text(text_file, asked.rows)):
        return _from_counted(name, found)
    sheet = load()
    if may_be_counted and (found := counted.from_sheet(sheet, asked.rows)):
        return _from_counted(name, found)
    table = find_table(sheet)
    columns = profile(table)
    if sparse := _sparse(table, columns, asked):
        table = _with_rows_that_fill(table, sparse, columns)
        columns = profile(table)
    has_predictions = any(column.hint.role is Role.PREDICTED and not column.has_fractions for column in columns)
    if may_be_counted and not has_predictions and {"precision", "recall"} <= {each.lower() for each in table.names}:
        raise InputError("already_scored")
    return Source(name, table, columns, notes=table.notes)


def _sparse(table: Table, columns: Sequence[Column], asked: TableOptions) -> list[Column]:
    """Columns named for a role and blank in the sample, as a truth is that was labelled in only a few rows."""
    if len(table.sample) >= table.length:
        return []
    typed = {find(columns, name) for name in (asked.actual, *asked.predicted, *asked.score) if name}
    roles = (Role.ACTUAL, Role.LABEL, Role.PREDICTED, Role.SCORE)
    blank = [column for column in columns if not column.distinct and column.name not in table.unsampled]
    return [column for column in blank if column in typed or column.hint.role in roles][:MAX_MODELS]


def _with_rows_that_fill(table: Table, sparse: Sequence[Column], columns: Sequence[Column]) -> Table:
    is_filled = pl.any_horizontal(pl.col(column.id).cast(pl.String).str.strip_chars() != "" for column in sparse)
    cells = [pl.col(c.id) if c.distinct or c in sparse else pl.lit("").alias(c.id) for c in columns]
    found = as_rows(table.rows.filter(is_filled).select(cells).head(SPARSE_SAMPLE).collect())
    return replace(table, sample=table.sample + [row for row in found if list(row) != table.names])


def _from_counted(name: str, found: Counted) -> Source:
    """As a table of counts, so that its splits, folds and models are read like any other's."""
    cells = pl.DataFrame() if found.cells is None else found.cells
    if cells.height > COUNTED_SAMPLE:
        cells = cells.filter(pl.col("count") > 0)
    sample = as_rows(cells.gather_every(cells.height // COUNTED_SAMPLE + 1)) if cells.height else []
    rows = cells.lazy().rename({each: column_id(i) for i, each in enumerate(cells.columns)})
    table = Table(cells.columns, rows, sample, cells.height)
    alternatives = {"rows": ["actual", "predicted"]} if found.has_axes else {}
    return Source(name, table, profile(table) if sample else [], found, notes=found.notes, alternatives=alternatives)
