"""Where the table sits in a sheet: under a title, above a footer, with or without a header."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import accumulate

import polars as pl

from bot.errors import InputError
from bot.reading import Note
from bot.tables.formats.sheets import Row, Sheet
from bot.tables.layout.header import Header, distinct_names, find_header
from bot.tables.layout.margins import LONGEST_FOOTER, Margins
from metrics.records import Struct

SAMPLE_ROWS = 1000  # from each end, since a file may be sorted by class
SAMPLE_CELLS = 100_000
MIDDLE_RUNS = 10
COLUMNS_AT_ONCE = 50
COLUMNS_FOR_A_BLANK = 20  # a line that is empty in so many is taken to be blank


class Table(Struct, frozen=True):
    names: list[str]
    rows: pl.LazyFrame
    sample: list[Row]  # in the file's order
    length: int  # blank lines included
    notes: tuple[Note, ...] = ()
    has_lines: bool = True  # unlike a file of records, in which no row is a blank line
    unsampled: Collection[str] = ()
    empty_lines: Callable[[], int] = int  # those without even a separator
    picked: Callable[[pl.Series], pl.DataFrame] | None = None  # the file's own cells under a mask, by a faster way
    has_several_files: bool = False  # one under another


def find_table(sheet: Sheet) -> Table:
    header = Header(list(sheet.top[0]), 1, len(sheet.top[0])) if sheet.has_header else find_header(sheet.top)
    names, width, notes = header.names, header.width, [*sheet.notes, *header.notes]
    length = sheet.length - header.skip
    if length <= 0:
        raise InputError("no_rows")
    rows = sheet.below(header.skip, width)
    sample = [row for run in _sampled(sheet, header.skip, width) for row in sheet.sample(run, width)]

    above = 0
    if not sheet.has_header:
        margins = Margins(sample, is_whole=len(sample) == length)
        above, below = margins.rows_above() if names else 0, margins.rows_below()
        if _has_merged_cells(names) and margins.continues_header():
            names, above = _joined(names, sample[0]), above or 1
        elif above:
            notes.append(Note("under_header_skipped", {"lines": above}))
        if below:
            notes.append(Note("footer_skipped", {"lines": sum(map(any, sample[-below:]))}))
        if above or below:
            length = max(length - above - below, 0)
            rows, sample = rows.slice(above, length), sample[above : len(sample) - below]

    sample = [row[:width] for row in sample if any(row) and not _is_header(row[:width], names)]
    if not sample:
        raise InputError("no_rows")
    names = distinct_names(names, width)
    picked = partial(sheet.picked, header.skip + above, width) if sheet.picked else None
    has_lines = not sheet.has_header
    return Table(names, rows, sample, length, tuple(notes), has_lines, sheet.unsampled, sheet.empty_lines, picked)


def blank_rows(table: Table) -> int:
    """A wide table is read a few columns at a time, and only for as long as some row may still be blank."""
    if not table.has_lines:
        return 0
    columns, blank = table.rows.collect_schema().names(), pl.Series([True])
    for start in range(0, len(columns), COLUMNS_AT_ONCE):
        cells = pl.col(columns[start : start + COLUMNS_AT_ONCE]).cast(pl.String).str.strip_chars().fill_null("")
        blank = table.rows.select(pl.all_horizontal(cells == "")).collect(engine="streaming").to_series() & blank
        if not blank.any():
            break
    return int(blank.sum())


def is_filled(cells: Sequence[pl.Expr]) -> pl.Expr:
    """A column that is added to a table must leave a blank line blank, or it would count as a row with no label."""
    return pl.any_horizontal(cell.cast(pl.String).str.strip_chars() != "" for cell in cells[:COLUMNS_FOR_A_BLANK])


def as_name(cell: pl.Expr) -> pl.Expr:
    """To compare with a column's name. Where files were run together, each header may start with a byte-order mark."""
    return cell.cast(pl.String).str.strip_chars(' \t\r"\ufeff')


def _sampled(sheet: Sheet, skip: int, width: int) -> list[range]:
    """Every row of a small table. Of a large one, both ends and some short runs between them."""
    rows = range(skip, sheet.length)
    each_end = max(min(SAMPLE_ROWS, SAMPLE_CELLS // width), 2 * LONGEST_FOOTER)
    if len(rows) <= 3 * each_end:
        return [rows]
    middle = rows[each_end:-each_end]
    starts = [len(middle) * (2 * i + 1) // (2 * MIDDLE_RUNS) for i in range(MIDDLE_RUNS if sheet.seeks else 0)]
    run = each_end // (2 * MIDDLE_RUNS)
    return [rows[:each_end], *(middle[start : start + run] for start in starts), rows[-each_end:]]


def _is_header(row: Row, names: list[str]) -> bool:
    return list(row[1:]) == names[1:] and [row[0].strip('"\ufeff')] == names[:1]


def _has_merged_cells(names: list[str]) -> bool:
    """A merged cell is saved as its name again, or as blanks to its right."""
    return "" in names[1:] or len(set(names)) < len(names)


def _spanned(left: str, name: str) -> str:
    return name or left


def _joined(names: list[str], under: Row) -> list[str]:
    spanning = accumulate(names, _spanned)
    return [f"{name} {more}".strip() for name, more in zip(spanning, under, strict=False)]
