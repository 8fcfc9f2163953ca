"""Where a model does worse than elsewhere."""

from typing import Literal

from pydantic import Field

from metrics.values import Frozen

Mistake = Literal["fnr", "fpr", "error_rate"]  # misses among positives, false alarms among negatives, or any mistake
Skipped = Literal["id", "text", "date", "commas", "derived", "constant", "too_many"]
MOST_PAIRED = 24  # columns


class ValueCondition(Frozen):
    column: str
    value: str | None  # None for a blank


class RangeCondition(Frozen):
    """From `low`, up to but not including `high`."""

    column: str
    low: float | None
    high: float | None


class HoursCondition(RangeCondition):
    """A range of the time of day."""

    unit: Literal["hour"] = "hour"


Condition = ValueCondition | RangeCondition | HoursCondition


class Slice(Frozen):
    conditions: list[Condition]
    metric: Mistake
    rows: int  # all that meet the conditions, of any class
    value: float
    rest: float
    # None where they could give one person away, and then both rates are rounded.
    mistakes: int | None = None
    all_mistakes: int | None = None
    share: float | None = None  # of all such mistakes, by weight


class Blind(Frozen):
    """A weak spot that the search could have missed: `share` of the cases, wrong at any rate up to `value`."""

    metric: Mistake
    share: float
    value: float
    overall: float


class Cause(Frozen):
    """Something that explains a poor score."""

    code: Literal["rare_class", "bad_cut", "weak_scores"]
    metric: str
    values: dict[str, float]


class Search(Frozen):
    """What a search for weak spots covered."""

    columns: list[str] = Field(default_factory=list)
    paired: list[str] = Field(default_factory=list)  # those that were also searched in pairs
    skipped: dict[str, Skipped] = Field(default_factory=dict)
    metrics: list[Mistake] = Field(default_factory=list)  # empty where no kind of mistake has enough cases
    blind: Blind | None = None
    causes: list[Cause] = Field(default_factory=list)
