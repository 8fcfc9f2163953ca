"""What a score for each class adds to the matrix: macro ROC AUC, log loss and top-k accuracy."""

import math
from statistics import fmean

import numpy as np

from metrics.inference import means
from metrics.inference.means import Figure, Slope
from metrics.inference.sample import Sample
from metrics.measures import areas
from metrics.measures.ranking import Ranking
from metrics.measures.sorting import side_by_side
from metrics.outputs import ClassScores
from metrics.tally import Floats, Ints
from metrics.values import Estimate


def top_k(scores: ClassScores, actual: Ints, sample: Sample, k: int) -> Figure:
    """Classes that tie with the truth share the places that are left, so their order decides nothing."""
    own = scores.of(actual)[:, None]
    above, tied = (test(scores.values, own).sum(axis=1, dtype=np.int32) for test in (np.greater, np.equal))
    credit = np.clip((k - above) / np.maximum(tied, 1), 0, 1)
    return means.share(credit * (scores.columns[actual] >= 0), sample)


def log_loss(chances: Floats, sample: Sample, classes: int) -> Figure:
    """From the chance that each row's truth was given. Undefined, not clipped, where that is zero."""
    if not chances.all():
        return Figure(Estimate(reason="certain_and_wrong"), sample)
    terms = np.abs(np.log(chances))
    return means.loss(terms, sample, unseen=max(float(terms.max()), math.log(classes)))


def macro_auc(scores: ClassScores, actual: Ints, sample: Sample) -> Figure:
    """Each class that occurs against the rest. A row bears on every class, so its influences are summed first."""
    present = np.flatnonzero(np.bincount(actual))
    if len(present) < 2:
        return Figure(Estimate(reason="one_class"), sample)

    aucs, sizes = np.zeros((2, len(present)))

    def influence_of(places: Ints) -> Floats:
        moves, own = np.zeros(len(actual)), np.empty(len(actual))
        for at in places:
            ranking = Ranking.with_rows(scores.for_class(present[at]), actual == int(present[at]), sample)
            aucs[at], sizes[at] = ranking.auc, min(map(areas.cases, ranking.sides)) / sample.repeats
            for side, influence in areas.influences([ranking]):
                own[side.rows] = influence  # twice as fast as adding in place
            moves += own
        return moves

    first, second = side_by_side(influence_of, np.array_split(np.arange(len(present)), 2), scores.values.size)
    moves = (first + second) * (sample.repeats / len(present)) / sample.amounts
    value, size = fmean(aucs), len(sizes) ** 2 / float((1 / sizes).sum())
    ends = areas.auc_interval(value, sample.variance(moves), size)
    return Figure(Estimate.within(value, ends), sample, Slope(value, moves))
