"""Whether a model meets a bar."""

from typing import Literal

from pydantic import Field

from metrics.values import Frozen

Outcome = Literal["passes", "fails", "cannot_tell"]


CasesOf = Literal["positive", "negative", "case", "subject"]


class Check(Frozen):
    """One model against one bar. Against a baseline, the figures are its lead, and `target` is minus the margin."""

    model: str
    metric: str
    target: float
    outcome: Outcome
    value: float | None = None
    low: float | None = None  # the one-sided bounds that decided, which are not those of the 95% interval
    high: float | None = None
    baseline: str | None = None
    more_cases: int | None = None  # about how many would settle it; None if it is settled, or too close ever to be
    cases_of: CasesOf = "case"
    unanswered: float | None = None  # it would pass, but for this share of cases on which the model gave no answer
    since: str | None = None  # the metric has changed over time, so only the rows from this period on were judged
    held_out: bool = False  # the cut was tuned, so it was judged on rows that did not choose the cut
    reason: str | None = None  # the code of the reason why there is no value or no bounds


class Verdict(Frozen):
    """Rivals pass if one of them meets every bar, and fail if all fail. Tasks pass if all do, and fail if one does."""

    outcome: Outcome
    checks: list[Check]
    models: dict[str, Outcome] = Field(default_factory=dict)  # over all of each one's checks
    model: str | None = None  # the one that decides the outcome
