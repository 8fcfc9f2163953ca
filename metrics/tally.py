"""A table of predictions, reduced to what the statistics need."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from metrics import row_checks
from metrics.outputs import ClassScores, Guesses, LabelSets, Scale
from metrics.records import Struct, field, replace

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

Scalar = TypeVar("Scalar", bound=np.generic)

HEAVIEST = 1e50  # of a weight, whose square must neither overflow nor, as its inverse, vanish
POSITIVE = 0  # the index of the positive class in a two-class tally


GROUP, FOLD, REPEAT, SUBJECT = "group", "fold", "repeat", "subject"


class Dimension(Struct, frozen=True):
    """One way to break the cells down. Subjects have no names, and may number millions."""

    codes: Ints  # for each cell, from 0
    names: Sequence[str] = ()


class Weights(Struct, frozen=True):
    """Sampling weights, all above zero. Unlike a cell's size, they add no cases."""

    total: Floats  # the sum of each cell's weights
    squares: Floats  # the sum of their squares
    by_row: Floats | None = None  # cell after cell; needed when any model has scores


class Model(Struct, frozen=True):
    name: str
    predicted: Ints | None = None  # a class index for each cell
    scores: Floats | None = None  # a score for each row, cell after cell; higher means the first class
    covers: Bools | None = None  # the cells that it judged, if not all; elsewhere its values mean nothing
    default_cut: float | None = None  # where its scores are cut unless a cut is asked for: 0 for logits
    class_scores: ClassScores | None = None
    guesses: Guesses | None = None
    confidence: Floats | None = None  # for each row, how sure it is of its own prediction

    @property
    def has_rows(self) -> bool:
        """Whether it holds anything row by row."""
        return not (self.scores is None and self.class_scores is None and self.confidence is None)

    @property
    def ranks(self) -> int:
        """How many classes it ranks, leaving out a last one, which tells nothing."""
        by_scores = self.class_scores.values.shape[1] - 1 if self.class_scores else 0
        return max(by_scores, self.guesses.count if self.guesses else 0)

    def only(self, cells: Ints | Bools, rows: Ints | Bools | slice) -> "Model":
        """On these cells, which hold these rows."""
        scores, guesses = self.class_scores, self.guesses
        return replace(
            self,
            predicted=None if self.predicted is None else self.predicted[cells],
            covers=None if self.covers is None else self.covers[cells],
            guesses=guesses and replace(guesses, place=guesses.place[cells]),
            scores=None if self.scores is None else self.scores[rows],
            confidence=None if self.confidence is None else self.confidence[rows],
            class_scores=scores and replace(scores, values=scores.values[rows]),
        )


