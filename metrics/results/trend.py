"""How a model did from period to period."""

from metrics.results.parts import PartReport
from metrics.values import Frozen


class Change(Frozen):
    at: str  # the first period after it
    metric: str
    before: float
    after: float


class Trend(Frozen):
    periods: list[PartReport]
    change: Change | None = None
