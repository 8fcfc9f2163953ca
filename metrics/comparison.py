"""Ranking models, and saying whether the differences between them are more than noise."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

from metrics.decisions import cost_per_case
from metrics.definitions import METRICS, Metric, direction
from metrics.goal import Goal
from metrics.intervals import ALPHA, Ends, Z, two_sided_p, weighted_sum
from metrics.report import Comparison, ModelReport
from metrics.values import Estimate

# How far a model's balanced accuracy may trail a rival's before its lead counts as bought.
BALANCE_GIVEN_UP = 0.125
NEAR_CHANCE = 0.525

PairedTest = Callable[[int, int, str, Metric | None], tuple[Ends, float] | None]


@dataclass(frozen=True)
class Contest:
    models: list[ModelReport]
    key: str
    goal: Goal

    @property
    def metric(self) -> Metric | None:
        if self.key == "cost" and self.goal.cost:
            return cost_per_case(self.goal.cost, self.goal.prevalence)
        return METRICS.get(self.key)

    def estimate(self, model: ModelReport) -> Estimate:
        if self.key == "cost" and self.metric and model.counts:
            return self.metric.estimate(model.counts.cells)
        return model.metrics.get(self.key, Estimate())

    def merit(self, model: ModelReport) -> float:
        value = self.estimate(model).value
        return float("-inf") if value is None else value * direction(self.key)

    def gave_up_for(self, model: ModelReport) -> ModelReport | None:
        """The sounder rival that `model` outscores only by giving up the other kind of mistake."""
        if self.key not in METRICS or (balance := _balance(model)) is None:
            return None
        margin = BALANCE_GIVEN_UP if balance > NEAR_CHANCE else NEAR_CHANCE - 0.5
        rivals = [m for m in self.models if self.merit(m) < self.merit(model) and (_balance(m) or 0) > balance + margin]
        return max(rivals, key=self.merit, default=None)

    def ranking(self) -> list[str]:
        ranked = sorted(self.models, key=lambda m: (self.gave_up_for(m) is not None, -self.merit(m)))
        return [model.name for model in ranked]

    def comparisons(self, paired: PairedTest) -> list[Comparison]:
        """Every pair, with Holm's correction over all of them."""
        pairs = list(combinations(range(len(self.models)), 2))
        found = [self._compare(a, b, paired) for a, b in pairs]
        tested = sorted((each.p, i) for i, each in enumerate(found) if each.p is not None)
        adjusted = 0.0
        for rank, (p, i) in enumerate(tested):
            adjusted = max(adjusted, min(1.0, p * (len(tested) - rank)))
            ahead = max((self.models[side] for side in pairs[i]), key=self.merit)
            wins = adjusted < ALPHA and found[i].difference and not self.gave_up_for(ahead)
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


def _balance(model: ModelReport) -> float | None:
    return model.metrics.get("balanced_accuracy", Estimate()).value


def _unpaired(first: Estimate, second: Estimate) -> tuple[Ends, float]:
    """Newcombe's hybrid interval, and the p-value that it implies, so that the two cannot disagree."""
    a, b = ((e.value or 0.0, e.low or 0.0, e.high or 0.0) for e in (first, second))
    low, high = weighted_sum([(1, a), (-1, b)])
    difference = a[0] - b[0]
    towards_zero = difference - low if difference > 0 else high - difference
    return (low, high), two_sided_p(Z * difference / towards_zero) if towards_zero else 1.0
