"""How many independent rows each share of a two-by-two table is worth, for many tables at once."""

from typing import Self

import numpy as np

from metrics.inference.sample import Numbers, Sample, student_factor
from metrics.records import Struct
from metrics.results.sampling import Sampling
from metrics.tally import Bools, Floats, Ints
from metrics.values import Sizes

TP, FP, FN, TN = range(4)
# The cells that count for each share and against it, in the order of `Sizes`.
_SHARES = {
    "total": ((TP, TN), (FP, FN)),
    "positives": ((TP,), (FN,)),
    "negatives": ((TN,), (FP,)),
    "flagged": ((TP,), (FP,)),
    "cleared": ((TN,), (FN,)),
    "involved": ((TP,), (FP, FN)),
    "mix": ((TP, FN), (FP, TN)),
}
_SAME_CLASS = [FN, TN, TP, FP]
# Kish's size is the steadier, so the size from the observed variance takes over only when it is clearly smaller.
KISH_LEEWAY = 1.1
FEWEST_EVEN_SUBJECTS = 3  # under this, Student's t is so wide that nothing could be said


def kinds(is_positive: Bools, is_flagged: Bools) -> Ints:
    """TP, FP, FN or TN for each cell."""
    return 2 * (~is_flagged).view(np.int8) + (~is_positive).view(np.int8)


class Tables(Struct, frozen=True):
    """Sums with a line for each table and a column for each of TP, FP, FN and TN."""

    rows: Numbers
    weights: Numbers
    squares: Numbers
    repeats: int
    products: Floats | None = None  # over subjects, of each subject's weight in two cells
    patterns: Numbers | None = None  # how many subjects have rows in each of the 16 sets of cells

    @classmethod
    def of(cls, sample: Sample, kind: Ints, table: Ints | None = None, count: int = 1) -> Self:
        merged = sample.merged(kind if table is None else table.astype(np.int64) * 4 + kind, 4 * count)
        rows, weights, squares = (each.reshape(count, 4) for each in (merged.rows, merged.amounts, merged.squares))
        if sample.subjects is None:
            return cls(rows, weights, squares, sample.repeats)
        owner, _, cells = _by_subject(sample, kind, table)
        return cls(rows, weights, squares, sample.repeats, *_over_subjects(owner, cells, count))

    @classmethod
    def by_class(cls, sample: Sample, actual: Ints, predicted: Ints, count: int) -> Self:
        wrong = np.flatnonzero(actual != predicted)
        cell = np.concatenate((np.arange(len(actual)), wrong))
        kind = np.concatenate((np.where(actual == predicted, TP, FN), np.full(len(wrong), FP)))
        table = np.concatenate((actual, predicted[wrong])).astype(np.int64)
        return cls.against_the_rest(sample, cell, table, kind, count)

    @classmethod
    def against_the_rest(cls, sample: Sample, cell: Ints, table: Ints, kind: Ints, count: int) -> Self:
        """From each cell's TP, FP or FN in each table. True negatives are what is left, so many tables cost no more."""
        listed = sample.only(cell)
        merged = listed.merged(table * 4 + kind, 4 * count)
        rows, weights, squares = (
            _with_rest(getattr(merged, name).reshape(count, 4), getattr(sample, name).sum())
            for name in ("rows", "amounts", "squares")
        )
        if sample.subjects is None:
            return cls(rows, weights, squares, sample.repeats)
        owner, subject, cells = _by_subject(listed, kind, table)
        whole = np.bincount(sample.subjects, sample.amounts)
        products, patterns = _over_subjects(owner, _with_rest(cells, whole[subject]), count)
        products[:, TN, TN] += np.maximum(whole @ whole - np.bincount(owner, whole[subject] ** 2, count), 0)
        patterns[:, 1 << TN] += np.count_nonzero(whole) - patterns[:, 1:].sum(axis=1)
        return cls(rows, weights, squares, sample.repeats, products, patterns)

    @property
    def cells(self) -> Numbers:
        """The four cells of each table, in an average repeat."""
        return self.weights if self.repeats == 1 else self.weights / self.repeats

    def sizes(self) -> list[Sizes]:
        with np.errstate(divide="ignore", invalid="ignore"):
            columns = np.nan_to_num([self._size(name) for name in _SHARES]).T.tolist()
            links = np.nan_to_num(self._links()).tolist()
        return [Sizes._make([*sizes, tuple(each)]) for sizes, each in zip(columns, links, strict=True)]

    def mix_sizes(self) -> list[float]:
        """Only the size behind each table's share of positives."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return list(np.nan_to_num(self._size("mix")).tolist())

    def sampling(self, sample: Sample) -> Sampling | None:
        """What stands behind the first table, or None if that is simply its rows."""
        if sample.is_plain:
            return None
        units = {name: int(self._units(hits + others)[0]) for name, (hits, others) in _SHARES.items()}
        return Sampling(
            weighted=sample.weights is not None,
            repeats=self.repeats,
            subjects=None if sample.subjects is None else units["total"],
            sizes=self.sizes()[0],
            units=units,
        )

    def _units(self, cells: tuple[int, ...]) -> Numbers:
        if self.patterns is None:
            return -(-_sum(self.rows, cells) // self.repeats)
        wanted = sum(1 << cell for cell in cells)
        return _sum(self.patterns, tuple(pattern for pattern in range(16) if pattern & wanted))

    def _total_and_share(self, name: str) -> tuple[Floats, Floats]:
        hits, others = _SHARES[name]
        total = _sum(self.weights, hits + others).astype(float)
        return total, _sum(self.weights, hits) / total

    def _size(self, name: str) -> Numbers:
        hits, others = _SHARES[name]
        total, share = self._total_and_share(name)
        kish = total**2 / _sum(self.squares, hits + others)
        # Kish's size is too large where the rarer outcome falls on the heavier rows.
        observed = total / ((1 - share) * self._usual_weight(hits) + share * self._usual_weight(others))
        independent: Numbers = np.fmin(kish, KISH_LEEWAY * observed) / self.repeats
        return independent if self.products is None else self._size_among_subjects(name, independent)

    def _size_among_subjects(self, name: str, independent: Numbers) -> Numbers:
        """Korn and Graubard's size."""
        assert self.products is not None
        hits, others = _SHARES[name]
        total, share = self._total_and_share(name)
        subjects, influence = self._units(hits + others), self._influence(name)
        spread, scale = (np.einsum("ti,tij,tj->t", each, self.products, each) for each in (influence, abs(influence)))
        # A few large subjects among many small ones leave fewer degrees of freedom than their number.
        even = total**2 / self.products[:, hits + others][:, :, hits + others].sum(axis=(1, 2))
        units = np.fmax(even, np.minimum(subjects, FEWEST_EVEN_SUBJECTS))
        measured = share * (1 - share) * total**2 / (spread * student_factor(units))
        unmeasured = subjects * independent * self.repeats / _sum(self.rows, hits + others)
        size = np.where((spread > 1e-12 * scale) & (subjects > 1), measured, unmeasured)
        capped: Numbers = np.minimum(np.maximum(size, 1), independent)
        return capped

    def _usual_weight(self, cells: tuple[int, ...]) -> Numbers:
        """The weight of a typical row in these cells; if they are empty, in their classes, here or in any table."""
        classes = tuple({*cells, *(_SAME_CLASS[cell] for cell in cells)})
        squares, weights = _sum(self.squares, classes), _sum(self.weights, classes)
        in_class = np.where(weights > 0, squares / weights, np.divide(squares.sum(), weights.sum()))
        own = _sum(self.weights, cells)
        return np.where(own > 0, _sum(self.squares, cells) / own, in_class)

    def _influence(self, name: str) -> Floats:
        hits, others = _SHARES[name]
        _, share = self._total_and_share(name)
        influence = np.zeros(self.weights.shape)
        influence[:, hits], influence[:, others] = (1 - share)[:, None], -share[:, None]
        return influence

    def _links(self) -> Floats:
        products = self.squares[:, :, None] * np.eye(4) if self.products is None else self.products
        rates = np.stack([self._influence(name) for name in ("positives", "negatives", "mix")], axis=1)
        covariance = rates @ products @ rates.transpose(0, 2, 1)
        first, second = [0, 0, 1], [1, 2, 2]
        scale = np.sqrt(covariance[:, first, first] * covariance[:, second, second])
        return np.where(scale > 0, np.clip(covariance[:, first, second] / scale, -1, 1), 0)


