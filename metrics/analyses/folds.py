"""Cross-validation: each fold's results, and their mean and spread."""

from statistics import fmean, median, stdev
from typing import Self

import numpy as np

from metrics.analyses import breakdown
from metrics.inference.sample import Sample
from metrics.measures import areas
from metrics.measures.ranking import Ranking
from metrics.records import Struct, replace
from metrics.results.sampling import CrossValidation, FoldReport, FoldSpread
from metrics.tally import FOLD, REPEAT, Dimension, Ints, Tally, add_up

MOST_FOLDS_LISTED = 1000
SMALLEST_FOLD_WITH_A_SPREAD = 5


class Folds(Struct, frozen=True):
    """Each fold of each repeat that holds rows. A repeat with no folds is one fold."""

    tally: Tally
    codes: Ints  # for each cell
    keys: Ints  # for each fold, its repeat and its name as one number

    @classmethod
    def of(cls, tally: Tally) -> Self | None:
        fold, repeat = tally.dimensions.get(FOLD), tally.dimensions.get(REPEAT)
        if not (inner := fold or repeat):
            return None
        keys = repeat.codes.astype(np.int64) * len(fold.names) + fold.codes if fold and repeat else inner.codes
        present = np.bincount(keys) > 0
        return cls(tally, (np.cumsum(present) - 1)[keys], np.flatnonzero(present)) if present.sum() > 1 else None

    @property
    def count(self) -> int:
        return len(self.keys)

    def rows(self) -> list[Ints]:
        """The rows of each fold. None are given where the folds are too many to score one by one."""
        if self.count > MOST_FOLDS_LISTED:
            return []
        return breakdown.members(self.tally.by_row(self.codes.astype(np.int16)), self.count)

    def to_average(self) -> list[int]:
        """The folds with both classes, or none if they would leave out over half of a class, as in leave-one-out."""
        by_class = add_up(self.codes * 2 + ~self.tally.is_positive, self.tally.size, 2 * self.count).reshape(-1, 2)
        whole = by_class.all(axis=1)
        is_enough = (2 * by_class[whole].sum(axis=0) >= by_class.sum(axis=0)).all()
        return np.flatnonzero(whole).tolist() if is_enough and self.count <= MOST_FOLDS_LISTED else []

    def reports(self, predicted: Ints, rankings: list[Ranking]) -> list[FoldReport] | None:
        if self.count > MOST_FOLDS_LISTED:
            return None
        within_a_repeat = replace(Sample.of(self.tally), repeats=1)
        parts = breakdown.parts(self.tally, within_a_repeat, predicted, self.codes, self.count)
        for part, ranking in zip(parts, rankings, strict=False):
            part["metrics"] |= areas.estimates([replace(ranking, repeats=1)])
        return [FoldReport(**self._named(key), **part) for key, part in zip(self.keys.tolist(), parts, strict=True)]

    def summary(self, reports: list[FoldReport] | None, averaged: int) -> CrossValidation:
        spread = {}
        if reports and median(each.rows for each in reports) >= SMALLEST_FOLD_WITH_A_SPREAD:
            for key in reports[0].metrics:
                values = [value for each in reports if (value := each.metrics[key].value) is not None]
                if len(values) > 1:
                    ends = {"lowest": min(values), "highest": max(values)}
                    spread[key] = FoldSpread(folds=len(values), mean=fmean(values), sd=stdev(values), **ends)
        return CrossValidation(folds=self.count, repeats=self.tally.repeats, auc_folds=averaged, spread=spread)

    def _named(self, key: int) -> dict[str, str]:
        dimensions: list[Dimension] = [self.tally.dimensions[n] for n in (FOLD, REPEAT) if n in self.tally.dimensions]
        repeat, fold = divmod(key, len(dimensions[0].names))
        named = {"name": dimensions[0].names[fold]}
        return named | {"repeat": dimensions[1].names[repeat]} if len(dimensions) > 1 else named
