"""The models of one tally, compared on the rows that both of a pair judged."""

from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from metrics import from_tally, subsets
from metrics.goal import Goal
from metrics.inference import delong, paired
from metrics.inference.comparison import is_tuned
from metrics.inference.means import Figure
from metrics.inference.meetings import Meeting, Test
from metrics.inference.retuning import Ranged, Retuning, alone
from metrics.inference.sample import Sample, between_subjects, student_factor, sum_by
from metrics.measures import areas, figures
from metrics.measures.definitions import METRICS, Metric
from metrics.measures.sorting import side_by_side
from metrics.records import replace
from metrics.report import ModelReport
from metrics.tally import POSITIVE, Bools, Floats, Ints, Tally
from metrics.values import Estimate


class _Labels(NamedTuple):
    predicted: list[Ints]  # for each model
    actual: Ints
    sample: Sample


class SameRows:
    """The models of one tally, with their reports in the same order."""

    def __init__(self, tally: Tally, reports: list[ModelReport], goal: Goal) -> None:
        self.tally, self.reports, self.goal = subsets.simplified(tally), reports, goal
        self._retunings: dict[tuple[int, int], Retuning] = {}
        self._figures: dict[tuple[int, str], Figure | None] = {}

    def meet(self, a: int, b: int) -> Meeting:
        models = [self.tally.models[a], self.tally.models[b]]
        if all(model.covers is None for model in models):
            return Meeting(self.reports[a], self.reports[b], partial(self._test, a, b))
        shared = subsets.covered(self.tally, models)
        if shared is None:
            apart = [alone(self.tally, i, self.reports[i], self.goal) for i in (a, b)]
            return Meeting(self.reports[a], self.reports[b], retuned=(apart[0], apart[1]))
        first, second = (
            own if own.rows == shared.rows else from_tally.rescored(shared, model, self.goal, own.threshold)
            for model, own in zip(shared.models, (self.reports[a], self.reports[b]), strict=True)
        )

        def test(key: str, metric: Metric | None) -> Test | None:
            # The shared rows are picked again, since keeping them would hold a copy for every pair.
            rows = subsets.covered(self.tally, models)
            return SameRows(rows, [first, second], self.goal)._test(0, 1, key, metric) if rows else None

        return Meeting(first, second, test)

    def _test(self, a: int, b: int, key: str, metric: Metric | None) -> Test | None:
        """None where the metric has no paired test."""
        if key == "roc_auc" and self.tally.models[a].class_scores is None:
            return self._delong(a, b)
        if metric and (is_tuned(self.reports[a]) or is_tuned(self.reports[b])):
            return self._retuned(a, b, metric)
        if self.tally.two_class and metric:
            labels, actual, sample = self._labels
            return _two_class(metric, labels[a] == POSITIVE, labels[b] == POSITIVE, actual == POSITIVE, sample)
        return self._by_slopes(a, b, key)

    def _by_slopes(self, a: int, b: int, key: str) -> Test | None:
        """For any metric that can be followed down to each cell."""
        one, other = self._figure(a, key), self._figure(b, key)
        if not (one and other and one.slope and other.slope) or len(one.sample.rows) != len(other.sample.rows):
            return None
        sample, terms = one.sample, [each.terms for each in (one, other) if each.terms is not None]
        is_share_of_whole_rows = one.size and not any((each % 1).any() for each in terms)
        if is_share_of_whole_rows:  # as recall would be, if every row were a positive
            return _two_class(METRICS["recall"], terms[0] > 0, terms[1] > 0, sample.rows > 0, sample)
        # The variance is measured on the cases where the models differ, and those may be few.
        if terms:
            differs = terms[0] != terms[1]
        elif key == "roc_auc":
            differs = one.slope.by_cell != other.slope.by_cell
        else:
            differs = self._labels.predicted[a] != self._labels.predicted[b]
        differing = sample.worth(differs)
        variance = _variance(sample, one.slope.by_cell - other.slope.by_cell)
        variance *= float(student_factor(np.asarray(max(differing, 3))))
        return paired.normal(one.slope.value - other.slope.value, variance, evidence=differing)

    def _figure(self, place: int, key: str) -> Figure | None:
        # Not `cache`, whose hold on this object would keep each pair's copy of the rows until a collection.
        if (place, key) not in self._figures:
            self._figures[place, key] = self._work_out(place, key)
        return self._figures[place, key]

    def _work_out(self, place: int, key: str) -> Figure | None:
        tally, model = self.tally, self.tally.models[place]
        if key == "log_loss" and model.scores is not None:
            return figures.two_class_log_loss(tally, model)
        if tally.two_class:
            return None
        if key in (ranked := figures.of_rankings(tally, model, self.goal.top_k)):
            return ranked[key]()
        labels, actual, sample = self._labels
        found = figures.of_labels(tally, actual, labels[place], sample)
        return found[key]() if key in found else None

    def _retuned(self, a: int, b: int, metric: Metric) -> Test | None:
        if self.reports[a].has_one_class:  # shared rows on which no cut could be chosen
            return None
        if (a, b) not in self._retunings:
            self._retunings[a, b] = Retuning(self.tally, [self._ranged[a], self._ranged[b]])
        first, second = (metric.of(self.reports[i].trials[0].cells) for i in (a, b))
        return self._retunings[a, b].test(metric, first - second)

    @cached_property
    def _ranged(self) -> list[Ranged]:
        def ranged(i: int) -> Ranged:
            return Ranged.of(self.tally, self.tally.models[i], self.reports[i].threshold, self.goal)

        return side_by_side(ranged, range(len(self.reports)), self.tally.rows)

    @cached_property
    def _labels(self) -> _Labels:
        """By cell, or by row once any model is cut on its scores."""
        tally = self.tally
        if not any(report.threshold for report in self.reports):
            return _Labels([np.asarray(model.predicted) for model in tally.models], tally.actual, Sample.of(tally))
        labels: list[Ints] = [
            (model.scores < report.threshold.value).view(np.int8)
            if report.threshold and model.scores is not None
            else tally.by_row(np.asarray(model.predicted, dtype=np.int8))
            for model, report in zip(tally.models, self.reports, strict=True)
        ]
        return _Labels(labels, (~tally.row_is_positive).view(np.int8), Sample.by_row(tally))

    @cached_property
    def _aucs(self) -> list[float]:
        return [report.metrics.get("roc_auc", Estimate()).value or 0.0 for report in self.reports]

    @cached_property
    def _auc_spread(self) -> delong.Spread:
        return delong.spread(self.tally, self._aucs)

    def _delong(self, a: int, b: int) -> Test:
        covariance, by_subject = self._auc_spread
        variance = max(float(covariance[a, a] + covariance[b, b] - 2 * covariance[a, b]), 0.0)
        if by_subject is not None:
            variance = max(variance, _between_subjects(by_subject[a] - by_subject[b]))
        difference = self._aucs[a] - self._aucs[b]
        # A handful of rows can show no spread at all, which is not certainty.
        sample, is_positive = Sample.of(self.tally), self.tally.is_positive
        return paired.normal(difference, variance, evidence=min(map(sample.worth, (is_positive, ~is_positive))))


