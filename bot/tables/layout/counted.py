"""What arrives already counted: a matrix, a table of TP, FP, FN and TN, or what a tool printed."""

from pathlib import Path

import polars as pl

from bot.errors import InputError
from bot.limits import MEGABYTE
from bot.reading import Note
from bot.request.tools import tool_in
from bot.tables.formats.sheets import Row, Sheet, as_rows, column_id
from bot.tables.layout import count_names, four_counts, matrices, outcomes, reports, sections
from bot.tables.layout.printouts import keyed, screening, text
from bot.tables.layout.sections import Counted, Section

__all__ = ["Counted", "from_sheet", "from_text"]

MAX_PRINTOUT_MB = 16
MAX_COUNTED_LINES = 100_000


def from_sheet(sheet: Sheet, rows_are: str | None) -> Counted | None:
    """A matrix, named counts or a saved report. None for any other sheet."""
    matrices.refuse_if_too_large(sheet.top)
    if not sheet.top:
        return None
    if found := _by_named_columns(sheet) or _by_outcomes(sheet) or _by_matrix_column(sheet, rows_are):
        return found
    if not sheet.is_whole:
        return None
    return _by_named_rows(sheet.top) or _as_matrices(sheet.top, rows_are)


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
    if not found and screening.lists_only_scores(start):
        raise InputError("already_scored")
    return sections.combine(found, rows_are, are_keys=documents is not None) if found else None


def _by_named_columns(sheet: Sheet) -> Counted | None:
    if (at := four_counts.header_at(sheet.top)) is not None:
        if four_counts.lines_with_counts(sheet.top[at], _padded(sheet.top[at + 1 :], len(sheet.top[at]))):
            return _four_counts(sheet.top[at], _body(sheet, at))
    elif (at := reports.header_at(sheet.top)) is not None:
        return _report(sheet.top[at], _body(sheet, at))
    elif any(map(count_names.keys_in, header := sheet.top[0])):
        first_lines = _padded(sheet.top[1:], len(header))
        four_counts.refuse_without_negatives(header, first_lines)
        table = four_counts.one_set_a_line(header, first_lines)
        if table and four_counts.lines_with_counts(table[0], table[1:]):
            header, *body = four_counts.one_set_a_line(header, _body(sheet, 0))
            return _four_counts(header, body)
    return None


def _by_outcomes(sheet: Sheet) -> Counted | None:
    """Cells that name the counts stand beside a column of counts, or else each stands for one case."""
    header, columns = sheet.top[0], outcomes.columns_in(sheet.top)
    if not columns or outcomes.are_beside_predictions(header, columns):
        return None
    if (counts := outcomes.count_column(header)) is not None:
        table = outcomes.widened(header, _body(sheet, 0), columns[0], counts)
        return _four_counts(table[0], table[1:]) if table else None
    if not outcomes.are_cases(sheet.top, columns):
        return None
    return Counted(outcomes.cells(sheet, columns), notes=(Note("outcomes", {"names": [header[i] for i in columns]}),))


def _by_matrix_column(sheet: Sheet, rows_are: str | None) -> Counted | None:
    """A table with a whole matrix in a cell of each line is read as records of JSON are."""
    header = sheet.top[0]
    if not any(keyed.holds_matrix(*field) for row in sheet.top[1:2] for field in zip(header, row, strict=False)):
        return None
    found = keyed.sections([dict(zip(header, row, strict=True)) for row in _body(sheet, 0)])
    return sections.combine(found, rows_are, are_keys=True) if found else None


def _as_matrices(top: list[Row], rows_are: str | None) -> Counted | None:
    """One matrix, or several that titles or a first column name."""
    try:
        found = {"": matrix} if (matrix := matrices.find(top)) else {}
        if not found and sum(map(bool, top[0])) == 1:
            found = matrices.stacked(top)
    except InputError as error:
        if error.code != "several_matrices" or not (found := matrices.stacked(top)):
            raise
    if not found:
        return None
    tool = tool_in("\n".join("\t".join(row) for row in top[:2]))
    keys = {name: f"{top[0][0]} {name}" if name.isdecimal() else name for name in found}
    named = [sections.by_habit(matrix, tool, (keys[name],)) for name, matrix in found.items()]
    return sections.combine(named, rows_are, are_keys=True)


def _by_named_rows(top: list[Row]) -> Counted | None:
    """The same tables on their side. There, a column of shares or remarks beside the counts is no result."""
    corner = [row[: matrices.MOST_HEADER_ROWS] for row in top]
    if not any(count_names.key_of(cell) or reports.field_named(cell) for row in corner for cell in row):
        return None
    grid: list[Row] = list(zip(*matrices.trimmed(top), strict=True))
    if (at := four_counts.header_at(grid)) is not None:
        lines = four_counts.lines_with_counts(grid[at], grid[at + 1 :])
        return _four_counts(grid[at], lines) if lines else None
    at = reports.header_at(grid)
    return None if at is None else _report(grid[at], grid[at + 1 :])


def _four_counts(header: Row, body: list[Row]) -> Counted:
    cells, notes = four_counts.cells(header, body)
    return sections.of_four_counts(cells.filter(pl.col("count") > 0), notes)


def _report(header: Row, body: list[Row]) -> Counted | None:
    blocks = reports.blocks(header, [row for row in body if any(row)])
    sections.check_number(list(blocks))
    found = [Section(report, names) for names, rows in blocks.items() if (report := reports.from_grid(header, rows))]
    return sections.combine(found, None, are_keys=True) if found and len(found) == len(blocks) else None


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
