"""Where scores are cut, where else they could be, and whether they are true as chances."""

from typing import Literal

from pydantic import Field

from metrics.measures.definitions import METRICS
from metrics.values import Amounts, Cells, Counts, Estimate, Frozen, Metrics, Sizes


class SafeCut(Frozen):
    """A cut that meets every target on new cases too, 19 times in 20."""

    threshold: float
    counts: Counts | Amounts  # in the sample, or expected at the real base rate if one was given
    metrics: Metrics  # at the real base rate, if one was given


class Threshold(Frozen):
    value: float
    rounded: float  # the shortest number that flags the same rows
    rule: Literal["default", "given", "top", "targets", "cost", "best"]
    maximised: str | None = None
    reached: bool = True
    held_out: Metrics | None = None  # at the real base rate, if one was given
    held_out_counts: Counts | Amounts | None = None
    most: int | None = None  # the rows that it was allowed to flag
    flagged: int | None = None  # under `top`, the cases that fit, whatever their weights
    assured: bool = False  # this very cut meets its targets on new cases too, 19 times in 20; else promise nothing
    safe: SafeCut | None = None  # for targets that are not assured; None if no cut can promise them on these rows
    own: Metrics | None = None  # what the model's own predictions, or its usual cut, reach on the targets
    own_misses: list[str] = Field(default_factory=list)  # the targets that `own` falls short of
    held_out_sizes: Sizes | None = Field(default=None, exclude=True)
    candidates: list[float] = Field(default=[], exclude=True, repr=False)  # cuts that another sample might have chosen

    @property
    def is_tuned(self) -> bool:
        """Whether the true labels of these rows chose it."""
        return self.maximised is not None


class Recommended(Frozen):
    """One cut to use, and what it would change. Counts are of the sample, or expected at the real base rate."""

    # "move": it beats the cut in use on `basis`, beyond chance. "try": it looks better. "keep": stay at the cut in use.
    action: Literal["move", "try", "keep"]
    basis: str  # the metric that it is best on, or "bar" for the cut that keeps the promise of `Goal.require`
    threshold: float | None  # None where the model's own predictions are to be kept
    counts: Counts | Amounts
    current: Counts | Amounts  # at the cut in use, or of the model's own predictions
    metrics: Metrics  # what to expect of it on new cases, allowing for its having been chosen here


class OperatingPoint(Frozen):
    metric: str
    target: float
    threshold: float
    counts: Counts | Amounts  # in the sample, or expected at the real base rate if one was given
    assured: bool = False  # it meets its target on new cases too, 19 times in 20

    @property
    def shares(self) -> dict[str, float]:
        """Recall, the share of cases flagged, and the share of flags that are wrong."""
        c = self.counts.cells
        recall, wrong = c.tp / c.positives if c.positives else 0.0, c.fp / c.flagged if c.flagged else 0.0
        return {"recall": recall, "share_flagged": c.flagged / c.total, "share_wrong": wrong}


class CalibrationBin(Frozen):
    rows: int
    said: float
    happened: Estimate


class Calibration(Frozen):
    verdict: Literal["close", "off", "unsure"]
    worst: CalibrationBin
    bins: list[CalibrationBin]


class Curve(Frozen):
    """A few hundred exact points of the curve, for drawing. No reported number comes from them."""

    thresholds: list[float]
    tp: list[float]
    fp: list[float]

    def along(self, key: str) -> list[float]:
        """A metric at each point. The first point flags everyone."""
        return [
            METRICS[key].of(Cells(tp=tp, fp=fp, fn=self.tp[0] - tp, tn=self.fp[0] - fp))
            for tp, fp in zip(self.tp, self.fp, strict=True)
        ]
