"""How a rule for choosing a cut does on rows that took no part in the choice."""

import numpy as np

from metrics.analyses.cut_rules import Rule
from metrics.inference.bounds import Trial
from metrics.inference.effective_sizes import Tables, kinds
from metrics.measures.ranking import Ranking
from metrics.tally import Bools, Ints
from metrics.values import Cells

FOLDS = 5
SEED = 0


def trial(ranking: Ranking, rule: Rule) -> Trial | None:
    """Five-fold counts: each row is judged by a cut that the other folds chose. None if a class is too small."""
    if not ranking.has_both_classes:
        return None
    folds = _folds(ranking)
    if any(own.min() == own.max() for own in folds):  # some cut would be chosen with a class missing
        return None
    flags: list[Bools] = [np.zeros(len(side), dtype=bool) for side in ranking.sides]
    for fold in range(FOLDS):
        positives, negatives = (side.only(own != fold) for side, own in zip(ranking.sides, folds, strict=True))
        threshold, _ = rule.choose(Ranking(positives, negatives))
        for side, own, flagged in zip(ranking.sides, folds, flags, strict=True):
            first = np.searchsorted(side.scores, threshold)
            flagged[first:] |= own[first:] == fold
    if ranking.is_plain:
        tp, fp = (int(np.count_nonzero(flagged)) for flagged in flags)
        return Trial.of(Cells(tp=tp, fp=fp, fn=len(ranking.positives) - tp, tn=len(ranking.negatives) - fp))
    is_positive = np.repeat([True, False], [len(side) for side in ranking.sides])
    tables = Tables.of(ranking.sample, kinds(is_positive, np.concatenate(flags)))
    return Trial(Cells(*tables.cells[0].tolist()), tables.sizes()[0])


def _folds(ranking: Ranking) -> list[Ints]:
    """A fold for each row of each class. A subject's rows stay together; other rows are dealt evenly by class."""
    random = np.random.default_rng(SEED)
    subjects = [side.subjects for side in ranking.sides if side.subjects is not None]
    if not subjects:
        return [_deal(len(side), random) for side in ranking.sides]
    by_subject = _deal(max(int(codes.max()) for codes in subjects) + 1, random)
    return [by_subject[codes] for codes in subjects]


def _deal(rows: int, random: "np.random.Generator") -> np.typing.NDArray[np.int8]:
    folds = np.tile(np.arange(FOLDS, dtype=np.int8), rows // FOLDS + 1)[:rows]
    random.shuffle(folds)
    return folds
