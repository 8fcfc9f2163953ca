"""What a report adds for ordered classes, for several labels a row, and for a confidence in each answer."""

from typing import Literal

from pydantic import Field

from metrics.values import Amounts, Counts, Estimate, Frozen


class Grading(Frozen):
    order: list[str]  # from the lowest
    stated: bool  # the order was given; otherwise the classes are numbers, which may be only codes
    too_high: float  # shares of the rows
    too_low: float
    runs: Literal["high", "low"] | None  # on average, beyond chance
    off_scale: int  # rows whose prediction is no grade
    misses_are_near: bool = Field(exclude=True)


class SetSummary(Frozen):
    total: int | float = Field(exclude=True)  # the rows, or their weight
    counts: Counts | Amounts  # summed over the labels
    true_labels: float  # in an average row
    predicted_labels: float
    without_true_labels: int  # rows
    without_predicted_labels: int


class Handover(Frozen):
    """The model decides the rows whose confidence is at or above the cut, and a person the rest."""

    confidence: float
    decided: Estimate  # the share of rows
    accuracy: Estimate  # on those
    mistakes_handed_over: float  # their share of all its mistakes


class Deferral(Frozen):
    """Half of the rows chose the cuts, and every figure comes from the other half."""

    rows: int  # in that other half
    accuracy: Estimate  # if it decides them all
    helps: bool  # in the half that chose, it is right more often when it is surer, beyond chance
    target: float | None = None  # the bar on accuracy that the cut was chosen to meet
    unmet: float | None = None  # a bar on accuracy that no cut could be relied on to meet
    chosen: Handover
    others: list[Handover]
    is_from_chances: bool = Field(default=False, exclude=True)  # of two classes, and not a confidence of its own
