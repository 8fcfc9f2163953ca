"""Four counts, or two rates, to one model's report."""

from collections.abc import Sequence

from metrics import decisions
from metrics.definitions import METRICS, estimates, estimates_at
from metrics.goal import Goal, UnfitGoalError
from metrics.report import ModelReport
from metrics.values import Cells, Counts, Estimate, Rates

CLASSES = ("positive", "negative")


def from_counts(name: str, counts: Counts, goal: Goal, classes: Sequence[str] = CLASSES) -> ModelReport:
    cells = counts.cells
    both_classes = cells.positives and cells.negatives
    if goal.prevalence is not None and not both_classes:
        raise UnfitGoalError("prevalence_needs_both_classes")
    report = ModelReport(
        name=name,
        classes=list(classes),
        matrix=[[counts.tp, counts.fn], [counts.fp, counts.tn]],
        counts=counts,
        metrics=estimates(cells),
    )
    return _with_decisions(report, cells, goal, cells.total)


def from_rates(name: str, rates: Rates, goal: Goal) -> ModelReport:
    if goal.prevalence is None and goal.cost:
        raise UnfitGoalError("cost_needs_prevalence")
    found = estimates_at(rates.cells, goal.prevalence, counted=False)
    if goal.prevalence is None:
        found |= {key: Estimate(reason="no_base_rate") for key, metric in METRICS.items() if metric.needs_base_rate}
    report = ModelReport(name=name, classes=list(CLASSES), rates=rates, metrics=found)
    if goal.prevalence is None:
        return report
    return _with_decisions(report, rates.cells, goal, decisions.population(goal.prevalence))


def _with_decisions(report: ModelReport, cells: Cells, goal: Goal, cases: int) -> ModelReport:
    # Costs depend on how common positives are, so the real base rate replaces the sample's where it is known.
    real = cells.at_prevalence(goal.prevalence)
    added: dict[str, object] = {}
    if cells.positives and cells.negatives:
        added["break_even"] = decisions.break_even(real)
    if goal.cost:
        added["costs"] = decisions.costs(real, goal.cost, cases)
    if goal.prevalence is not None:
        added["at_prevalence"] = decisions.at_prevalence(cells, goal.prevalence, counted=report.counts is not None)
    return report.model_copy(update=added)
