"""One model's answer to each row, exactly as its matrix counted it."""

from functools import cached_property
from typing import Self

import numpy as np

from metrics.inference.sample import one_each
from metrics.records import Struct, replace
from metrics.results.cuts import Threshold
from metrics.tally import POSITIVE, REPEAT, SUBJECT, Bools, Dimension, Floats, Ints, Tally, Weights


class Outcomes(Struct, frozen=True, dict=True):
    tally: Tally  # of one model, on the rows that it judged
    cut: float | None  # None where its own labels stand

    @classmethod
    def of(cls, tally: Tally, threshold: Threshold | None) -> Self:
        """The cut as the reply gives it, which flags the same rows."""
        return cls(tally, threshold.rounded if threshold else None)

    @property
    def scores(self) -> Floats | None:
        return self.tally.models[0].scores

    @property
    def confidence(self) -> Floats | None:
        return self.tally.models[0].confidence

    @property
    def classes(self) -> Ints | None:
        """Each row's true class. A row with a set of labels has no one class."""
        return None if self.tally.sets else self.actual

    @cached_property
    def actual(self) -> Ints:
        return self.tally.by_row(self.tally.actual)

    @cached_property
    def predicted(self) -> Ints:
        if self.cut is not None and self.scores is not None:
            return (self.scores < self.cut).view(np.int8)
        labels = self.tally.models[0].predicted
        assert labels is not None
        return self.tally.by_row(labels)

    @cached_property
    def is_wrong(self) -> Bools:
        wrong: Bools = self.actual != self.predicted
        return wrong

    @property
    def is_flagged(self) -> Bools:
        flagged: Bools = self.predicted == POSITIVE
        return flagged

    @cached_property
    def row_by_row(self) -> Tally:
        """A cell for each row, with no model."""
        tally, weights = self.tally, self.tally.weights
        kept = {name: each for name, each in tally.dimensions.items() if name in (SUBJECT, REPEAT)}
        by_row = weights.by_row if weights else None
        return replace(
            tally,
            actual=self.actual,
            size=one_each(tally.rows),
            models=[],
            dimensions={name: Dimension(tally.by_row(each.codes), each.names) for name, each in kept.items()},
            weights=None if by_row is None else Weights(by_row, np.square(by_row), by_row),
        )
