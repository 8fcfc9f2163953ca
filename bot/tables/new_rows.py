"""Last year's file and this year's, which lacks only the outcome, as one table; and what is no outcome."""

from collections.abc import Iterable
from dataclasses import replace

import polars as pl

from bot.errors import InputError, Question
from bot.request import options
from bot.request.request import TableOptions
from bot.tables import awaited, names
from bot.tables.formats import files
from bot.tables.formats.sheets import column_id
from bot.tables.full_pass import Passed
from bot.tables.grouping.files import stacked
from bot.tables.planning import Opened, plan_of
from bot.tables.profiles import profile
from bot.tables.sources import Source

NOTE = "file_without_outcomes"


def prepared(opened: Opened, asked: TableOptions) -> tuple[Opened, TableOptions]:
    """For a list of who is flagged. The truth is named where the rows that still lack it give it away."""
    asked = replace(asked, seeks_new_rows=True)
    loaders = [load for sheets in opened.values() for load in sheets.values()]
    try:
        with files.named_failures():
            sources = [load() for load in loaders] if len(loaders) <= 2 else []
            if len(sources) == 1:
                return opened, replace(asked, actual=asked.actual or awaited.study_status(sources[0].columns))
            if sources and not any(each.counted for each in sources):
                new, old = sorted(sources, key=lambda each: len(_filled(each)))
                if truth := _lacking_truth(old, new, asked):
                    return _as_one(old, new, truth), replace(asked, actual=truth)
    except InputError:  # which the usual reading raises again, naming its file
        pass
    return opened, asked


def _as_one(old: Source, new: Source, truth: str) -> Opened:
    """Their ids are not matched, since each year may number its own from 1."""
    both = stacked([old, new if len(new.columns) == len(old.columns) else _with_blank(new, truth)], NOTE)
    width = len(old.columns)  # without the column that names each row's file
    table = replace(both.table, names=both.table.names[:width], sample=[row[:width] for row in both.table.sample])
    one = replace(both, table=table, columns=both.columns[:width])
    return {both.name: {"": lambda: one}}


def refuse_guessed_truth(tables: Iterable[Passed]) -> None:
    """This year's file has no truth, and a guess would score a feature."""
    for each in tables:
        truth = each.plan.actual
        if each.plan.truth_is_guessed and not awaited.is_shown_by(truth, each.cells):
            raise InputError("unsure_truth", name=truth.name, example=options.write("actual", truth.name))


def _filled(source: Source) -> set[str]:
    return {names.squash(each.name) for each in source.columns if each.distinct}


def _lacking_truth(old: Source, new: Source, asked: TableOptions) -> str | None:
    """The old file's truth, if the new one has it blank or not at all, and has the same other columns."""
    try:
        possible = [plan_of(old, old.columns, asked).actual.name]
    except Question as question:
        possible = list(question.choices) if question.code == "which_actual" else []
    lacking = [name for name in possible if names.squash(name) not in _filled(new)]
    if len(lacking) != 1:
        return None
    is_alike = set(map(names.squash, (*new.table.names, *lacking))) == set(map(names.squash, old.table.names))
    return lacking[0] if is_alike else None


def _with_blank(source: Source, name: str) -> Source:
    table = source.table
    rows = table.rows.with_columns(pl.lit("").alias(column_id(len(table.names))))
    table = replace(table, names=[*table.names, name], rows=rows, sample=[[*row, ""] for row in table.sample])
    return replace(source, table=table, columns=profile(table))


def as_one(opened: Opened, asked: TableOptions) -> Opened:
    return prepared(opened, asked)[0]
