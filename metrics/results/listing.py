"""How many rows of one kind were listed. The rows themselves are never part of a report."""

from typing import Literal

from pydantic import Field

from metrics.values import Estimate, Frozen

Listed = Literal["mistakes", "misses", "false_alarms", "flagged"]
SHARE_OF_A_COHORT = 0.1  # of a table's rows. Fewer with no outcome may be mere gaps in the truth.


class NoOutcome(Frozen):
    """The list is of rows whose outcome is not known yet, so it says nothing about how good the model is."""

    rows: int  # those that it was drawn from
    threshold: float | None  # None where the model's own labels chose
    tied: int = 0  # rows that share the score at which `top` ran out, and so all stay out
    expected: Estimate | None = None  # how many of the listed rows are likely to be positive


class Listing(Frozen):
    kind: Listed
    total: int
    model: str | None = None
    no_outcome: NoOutcome | None = None
    is_ranked: bool = Field(default=False, exclude=True)  # by confidence, and otherwise in the file's order
    passed_over: int = Field(default=0, exclude=True)  # rows with no outcome, where those with one were listed
