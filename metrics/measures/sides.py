"""The sorted scores of each class, and the places in them where a cut could fall."""

from functools import cached_property
from typing import Any, Self

import numpy as np

from metrics.inference.sample import Sample
from metrics.measures.sorting import places_in, sort_rows
from metrics.records import Struct
from metrics.tally import Bools, Floats, Ints


class Side(Struct, frozen=True, dict=True):
    """The rows of one class, in rising order of score."""

    scores: Floats
    weights: Floats | None = None
    subjects: Ints | None = None
    rows: Ints | None = None  # where each came from

    @classmethod
    def of(cls, scores: Floats, rows: Ints, sample: Sample) -> Self:
        given = {"weights": sample.weights, "subjects": sample.subjects}
        beside = {name: column for name, column in given.items() if column is not None}
        rows, ordered, *columns = sort_rows(scores, rows, list(beside.values()))
        return cls(ordered, rows=rows, **dict(zip(beside, columns, strict=True)))

    def __len__(self) -> int:
        return len(self.scores)

    def only(self, kept: Bools) -> "Side":
        return Side(self.scores.compress(kept), None if self.weights is None else self.weights.compress(kept))

    def weight_from(self, places: Any) -> Any:
        """The weight of the rows from each place upwards."""
        return len(self) - places if self.weights is None else self._weight_from[places]

    def squares_from(self, places: Any) -> Any:
        return len(self) - places if self.weights is None else self._squares_from[places]

    def at_or_above(self, thresholds: Any) -> Any:
        return self.weight_from(np.searchsorted(self.scores, thresholds))

    @property
    def total(self) -> Any:
        return len(self) if self.weights is None else float(self._weight_from[0])

    @cached_property
    def size(self) -> float:
        """Kish's size."""
        return len(self) if self.weights is None else self.total**2 / float(self._squares_from[0])

    @cached_property
    def _weight_from(self) -> Floats:
        assert self.weights is not None
        sums = np.zeros(len(self) + 1)
        np.cumsum(self.weights[::-1], out=sums[-2::-1])
        return sums

    @cached_property
    def _squares_from(self) -> Floats:
        assert self.weights is not None
        sums = np.zeros(len(self) + 1)
        np.square(self.weights[::-1], out=sums[1:])
        return np.cumsum(sums, out=sums)[::-1]


class Steps(Struct, frozen=True):
    """The distinct scores of the positives, lowest first. No other cut can do better than these."""

    thresholds: Floats
    # In each class, the place of the lowest row that a step flags. One more entry stands for flagging nobody.
    first_positive: Ints
    first_negative: Ints

    @classmethod
    def of(cls, positives: Side, negatives: Side) -> Self:
        scores = positives.scores
        first = np.flatnonzero(np.concatenate(([True], scores[1:] != scores[:-1], [True])))
        thresholds = scores[first[:-1]]
        under = np.empty_like(first)
        places_in(negatives.scores, thresholds, out=under[:-1])
        under[-1] = len(negatives)
        return cls(thresholds, first, under)
