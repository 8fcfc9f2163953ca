"""A table of predictions, reduced to what the statistics need."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

POSITIVE = 0  # the index of the positive class in a two-class tally


GROUP, FOLD, REPEAT, SUBJECT = "group", "fold", "repeat", "subject"


@dataclass(frozen=True)
class Dimension:
    """One way to break the cells down. Subjects have no names, and may number millions."""

    codes: Ints  # for each cell, from 0
    names: Sequence[str] = ()


@dataclass(frozen=True)
class Weights:
    """Sampling weights, all above zero. Unlike a cell's size, they add no cases."""

    total: Floats  # the sum of each cell's weights
    squares: Floats  # the sum of their squares
    by_row: Floats | None = None  # cell after cell; needed when any model has scores


@dataclass(frozen=True)
class Model:
    name: str
    predicted: Ints | None = None  # a class index for each cell
    scores: Floats | None = None  # a score for each row, cell after cell; higher means the first class
    covers: Bools | None = None  # the cells that it judged, if not all; elsewhere its values mean nothing


@dataclass(frozen=True)
class Tally:
    """A cell is `size` rows that share their actual class, every model's predicted class and every dimension.

    With `two_class`, the first class is the positive one. Without it every class is scored, even if there are two.
    """

    classes: Sequence[str]
    two_class: bool
    actual: Ints
    size: Ints
    models: Sequence[Model]
    dimensions: Mapping[str, Dimension] = field(default_factory=dict)
    weights: Weights | None = None
    training: "Tally | None" = None  # the same models, by name, on the rows that they learned from

    @classmethod
    def from_matrix(cls, matrix: ArrayLike, classes: Sequence[str], name: str = "model") -> Self:
        """A matrix of three classes or more, with actual classes as rows."""
        cells = np.asarray(matrix)
        if cells.shape != (len(classes),) * 2 or cells.dtype.kind not in "iu" or cells.min() < 0 or not cells.any():
            raise ValueError("the matrix must hold counts, with one row and one column for each class")
        actual, predicted = np.nonzero(cells)
        return cls(classes, False, actual, cells[actual, predicted], [Model(name, predicted)])

    @classmethod
    def from_rows(
        cls,
        actual: ArrayLike,
        *,
        predicted: Mapping[str, ArrayLike] | None = None,
        scores: Mapping[str, ArrayLike] | None = None,
        positive: object = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Clean labels and scores, by model name. Without `positive`, every class is scored."""
        truth = np.asarray(actual)
        labels = {name: np.asarray(column) for name, column in (predicted or {}).items()}
        numbers = {name: np.asarray(column, dtype=float) for name, column in (scores or {}).items()}
        _check_rows(truth, list(labels.values()), list(numbers.values()), positive, groups)

        columns = [truth, *labels.values()]
        if positive is None:
            found = np.unique(np.concatenate([np.unique(column) for column in columns]))
            classes, codes = list(map(str, found)), [np.searchsorted(found, column) for column in columns]
        else:
            classes, codes = [str(positive), "rest"], [(column != positive).view(np.int8) for column in columns]
        dimensions = {}
        if groups is not None:
            found, group = np.unique(np.asarray(groups), return_inverse=True)
            dimensions[GROUP] = Dimension(group, list(map(str, found)))
        by_name = dict(zip(labels, codes[1:], strict=True))
        models = [Model(name, by_name.get(name), numbers.get(name)) for name in {**labels, **numbers}]
        one_each = np.broadcast_to(np.int64(1), len(truth))
        return cls(classes, positive is not None, codes[0], one_each, models, dimensions)

    @cached_property
    def is_positive(self) -> Bools:
        positive: Bools = self.actual == POSITIVE
        return positive

    @cached_property
    def row_is_positive(self) -> Bools:
        return self.by_row(self.is_positive)

    @cached_property
    def _row_a_cell(self) -> bool:
        return int(self.size.sum()) == len(self.size)

    def by_row(self, by_cell: Bools) -> Bools:
        return by_cell if self._row_a_cell else np.repeat(by_cell, self.size)

    def by_cell(self, by_row: Bools) -> Ints:
        """How many rows of each cell are marked."""
        if self._row_a_cell:
            return by_row.view(np.int8)
        counted: Ints = np.add.reduceat(by_row, np.cumsum(self.size) - self.size, dtype=np.int64)
        return counted


def add_up(index: Ints, amounts: Ints, length: int) -> NDArray[np.int64]:
    """Totals by index, in whole numbers: `np.bincount` would add them as floats."""
    totals = np.zeros(length, dtype=np.int64)
    np.add.at(totals, index, amounts.astype(np.int64, copy=False))
    return totals


def _check_rows(
    truth: NDArray[Any], labels: list[NDArray[Any]], scores: list[Floats], positive: object, groups: ArrayLike | None
) -> None:
    shapes = [column.shape for column in (*labels, *scores)] + ([] if groups is None else [np.shape(groups)])
    if not (labels or scores) or truth.ndim != 1 or not truth.size or set(shapes) != {truth.shape}:
        raise ValueError("give actual labels, and predicted labels or scores, all of one length")
    if any(column.dtype.kind == "f" and not np.isfinite(column).all() for column in (truth, *labels, *scores)):
        raise ValueError("labels and scores must not be NaN or infinite")
    if any(column.dtype.kind == "f" and (column % 1).any() for column in (truth, *labels)):
        raise ValueError("labels must not be fractions: pass probabilities as scores")
    if any(isinstance(column[0], str) != isinstance(truth[0], str) for column in labels):
        raise ValueError("actual and predicted labels must both be text, or both be numbers")
    if scores and positive is None:
        raise ValueError("scores need the positive class")
    if positive is not None and not any((column == positive).any() for column in (truth, *labels)):
        raise ValueError("the positive class is not among the labels")
