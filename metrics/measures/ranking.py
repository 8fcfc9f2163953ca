"""How well scores rank positives above negatives. Each class is sorted once; everything else is a look-up."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from metrics.inference.intervals import Ends, Z, wilson
from metrics.report import Curve
from metrics.tally import Bools, Floats, Ints
from metrics.values import Cells, Estimate

CURVE_POINTS = 200


@dataclass(frozen=True)
class Steps:
    """The counts at each distinct score of a positive, lowest first. No other cut can do better than these."""

    thresholds: Floats
    tp: Ints
    fp: Ints


@dataclass(frozen=True)
class Ranking:
    """The scores of each class, in rising order."""

    positives: Floats
    negatives: Floats

    @classmethod
    def of(cls, scores: Floats, is_positive: Bools) -> Self:
        sides = scores[is_positive], scores[~is_positive]
        for side in sides:
            side.sort()
        return cls(*sides)

    @property
    def has_both_classes(self) -> bool:
        return bool(len(self.positives) and len(self.negatives))

    @property
    def span(self) -> Ends:
        sides = [side for side in (self.positives, self.negatives) if len(side)]
        return float(min(side[0] for side in sides)), float(max(side[-1] for side in sides))

    @property
    def are_probabilities(self) -> bool:
        lowest, highest = self.span
        return lowest >= 0 and highest <= 1

    @cached_property
    def steps(self) -> Steps:
        first = np.flatnonzero(np.concatenate(([True], self.positives[1:] != self.positives[:-1])))
        thresholds = self.positives[first]
        return Steps(thresholds, len(self.positives) - first, _at_or_above(self.negatives, thresholds))

    def cells_at(self, threshold: float) -> Cells:
        fn, tn = (int(np.searchsorted(side, threshold)) for side in (self.positives, self.negatives))
        return Cells(tp=len(self.positives) - fn, fp=len(self.negatives) - tn, fn=fn, tn=tn)

    def metrics(self) -> dict[str, Estimate]:
        if not self.has_both_classes:
            undefined = Estimate(reason="no_negatives" if len(self.positives) else "no_positives")
            return {"roc_auc": undefined, "average_precision": undefined}
        auc, variance = self.auc_and_variance
        steps, count = self.steps, len(self.positives)
        average_precision = min(float(self._tied_positives @ (steps.tp / (steps.tp + steps.fp))) / count, 1.0)
        return {
            "roc_auc": Estimate.within(auc, _auc_interval(auc, variance, min(count, len(self.negatives)))),
            "average_precision": Estimate.within(average_precision, wilson(average_precision * count, count)),
        }

    @cached_property
    def _tied_positives(self) -> Floats:
        return -np.diff(self.steps.tp.astype(float), append=0)

    @cached_property
    def auc_and_variance(self) -> tuple[float, float]:
        """ROC AUC, a tie counting half, and DeLong's variance."""
        steps, tied = self.steps, self._tied_positives
        m, n = len(self.positives), len(self.negatives)
        # Few scores are shared by both classes unless they are rounded, so only those are searched for twice.
        shared = np.flatnonzero(self.negatives.take(n - steps.fp, mode="clip") == steps.thresholds)
        above = n - np.searchsorted(self.negatives, steps.thresholds[shared], side="right")
        ties = steps.fp[shared] - above

        beaten = (n - steps.fp).astype(float)
        between = np.diff(beaten, prepend=0)
        beaten[shared] += ties / 2
        auc = float(tied @ beaten) / (m * n)
        of_positives = float(tied @ (beaten / n - auc) ** 2)

        # Every negative between two neighbouring positives is outranked by the same share of positives.
        after_shared = shared < len(between) - 1
        between[shared[after_shared] + 1] -= ties[after_shared]
        of_ties = float(ties @ ((steps.tp[shared] - tied[shared] / 2) / m - auc) ** 2)
        above_all = int(steps.fp[-1] - ties[~after_shared].sum())
        of_negatives = float(between @ (steps.tp / m - auc) ** 2) + of_ties + above_all * auc**2
        return auc, of_positives / (m * max(m - 1, 1)) + of_negatives / (n * max(n - 1, 1))

    def curve(self) -> Curve:
        spread = np.linspace(0, 1, CURVE_POINTS)
        picks = [side[(spread * (len(side) - 1)).round().astype(int)] for side in (self.positives, self.negatives)]
        thresholds = np.unique(np.concatenate(picks))
        tp, fp = (_at_or_above(side, thresholds).tolist() for side in (self.positives, self.negatives))
        return Curve(thresholds=thresholds.tolist(), tp=tp, fp=fp)


def _at_or_above(ordered: Floats, thresholds: Floats) -> Ints:
    return len(ordered) - np.searchsorted(ordered, thresholds)


def _auc_interval(auc: float, variance: float, smaller_class: int) -> Ends:
    """On the logit scale. With no spread to measure, Wilson's interval on the smaller class stands in."""
    if auc in (0, 1) or variance <= 0:
        return wilson(auc * smaller_class, smaller_class)
    logit, half = math.log(auc / (1 - auc)), Z * math.sqrt(variance) / (auc * (1 - auc))
    return (1 + math.tanh((logit - half) / 2)) / 2, (1 + math.tanh((logit + half) / 2)) / 2
