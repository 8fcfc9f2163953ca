"""The truth and the models of a table. What the user named is never second-guessed."""

from collections.abc import Mapping, Sequence

import numpy as np

from bot.errors import InputError
from bot.limits import MAX_MODELS
from bot.request import options
from bot.request.request import TableOptions
from bot.tables.columns import named_scores, names, number_lists
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column, named, without
from bot.tables.columns.units import without_unit
from bot.tables.layout.table import Table
from bot.tables.plan import Doubt, ModelColumns, Plan
from bot.tables.roles import evidence, families, indicators, scores, set_columns
from bot.tables.roles.arrangement import arrange
from bot.tables.roles.decision import LIKELY, SURE, Candidate, settle, sure, weigh
from bot.tables.roles.families import Family
from bot.tables.roles.given import Given
from bot.tables.roles.indicators import Side
from bot.tables.roles.many_outputs import with_class_scores, with_guesses
from bot.tables.roles.outputs import LabelClues, ScoreClues, holds_scores
from bot.tables.roles.renamed_scores import with_renamed_scores
from bot.tables.roles.structure import is_bookkeeping, is_id
from bot.tables.roles.truth import MOST_COLUMNS_PAIRED, TruthClues, could_be_confidence, is_same_truth
from bot.tables.values import labels
from metrics.records import Struct, replace


class _Named(Struct, frozen=True):
    """The columns that the user named."""

    actual: Column | None
    labels: list[Column]
    scores: list[Column]
    given: Given

    def with_stand_ins(self, sets: Mapping[Column, Column]) -> "_Named":
        as_labels, as_scores = ([sets.get(each, each) for each in own] for own in (self.labels, self.scores))
        return _Named(self.actual and sets.get(self.actual, self.actual), as_labels, as_scores, self.given)


def plan_for(table: Table, columns: Sequence[Column], asked: TableOptions, *, is_counted: bool = False) -> Plan:
    """`is_counted` says that the lines are results which were already counted, and so are never to be added up."""
    given = Given.of(columns, asked)
    as_labels = named(columns, "predicted", asked.predicted)
    outputs = [*as_labels, *without(named(columns, "score", asked.score), as_labels)]
    truths = named(columns, "actual", asked.actual.split(",")) if asked.actual else []
    open_columns = without(columns, given.columns)
    lists = (
        {} if is_counted else {column: array for column in open_columns if (array := _array_in(column, columns, table))}
    )
    named_columns = _Named(truths[0] if truths else None, as_labels, without(outputs, as_labels), given)

    if sides := [] if is_counted else indicators.sides(open_columns, lists, truths, outputs):
        plan = _of_indicators(
            sides, [] if truths or outputs else open_columns, asked, is_whole=len(table.sample) >= table.length
        )
    elif len(truths) > 1:
        raise InputError(
            "truths_without_pairs",
            names=[each.name for each in truths],
            example=options.write("actual", truths[0].name),
        )
    else:
        sets = {} if is_counted else set_columns.as_sets(open_columns, [*truths, *outputs], asked.separator)
        lists = {column: array for column, array in lists.items() if column not in sets}
        plan = _of_columns([sets.get(c, c) for c in columns], named_columns.with_stand_ins(sets), lists, asked)
    _check_models([model.columns[0] for model in plan.models])
    return arrange(plan, table, columns, given, is_counted=is_counted)


def _array_in(column: Column, columns: Sequence[Column], table: Table) -> Column | None:
    if array := number_lists.in_one_column(column, table):
        return named_scores.beside_their_names(array, columns, table) or array
    return named_scores.in_one_column(column, table)


def _of_indicators(sides: list[Side], others: list[Column], asked: TableOptions, *, is_whole: bool) -> Plan:
    if not indicators.has_one_label_a_row(sides, is_whole=is_whole):
        return indicators.plan_of(sides, others, asked.label_cut)
    truth, *models = sides
    decided = [ModelColumns(indicators.as_one_label(each, Role.PREDICTED)) for each in models if each.is_yes_or_no]
    scored = [Family(each.array, each.labels) for each in models if not each.is_yes_or_no]
    plan = Plan(indicators.as_one_label(truth, Role.ACTUAL), tuple(decided))
    return with_class_scores(plan, scored, asked.rename, stand_alone=True)


