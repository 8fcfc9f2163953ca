"""Metrics over a matrix of any size.

Averages run over the classes that actually occur, and an undefined precision counts as 0 in them.
Variances are by the delta method, as Takahashi, Yamamoto, Kuchiba and Koyama derive them for macro F1.
"""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from metrics.inference import means
from metrics.inference.effective_sizes import FN, FP, TP, Tables
from metrics.inference.intervals import proportion, wilson
from metrics.inference.means import Figure, Slope
from metrics.inference.sample import Numbers, Sample
from metrics.measures.definitions import AVERAGED_METRICS, MEASURES, estimates
from metrics.records import Struct
from metrics.report import ClassReport, Confusion, ModelReport
from metrics.tally import Bools, Floats, Ints, Tally
from metrics.values import Cells, Estimate, Sizes

PER_CLASS = ("precision", "recall", "specificity", "f1")
CONFUSIONS_KEPT = 3

# A class's score is its hits over a sum of its actual rows, its predicted rows and its hits, with these weights.
_DENOMINATORS = {"precision": (0.0, 1.0, 0.0), "recall": (1.0, 0.0, 0.0), "f1": (0.5, 0.5, 0.0)}

Gradient = tuple[float, Floats, Floats, Floats]  # the value, then its slope by hits, actual rows and predicted rows


class Margins(Struct, frozen=True):
    """By class: hits, actual rows and predicted rows. They fix every value, though not every variance."""

    hits: Numbers
    actual: Numbers
    predicted: Numbers

    def gradient(self, key: str) -> Gradient | None:
        if key not in AVERAGED_METRICS:
            return _OF_THE_WHOLE[key](self.hits, self.actual, self.predicted)
        hits, actual, predicted = (each.astype(float) for each in (self.hits, self.actual, self.predicted))
        return average(key, hits, actual, predicted, counted=actual > 0)

    def estimate(self, key: str) -> Estimate:
        """With an interval that holds for any matrix with these margins."""
        total = self.actual.sum().item()
        if key == "accuracy":
            return _accuracy(self, total)
        if (gradient := self.gradient(key)) is None:
            return Estimate(reason="one_class")
        return with_interval(key, gradient[0], self._largest_variance(gradient), self.actual, total)

    def _largest_variance(self, gradient: Gradient) -> float:
        """Which class is taken for which sets one covariance, and Cauchy-Schwarz bounds it."""
        _, by_hit, by_actual, by_predicted = gradient
        mean = (self.hits @ by_hit + self.actual @ by_actual + self.predicted @ by_predicted) / self.actual.sum()
        variance = float(self.hits @ (by_hit + by_actual + by_predicted - mean) ** 2)
        sides = (self.actual - self.hits, by_actual), (self.predicted - self.hits, by_predicted)
        if not (errors := sides[0][0].sum()):
            return variance
        centre = sum(rows @ slope / errors for rows, slope in sides)
        spread = sum(np.sqrt(rows @ (slope - rows @ slope / errors) ** 2) for rows, slope in sides)
        return variance + float(errors * (centre - mean) ** 2 + spread**2)


