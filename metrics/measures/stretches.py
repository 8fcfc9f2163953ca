"""The sums behind ROC AUC, its variance and average precision, a stretch of steps at a time.

Whole arrays would take several times the memory, and longer to get it than to fill it.
"""

from typing import NamedTuple, Self

import numpy as np

from metrics.inference.sample import Numbers
from metrics.measures.sides import Side, Steps
from metrics.records import Struct
from metrics.tally import Floats, Ints


class Spread(NamedTuple):
    """Enough about some weighted values to add up their squared distances from any point, with no cancellation."""

    weight: float
    mean: float
    squares: float  # about the mean

    @classmethod
    def of(cls, values: Floats, weights: Numbers) -> Self:
        weights = weights.astype(float, copy=False)
        if not (weight := float(weights.sum())):
            return cls(0.0, 0.0, 0.0)
        mean = float(weights @ values) / weight
        return cls(weight, mean, float(weights @ (values - mean) ** 2))

    def about(self, point: float) -> float:
        return self.squares + self.weight * (self.mean - point) ** 2


class Sums(NamedTuple):
    """What a stretch adds to the areas."""

    precision: float
    beaten: float
    positives: Spread  # of their placements, as `Ranking.placements` defines them
    tied_negatives: Spread
    higher_negatives: Spread  # from each step up to the next


class Stretch(Struct, frozen=True):
    """Some neighbouring steps. As in `Steps`, the places and `tp` have one more entry, for the step after."""

    positives: Side
    negatives: Side
    first_positive: Ints
    first_negative: Ints
    first_above: Ints  # the place of the lowest negative that is not tied with the step
    tp: Numbers
    fp: Numbers
    tied: Numbers  # the weight of each step's own positives
    beaten: Floats  # the weight of the negatives under it, a tie counting half

    @classmethod
    def of(cls, positives: Side, negatives: Side, steps: Steps, start: int, end: int) -> Self:
        thresholds = steps.thresholds[start:end]
        first_positive, first_negative = steps.first_positive[start : end + 1], steps.first_negative[start : end + 1]
        # Few scores are shared by both classes unless they are rounded, so only those are searched for twice.
        above = first_negative[:-1].copy()
        shared = np.flatnonzero(negatives.scores.take(above, mode="clip") == thresholds)
        above[shared] = np.searchsorted(negatives.scores, thresholds[shared], side="right")
        tp, fp = positives.weight_from(first_positive), negatives.weight_from(first_negative[:-1])
        beaten = np.subtract(negatives.total, fp, dtype=float)
        beaten[shared] += (fp[shared] - negatives.weight_from(above[shared])) / 2
        tied = np.subtract(tp[:-1], tp[1:], dtype=float)
        return cls(positives, negatives, first_positive, first_negative, above, tp, fp, tied, beaten)

    def sums(self) -> Sums:
        """A step's positives share a placement. So do the negatives tied with it, and those between it and the next."""
        positives, negatives, tp, tied = self.positives, self.negatives, self.tp, self.tied
        own = positives.squares_from(self.first_positive)
        flagged, above = negatives.squares_from(self.first_negative), negatives.squares_from(self.first_above)
        return Sums(
            precision=float(tied @ (tp[:-1] / (tp[:-1] + self.fp))),
            beaten=float(tied @ self.beaten),
            positives=Spread.of(self.beaten / negatives.total, own[:-1] - own[1:]),
            tied_negatives=Spread.of((tp[:-1] - tied / 2) / positives.total, flagged[:-1] - above),
            higher_negatives=Spread.of(tp[1:] / positives.total, above - flagged[1:]),
        )
