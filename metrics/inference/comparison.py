"""Ranking models, and saying whether the differences between them are more than noise."""

import math
from collections import Counter
from collections.abc import Collection
from itertools import combinations
from statistics import fmean

from metrics.analyses.decisions import cost_per_case
from metrics.inference.corrected_t import corrected_t
from metrics.inference.intervals import ALPHA, Ends, Z, two_sided_p, weighted_sum
from metrics.inference.meetings import Meet, Retuned, Test
from metrics.measures.definitions import METRICS, Metric, direction
from metrics.records import Struct, replace
from metrics.report import ModelReport
from metrics.results.comparison import Comparison, Trade
from metrics.results.sampling import FoldReport
from metrics.values import Estimate

ROUNDING = 1e-13  # sums of weights, and means over folds, can differ by this and still be level


class Contest(Struct, frozen=True):
    models: list[ModelReport]
    meet: Meet
    key: str
    cost: tuple[float, float] | None = None
    prevalence: float | None = None

    @property
    def metric(self) -> Metric | None:
        """None for a metric that does not come from the four counts."""
        found = cost_per_case(self.cost) if self.key == "cost" and self.cost else METRICS.get(self.key)
        return found and found.at(self.prevalence)

    def estimate(self, result: ModelReport | FoldReport) -> Estimate:
        needs_cells = self.key == "cost" or self.prevalence
        if not (needs_cells and result.counts and (metric := self.metric)):
            if isinstance(result, ModelReport):
                return result.in_use(self.key)
            return result.metrics.get(self.key, Estimate())
        cells = result.counts.cells
        if metric.prevalence and not (cells.positives and cells.negatives):
            return Estimate(reason="no_negatives" if cells.positives else "no_positives")
        return metric.estimate(cells, result.sizes)

    def merit(self, model: ModelReport) -> float:
        value = self.estimate(model).value
        return float("-inf") if value is None else value * direction(self.key)

    def face_to_face(self, a: int, b: int) -> tuple[ModelReport, ModelReport]:
        """Two models on the rows that both judged, in the order asked for."""
        meeting = self.meet(min(a, b), max(a, b))
        return (meeting.first, meeting.second) if a < b else (meeting.second, meeting.first)

    def ranking(self, comparisons: list[Comparison], set_aside: Collection[str]) -> list[str]:
        """By how many rivals each trails. Its own score only breaks ties, since it may come from easier rows."""
        trails: Counter[str] = Counter()
        for pair in comparisons:
            if pair.ahead and (pair.a in set_aside) == (pair.b in set_aside):
                trails[pair.b if pair.ahead == pair.a else pair.a] += 1

        def place(model: ModelReport) -> tuple[bool, bool, int, float]:
            return model.name in set_aside, self.estimate(model).value is None, trails[model.name], -self.merit(model)

        return [model.name for model in sorted(self.models, key=place)]

    def comparisons(self, set_aside: Collection[str] = ()) -> list[Comparison]:
        """Every pair, with Holm's correction over all of them. A model that is set aside cannot win."""
        found = [self.compare(a, b) for a, b in combinations(range(len(self.models)), 2)]
        for i, adjusted in _holm({i: each.p for i, each in enumerate(found) if each.p is not None}).items():
            wins = adjusted < ALPHA and found[i].ahead not in set_aside
            found[i] = found[i].model_copy(update={"p_adjusted": adjusted, "winner": found[i].ahead if wins else None})
        return found

    def trade(self, ahead: int, rival: int) -> Trade | None:
        """The kind of mistake that the one ahead makes more often than its rival, beyond chance."""
        results = self.face_to_face(ahead, rival)
        for key in ("fpr", "fnr") if all(each.counts for each in results) else ():
            own, other = (each.metrics[key].value for each in results)
            if own is None or other is None or own <= other:
                continue
            p = replace(self, key=key).compare(ahead, rival).p
            if p is not None and p < ALPHA:
                found = {"value": own, "rival_value": other, "times": own / other if other else None}
                return Trade.model_validate({"metric": key, "model": self.models[ahead].name, **found})
        return None

    def compare(self, a: int, b: int) -> Comparison:
        """One pair with no correction and no winner, the earlier model first."""
        a, b = sorted((a, b))
        meeting = self.meet(a, b)
        first, second = self.estimate(meeting.first), self.estimate(meeting.second)
        shared = meeting.first.rows if meeting.test else None
        pair = Comparison(a=self.models[a].name, b=self.models[b].name, metric=self.key, paired=False, rows=shared)
        if first.value is None or second.value is None:
            undefined = {"undefined_for": pair.b if second.value is None else pair.a}
            return pair.model_copy(update=undefined | {"reason": second.reason or first.reason})
        difference = 0.0 if math.isclose(first.value, second.value, rel_tol=ROUNDING) else first.value - second.value
        if meeting.test and (test := meeting.test(self.key, self.metric)):
            return _tested(pair, difference, test, "rows")
        if self.metric and any(map(is_tuned, (meeting.first, meeting.second))):
            first = _retuned(self.metric, first, meeting.retuned[0])
            second = _retuned(self.metric, second, meeting.retuned[1])
            if meeting.test:  # the draws had too few cases to work with
                return pair.model_copy(update={"difference": difference, "reason": "no_interval"})
        elif not meeting.test and (by_fold := self._by_fold(meeting.first, meeting.second)):
            return _tested(pair, *by_fold, "folds")
        if first.low is None or second.low is None:
            return pair.model_copy(update={"difference": difference, "reason": "no_interval"})
        return _tested(pair, difference, unpaired(first, second), None)

    def _by_fold(self, first: ModelReport, second: ModelReport) -> tuple[float, Test] | None:
        """The mean difference and its test, if both have the same folds and the metric is defined in all of them."""
        own, other = ({(f.repeat, f.name, f.rows): f for f in model.folds or ()} for model in (first, second))
        if not first.cross_validation or not own or own.keys() != other.keys():
            return None
        values = [(self.estimate(own[fold]).value, self.estimate(other[fold]).value) for fold in own]
        differences = [a - b for a, b in values if a is not None and b is not None]
        if len(differences) < len(values):
            return None
        test = corrected_t(differences, len(differences) / first.cross_validation.repeats)
        mean = fmean(differences)
        return (mean if abs(mean) > ROUNDING else 0.0, test) if test else None


