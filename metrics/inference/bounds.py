"""One-sided bounds at any level, on which verdicts rest. Each is wrong with a chance of at most `alpha`."""

import math
from itertools import product
from typing import NamedTuple

from metrics.inference.binomial import lower_bound, upper_bound, z_of
from metrics.inference.intervals import QUARTER_CIRCLE, Ends, Spread, Z, allowing_for_links, cells_with, on_size
from metrics.measures.definitions import METRICS, Metric
from metrics.values import Cells, Estimate, Sizes

_TILTS = [(math.cos(step * math.pi / 10), math.sin(step * math.pi / 10)) for step in range(-5, 6)]


class Trial(NamedTuple):
    """Four cells, and the independent rows that they are worth."""

    cells: Cells
    sizes: Sizes

    @classmethod
    def of(cls, cells: Cells, sizes: Sizes | None = None) -> "Trial":
        return cls(cells, sizes or Sizes.of(cells))

    def times(self, factor: float) -> "Trial":
        """The same rates on this many times the cases."""
        scaled = {name: getattr(self.sizes, name) * factor for name in Sizes._fields if name != "links"}
        return Trial(self.cells, self.sizes._replace(**scaled))

    def moved_to(self, cells: Cells) -> "Trial":
        """The same rows at another cut, each class worth as much as before."""
        positive, negative = self.sizes.positives / cells.positives, self.sizes.negatives / cells.negatives
        tp, fp, fn, tn = cells
        least = min(positive, negative)
        moved = {"flagged": (tp + fp) * least, "cleared": (fn + tn) * least, "involved": (tp + fp + fn) * least}
        return Trial(cells, self.sizes._replace(**moved))


def of_share(hits: float, total: float, size: float, alpha: float) -> Ends:
    """Clopper and Pearson's, on the independent rows that the share is worth."""
    if not (total and size):
        return 0.0, 1.0
    counted = on_size(hits, total, size)
    return lower_bound(*counted, alpha), upper_bound(*counted, alpha)


def of_metric(metric: Metric, trials: list[Trial], alpha: float) -> Ends:
    """Bounds that hold in every trial: a tuned cut has one on the rows that chose it, and one held out."""
    lows, highs = zip(*(_of_trial(metric, each, alpha) for each in trials), strict=True)
    return min(lows), max(highs)


def of_interval(found: Estimate, alpha: float, factor: float = 1) -> Ends:
    """From a 95% interval, as if on `factor` times the cases. It is never narrowed for a milder `alpha`,
    since an approximate interval can miss on one side far more than on the other."""
    assert found.value is not None
    assert found.low is not None
    assert found.high is not None
    stretch = max(z_of(alpha) / Z, 1) / math.sqrt(factor)
    return found.value - stretch * (found.value - found.low), found.value + stretch * (found.high - found.value)


def _of_trial(metric: Metric, trial: Trial, alpha: float) -> Ends:
    cells, sizes = trial
    if metric.among == "involved":  # F1 is a rising function of a plain share
        low, high = of_share(cells.tp, cells.tp + cells.fp + cells.fn, sizes.involved, alpha)
        return 2 * low / (1 + low), 2 * high / (1 + high)
    if metric.among:
        return of_share(*metric.fraction(cells), getattr(sizes, metric.among), alpha)
    if not (cells.positives and cells.negatives):
        return metric.span
    if metric.fraction(cells)[1]:
        sizes = allowing_for_links(metric.of, cells, sizes)
    return _over_rates(metric, cells, sizes, alpha)


def _over_rates(metric: Metric, cells: Cells, sizes: Sizes, alpha: float) -> Ends:
    """The extremes on the ellipse through the bounds of recall, specificity and the share of positives.

    For a sum of rates that is square-and-add. Unlike it, this also suits a ratio whose denominator may be zero.
    """

    def rate(hits: float, total: float, size: float) -> Spread:
        return hits / total, *of_share(hits, total, size, alpha)

    recall = rate(cells.tp, cells.positives, sizes.positives)
    specificity = rate(cells.tn, cells.negatives, sizes.negatives)
    mix_matters = metric.needs_base_rate and metric.prevalence is None
    known = metric.prevalence or 0.5
    mix = rate(cells.positives, cells.total, sizes.mix) if mix_matters else (known, known, known)
    fraction, found = METRICS[metric.key].fraction, []
    for way, (level, tilt), (across, up) in product((-1, 1), _TILTS if mix_matters else [(1, 0)], QUARTER_CIRCLE):
        share = _moved(mix, tilt)
        there = cells_with(_moved(recall, way * level * across), _moved(specificity, way * level * up), share)
        numerator, denominator = fraction(there) if 0 < share < 1 else (0, 0)
        if denominator or numerator:
            found.append(numerator / denominator if denominator else math.inf)
    return (min(found), max(found)) if found else metric.span


def _moved(rate: Spread, part: float) -> float:
    """This part of the way to the upper bound, or to the lower one if it is negative."""
    value, low, high = rate
    return min(max(value + part * (high - value if part > 0 else value - low), 0.0), 1.0)
