"""Every result in a printout or a log, each with the lines above it."""

import re
from collections.abc import Iterator
from itertools import islice

from bot.errors import InputError
from bot.request.tools import REPORT_HEADER, TOOLS
from bot.tables.layout import reports
from bot.tables.layout.printouts import aligned, bracketed, h2o, lines, named
from bot.tables.layout.printouts.found import Found
from bot.tables.layout.sections import MAX_SECTIONS, Section, check_number
from metrics.records import replace

MOST_HEADING_LINES = 60
_FIGURE = re.compile(r"\d[\d.,]*+%?")


def sections(text: str) -> list[Section]:
    rows = lines.of(text)
    refusals: list[InputError] = []  # a matrix of shares is no fault if the counts are there as well
    found = list(_reports(rows))
    # A report settles which cell is which better than a legend does.
    found += islice(bracketed.find(rows, refusals, heeds_legends=not found), MAX_SECTIONS + 1)
    found += islice(h2o.find(rows), MAX_SECTIONS + 1)
    check_number(found)
    taken = {at for each in found for at in range(each.start, each.end)}
    found += aligned.matrices(["" if at in taken else row for at, row in enumerate(rows)], refusals)
    # Beside a matrix, or a report on many classes, named counts repeat it or are those of single classes.
    contents = [each.section.content for each in found]
    if all(isinstance(each, reports.ClassReport) and len(each.classes) == 2 for each in contents):
        found += islice(named.find(rows), MAX_SECTIONS + 1)
    if refusals and not found:
        raise refusals[0]
    if cut_short := [each for each in refusals if each.code not in ("matrix_not_counts", "count_not_whole")]:
        raise cut_short[0]
    check_number(found)
    return _with_surroundings(sorted(found, key=lambda each: each.start), rows)


def _with_surroundings(found: list[Found], rows: list[str]) -> list[Section]:
    """Headings stand between a result and the one before it, and a stated positive class before the next one."""
    placed = []
    for at, each in enumerate(found):
        after = found[at - 1].end if at else 0
        until = found[at + 1].start if at + 1 < len(found) else len(rows)
        above = [row.strip() for row in rows[after : each.start] if row.strip()][-MOST_HEADING_LINES:]
        below = rows[each.end : until][:MOST_HEADING_LINES]
        stated = (re.search(tool.positive, "\n".join(below)) for tool in TOOLS if tool.positive)
        positive = next((match[1].strip() for match in stated if match), None)
        headings = (*above, *each.section.headings)
        placed.append(replace(each.section, headings=headings, positive=positive, below=_closing(below)))
    return placed


def _closing(below: list[str]) -> tuple[str, ...]:
    """The lines up to a blank one. Without that, a bare name may head the next result, so only statements count."""
    return tuple(below[: below.index("")] if "" in below else (row for row in below if ":" in row))


def _reports(rows: list[str]) -> Iterator[Found]:
    headers = [(at, found) for at, row in enumerate(rows) if (found := REPORT_HEADER.search(row))]
    check_number(headers)
    for start, header in headers:
        body, end = [], start + 1
        for at in range(start + 1, len(rows)):
            if not rows[at] or lines.is_rule(rows[at]):
                continue
            if not (cells := _report_row(rows[at])):
                break
            body.append(cells)
            end = at + 1
            if cells[0] == "avg / total":
                break
        if report := reports.from_rows(body):
            yield Found(start, end, Section(report, (rows[start][: header.start()].strip(),)))


def _report_row(line: str) -> list[str] | None:
    words = line.replace("|", " ").replace("**", "").split()
    if words and words[0].lower() == "accuracy" and 2 <= len(words) <= 5 and _FIGURE.fullmatch(words[1]):
        return ["accuracy", "", "", words[1], ""]
    if len(words) > 4 and all(map(_FIGURE.fullmatch, words[-4:])):
        return [" ".join(words[:-4]), *words[-4:]]
    return None
