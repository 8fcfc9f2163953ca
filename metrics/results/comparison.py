"""One model against another."""

from typing import Literal

from metrics.measures.definitions import direction
from metrics.values import Estimate, Frozen


class Trade(Frozen):
    """A kind of mistake that the model which is ahead makes more often than its rival, beyond chance."""

    metric: Literal["fpr", "fnr"]
    model: str  # the one that is ahead
    value: float
    rival_value: float
    times: float | None  # as often as the rival; None if the rival makes none


class Comparison(Frozen):
    a: str
    b: str
    metric: str
    paired: bool
    paired_by: Literal["rows", "folds"] | None = None
    rows: int | None = None  # those that both judged, on which the difference is taken
    difference: float | None = None  # a minus b; None where either is undefined
    low: float | None = None
    high: float | None = None
    p: float | None = None
    p_adjusted: float | None = None  # by Holm's method, over all pairs; the verdict comes from this
    winner: str | None = None
    reason: str | None = None  # the code of the reason why there is no test
    undefined_for: str | None = None  # the model whose metric has no value
    trade: Trade | None = None

    @property
    def ahead(self) -> str | None:
        """The model that did better, by chance or not."""
        if not self.difference:
            return None
        return self.a if self.difference * direction(self.metric) > 0 else self.b

    def lead_of(self, name: str) -> Estimate:
        """How far this model is ahead, so that a positive number is always in its favour."""
        sign = direction(self.metric) * (1 if name == self.a else -1)
        if self.difference is None or self.low is None or self.high is None:
            return Estimate(value=None if self.difference is None else sign * self.difference, reason=self.reason)
        low, high = sorted((sign * self.low, sign * self.high))
        return Estimate(value=sign * self.difference, low=low, high=high)
