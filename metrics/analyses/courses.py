"""Whether the model changed over time, or only the cases did.

Precision and accuracy move with the mix of classes. So the model is watched within each true class, and the mix apart.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal

import numpy as np

from metrics.analyses.changes import Run, Series
from metrics.analyses.dated_rows import DatedRows
from metrics.inference.intervals import ALPHA, proportion, weighted_sum
from metrics.measures.definitions import direction
from metrics.records import Struct, replace
from metrics.results.trend import BASE_RATE, Change, Course, Shift
from metrics.tally import POSITIVE

# The chances of a false alarm. They add up to less than 5%, since effective sizes are only estimates.
FOR_THE_MODEL, FOR_THE_MIX = 0.03, 0.01
CLASSES_WATCHED = 10  # one by one, the largest first; all of them count towards accuracy
KEEPS_PACE = 0.5  # of one share's change, in the other

_End = Literal["worse", "better", "back"]
_OPPOSITE: dict[_End, _End] = {"worse": "better", "better": "worse", "back": "back"}


class _Watched(Struct, frozen=True):
    metric: str
    series: Series
    alpha: float
    label: str | None = None


class _Found(Struct, frozen=True):
    course: Course
    strengths: list[float]  # of each change


def judged(rows: DatedRows) -> dict[str, object]:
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


def _its_price(rows: DatedRows, course: Course, main: Change) -> list[Course]:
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


def _of_the_model(rows: DatedRows) -> Iterator[_Watched]:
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


def _largest_classes(rows: DatedRows) -> list[int]:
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


def _shift(rows: DatedRows) -> Shift | None:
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


def could_hide(rows: DatedRows, last_line: int) -> dict[str, float]:
    """The far end of Newcombe's interval for the last line against all those before it."""
    found = {}
    for each in _of_the_model(rows):
        if each.label is None and (shares := each.series.compare((0, last_line), (last_line, len(rows.names)))):
            earlier, latest = (proportion(value * size, size) for value, size in shares)
            sign = direction(each.metric)
            found[each.metric] = max(weighted_sum([(sign, earlier), (-sign, latest)])[1], 0.0)
    return found
