"""One model's report where no class is the positive one: many classes, ordered classes, or several labels a row."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from metrics import subsets
from metrics.goal import Goal, UnfitGoalError
from metrics.inference.intervals import Z
from metrics.inference.sample import Sample
from metrics.measures import figures, label_sets, many_classes
from metrics.measures.figures import Figures
from metrics.measures.grades import Grades
from metrics.measures.label_sets import Matches
from metrics.measures.many_classes import Matrix
from metrics.report import ModelReport
from metrics.tally import Ints, Model, Tally
from metrics.values import Estimate, Metrics

SET_KEYS_OF_A_PART = ("exact_match", "micro_precision", "micro_recall", "micro_f1", "macro_f1")
CLASSES_ALWAYS_RANKED = 30


def of_labels(name: str, tally: Tally, predicted: Ints) -> ModelReport:
    sample = Sample.of(tally)
    if tally.sets:
        matches = Matches(tally.actual, predicted, sample, tally.sets, len(tally.classes))
        return _with(label_sets.report(name, tally, matches), figures.of_matches(matches))
    matrix = Matrix.of(tally.actual, predicted, sample, len(tally.classes))
    found = many_classes.report(name, tally, matrix)
    if tally.scale is None:
        return found
    grades = Grades(matrix, tally.scale)
    found = _with(found, figures.of_grades(grades))
    return found.model_copy(update={"grading": grades.grading(found.metrics)})


def with_rankings(found: ModelReport, tally: Tally, model: Model, top_k: int | None) -> ModelReport:
    """Adds what a score for each class, or ranked guesses, can tell."""
    ranked = figures.of_rankings(tally, model, top_k)
    return _with(found, ranked).model_copy(update={"top_k": top_k if "top_k_accuracy" in ranked else None})


def of_part(tally: Tally, actual: Ints, predicted: Ints, sample: Sample, keys: Sequence[str]) -> dict[str, Any]:
    """The fields of a group's, a fold's or a period's report. Grades and label sets bring their own `keys`."""
    if tally.sets:
        matches = Matches(actual, predicted, sample, tally.sets, len(tally.classes))
        metrics, sizes = _worked_out({key: partial(matches.figure, key) for key in SET_KEYS_OF_A_PART})
        sizes |= _as_a_share("micro_f1", metrics["micro_f1"])
        return {"rows": int(sample.rows.sum()), "sizes": None, "metrics": metrics, "share_sizes": sizes}
    matrix = Matrix.of(actual, predicted, sample, len(tally.classes))
    metrics, sizes = _worked_out(figures.of_grades(Grades(matrix, tally.scale)) if tally.scale else {})
    metrics = {key: matrix.estimate(key) for key in keys} | metrics
    return {"rows": matrix.rows, "sizes": matrix.sizes, "metrics": metrics, "share_sizes": sizes}


def _as_a_share(key: str, found: Estimate) -> dict[str, float]:
    """The rows that would give Wilson's interval its further end, so that groups are compared as on any share."""
    if (value := found.value) is None or found.low is None or found.high is None or not found.width:
        return {}
    end = found.low if value > 0.5 else found.high
    return {key: Z**2 * end * (1 - end) / (value - end) ** 2}


def ranked_in(tally: Tally, goal: Goal, cells: Ints) -> tuple[Metrics, dict[str, float]]:
    """What the one model's ranking adds on some cells. Macro AUC takes a sort a class, so it has to be asked for."""
    if not any(model.ranks for model in tally.models):
        return {}, {}
    own = subsets.of_cells(tally, list(tally.models), cells)
    ranked = figures.of_rankings(own, own.models[0], goal.top_k)
    is_cheap = len(tally.classes) <= CLASSES_ALWAYS_RANKED or goal.lead == "roc_auc"
    return _worked_out({key: each for key, each in ranked.items() if is_cheap or key != "roc_auc"})


def top_k_of(tallies: Collection[Tally], goal: Goal) -> int | None:
    """The k that was asked for, or else a usual one that every model with a ranking can give."""
    depths = [0 if tally.two_class else model.ranks for tally in tallies for model in tally.models]
    if goal.top_k is None:
        return min((_usual_k(each, tally) for tally in tallies for each in tally.models if each.ranks), default=None)
    if not min(depths, default=0):
        raise UnfitGoalError("top_k_needs_ranking")
    if goal.top_k > min(depths):
        raise UnfitGoalError("top_k_too_large", most=min(depths), example=f"top-k={min(depths)}")
    return goal.top_k


def _usual_k(model: Model, tally: Tally) -> int:
    """Guesses that run through every class always hold the truth, so their number is no k."""
    if model.guesses and model.guesses.count < len(tally.classes):
        return model.guesses.count
    classes = model.guesses.count if model.guesses else model.ranks + 1
    return 2 if classes < 10 else 3 if classes < 50 else 5


def _with(found: ModelReport, wanted: Figures) -> ModelReport:
    metrics, sizes = _worked_out(wanted)
    return found.model_copy(update={"metrics": found.metrics | metrics, "share_sizes": found.share_sizes | sizes})


def _worked_out(wanted: Figures) -> tuple[Metrics, dict[str, float]]:
    """The estimates, and the independent rows behind those that are shares."""
    metrics: Metrics = {}
    sizes: dict[str, float] = {}
    for key, work_out in wanted.items():
        figure = work_out()
        metrics[key] = figure.estimate
        sizes |= {key: figure.size} if figure.size else {}
    return metrics, sizes