def _holm(p_values: dict[int, float]) -> dict[int, float]:
    adjusted, highest = {}, 0.0
    for rank, key in enumerate(sorted(p_values, key=lambda key: p_values[key])):
        highest = max(highest, min(1.0, p_values[key] * (len(p_values) - rank)))
        adjusted[key] = highest
    return adjusted


def unpaired(first: Estimate, second: Estimate) -> Test:
    """Newcombe's hybrid interval, and the p-value that it implies, so that the two cannot disagree."""
    a, b = ((e.value or 0.0, e.low or 0.0, e.high or 0.0) for e in (first, second))
    ends = weighted_sum([(1, a), (-1, b)])
    return ends, implied_p(a[0] - b[0], ends)


def implied_p(difference: float, ends: Ends) -> float:
    towards_zero = difference - ends[0] if difference > 0 else ends[1] - difference
    return two_sided_p(Z * difference / towards_zero) if towards_zero else 1.0


def is_tuned(model: ModelReport) -> bool:
    return bool(model.threshold and model.threshold.is_tuned)


def _retuned(metric: Metric, found: Estimate, retuned: Retuned | None) -> Estimate:
    """Widened to allow for the choice of its cut."""
    if retuned is None or found.value is None or found.low is None or found.high is None:
        return found
    if (ends := retuned(metric, found.value)) is None:
        return Estimate(value=found.value)
    return Estimate.within(found.value, (min(ends[0], found.low), max(ends[1], found.high)))


def _tested(pair: Comparison, difference: float, test: Test, paired_by: str | None) -> Comparison:
    (low, high), p = test
    found = {"difference": difference, "low": min(low, difference), "high": max(high, difference), "p": p}
    return pair.model_copy(update=found | {"paired": paired_by is not None, "paired_by": paired_by})
