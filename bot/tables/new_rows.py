"""Last year's file and this year's, which lacks only the outcome, as one table."""

from dataclasses import replace

import polars as pl

from bot.errors import InputError
from bot.request.request import TableOptions
from bot.tables import names
from bot.tables.formats import files
from bot.tables.formats.sheets import column_id
from bot.tables.grouping.files import stacked
from bot.tables.planning import Opened, plan_of
from bot.tables.profiles import profile
from bot.tables.sources import Source

NOTE = "file_without_outcomes"


def as_one(opened: Opened, asked: TableOptions) -> Opened:
    """Unchanged unless it is two such files. Their ids are not matched, since each year may number its own from 1."""
    loaders = [load for sheets in opened.values() for load in sheets.values()]
    if len(loaders) != 2:
        return opened
    try:
        with files.named_failures():
            new, old = sorted((load() for load in loaders), key=lambda each: len(each.columns))
            if old.counted or new.counted or len(old.columns) != len(new.columns) + 1:
                return opened
            truth = plan_of(old, old.columns, asked).actual.name
    except InputError:  # which the usual reading raises again, naming its file
        return opened
    if {names.squash(each) for each in (*new.table.names, truth)} != set(map(names.squash, old.table.names)):
        return opened
    both = stacked([old, _with_blank(new, truth)], NOTE)
    width = len(old.columns)  # without the column that names each row's file
    table = replace(both.table, names=both.table.names[:width], sample=[row[:width] for row in both.table.sample])
    return {both.name: {"": lambda: replace(both, table=table, columns=both.columns[:width])}}


def _with_blank(source: Source, name: str) -> Source:
    table = source.table
    rows = table.rows.with_columns(pl.lit("").alias(column_id(len(table.names))))
    table = replace(table, names=[*table.names, name], rows=rows, sample=[[*row, ""] for row in table.sample])
    return replace(source, table=table, columns=profile(table))
