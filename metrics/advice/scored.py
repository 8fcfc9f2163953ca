"""One model as the advice rules see it."""

import math

from metrics.goal import Goal
from metrics.measures.definitions import NEED_BASE_RATE
from metrics.records import Struct
from metrics.report import ModelReport
from metrics.results.advice import Lead
from metrics.values import Cells, Estimate


class Scored(Struct, frozen=True):
    model: ModelReport
    goal: Goal
    lead: Lead
    among: int = 1  # how many models or tasks the report holds

    @property
    def cells(self) -> Cells | None:
        source = self.model.counts or self.model.rates
        return source.cells if source else None

    @property
    def class_sizes(self) -> list[int]:
        """The cases of each class that occurs, whatever their weights."""
        if self.model.counts:
            return [size for size in (self.units("positives"), self.units("negatives")) if size]
        repeats = self.model.sampling.repeats if self.model.sampling else 1
        return [math.ceil(each.rows / repeats) for each in self.model.per_class or ()]

    def units(self, of: str) -> int:
        """The subjects that have rows of this kind, or else the cases."""
        if self.model.sampling:
            return self.model.sampling.units[of]
        return int(getattr(self.model.counts.cells, of)) if self.model.counts else self.model.rows

    def metric(self, key: str | None) -> Estimate:
        """At the real base rate if one was given, and for a tuned cut on rows that did not choose it."""
        return self.model.to_expect(key)

    def bounds(self, key: str | None) -> tuple[float, float, float] | None:
        """The value and its ends, or None if it is undefined. Stated rates are taken at their word."""
        found = self.metric(key)
        if found.value is None:
            return None
        if found.low is None or found.high is None:
            return found.value, found.value, found.value
        return found.value, found.low, found.high

    def is_at_rate(self, key: str | None) -> bool:
        return self.goal.prevalence is not None and key in NEED_BASE_RATE