def _sum(values: Numbers, columns: tuple[int, ...]) -> Numbers:
    summed: Numbers = values[:, columns].sum(axis=1)
    return summed


def _with_rest(cells: Numbers, whole: Numbers) -> Numbers:
    rest = whole - cells.sum(axis=1)
    is_rounding = rest < 1e-12 * whole if cells.dtype.kind == "f" else False
    return np.column_stack((cells[:, :TN], np.where(is_rounding, 0, rest)))


def _by_subject(sample: Sample, kind: Ints, table: Ints | None) -> tuple[Ints, Ints, Numbers]:
    """A line for each subject in each table: the table, the subject, and its weight in the four cells."""
    assert sample.subjects is not None
    subjects = int(sample.subjects.max(initial=0)) + 1
    line: Ints = sample.subjects.astype(np.int64)
    if table is not None:
        line += np.multiply(table, subjects, dtype=np.int64)
    lines = int(line.max(initial=0)) + 1
    if lines > len(line):  # mostly empty, so those that are held are numbered afresh
        keys, line = _numbered(line, lines)
    else:
        keys = np.arange(lines)
    line *= 4
    line += kind
    cells = sample.amounts_by(line, 4 * len(keys)).reshape(-1, 4).astype(float, copy=False)
    return keys // subjects, keys % subjects, cells


def _numbered(values: Ints, limit: int) -> tuple[Ints, Ints]:
    """The distinct values, which are under the limit, and the place of each value among them."""
    if limit > 2 * len(values):
        return np.unique(values, return_inverse=True)
    is_held = np.bincount(values) > 0  # few enough to count, which is faster than sorting
    return np.flatnonzero(is_held), (np.cumsum(is_held) - 1)[values]


def _over_subjects(table: Ints, cells: Numbers, count: int) -> tuple[Floats, Numbers]:
    products = np.zeros((count, 4, 4))
    for i, j in zip(*np.triu_indices(4), strict=True):
        products[:, i, j] = products[:, j, i] = np.bincount(table, cells[:, i] * cells[:, j], count)
    pattern = (cells > 0) @ (1 << np.arange(4))
    return products, np.bincount(table * 16 + pattern, minlength=16 * count).reshape(count, 16)
