"""Choosing each model's column of labels and its scores, once the truth is known."""

from collections.abc import Collection, Sequence
from typing import NoReturn

import numpy as np

from bot.errors import InputError
from bot.limits import MAX_MODELS
from bot.request import options
from bot.request.request import TableOptions
from bot.tables.columns import names
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import FEW_VALUES, Column, in_order, without
from bot.tables.columns.units import without_unit
from bot.tables.plan import ModelColumns, Plan
from bot.tables.roles import evidence, scores
from bot.tables.roles.clues.labels import LabelClues, holds_scores
from bot.tables.roles.clues.scores import ScoreClues
from bot.tables.roles.decision import LIKELY, SURE, Candidate, best_first, settle, sure, weigh, with_at_least
from bot.tables.roles.renamed_scores import new_names
from metrics.records import replace


def with_named(
    plan: Plan, free: list[Column], as_labels: list[Column], as_scores: list[Column], positive: str | None
) -> Plan:
    """The values decide whether a column is labels or scores, whichever option named it."""
    predicted = [column for column in as_labels if not holds_scores(column, plan.actual)]
    predicted += [column for column in as_scores if column.holds_labels]
    scored = without(as_labels + as_scores, predicted)
    if not predicted and any(map(_is_confidence, scored)):  # which means nothing without the predictions beside it
        clues = LabelClues(free, plan.actual)
        found = settle("which_predicted", "predicted", weigh(evidence.PREDICTED, clues.named, clues))
        predicted = [found] if found else []
    _refuse_regression(plan.actual, predicted, without(scored, as_scores))
    return replace(plan, models=tuple(_paired(predicted, scored, plan.actual, positive, named_by_user=True)))


def with_guessed(plan: Plan, free: list[Column], asked: TableOptions) -> Plan:
    """Every sure candidate is a model's. The reply names those that were only likely."""
    actual = plan.actual
    as_labels = _weighed_as_labels(free, actual, new_names(asked.rename))
    predicted = sure(as_labels)
    check_number(predicted)
    clues = ScoreClues(without(free, predicted), actual, predicted)
    as_scores = weigh(evidence.SCORE, clues.candidates(), clues)
    scored = sure(as_scores)
    if not (predicted or scored):
        _ask_or_refuse(actual, as_labels + as_scores)
    _refuse_regression(actual, predicted, scored)
    models = _paired(predicted, scored, actual, asked.positive, named_by_user=False)
    plan = replace(plan, models=tuple(sorted(models, key=lambda model: model.columns[0].index)))
    # Among many classes, a score is only confidence in whichever one was predicted.
    rivals = as_labels + [each for each in as_scores if len(actual.counts) == 2 and each.column.is_chance]
    passed_over = [
        column for column in plan.unused(with_at_least(LIKELY, rivals)) if not _repeats_a_model(column, plan)
    ]
    return plan.doubting("predicted", in_order(passed_over))


def with_labels_beside(plan: Plan, free: list[Column], class_scores: list[Column]) -> Plan:
    """One of the score columns stays among the clues, to show that the table has a model already."""
    naming_the_scores = [each for each in free if each.separator and each.sources[0] in class_scores]
    weighed = _weighed_as_labels(without(free, [*naming_the_scores, *class_scores[1:]]), plan.actual)
    return replace(plan, models=tuple(map(ModelColumns, in_order(without(sure(weighed), class_scores)))))


def check_number(firsts: Sequence[Column]) -> None:
    """`firsts` has one column of each model."""
    if len(firsts) > MAX_MODELS:
        first_two = ",".join(column.name for column in firsts[:2])
        raise InputError("too_many_models", most=MAX_MODELS, example=options.write("predicted", first_two))


def _weighed_as_labels(free: list[Column], actual: Column, renamed: Collection[str] = ()) -> list[Candidate]:
    clues = LabelClues(free, actual, renamed)
    return weigh(evidence.PREDICTED, clues.candidates(), clues)


def _ask_or_refuse(actual: Column, unsure: list[Candidate]) -> NoReturn:
    likely = best_first(each for each in unsure if each.points >= LIKELY)
    if not likely:
        raise InputError("no_prediction", actual=actual.name)
    settle("which_predicted", "predicted", likely, or_all=True)
    name = likely[0].column.name
    raise InputError("unsure_prediction", actual=actual.name, name=name, example=options.write("predicted", name))


def _paired(
    predicted: list[Column], scored: list[Column], actual: Column, positive: str | None, *, named_by_user: bool
) -> list[ModelColumns]:
    grouped = scores.group(scored, actual, positive, named_by_user=named_by_user)
    if not predicted and len(grouped) == 2 == len(actual.counts) and scores.add_up_to_one(scored):
        settle("which_chance", "score", [Candidate(column, SURE, is_named=True) for column in scored])
    return scores.pair_up(predicted, grouped, actual)


def _refuse_regression(actual: Column, predicted: list[Column], scored: list[Column]) -> None:
    """Beside a truth in numbers, with or without a unit, outputs that are quantities and not its classes."""
    if not without_unit(actual).is_numeric:
        return
    if predicted and all(_holds_amounts(column, actual) for column in predicted):
        raise InputError("regression", name=predicted[0].name)
    quantities = [column for column in scored if not column.is_chance and column.hint.role is not Role.SCORE]
    if quantities and not predicted and len(actual.counts) > 2:
        raise InputError("regression", name=quantities[0].name)


def _holds_amounts(predicted: Column, actual: Column) -> bool:
    """Fractions with a unit, or bare numbers beside many different amounts that have one."""
    if predicted.is_numeric:
        return not actual.is_numeric and len(actual.counts) > FEW_VALUES
    return without_unit(predicted).is_measurement


def _repeats_a_model(column: Column, plan: Plan) -> bool:
    """As a copy of its labels or scores does, or its confidence beside both."""
    if any(map(column.copies, plan.predicted)) or any(map(column.equals, plan.score_columns)):
        return True
    has_both = any(model.predicted and model.scores for model in plan.models)
    return has_both and column.hint.is_plain and _is_confidence(column)


def _is_confidence(column: Column) -> bool:
    hint = column.hint
    is_named = hint.says(names.CONFIDENCE | names.PREDICTED) and not (hint.rest or hint.says(names.CHANCE))
    return is_named and bool(np.nanmin(column.numbers, initial=np.inf) >= 0.5)
