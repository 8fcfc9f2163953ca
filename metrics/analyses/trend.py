"""Results by period, and whether the model changed or only the cases did.

Precision and accuracy move with the mix of classes. So the model is watched within each true class, and the mix apart.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise
from statistics import median
from typing import Literal

import numpy as np

from metrics.analyses import breakdown, privacy
from metrics.analyses.changes import Run, Series
from metrics.analyses.groups import MANY_CLASS_KEYS
from metrics.inference.intervals import ALPHA, proportion, weighted_sum
from metrics.inference.sample import Sample
from metrics.measures.definitions import direction
from metrics.records import Struct, replace
from metrics.results.trend import BASE_RATE, PERIOD, Change, Course, Length, Period, Shift, Stretch, Trend
from metrics.tally import POSITIVE, Bools, Dimension, Ints, Tally, add_up
from metrics.values import Estimate

# The chances of a false alarm. They add up to less than 5%, since effective sizes are only estimates.
FOR_THE_MODEL, FOR_THE_MIX = 0.03, 0.01
CLASSES_WATCHED = 10  # one by one, the largest first; all of them count towards accuracy
FEW_STRETCHES, MOST_STRETCHES = 4, 8
KEEPS_PACE = 0.5  # of one share's change, in the other
FEWEST_USUAL_DAYS = 2

_End = Literal["worse", "better", "back"]
_OPPOSITE: dict[_End, _End] = {"worse": "better", "better": "worse", "back": "back"}


class Timeline(Dimension, frozen=True):
    """Periods in date order. A cell with no date has the code after the last."""

    length: Length | None = None
    starts: Sequence[date] = ()
    skipped: int = 0
    unfinished_on: date | None = None


class _Watched(Struct, frozen=True):
    metric: str
    series: Series
    alpha: float
    label: str | None = None


class _Found(Struct, frozen=True):
    course: Course
    strengths: list[float]  # of each change


class _Rows(Struct, frozen=True):
    """The cells that have a date."""

    tally: Tally
    sample: Sample
    predicted: Ints
    period: Ints
    names: Sequence[str]

    def series(self, among: Bools | None, is_hit: Bools) -> Series:
        if among is None:
            return Series(self.sample, self.period, is_hit, len(self.names))
        return Series(self.sample.only(among), self.period[among], is_hit[among], len(self.names))

    def parts(self, edges: Sequence[int]) -> list[breakdown.Part]:
        """The results between each edge and the next."""
        codes, count = privacy.run_of_each(self.period, edges), len(edges) - 1
        found = breakdown.parts(self.tally, self.sample, self.predicted, codes, count, MANY_CLASS_KEYS)
        if not (self.tally.two_class or self.tally.sets):
            for at in np.flatnonzero(privacy.has_thin_class(self.tally, codes, count)):
                found[at]["metrics"] = privacy.without_averages(found[at]["metrics"])
        return [part | {"base_rate": _base_rate(part)} for part in found]

    def stretches(self, edges: Sequence[int], periods: Sequence[Period]) -> list[Stretch]:
        runs = [(periods[start], periods[end - 1]) for start, end in pairwise(edges)]
        return [
            Stretch(name=first.name, start=first.start, last=last.name, unfinished=last.unfinished, **part)
            for (first, last), part in zip(runs, self.parts(edges), strict=True)
        ]


def report(tally: Tally, predicted: Ints) -> Trend | None:
    """None if the tally has no timeline, or this model judged no row that has a date."""
    timeline = tally.dimensions.get(PERIOD)
    if not isinstance(timeline, Timeline) or not (is_dated := timeline.codes < len(timeline.names)).any():
        return None
    cells = slice(None) if is_dated.all() else is_dated
    is_held = np.bincount(timeline.codes[cells], minlength=len(timeline.names)) > 0
    held = np.flatnonzero(is_held).tolist()
    dimensions = {name: replace(each, codes=each.codes[cells]) for name, each in tally.dimensions.items()}
    rows = _Rows(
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
    trend = trend.model_copy(update=_judged(rows) if len(held) > 1 else {"outcome": "one_period"})
    return _with_periods(trend, rows, [timeline.starts[at] if timeline.starts else None for at in held])


def _with_periods(trend: Trend, rows: _Rows, starts: Sequence[date | None]) -> Trend:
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
            "could_hide": {} if trend.change else _could_hide(rows, edges[-2]),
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


def _judged(rows: _Rows) -> dict[str, object]:
    found = [each for watched in _of_the_model(rows) if (each := _course(watched, rows.names))]
    found.sort(key=lambda each: -max(each.strengths))
    shift = _shift(rows)
    if not found:
        return {"shift": shift}
    decisive = min(found, key=lambda each: ("worse", "better", "back").index(each.course.outcome))
    change, outcome = _main_change(decisive), str(decisive.course.outcome)
    courses = [each.course for each in found]
    if rows.tally.two_class and len(courses) == 1:
        courses += _its_price(rows, decisive.course, change)
    if outcome == "back":
        outcome = "recovered" if _is_worse(change) else "relapsed"
    elif {"worse", "better"} <= {each.outcome for each in courses}:
        outcome = "mixed"
    return {"outcome": outcome, "change": change, "courses": courses, "shift": shift}


def _its_price(rows: _Rows, course: Course, main: Change) -> list[Course]:
    """The course of the other share, if it moved along with this one: the model then only flags more, or fewer.

    It is tested at this one place, and so needs no correction for all the others.
    """
    other = next(each for each in _of_the_model(rows) if each.metric != main.metric)
    runs = list(pairwise([0, *(rows.names.index(each.at) for each in course.changes), len(rows.names)]))
    changes = []
    for change, (before, after) in zip(course.changes, pairwise(runs), strict=True):
        if (shares := other.series.compare(before, after)) is None:
            return []
        moved = change.model_copy(update={"metric": other.metric, "before": shares[0][0], "after": shares[1][0]})
        if change is main:
            keeps_pace = (moved.after - moved.before) / (main.after - main.before) >= KEEPS_PACE
            if not (keeps_pace and other.series.differ(before, after, ALPHA)):
                return []
        changes.append(moved)
    return [Course(changes=changes, outcome=_OPPOSITE[course.outcome])]


def _is_worse(change: Change) -> bool:
    return (change.after - change.before) * direction(change.metric) < 0


def _main_change(found: _Found) -> Change:
    """The clearest step in the direction in which it ends, or the first if it ends where it began."""
    course = found.course
    steps = zip(found.strengths, course.changes, strict=True)
    along = [step for step in steps if course.outcome == ("worse" if _is_worse(step[1]) else "better")]
    return max(along, key=lambda step: step[0])[1] if along else course.changes[0]


def _of_the_model(rows: _Rows) -> Iterator[_Watched]:
    alpha, actual = FOR_THE_MODEL / 2, rows.tally.actual
    if rows.tally.two_class:
        is_flagged = rows.predicted == POSITIVE
        yield _Watched("recall", rows.series(rows.tally.is_positive, is_flagged), alpha)
        yield _Watched("fpr", rows.series(~rows.tally.is_positive, is_flagged), alpha)
        return
    is_right, largest = actual == rows.predicted, _largest_classes(rows)
    if rows.tally.sets:
        yield _Watched("exact_match", rows.series(None, is_right), 2 * alpha)
        return
    yield _Watched("accuracy", replace(rows.series(None, is_right), strata=actual), alpha)
    for each in largest:
        yield _Watched("recall", rows.series(actual == each, is_right), alpha / len(largest), rows.tally.classes[each])


def _largest_classes(rows: _Rows) -> list[int]:
    if rows.tally.sets:  # a row then belongs to no one class
        return []
    totals = rows.sample.totals(rows.tally.actual, len(rows.tally.classes))
    return [each for each in np.argsort(-totals, kind="stable")[:CLASSES_WATCHED].tolist() if totals[each]]


def _course(watched: _Watched, names: Sequence[str]) -> _Found | None:
    series = watched.series
    if not len(series.period) or not (cuts := series.cuts(watched.alpha)):
        return None
    runs: list[Run] = list(pairwise([0, *cuts, series.count]))
    changes, strengths = [], []
    for before, after in pairwise(runs):
        if shares := series.compare(before, after):
            earliest, latest = series.likely_places((before[0], after[1]))
            places = {"at": after[0], "earliest": min(earliest, after[0]), "latest": max(latest, after[0])}
            values = {"metric": watched.metric, "label": watched.label, "before": shares[0][0], "after": shares[1][0]}
            changes.append(Change.model_validate(values | {key: names[at] for key, at in places.items()}))
            strengths.append(series.strength((before[0], after[1]), after[0]))
    return _Found(Course(changes=changes, outcome=_outcome(watched, runs)), strengths) if changes else None


def _outcome(watched: _Watched, runs: Sequence[Run]) -> _End:
    shares = watched.series.compare(runs[0], runs[-1])
    if shares is None or (len(runs) > 2 and not watched.series.differ(runs[0], runs[-1], watched.alpha)):
        return "back"
    sign = 1 if watched.metric == BASE_RATE else direction(watched.metric)
    return "worse" if (shares[1][0] - shares[0][0]) * sign < 0 else "better"


def _shift(rows: _Rows) -> Shift | None:
    """The clearest change in any class's share, with what it did to the score that it moves most."""
    classes = [POSITIVE] if rows.tally.two_class else _largest_classes(rows)
    steps = []
    for each in classes:
        label = None if rows.tally.two_class else rows.tally.classes[each]
        series = rows.series(None, rows.tally.actual == each)
        if found := _course(_Watched(BASE_RATE, series, FOR_THE_MIX / len(classes), label), rows.names):
            steps += [(strength, at, found.course.changes) for at, strength in enumerate(found.strengths)]
    if not steps:
        return None
    _, at, changes = max(steps, key=lambda step: step[0])
    edges = [0, *(rows.names.index(change.at) for change in changes), len(rows.names)]
    moved = "precision" if rows.tally.two_class else "accuracy"
    before, after = (part["metrics"][moved].value for part in rows.parts(edges)[at : at + 2])
    return Shift(change=changes[at], moved=moved, before=before, after=after)


