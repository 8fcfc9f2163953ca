"""Every metric that a model's kind of output allows, beyond two classes. Each is worked out when it is asked for."""

from collections.abc import Callable
from functools import partial

import numpy as np

from metrics.inference import means
from metrics.inference.means import Figure
from metrics.inference.sample import Sample
from metrics.measures import class_scores, grades, label_sets, many_classes
from metrics.measures.grades import Grades
from metrics.measures.label_sets import Matches
from metrics.measures.many_classes import Matrix
from metrics.tally import Ints, Model, Tally
from metrics.values import Estimate

Figures = dict[str, Callable[[], Figure]]


def of_matches(matches: Matches) -> Figures:
    return {key: partial(matches.figure, key) for key in label_sets.KEYS}


def of_grades(graded: Grades) -> Figures:
    return {key: partial(graded.figure, key) for key in grades.KEYS}


def of_labels(tally: Tally, actual: Ints, predicted: Ints, sample: Sample) -> Figures:
    """With a slope for each of these cells, so that two models line up."""
    if tally.sets:
        return of_matches(Matches(actual, predicted, sample, tally.sets, len(tally.classes)))
    matrix = Matrix(actual, predicted, sample, len(tally.classes))
    found: Figures = {key: partial(matrix.figure, key) for key in many_classes.KEYS}
    return found | (of_grades(Grades(matrix, tally.scale)) if tally.scale else {})


def of_rankings(tally: Tally, model: Model, top_k: int | None) -> Figures:
    """From a score for each class, or from ranked guesses."""
    found: Figures = {}
    if (guesses := model.guesses) and top_k and top_k <= guesses.count:
        found["top_k_accuracy"] = lambda: means.share(guesses.place < top_k, Sample.of(tally))
    if (scores := model.class_scores) is None:
        return found
    actual, sample = tally.by_row(tally.actual), Sample.by_row(tally)

    def log_loss() -> Figure:
        if not scores.are_chances:
            return Figure(Estimate(reason="not_chances"), sample)
        chances = scores.of(actual)
        floored = np.where(chances > 0, np.maximum(chances, np.finfo(float).eps), 0)  # as in scikit-learn
        return class_scores.log_loss(floored, sample, scores.values.shape[1])

    if top_k and not found:
        found["top_k_accuracy"] = partial(class_scores.top_k, scores, actual, sample, top_k)
    return found | {"roc_auc": partial(class_scores.macro_auc, scores, actual, sample), "log_loss": log_loss}


def two_class_log_loss(tally: Tally, model: Model) -> Figure:
    scores, sample = np.asarray(model.scores), Sample.by_row(tally)
    if scores.min() < 0 or scores.max() > 1:
        return Figure(Estimate(reason="not_chances"), sample)
    return class_scores.log_loss(np.where(tally.row_is_positive, scores, 1 - scores), sample, 2)
