"""ROC AUC and average precision, of one ranking or averaged over the rankings of several folds."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np

from metrics.inference.intervals import Ends, Z, wilson
from metrics.inference.sample import bessel, between_subjects, distinct, sum_by
from metrics.tally import Floats
from metrics.values import Estimate

if TYPE_CHECKING:
    from metrics.measures.ranking import Ranking
    from metrics.measures.sides import Side

NO_SPREAD = 1e-24  # a variance that is only rounding
UNSEEN_CASE = 0.6  # its squared distance from the rest: 1/3 if it is ranked at random, and 1 if it is ranked last


def estimates(rankings: Sequence[Ranking]) -> dict[str, Estimate]:
    """Folds are averaged and not pooled, since their scores need not share a scale."""
    if not rankings[0].has_both_classes:
        undefined = Estimate(reason="no_negatives" if len(rankings[0].positives) else "no_positives")
        return {"roc_auc": undefined, "average_precision": undefined}
    auc = fmean(each.auc_and_variance[0] for each in rankings)
    variance = sum(_variance_around(each, auc) for each in rankings) / len(rankings) ** 2
    precision = fmean(each.average_precision for each in rankings)
    positives, negatives = _class_sizes(rankings)
    behind_precision = positives / _heavy_negatives(rankings, precision)

    if rankings[0].positives.subjects is not None:
        independent, variance = variance, max(variance, between_subjects(_influence_by_subject(rankings)))
        with_positives = _subjects([each.positives for each in rankings])
        with_negatives = _subjects([each.negatives for each in rankings])
        positives, negatives = min(positives, with_positives), min(negatives, with_negatives)
        if variance > NO_SPREAD:
            behind_precision *= independent / variance
        # Precision also moves with how many positives each subject brings, so a subject counts once at most.
        behind_precision = min(behind_precision, with_positives)
    return {
        "roc_auc": Estimate.within(auc, auc_interval(auc, variance, min(positives, negatives))),
        "average_precision": Estimate.within(precision, _precision_interval(precision, behind_precision, rankings)),
    }


def influences(rankings: Sequence[Ranking]) -> Iterator[tuple[Side, Floats]]:
    """Each class of each ranking, with how far each of its rows moves the mean AUC."""
    auc = fmean(each.auc for each in rankings)
    sizes = [sum(each.sides[side].size for each in rankings) for side in (0, 1)]
    for ranking in rankings:
        for side, moves, size in zip(ranking.sides, ranking.placements(), sizes, strict=True):
            moves -= auc
            moves *= reach(size, len(rankings)) / side.total
            yield side, moves if side.weights is None else moves * side.weights


def _influence_by_subject(rankings: Sequence[Ranking]) -> Floats:
    owners, moves = zip(*((side.subjects, moves) for side, moves in influences(rankings)), strict=True)
    return sum_by(np.concatenate(owners), np.concatenate(moves))


def reach(class_size: float, folds: int) -> float:
    """How much of a change in one fold's AUC counts towards the spread of their mean."""
    return math.sqrt(bessel(class_size)) / folds


def cases(side: Side) -> float:
    """The most independent cases that one class could hold."""
    return side.size if side.subjects is None else min(side.size, distinct(side.subjects))


def _variance_around(ranking: Ranking, mean: float) -> float:
    """Measured from the mean of all folds, since a fold with one positive shows no spread of its own."""
    auc, variance = ranking.auc_and_variance
    return variance + ranking.repeats * (auc - mean) ** 2 * sum(1 / side.size for side in ranking.sides)


def _class_sizes(rankings: Sequence[Ranking]) -> tuple[float, float]:
    """The independent cases of each class. An average of folds is only as sure as its smaller folds allow."""
    positives, negatives = (
        len(rankings) ** 2 / sum(each.repeats / each.sides[side].size for each in rankings) for side in (0, 1)
    )
    return positives, negatives


def _heavy_negatives(rankings: Sequence[Ranking], precision: float) -> float:
    """How many times its variance precision has when each false alarm outweighs a catch."""
    positive, negative = (fmean(each.sides[side].total / each.sides[side].size for each in rankings) for side in (0, 1))
    return max(1.0, 1 + precision * (negative / positive - 1))


def _subjects(sides: list[Side]) -> int:
    return distinct(np.concatenate([side.subjects for side in sides if side.subjects is not None]))


def _precision_interval(precision: float, size: float, rankings: Sequence[Ranking]) -> Ends:
    """Each positive counts itself among those flagged, which lifts n rows about ln(n) / n of the way to 1."""
    rows = [sum(side.size for side in each.sides) for each in rankings]
    lift = fmean(math.log(n) / n for n in rows)
    return wilson(max(precision - lift, 0) / (1 - lift) * size, size)[0], wilson(precision * size, size)[1]


def auc_interval(auc: float, variance: float, smaller_class: float) -> Ends:
    """The outer ends of the logit interval, and of Wilson's on as many rows as would give this variance.

    A small class often holds none of the rare cases that are ranked far out of place, and then shows too little
    variance. So Wilson's size allows for one such case more, which fades as real ones come in.
    """
    if variance <= NO_SPREAD and 0 < auc < 1:  # ties, which show no spread at all
        return wilson(auc * smaller_class, smaller_class)
    size = (auc * (1 - auc) + 1 / smaller_class) / (variance + UNSEEN_CASE / smaller_class**2)
    low, high = wilson(auc * size, size)
    if auc in (0, 1):
        return low, high
    logit, half = math.log(auc / (1 - auc)), Z * math.sqrt(variance) / (auc * (1 - auc))
    return min(low, (1 + math.tanh((logit - half) / 2)) / 2), max(high, (1 + math.tanh((logit + half) / 2)) / 2)
