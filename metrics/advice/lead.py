"""Which metric leads, which stands beside it, and why."""

from metrics.goal import Goal, UnfitGoalError
from metrics.measures.definitions import GRADED_METRICS, MEASURES, METRICS, is_a_share
from metrics.report import ModelReport
from metrics.results.advice import Lead
from metrics.values import Cells

RARE_SHARE = 0.2
LOPSIDED_RATIO = 2
SLIGHT_SHARE = 0.01

_USUAL_PARTNER = {
    "recall": "precision",
    "fnr": "precision",
    "precision": "recall",
    "specificity": "recall",
    "fpr": "recall",
    "npv": "specificity",
    "f1": "mcc",
}
OVER_ALL_CLASSES = {
    "precision": "macro_precision",
    "recall": "macro_recall",
    "f1": "macro_f1",
    "balanced_accuracy": "macro_recall",
}
_OVER_ALL_LABELS = {
    "accuracy": "exact_match",
    "precision": "micro_precision",
    "recall": "micro_recall",
    "f1": "micro_f1",
}


def key_for(model: ModelReport, asked: str) -> str:
    """What a metric of two classes stands for in a result of another kind."""
    meant = _OVER_ALL_LABELS if model.label_sets else OVER_ALL_CLASSES if model.per_class is not None else {}
    return meant.get(asked, asked)


def lacking(model: ModelReport, key: str) -> UnfitGoalError:
    """Why a result has no such metric."""
    if model.label_sets:
        return UnfitGoalError("metric_needs_one_label")
    is_of_one_class = model.per_class is not None and key == "average_precision"
    return UnfitGoalError("needs_two_classes" if is_of_one_class else MEASURES[key].needs)


def choose(models: list[ModelReport], goal: Goal, *, rivals: bool = True) -> Lead:
    lead = _choose(models, goal, rivals=rivals)
    return lead.model_copy(update={"group_metrics": _group_metrics(models[0], lead)})


def _stated(models: list[ModelReport], goal: Goal) -> Lead | None:
    """A use case's usual metric gives way to an order or a top k, and where many classes lack it."""
    many = models[0].per_class is not None
    if not goal.lead or (goal.lead_is_usual and (goal.top_k or models[0].is_graded)):
        return None
    key = key_for(models[0], goal.lead)
    if all(key in model.metrics for model in models):
        return _lead(key, "stated", None if many else goal.partner or _USUAL_PARTNER.get(key))
    if many and goal.lead_is_usual:
        return None
    raise lacking(next(model for model in models if key not in model.metrics), key)


def _choose(models: list[ModelReport], goal: Goal, *, rivals: bool) -> Lead:
    if stated := _stated(models, goal):
        return stated
    if models[0].per_class is not None:
        return _of_outputs(models, goal) or _of_many_classes(models)
    has_only_scores = all(model.threshold and model.curve for model in models)
    if rivals and len(models) > 1 and has_only_scores and not (goal.cut.is_set or goal.cost):
        return _lead("roc_auc", "roc_auc")
    # A result with one class says nothing of which metric suits the others.
    return _of_two_classes([model for model in models if not model.has_one_class] or models, goal)


def _lead(key: str, basis: str, partner: str | None = None) -> Lead:
    return Lead(key=key, partner=partner, basis=basis)


def _of_outputs(models: list[ModelReport], goal: Goal) -> Lead | None:
    """For what is more than one class a row with no order."""
    if goal.top_k and all(model.top_k for model in models):
        return _lead("top_k_accuracy", "top_k")
    if all(model.is_graded for model in models):
        return _lead("quadratic_kappa", "ordered", "within_one")
    return _lead("micro_f1", "label_sets", "exact_match") if models[0].label_sets else None


def _of_many_classes(models: list[ModelReport]) -> Lead:
    if all(len(model.classes) == 2 for model in models):
        return _lead("macro_f1", "no_positive" if all(model.matrix for model in models) else "both_classes")
    totals = [[total for total in model.class_totals if total] for model in models]
    if any(min(sizes) * LOPSIDED_RATIO < sum(sizes) / len(sizes) for sizes in totals):
        return _lead("macro_f1", "uneven_classes")
    return _lead("accuracy", "even_classes")


def _of_two_classes(models: list[ModelReport], goal: Goal) -> Lead:
    if rates := models[0].rates:
        if goal.prevalence is None:
            return _lead("balanced_accuracy", "rates_only")
        tables = [rates.cells.at_prevalence(goal.prevalence)]
    else:
        tables = [model.counts.cells.at_prevalence(goal.prevalence) for model in models if model.counts]
    if not all(cells.positives and cells.negatives for cells in tables):
        return _lead("accuracy", "one_class")
    if any(min(cells.positives, cells.negatives) < RARE_SHARE * cells.total for cells in tables):
        return _lead("f1", "rare_class", "mcc")
    return _lead("f1", "lopsided", "mcc") if any(map(_is_lopsided, tables)) else _lead("accuracy", "symmetric")


def contested(models: list[ModelReport], goal: Goal, lead: Lead) -> str:
    """What several models are ranked on."""
    if goal.cost:
        return "cost"
    if goal.lead_is_usual and not goal.cut.is_set and all(m.threshold and m.threshold.is_tuned for m in models):
        return "roc_auc"  # nobody asked for these cuts, and chance moves them too far to rank on
    return against_baseline(models, goal, lead)


def against_baseline(models: list[ModelReport], goal: Goal, lead: Lead) -> str:
    """What a margin is in points of, which a cost cannot be."""
    if goal.cut.targets and all(model.threshold for model in models):
        # Every model was cut to meet the same target, so they can differ only in what it leaves free.
        return "precision" if list(goal.cut.targets) == ["recall"] else "recall"
    return lead.key


def _group_metrics(model: ModelReport, lead: Lead) -> list[str]:
    """The shares on which groups are compared: each kind of mistake, and the lead where it adds a third."""
    if model.label_sets:
        return ["exact_match", "micro_f1"]
    if model.counts is None:
        is_graded = model.is_graded or lead.key in GRADED_METRICS
        return [*(["top_k_accuracy"] if lead.key == "top_k_accuracy" else ["within_one"] * is_graded), "accuracy"]
    stated_share = lead.basis == "stated" and is_a_share(lead.key)
    extra = [lead.key] if stated_share and METRICS[lead.key].needs_base_rate and not model.at_prevalence else []
    return [*extra, *(["fnr", "fpr"] if lead.key in ("recall", "fnr") else ["fpr", "fnr"])]


def _is_lopsided(cells: Cells) -> bool:
    fewer, more = sorted((cells.fp, cells.fn))
    slack = max(SLIGHT_SHARE * cells.total, 1 if isinstance(cells.total, int) else 0)
    return bool(more >= LOPSIDED_RATIO * fewer and more - fewer > slack)
