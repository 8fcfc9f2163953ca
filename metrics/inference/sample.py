"""How rows were sampled: their weights, the subjects that they share, and how often they were repeated."""

from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from metrics.inference.intervals import ALPHA, Z
from metrics.records import Struct, asdict, replace
from metrics.tally import SUBJECT, Bools, Floats, Ints, Tally, add_up

Numbers = NDArray[Any]  # whole numbers of rows, or sums of weights


class Sample(Struct, frozen=True, dict=True):
    """Each array has an entry for each cell. A cell may be a single row."""

    rows: Ints
    weights: Floats | None = None
    squared_weights: Floats | None = None  # needed only where a cell holds several rows
    subjects: Ints | None = None
    repeats: int = 1  # how many times each case was predicted

    @classmethod
    def of(cls, tally: Tally) -> Self:
        weights, subjects = tally.weights, tally.dimensions.get(SUBJECT)
        total, squares = (weights.total, weights.squares) if weights else (None, None)
        return cls(tally.size, total, squares, subjects.codes if subjects else None, tally.repeats)

    @classmethod
    def by_row(cls, tally: Tally) -> Self:
        subjects = tally.dimensions.get(SUBJECT)
        codes = tally.by_row(subjects.codes) if subjects else None
        return cls(one_each(tally.rows), tally.row_weights, None, codes, tally.repeats)

    @property
    def is_plain(self) -> bool:
        """Whether every row is one independent case."""
        return self.weights is None and self.subjects is None and self.repeats == 1

    @cached_property
    def has_single_rows(self) -> bool:
        return bool((self.rows == 1).all())

    @property
    def amounts(self) -> Numbers:
        return self.rows if self.weights is None else self.weights

    @cached_property
    def squares(self) -> Numbers:
        if self.weights is None:
            return self.rows
        return np.square(self.weights) if self.squared_weights is None else self.squared_weights

    def only(self, cells: Ints | Bools) -> Self:
        arrays = {name: array[cells] for name, array in asdict(self).items() if name in _ARRAYS and array is not None}
        return replace(self, **arrays)

    def merged(self, index: Ints, length: int) -> Self:
        """Cells with the same index as one. They must not differ in their subject."""
        rows = self._rows_by(index, length)
        if self.weights is None:
            return replace(self, rows=rows)
        weights, squares = (sum_by(index, each, length) for each in (self.weights, self.squares))
        return replace(self, rows=rows, weights=weights, squared_weights=squares)

    def totals(self, index: Ints, length: int) -> Numbers:
        """Rows or their weight by index, in an average repeat."""
        found = self.amounts_by(index, length)
        return found if self.repeats == 1 else found / self.repeats

    def amounts_by(self, index: Ints, length: int) -> Numbers:
        """Rows or their weight by index, over all repeats."""
        return self._rows_by(index, length) if self.weights is None else sum_by(index, self.weights, length)

    def _rows_by(self, index: Ints, length: int) -> Ints:
        return np.bincount(index, minlength=length) if self.has_single_rows else add_up(index, self.rows, length)

    def variance(self, influence: Floats) -> float:
        """A statistic's variance, from how far one unit of weight in each cell moves it. Subjects never lower it."""
        centred = (influence - np.average(influence, weights=self.amounts)) / self.repeats
        independent = self.repeats * float(self.squares @ centred**2)
        if self.subjects is None:
            return independent
        return max(independent, between_subjects(sum_by(self.subjects, self.amounts * centred)))

    def worth(self, cells: Bools) -> float:
        """The most independent cases that these cells could hold: Kish's size, or their subjects if fewer."""
        if not cells.any():
            return 0.0
        kish = float(self.amounts[cells].sum()) ** 2 / float(self.squares[cells].sum()) / self.repeats
        return kish if self.subjects is None else min(kish, distinct(self.subjects[cells]))


_ARRAYS = ("rows", "weights", "squared_weights", "subjects")


def one_each(rows: int) -> Ints:
    return np.broadcast_to(np.int64(1), rows)


def sum_by(index: Ints, amounts: Numbers, length: int = 0) -> Numbers:
    return np.bincount(index, amounts, length)


def bessel(size: float) -> float:
    """The correction for a variance that is measured around the sample's own mean."""
    return size / max(size - 1, 1)


def distinct(codes: Ints) -> int:
    return int(np.count_nonzero(np.bincount(codes)))


def between_subjects(influence: Floats) -> float:
    """The variance from each subject's summed influence (Obuchowski)."""
    # Only subjects that bear on the statistic give degrees of freedom, and rounding must not pass for influence.
    subjects = np.count_nonzero(np.abs(influence) > 1e-7 * np.abs(influence).max())
    return float(influence @ influence * student_factor(np.asarray(subjects)))


def student_factor(units: Numbers) -> Numbers:
    """For a variance measured on G units: G / (G - 1), times what turns a normal interval into Student's."""
    from scipy.special import stdtrit  # SciPy, which one model on independent rows does without

    freedom = np.maximum(units - 1, 1)
    factor: Numbers = (freedom + 1) / freedom * (stdtrit(freedom, 1 - ALPHA / 2) / Z) ** 2
    return factor