class Tally(Struct, frozen=True, dict=True):
    """A cell is `size` rows that share their actual class, every model's predicted class and every dimension.

    With `two_class`, the first class is the positive one. Without it every class is scored, even if there are two.
    With `sets`, the classes are labels, and a cell's actual and predicted values are each the number of a set of them.
    """

    classes: Sequence[str]
    two_class: bool
    actual: Ints
    size: Ints
    models: Sequence[Model]
    dimensions: Mapping[str, Dimension] = field(default_factory=dict)
    weights: Weights | None = None
    training: "Tally | None" = None  # the same models, by name, on the rows that they learned from
    scale: Scale | None = None
    sets: LabelSets | None = None

    @classmethod
    def from_matrix(
        cls, matrix: ArrayLike, classes: Sequence[str], name: str = "model", scale: Scale | None = None
    ) -> Self:
        """A matrix of three classes or more, with actual classes as rows."""
        cells = np.asarray(matrix)
        if cells.shape != (len(classes),) * 2 or cells.dtype.kind not in "iu" or cells.min() < 0 or not cells.any():
            raise ValueError("the matrix must hold counts, with one row and one column for each class")
        actual, predicted = np.nonzero(cells)
        return cls(classes, False, actual, cells[actual, predicted], [Model(name, predicted)], scale=scale)

    @classmethod
    def from_rows(
        cls,
        actual: ArrayLike,
        *,
        predicted: Mapping[str, ArrayLike] | None = None,
        scores: Mapping[str, ArrayLike] | None = None,
        positive: object = None,
        groups: ArrayLike | None = None,
        weights: ArrayLike | None = None,
        subjects: ArrayLike | None = None,
        folds: ArrayLike | None = None,
    ) -> Self:
        """Clean labels and scores, by model name. Without `positive`, every class is scored."""
        predicted, scores = row_checks.by_model(predicted, "predicted"), row_checks.by_model(scores, "scores")
        truth = row_checks.complete(actual, "the actual labels")
        labels = {name: row_checks.complete(column, f"the predictions of {name}") for name, column in predicted.items()}
        numbers = {name: np.asarray(column, dtype=float) for name, column in scores.items()}
        given = {GROUP: groups, SUBJECT: subjects, FOLD: folds}
        named = {
            name: row_checks.complete(column, f"the {name}s") for name, column in given.items() if column is not None
        }
        row_checks.check(truth, list(labels.values()), list(numbers.values()), positive, list(named.values()))

        columns = [truth, *labels.values()]
        if positive is None:
            found = np.unique(np.concatenate([np.unique(column) for column in columns]))
            classes, codes = list(map(str, found)), [np.searchsorted(found, column) for column in columns]
        else:
            classes, codes = [str(positive), "rest"], [(column != positive).view(np.int8) for column in columns]
        dimensions = {name: _dimension(column, is_named=name != SUBJECT) for name, column in named.items()}
        by_name = dict(zip(labels, codes[1:], strict=True))
        models = [Model(name, by_name.get(name), numbers.get(name)) for name in {**labels, **numbers}]
        one_each = np.broadcast_to(np.int64(1), len(truth))
        return cls(classes, positive is not None, codes[0], one_each, models, dimensions, _weights(weights, truth))

    @cached_property
    def is_positive(self) -> Bools:
        positive: Bools = self.actual == POSITIVE
        return positive

    @cached_property
    def row_is_positive(self) -> Bools:
        return self.by_row(self.is_positive)

    @cached_property
    def rows(self) -> int:
        return int(self.size.sum())

    @cached_property
    def repeats(self) -> int:
        """How many times each case was predicted."""
        repeat = self.dimensions.get(REPEAT)
        return int(np.count_nonzero(np.bincount(repeat.codes))) if repeat else 1

    @property
    def row_weights(self) -> Floats | None:
        if self.weights and self.weights.by_row is None:
            raise ValueError("scores need the weight of each row")
        return self.weights.by_row if self.weights else None

    def by_row(self, by_cell: NDArray[Scalar]) -> NDArray[Scalar]:
        return by_cell if self.rows == len(self.size) else np.repeat(by_cell, self.size)

    def by_cell(self, by_row: NDArray[Any], dtype: type[Scalar]) -> NDArray[Scalar]:
        """The sum over each cell's rows."""
        summed: NDArray[Scalar] = np.add.reduceat(by_row, np.cumsum(self.size) - self.size, dtype=dtype)
        return summed


def add_up(index: Ints, amounts: Ints, length: int) -> NDArray[np.int64]:
    """Totals by index, in whole numbers: `np.bincount` would add them as floats."""
    totals = np.zeros(length, dtype=np.int64)
    np.add.at(totals, index, amounts.astype(np.int64, copy=False))
    return totals


def _dimension(column: NDArray[Any], *, is_named: bool) -> Dimension:
    found, places = np.unique(column, return_inverse=True)
    return Dimension(places, list(map(str, found)) if is_named else ())


def _weights(weights: ArrayLike | None, truth: NDArray[Any]) -> Weights | None:
    if weights is None:
        return None
    by_row = np.asarray(weights, dtype=float)
    if by_row.shape != truth.shape or not (by_row.min() > 1 / HEAVIEST and by_row.max() < HEAVIEST):
        raise ValueError("give one weight for each row, each a finite number above zero")
    return Weights(by_row, np.square(by_row), by_row)
