"""Uploads to evidence that `metrics` can score, with an account of how each was read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from bot.errors import InputError
from bot.limits import MAX_CLASSES, MAX_GROUPS, MAX_MODELS
from bot.reading import Note, Reading, Uploads
from bot.request import options
from bot.request.request import TableOptions
from bot.tables import account, cells, filters, label_checks, labels, parts, summaries, tallies
from bot.tables.classes import Classes, classes_of
from bot.tables.formats import files
from bot.tables.layout.table import blank_rows
from bot.tables.parts import Part
from bot.tables.plan import Plan
from bot.tables.planning import naming_file, plan_all, plan_of
from bot.tables.positives import Wanted
from bot.tables.profiles import Column
from bot.tables.scan import Scanned, scan
from bot.tables.selection import Selection, select
from bot.tables.sources import Source
from bot.tables.tallies import Built
from metrics.tally import GROUP, Tally
from metrics.values import Counts, Summary


@dataclass(frozen=True)
class Read:
    evidence: dict[str, Tally | Summary | Counts]
    readings: dict[str, Reading]
    are_rivals: bool = True


@dataclass(frozen=True)
class _Counted:
    """One table after the full pass."""

    source: Source
    plan: Plan
    selection: Selection
    parts: Sequence[Part]
    classes: Sequence[Classes]  # for each part
    notes: Sequence[Note]


def read(contents: Mapping[str, Path | str], uploads: Uploads, asked: TableOptions, wanted: Wanted) -> Read:
    """Each of `contents` is a file, or the text of a pasted table."""
    tables, printed = [], []
    with files.named_failures():
        planned = plan_all(contents, uploads, asked)
        for each in planned:
            with naming_file(each.source.name, planned):
                if each.plan:
                    tables.append(_count(each.source, each.plan, asked, wanted, uploads.progress, len(planned)))
                else:
                    printed.append((each.source.name, *summaries.read(each.source, asked)))
    found = _tallied(tables, is_alone=len(planned) == 1)
    for name, results, reading in printed:
        found.evidence.update(
            {_title(name, key, len(results), len(planned) == 1): each for key, each in results.items()}
        )
        found.readings[name] = reading
    positives = [each.positive or "" for each in found.readings.values()]
    if found.are_rivals and len(set(map(labels.key, positives))) > 1:
        raise InputError("unlike_results", example=options.write("positive", max(positives)))
    return found


def _count(
    source: Source, plan: Plan, asked: TableOptions, wanted: Wanted, progress: Callable[[int], None] | None, tables: int
) -> _Counted:
    def full_pass(plan: Plan) -> Scanned:
        return scan(source.table, plan, progress, with_ids=tables > 1 or bool(plan.stack and not plan.stacks_tasks))

    for each in plan.filters:
        filters.check(each, source.table)
    scanned = full_pass(plan)
    # The plan came from a sample. Where the whole file shows values that change it, the rows are counted again.
    if not source.counted and (informed := _informed(source.columns, plan, scanned)):
        before, plan = plan, plan_of(source, informed, asked)
        scanned = scanned if _outline(plan) == _outline(before) else full_pass(plan)
        source = replace(source, columns=informed)
    if column := scanned.overrun:
        if column.name not in (each.name for each in (plan.actual, *plan.predicted)):
            raise InputError("too_many_groups", name=column.name, most=MAX_GROUPS)
        raise InputError("too_many_classes", name=column.name, most=MAX_CLASSES)

    selection = select(scanned.frame, plan, asked, lambda: 0 if plan.count else blank_rows(source.table))
    found = parts.take_apart(selection, plan, source.name)
    if len(found) > MAX_GROUPS:
        raise InputError("too_many_stacked", most=MAX_GROUPS, example=filters.example(plan.stack[0]))
    settled = replace(asked, predicted=("predicted",)) if source.counted else asked
    notes = [note for part in found for note in label_checks.check(part, plan.actual, settled)]
    wanted = replace(wanted, stated=source.counted.positive if source.counted else None)
    if plan.stacks_tasks:
        classes = [classes_of([part], wanted, plan.actual.name) for part in found]
    else:
        classes = [classes_of(found, wanted, plan.actual.name)] * len(found)
    return _Counted(source, plan, selection, found, classes, [*notes, *account.unused_options(source, asked)])


def _informed(columns: Sequence[Column], plan: Plan, scanned: Scanned) -> list[Column] | None:
    """The columns with what the full pass showed about them, if that is anything new."""
    changed = {}
    for column in (plan.actual, *plan.predicted):
        if later := frozenset(scanned.spellings[column]) - column.distinct - {""}:
            changed[column] = replace(column, seen_later=later)
    for place, column in enumerate(plan.twins):
        pairs = scanned.frame.select(cells.ACTUAL, cells.twin(place)).filter(pl.nth(0) != plan.actual.name).unique()
        if any(labels.key(truth) != labels.key(twin) for truth, twin in pairs.iter_rows()):
            changed[column] = replace(column, differs_later=True)
    return [changed.get(column, column) for column in columns] if changed else None


def _outline(plan: Plan) -> list[tuple[str, int]]:
    models = [(f"model {i}", column.index) for i, model in enumerate(plan.models) for column in model.columns]
    return [*((role, column.index) for role, column in plan.roles()), *models]


def _tallied(tables: Sequence[_Counted], *, is_alone: bool) -> Read:
    """Rivals are paired where their ids allow it. More results than can be ranked stand side by side, as tasks do."""
    results = [
        (replace(part, name=_title(table.source.name, part.name, len(table.parts), is_alone)), classes, table)
        for table in tables
        for part, classes in zip(table.parts, table.classes, strict=True)
    ]
    models = sum(len(part.models) for part, _, _ in results)
    has_tasks = any(table.plan.stacks_tasks and len(table.parts) > 1 for table in tables)
    are_rivals = not has_tasks and models <= MAX_MODELS
    are_alike = len({(each.positive, *sorted(each.code)) for _, each, _ in results}) == 1
    paired, note = parts.pair([part for part, _, _ in results]) if are_rivals and are_alike else (None, None)
    if paired:
        results = [(paired, *results[0][1:])]
    built = {
        part.name: (tallies.build(part, classes, {GROUP: table.plan.group.name if table.plan.group else ""}), table)
        for part, classes, table in results
    }
    readings = {}
    for table in tables:
        own: list[Built] = [each for each, owner in built.values() if owner is table or paired]
        notes = [*table.notes, *_about_stack(table, models), *filter(None, [note if table is tables[0] else None])]
        notes += [note for each in table.classes for note in each.notes] + [note for each in own for note in each.notes]
        readings[table.source.name] = account.reading(
            table.source, table.plan, table.selection.cells, table.classes[0], own, notes
        )
    return Read({name: each.tally for name, (each, _) in built.items()}, readings, are_rivals)


def _about_stack(table: _Counted, models: int) -> list[Note]:
    if len(table.parts) < 2:
        return []
    values = {"names": [column.name for column in table.plan.stack], "count": len(table.parts), "most": MAX_MODELS}
    if table.plan.stacks_tasks or models > MAX_MODELS:
        return [Note("stacked_tasks", values) if table.plan.stacks_tasks else Note("too_many_to_rank", values)]
    return [Note("stacked_models", values)]


def _title(file: str, result: str, results: int, is_alone: bool) -> str:
    return file if results == 1 else result if is_alone else f"{file}: {result}"
