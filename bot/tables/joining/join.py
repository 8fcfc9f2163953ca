"""Truth in one file and predictions in others, made into one table by their ids. Never by position."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from bot.errors import InputError
from bot.reading import Note
from bot.request import options
from bot.request.request import TableOptions
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column, profile
from bot.tables.joining.join_keys import shared_columns
from bot.tables.joining.joined_columns import table_of
from bot.tables.joining.sides import Side, looks_like_output, sides_of
from bot.tables.sources import Source
from bot.tables.values import ids
from metrics.records import replace
from metrics.results.listing import SHARE_OF_A_COHORT

SAMPLE_ROWS = 2_000
LEAST_MATCHED = 0.01


def join(sources: Sequence[Source], keys: Sequence[Sequence[Column]], asked: TableOptions) -> Source:
    sides = sides_of(sources, keys, asked)
    rows, unmatched = _matched(sides)
    notes = [Note("joined", {"id": sides[0].key_name})]
    kept, left_out = [rows], sum(side.left_out for side in sides)
    for side, alone in zip(sides, unmatched, strict=True):
        notes += [*side.source.notes, *side.notes]
        values = {"file": side.source.name, "rows": alone.height}
        if asked.seeks_new_rows and _are_new(alone, side):
            kept.append(alone)
            notes.append(Note("unmatched_are_new", values))
        elif alone.height:
            left_out += alone.height
            notes.append(Note("unmatched_ids", values))
    table, hints = table_of(sides, pl.concat(kept), _sample(rows))
    key, *columns = profile(table, hints)
    return Source(
        " + ".join(each.name for each in sources),
        table,
        [replace(key, is_unique=not any(side.is_stacked for side in sides)), *columns],
        notes=tuple(notes),
        left_out=left_out,
    )


def _matched(sides: Sequence[Side]) -> tuple[pl.DataFrame, list[pl.DataFrame]]:
    """The rows whose id is in two files or more, and those of each file that are not."""
    key = sides[0].key[0]
    if sum(side.is_stacked for side in sides) > 1:
        shared = ",".join(each[0].name for each in shared_columns([side.source for side in sides]))
        raise InputError("ids_repeat_in_both", name=key.name, example=options.write("id", shared or key.name))
    marks = {side: f"in {place}" for place, side in enumerate(sides)}
    stacked_first = sorted(sides, key=lambda side: not side.is_stacked)
    rows = ids.side_by_side([side.rows.with_columns(pl.lit(value=True).alias(marks[side])) for side in stacked_first])
    is_alone = rows.select(pl.sum_horizontal(pl.col(marks.values()).is_not_null().cast(pl.UInt8)) == 1).to_series()
    unmatched = [rows.filter(is_alone & rows[mark].is_not_null()) for mark in marks.values()]
    rows = rows.filter(~is_alone) if is_alone.any() else rows
    if rows.height <= LEAST_MATCHED * min(side.rows.height for side in sides):
        first, second = map(_first_ids, sides[:2])
        raise InputError("ids_do_not_match", name=sides[0].key_name, first=first, second=second)
    return rows, unmatched


def _first_ids(side: Side) -> list[str]:
    return [" ".join(row) for row in zip(*(column.values[:3] for column in side.key), strict=True)]


def _are_new(unmatched: pl.DataFrame, side: Side) -> bool:
    """Many of a model's rows that match no outcome are a new cohort, where a few are slips in the ids."""
    is_model = any(map(looks_like_output, side.columns))
    has_truth = any(each.hint.role is Role.ACTUAL for each in side.columns)
    return is_model and not has_truth and unmatched.height >= SHARE_OF_A_COHORT * side.rows.height


def _sample(rows: pl.DataFrame) -> pl.DataFrame:
    if rows.height <= SAMPLE_ROWS:
        return rows
    return rows[np.unique(np.random.default_rng(0).integers(rows.height, size=SAMPLE_ROWS))]
