"""Where a model does worse than elsewhere."""

from metrics.values import Frozen


class ValueCondition(Frozen):
    column: str
    value: str


class RangeCondition(Frozen):
    column: str
    low: float | None
    high: float | None


class Slice(Frozen):
    conditions: list[ValueCondition | RangeCondition]
    metric: str
    rows: int
    value: float
    rest: float
