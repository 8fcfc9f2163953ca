"""Tests for two models that judged the same rows. Each returns the difference's interval and a p-value."""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np
from scipy.special import bdtr, ndtri

from metrics.inference.intervals import Ends, Z, proportion, two_sided_p
from metrics.measures.definitions import AVERAGED_METRICS, Metric
from metrics.measures.many_classes import Matrix
from metrics.report import ModelReport
from metrics.tally import POSITIVE, Bools, Floats, Ints, Tally
from metrics.values import Cells

DRAWS = 20_000
SEED = 0
SORTS_AT_ONCE = 2

Pairs = tuple[int, int, int, int]  # rows marked by both, by the first only, by the second only, by neither
Test = tuple[Ends, float]


class SameRows:
    """The models of one tally, with their reports in the same order."""

    def __init__(self, tally: Tally, reports: list[ModelReport]) -> None:
        self.tally, self.reports = tally, reports

    def test(self, a: int, b: int, key: str, metric: Metric | None) -> Test | None:
        """None where the metric has no paired test."""
        if not self.tally.two_class:
            return self._many_classes(a, b, key)
        if key == "roc_auc":
            return self._delong(a, b)
        if metric is None:
            return None
        flags, size, is_positive = self._flags
        positives, negatives = (_pairs(flags[a], flags[b], side, size) for side in (is_positive, ~is_positive))
        if key in _ROWS_CONCERNED and metric.prevalence is None:
            return mcnemar(_ROWS_CONCERNED[key](positives, negatives))
        if not any(positives[1:3] + negatives[1:3]):
            return (0.0, 0.0), 1.0
        ends, p = _joint_draws(metric, positives, negatives)
        # Two precisions are equal at one base rate exactly when they are at any other, so one test serves.
        if key == "precision":
            return ends, kosinski(positives, negatives)[1]
        return ends, kosinski(_unmarked(negatives), _unmarked(positives))[1] if key == "npv" else p

    @cached_property
    def _flags(self) -> tuple[list[Bools], Ints | None, Bools]:
        """By cell where only labels are compared, and by row once any model is cut on its scores."""
        tally = self.tally
        if not any(report.threshold for report in self.reports):
            return [np.asarray(m.predicted) == POSITIVE for m in tally.models], tally.size, tally.is_positive
        flags = [
            model.scores >= report.threshold.value
            if report.threshold and model.scores is not None
            else tally.by_row(np.asarray(model.predicted) == POSITIVE)
            for model, report in zip(tally.models, self.reports, strict=True)
        ]
        return flags, None, tally.row_is_positive

    @cached_property
    def _auc_covariance(self) -> Floats:
        """DeLong's covariance between every two models."""
        is_positive, models = self.tally.row_is_positive, self.tally.models
        positives = int(np.count_nonzero(is_positive))
        sides = [np.zeros((len(models), rows)) for rows in (positives, len(is_positive) - positives)]

        def place(i: int) -> None:
            if (scores := models[i].scores) is not None:
                _place(scores[is_positive], scores[~is_positive], sides[0][i], sides[1][i])

        with ThreadPoolExecutor(SORTS_AT_ONCE) as pool:  # NumPy sorts without the GIL
            list(pool.map(place, range(len(models))))
        covariance = np.zeros((len(models),) * 2)
        for side in sides:
            side -= side.mean(axis=1, keepdims=True)
            covariance += side @ side.T / (side.shape[1] * max(side.shape[1] - 1, 1))
        return covariance

    def _delong(self, a: int, b: int) -> Test:
        covariance, first, second = self._auc_covariance, self.reports[a], self.reports[b]
        variance = max(float(covariance[a, a] + covariance[b, b] - 2 * covariance[a, b]), 0.0)
        difference = (first.metrics["roc_auc"].value or 0.0) - (second.metrics["roc_auc"].value or 0.0)
        # A handful of rows can show no spread at all, which is not certainty.
        return _normal(difference, variance, evidence=min(map(sum, first.matrix or ())))

    def _many_classes(self, a: int, b: int, key: str) -> Test | None:
        tally = self.tally
        first, second = (np.asarray(tally.models[i].predicted) for i in (a, b))
        if key == "accuracy":
            everyone = np.ones(len(first), dtype=bool)
            return mcnemar(_pairs(first == tally.actual, second == tally.actual, everyone, tally.size))
        matrices = [Matrix(tally.actual, predicted, tally.size, len(tally.classes)) for predicted in (first, second)]
        one, other = (matrix.slope(key) for matrix in matrices)
        if one is None or other is None or key not in (*AVERAGED_METRICS, "mcc", "kappa"):
            return None
        variance = matrices[0].variance(one.by_cell - other.by_cell)
        return _normal(one.value - other.value, variance, evidence=int(tally.size[first != second].sum()))