def _of_columns(columns: list[Column], chosen: _Named, lists: Mapping[Column, Column], asked: TableOptions) -> Plan:
    outputs = [*chosen.labels, *chosen.scores]
    others = without(columns, [*outputs, *chosen.given.columns])
    free = sorted((column for column in others if not is_bookkeeping(column)), key=lambda column: column.name)
    plan = Plan(chosen.actual, ()) if chosen.actual else _truth(free, outputs, lists, asked)
    _check_truth(plan.actual, outputs, chosen.given.group)

    free = [column for column in free if column is not plan.actual and column.hint.role is not Role.DERIVED]
    others = without(others, [plan.actual])  # a class may be called anything, so its scores may look like bookkeeping
    by_name = families.among(outputs, lists, plan.actual, named_by_user=True)
    found = by_name or ([] if asked.score else families.among(others, lists, plan.actual, named_by_user=False))
    members = [column for family in found for column in family.array.sources]
    if without(outputs, members):
        as_labels, as_scores = without(chosen.labels, members), without(chosen.scores, members)
        plan = _with_named_models(plan, without(free, members), as_labels, as_scores, asked.positive)
    elif not outputs:
        plan = _beside_class_scores(plan, free, members) if found else _with_models(plan, free, asked.positive)
    plan = with_renamed_scores(plan, asked.rename)
    if not (plan := set_columns.with_sets(plan)).has_sets:
        plan = with_class_scores(plan, found, asked.rename, stand_alone=bool(by_name or not outputs))
        return with_guesses(plan, others + outputs)
    return plan if plan.models else _with_label_scores(plan, found, asked.label_cut)


def _with_label_scores(plan: Plan, found: list[Family], cut: float | None) -> Plan:
    """Sets of true labels, beside a score for each label."""
    if not found:
        raise InputError("no_prediction", actual=plan.actual.name)
    return indicators.with_models(plan, [Side(each.array, each.labels) for each in found], cut)


def _for_the_truth(columns: list[Column], lists: Mapping[Column, Column]) -> list[Column]:
    """A list of scores speaks through its first number. Of very many scores, a few say as much as all."""
    surplus = [c for c in columns if c.has_fractions and c.hint.role in (Role.SCORE, Role.OTHER)][MOST_COLUMNS_PAIRED:]
    return [number_lists.first_of(lists[c]) if c in lists else c for c in without(columns, surplus)]


def _beside_class_scores(plan: Plan, free: list[Column], members: list[Column]) -> Plan:
    """One of the score columns stays among the clues, to show that the table has a model already."""
    free = [each for each in free if not (each.separator and each.sources[0] in members)]  # it names the scores
    clues = LabelClues(without(free, members[1:]), plan.actual)
    predicted = without(sure(weigh(evidence.PREDICTED, clues.candidates(), clues)), members)
    return replace(plan, models=tuple(map(ModelColumns, sorted(predicted, key=_place))))


def _truth(free: list[Column], outputs: list[Column], lists: Mapping[Column, Column], asked: TableOptions) -> Plan:
    scored = max([sum(c.has_fractions for c in (*free, *outputs)), *(each.figures.shape[1] for each in lists.values())])
    free, outputs = _for_the_truth(free, lists), _for_the_truth(outputs, lists)
    clues = TruthClues(free, outputs, labels.key(asked.positive) if asked.positive else None, scored)
    candidates = weigh(evidence.ACTUAL, clues.candidates(), clues)
    if not sure(candidates):
        candidates = [each for each in candidates if each.is_named or not clues.is_plainly_a_feature(each.column)]
    if clues.own_label and not sure(candidates):
        candidates.append(Candidate(clues.own_label, 1, is_named=True))
    actual = settle("which_actual", "actual", candidates, same=is_same_truth)
    if actual is None:
        raise _why_no_truth(clues, [each.column for each in candidates], sorted({*free, *outputs}, key=_place))
    twins = [each.column for each in candidates[1:] if each.points >= SURE and each.column.equals(actual)]
    is_guessed = not candidates[0].is_named and (len(candidates) > 1 or not clues.predictions)
    return Plan(actual, (), twins=tuple(twins), truth_is_guessed=is_guessed)


def _why_no_truth(clues: TruthClues, weak: list[Column], columns: list[Column]) -> InputError:
    known = [column.name for column in columns]
    if not (clues.predictions or clues.scores):
        return InputError("no_truth_or_model", known=known)
    quantities = [c for c in clues.scores if c.hint.role is Role.PREDICTED and c.is_measurement and not c.is_chance]
    if quantities and not any(len(column.counts) == 2 for column in weak):
        return InputError("regression", name=quantities[0].name)
    if weak and (source := clues.made_from(weak[0])) and not could_be_confidence(source):
        example = options.write("actual", weak[0].name)
        return InputError("truth_from_model", name=weak[0].name, source=source.name, example=example)
    if weak:
        return InputError("unsure_truth", name=weak[0].name, example=options.write("actual", weak[0].name))
    return InputError("no_truth", known=known)


def _check_truth(actual: Column, outputs: list[Column], group: Column | None) -> None:
    if actual in outputs:
        raise InputError("same_column", name=actual.name)
    if group and group in (actual, *outputs):
        raise InputError("by_is_used", name=group.name)
    if not actual.counts:
        raise InputError("column_empty", name=actual.name)
    if without_unit(actual).is_measurement:
        raise InputError("regression", name=actual.name)


