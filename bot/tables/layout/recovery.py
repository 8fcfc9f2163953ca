"""The counts behind a report's rounded figures. A count is given only if no other count fits them all.

A class's figures depend on two counts: its hits, and how many rows were flagged as it. Each pair that fits is a
candidate. A solution is one candidate for each class that together fit the totals and averages.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bot.tables.layout.reports import ClassReport, Figure, Line
from metrics.records import Struct
from metrics.values import ClassSummary, Summary

MOST_CANDIDATES = 200_000
MOST_PRUNING_ROUNDS = 10
HITS, FLAGGED = 0, 1

Numbers = NDArray[np.float64]  # floats hold every count up to the limit exactly


class Recovered(Struct, frozen=True):
    summary: Summary
    matrix: list[list[int]] | None = None  # actual classes by row
    fits: bool = True  # False if no counts at all give these figures


def recover(report: ClassReport) -> Recovered:
    candidates = _candidates_by_class(report)
    if candidates is None:
        return Recovered(_summary(report, [(_only_hits(line), None) for line in report.classes]))
    if len(report.classes) > 2 and all(map(len, candidates)):
        candidates = _pruned(report, candidates)
    if not all(map(len, candidates)):
        return Recovered(_summary(report, [(None, None)] * len(candidates)), fits=False)
    known = [(_only(each[:, HITS]), _only(each[:, FLAGGED])) for each in candidates]
    is_settled = all(len(each) == 1 for each in candidates)
    matrix = _only_matrix(report, np.concatenate(candidates)) if is_settled else None
    return Recovered(_summary(report, known), matrix)


def agrees(report: ClassReport, counts: Sequence[Sequence[int]]) -> bool:
    """Whether a matrix, with actual classes by row in the report's order, gives each class's figures."""
    if list(map(sum, counts)) != [line.rows for line in report.classes] or len(counts[0]) != len(counts):
        return False
    pairs = np.array([[counts[i][i], sum(column)] for i, column in enumerate(zip(*counts, strict=True))], dtype=float)
    return all(_fit(line, pairs[i : i + 1])[0] for i, line in enumerate(report.classes))


def _candidates_by_class(report: ClassReport) -> list[Numbers] | None:
    """None where there are too many to try. Of two classes, the smaller one's counts settle the other's."""
    lines, total = report.classes, sum(line.rows for line in report.classes)
    if len(lines) > 2:
        found = [_candidates(line, total, MOST_CANDIDATES // len(lines)) for line in lines]
        return None if any(each is None for each in found) else [each for each in found if each is not None]
    smaller = int(lines[1].rows <= lines[0].rows)
    if (own := _candidates(lines[smaller], total, MOST_CANDIDATES)) is None:
        return None
    false_alarms = own[:, FLAGGED] - own[:, HITS]
    other = np.column_stack([lines[1 - smaller].rows - false_alarms, total - own[:, FLAGGED]])
    return _solutions(report, [other, own] if smaller else [own, other])


def _candidates(line: Line, total: int, most: int) -> Numbers | None:
    fewest_hits, most_hits = _hit_range(line)
    if most_hits - fewest_hits > most:
        return None
    hits = np.arange(fewest_hits, most_hits + 1, dtype=float)
    first = np.maximum(hits, np.floor(hits / line.precision.high))
    last = hits + total - line.rows
    if line.precision.low > 0:
        last = np.minimum(last, np.ceil(hits / line.precision.low))
    if (spans := np.maximum(last - first + 1, 0)).sum() > most:
        return None
    sizes = spans.astype(np.int64)
    steps = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    pairs = np.column_stack([np.repeat(hits, sizes), np.repeat(first, sizes) + steps])
    return pairs[_fit(line, pairs)]


def _hit_range(line: Line) -> tuple[int, int]:
    return max(0, math.ceil(line.recall.low * line.rows)), min(line.rows, math.floor(line.recall.high * line.rows))


def _only_hits(line: Line) -> int | None:
    fewest, most = _hit_range(line)
    return fewest if fewest == most else None


def _scores(line: Line, pairs: Numbers) -> list[Numbers]:
    """Precision, recall and F1. Where one is undefined, scikit-learn prints the 0 or 1 that it was told to."""

    def ratio(part: Numbers, whole: Numbers, printed: Figure) -> Numbers:
        found = np.full(len(part), float(round(printed.value)))
        np.divide(part, whole, out=found, where=whole > 0)
        return found

    hits, flagged, rows = pairs[:, HITS], pairs[:, FLAGGED], np.full(len(pairs), float(line.rows))
    return [
        ratio(hits, flagged, line.precision),
        ratio(hits, rows, line.recall),
        ratio(2 * hits, rows + flagged, line.f1),
    ]


def _fit(line: Line, pairs: Numbers) -> NDArray[np.bool_]:
    printed = zip(_scores(line, pairs), (line.precision, line.recall, line.f1), strict=True)
    fits: NDArray[np.bool_] = np.all([abs(score - each.value) <= each.slack for score, each in printed], axis=0)
    return fits


def _shares(report: ClassReport, line: Line, pairs: Numbers, total: int) -> Numbers:
    """What each candidate adds to each sum that `_bounds` lists."""
    scores = _scores(line, pairs)
    macro = [score / len(report.classes) for score in scores]
    weighted = [score * line.rows / total for score in scores]
    return np.column_stack([pairs[:, FLAGGED], pairs[:, HITS] / total, *macro, *weighted])


def _bounds(report: ClassReport, total: int) -> tuple[Numbers, Numbers]:
    """The lowest and highest that the rows flagged, the accuracy and the six averages can be."""
    figures = [Figure(total, 0), report.accuracy]
    for average in (report.macro, report.weighted):
        figures += [average.precision, average.recall, average.f1] if average else [None] * 3
    lows = np.array([each.low if each else -np.inf for each in figures])
    return lows, np.array([each.high if each else np.inf for each in figures])


def _pruned(report: ClassReport, candidates: list[Numbers]) -> list[Numbers]:
    """Drops candidates that no choice for the other classes could bring within bounds. If few are left, tries all."""
    total = sum(line.rows for line in report.classes)
    low, high = _bounds(report, total)
    for _ in range(MOST_PRUNING_ROUNDS):
        shares = [_shares(report, line, each, total) for line, each in zip(report.classes, candidates, strict=True)]
        least, most = sum(each.min(axis=0) for each in shares), sum(each.max(axis=0) for each in shares)
        kept = [
            np.all((each - each.min(axis=0) + least <= high) & (each - each.max(axis=0) + most >= low), axis=1)
            for each in shares
        ]
        candidates = [each[keep] for each, keep in zip(candidates, kept, strict=True)]
        if all(keep.all() for keep in kept) or not all(map(len, candidates)):
            break
    combinations = math.prod(map(len, candidates))
    if not 0 < combinations * len(candidates) <= MOST_CANDIDATES:
        return candidates
    left, chosen = np.arange(combinations), []
    for each in candidates:
        left, choice = np.divmod(left, len(each))
        chosen.append(each[choice])
    return _solutions(report, chosen)


def _solutions(report: ClassReport, chosen: list[Numbers]) -> list[Numbers]:
    """Row i of every array is one combination. Keeps those that fit everything, and that some matrix can have."""
    total = sum(line.rows for line in report.classes)
    low, high = _bounds(report, total)
    by_line = list(zip(report.classes, chosen, strict=True))
    sums = sum(_shares(report, line, each, total) for line, each in by_line)
    keep = np.all((low <= sums) & (sums <= high), axis=1)
    mistakes = total - sum(each[:, HITS] for each in chosen)
    for line, each in by_line:
        keep &= _fit(line, each) & (line.rows + each[:, FLAGGED] - 2 * each[:, HITS] <= mistakes)
    return [each[keep] for each in chosen]


def _only_matrix(report: ClassReport, pairs: Numbers) -> list[list[int]] | None:
    """Hits and flags settle a matrix only if one class has a part in every mistake, as is always so with two."""
    hits = [int(each) for each in pairs[:, HITS]]
    misses = [line.rows - hit for line, hit in zip(report.classes, hits, strict=True)]
    false_alarms = [int(each) for each in pairs[:, FLAGGED] - pairs[:, HITS]]
    places, mistakes = range(len(hits)), sum(misses)
    hub = next((i for i in places if misses[i] + false_alarms[i] == mistakes), None)
    if hub is None:
        return None
    matrix = [[0] * len(hits) for _ in places]
    for i in places:
        matrix[i][hub], matrix[hub][i] = misses[i], false_alarms[i]
        matrix[i][i] = hits[i]
    return matrix


def _only(values: Numbers) -> int | None:
    return int(values[0]) if values.min() == values.max() else None


def _summary(report: ClassReport, known: Sequence[tuple[int | None, int | None]]) -> Summary:
    classes = [
        ClassSummary(
            name=line.name,
            rows=line.rows,
            precision=None if flagged == 0 else line.precision.value,
            recall=line.recall.value if line.rows else None,
            f1=line.f1.value if line.rows or flagged != 0 else None,
            hits=hits,
            flagged=flagged,
        )
        for line, (hits, flagged) in zip(report.classes, known, strict=True)
    ]
    return Summary(classes=classes, accuracy=report.accuracy.value if report.accuracy else None)
