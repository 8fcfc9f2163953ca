"""H2O's matrix: a line for each actual class and one of totals, each ending in its error and a rate such as 2/32."""

import re
from collections.abc import Iterator

from bot.tables.layout import matrices
from bot.tables.layout.printouts.found import Found
from bot.tables.layout.printouts.lines import is_rule
from bot.tables.layout.sections import Section

_HEADER_END = re.compile(r"\bError[\s|]{1,40}Rate[ |]{0,40}$")
_ROW_END = re.compile(r"\s[\d.]++(?:e-\d++)?[\s|]++[=(]? {0,9}[\d.,]++ ?/ ?[\d.,]++\)?[ |]*+$", re.IGNORECASE)
LONGEST_END = 100


def find(lines: list[str]) -> Iterator[Found]:
    for start, line in enumerate(lines):
        if "Rate" not in line or not (ending := _HEADER_END.search(line)):
            continue
        rows, end = _rows(lines, start + 1)
        if len(rows) > 2 and (classes := _classes(line[: ending.start()], rows[:-1])):
            body = [[name, *row[-len(classes) :]] for name, row in zip(classes, rows, strict=False)]
            if matrix := matrices.labelled([["actual", *classes], *body]):
                yield Found(start, end, Section(matrix, convention="H2O"))


def _rows(lines: list[str], start: int) -> tuple[list[list[str]], int]:
    """The words of each line before its error, and where those lines end."""
    rows = []
    for at in range(start, len(lines)):
        if ending := _ROW_END.search(lines[at], max(len(lines[at]) - LONGEST_END, 0)):
            rows.append(lines[at][: ending.start()].replace("|", " ").split())
        elif not is_rule(lines[at]):
            return rows, at
    return rows, len(lines)


def _classes(header: str, rows: list[list[str]]) -> list[str] | None:
    """One name for each row: the header split at wide gaps or at every space, or else the rows' own labels."""
    if min(map(len, rows)) < len(rows):
        return None
    by_gaps = [name.strip() for name in re.split(r"[|\t]| {2,}+", header) if name.strip()]
    labels = [" ".join(row[: -len(rows)]) for row in rows]
    is_header = " ".join(labels) == " ".join(header.split())
    choices = (by_gaps, header.replace("|", " ").split(), labels if is_header else [])
    return next((names for names in choices if len(names) == len(rows)), None)
