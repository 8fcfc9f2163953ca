"""The doubt in a model whose cut was tuned: a bootstrap that chooses the cut again in every draw.

Rows are counted into ranges of score and dealt into bundles, and the bundles are drawn. So the rows are passed over
once, and a draw costs the same however many there are.
"""

import math
from functools import cached_property, lru_cache

import numpy as np

from metrics import subsets
from metrics.analyses.cut_rules import Rule
from metrics.goal import Goal
from metrics.inference.comparison import implied_p, is_tuned
from metrics.inference.intervals import ALPHA, Ends
from metrics.inference.meetings import Retuned, Test
from metrics.inference.sample import Numbers, Sample, student_factor
from metrics.measures.definitions import Metric
from metrics.records import Struct
from metrics.report import ModelReport
from metrics.results.cuts import Threshold
from metrics.tally import POSITIVE, Floats, Ints, Model, Tally
from metrics.values import Cells

DRAWS = 400
BUNDLES = 128
PIECES_A_CELL = 8
UNITS_A_MISTAKE = 6  # from simulations of cuts that allow no mistake at all
SEED = 0


class Ranged(Struct, frozen=True):
    """A model's rows by how many of its candidate cuts flag them. A model that was not tuned has one candidate."""

    places: Ints
    cuts: int
    rule: Rule | None

    @classmethod
    def of(cls, tally: Tally, model: Model, threshold: Threshold | None, goal: Goal) -> "Ranged":
        if threshold is None or model.scores is None:
            return cls(tally.by_row(np.asarray(model.predicted) == POSITIVE).view(np.int8), 1, None)
        if not threshold.is_tuned:
            return cls((model.scores >= threshold.value).view(np.int8), 1, None)
        places = np.searchsorted(threshold.candidates, model.scores, side="right").astype(np.int8)
        return cls(places, len(threshold.candidates), Rule.of(goal))


class Draws(Struct, frozen=True):
    """One model's cells at the cut that each draw chose. The first draw is the sample itself."""

    drawn: Cells
    in_sample: Cells  # the sample at the same cuts

    def moves(self, metric: Metric) -> tuple[Floats, float]:
        """How far each draw moves the metric, and by how much choosing the cut usually flatters it."""
        with np.errstate(invalid="ignore", divide="ignore"):
            drawn, in_sample = metric.of(self.drawn), metric.of(self.in_sample)
            flattery = (drawn - in_sample)[1:]
            flattery = flattery[np.isfinite(flattery)]
            return drawn[1:] - drawn[0], float(np.median(flattery)) if len(flattery) else 0.0