def mcnemar(pairs: Pairs) -> Test:
    """McNemar's mid-p, with Newcombe's interval for a difference of paired proportions."""
    both, first, second, neither = pairs
    total, fewer, differing = sum(pairs), min(first, second), first + second
    below = bdtr(fewer - 1, differing, 0.5) if fewer else 0.0
    p = 1.0 if first == second else min(1.0, float(bdtr(fewer, differing, 0.5) + below))

    (a, a_low, a_high), (b, b_low, b_high) = proportion(both + first, total), proportion(both + second, total)
    agreement = both * neither - first * second
    spread = math.sqrt((both + first) * (second + neither) * (both + second) * (first + neither))
    phi = (max(agreement - total / 2, 0) if agreement > 0 else agreement) / spread if spread else 0.0

    def reach(x: float, y: float) -> float:
        return math.sqrt(max(x * x - 2 * phi * x * y + y * y, 0.0))

    return (a - b - reach(a - a_low, b_high - b), a - b + reach(a_high - a, b - b_low)), p


def kosinski(right: Pairs, wrong: Pairs) -> tuple[float, float]:
    """Kosinski's weighted score statistic for two precisions, and its p-value."""
    hits = right[0] + right[1], right[0] + right[2]
    marked = hits[0] + wrong[0] + wrong[1], hits[1] + wrong[0] + wrong[2]
    pooled = sum(hits) / sum(marked)
    shared = (right[0] * (1 - pooled) ** 2 + wrong[0] * pooled**2) / sum(marked)
    variance = (pooled * (1 - pooled) - 2 * shared) * (1 / marked[0] + 1 / marked[1])
    statistic = (hits[0] / marked[0] - hits[1] / marked[1]) ** 2 / variance if variance > 0 else 0.0
    return statistic, two_sided_p(math.sqrt(statistic))


def _unmarked(pairs: Pairs) -> Pairs:
    return pairs[3], pairs[2], pairs[1], pairs[0]


def _right(positives: Pairs, negatives: Pairs) -> Pairs:
    both, first, second, neither = (x + y for x, y in zip(positives, _unmarked(negatives), strict=True))
    return both, first, second, neither


_ROWS_CONCERNED = {
    "recall": lambda positives, negatives: positives,
    "fnr": lambda positives, negatives: _unmarked(positives),
    "fpr": lambda positives, negatives: negatives,
    "specificity": lambda positives, negatives: _unmarked(negatives),
    "accuracy": _right,
}


def _pairs(first: Bools, second: Bools, among: Bools, size: Ints | None) -> Pairs:
    def count(marked: Bools) -> int:
        return int(np.count_nonzero(marked) if size is None else size @ marked)

    both, by_first, by_second = count(first & second & among), count(first & among), count(second & among)
    return both, by_first - both, by_second - both, count(among) - by_first - by_second + both


def _joint_draws(metric: Metric, positives: Pairs, negatives: Pairs) -> Test:
    """Seeded Dirichlet draws on the eight joint cells, half a case added to each."""
    draws = np.random.default_rng(SEED).dirichlet(np.array(positives + negatives) + 0.5, DRAWS).T
    p, n = draws[:4], draws[4:]
    first = Cells(tp=p[0] + p[1], fp=n[0] + n[1], fn=p[2] + p[3], tn=n[2] + n[3])
    second = Cells(tp=p[0] + p[2], fp=n[0] + n[2], fn=p[1] + p[3], tn=n[1] + n[3])
    differences = metric.of(first) - metric.of(second)
    low, high = np.quantile(differences, [0.025, 0.975])
    against = int(min((differences <= 0).sum(), (differences >= 0).sum()))
    return (float(low), float(high)), min(1.0, 2 * (against + 1) / (DRAWS + 1))


def _normal(difference: float, variance: float, *, evidence: int) -> Test:
    """A z test, held back to what `evidence` coin tosses could show at most."""
    if not evidence or not difference:
        return (difference - Z * math.sqrt(variance), difference + Z * math.sqrt(variance)), 1.0
    most = -float(ndtri(0.5 ** min(evidence + 1, 1000)))
    error = max(math.sqrt(variance), abs(difference) / most)
    return (difference - Z * error, difference + Z * error), two_sided_p(difference / error)


def _place(positives: Floats, negatives: Floats, of_positives: Floats, of_negatives: Floats) -> None:
    """Fill in, for each row, the share of the other class that it is rightly ranked against, a tie counting half."""
    orders = np.argsort(positives), np.argsort(negatives)
    positives.sort()
    negatives.sort()
    under, at_or_under = (np.searchsorted(negatives, positives, side=side) for side in ("left", "right"))
    of_positives[orders[0]] = (under + at_or_under) / (2 * len(negatives))
    # Between two neighbouring counts, every negative has the same number of positives below it.
    passed = np.sort(np.concatenate(([0], under, at_or_under, [len(negatives)])), kind="stable")
    of_negatives[orders[1]] = np.repeat(np.linspace(1, 0, 2 * len(positives) + 1), np.diff(passed))
