"""One model's report where no class is the positive one: many classes, ordered classes, or several labels a row."""

from collections.abc import Collection

from metrics.analyses import deferral
from metrics.goal import Goal, UnfitGoalError
from metrics.inference.sample import Sample
from metrics.measures import figures, label_sets, many_classes
from metrics.measures.figures import Figures
from metrics.measures.grades import Grades
from metrics.measures.label_sets import Matches
from metrics.measures.many_classes import Matrix
from metrics.report import ModelReport
from metrics.results.outputs import Deferral
from metrics.tally import SUBJECT, Ints, Model, Tally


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


def top_k_of(tallies: Collection[Tally], goal: Goal) -> int | None:
    """The k that was asked for, or else a usual one that every model with a ranking can give."""
    models = [model for tally in tallies for model in tally.models if not tally.two_class]
    depths = [depth for model in models if (depth := model.ranks)]
    if goal.top_k is None:
        return min(map(_usual_k, (model for model in models if model.ranks)), default=None)
    if not depths:
        raise UnfitGoalError("top_k_needs_ranking")
    if goal.top_k > min(depths):
        raise UnfitGoalError("top_k_too_large", most=min(depths), example=f"top-k={min(depths)}")
    return goal.top_k


def _usual_k(model: Model) -> int:
    if model.guesses:
        return model.guesses.count
    return 2 if model.ranks < 9 else 3 if model.ranks < 49 else 5


def when_to_trust(tally: Tally, model: Model, goal: Goal) -> Deferral | None:
    """Repeats with no subjects do not say which rows are one case, so no half of them is held out."""
    if model.confidence is None or model.predicted is None or (tally.repeats > 1 and SUBJECT not in tally.dimensions):
        return None
    is_right = tally.by_row(model.predicted == tally.actual)
    return deferral.of(model.confidence, is_right, Sample.by_row(tally), goal.require.get("accuracy"))


def _with(found: ModelReport, wanted: Figures) -> ModelReport:
    metrics, sizes = dict(found.metrics), dict(found.share_sizes)
    for key, work_out in wanted.items():
        figure = work_out()
        metrics[key] = figure.estimate
        sizes |= {key: figure.size} if figure.size else {}
    return found.model_copy(update={"metrics": metrics, "share_sizes": sizes})
