"""Ranking models, and saying whether the differences between them are more than noise."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import combinations

from metrics.analyses.decisions import cost_per_case
from metrics.inference.intervals import ALPHA, Ends, Z, two_sided_p, weighted_sum
from metrics.measures.definitions import METRICS, Metric, direction
from metrics.report import Comparison, ModelReport
from metrics.values import Estimate

PairedTest = Callable[[int, int, str, Metric | None], tuple[Ends, float] | None]


@dataclass(frozen=True)
class Contest:
    models: list[ModelReport]
    key: str
    cost: tuple[float, float] | None = None
    prevalence: float | None = None

    @property
    def metric(self) -> Metric | None:
        """None for a metric that does not come from the four counts."""
        found = cost_per_case(self.cost) if self.key == "cost" and self.cost else METRICS.get(self.key)
        return found and found.at(self.prevalence)

    def estimate(self, model: ModelReport) -> Estimate:
        if model.counts and (self.key == "cost" or self.prevalence) and (metric := self.metric):
            return metric.estimate(model.counts.cells)
        return model.in_use(self.key)

    def merit(self, model: ModelReport) -> float:
        value = self.estimate(model).value
        return float("-inf") if value is None else value * direction(self.key)

    def ranking(self, set_aside: Collection[str]) -> list[str]:
        ranked = sorted(self.models, key=lambda model: (model.name in set_aside, -self.merit(model)))
        return [model.name for model in ranked]

    def comparisons(self, paired: PairedTest, set_aside: Collection[str] = ()) -> list[Comparison]:
        """Every pair, with Holm's correction over all of them. A model that is set aside cannot win."""
        pairs = list(combinations(range(len(self.models)), 2))
        found = [self._compare(a, b, paired) for a, b in pairs]
        tested = sorted((each.p, i) for i, each in enumerate(found) if each.p is not None)
        adjusted = 0.0
        for rank, (p, i) in enumerate(tested):
            adjusted = max(adjusted, min(1.0, p * (len(tested) - rank)))
            ahead = max((self.models[side] for side in pairs[i]), key=self.merit)
            wins = adjusted < ALPHA and found[i].difference and ahead.name not in set_aside
            found[i] = found[i].model_copy(update={"p_adjusted": adjusted, "winner": ahead.name if wins else None})
        return found

    def _compare(self, a: int, b: int, paired: PairedTest) -> Comparison:
        first, second = self.estimate(self.models[a]), self.estimate(self.models[b])
        pair = Comparison(a=self.models[a].name, b=self.models[b].name, metric=self.key, paired=False)
        if first.value is None or second.value is None:
            return pair
        difference = first.value - second.value
        on_same_rows = paired(a, b, self.key, self.metric)
        (low, high), p = on_same_rows or _unpaired(first, second)
        ends = {"low": min(low, difference), "high": max(high, difference)}
        return pair.model_copy(update={"paired": bool(on_same_rows), "difference": difference, "p": p, **ends})


def _unpaired(first: Estimate, second: Estimate) -> tuple[Ends, float]:
    """Newcombe's hybrid interval, and the p-value that it implies, so that the two cannot disagree."""
    a, b = ((e.value or 0.0, e.low or 0.0, e.high or 0.0) for e in (first, second))
    low, high = weighted_sum([(1, a), (-1, b)])
    difference = a[0] - b[0]
    towards_zero = difference - low if difference > 0 else high - difference
    return (low, high), two_sided_p(Z * difference / towards_zero) if towards_zero else 1.0
