"""Every result in a printout or a log, each with the lines above it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, islice

from bot.errors import InputError
from bot.request import brackets
from bot.request.tools import REPORT_HEADER, TOOLS
from bot.tables.layout import axes, four_counts, reports
from bot.tables.layout.matrices import Matrix
from bot.tables.layout.printouts import aligned, lines
from bot.tables.layout.printouts.aligned import SAYS_MATRIX, Found
from bot.tables.layout.sections import MAX_SECTIONS, Section, check_number

MOST_HEADING_LINES = 60
_NAMED_COUNT = re.compile(
    rf"(?<![^\W_])({four_counts.NAME})(?: ?\(\w\w\))?['\"]?[ \t]{{0,40}}[:=][ \t]{{0,40}}(\d(?:[\d.,]{{0,30}}\d)?%?)",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"\d[\d.,]*+%?")


def sections(text: str) -> list[Section]:
    rows = lines.of(text)
    refusals: list[InputError] = []  # a matrix of shares is no fault if the counts are there as well
    found = [*_reports(rows), *islice(_bracketed(rows, refusals), MAX_SECTIONS + 1)]
    check_number(found)
    taken = {at for each in found for at in range(each.start, each.end)}
    found += aligned.matrices(["" if at in taken else row for at, row in enumerate(rows)], refusals)
    # Beside a matrix, or a report on many classes, named counts repeat it or are those of single classes.
    contents = [each.section.content for each in found]
    if all(isinstance(each, reports.ClassReport) and len(each.classes) == 2 for each in contents):
        found += _named_counts(rows)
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
        below = "\n".join(rows[each.end : until][:MOST_HEADING_LINES])
        stated = (re.search(tool.positive, below) for tool in TOOLS if tool.positive)
        positive = next((match[1].strip() for match in stated if match), None)
        placed.append(replace(each.section, headings=(*above, *each.section.headings), positive=positive))
    return placed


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


def _bracketed(rows: list[str], refusals: list[InputError]) -> Iterator[Found]:
    """Any square of counts in brackets, unless it is a cell of a table. What else is in brackets is passed over."""
    text, starts = "\n".join(rows), list(accumulate((len(row) + 1 for row in rows), initial=0))
    matches = list(brackets.MATRIX.finditer(text))
    for previous_end, match in zip([0, *(each.end() for each in matches)], matches, strict=False):
        first, last = bisect_right(starts, match.start()) - 1, bisect_right(starts, match.end() - 1) - 1
        before = text[max(starts[first], previous_end, match.start() - 200) : match.start()]
        after = text[match.end() : min(starts[last + 1] - 1, match.end() + 200)]
        if _is_cell(before, after):
            continue
        caption = f"{rows[first - 1][:200] if first else ''}, {before}"
        is_announced = bool(SAYS_MATRIX.search(caption))
        try:
            counts = brackets.square(brackets.cells(match[1]))
        except InputError as error:
            is_alone = len(match[0]) == len(text.strip()) if len(matches) == 1 else False
            if is_announced or (is_alone and error.code != "matrix_not_square"):
                refusals.append(error)
            continue
        if is_announced or max(map(max, counts)) > 1:
            stated = axes.rows_by_caption(caption)
            matrix = Matrix.numbered(counts, stated or "actual")
            yield Found(
                first, last + 1, Section(matrix, (before.strip(),), convention=None if stated else "scikit-learn")
            )


def _is_cell(before: str, after: str) -> bool:
    """Whether brackets have other cells beside them on their line, and no name that says they are the matrix."""
    if before.rstrip().endswith((":", "=")) and SAYS_MATRIX.search(before[-40:]):
        return False
    return bool(re.search(r'^ ++\d|[\t|"]', after) or re.search(r'^\d++ [^:]*+$|(?:[|",;]|[^:\s]\t) *+$', before))


def _named_counts(rows: list[str]) -> Iterator[Found]:
    """TP, FP, FN and TN, each with its number, on one line or on lines that follow each other closely."""
    texts: dict[str, str] = {}
    start, before = 0, ""
    for at, row in enumerate(rows):
        for match in _NAMED_COUNT.finditer(row):
            key = four_counts.key_of(match[1]) or ""
            if not texts or key in texts or at - start > 2 * len(four_counts.CELLS):
                texts, start, before = {}, at, row[: match.start()][-200:]
            texts[key] = match[2]
            if matrix := four_counts.matrix_of(texts):
                yield Found(start, at + 1, Section(matrix, (before.strip(),), has_axes=False))
                texts = {}