def _check_models(firsts: Sequence[Column]) -> None:
    if len(firsts) > MAX_MODELS:
        first_two = ",".join(column.name for column in firsts[:2])
        raise InputError("too_many_models", most=MAX_MODELS, example=options.write("predicted", first_two))


def _with_named_models(
    plan: Plan, free: list[Column], as_labels: list[Column], as_scores: list[Column], positive: str | None
) -> Plan:
    """The values decide whether a column is labels or scores, whichever option named it."""
    predicted = [column for column in as_labels if not holds_scores(column, plan.actual)]
    predicted += [column for column in as_scores if column.holds_labels]
    scored = [column for column in as_labels + as_scores if column not in predicted]
    if not predicted and any(map(_is_confidence, scored)):  # which means nothing without the predictions beside it
        clues = LabelClues(free, plan.actual)
        found = settle("which_predicted", "predicted", weigh(evidence.PREDICTED, clues.named, clues))
        predicted = [found] if found else []
    _refuse_regression(plan.actual, predicted, [column for column in scored if column not in as_scores])
    return replace(plan, models=_paired(predicted, scored, plan.actual, positive, named_by_user=True))


def _with_models(plan: Plan, free: list[Column], positive: str | None) -> Plan:
    actual = plan.actual
    label_clues = LabelClues(free, actual)
    as_labels = weigh(evidence.PREDICTED, label_clues.candidates(), label_clues)
    predicted = sure(as_labels)
    _check_models(predicted)
    score_clues = ScoreClues(without(free, predicted), actual, predicted)
    as_scores = weigh(evidence.SCORE, [c for c in score_clues.numbers if not is_id(c)], score_clues)
    scored = sure(as_scores)
    candidates = sorted(
        (each for each in as_labels + as_scores if each.points >= LIKELY), key=lambda each: -each.points
    )
    if not (predicted or scored):
        settle("which_predicted", "predicted", candidates, or_all=True)
        if candidates:
            name = candidates[0].column.name
            raise InputError(
                "unsure_prediction", actual=actual.name, name=name, example=options.write("predicted", name)
            )
        raise InputError("no_prediction", actual=actual.name)

    _refuse_regression(actual, predicted, scored)
    models = sorted(_paired(predicted, scored, actual, positive, named_by_user=False), key=lambda m: m.columns[0].index)
    plan = replace(plan, models=tuple(models))
    used = {column for _, column in plan.roles()}
    # Among many classes, a score is only confidence in whichever one was predicted.
    rivals = as_labels + [each for each in as_scores if len(actual.counts) == 2 and each.column.is_chance]
    passed_over = [each.column for each in rivals if each.points >= LIKELY and each.column not in used]
    passed_over = [column for column in passed_over if not _repeats_a_model(column, plan)]
    return replace(plan, doubts=tuple(Doubt("predicted", column) for column in sorted(passed_over, key=_place)))


def _repeats_a_model(column: Column, plan: Plan) -> bool:
    """As a copy of its labels or scores does, or its confidence beside its scores."""
    is_confidence = (
        column.hint.is_plain and _is_confidence(column) and any(m.predicted and m.scores for m in plan.models)
    )
    return is_confidence or any(map(column.copies, plan.predicted)) or any(map(column.equals, plan.score_columns))


def _paired(
    predicted: list[Column], scored: list[Column], actual: Column, positive: str | None, *, named_by_user: bool
) -> tuple[ModelColumns, ...]:
    grouped = scores.group(scored, actual, positive, named_by_user=named_by_user)
    if not predicted and len(grouped) == 2 == len(actual.counts) and scores.add_up_to_one(scored):
        settle("which_chance", "score", [Candidate(column, SURE, is_named=True) for column in scored])
    return tuple(scores.pair_up(predicted, grouped, actual))


def _refuse_regression(actual: Column, predicted: list[Column], scored: list[Column]) -> None:
    quantities = [column for column in scored if not column.is_chance and column.hint.role is not Role.SCORE]
    if not predicted and quantities and without_unit(actual).is_numeric and len(actual.counts) > 2:
        raise InputError("regression", name=quantities[0].name)
    if (
        predicted
        and all(not c.is_numeric and without_unit(c).is_measurement for c in predicted)
        and without_unit(actual).is_numeric
    ):
        raise InputError("regression", name=predicted[0].name)


def _is_confidence(column: Column) -> bool:
    hint = column.hint
    is_named = hint.says(names.CONFIDENCE | names.PREDICTED) and not (hint.rest or hint.says(names.CHANCE))
    return is_named and bool(np.nanmin(column.numbers, initial=np.inf) >= 0.5)


def _place(column: Column) -> int:
    return column.index
