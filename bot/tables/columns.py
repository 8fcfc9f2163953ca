"""Which column is what, from names, values and agreement between columns."""

from dataclasses import dataclass, field

from bot.errors import InputError
from bot.limits import MAX_MODELS
from bot.request.request import TableOptions
from bot.tables import labels, names, predictions, score_columns, truth, weights
from bot.tables.names import Role
from bot.tables.profiles import Column, named
from bot.tables.score_columns import Scores


@dataclass(frozen=True)
class ModelColumns:
    predicted: Column | None = None
    scores: Scores | None = None

    @property
    def columns(self) -> list[Column]:
        return [*filter(None, [self.predicted]), *(self.scores.columns if self.scores else ())]


@dataclass(frozen=True)
class Roles:
    actual: Column
    models: list[ModelColumns]
    by: Column | None = None
    weight: Column | None = None  # in a table of counts, how many rows each line stands for
    passed_over: list[Column] = field(default_factory=list)  # columns that look like other models

    @property
    def predicted(self) -> list[Column]:
        return [model.predicted for model in self.models if model.predicted]

    @property
    def label_columns(self) -> list[Column]:
        return [self.actual, *self.predicted, *([self.by] if self.by else [])]

    @property
    def score_columns(self) -> list[Column]:
        return [column for model in self.models if model.scores for column in model.scores.columns]


def choose(columns: list[Column], asked: TableOptions) -> Roles:
    by = named(columns, "by", [asked.by])[0] if asked.by else None
    given, given_scores = named(columns, "predicted", asked.predicted), named(columns, "score", asked.score)
    free = [column for column in columns if column not in (by, *given, *given_scores)]
    actual = named(columns, "actual", [asked.actual])[0] if asked.actual else truth.find(free, given + given_scores)
    if asked.positive and not asked.actual:
        actual = truth.twin_with(labels.key(asked.positive), actual, free)
    if actual in given + given_scores:
        raise InputError("same_column", name=actual.name)
    if by in (actual, *given, *given_scores):
        raise InputError("by_is_used", name=asked.by)
    if not actual.counts:
        raise InputError("column_empty", name=actual.name)
    if actual.is_measurement:
        raise InputError("regression", name=actual.name)

    free = [column for column in free if column is not actual and column.hint.role is not Role.DERIVED]
    is_named = bool(given or given_scores)
    predicted, scored = _as_named(given, given_scores, actual) if is_named else _guessed(free, actual)
    quantities = [c for c in scored if not c.is_chance and c not in given_scores and c.hint.role is not Role.SCORE]
    if quantities and not predicted and actual.is_numeric and len(actual.counts) > 2:
        raise InputError("regression", name=quantities[0].name)
    if not predicted:
        score_columns.check_without_labels(scored, free, actual)

    scores = score_columns.group(scored, actual, asked.positive, named_by_user=is_named)
    models = [ModelColumns(*pair) for pair in score_columns.pair_up(predicted, scores, actual)]
    if len(models) > MAX_MODELS:
        raise InputError("too_many_models", most=MAX_MODELS)
    used = [column for model in models for column in model.columns]
    scores_used = [column for model in models if model.scores for column in model.scores.columns]
    weight = weights.find(columns, [actual, *used], scores_used, asked.count)
    if is_named:
        return Roles(actual, models, by, weight)
    by = by or _model_names([column for column in free if column not in used])
    passed_over = predictions.look_like_models([column for column in free if column is not by], actual, used)
    return Roles(actual, sorted(models, key=lambda model: model.columns[0].index), by, weight, passed_over)


def _as_named(given: list[Column], given_scores: list[Column], actual: Column) -> tuple[list[Column], list[Column]]:
    """The values decide whether a column is labels or scores, whichever option named it."""
    decided = [column for column in given if not predictions.holds_scores(column, actual)]
    decided += [column for column in given_scores if column.holds_labels]
    return decided, [column for column in given + given_scores if column not in decided]


def _guessed(free: list[Column], actual: Column) -> tuple[list[Column], list[Column]]:
    decided = predictions.by_name(free, actual)
    scored = score_columns.candidates([c for c in free if c not in decided], actual, has_labels=bool(decided))
    return (decided, scored) if decided or scored else predictions.without_names(free, actual)


def _model_names(free: list[Column]) -> Column | None:
    """Several models' rows, one under another, are told apart as groups."""
    found = (c for c in free if len(c.hint.words) <= 2 and c.hint.rest[:1] in names.MODEL_NAME and c.has_words)
    return next(
        (column for column in found if 1 < len(column.counts) <= MAX_MODELS and len(set(column.counts.values())) == 1),
        None,
    )
