"""Matrices in brackets in a log, read as scikit-learn's unless the words around them say otherwise."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from bot.errors import InputError
from bot.request import brackets
from bot.request.request import Square
from bot.tables.layout import axes, count_names
from bot.tables.layout.matrices import SAYS_MATRIX, Matrix
from bot.tables.layout.printouts.found import Found
from bot.tables.layout.sections import Section

LINES_AROUND = 4
_CLASS_LIST = re.compile(r"(?:labels|classes|class names|order|kelas)\W{1,4}\[([^\[\]]++)\]", re.IGNORECASE)


def find(lines: list[str], refusals: list[InputError], *, heeds_legends: bool) -> Iterator[Found]:
    """Any square of counts in brackets, unless it is a cell of a table. What else is in brackets is passed over."""
    text, starts = "\n".join(lines), list(accumulate((len(line) + 1 for line in lines), initial=0))
    matches = list(brackets.MATRIX.finditer(text))
    stated, legend = None, list[str]()  # each holds until the next one
    for previous_end, match in zip([0, *(each.end() for each in matches)], matches, strict=False):
        first, last = bisect_right(starts, match.start()) - 1, bisect_right(starts, match.end() - 1) - 1
        before = text[max(starts[first], previous_end, match.start() - 200) : match.start()]
        after = text[match.end() : min(starts[last + 1] - 1, match.end() + 200)]
        if _is_cell(before, after) or count_names.WORD.search(match[1]):
            continue
        caption = f"{lines[first - 1][:200] if first else ''}, {before}"
        is_alone = len(matches) == 1 and len(match[0]) == len(text.strip())
        if not (counts := _counts(match[1], caption, refusals, is_alone=is_alone)):
            continue
        above = [line[: axes.LONGEST_CAPTION] for line in lines[max(first - LINES_AROUND, 0) : first]] + [before]
        below = [after] + [line[: axes.LONGEST_CAPTION] for line in lines[last + 1 : last + 1 + LINES_AROUND]]
        # The lines below may belong to the next matrix.
        around = [above, below] if match is matches[-1] else [above]
        stated = axes.rows_by_caption(caption) or next(filter(None, map(axes.rows_by_lines, around)), stated)
        legend = next(filter(None, map(count_names.legend_in, around)), legend) if heeds_legends else []
        yield Found(first, last + 1, _section(counts, above, stated, legend))


def _counts(inside: str, caption: str, refusals: list[InputError], *, is_alone: bool) -> Square | None:
    """Zeros and ones, or what is no square of counts, matter only where they are called a matrix."""
    is_announced = bool(SAYS_MATRIX.search(caption))
    try:
        counts = brackets.square(brackets.cells(inside))
    except InputError as error:
        if is_announced or (is_alone and error.code != "matrix_not_square"):
            refusals.append(error)
        return None
    return counts if is_announced or max(map(max, counts)) > 1 else None


def _section(counts: Square, above: Sequence[str], stated: str | None, legend: Sequence[str]) -> Section:
    headings = (above[-1].strip(),)
    if matrix := count_names.by_legend(counts, legend):
        return Section(matrix, headings, has_axes=False)
    matrix = Matrix.numbered(counts, stated or "actual")
    if len(classes := _listed_classes(above)) == len(set(classes)) == len(counts):
        matrix = matrix.named(classes)
    return Section(matrix, headings, convention=None if stated else "scikit-learn")


def _listed_classes(lines: Sequence[str]) -> list[str]:
    listed = [found[1] for line in lines if (found := _CLASS_LIST.search(line))]
    names = re.findall(r"""'([^']++)'|"([^"]++)"|(-?\d++)(?![\w.(])""", listed[-1]) if listed else []
    return list(map("".join, names))


def _is_cell(before: str, after: str) -> bool:
    """Whether brackets have other cells beside them on their line, and no name that says they are the matrix."""
    if before.rstrip().endswith((":", "=")) and SAYS_MATRIX.search(before[-40:]):
        return False
    return bool(re.search(r'^ ++\d|[\t|"]', after) or re.search(r'^\d++ [^:]*+$|(?:[|",;]|[^:\s]\t) *+$', before))