class Retuning(Struct, frozen=True, dict=True):
    """One model, or two on the same rows."""

    tally: Tally
    models: list[Ranged]

    def interval(self, metric: Metric, value: float) -> Ends | None:
        """Around one model's metric, or the first's less the second's. None if it is often undefined in a draw."""
        moves, flattery = self._draws[0].moves(metric)
        for rival in self._draws[1:]:
            other_moves, other_flattery = rival.moves(metric)
            with np.errstate(invalid="ignore"):
                moves, flattery = moves - other_moves, flattery - other_flattery
        moves = np.sort(moves[np.isfinite(moves)])
        if len(moves) < DRAWS / 2:
            return None
        tail = int(len(moves) * ALPHA / 2)
        down, up = min(float(moves[tail]), 0.0), max(float(moves[-1 - tail]), 0.0)
        stretch = math.sqrt(float(student_factor(np.asarray(self._units))))
        shift = 2 * flattery  # the sample was flattered once, and each draw of it again
        return value + down * stretch - max(shift, 0), value + up * stretch - min(shift, 0)

    def test(self, metric: Metric, difference: float) -> Test | None:
        ends = self.interval(metric, difference)
        return (ends, implied_p(difference, ends)) if ends else None

    @cached_property
    def _sample(self) -> Sample:
        return Sample.by_row(self.tally)

    @cached_property
    def _units(self) -> float:
        """The independent things that the spread of the draws is measured on.

        No draw can go past the most extreme case, so a cut with few mistakes beyond it counts as resting on few.
        """
        sample, is_positive = Sample.of(self.tally), self.tally.is_positive
        positives, negatives = sample.worth(is_positive), sample.worth(~is_positive)
        beyond = math.inf
        for draws, model in zip(self._draws, self.models, strict=True):
            if model.rule:
                cells = Cells(*(each[0] for each in draws.in_sample))
                beyond = min(beyond, cells.fn / cells.positives * positives, cells.fp / cells.negatives * negatives)
        return float(min(BUNDLES, positives, negatives, UNITS_A_MISTAKE * (1 + beyond)))

    @cached_property
    def _draws(self) -> list[Draws]:
        has_subjects = self._sample.subjects is not None
        tables = self._by_subject() if has_subjects else self._by_cell()
        # Repeats add no cases. Subjects hold all of their own; without them, a draw is one repeat's worth of rows.
        extra = _extra_copies(len(tables[0][1]), 1 if has_subjects else self._sample.repeats)
        return [_choose(model, *table, extra) for model, table in zip(self.models, tables, strict=True)]

    def _by_subject(self) -> list[tuple[Numbers, Numbers]]:
        """For each model, the weight in each range of each class: in all, and in each bundle."""
        subjects, weights = np.asarray(self._sample.subjects), self._sample.weights
        present = np.flatnonzero(np.bincount(subjects))
        bundles, bundle_of = min(len(present), BUNDLES), np.zeros(present[-1] + 1, dtype=np.int32)
        bundle_of[present] = np.random.default_rng(SEED).permutation(len(present)) % bundles
        line = bundle_of[subjects] * 2 + ~self.tally.row_is_positive
        tables = [_table(line, model.places, weights, bundles, model.cuts) for model in self.models]
        return [(each.sum(axis=0), each) for each in tables]

    def _by_cell(self) -> list[tuple[Numbers, Numbers]]:
        """As `_by_subject`, but from the joint counts, so that the order of the rows cannot change a verdict."""
        shape, weights = (2, *(model.cuts + 1 for model in self.models)), self._sample.weights
        joint = (~self.tally.row_is_positive).astype(np.int16)
        for model in self.models:
            joint = joint * np.int16(model.cuts + 1) + model.places
        totals = np.bincount(joint, weights)
        held = np.flatnonzero(totals)
        totals, squares = totals[held], (totals if weights is None else np.bincount(joint, self._sample.squares))[held]
        side, *places = np.unravel_index(held, shape)

        # A cell is dealt as a few pieces that together vary as much as its rows. A small cell's pieces are its rows.
        pieces = np.clip(totals / squares * totals + 1e-9, 1, PIECES_A_CELL).astype(int)
        cell = np.repeat(np.arange(len(held)), pieces)
        line = np.random.default_rng(SEED).integers(BUNDLES, size=len(cell)) * 2 + side[cell]
        amounts = np.sqrt(squares / pieces)[cell]
        return [
            (_table(side, own, totals, 1, model.cuts)[0], _table(line, own[cell], amounts, BUNDLES, model.cuts))
            for model, own in zip(self.models, places, strict=True)
        ]


def alone(tally: Tally, place: int, report: ModelReport, goal: Goal) -> Retuned | None:
    """For a model that is compared as a separate sample. None if its cut was not tuned."""
    own = subsets.covered(tally, [tally.models[place]]) if is_tuned(report) else None
    return Retuning(own, [Ranged.of(own, own.models[0], report.threshold, goal)]).interval if own else None


def _table(line: Ints, places: Ints, amounts: Numbers | None, bundles: int, cuts: int) -> Numbers:
    """Sums by bundle, class and range."""
    return np.bincount(line * (cuts + 1) + places, amounts, bundles * 2 * (cuts + 1)).reshape(bundles, 2, cuts + 1)


@lru_cache(8)
def _extra_copies(bundles: int, repeats: int) -> Floats:
    """How many more times than once each draw takes each bundle. The first line is the sample itself."""
    taken = max(bundles // repeats, 2)
    picks = np.random.default_rng(SEED + 1).integers(bundles, size=(DRAWS, taken))
    copies = np.bincount((picks + bundles * np.arange(DRAWS)[:, None]).ravel(), minlength=DRAWS * bundles)
    return np.vstack((np.zeros(bundles), copies.reshape(DRAWS, bundles) * (bundles / taken) - 1))


def _choose(model: Ranged, whole: Numbers, by_bundle: Numbers, extra: Floats) -> Draws:
    def from_each_range_up(table: Numbers) -> Numbers:
        return np.cumsum(table[..., ::-1], axis=-1, dtype=float)[..., ::-1]

    whole, by_bundle = from_each_range_up(whole), from_each_range_up(by_bundle)
    positives, negatives = (extra @ np.ascontiguousarray(by_bundle[:, side]) + whole[side] for side in (0, 1))
    tp, fp = positives[:, 1:], negatives[:, 1:]
    cells = Cells(tp=tp, fp=fp, fn=positives[:, :1] - tp, tn=negatives[:, :1] - fp)
    draws = np.arange(len(extra))
    chosen = model.rule.choose_in_each(cells) if model.rule else np.zeros_like(draws)
    return Draws(Cells(*(each[draws, chosen] for each in cells)), Cells(*(each[0, chosen] for each in cells)))