def _two_class(metric: Metric, first: Bools, second: Bools, is_positive: Bools, sample: Sample) -> Test:
    if sample.is_plain:
        size = None if sample.has_single_rows else sample.rows
        positives, negatives = (_pairs(first, second, side, size) for side in (is_positive, ~is_positive))
        return paired.test(metric, positives, negatives)
    return _rao_scott(metric, first, second, is_positive, sample)


def _rao_scott(metric: Metric, first: Bools, second: Bools, is_positive: Bools, sample: Sample) -> Test:
    """The eight joint cells are scaled to the independent rows that would vary as much (Rao and Scott)."""
    joint = 4 * (~is_positive).view(np.int8) + 2 * (~first).view(np.int8) + (~second).view(np.int8)
    cells = sample.totals(joint, 8).astype(float)
    slope = paired.slope(metric, cells)
    variance = _variance(sample, slope[joint])
    as_counted = float(cells @ (slope - np.average(slope, weights=cells)) ** 2)
    sides = {"positives": is_positive, "negatives": ~is_positive}
    concerned = sides.get(metric.among or "", np.ones(len(joint), dtype=bool))
    if variance > areas.NO_SPREAD:
        scale = as_counted / variance
    else:
        scale = sample.worth(concerned) * sample.repeats / float(sample.amounts[concerned].sum())
    scaled = (cells * scale).tolist()
    ends, p = paired.test(metric, tuple(scaled[:4]), tuple(scaled[4:]))
    # A few subjects that happen to agree show no spread, but are only a few tosses of a coin.
    return ends, max(p, 0.5 ** sample.worth(concerned & (first != second)))


def _variance(sample: Sample, influence: Floats) -> float:
    independent = replace(sample, subjects=None).variance(influence)
    if sample.subjects is None:
        return independent
    centred = (influence - np.average(influence, weights=sample.amounts)) / sample.repeats
    return max(independent, _between_subjects(sum_by(sample.subjects, sample.amounts * centred)))


def _between_subjects(influence: Floats) -> float:
    """Two models often differ mostly on a few subjects, which then leave few degrees of freedom (Satterthwaite)."""
    squares = np.square(influence)
    total = float(squares.sum())
    if total <= areas.NO_SPREAD:
        return total
    freedom = max(2 / float(np.square(squares / total).sum()), 3)
    return max(between_subjects(influence), total * float(student_factor(np.asarray(freedom + 1))))


def _pairs(first: Bools, second: Bools, among: Bools, size: Ints | None) -> paired.Pairs:
    def count(marked: Bools) -> int:
        return int(np.count_nonzero(marked) if size is None else size @ marked)

    both, by_first, by_second = count(first & second & among), count(first & among), count(second & among)
    return both, by_first - both, by_second - both, count(among) - by_first - by_second + both
