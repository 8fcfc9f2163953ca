"""Choosing the column that holds the truth, or saying why none does."""

from collections.abc import Mapping

from bot.errors import InputError
from bot.request import options
from bot.tables.columns import number_lists
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column, in_order, without
from bot.tables.columns.units import without_unit
from bot.tables.plan import Plan
from bot.tables.roles import agreement, evidence
from bot.tables.roles.clues.outputs import MOST_COLUMNS_PAIRED, Outputs
from bot.tables.roles.clues.truth import TruthClues
from bot.tables.roles.decision import Candidate, settle, sure, weigh
from bot.tables.values import labels


def find(free: list[Column], outputs: list[Column], lists: Mapping[Column, Column], positive: str | None) -> Plan:
    """A plan with no models yet. `outputs` are the models' columns that the user named."""
    fractions = sum(column.has_fractions for column in (*free, *outputs))
    scored = max([fractions, *(array.figures.shape[1] for array in lists.values())])
    free, outputs = _worth_weighing(free, lists), _worth_weighing(outputs, lists)
    clues = TruthClues(Outputs.among(free, outputs), labels.key(positive) if positive else None, scored)
    candidates = _candidates(clues)
    actual = settle("which_actual", "actual", candidates, same=agreement.gives_same_numbers)
    if actual is None:
        raise _why_none(clues, [each.column for each in candidates], in_order({*free, *outputs}))
    best, *others = candidates
    twins = tuple(filter(actual.equals, sure(others)))
    is_guessed = not best.is_named and (bool(others) or not clues.predictions)
    return Plan(actual, (), twins=twins, truth_is_guessed=is_guessed)


def check(actual: Column, outputs: list[Column], group: Column | None) -> None:
    if actual in outputs:
        raise InputError("same_column", name=actual.name)
    if group and group in (actual, *outputs):
        raise InputError("by_is_used", name=group.name)
    if not actual.counts:
        raise InputError("column_empty", name=actual.name)
    if without_unit(actual).is_measurement:
        raise InputError("regression", name=actual.name)


def _worth_weighing(columns: list[Column], lists: Mapping[Column, Column]) -> list[Column]:
    """A list of scores speaks through its first number. Of very many scores, a few say as much as all."""
    surplus = [c for c in columns if c.has_fractions and c.hint.role in (Role.SCORE, Role.OTHER)][MOST_COLUMNS_PAIRED:]
    return [number_lists.first_of(lists[c]) if c in lists else c for c in without(columns, surplus)]


def _candidates(clues: TruthClues) -> list[Candidate]:
    """Where none is sure the user gets to choose, and so is offered no plain feature, and the model's `label` too."""
    found = weigh(evidence.ACTUAL, clues.candidates(), clues)
    if sure(found):
        return found
    found = [each for each in found if each.is_named or not clues.is_plainly_a_feature(each.column)]
    label = clues.outputs.own_label
    return [*found, Candidate(label, 1, is_named=True)] if label else found


def _why_none(clues: TruthClues, weak: list[Column], columns: list[Column]) -> InputError:
    known = [column.name for column in columns]
    if not clues.has_model:
        return InputError("no_truth_or_model", known=known)
    quantities = [c for c in clues.scores if c.hint.role is Role.PREDICTED and c.is_measurement and not c.is_chance]
    if quantities and not any(len(column.counts) == 2 for column in weak):
        return InputError("regression", name=quantities[0].name)
    if not weak:
        return InputError("no_truth", known=known)
    name, example = weak[0].name, options.write("actual", weak[0].name)
    if source := clues.source_of(weak[0]):
        return InputError("truth_from_model", name=name, source=source.name, example=example)
    return InputError("unsure_truth", name=name, example=example)
