"""How a model did from period to period."""

from datetime import date
from typing import Literal

from pydantic import Field

from metrics.results.parts import PartReport
from metrics.values import Estimate, Frozen

Length = Literal["day", "week", "month", "quarter", "year"]
PERIOD = "period"  # the name of a tally's dimension
BASE_RATE = "base_rate"


class Period(PartReport):
    start: date | None = None
    unfinished: bool = False
    base_rate: Estimate | None = None  # of two classes, the share of positives


class Stretch(Period):
    """Periods in a row, taken together. It is named after the first."""

    last: str


class Change(Frozen):
    at: str  # the first period after it
    metric: str
    before: float  # since the metric's previous change, if there was one
    after: float  # until its next
    label: str | None = None  # of many classes, the one that the metric is about
    earliest: str  # `at` could as well be any period from this one
    latest: str  # to this one


class Shift(Frozen):
    """A change in the mix of classes, which moves some scores even if the model stays as it was."""

    change: Change
    moved: str  # precision, or of many classes accuracy
    before: float | None
    after: float | None


class Course(Frozen):
    """One metric's changes, in date order, and where they leave it beside where it began."""

    changes: list[Change]
    outcome: Literal["worse", "better", "back"]


class Trend(Frozen):
    length: Length | None = None  # None where the periods have no dates
    periods: list[Period]
    # "mixed": one kind of mistake has grown and another shrunk. "recovered" and "relapsed": it is back where it began.
    outcome: Literal["worse", "better", "mixed", "recovered", "relapsed", "steady", "one_period"] = "steady"
    change: Change | None = None  # the one in the model that most explains the outcome
    courses: list[Course] = Field(default_factory=list)  # the clearest first
    shift: Shift | None = None
    could_hide: dict[str, float] = Field(default_factory=dict)  # if steady, how much worse the last period may be
    skipped: int = 0  # periods with no rows, between the first and the last
    unfinished_on: date | None = None
    # Every period in order. One with too few people to show alone is joined to its neighbours.
    lines: list[Stretch] = Field(default_factory=list)
    stretches: list[Stretch] = Field(default=[], exclude=True)  # a few, which cover every line
    since_change: dict[str, Stretch] = Field(default={}, exclude=True)  # by what changed, the rows since it last did