class Matrix(Struct, frozen=True, dict=True):
    """The cells that hold rows. A cell may be listed more than once."""

    actual: Ints
    predicted: Ints
    sample: Sample
    class_count: int

    @classmethod
    def of(cls, actual: Ints, predicted: Ints, sample: Sample, count: int) -> Self:
        """With each cell listed once, where that saves work and no subjects have to be told apart."""
        if sample.subjects is not None or len(actual) <= count**2:
            return cls(actual, predicted, sample, count)
        merged = sample.merged(actual.astype(np.int64) * count + predicted, count**2)
        held = np.flatnonzero(merged.rows)
        return cls(held // count, held % count, merged.only(held), count)

    @property
    def rows(self) -> int:
        return int(self.sample.rows.sum())

    @cached_property
    def margins(self) -> Margins:
        count, totals = self.class_count, self.sample.totals
        hits = totals(np.where(self.actual == self.predicted, self.actual, count), count + 1)[:count]
        return Margins(hits, totals(self.actual, count), totals(self.predicted, count))

    @cached_property
    def right_and_wrong(self) -> Tables:
        return Tables.of(self.sample, np.where(self.actual == self.predicted, TP, FN))

    @cached_property
    def by_class(self) -> Tables:
        return Tables.by_class(self.sample, self.actual, self.predicted, self.class_count)

    @cached_property
    def sizes(self) -> Sizes | None:
        """What accuracy is worth, as `total`. None where that is simply the rows."""
        return None if self.sample.is_plain else self.right_and_wrong.sizes()[0]

    @cached_property
    def class_sizes(self) -> list[Sizes] | None:
        return None if self.sample.is_plain else self.by_class.sizes()

    @property
    def size(self) -> float:
        return self.sizes.total if self.sizes else self.rows

    def figure(self, key: str) -> Figure:
        if key == "accuracy":
            return means.share(self.actual == self.predicted, self.sample)
        return Figure(self.estimate(key), self.sample, self.slope(key))

    def estimate(self, key: str) -> Estimate:
        if key == "accuracy":
            return _accuracy(self.margins, self.size)
        if (slope := self.slope(key)) is None:
            return Estimate(reason="one_class")
        by_class = np.array([each.positives for each in self.class_sizes]) if self.class_sizes else self.margins.actual
        return with_interval(key, slope.value, self.sample.variance(slope.by_cell), by_class, self.size)

    def slope(self, key: str) -> Slope | None:
        if (gradient := self.margins.gradient(key)) is None:
            return None
        value, by_hit, by_actual, by_predicted = gradient
        is_hit = self.actual == self.predicted
        return Slope(value, by_hit[self.actual] * is_hit + by_actual[self.actual] + by_predicted[self.predicted])


def report(name: str, tally: Tally, matrix: Matrix) -> ModelReport:
    count, sample = matrix.class_count, matrix.sample
    index = matrix.actual.astype(np.int64) * count + matrix.predicted
    square = matrix.sample.totals(index, count**2).reshape(count, count)
    rows = square if sample.is_plain else matrix.sample.merged(index, count**2).rows.reshape(count, count)
    return ModelReport(
        name=name,
        classes=list(tally.classes),
        rows=tally.rows,
        sampling=matrix.right_and_wrong.sampling(sample),
        matrix=square.tolist(),
        hits=square.trace().item(),
        metrics={key: matrix.estimate(key) for key in KEYS},
        per_class=per_class(tally.classes, matrix.by_class, matrix.class_sizes),
        confusions=_confusions(tally, square, rows),
    )


def per_class(
    names: Sequence[str], tables: Tables, sizes: list[Sizes] | None, *, or_predicted: bool = False
) -> list[ClassReport]:
    """The classes that occur in the truth."""
    found = []
    for i, (rows, cells) in enumerate(zip(tables.rows.tolist(), tables.cells.tolist(), strict=True)):
        if rows[TP] + rows[FN] or (or_predicted and rows[FP]):
            metrics = estimates(Cells(*cells), PER_CLASS, sizes=sizes[i] if sizes else None)
            hits = rows[TP] if isinstance(cells[TP], int) else None
            found.append(ClassReport(name=names[i], rows=rows[TP] + rows[FN], hits=hits, metrics=metrics))
    return found


def _confusions(tally: Tally, square: Numbers, rows: Numbers) -> list[Confusion]:
    actual, predicted = np.nonzero(square * ~np.eye(len(square), dtype=bool))
    largest = np.argsort(-square[actual, predicted], kind="stable")[:CONFUSIONS_KEPT]
    return [
        Confusion(
            actual=tally.classes[i],
            predicted=tally.classes[j],
            rows=int(rows[i, j]),
            share=square[i, j] / square[i].sum(),
        )
        for i, j in zip(actual[largest], predicted[largest], strict=True)
    ]


def _accuracy(margins: Margins, size: float) -> Estimate:
    value, low, high = proportion(margins.hits.sum().item(), margins.actual.sum().item(), size)
    return Estimate.within(value, (low, high))


def with_interval(key: str, value: float, variance: float, class_sizes: Numbers, total: float) -> Estimate:
    """Wilson's interval on as many rows as would give this variance, which keeps its width at 0 and 1."""
    floor = MEASURES[key].span[0]
    value = min(max(value, floor), 1.0)
    share, variance = (value - floor) / (1 - floor), variance / (1 - floor) ** 2
    rows = share * (1 - share) / variance if variance > 1e-28 and 0 < share < 1 else total
    # Small classes limit a macro average, even when they show no error.
    if key.startswith("macro"):
        rows = min(rows, float(np.count_nonzero(class_sizes) ** 2 / (1 / class_sizes[class_sizes > 0]).sum()))
    else:
        rows = min(rows, total * (1 - floor))
    low, high = wilson(share * rows, rows)
    return Estimate.within(value, (floor + low * (1 - floor), floor + high * (1 - floor)))


def average(key: str, hits: Floats, actual: Floats, predicted: Floats, *, counted: Bools) -> Gradient:
    """`counted` marks the classes that an unweighted average runs over."""
    kind, score = key.split("_")
    of_actual, of_predicted, of_hits = _DENOMINATORS[score]
    rows = of_actual * actual + of_predicted * predicted + of_hits * hits
    rows[rows == 0] = np.inf
    scores = hits / rows
    weights = actual if kind == "weighted" else counted.astype(float)
    value = float(np.average(scores, weights=weights))
    by_numerator = weights / weights.sum() / rows
    by_rows = -scores * by_numerator
    by_weight = (scores - value) / actual.sum() if kind == "weighted" else 0.0
    return value, by_numerator + of_hits * by_rows, by_weight + of_actual * by_rows, of_predicted * by_rows


def _agreement(key: str, hits: Numbers, actual: Numbers, predicted: Numbers) -> Gradient | None:
    """Cohen's kappa (1960), or MCC as Gorodkin (2004) extends it to many classes."""

    def dot(left: Numbers, right: Numbers) -> Any:  # in Python's integers, which cannot overflow
        return sum(a * b for a, b in zip(left.tolist(), right.tolist(), strict=True))

    total, by_chance = actual.sum().item(), dot(actual, predicted)
    actual_spread, predicted_spread = (dot(side, side.sum() - side) for side in (actual, predicted))
    scale = float(
        dot(actual, predicted.sum() - predicted) if key == "kappa" else (actual_spread * predicted_spread) ** 0.5
    )
    if not scale:
        return None
    value = (total * hits.sum().item() - by_chance) / scale
    by_hit = np.full(len(hits), total / scale)
    if key == "kappa":
        return value, by_hit, predicted * ((value - 1) / scale), actual * ((value - 1) / scale)
    by_actual = actual * (value / actual_spread) - predicted / scale
    return value, by_hit, by_actual, predicted * (value / predicted_spread) - actual / scale


# Metrics that are no average over classes.
_OF_THE_WHOLE = {"mcc": partial(_agreement, "mcc"), "kappa": partial(_agreement, "kappa")}
KEYS = ("accuracy", *AVERAGED_METRICS, *_OF_THE_WHOLE)
