"""Where the table sits in a sheet: under a title, above a footer, with or without a header."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

import polars as pl

from bot.errors import InputError
from bot.reading import Note
from bot.tables.formats.sheets import OVERFLOW, Row, Sheet
from bot.tables.layout.header import Header, distinct_names, find_header
from bot.tables.layout.margins import LONGEST_FOOTER, Margins
from metrics.records import Struct

SAMPLE_ROWS = 1000  # from each end, since a file may be sorted by class
SAMPLE_CELLS = 100_000
MIDDLE_RUNS = 10
WORTH_COUNTING_LINES = 100_000
MOSTLY_SEEN = 0.7
COLUMNS_AT_ONCE = 50
COLUMNS_FOR_A_BLANK = 20  # a line that is empty in so many is taken to be blank


class Repetitive(Struct, frozen=True):
    """A faster way to count rows that are mostly alike."""

    rows: pl.LazyFrame  # it holds for no others, such as those of a table that was changed since
    distinct: Callable[[], tuple[pl.DataFrame, pl.Series]]  # with how many times each occurs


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
    repetitive: Repetitive | None = None

    @property
    def overflow(self) -> pl.Expr:
        return pl.col(OVERFLOW) if OVERFLOW in self.rows.collect_schema() else pl.lit(None, pl.String)

    @property
    def has_slipped(self) -> pl.Expr:
        """Whether a line has more cells than the header."""
        return self.overflow.str.contains(r"\S").fill_null(value=False)


class _Body(Struct, frozen=True):
    """The rows under a header that are data."""

    names: list[str]
    above: int = 0  # lines that are not
    below: int = 0
    notes: tuple[Note, ...] = ()


def find_table(sheet: Sheet) -> Table:
    header = Header(list(sheet.top[0]), 1, len(sheet.top[0])) if sheet.has_header else find_header(sheet.top)
    if (length := sheet.length - header.skip) <= 0:
        raise InputError("no_rows")
    width, rows = header.width, sheet.below(header.skip, header.width)
    sample = [row for run in _sampled(sheet, header.skip, width) for row in sheet.sample(run, width)]
    body = _Body(header.names) if sheet.has_header else _body(header.names, sample, is_whole=len(sample) == length)
    if body.above or body.below:
        length = max(length - body.above - body.below, 0)
        rows, sample = rows.slice(body.above, length), sample[body.above : len(sample) - body.below]
    sample = [row[:width] for row in sample if any(row) and not _is_header(row[:width], body.names)]
    if not sample:
        raise InputError("no_rows")
    repetitive = None
    if sheet.distinct and length > WORTH_COUNTING_LINES and _is_repetitive(sample):
        repetitive = Repetitive(rows, partial(sheet.distinct, header.skip + body.above, width, length))
    return Table(
        distinct_names(body.names, width),
        rows,
        sample,
        length,
        notes=(*sheet.notes, *header.notes, *body.notes),
        has_lines=not sheet.has_header,
        unsampled=sheet.unsampled,
        empty_lines=sheet.empty_lines,
        picked=partial(sheet.picked, header.skip + body.above, width) if sheet.picked else None,
        repetitive=repetitive,
    )


def _is_repetitive(sample: list[Row]) -> bool:
    """Whether rows recur far apart. Those of a file in order of time are alike only near each other."""
    half = len(sample) // 2
    earlier = set(map(tuple, sample[:half]))
    return sum(tuple(row) in earlier for row in sample[half:]) > MOSTLY_SEEN * half


def _body(names: list[str], sample: list[Row], *, is_whole: bool) -> _Body:
    margins, notes = Margins(sample, is_whole=is_whole), []
    above = margins.rows_above() if names else 0
    if _has_merged_cells(names) and margins.continues_header():
        names, above = _joined(names, sample[0]), above or 1
    elif above:
        notes.append(Note("under_header_skipped", {"lines": above}))
    if below := margins.rows_below():
        notes.append(Note("footer_skipped", {"lines": sum(map(any, sample[-below:]))}))
    return _Body(names, above, below, tuple(notes))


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


def _joined(names: list[str], under: Row) -> list[str]:
    """A blank name is that of the merged cell to its left."""
    joined, spanning = [], ""
    for name, more in zip(names, under, strict=False):
        spanning = name or spanning
        joined.append(f"{spanning} {more}".strip())
    return joined
