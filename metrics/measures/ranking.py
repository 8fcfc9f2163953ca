"""How well scores rank positives above negatives. Each class is sorted once; everything else is a look-up."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from metrics.inference.intervals import Ends
from metrics.inference.sample import Sample, bessel, one_each
from metrics.measures.sides import Side, Steps
from metrics.measures.sorting import side_by_side
from metrics.measures.stretches import Stretch, Sums
from metrics.records import Struct, replace
from metrics.results.cuts import Curve
from metrics.tally import Bools, Floats, Ints
from metrics.values import Cells

CURVE_POINTS = 200
STEPS_AT_ONCE = 1 << 14  # so that their arrays fit the processor's cache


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
        return Steps.of(*self.sides)

    def flagged_at(self, steps: int | slice) -> tuple[Any, Any]:
        """The weight of the positives and of the negatives that these steps flag."""
        first_positive, first_negative = self.steps.first_positive[:-1][steps], self.steps.first_negative[:-1][steps]
        return self.positives.weight_from(first_positive), self.negatives.weight_from(first_negative)

    def cells_at(self, threshold: float) -> Cells:
        """In an average repeat."""
        tp, fp = (side.at_or_above(threshold).item() for side in self.sides)
        cells = Cells(tp=tp, fp=fp, fn=self.positives.total - tp, tn=self.negatives.total - fp)
        return cells if self.repeats == 1 else Cells(*(cell / self.repeats for cell in cells))

    @property
    def average_precision(self) -> float:
        return min(math.fsum(each.precision for each in self._sums) / self.positives.total, 1.0)

    @cached_property
    def auc(self) -> float:
        """Without its variance, which costs as much again."""
        beaten = math.fsum(float(each.tied @ each.beaten) for each in self._stretches())
        return self._share_of_pairs(beaten)

    @cached_property
    def auc_and_variance(self) -> tuple[float, float]:
        """ROC AUC, and its variance over independent rows (DeLong, DeLong and Clarke-Pearson)."""
        positives, negatives = self.sides
        if positives.scores[0] > negatives.scores[-1]:
            return 1.0, 0.0
        auc = self._share_of_pairs(math.fsum(each.beaten for each in self._sums))
        under_every_step = negatives.squares_from(0) - negatives.squares_from(self.steps.first_negative[0])
        of_positives = sum(each.positives.about(auc) for each in self._sums)
        of_negatives = float(under_every_step) * (1 - auc) ** 2
        of_negatives += sum(each.tied_negatives.about(auc) + each.higher_negatives.about(auc) for each in self._sums)
        variance = sum(
            squares / side.total**2 * bessel(side.size)
            for side, squares in ((positives, of_positives), (negatives, of_negatives))
        )
        return auc, self.repeats * variance

    def _share_of_pairs(self, beaten: float) -> float:
        return min(float(beaten / self.negatives.total / self.positives.total), 1.0)

    @cached_property
    def _sums(self) -> list[Sums]:
        return [each.sums() for each in self._stretches()]

    def _stretches(self) -> Iterator[Stretch]:
        for start in range(0, len(self.steps.thresholds), STEPS_AT_ONCE):
            yield Stretch.of(*self.sides, self.steps, start, start + STEPS_AT_ONCE)

    def beneath(self) -> tuple[Floats, Floats]:
        """For each row of each class, the weight of the other class under it. A tie counts half."""
        positives, negatives = self.sides
        if not self.has_both_classes:
            return np.zeros(len(positives)), np.zeros(len(negatives))
        whole = Stretch.of(positives, negatives, self.steps, 0, len(self.steps.thresholds))
        of_positives = np.repeat(whole.beaten, np.diff(whole.first_positive))
        # The negatives fall into runs: under the first step, tied with it, under the next, and so on.
        edges = np.column_stack((whole.first_negative[:-1], whole.first_above)).ravel()
        tp = whole.tp[:-1]
        by_run = positives.total - np.append(np.column_stack((tp, tp - whole.tied / 2)), 0)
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
