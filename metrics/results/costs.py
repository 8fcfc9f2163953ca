"""What a model's mistakes cost, and how it would do at the real base rate."""

from typing import Literal

from metrics.values import Counts, Frozen, Metrics


class BreakEven(Frozen):
    """The ratios of miss cost to false-alarm cost at which the model beats flagging everyone and nobody."""

    low: float | None  # None is unbounded: it catches nothing, so flagging nobody is never worse
    high: float | None  # None is unbounded: it misses nothing, so flagging everyone is never better
    exists: bool
    sure: bool = False  # whether there are enough cases to state it, or to state that none exists
    sure_low: float | None = None  # if it is sure and exists, the narrower range to state, which allows for chance
    sure_high: float | None = None  # None is unbounded, which only rates with no counts can be


class Costs(Frozen):
    """Total costs over `cases` cases, or over that much weight."""

    cases: int | float
    model: float
    held_out: float | None = None  # the model again, on rows that did not choose its cut
    flag_everyone: float
    flag_nobody: float
    cheapest: Literal["model", "flag_everyone", "flag_nobody", "cannot_tell"]
    low: float | None = None  # the interval of the model's total; of `held_out`, if there is one
    high: float | None = None


class AtPrevalence(Frozen):
    prevalence: float
    metrics: Metrics
    counts: Counts  # what to expect in a round number of cases
