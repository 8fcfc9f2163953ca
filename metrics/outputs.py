"""What a tally holds where a model puts out more than one class a row, or the classes have an order."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from metrics.records import Struct

if TYPE_CHECKING:
    from metrics.tally import Floats, Ints


class ClassScores(Struct, frozen=True):
    """A score for each class that the model knows, which need not be those that occur."""

    values: Floats  # a line for each row, cell after cell; fastest if it is stored column by column
    columns: Ints  # the column of each class of the tally, or -1 if it has none
    are_chances: bool  # each line adds up to 1

    def of(self, classes: Ints) -> Floats:
        """Each row's score for one class of its own. A class with no column is under every other."""
        columns = self.columns[classes]
        return np.where(columns < 0, -np.inf, self.values[np.arange(len(classes)), columns])

    def for_class(self, place: int) -> Floats:
        column = self.columns[place]
        return np.ascontiguousarray(self.values[:, column]) if column >= 0 else np.zeros(len(self.values))


class Guesses(Struct, frozen=True):
    """Ranked guesses, of which the first is the prediction."""

    count: int
    place: Ints  # for each cell, where its truth stands among them, from 0; `count` if it is not there


class Scale(Struct, frozen=True):
    """The order of the classes."""

    levels: Floats  # each class's step on it; NaN for an answer that is no grade
    names: Sequence[str]  # of every step, used or not
    is_stated: bool = True  # otherwise the classes are numbers, which may be only codes


class LabelSets(Struct, frozen=True):
    """The distinct sets of labels, one after another, each in rising order."""

    labels: Ints
    starts: Ints  # where each set starts, and then where the last one ends
    were_cut: bool = False  # the predicted sets come from a score for each label, cut where the goal says

    def members(self, sets: Ints) -> tuple[Ints, Ints]:
        """For each label of each of these sets: the place of its set among them, and the label."""
        lengths = np.diff(self.starts)[sets]
        owner = np.repeat(np.arange(len(sets)), lengths)
        return owner, self.labels[(self.starts[sets] - np.cumsum(lengths) + lengths)[owner] + np.arange(len(owner))]
