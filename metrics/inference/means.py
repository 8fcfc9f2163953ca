"""Metrics that can be followed down to each cell, and the intervals of those that are plain averages."""

import math

import numpy as np

from metrics.inference.effective_sizes import FN, TP, Tables
from metrics.inference.intervals import Z, proportion
from metrics.inference.sample import Numbers, Sample
from metrics.records import Struct
from metrics.tally import Bools, Floats
from metrics.values import Estimate


class Slope(Struct, frozen=True):
    """A metric's value, and how much one more row in each cell would move it."""

    value: float
    by_cell: Floats


class Figure(Struct, frozen=True):
    """A metric's estimate, with what a paired test or a bar needs of it."""

    estimate: Estimate
    sample: Sample
    slope: Slope | None = None  # None where it is undefined
    terms: Numbers | None = None  # of an average, what each cell adds to it
    size: float | None = None  # of a share of rows, the independent rows that it is worth


def share(credit: Bools | Floats, sample: Sample) -> Figure:
    """With Wilson's interval. Part of a row's credit, as a tie earns, only lowers the true variance."""
    slope = _slope(credit, sample)
    size = sample.rows.sum() if sample.is_plain else Tables.of(sample, np.where(credit >= 0.5, TP, FN)).sizes()[0].total
    _, low, high = proportion(slope.value, 1.0, float(size))
    return Figure(Estimate.within(slope.value, (low, high)), sample, slope, credit, float(size))


def loss(terms: Numbers, sample: Sample, *, unseen: float) -> Figure:
    """An average of terms that are never negative, with the gamma interval of Fay and Feuer.

    A few large terms make up much of a loss, so the upper end allows for one more case, of size `unseen`.
    """
    slope = _slope(terms, sample)
    value, variance, extra = slope.value, sample.variance(slope.by_cell), unseen / kish_size(sample)
    ends = (
        _gamma_quantile(value, variance + min(extra, value) ** 2, -Z),
        _gamma_quantile(value + extra, variance + extra**2, Z),
    )
    return Figure(Estimate.within(value, ends), sample, slope, terms)


def signed(terms: Numbers, sample: Sample) -> Figure:
    """An average of whole steps either way. As if one more case had erred each way, so that it never has no width."""
    slope, cases = _slope(terms, sample), kish_size(sample)
    half = Z * math.sqrt(sample.variance(slope.by_cell) * (1 + 3 / cases) + 2 / cases**2)
    return Figure(Estimate.within(slope.value, (slope.value - half, slope.value + half)), sample, slope, terms)


def _slope(terms: Numbers, sample: Sample) -> Slope:
    total = float(sample.amounts.sum())
    value = float((terms * sample.amounts).sum(dtype=float)) / total
    return Slope(value, (terms - value) * (sample.repeats / total))


def kish_size(sample: Sample) -> float:
    """Kish's size. Subjects are allowed for in the variance."""
    return max(float(sample.amounts.sum()) ** 2 / float(sample.squares.sum()) / sample.repeats, 1.0)


def _gamma_quantile(mean: float, variance: float, z: float) -> float:
    """By Wilson and Hilferty's cube."""
    if not (mean**2):
        return 0.0
    spread = variance / mean**2 / 9
    return mean * max(1 - spread + z * math.sqrt(spread), 0) ** 3
