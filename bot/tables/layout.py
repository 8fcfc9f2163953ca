"""Where the table sits in a sheet: under a title, above a footer, with or without a header."""

import re
from collections import Counter
from dataclasses import dataclass

import polars as pl

from bot.errors import InputError
from bot.reading import Reading
from bot.tables import labels, names
from bot.tables.names import Role
from bot.tables.sheets import Row, Sheet, as_rows

SAMPLE_ROWS = 1000  # from each end, since a file may be sorted by class
SAMPLE_CELLS = 100_000
LONGEST_PREAMBLE = 40
LONGEST_FOOTER = 30
_RULE = re.compile(r"[-+=:|_`]{3,}")


@dataclass(frozen=True)
class Table:
    names: list[str]
    rows: pl.LazyFrame
    sample: list[Row]


def find_table(sheet: Sheet, reading: Reading) -> Table:
    if sheet.has_header:
        header, skip, width = list(sheet.top[0]), 1, len(sheet.top[0])
    else:
        header, skip, width = _header(sheet.top, reading)
    rows = sheet.below(skip, width)

    total = rows.select(pl.len()).collect().item()
    each_end = max(min(SAMPLE_ROWS, SAMPLE_CELLS // width), 2 * LONGEST_FOOTER)
    ends = [rows.head(each_end), rows.slice(max(total - each_end, each_end), each_end)]
    sample = as_rows(pl.concat(end.collect() for end in ends))
    if not sheet.has_header and (footer := _footer_length(sample)):
        reading.note("footer_skipped", lines=sum(map(any, sample[-footer:])))
        rows, sample = rows.head(total - footer), sample[:-footer]
    sample = [row[:width] for row in sample if any(row) and not (header and list(row[:width]) == header)]
    if not sample:
        raise InputError("no_rows")
    return Table(_distinct(header + [""] * (width - len(header))), rows, sample)


def blank_rows(table: Table) -> int:
    cells = pl.all().cast(pl.String).str.strip_chars().fill_null("") == ""
    return int(table.rows.select(pl.all_horizontal(cells).sum()).collect().item())


def _header(top: list[Row], reading: Reading) -> tuple[list[str], int, int]:
    """The header's cells, the rows to skip before the data, and the table's width."""
    candidates = [i for i, row in enumerate(top) if _filled(row) >= 2 and not _is_rule(row)][:LONGEST_PREAMBLE]
    if not candidates:
        raise InputError("one_column")
    rows_holding = Counter(cell for row in {tuple(row) for row in top} for cell in set(row))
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
        i for i in candidates[len(above) : len(above) + 5] if len(roles[i]) >= 2 and not any(roles[j] for j in above)
    ]
    if first_data is not None:
        above = [i for i in above if roles[i] or _filled(top[i]) >= _filled(top[first_data]) - 1]
    at = max(above, key=lambda i: (len(roles[i]), _filled(top[i]), i if roles[i] else -i), default=None)

    start = (first_data or 0) if at is None else at
    if skipped := sum(1 for row in top[:start] if any(row) and not _is_rule(row) and not row[0].startswith("sep=")):
        reading.note("title_skipped", lines=skipped)
    skip = start if at is None else at + 1
    skip += skip < len(top) and _is_rule(top[skip])
    body = [row for row in top[skip:] if _filled(row) >= 2]
    width = Counter(map(len, body)).most_common(1)[0][0] if body else len(top[start])
    if at is None:
        reading.note("no_header")
        return [], skip, width
    header = list(top[at])
    if width == len(header) + 1 and _has_row_names(body):  # R leaves the row names out of the header
        header.insert(0, "")
    return header, skip, len(header)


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


def _footer_length(sample: list[Row]) -> int:
    """Trailing lines that hold none of the labels above them, and that start as a total or a remark does."""
    columns = [Counter(filter(None, column)) for column in zip(*sample, strict=True)]
    closed = {
        i: {labels.key(value) for value, count in counts.items() if count > 1}
        for i, counts in enumerate(columns)
        if counts and 2 * sum(count for count in counts.values() if count > 1) > counts.total()
    }

    def is_summary(row: Row) -> bool:
        at = next(i for i, cell in enumerate(row) if cell)
        return columns[at][row[at]] == 1 and row.count(row[at]) == 1 and names.is_summary(row[at]) and not is_prose(at)

    def is_prose(column: int) -> bool:
        return column not in closed and 2 * sum(" " in value for value in columns[column]) > len(columns[column])

    def is_foreign(row: Row) -> bool:
        return not any(row) or is_summary(row) or not any(labels.key(row[i]) in known for i, known in closed.items())

    def opens_footer(at: int) -> bool:
        row = sample[at]
        cells = {i: cell for i, cell in enumerate(row) if cell}
        if all(labels.could_be_missing(labels.key(cell)) for cell in cells.values()):
            return False
        if is_summary(row) or _is_rule(row) or (len(cells) == 1 and " " in row[0] and not is_prose(0)):
            return True
        after_only_gap = at > 0 and not any(sample[at - 1]) and all(map(any, sample[: max(at - 3, 0)]))
        sums = [labels.key(cells[i]) for i, known in closed.items() if i in cells and known == {"0", "1"}]
        are_figures = all(labels.is_number(key) and key not in ("-1", "2") for key in sums)
        is_sum = len(sample) >= 10 and are_figures and (len(sums) > 1 or any(map(str.isdecimal, sums)))
        return is_sum or (after_only_gap and bool(closed) and len(set(cells.values())) == len(cells))

    start = len(sample)
    while start > max(1, len(sample) - LONGEST_FOOTER) and is_foreign(sample[start - 1]):
        start -= 1
    return next((len(sample) - at for at in range(start, len(sample)) if opens_footer(at)), 0)


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _is_rule(row: Row) -> bool:
    return any(row) and all(_RULE.fullmatch(cell) for cell in row if cell)


def _distinct(header: list[str]) -> list[str]:
    """A column with no name goes by its number, and a repeated name gains it."""
    header = [labels.bare(name) if name[:1] in "\"'" else " ".join(name.split()) for name in header]
    times = Counter(header)
    return [f"{name} #{i}".strip() if not name or times[name] > 1 else name for i, name in enumerate(header, 1)]
