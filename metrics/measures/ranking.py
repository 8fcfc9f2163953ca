"""How well scores rank positives above negatives. Each class is sorted once; everything else is a look-up."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from metrics.inference.intervals import Ends
from metrics.inference.sample import Numbers, Sample, bessel, one_each
from metrics.measures.sorting import places_in, side_by_side, sort_rows
from metrics.records import Struct, replace
from metrics.results.cuts import Curve
from metrics.tally import Bools, Floats, Ints
from metrics.values import Cells

CURVE_POINTS = 200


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
    """The counts at each distinct score of a positive, lowest first. No other cut can do better than these."""

    thresholds: Floats
    tp: Numbers
    fp: Numbers
    first_positive: Ints  # the place in each class of the lowest row that is flagged
    first_negative: Ints


class Ranking(Struct, frozen=True, dict=True):
    positives: Side
    negatives: Side
    repeats: int = 1

    @classmethod
    def of(cls, scores: Floats, is_positive: Bools, sample: Sample | None = None, among: Ints | None = None) -> Self:
        """The ranking of all rows, or of those `among`. The sample has a cell for each row."""
        if sample and (sample.weights is not None or sample.subjects is not None):
            return cls.with_rows(scores, is_positive, sample, among)
        if among is not None:
            scores, is_positive = scores[among], is_positive[among]

        def side(marked: Bools) -> Side:
            own = scores[marked]
            own.sort()
            return Side(own)

        positives, negatives = side_by_side(side, [is_positive, ~is_positive], len(is_positive))
        return cls(positives, negatives, sample.repeats if sample else 1)

    @classmethod
    def with_rows(cls, scores: Floats, is_positive: Bools, sample: Sample, among: Ints | None = None) -> Self:
        """A ranking that knows where each row came from, which costs more than sorting the scores alone."""

        def side(marked: Bools) -> Side:
            return Side.of(scores, np.flatnonzero(marked) if among is None else among[marked], sample)

        is_positive = is_positive if among is None else is_positive[among]
        positives, negatives = side_by_side(side, [is_positive, ~is_positive], len(is_positive))
        return cls(positives, negatives, sample.repeats)

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.positives, self.negatives

    @property
    def has_both_classes(self) -> bool:
        return bool(len(self.positives) and len(self.negatives))

    @property
    def span(self) -> Ends:
        sides = [side.scores for side in self.sides if len(side)]
        return float(min(side[0] for side in sides)), float(max(side[-1] for side in sides))

    @property
    def are_probabilities(self) -> bool:
        lowest, highest = self.span
        return lowest >= 0 and highest <= 1

    @property
    def is_plain(self) -> bool:
        """Whether every row is one independent case."""
        return self.positives.weights is None and self.positives.subjects is None and self.repeats == 1

    @property
    def sample(self) -> Sample:
        """A cell for each row: the positives, and then the negatives."""
        positives, negatives = self.sides
        sample = Sample(one_each(len(positives) + len(negatives)), repeats=self.repeats)
        if positives.weights is not None and negatives.weights is not None:
            sample = replace(sample, weights=np.concatenate((positives.weights, negatives.weights)))
        if positives.subjects is not None and negatives.subjects is not None:
            sample = replace(sample, subjects=np.concatenate((positives.subjects, negatives.subjects)))
        return sample

    def between(self, cuts: Sequence[float]) -> Sample:
        """A cell for each range of scores between rising cuts: the positives, and then the negatives."""
        places = [np.searchsorted(side.scores, cuts) for side in self.sides]
        rows = np.diff([[0, *at, len(side)] for side, at in zip(self.sides, places, strict=True)]).ravel()
        if self.positives.weights is None:
            return Sample(rows, repeats=self.repeats)
        sides = zip(self.sides, places, strict=True)
        ranges = [each for side, at in sides for each in np.split(np.asarray(side.weights), at)]
        weights, squares = np.array([(each.sum(), np.einsum("i,i", each, each)) for each in ranges]).T
        return Sample(rows, weights, squares, repeats=self.repeats)

    @cached_property
    def steps(self) -> Steps:
        scores = self.positives.scores
        first = np.flatnonzero(np.concatenate(([True], scores[1:] != scores[:-1])))
        thresholds = scores[first]
        under = places_in(self.negatives.scores, thresholds)
        return Steps(thresholds, self.positives.weight_from(first), self.negatives.weight_from(under), first, under)

    def cells_at(self, threshold: float) -> Cells:
        """In an average repeat."""
        tp, fp = (side.at_or_above(threshold).item() for side in self.sides)
        cells = Cells(tp=tp, fp=fp, fn=self.positives.total - tp, tn=self.negatives.total - fp)
        return cells if self.repeats == 1 else Cells(*(cell / self.repeats for cell in cells))

    @cached_property
    def average_precision(self) -> float:
        steps = self.steps
        return min(float(self._tied_positives @ (steps.tp / (steps.tp + steps.fp)) / self.positives.total), 1.0)

    @cached_property
    def _tied_positives(self) -> Floats:
        return _drops(self.steps.tp)

    @cached_property
    def _ties(self) -> tuple[Ints, Ints]:
        """The steps whose score a negative shares, and the place of the first negative above each."""
        # Few scores are shared by both classes unless they are rounded, so only those are searched for twice.
        steps, negatives = self.steps, self.negatives.scores
        shared = np.flatnonzero(negatives.take(steps.first_negative, mode="clip") == steps.thresholds)
        return shared, np.searchsorted(negatives, steps.thresholds[shared], side="right")

    @cached_property
    def _beaten(self) -> Floats:
        """The weight of the negatives under each step, a tie counting half."""
        (shared, above), fp = self._ties, self.steps.fp
        beaten: Floats = np.subtract(self.negatives.total, fp, dtype=float)
        beaten[shared] += (fp[shared] - self.negatives.weight_from(above)) / 2
        return beaten

    @cached_property
    def auc(self) -> float:
        return min(float(self._tied_positives @ self._beaten / self.negatives.total / self.positives.total), 1.0)

    @cached_property
    def auc_and_variance(self) -> tuple[float, float]:
        """ROC AUC, and its variance over independent rows (DeLong, DeLong and Clarke-Pearson)."""
        positives, negatives = self.sides
        if positives.scores[0] > negatives.scores[-1]:
            return 1.0, 0.0
        of_positives = self._spread_of_positives() / positives.total**2 * bessel(positives.size)
        of_negatives = self._spread_of_negatives() / negatives.total**2 * bessel(negatives.size)
        return self.auc, self.repeats * (of_positives + of_negatives)

    def _spread_of_positives(self) -> float:
        """The sum of the squared distances of their placements from the AUC. A step's positives share one."""
        squares = self._tied_positives
        if self.positives.weights is not None:
            squares = _drops(self.positives.squares_from(self.steps.first_positive))
        return float(squares @ (self._beaten / self.negatives.total - self.auc) ** 2)

    def _spread_of_negatives(self) -> float:
        """Those between two neighbouring steps share a placement, and so do those tied with one step."""
        (positives, negatives), steps, (shared, above) = self.sides, self.steps, self._ties
        flagged = negatives.squares_from(steps.first_negative)
        tied = flagged[shared] - negatives.squares_from(above)
        over = _drops(flagged)  # from each step up to the next
        over[shared] -= tied
        over_tied = steps.tp[shared] - self._tied_positives[shared] / 2
        under_every_step = (negatives.squares_from(0) - flagged[0]) * (1 - self.auc) ** 2
        between_steps = over[:-1] @ (steps.tp[1:] / positives.total - self.auc) ** 2
        on_a_step = tied @ (over_tied / positives.total - self.auc) ** 2
        over_every_step = over[-1] * self.auc**2
        return float(under_every_step + between_steps + on_a_step + over_every_step)

    def beneath(self) -> tuple[Floats, Floats]:
        """For each row of each class, the weight of the other class under it. A tie counts half."""
        positives, negatives = self.sides
        if not self.has_both_classes:
            return np.zeros(len(positives)), np.zeros(len(negatives))
        steps, (shared, above), tied = self.steps, self._ties, self._tied_positives
        of_positives = np.repeat(self._beaten, np.diff(steps.first_positive, append=len(positives)))
        # The negatives fall into runs: under the first step, tied with it, under the next, and so on.
        edges = np.repeat(steps.first_negative, 2)
        edges[2 * shared + 1] = above
        by_run = positives.total - np.append(np.column_stack((steps.tp, steps.tp - tied / 2)), 0)
        return of_positives, np.repeat(by_run, np.diff(edges, prepend=0, append=len(negatives)))

    def placements(self) -> tuple[Floats, Floats]:
        """For each row, the share of the other class that it is rightly ranked against."""
        of_positives, of_negatives = self.beneath()
        of_positives /= self.negatives.total
        of_negatives /= -self.positives.total
        of_negatives += 1
        return of_positives, of_negatives

    def curve(self) -> Curve:
        spread = np.linspace(0, 1, CURVE_POINTS)
        picks = [side.scores[(spread * (len(side) - 1)).round().astype(int)] for side in self.sides]
        low, high = self.span
        usual = [0.5] if self.are_probabilities and low < 0.5 < high else []
        thresholds = _rounded_down(np.unique(np.concatenate([*picks, usual])))
        tp, fp = (side.at_or_above(thresholds).tolist() for side in self.sides)
        return Curve(thresholds=thresholds.tolist(), tp=tp, fp=fp)


def _rounded_down(cuts: Floats) -> Floats:
    """Each with no more digits than keep it above the one before, so that a reader can copy it."""
    if len(cuts) < 2:
        return cuts
    gaps = np.diff(cuts)
    scale = 10 ** np.ceil(-np.log10([gaps[0], *gaps])).clip(0, 22)  # higher powers of ten are not exact
    rounded = np.floor(cuts * scale + 1e-6) / scale
    return np.where((rounded <= cuts) & (rounded > [-np.inf, *cuts[:-1]]), rounded, cuts)


def _drops(falling: Numbers) -> Floats:
    """How far each value is above the next, and the last above zero."""
    drops = falling.astype(float)
    drops[:-1] -= falling[1:]
    return drops
