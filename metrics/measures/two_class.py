"""Four counts, or two rates, to one model's report."""

from collections.abc import Sequence
from decimal import Decimal

from metrics.analyses import decisions
from metrics.goal import Goal, UnfitGoalError
from metrics.measures.definitions import NEED_BASE_RATE, estimates
from metrics.report import ModelReport
from metrics.results.cuts import Threshold
from metrics.results.sampling import Sampling
from metrics.values import Amounts, Cells, Counts, Estimate, Rates

CLASSES = ("positive", "negative")


def from_counts(
    name: str,
    counts: Counts | Amounts,
    goal: Goal,
    classes: Sequence[str] = CLASSES,
    threshold: Threshold | None = None,
    sampling: Sampling | None = None,
) -> ModelReport:
    cells = counts.cells
    both_classes = cells.positives and cells.negatives
    if goal.prevalence is not None and not both_classes:
        raise UnfitGoalError("prevalence_needs_both_classes")
    report = ModelReport(
        name=name,
        classes=list(classes),
        rows=round(cells.total),
        sampling=sampling,
        matrix=[[cells.tp, cells.fn], [cells.fp, cells.tn]],
        counts=counts,
        threshold=threshold,
        hits=cells.tp + cells.tn,
        metrics=estimates(cells, sizes=sampling.sizes if sampling else None),
    )
    return _with_decisions(report, cells, goal)


def from_rates(name: str, rates: Rates, goal: Goal) -> ModelReport:
    if goal.prevalence is None and goal.cost:
        raise UnfitGoalError("cost_needs_prevalence")
    found = estimates(rates.cells, prevalence=goal.prevalence, counted=False)
    if goal.prevalence is None:
        found |= {key: Estimate(reason="no_base_rate") for key in NEED_BASE_RATE}
    report = ModelReport(name=name, classes=list(CLASSES), rates=rates, metrics=found)
    if goal.prevalence is None:
        return report
    return _with_decisions(report, rates.cells, goal)


def against_the_rest(matrix: Sequence[Sequence[float]], at: int) -> tuple[float, float, float]:
    """TP, FP and FN, with one of many classes as the positive one."""
    hits = matrix[at][at]
    return hits, sum(row[at] for row in matrix) - hits, sum(matrix[at]) - hits


def ranked_pairs(model: ModelReport) -> Decimal | None:
    """Mann and Whitney's U, of which ROC AUC is the share. None where AUC is weighted, or an average of folds."""
    auc, folds = model.in_use("roc_auc").value, model.cross_validation
    if auc is None or not isinstance(model.counts, Counts) or (folds and folds.auc_folds):
        return None
    cells = model.counts.cells
    return Decimal(round(2 * auc * cells.positives * cells.negatives)) / 2


def _with_decisions(report: ModelReport, cells: Cells, goal: Goal) -> ModelReport:
    # Costs depend on how common positives are, so the real base rate replaces the sample's where it is known.
    added: dict[str, object] = {}
    if cells.positives and cells.negatives:
        added["break_even"] = decisions.break_even(cells, goal.prevalence, report.trials)
    if goal.cost:
        added["costs"] = decisions.costs(cells, goal.cost, goal.prevalence, report.trials)
    if goal.prevalence is not None:
        added["at_prevalence"] = decisions.at_prevalence(
            cells, goal.prevalence, report.sizes, counted=report.counts is not None
        )
    return report.model_copy(update=added)
