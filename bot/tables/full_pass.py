"""Carrying out one table's plan: every row counted, and its results checked and taken apart."""

from collections.abc import Sequence

import polars as pl

from bot.errors import InputError, Question
from bot.limits import MAX_CLASSES, MAX_GROUPS
from bot.reading import Note, Uploads
from bot.request.request import TableOptions
from bot.tables import account
from bot.tables.columns.profiles import Column
from bot.tables.counting import cells, filters, label_checks, parts
from bot.tables.counting.cells import Cells
from bot.tables.counting.parts import Part
from bot.tables.counting.scan import Scanned, scan
from bot.tables.counting.selection import select
from bot.tables.layout.table import Table
from bot.tables.plan import Plan
from bot.tables.planning import plan_of
from bot.tables.sources import Source
from bot.tables.tallying import class_scores
from bot.tables.tallying.classes import Classes, classes_of, labels_of
from bot.tables.tallying.positives import Wanted
from bot.tables.values import labels
from metrics.records import Struct, replace


class Passed(Struct, frozen=True, eq=False):
    """One table after the full pass."""

    source: Source
    plan: Plan
    cells: Cells
    parts: Sequence[Part]
    classes: Sequence[Classes]  # for each part
    notes: Sequence[Note]
    scanned: pl.DataFrame | None = None  # the cells of every row, scored or not, if rows are kept


def full_pass(
    source: Source, plan: Plan, asked: TableOptions, wanted: Wanted, uploads: Uploads, *, is_alone: bool
) -> Passed:
    """A question that rests on a guess of the truth says so, since its answer would seem to confirm the guess."""
    try:
        return _full_pass(source, plan, asked, wanted, uploads, is_alone=is_alone)
    except Question as question:
        question.values |= {"guessed_truth": plan.actual.name} if plan.truth_is_guessed else {}
        raise


def _full_pass(
    source: Source, plan: Plan, asked: TableOptions, wanted: Wanted, uploads: Uploads, *, is_alone: bool
) -> Passed:
    for each in plan.filters:
        filters.check(each, source.table)
    source, plan, frame = _scan(source, plan, asked, uploads, is_alone=is_alone)
    selection = select(frame, plan, asked, source.table)
    found = parts.take_apart(selection, plan, source.name)
    if len(found) > MAX_GROUPS:
        raise InputError("too_many_stacked", most=MAX_GROUPS, example=filters.example(plan.stack[0]))
    if source.counted:
        asked, wanted = replace(asked, predicted=("predicted",)), replace(wanted, stated=source.counted.positive)
    checked = [class_scores.matched(part, plan.actual.name) for part in found]
    found, notes = [part for part, _ in checked], [note for _, own in checked for note in own]
    notes += [] if plan.has_sets else label_checks.check_all(found, plan, asked)

    def classes_in(alike: Sequence[Part]) -> Classes:
        if plan.has_sets and not asked.positive:
            return labels_of(alike, plan.actual.name, asked)
        return classes_of(alike, wanted, plan.actual.name, asked.order)

    classes = [classes_in([part]) for part in found] if plan.stacks_tasks else [classes_in(found)] * len(found)
    notes += account.unused_options(source, plan, asked)
    source = replace(source, table=_with_made_columns(source.table, plan))
    return Passed(source, plan, selection.cells, found, classes, notes, frame if asked.keeps_rows else None)


def _with_made_columns(table: Table, plan: Plan) -> Table:
    return replace(table, rows=plan.with_made_columns(table.rows))


def _scan(
    source: Source, plan: Plan, asked: TableOptions, uploads: Uploads, *, is_alone: bool
) -> tuple[Source, Plan, pl.DataFrame]:
    """The plan came from a sample. Where the whole file shows values that change it, the rows are counted again."""

    def by(plan: Plan) -> Scanned:
        may_pair = not is_alone or bool(plan.stack and not plan.stacks_tasks)
        with_places = asked.keeps_rows and not source.counted
        table = _with_made_columns(source.table, plan)
        return scan(table, plan, uploads.progress, with_ids=may_pair, with_places=with_places)

    scanned = by(plan)
    if not source.counted and (informed := _informed(source.columns, plan, scanned)):
        before, plan = plan, plan_of(source, informed, asked)
        scanned = scanned if _outline(plan) == _outline(before) else by(plan)
        source = replace(source, columns=informed)
    if column := scanned.overrun:
        if column.name not in (each.name for each in (plan.actual, *plan.predicted)):
            raise InputError("too_many_groups", name=column.name, most=MAX_GROUPS)
        raise InputError("too_many_classes", name=column.name, most=MAX_CLASSES)
    return source, scanned.with_scores(plan), scanned.frame


def _informed(columns: Sequence[Column], plan: Plan, scanned: Scanned) -> list[Column] | None:
    """The columns with what the full pass showed about them, if that is anything new."""
    changed = {}
    for column in (each for each in (plan.actual, *plan.predicted) if not each.sources):
        if later := frozenset(scanned.spellings[column]) - column.distinct - {""}:
            changed[column] = replace(column, seen_later=later)
    for place, column in enumerate(plan.twins):
        pairs = scanned.frame.select(cells.ACTUAL, cells.twin(place)).filter(pl.nth(0) != plan.actual.name).unique()
        if any(labels.key(truth) != labels.key(twin) for truth, twin in pairs.iter_rows()):
            changed[column] = replace(column, differs_later=True)
    return [changed.get(column, column) for column in columns] if changed else None


def _outline(plan: Plan) -> list[tuple[str, int]]:
    models = [(f"model {i}", column.index) for i, model in enumerate(plan.models) for column in model.columns]
    classes = [
        (labels.key(label), i) for i, model in enumerate(plan.models) if model.scores for label in model.scores.labels
    ]
    return [*((role, column.index) for role, column in plan.roles()), *models, *classes]
