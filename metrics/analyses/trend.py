"""Results by period, and which periods are shown together."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from statistics import median

import numpy as np

from metrics.analyses import privacy
from metrics.analyses.courses import could_hide, judged
from metrics.analyses.dated_rows import DatedRows
from metrics.inference.sample import Sample
from metrics.records import replace
from metrics.results.trend import PERIOD, Change, Length, Period, Stretch, Trend
from metrics.tally import Dimension, Ints, Tally, add_up

FEW_STRETCHES, MOST_STRETCHES = 4, 8
FEWEST_USUAL_DAYS = 2


class Timeline(Dimension, frozen=True):
    """Periods in date order. A cell with no date has the code after the last."""

    length: Length | None = None
    starts: Sequence[date] = ()
    skipped: int = 0
    unfinished_on: date | None = None


def report(tally: Tally, predicted: Ints) -> Trend | None:
    """None if the tally has no timeline, or this model judged no row that has a date."""
    timeline = tally.dimensions.get(PERIOD)
    if not isinstance(timeline, Timeline) or not (is_dated := timeline.codes < len(timeline.names)).any():
        return None
    cells = slice(None) if is_dated.all() else is_dated
    is_held = np.bincount(timeline.codes[cells], minlength=len(timeline.names)) > 0
    held = np.flatnonzero(is_held).tolist()
    dimensions = {name: replace(each, codes=each.codes[cells]) for name, each in tally.dimensions.items()}
    rows = DatedRows(
        replace(tally, actual=tally.actual[cells], size=tally.size[cells], dimensions=dimensions),
        Sample.of(tally) if is_dated.all() else Sample.of(tally).only(is_dated),
        predicted[cells],
        (np.cumsum(is_held) - 1)[timeline.codes[cells]],
        [timeline.names[at] for at in held],
    )
    trend = Trend(
        length=timeline.length,
        periods=[],
        skipped=timeline.skipped + held[-1] - held[0] + 1 - len(held),
        unfinished_on=timeline.unfinished_on if is_held[-1] else None,
    )
    trend = trend.model_copy(update=judged(rows) if len(held) > 1 else {"outcome": "one_period"})
    return _with_periods(trend, rows, [timeline.starts[at] if timeline.starts else None for at in held])


def _with_periods(trend: Trend, rows: DatedRows, starts: Sequence[date | None]) -> Trend:
    """Every figure is of whole lines, so that none less another gives the result of a few people."""
    count = len(rows.names)
    sizes = add_up(rows.period, rows.tally.size, count).tolist()
    is_unfinished = trend.unfinished_on is not None or (trend.length == "day" and _ends_early(sizes))
    heads = [
        Period(name=name, start=start, rows=size, metrics={}, unfinished=is_unfinished and name == rows.names[-1])
        for name, start, size in zip(rows.names, starts, sizes, strict=True)
    ]
    changes = [rows.names.index(each.at) for each in _changes(trend)]
    edges = privacy.joined_periods(rows.tally, rows.period, count, changes)
    lines = rows.stretches(edges, heads)
    periods = [
        period
        for line, (start, end) in zip(lines, pairwise(edges), strict=True)
        for period in _in(line, heads[start:end])
    ]

    def line_start(change: Change) -> int:
        return edges[bisect_right(edges, rows.names.index(change.at)) - 1]

    latest = [each.changes[-1] for each in trend.courses] + ([trend.shift.change] if trend.shift else [])
    since = {
        change.metric: rows.stretches([0, start, count], heads)[-1]
        for change in sorted(latest, key=line_start)
        if (start := line_start(change))
    }
    few_edges = _few_edges(edges, [line_start(each) for each in _changes(trend)])
    return trend.model_copy(
        update={
            "periods": periods,
            "lines": lines,
            "stretches": rows.stretches(few_edges, heads),
            "since_change": since,
            "could_hide": {} if trend.change else could_hide(rows, edges[-2]),
        }
    )


def _in(line: Stretch, periods: Sequence[Period]) -> list[Period]:
    """A period has figures of its own only if it is a line by itself."""
    if len(periods) == 1:
        return [Period(**{name: getattr(line, name) for name in Period.model_fields})]
    withheld = {
        "metrics": dict.fromkeys(line.metrics, privacy.WITHHELD),
        "base_rate": line.base_rate and privacy.WITHHELD,
    }
    return [each.model_copy(update=withheld) for each in periods]


def _ends_early(rows_by_day: Sequence[int]) -> bool:
    """The time of day is not read, so a last day is doubted if it is the smallest, with under half the usual rows."""
    *whole_days, last = rows_by_day[1:] or [0]  # the first may have begun late
    return len(whole_days) >= FEWEST_USUAL_DAYS and last < min(*whole_days, median(whole_days) / 2)


def _changes(trend: Trend) -> list[Change]:
    """The one that most explains the outcome comes first."""
    found = [trend.change, *(each for course in trend.courses for each in course.changes)]
    return [each for each in (*found, trend.shift and trend.shift.change) if each]


def _few_edges(edges: Sequence[int], changes: Sequence[int]) -> list[int]:
    """Some of the edges: those at the changes, and then those that halve the run of most lines."""
    first_changes = list(dict.fromkeys(map(edges.index, changes)))[: MOST_STRETCHES - 1]
    kept = sorted({0, len(edges) - 1, *first_changes})
    while len(kept) <= min(FEW_STRETCHES, len(edges) - 1):
        start, end = max(pairwise(kept), key=lambda run: (run[1] - run[0], run[0]))
        kept = sorted([*kept, (start + end) // 2])
    return [edges[at] for at in kept]
