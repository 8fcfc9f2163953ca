"""Last year's file and this year's, which lacks only the outcome, as one table; and what is no outcome."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import permutations

import polars as pl

from bot.errors import InputError, Question
from bot.request import options
from bot.request.request import TableOptions
from bot.tables.columns import names
from bot.tables.columns.profiles import profile
from bot.tables.counting import awaited
from bot.tables.formats import files
from bot.tables.formats.sheets import Row, column_id
from bot.tables.full_pass import Passed
from bot.tables.grouping.files import stacked
from bot.tables.joining.sides import looks_like_output
from bot.tables.planning import Opened, loaders_in, plan_all, plan_of
from bot.tables.sources import Source
from metrics.records import replace

NOTE = "file_without_outcomes"


def prepared(opened: Opened, asked: TableOptions) -> tuple[Opened, TableOptions]:
    """For a list of who is flagged. The truth is named where the rows that still lack it give it away."""
    asked = replace(asked, seeks_new_rows=True)
    loaders = loaders_in(opened)
    try:
        with files.named_failures():
            sources = [load() for load in loaders] if len(loaders) <= 2 else []
            if len(sources) == 1:
                return opened, replace(asked, actual=asked.actual or awaited.study_status(sources[0].columns))
            if sources and not any(each.counted for each in sources):
                return _two_years(opened, sources, asked)
    except InputError:  # which the usual reading raises again, naming its file
        pass
    return opened, asked


def _two_years(opened: Opened, sources: Sequence[Source], asked: TableOptions) -> tuple[Opened, TableOptions]:
    """Their ids are not matched, since each year may number its own from 1."""
    for old, new in permutations(sources):
        truth = _lacking_truth(old, new, asked)
        if truth and (_names(new) | {names.squash(truth)} == _names(old) or _are_other_cases(old, new, opened, asked)):
            old = _with_columns_of(old, new)
            both = stacked([old, _with_columns_of(new, old)], NOTE)
            width = len(old.columns)  # without the column that names each row's file
            sample = [row[:width] for row in both.table.sample]
            table = replace(both.table, names=both.table.names[:width], sample=sample)
            loader = partial(replace, both, table=table, columns=both.columns[:width])
            return {both.name: {"": loader}}, replace(asked, actual=truth)
    return opened, asked


def refuse_guessed_truth(tables: Iterable[Passed]) -> None:
    """This year's file has no truth, and a guess would score a feature."""
    for each in tables:
        truth = each.plan.actual
        if each.plan.truth_is_guessed and not awaited.is_shown_by(truth, each.cells):
            raise InputError("unsure_truth", name=truth.name, example=options.write("actual", truth.name))


def _names(source: Source) -> set[str]:
    return set(map(names.squash, source.table.names))


def _lacking_truth(old: Source, new: Source, asked: TableOptions) -> str | None:
    """The old file's truth, if the new one has no such column or no outcome in it."""
    in_new = {names.squash(each.name): set(each.counts) for each in new.columns}
    classes = {each.name: (set(each.counts), in_new.get(names.squash(each.name), set())) for each in old.columns}
    lacking = {
        name: before | now for name, (before, now) in classes.items() if before and now <= awaited.among(before | now)
    }
    if not lacking:
        return None
    statuses = [] if asked.actual else [name for name, keys in lacking.items() if awaited.is_study_status(keys)]
    found = statuses or [name for name in _possible_truths(old, asked) if name in lacking]
    return found[0] if len(found) == 1 else None


def _possible_truths(source: Source, asked: TableOptions) -> list[str]:
    try:
        return [plan_of(source, source.columns, asked).actual.name]
    except InputError as error:
        return list(error.choices) if isinstance(error, Question) and error.code == "which_actual" else []


def _are_other_cases(old: Source, new: Source, opened: Opened, asked: TableOptions) -> bool:
    """Files whose other columns differ are two years if they share a model's column, and not all of their cases."""
    if asked.id or not any(looks_like_output(each) and names.squash(each.name) in _names(new) for each in old.columns):
        return False
    try:
        notes = [note for each in plan_all(opened, asked) for note in each.source.notes]
    except InputError as error:
        return error.code in ("ids_do_not_match", "ids_of_other_cases")
    return any(note.code == "unmatched_are_new" for note in notes)


def _with_columns_of(source: Source, other: Source) -> Source:
    """Those that it lacks are blank."""
    table, own = source.table, _names(source)
    if not (added := [name for name in other.table.names if names.squash(name) not in own]):
        return source
    rows = table.rows.with_columns(
        pl.lit(None, pl.String).alias(column_id(len(table.names) + at)) for at in range(len(added))
    )
    sample: list[Row] = [[*row, *[""] * len(added)] for row in table.sample]
    table = replace(table, names=[*table.names, *added], rows=rows, sample=sample)
    return replace(source, table=table, columns=profile(table))
