"""What arrives already counted: a matrix, a table of TP, FP, FN and TN, or what a tool printed."""

from pathlib import Path

import polars as pl

from bot.errors import InputError
from bot.limits import MEGABYTE
from bot.reading import Note
from bot.tables.formats.sheets import Row, Sheet, as_rows, column_id
from bot.tables.layout import four_counts, matrices, reports, sections
from bot.tables.layout.printouts import keyed, screening, text
from bot.tables.layout.sections import Counted, Section

__all__ = ["Counted", "from_sheet", "from_text"]

MAX_PRINTOUT_MB = 16
MAX_COUNTED_LINES = 100_000


def from_sheet(sheet: Sheet, rows_are: str | None) -> Counted | None:
    """A matrix, named counts or a saved report. None for any other sheet."""
    matrices.refuse_if_too_large(sheet.top)
    if found := _by_named_columns(sheet):
        return found
    if not sheet.is_whole:
        return None
    if found := _by_named_rows(sheet.top):
        return found
    matrix = matrices.find(sheet.top)
    return sections.combine([Section(matrix)], rows_are) if matrix else None


def from_text(path: Path, rows_are: str | None) -> Counted | None:
    """The results in a printout, a log or a JSON file. None for a table, which is judged by its first lines."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        start = file.read(screening.CHARACTERS)
        if screening.is_table(start):
            return None
        if path.stat().st_size > MAX_PRINTOUT_MB * MEGABYTE:
            if screening.opens_as_printout(start):
                raise InputError("printout_too_large", most=MAX_PRINTOUT_MB)
            return None
        whole = start + file.read()
    if len(whole) > len(start) and not screening.mentions_results(whole):
        return None
    documents = keyed.documents(whole)
    found = text.sections(whole) if documents is None else keyed.sections(documents)
    return sections.combine(found, rows_are, are_keys=documents is not None) if found else None


def _by_named_columns(sheet: Sheet) -> Counted | None:
    if (at := four_counts.header_at(sheet.top)) is not None:
        if four_counts.lines_with_counts(sheet.top[at], _padded(sheet.top[at + 1 :], len(sheet.top[at]))):
            return _four_counts(sheet.top[at], _body(sheet, at))
    elif (at := reports.header_at(sheet.top)) is not None:
        return _report(sheet.top[at], _body(sheet, at))
    return None


def _by_named_rows(top: list[Row]) -> Counted | None:
    """The same tables on their side. There, a column of shares or remarks beside the counts is no result."""
    corner = [row[: matrices.MOST_HEADER_ROWS] for row in top]
    if not any(four_counts.key_of(cell) or reports.field_named(cell) for row in corner for cell in row):
        return None
    grid: list[Row] = list(zip(*matrices.trimmed(top), strict=True))
    if (at := four_counts.header_at(grid)) is not None:
        lines = four_counts.lines_with_counts(grid[at], grid[at + 1 :])
        return _four_counts(grid[at], lines) if lines else None
    at = reports.header_at(grid)
    return None if at is None else _report(grid[at], grid[at + 1 :])


def _four_counts(header: Row, body: list[Row]) -> Counted:
    cells, notes = four_counts.cells(header, body)
    return Counted(cells.filter(pl.col("count") > 0), notes=(Note("four_counts"), *notes))


def _report(header: Row, body: list[Row]) -> Counted | None:
    report = reports.from_grid(header, [row for row in body if any(row)])
    return sections.combine([Section(report)], None) if report else None


def _body(sheet: Sheet, header_at: int) -> list[Row]:
    width = len(sheet.top[header_at])
    if sheet.is_whole:
        return _padded(sheet.top[header_at + 1 :], width)
    below = sheet.below(header_at + 1, width).select(map(column_id, range(width)))
    rows = below.head(MAX_COUNTED_LINES + 1).collect()
    if len(rows) > MAX_COUNTED_LINES:
        raise InputError("too_many_results", most=MAX_COUNTED_LINES)
    return as_rows(rows)


def _padded(rows: list[Row], width: int) -> list[Row]:
    return [[*row[:width], *[""] * (width - len(row))] for row in rows]
