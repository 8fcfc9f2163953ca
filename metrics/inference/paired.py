"""Tests for two models that judged the same rows. Each returns the difference's interval and a p-value."""

import math

import numpy as np

from metrics.inference.binomial import beta_below, z_of
from metrics.inference.intervals import Z, proportion, two_sided_p
from metrics.inference.meetings import Test
from metrics.inference.sample import Numbers
from metrics.measures.definitions import Metric
from metrics.values import Cells

DRAWS = 20_000
SEED = 0

Pairs = tuple[float, ...]  # rows marked by both, by the first only, by the second only, by neither


def test(metric: Metric, positives: Pairs, negatives: Pairs) -> Test:
    """The test that fits a two-class metric, from the rows of each class that the two models flagged."""
    if metric.key in _ROWS_CONCERNED and metric.prevalence is None:
        return mcnemar(_ROWS_CONCERNED[metric.key](positives, negatives))
    ends, p = _joint_draws(metric, positives, negatives)
    if not any(positives[1:3] + negatives[1:3]):  # they could still differ on other cases, so the interval stands
        return ends, 1.0
    # Two precisions are equal at one base rate exactly when they are at any other, so one test serves.
    if metric.key == "precision":
        return ends, kosinski(positives, negatives)[1]
    if metric.key == "npv":
        return ends, kosinski(_unmarked(negatives), _unmarked(positives))[1]
    return ends, p


def slope(metric: Metric, cells: Numbers) -> Numbers:
    """How far one more unit of weight in each of the eight joint cells moves the difference."""
    # A step along the imaginary axis gives a derivative with no subtraction, and so no loss of digits.
    step = 1e-20 * cells.sum()
    found: Numbers = _differences(metric, cells[:, None] + 1j * step * np.eye(8)).imag / step
    return found


def mcnemar(pairs: Pairs) -> Test:
    """McNemar's mid-p, with Newcombe's interval for a difference of paired proportions."""
    both, first, second, neither = pairs
    total, fewer, differing = sum(pairs), min(first, second), first + second
    # The binomial tails as beta functions, which also take the fractions of a row that weights give.
    below = beta_below(0.5, differing - fewer + 1, fewer) if fewer else 0.0
    p = 1.0 if first == second else min(1.0, beta_below(0.5, differing - fewer, fewer + 1) + below)

    (a, a_low, a_high), (b, b_low, b_high) = proportion(both + first, total), proportion(both + second, total)
    agreement = both * neither - first * second
    spread = math.sqrt((both + first) * (second + neither) * (both + second) * (first + neither))
    if agreement > 0:  # Newcombe's continuity correction
        agreement = max(agreement - total / 2, 0)
    phi = agreement / spread if spread else 0.0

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


def _differences(metric: Metric, joint: Numbers) -> Numbers:
    p, n = joint[:4], joint[4:]
    first = Cells(tp=p[0] + p[1], fp=n[0] + n[1], fn=p[2] + p[3], tn=n[2] + n[3])
    second = Cells(tp=p[0] + p[2], fp=n[0] + n[2], fn=p[1] + p[3], tn=n[1] + n[3])
    differences: Numbers = metric.of(first) - metric.of(second)
    return differences


def _joint_draws(metric: Metric, positives: Pairs, negatives: Pairs) -> Test:
    """Seeded Dirichlet draws on the eight joint cells, half a case added to each."""
    draws = np.random.default_rng(SEED).dirichlet(np.array(positives + negatives) + 0.5, DRAWS).T
    differences = _differences(metric, draws)
    low, high = np.quantile(differences, [0.025, 0.975])
    against = int(min((differences <= 0).sum(), (differences >= 0).sum()))
    return (float(low), float(high)), min(1.0, 2 * (against + 1) / (DRAWS + 1))


def normal(difference: float, variance: float, *, evidence: float) -> Test:
    """A z test, held back to what `evidence` coin tosses could show at most."""
    if not evidence or not difference:
        return (difference - Z * math.sqrt(variance), difference + Z * math.sqrt(variance)), 1.0
    most = z_of(0.5 ** min(evidence + 1, 1000))
    error = max(math.sqrt(variance), abs(difference) / most)
    return (difference - Z * error, difference + Z * error), two_sided_p(difference / error)
