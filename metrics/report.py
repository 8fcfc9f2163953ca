"""The shape of a result. Values are unrounded fractions, and nothing is NaN or infinite."""

from typing import Any, Literal

from pydantic import Field

from metrics.values import Counts, Estimate, Frozen, Rates

Metrics = dict[str, Estimate]


class BreakEven(Frozen):
    """The ratios of miss cost to false-alarm cost at which the model beats flagging everyone and nobody."""

    low: float | None  # None is unbounded: it catches nothing, so flagging nobody is never worse
    high: float | None  # None is unbounded: it misses nothing, so flagging everyone is never better
    exists: bool


class Costs(Frozen):
    """Total costs over `cases` cases."""

    cases: int
    model: float
    held_out: float | None = None  # the model again, on rows that did not choose its cut
    flag_everyone: float
    flag_nobody: float
    cheapest: Literal["model", "flag_everyone", "flag_nobody"]


class AtPrevalence(Frozen):
    prevalence: float
    metrics: Metrics
    counts: Counts  # what to expect in a round number of cases


class Threshold(Frozen):
    value: float
    rounded: float  # the shortest number that flags the same rows
    rule: Literal["default", "given", "top", "targets", "cost", "best"]
    maximised: str | None = None
    reached: bool = True
    held_out: Metrics | None = None  # at the real base rate, if one was given
    held_out_counts: Counts | None = None


class OperatingPoint(Frozen):
    metric: str
    target: float
    threshold: float
    counts: Counts  # in the sample, or expected at the real base rate if one was given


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
    tp: list[int]
    fp: list[int]


class ClassReport(Frozen):
    name: str
    rows: int
    metrics: Metrics


class Confusion(Frozen):
    actual: str
    predicted: str
    rows: int


class GroupReport(Frozen):
    name: str
    rows: int
    pooled: int = 0  # how many small groups were put together to make this one
    counts: Counts | None = None
    metrics: Metrics


class ModelReport(Frozen):
    name: str
    classes: list[str]
    matrix: list[list[int]] | None = None  # actual by row
    counts: Counts | None = None
    rates: Rates | None = None
    metrics: Metrics
    per_class: list[ClassReport] | None = None
    confusions: list[Confusion] | None = None
    break_even: BreakEven | None = None
    costs: Costs | None = None
    at_prevalence: AtPrevalence | None = None
    threshold: Threshold | None = None
    operating_points: list[OperatingPoint] | None = None
    calibration: Calibration | None = None
    groups: list[GroupReport] | None = None
    curve: Curve | None = Field(default=None, exclude=True)

    def in_use(self, key: str | None) -> Estimate:
        """A metric at the real base rate if that is known, else in the sample. Empty if there is no such metric."""
        real = self.at_prevalence.metrics if self.at_prevalence else {}
        return real.get(key or "") or self.metrics.get(key or "") or Estimate()

    @property
    def rows(self) -> int:
        return sum(map(sum, self.matrix or ()))


class Comparison(Frozen):
    a: str
    b: str
    metric: str
    paired: bool
    difference: float | None = None  # a minus b; None where either is undefined
    low: float | None = None
    high: float | None = None
    p: float | None = None
    p_adjusted: float | None = None  # by Holm's method, over all pairs; the verdict comes from this
    winner: str | None = None


class Finding(Frozen):
    code: str
    severity: int
    model: str
    values: dict[str, Any]
    text: str | None = None  # for the caller to fill in


class Advice(Frozen):
    use_case: str | None
    lead: str
    partner: str | None
    basis: str  # the code of the reason why this metric leads
    compared_on: str | None = None
    ranking: list[str]
    set_aside: list[str]  # models that cannot win, whatever their score; a finding says why
    findings: list[Finding]


class Rows(Frozen):
    used: int
    left_out: int = 0


class Report(Frozen):
    rows: Rows
    models: list[ModelReport]
    comparisons: list[Comparison]
    advice: Advice

    @property
    def ranked(self) -> list[ModelReport]:
        return sorted(self.models, key=lambda model: self.advice.ranking.index(model.name))
