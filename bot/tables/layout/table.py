"""Where the table sits in a sheet: under a title, above a footer, with or without a header."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate

import polars as pl

from bot.errors import InputError
from bot.reading import Note
from bot.tables import labels, names
from bot.tables.formats.sheets import Row, Sheet, as_rows
from bot.tables.layout.margins import LONGEST_FOOTER, Margins, is_rule
from bot.tables.names import Role

SAMPLE_ROWS = 1000  # from each end, since a file may be sorted by class
SAMPLE_CELLS = 100_000
LONGEST_PREAMBLE = 40
_ID_NAMES = ("id", "no", "inst", "index", "row")


@dataclass(frozen=True)
class Table:
    names: list[str]
    rows: pl.LazyFrame
    sample: list[Row]
    length: int  # blank lines included
    notes: tuple[Note, ...] = ()


def find_table(sheet: Sheet) -> Table:
    notes: list[Note] = []
    if sheet.has_header:
        header, skip, width = list(sheet.top[0]), 1, len(sheet.top[0])
    else:
        header, skip, width = _header(sheet.top, notes)
    rows = sheet.below(skip, width)

    total = rows.select(pl.len()).collect().item()
    each_end = max(min(SAMPLE_ROWS, SAMPLE_CELLS // width), 2 * LONGEST_FOOTER)
    ends = [rows.head(each_end), rows.slice(max(total - each_end, each_end), each_end)]
    sample = as_rows(pl.concat(end.collect() for end in ends))
    if sample and not sheet.has_header:
        margins = Margins(sample, is_whole=len(sample) == total)
        above, below = margins.rows_above() if header else 0, margins.rows_below()
        if header and len(set(header[1:]) - {""} | {header[0]}) < len(header) and margins.continues_header():
            spanning = accumulate(header, _spanned)
            header, above = (
                [f"{name} {under}".strip() for name, under in zip(spanning, sample[0], strict=False)],
                above or 1,
            )
        elif above:
            notes.append(Note("under_header_skipped", {"lines": above}))
        if below:
            notes.append(Note("footer_skipped", {"lines": sum(map(any, sample[-below:]))}))
        if above or below:
            total = max(total - above - below, 0)
            rows, sample = rows.slice(above, total), sample[above : len(sample) - below]
    sample = [row[:width] for row in sample if any(row) and not (header and list(row[:width]) == header)]
    if not sample:
        raise InputError("no_rows")
    return Table(_distinct(header + [""] * (width - len(header))), rows, sample, total, tuple(notes))


def blank_rows(table: Table) -> int:
    cells = pl.all().cast(pl.String).str.strip_chars().fill_null("") == ""
    return int(table.rows.select(pl.all_horizontal(cells).sum()).collect().item())


def _header(top: list[Row], notes: list[Note]) -> tuple[list[str], int, int]:
    """The header's cells, the rows to skip before the data, and the table's width."""
    candidates = [i for i, row in enumerate(top) if _filled(row) >= 2 and not is_rule(row)][:LONGEST_PREAMBLE]
    if not candidates:
        raise InputError("one_column")
    rows_holding = Counter(cell for row in set(map(frozenset, top)) for cell in row)
    roles = {i: _roles(top[i], rows_holding) for i in candidates}

    def is_data(i: int) -> bool:
        row = top[i]
        if row[0] == "" and list(row[1:]) == [str(n) for n in range(len(row) - 1)] and i == candidates[0]:
            return False  # pandas' names for unnamed columns
        usual = sum(
            1 for c in row if c and (rows_holding[c] > 1 or row.count(c) > 1 or labels.is_number(labels.key(c)))
        )
        return usual >= 2 and not roles[i]

    first_data = next((i for i in candidates if is_data(i)), None)
    above = [i for i in candidates if first_data is None or i < first_data]
    # A line of notes can look like data, so a clear header just below one still counts.
    above += [
        i
        for i in candidates[len(above) : len(above) + 5]
        if _names_both_sides(roles[i]) and not any(roles[j] for j in above)
    ]
    if first_data is not None:
        above = [i for i in above if roles[i] or _filled(top[i]) >= _filled(top[first_data]) - 1]
    at = max(above, key=lambda i: (_names_both_sides(roles[i]), bool(roles[i]), _filled(top[i]), -i), default=None)

    start = (first_data or 0) if at is None else at
    if skipped := sum(1 for row in top[:start] if any(row) and not is_rule(row) and not row[0].startswith("sep=")):
        notes.append(Note("title_skipped", {"lines": skipped}))
    skip = start if at is None else at + 1
    skip += skip < len(top) and is_rule(top[skip])
    body = [row for row in top[skip:] if _filled(row) >= 2]
    width = Counter(map(len, body)).most_common(1)[0][0] if body else len(top[start])
    if at is None:
        notes.append(Note("no_header"))
        return [], skip, width
    header = list(top[at])
    if header[0] == "#" and width == len(header) - 1:  # NumPy writes its header as a comment
        header.pop(0)
    elif width == len(header) + 1 and names.squash(header[0]) not in _ID_NAMES and _has_row_names(body):
        header.insert(0, "")  # R leaves the row names out of the header
    return header, skip, len(header)


def _names_both_sides(roles: set[Role]) -> bool:
    return bool(roles & {Role.ACTUAL, Role.LABEL} and roles & {Role.PREDICTED, Role.SCORE})


def _spanned(left: str, name: str) -> str:
    """A merged cell leaves blanks to its right."""
    return name or left


def _has_row_names(body: list[Row]) -> bool:
    firsts = [row[0] for row in body]
    numbered = all(first.isdecimal() for first in firsts) and firsts not in (["0", "1"], ["1", "0"])
    return len(set(firsts)) == len(firsts) and any(row[-1] for row in body) and (numbered or len(firsts) > 5)


def _roles(row: Row, rows_holding: Counter[str]) -> set[Role]:
    """The roles that a row's cells name. A cell that recurs, such as True or real, is a label."""
    hints = [
        names.hint(cell)
        for cell in row
        if rows_holding[cell] == 1
        and row.count(cell) == 1
        and not labels.is_number(labels.key(cell))
        and "/" not in cell
    ]
    return {hint.role for hint in hints if len(hint.words) <= 5} & {Role.ACTUAL, Role.PREDICTED, Role.SCORE, Role.LABEL}


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _distinct(header: list[str]) -> list[str]:
    """A column with no name goes by its number, and a repeated name gains it."""
    header = [labels.bare(name) if name[:1] in "\"'" else " ".join(name.split()) for name in header]
    times = Counter(header)
    return [f"{name} #{i}".strip() if not name or times[name] > 1 else name for i, name in enumerate(header, 1)]
