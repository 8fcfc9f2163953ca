"""The shape of a result. Values are unrounded fractions, and nothing is NaN or infinite."""

from typing import Any, Literal

from pydantic import Field

from metrics.goal import Goal
from metrics.inference.bounds import Trial
from metrics.measures.definitions import METRICS, direction
from metrics.results.listing import Listing
from metrics.results.outputs import Deferral, Grading, SetSummary
from metrics.results.parts import GroupReport, PartReport
from metrics.results.slices import Search, Slice
from metrics.results.trend import Trend
from metrics.values import Amounts, Cells, Counts, Estimate, Frozen, Rates, Sizes

Metrics = dict[str, Estimate]
Outcome = Literal["passes", "fails", "cannot_tell"]
CasesOf = Literal["positive", "negative", "case", "subject"]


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


class ClassReport(Frozen):
    name: str
    rows: int
    hits: int | None = None  # None where it is not known, or not a number of rows
    metrics: Metrics


class Confusion(Frozen):
    actual: str
    predicted: str
    rows: int
    share: float | None = Field(default=None, exclude=True)  # of the actual class, by weight


class FoldReport(PartReport):
    repeat: str | None = None


class FoldSpread(Frozen):
    """A metric over the folds in which it is defined."""

    folds: int
    mean: float
    sd: float
    lowest: float
    highest: float


class CrossValidation(Frozen):
    folds: int  # over all repeats
    repeats: int
    auc_folds: int  # how many folds ROC AUC and average precision are averaged over; 0 if they are pooled
    spread: dict[str, FoldSpread]  # empty where folds are too small to have results of their own


class Sampling(Frozen):
    """Why rows are not simply independent cases."""

    weighted: bool
    repeats: int
    subjects: int | None
    sizes: Sizes | None = Field(default=None, exclude=True)
    units: dict[str, int] = Field(default={}, exclude=True)  # the subjects, or else the cases, behind each of the sizes


class Training(Frozen):
    rows: int
    metric: str
    result: Estimate


class ModelReport(Frozen):
    name: str
    classes: list[str]
    rows: int = 0  # real rows, whatever their weights
    sampling: Sampling | None = None
    matrix: list[list[int | float]] | None = None  # actual by row; it holds what `counts` would
    counts: Counts | Amounts | None = None
    hits: int | float | None = None  # the sum of the diagonal, or the exact matches
    rates: Rates | None = None
    metrics: Metrics
    as_printed: list[str] | None = None  # of a printed summary, the metrics that rest on its rounded figures
    per_class: list[ClassReport] | None = None
    confusions: list[Confusion] | None = None
    top_k: int | None = None  # the k of `top_k_accuracy`
    grading: Grading | None = None
    label_sets: SetSummary | None = None  # with several labels a row, `classes` are the labels
    deferral: Deferral | None = None
    break_even: BreakEven | None = None
    costs: Costs | None = None
    at_prevalence: AtPrevalence | None = None
    threshold: Threshold | None = None
    operating_points: list[OperatingPoint] | None = None
    recommended: Recommended | None = None
    calibration: Calibration | None = None
    groups: list[GroupReport] | None = None
    slices: list[Slice] | None = None  # empty where a search found none
    search: Search | None = None
    trend: Trend | None = None
    folds: list[FoldReport] | None = None
    cross_validation: CrossValidation | None = None
    training: Training | None = None
    curve: Curve | None = Field(default=None, exclude=True)
    share_sizes: dict[str, float] = Field(
        default={}, exclude=True
    )  # the independent rows behind shares beyond accuracy

    def in_use(self, key: str | None) -> Estimate:
        """A metric at the real base rate if that is known, else in the sample. Empty if there is no such metric."""
        real = self.at_prevalence.metrics if self.at_prevalence else {}
        return real.get(key or "") or self.metrics.get(key or "") or Estimate()

    def to_expect(self, key: str | None) -> Estimate:
        """The figure to headline: as `in_use`, but for a tuned cut on rows that did not choose it."""
        held_out = self.threshold.held_out if self.threshold else None
        return (held_out or {}).get(key or "") or self.in_use(key)

    @property
    def sizes(self) -> Sizes | None:
        return self.sampling.sizes if self.sampling else None

    @property
    def trials(self) -> list[Trial]:
        """What a verdict has to hold on: the counts, and for a tuned cut the held-out ones as well."""
        found = [Trial.of(self.counts.cells, self.sizes)] if self.counts else []
        if self.threshold and self.threshold.held_out_counts:
            found.append(Trial.of(self.threshold.held_out_counts.cells, self.threshold.held_out_sizes))
        return found

    @property
    def is_weighted(self) -> bool:
        return bool(self.sampling and self.sampling.weighted)

    @property
    def class_totals(self) -> list[float]:
        """The cases of each class, or their weight."""
        return [sum(row) for row in self.matrix] if self.matrix else [each.rows for each in self.per_class or ()]

    @property
    def has_one_class(self) -> bool:
        return not self.label_sets and sum(map(bool, self.class_totals)) == 1

    @property
    def total(self) -> float:
        """The cases in the matrix, or their weight."""
        return self.label_sets.total if self.label_sets else sum(self.class_totals)

    @property
    def is_graded(self) -> bool:
        """Whether its classes were said to have an order."""
        return bool(self.grading and self.grading.stated)

    @property
    def share_positive(self) -> float | None:
        return self.class_totals[0] / self.total if self.counts else None