def _could_hide(rows: _Rows, last_line: int) -> dict[str, float]:
    """The far end of Newcombe's interval for the last line against all those before it."""
    found = {}
    for each in _of_the_model(rows):
        if each.label is None and (shares := each.series.compare((0, last_line), (last_line, len(rows.names)))):
            earlier, latest = (proportion(value * size, size) for value, size in shares)
            sign = direction(each.metric)
            found[each.metric] = max(weighted_sum([(sign, earlier), (-sign, latest)])[1], 0.0)
    return found


def _few_edges(edges: Sequence[int], changes: Sequence[int]) -> list[int]:
    """Some of the edges: those at the changes, and then those that halve the run of most lines."""
    first_changes = list(dict.fromkeys(map(edges.index, changes)))[: MOST_STRETCHES - 1]
    kept = sorted({0, len(edges) - 1, *first_changes})
    while len(kept) <= min(FEW_STRETCHES, len(edges) - 1):
        start, end = max(pairwise(kept), key=lambda run: (run[1] - run[0], run[0]))
        kept = sorted([*kept, (start + end) // 2])
    return [edges[at] for at in kept]


def _base_rate(part: breakdown.Part) -> Estimate | None:
    if "counts" not in part:
        return None
    cells = part["counts"].cells
    value, low, high = proportion(cells.positives, cells.total, part["sizes"].mix if part["sizes"] else None)
    return Estimate.within(value, (low, high))
