"""One file of a join, in memory: its ids as keys, and the columns that may matter."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import polars as pl
import polars.selectors as cs

from bot.reading import Note
from bot.request.request import TableOptions
from bot.tables.columns import dates
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column, find, without
from bot.tables.roles import structure
from bot.tables.rows.written import WRITTEN
from bot.tables.sources import Source
from bot.tables.values import ids, numbers
from bot.tables.values.ids import KEY
from metrics.records import Struct, replace

MOST_SLIPS = 0.3  # of a file's lines, that contradict another with the same id
_PACKED = ~cs.contains(WRITTEN)


class Side(Struct, frozen=True, eq=False):
    source: Source
    place: int
    key: Sequence[Column]
    columns: Sequence[Column]  # those that are carried over
    rows: pl.DataFrame
    notes: tuple[Note, ...] = ()
    left_out: int = 0
    is_stacked: bool = False  # its ids recur, as under several models

    @property
    def key_name(self) -> str:
        return ", ".join(column.name for column in self.key)

    @property
    def beside_key(self) -> list[Column]:
        return without(self.source.columns, self.key)

    def packed(self, column: Column) -> str:
        """Its name in `rows`."""
        return f"{self.place} {column.id}"

    def written(self, column: Column) -> str:
        """The name of its cells as they were written, which are kept for a list."""
        return f"{self.place} {WRITTEN}{column.id}"


def sides_of(sources: Sequence[Source], keys: Sequence[Sequence[Column]], asked: TableOptions) -> list[Side]:
    sides = [_side(source, key, asked, place) for place, (source, key) in enumerate(zip(sources, keys, strict=True))]
    return list(map(_without_duplicates, _with_shards_together(sides)))


def looks_like_output(column: Column) -> bool:
    return column.hint.role in (Role.PREDICTED, Role.SCORE) or (column.is_chance and column.has_fractions)


def _side(source: Source, key: Sequence[Column], asked: TableOptions, place: int) -> Side:
    """Without its free text and measurements, and with labels and scores packed small."""
    wanted = _named_by_user(source, asked)
    columns = [column for column in without(source.columns, key) if column in wanted or _may_matter(column)]
    side = Side(source, place, key, columns, pl.DataFrame())
    cells = {side.packed(column): _packed(column) for column in columns}
    if asked.keeps_rows:
        cells |= {side.written(column): pl.col(column.id) for column in source.columns}
    keys = pl.when(~source.table.has_slipped).then(ids.key(*(pl.col(column.id) for column in key)))
    found = source.table.rows.select(keys.alias(KEY), **cells).collect()
    if found[KEY].has_nulls() and columns:
        found = found.filter(pl.any_horizontal(_PACKED.is_not_null()))  # blank lines
    without_id = found[KEY].null_count()
    notes = (Note("no_id", {"file": source.name, "rows": without_id}),) if without_id else ()
    return replace(side, rows=found.drop_nulls(KEY), notes=notes, left_out=without_id)


def _named_by_user(source: Source, asked: TableOptions) -> set[Column | None]:
    typed = [asked.actual, asked.by, asked.time, asked.weight, asked.subject, *asked.predicted, *asked.score]
    typed += [each.column for each in asked.where]
    if asked.by:
        typed += [*re.split("[,:]", asked.by), *(column.name for column in dates.time_columns(source.columns))]
    return {find(source.columns, name) for name in typed if name}


def _may_matter(column: Column) -> bool:
    is_named = column.hint.role not in (Role.OTHER, Role.DERIVED) or structure.is_weight(column)
    return is_named or column.could_be_labels or column.is_chance or structure.is_id(column)


def _packed(column: Column) -> pl.Expr:
    text = pl.col(column.id).cast(pl.String)
    if structure.is_id(column) and not column.could_be_labels:
        return ids.key(text)
    if column.is_measurement and not numbers.grouped_value(column.values):
        return numbers.parse(text, logit_pairs=column.holds_logit_pairs)
    return text.cast(pl.Categorical) if column.could_be_labels else text


def _with_shards_together(sides: Sequence[Side]) -> list[Side]:
    """Files with the same columns and no id in common are parts of one table."""
    alike: dict[tuple[str, ...], list[Side]] = defaultdict(list)
    for side in sides:
        alike[tuple(side.source.table.names)].append(side)
    found = []
    for first, *others in alike.values():
        keys = [side.rows[KEY].unique() for side in (first, *others)] if others and len(alike) > 1 else []
        if not (keys and ids.are_distinct(pl.concat(keys))):
            found += [first, *others]
            continue
        parts = [side.rows.rename(partial(re.sub, r"^\d+", str(first.place))) for side in (first, *others)]
        name = " + ".join(side.source.name for side in (first, *others))
        notes = tuple(note for side in (first, *others) for note in side.notes)
        whole = replace(first, source=replace(first.source, name=name), rows=pl.concat(parts, how="diagonal_relaxed"))
        found.append(replace(whole, notes=notes, left_out=sum(side.left_out for side in (first, *others))))
    return found


def _without_duplicates(side: Side) -> Side:
    """A line that only repeats another counts once, and an id whose lines contradict each other not at all.

    But where the file says why an id has several lines, or many do, they are all cases, as a patient's scans are.
    """
    if ids.are_distinct(side.rows[KEY]):
        return side
    distinct = side.rows.unique(_PACKED, maintain_order=True)
    agreed = distinct.filter(pl.col(KEY).is_unique())
    is_explained = any(structure.is_id(column) or structure.has_structure_name(column) for column in side.columns)
    if agreed.height < distinct.height and (is_explained or agreed.height < (1 - MOST_SLIPS) * distinct.height):
        return replace(side, is_stacked=True)
    counts = {"duplicate_ids": side.rows.height - distinct.height, "conflicting_ids": distinct.height - agreed.height}
    notes = tuple(Note(code, {"file": side.source.name, "rows": rows}) for code, rows in counts.items() if rows)
    return replace(side, rows=agreed, notes=side.notes + notes, left_out=side.left_out + sum(counts.values()))
