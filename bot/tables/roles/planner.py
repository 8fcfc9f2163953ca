"""A table's plan, one role at a time. What the user named is never second-guessed."""

from collections.abc import Mapping, Sequence

from bot.errors import InputError
from bot.request import options
from bot.request.request import TableOptions
from bot.tables.columns import named_scores, number_lists
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column, named, without
from bot.tables.layout.table import Table
from bot.tables.plan import ModelColumns, Plan
from bot.tables.roles import families, indicators, models, set_columns, truth
from bot.tables.roles.arrangement import arrange
from bot.tables.roles.families import Family
from bot.tables.roles.given import Given
from bot.tables.roles.guesses import with_guesses
from bot.tables.roles.indicators import Side
from bot.tables.roles.many_classes import with_class_scores
from bot.tables.roles.renamed_scores import with_renamed_scores
from bot.tables.roles.structure import is_bookkeeping
from metrics.records import Struct

Lists = Mapping[Column, Column]  # for each column whose cells are lists of numbers, its array


class _Offered(Struct, frozen=True):
    """The columns that the truth and the models may come from, and those that the user named as such."""

    columns: list[Column]
    truths: list[Column]
    labels: list[Column]
    scores: list[Column]
    group: Column | None

    @property
    def outputs(self) -> list[Column]:
        return [*self.labels, *self.scores]

    def with_stand_ins(self, sets: Mapping[Column, Column]) -> "_Offered":
        def swapped(columns: list[Column]) -> list[Column]:
            return [sets.get(each, each) for each in columns]

        return _Offered(
            swapped(self.columns), swapped(self.truths), swapped(self.labels), swapped(self.scores), self.group
        )


def plan_for(table: Table, columns: Sequence[Column], asked: TableOptions, *, is_counted: bool = False) -> Plan:
    """`is_counted` says that the lines are results which were already counted, and so are never to be added up."""
    given = Given.of(columns, asked)
    labels = named(columns, "predicted", asked.predicted)
    scores = without(named(columns, "score", asked.score), labels)
    truths = named(columns, "actual", asked.actual.split(",")) if asked.actual else []
    offered = _Offered(without(columns, given.columns), truths, labels, scores, given.group)
    plan = _of_columns(offered, {}, asked) if is_counted else _of_rows(table, columns, offered, asked)
    models.check_number([model.columns[0] for model in plan.models])
    return arrange(plan, table, columns, given, is_counted=is_counted)


def _of_rows(table: Table, columns: Sequence[Column], offered: _Offered, asked: TableOptions) -> Plan:
    """Each side is either a yes or no for each label, or one column, whose cells may hold sets of labels."""
    lists = {column: array for column in offered.columns if (array := _array_in(column, columns, table))}
    if sides := indicators.sides(offered.columns, lists, offered.truths, offered.outputs):
        if indicators.has_one_label_a_row(sides, is_whole=len(table.sample) >= table.length):
            return _of_one_hot(sides, asked.rename)
        unnamed = [] if offered.truths or offered.outputs else offered.columns
        return indicators.plan_of(sides, unnamed, asked.label_cut)
    if len(truths := [each.name for each in offered.truths]) > 1:
        raise InputError("truths_without_pairs", names=truths, example=options.write("actual", truths[0]))
    sets = set_columns.as_sets(offered.columns, [*offered.truths, *offered.outputs], asked.separator)
    lists = {column: array for column, array in lists.items() if column not in sets}
    return _of_columns(offered.with_stand_ins(sets), lists, asked)


def _array_in(column: Column, columns: Sequence[Column], table: Table) -> Column | None:
    if array := number_lists.in_one_column(column, table):
        return named_scores.beside_their_names(array, columns, table) or array
    return named_scores.in_one_column(column, table)


def _of_one_hot(sides: list[Side], renames: Sequence[str]) -> Plan:
    actual, *outputs = sides
    decided = [ModelColumns(indicators.as_one_label(each, Role.PREDICTED)) for each in outputs if each.is_yes_or_no]
    scored = [Family(each.array, each.labels) for each in outputs if not each.is_yes_or_no]
    plan = Plan(indicators.as_one_label(actual, Role.ACTUAL), tuple(decided))
    return with_class_scores(plan, scored, renames, stand_alone=True)


def _of_columns(offered: _Offered, lists: Lists, asked: TableOptions) -> Plan:
    outputs = offered.outputs
    others = without(offered.columns, outputs)
    free = sorted((column for column in others if not is_bookkeeping(column)), key=lambda column: column.name)
    plan = Plan(offered.truths[0], ()) if offered.truths else truth.find(free, outputs, lists, asked.positive)
    truth.check(plan.actual, outputs, offered.group)

    # A class may be called anything, so its scores are sought even among columns that look like bookkeeping.
    others = without(others, [plan.actual])
    named_families = families.among(outputs, lists, plan.actual, named_by_user=True)
    found = named_families or ([] if asked.score else families.among(others, lists, plan.actual, named_by_user=False))
    free = [column for column in free if column is not plan.actual and column.hint.role is not Role.DERIVED]
    plan = _with_single_columns(plan, free, offered, found, asked)
    plan = set_columns.with_sets(with_renamed_scores(plan, asked.rename))
    if plan.has_sets:
        return plan if plan.models else _with_label_scores(plan, found, asked.label_cut)
    plan = with_class_scores(plan, found, asked.rename, stand_alone=bool(named_families or not outputs))
    return with_guesses(plan, others + outputs)


def _with_single_columns(
    plan: Plan, free: list[Column], offered: _Offered, found: list[Family], asked: TableOptions
) -> Plan:
    """The models' labels and scores, apart from the columns that belong to a family."""
    members = [column for family in found for column in family.array.sources]
    labels, scores = without(offered.labels, members), without(offered.scores, members)
    if labels or scores:
        return models.with_named(plan, without(free, members), labels, scores, asked.positive)
    if offered.outputs:  # the user named a family and nothing else
        return plan
    return models.with_labels_beside(plan, free, members) if found else models.with_guessed(plan, free, asked)


def _with_label_scores(plan: Plan, found: list[Family], cut: float | None) -> Plan:
    """Sets of true labels, beside a score for each label."""
    if not found:
        raise InputError("no_prediction", actual=plan.actual.name)
    return indicators.with_models(plan, [Side(each.array, each.labels) for each in found], cut)
