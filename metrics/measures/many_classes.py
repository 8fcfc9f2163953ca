"""Metrics over a matrix of any size.

Averages run over the classes that actually occur, and an undefined precision counts as 0 in them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from metrics.inference.intervals import Z, proportion, wilson
from metrics.measures.definitions import AVERAGED_METRICS, estimates
from metrics.report import ClassReport, Confusion, ModelReport
from metrics.tally import Floats, Ints, Tally, add_up
from metrics.values import Cells, Estimate

KEYS = ("accuracy", *AVERAGED_METRICS, "mcc", "kappa")
PER_CLASS = ("precision", "recall", "specificity", "f1")
CONFUSIONS_KEPT = 3

# Each per-class score is hits / (w * actual rows + (1 - w) * predicted rows).
_WEIGHT_OF_ACTUAL = {"precision": 0.0, "recall": 1.0, "f1": 0.5}


@dataclass(frozen=True)
class Slope:
    """A metric's value, and how much one more row in each cell would move it."""

    value: float
    by_cell: Floats


@dataclass(frozen=True)
class Matrix:
    """The cells that hold rows. A cell may be listed more than once."""

    actual: Ints
    predicted: Ints
    size: Ints
    class_count: int

    @cached_property
    def margins(self) -> tuple[Ints, Ints, Ints]:
        """By class: hits, actual rows and predicted rows."""
        return (
            add_up(self.actual, self.size * (self.actual == self.predicted), self.class_count),
            add_up(self.actual, self.size, self.class_count),
            add_up(self.predicted, self.size, self.class_count),
        )

    def variance(self, by_cell: Floats) -> float:
        """The delta method's variance under multinomial sampling."""
        return float(self.size @ (by_cell - np.average(by_cell, weights=self.size)) ** 2)

    def estimate(self, key: str) -> Estimate:
        hits, actual, _ = self.margins
        total = int(actual.sum())
        if key == "accuracy":
            value, low, high = proportion(int(hits.sum()), total)
            return Estimate.within(value, (low, high))
        slope = self.slope(key)
        if slope is None:
            return Estimate(reason="one_class")
        # Wilson's interval on as many rows as would give this variance keeps its width at 0 and 1.
        floor = 0.0 if key in AVERAGED_METRICS else -1.0
        share = min(max((slope.value - floor) / (1 - floor), 0.0), 1.0)
        variance = self.variance(slope.by_cell) / (1 - floor) ** 2
        rows = min(share * (1 - share) / variance if variance > 1e-300 and 0 < share < 1 else total, self._worth(key))
        low, high = wilson(share * rows, rows, Z)
        return Estimate.within(slope.value, (floor + low * (1 - floor), floor + high * (1 - floor)))

    def slope(self, key: str) -> Slope | None:
        hits, actual, predicted = (margin.astype(float) for margin in self.margins)
        parts = _average(key, hits, actual, predicted) if key in AVERAGED_METRICS else _agreement(key, *self.margins)
        if parts is None:
            return None
        value, by_hit, by_actual, by_predicted = parts
        is_hit = self.actual == self.predicted
        return Slope(value, by_hit[self.actual] * is_hit + by_actual[self.actual] + by_predicted[self.predicted])

    def _worth(self, key: str) -> float:
        """The most rows a score can be worth. Small classes limit a macro average, even when they show no error."""
        actual = self.margins[1]
        if key.startswith("macro"):
            return float(np.count_nonzero(actual) ** 2 / (1 / actual[actual > 0]).sum())
        return float(actual.sum()) if key in AVERAGED_METRICS else 2.0 * float(actual.sum())


def matrix_of(tally: Tally, predicted: Ints) -> tuple[Matrix, Ints]:
    """The cells that hold rows, each once, and the full square."""
    count = len(tally.classes)
    square = add_up(tally.actual.astype(np.int64) * count + predicted, tally.size, count**2).reshape(count, count)
    rows, columns = np.nonzero(square)
    return Matrix(rows, columns, square[rows, columns], count), square


def report(name: str, tally: Tally, predicted: Ints) -> ModelReport:
    matrix, square = matrix_of(tally, predicted)
    total = int(matrix.size.sum())
    per_class = []
    for label, tp, actual, flagged in zip(tally.classes, *(m.tolist() for m in matrix.margins), strict=True):
        if actual:
            cells = Cells.from_margins(tp=tp, positives=actual, flagged=flagged, total=total)
            per_class.append(ClassReport(name=label, rows=actual, metrics=estimates(cells, PER_CLASS)))
    errors = matrix.size * (matrix.actual != matrix.predicted)
    confusions = [
        Confusion(
            actual=tally.classes[matrix.actual[i]], predicted=tally.classes[matrix.predicted[i]], rows=int(errors[i])
        )
        for i in np.argsort(-errors, kind="stable")[:CONFUSIONS_KEPT]
        if errors[i]
    ]
    return ModelReport(
        name=name,
        classes=list(tally.classes),
        matrix=square.tolist(),
        metrics={key: matrix.estimate(key) for key in KEYS},
        per_class=per_class,
        confusions=confusions,
    )


Gradient = tuple[float, Floats, Floats, Floats]  # the value, then its slope by hits, actual rows and predicted rows


def _average(key: str, hits: Floats, actual: Floats, predicted: Floats) -> Gradient:
    average, score = key.split("_")
    lean = _WEIGHT_OF_ACTUAL[score]
    rows = lean * actual + (1 - lean) * predicted
    rows[rows == 0] = np.inf
    scores = hits / rows
    weights = actual if average == "weighted" else (actual > 0).astype(float)
    value = float(np.average(scores, weights=weights))
    by_hit = weights / weights.sum() / rows
    by_weight = (scores - value) / actual.sum() if average == "weighted" else 0.0
    return value, by_hit, by_weight - lean * scores * by_hit, -(1 - lean) * scores * by_hit


def _agreement(key: str, hits: Ints, actual: Ints, predicted: Ints) -> Gradient | None:
    def dot(left: Ints, right: Ints) -> int:  # in Python's integers, which cannot overflow
        return sum(a * b for a, b in zip(left.tolist(), right.tolist(), strict=True))

    total, by_chance = int(actual.sum()), dot(actual, predicted)
    actual_spread, predicted_spread = total**2 - dot(actual, actual), total**2 - dot(predicted, predicted)
    scale = float(total**2 - by_chance if key == "kappa" else (actual_spread * predicted_spread) ** 0.5)
    if not scale:
        return None
    value = (total * int(hits.sum()) - by_chance) / scale
    by_hit = np.full(len(hits), total / scale)
    if key == "kappa":
        return value, by_hit, predicted * ((value - 1) / scale), actual * ((value - 1) / scale)
    by_actual = actual * (value / actual_spread) - predicted / scale
    return value, by_hit, by_actual, predicted * (value / predicted_spread) - actual / scale
