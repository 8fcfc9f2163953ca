"""Which column is the truth and which are predictions, from names, values and agreement between columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.errors import InputError
from bot.limits import MAX_MODELS
from bot.request import Columns
from bot.tables import names, score_columns
from bot.tables.names import Role
from bot.tables.profiles import Column, named, which
from bot.tables.score_columns import Scores

ROWS_TO_RULE_OUT_LUCK = 30
MOST_COLUMNS_PAIRED = 100
LEAST_AGREEMENT = 0.2  # Cohen's kappa


@dataclass(frozen=True)
class ModelColumns:
    predicted: Column | None = None
    scores: Scores | None = None


@dataclass(frozen=True)
class Roles:
    actual: Column
    models: list[ModelColumns]
    by: Column | None = None
    weight: Column | None = None  # in a table of counts, how many rows each line stands for

    @property
    def predicted(self) -> list[Column]:
        return [model.predicted for model in self.models if model.predicted]

    @property
    def label_columns(self) -> list[Column]:
        return [self.actual, *self.predicted, *([self.by] if self.by else [])]

    @property
    def score_columns(self) -> list[Column]:
        return [column for model in self.models if model.scores for column in model.scores.columns]


def choose(columns: list[Column], asked: Columns) -> Roles:
    by = named(columns, "by", [asked.by])[0] if asked.by else None
    given = named(columns, "predicted", asked.predicted)
    given_scores = named(columns, "score", asked.score)
    free = [c for c in columns if c not in (by, *given, *given_scores) and c.hint.role is not Role.DERIVED]
    actual = named(columns, "actual", [asked.actual])[0] if asked.actual else _truth(free, given + given_scores)
    if actual in given + given_scores:
        raise InputError("same_column", name=actual.name)
    if by in (actual, *given, *given_scores):
        raise InputError("by_is_used", name=asked.by)
    if not actual.counts:
        raise InputError("column_empty", name=actual.name)
    if actual.is_measurement:
        raise InputError("regression", name=actual.name)

    free = [column for column in free if column is not actual]
    if given or given_scores:
        predicted = [c for c in given if not _holds_scores(c, actual)] + [c for c in given_scores if _holds_labels(c)]
        scored = [c for c in given + given_scores if c not in predicted]
    else:
        predicted = _predictions(free, actual)
        scored = score_columns.candidates([c for c in free if c not in predicted], actual, has_labels=bool(predicted))
        if not predicted and not scored:
            predicted, scored = _unnamed_models(free, actual)
    quantities = [c for c in scored if not c.is_chance and c not in given_scores and c.hint.role is not Role.SCORE]
    if quantities and not predicted and actual.is_numeric and len(actual.counts) > 2:
        raise InputError("regression", name=quantities[0].name)

    scores = score_columns.group(scored, actual, asked.positive, named_by_user=bool(given or given_scores))
    models = [ModelColumns(*pair) for pair in score_columns.pair_up(predicted, scores, actual)]
    if len(models) > MAX_MODELS:
        raise InputError("too_many_models", most=MAX_MODELS)
    if not (given or given_scores):
        models.sort(key=lambda m: m.predicted.index if m.predicted else m.scores.columns[0].index if m.scores else 0)
    return Roles(actual, models, by, None if scores else _weight(columns))


def _truth(free: list[Column], given: list[Column]) -> Column:
    outputs = given or [c for c in free if c.hint.role in (Role.PREDICTED, Role.SCORE)]
    predictions = [c for c in outputs if not c.has_fractions and (c.hint.role is not Role.SCORE or _holds_labels(c))]
    predictions = [c for c in predictions if c.could_be_labels or not c.is_numeric or c.hint.role is Role.PREDICTED]
    by_role = {role: [c for c in free if c.hint.role is role] for role in (Role.ACTUAL, Role.LABEL)}
    for role, candidates in by_role.items():
        candidates = [c for c in candidates if c.could_be_labels or any(map(c.fits, predictions))]
        if role is Role.LABEL:
            # A target's own name, as in Prediction (churn), beats a general word such as class.
            if targets := [c for c in free if any(_is_named_in(c, p) and c.fits(p) for p in predictions)]:
                return _one_of(targets)
            if predictions and any(c.fits(p) and c.has_words for c in free for p in predictions if c not in outputs):
                candidates = [c for c in candidates if any(map(c.fits, predictions))]
            if not predictions and (cut := next((c for c in candidates if _is_cut_from(c, outputs)), None)):
                return _truth_beside([c for c in free if c is not cut and c not in outputs], [cut], ask_about=[cut])
        if candidates:
            return _one_of([c for c in candidates if any(map(c.fits, predictions))] or candidates)
    if unusable := by_role[Role.ACTUAL] or [
        column for column in by_role[Role.LABEL] if column.is_numeric or not column.counts
    ]:
        return unusable[0]  # refused later, with the reason
    return _truth_beside([c for c in free if c not in outputs], predictions, scores=outputs)


def _one_of(candidates: list[Column]) -> Column:
    """Copies of the truth are interchangeable. Columns that differ need a question."""
    first = candidates[0]
    if all(first.copies(c) and (c.keys == first.keys or not c.fits(first)) for c in candidates):
        return max(candidates, key=lambda column: column.has_words)
    raise which("which_actual", "actual", candidates)


def _truth_beside(
    others: list[Column], predictions: list[Column], *, scores: Sequence[Column] = (), ask_about: Sequence[Column] = ()
) -> Column:
    """With no name to go by, the truth is the one column that has the predictions' labels and tends to agree."""
    usable = [c for c in others if c.could_be_labels]
    if predictions:
        guess = predictions[0]
        candidates = sorted((c for c in usable if c.fits(guess)), key=lambda c: -c.kappa(guess))
        only = candidates[0] if len(candidates) == 1 else None
        if only and only.keys != guess.keys and (only.has_words or only.kappa(guess) >= LEAST_AGREEMENT):
            return only
        # The same number of classes under other names may be the truth too.
        candidates = candidates or [c for c in usable if len(c.counts) == len(guess.counts) > 1]
    else:
        paired = [
            c
            for c in usable[:MOST_COLUMNS_PAIRED]
            if any(c.fits(d) for d in usable[:MOST_COLUMNS_PAIRED] if d is not c)
        ]
        two_valued = sorted((c for c in usable if len(c.counts) <= 3), key=lambda c: (c.has_words, len(c.counts)))
        candidates = two_valued if scores else paired or usable
        measured = scores or [c for c in others if c.has_fractions]
        if len(candidates) == len(usable) == 1 and len(measured) == 1 and not _is_cut_from(candidates[0], measured):
            return candidates[0]
        if not scores and len(candidates) + len(measured) < 2:
            candidates = []
    if choices := [*candidates, *ask_about]:
        raise which("which_actual", "actual", choices)
    raise InputError(
        "no_truth", known=[column.name for column in sorted({*others, *predictions, *scores}, key=lambda c: c.index)]
    )


