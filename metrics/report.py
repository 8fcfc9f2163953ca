"""The shape of a result. Values are unrounded fractions, and nothing is NaN or infinite."""

from pydantic import Field

from metrics.goal import Goal
from metrics.inference.bounds import Trial
from metrics.results.advice import Advice
from metrics.results.comparison import Comparison
from metrics.results.costs import AtPrevalence, BreakEven, Costs
from metrics.results.cuts import Calibration, Curve, OperatingPoint, Recommended, Threshold
from metrics.results.listing import Listing
from metrics.results.outputs import Deferral, Grading, SetSummary
from metrics.results.parts import GroupReport
from metrics.results.sampling import CrossValidation, FoldReport, Sampling, Training
from metrics.results.slices import Search, Slice
from metrics.results.trend import Trend
from metrics.results.verdict import Verdict
from metrics.values import Amounts, Counts, Estimate, Frozen, Metrics, Rates, Sizes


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