class Trade(Frozen):
    """A kind of mistake that the model which is ahead makes more often than its rival, beyond chance."""

    metric: Literal["fpr", "fnr"]
    model: str  # the one that is ahead
    value: float
    rival_value: float
    times: float | None  # as often as the rival; None if the rival makes none


class Comparison(Frozen):
    a: str
    b: str
    metric: str
    paired: bool
    paired_by: Literal["rows", "folds"] | None = None
    rows: int | None = None  # those that both judged, on which the difference is taken
    difference: float | None = None  # a minus b; None where either is undefined
    low: float | None = None
    high: float | None = None
    p: float | None = None
    p_adjusted: float | None = None  # by Holm's method, over all pairs; the verdict comes from this
    winner: str | None = None
    reason: str | None = None  # the code of the reason why there is no test
    undefined_for: str | None = None  # the model whose metric has no value
    trade: Trade | None = None

    @property
    def ahead(self) -> str | None:
        """The model that did better, by chance or not."""
        if not self.difference:
            return None
        return self.a if self.difference * direction(self.metric) > 0 else self.b

    def lead_of(self, name: str) -> Estimate:
        """How far this model is ahead, so that a positive number is always in its favour."""
        sign = direction(self.metric) * (1 if name == self.a else -1)
        if self.difference is None or self.low is None or self.high is None:
            return Estimate(value=None if self.difference is None else sign * self.difference, reason=self.reason)
        low, high = sorted((sign * self.low, sign * self.high))
        return Estimate(value=sign * self.difference, low=low, high=high)


class Finding(Frozen):
    code: str
    severity: int
    model: str
    values: dict[str, Any]
    text: str | None = None  # for the caller to fill in


class Lead(Frozen):
    key: str
    partner: str | None
    basis: str  # the code of the reason why this metric leads
    group_metrics: list[str] = Field(default=[], exclude=True)  # the shares on which groups are compared


class Advice(Frozen):
    use_case: str | None
    lead: str
    partner: str | None
    basis: str
    group_metrics: list[str] = Field(default=[], exclude=True)
    compared_on: str | None = None
    standings: Metrics | None = None  # each model on what it is compared on, or each task on its lead
    tasks: dict[str, Lead] | None = None  # where the models are not rivals, the lead of each, weakest first
    ranking: list[str]  # tasks stay in the order given
    set_aside: list[str]  # models that cannot win, whatever their score; a finding says why
    findings: list[Finding]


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


class Rows(Frozen):
    used: int
    left_out: int = 0


class Report(Frozen):
    goal: Goal
    rows: Rows
    models: list[ModelReport]
    comparisons: list[Comparison]
    advice: Advice
    verdict: Verdict | None = None  # None with no bar
    listing: Listing | None = None

    @property
    def ranked(self) -> list[ModelReport]:
        return sorted(self.models, key=lambda model: self.advice.ranking.index(model.name))

    def of_task(self, name: str) -> "Report":
        """One task, as if it had been scored alone."""
        model, lead = next(each for each in self.models if each.name == name), (self.advice.tasks or {})[name]
        advice = Advice(
            use_case=self.advice.use_case,
            lead=lead.key,
            partner=lead.partner,
            basis=lead.basis,
            group_metrics=lead.group_metrics,
            ranking=[name],
            set_aside=[],
            findings=[each for each in self.advice.findings if each.model == name],
        )
        verdict = None
        if self.verdict and (outcome := self.verdict.models.get(name)):
            checks = [each for each in self.verdict.checks if each.model == name]
            verdict = Verdict(outcome=outcome, checks=checks, models={name: outcome}, model=name)
        rows = Rows(used=model.rows)
        return Report(goal=self.goal, rows=rows, models=[model], comparisons=[], advice=advice, verdict=verdict)
