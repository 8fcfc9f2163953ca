"""Uploads to evidence that `metrics` can score, with an account of how each was read."""

from collections.abc import Mapping, Sequence

from bot.errors import InputError
from bot.limits import MAX_MODELS
from bot.reading import Note, Reading, Uploads
from bot.request import options
from bot.request.request import TableOptions
from bot.tables import account, summaries
from bot.tables.counting import parts
from bot.tables.counting.parts import Part
from bot.tables.formats import files
from bot.tables.full_pass import Passed, full_pass
from bot.tables.plan import Plan
from bot.tables.planning import Opened, naming_file, plan_all, with_tables_apart
from bot.tables.sources import Source
from bot.tables.tallying import tallies
from bot.tables.tallying.classes import Classes
from bot.tables.tallying.positives import Wanted
from bot.tables.tallying.tallies import Built
from bot.tables.values import labels
from metrics.records import Struct, field, replace
from metrics.tally import Tally
from metrics.values import Counts, Summary


class Read(Struct, frozen=True):
    evidence: Mapping[str, Tally | Summary | Counts]
    readings: Mapping[str, Reading]
    are_rivals: bool = True
    tables: Sequence[Passed] = ()  # those with rows, for whatever needs a second look at them
    results: Mapping[str, "Result"] = field(default_factory=dict)  # what each tally was built from
    unanswered: Mapping[str, float] = field(default_factory=dict)  # beside each tally, the share of rows with no answer


class Result(Struct, frozen=True):
    part: Part
    classes: Classes
    tables: Sequence[Passed]  # several, if their models were paired


def read(opened: Opened, uploads: Uploads, asked: TableOptions, wanted: Wanted) -> Read:
    tables: list[Passed] = []
    evidence: dict[str, Tally | Summary | Counts] = {}
    readings: dict[str, Reading] = {}
    with files.named_failures():
        planned = plan_all(opened, asked)
        is_alone = len(planned) == 1
        for source, plan in ((each.source, each.plan) for each in planned):
            with naming_file(source.name, planned):
                if plan:
                    tables.append(_passed(source, plan, asked, wanted, uploads, is_alone=is_alone))
                    continue
                results, readings[source.name] = summaries.read(source, asked)
                evidence |= {_title(source.name, name, len(results), is_alone): results[name] for name in results}
    tallied = _tallied(tables, is_alone=is_alone)
    evidence, readings = {**tallied.evidence, **evidence}, {**tallied.readings, **readings}
    found = replace(tallied, evidence=evidence, readings=readings, tables=tables)
    positives = [each.positive or "" for each in found.readings.values()]
    if found.are_rivals and len(set(map(labels.key, positives))) > 1:
        raise InputError("unlike_results", example=options.write("positive", max(positives)))
    return found if asked.keeps_rows else replace(found, tables=(), results={})  # which frees the cells


def _passed(
    source: Source, plan: Plan, asked: TableOptions, wanted: Wanted, uploads: Uploads, *, is_alone: bool
) -> Passed:
    """Only the full pass can find a second header, under which another model's or task's rows may stand."""
    passed = full_pass(source, plan, asked, wanted, uploads, is_alone=is_alone)
    has_tables = not plan.stack and any(note.code == "header_repeats" for note in passed.cells.notes)
    if has_tables and (again := with_tables_apart(source, asked)) and again.plan:
        return full_pass(again.source, again.plan, asked, wanted, uploads, is_alone=is_alone)
    return passed


def _tallied(tables: Sequence[Passed], *, is_alone: bool) -> Read:
    """More models than can be ranked stand side by side, as tasks do."""
    results = [
        Result(replace(part, name=_title(table.source.name, part.name, len(table.parts), is_alone)), classes, [table])
        for table in tables
        for part, classes in zip(table.parts, table.classes, strict=True)
    ]
    models = sum(len(result.part.models) for result in results)
    are_rivals = models <= MAX_MODELS and not any(table.plan.stacks_tasks and table.parts[1:] for table in tables)
    results, pairing = _paired(results) if are_rivals else (results, [])
    built = [(result, _built(result)) for result in results]
    readings = {}
    for place, table in enumerate(tables):
        own = [each for result, each in built if table in result.tables]
        readings[table.source.name] = _reading(table, own, [*_about_stack(table, models), *(() if place else pairing)])
    evidence = {result.part.name: each.tally for result, each in built}
    by_name = {result.part.name: result for result in results}
    # Of paired files, a row that only some lack is still in the tally.
    unanswered = {name: min(readings[each.source.name].unanswered for each in by_name[name].tables) for name in by_name}
    return Read(evidence, readings, are_rivals, results=by_name, unanswered=unanswered)


def _paired(results: list[Result]) -> tuple[list[Result], list[Note]]:
    """Rivals as one result, if they have the same classes and their ids allow it."""
    if len({(each.classes.positive, *sorted(each.classes.code)) for each in results}) != 1:
        return results, []
    part, note = parts.pair([each.part for each in results])
    tables = [table for each in results for table in each.tables]
    return [Result(part, results[0].classes, tables)] if part else results, [note] if note else []


def _built(result: Result) -> Built:
    return tallies.build(result.part, result.classes, result.tables[0].plan)


def _reading(table: Passed, built: Sequence[Built], notes: Sequence[Note]) -> Reading:
    of_classes = [note for each in table.classes for note in each.notes]
    every = [*table.notes, *notes, *of_classes, *(note for each in built for note in each.notes)]
    return account.reading(table.source, table.plan, table.cells, table.classes[0], built, every)


def _about_stack(table: Passed, models: int) -> list[Note]:
    if len(table.parts) < 2:
        return []
    values = {"names": [column.name for column in table.plan.stack], "count": len(table.parts), "most": MAX_MODELS}
    if table.plan.stacks_tasks or models > MAX_MODELS:
        return [Note("stacked_tasks", values) if table.plan.stacks_tasks else Note("too_many_to_rank", values)]
    return [Note("stacked_models", values)]


def _title(file: str, result: str, results: int, is_alone: bool) -> str:
    return file if results == 1 else result if is_alone else f"{file}: {result}"