def _is_named_in(column: Column, prediction: Column) -> bool:
    return column is not prediction and bool(prediction.hint.rest) and column.hint.words == prediction.hint.rest


def _is_cut_from(column: Column, scores: Sequence[Column]) -> bool:
    """Whether a column is a model's own label: its score cut at 0.5, or the class that a confidence is about."""
    if len(column.values) < ROWS_TO_RULE_OUT_LUCK:
        return False
    for score in scores:
        if score.is_chance and score.has_fractions:
            sides = {pair for pair in zip(column.keys, score.numbers > 0.5, strict=True) if pair[0] is not None}
            if np.nanmin(score.numbers) >= 0.5 or len(sides) == len(column.counts) == 2:
                return True
    return False


def _holds_scores(column: Column, actual: Column) -> bool:
    if not column.is_numeric or (actual.has_fractions and column.fits(actual)):
        return False
    return column.has_fractions or (
        len(actual.counts) <= 2 and len(column.counts) > 4 and column.share_within(actual) < 0.8
    )


def _holds_labels(column: Column) -> bool:
    return not column.has_fractions and (set(column.counts) <= {"0", "1"} or not column.is_numeric)


def _predictions(free: list[Column], actual: Column) -> list[Column]:
    by_name = [c for c in free if c.hint.role is Role.PREDICTED and c.counts and not _holds_scores(c, actual)]
    if by_name:
        fitting = [c for c in by_name if c.fits(actual) or (c.could_be_labels and c.share_within(actual) >= 0.5)]
        # Another model in other words must lead to a question. A mere twin in other words adds nothing.
        unlike = [c for c in by_name if c not in fitting and len(c.counts) == len(actual.counts)]
        return fitting + [c for c in unlike if not any(map(c.copies, fitting))] if fitting else by_name[:1]

    def could_be(column: Column) -> bool:
        if column.hint.role is Role.SCORE:
            return bool(column.counts) and set(column.counts) <= {"0", "1"} and not column.has_fractions
        if column.hint.role is Role.LABEL:  # never pair two copies of the truth
            return column.fits(actual) and column.keys != actual.keys
        return column.hint.role is Role.OUTPUT and not column.has_fractions and column.fits(actual)

    found = [column for column in free if could_be(column)]
    return [column for column in found if column.hint.role is not Role.LABEL] or found


def _unnamed_models(free: list[Column], actual: Column) -> tuple[list[Column], list[Column]]:
    """Label columns and score columns, where no name says that they are."""
    free = [c for c in free if c.hint.role is not Role.ACTUAL and not (c.hint.role is Role.LABEL and c.copies(actual))]
    fitting = [c for c in free if c.could_be_labels and c.fits(actual) and not c.has_fractions]
    chances = [c for c in free if c.is_chance and c.has_fractions]
    if len(fitting) == 1 and fitting[0].keys != actual.keys:
        if actual.has_words or len(free) <= 2 or fitting[0].kappa(actual) >= 2 * LEAST_AGREEMENT:
            return fitting, []
    elif fitting and actual.has_words and all(c.keys != actual.keys for c in fitting):
        return fitting, []
    if not fitting and len(free) == len(chances) == 1:
        return [], chances
    if renamed := [c for c in free if c.hint.role is Role.OUTPUT and c.could_be_labels and not fitting]:
        return renamed[:1], []
    alike = [c for c in free if len(c.counts) == len(actual.counts) > 1]
    likely = fitting + chances or [c for c in free if c.has_fractions and c not in alike] + alike
    if likely:
        raise which("which_predicted", "predicted", likely)
    raise InputError("no_prediction", actual=actual.name)


def _weight(columns: list[Column]) -> Column | None:
    """A column of counts, where every line is a different combination of a few values."""
    weight = next((c for c in columns if len(c.hint.words) == 1 and c.hint.says(names.COUNT)), None)
    if weight is None or not all(key.isdecimal() for key in weight.counts):
        return None
    others = [c for c in columns if c is not weight and not c.name.startswith("#") and not c.has_fractions]
    lines = list(zip(*(column.keys for column in others), strict=True))
    has_identifier = len(lines) > 3 and any(len(column.counts) == len(lines) for column in others)
    return weight if len(set(lines)) == len(lines) and not has_identifier else None
