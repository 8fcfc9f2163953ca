"""Truth in one file and predictions in others, made into one table by their ids. Never by position."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl
import polars.selectors as cs

from bot.errors import InputError
from bot.reading import Note
from bot.request import options
from bot.request.request import TableOptions
from bot.tables.columns import dates, names
from bot.tables.columns.classrooms import holds_classrooms
from bot.tables.columns.names import Hint, Role, vocabulary
from bot.tables.columns.profiles import Column, find, profile
from bot.tables.formats.sheets import OVERFLOW, as_rows, column_id
from bot.tables.joining.join_keys import shared_columns
from bot.tables.layout.table import Table
from bot.tables.roles import structure
from bot.tables.rows.written import WRITTEN
from bot.tables.sources import Source
from bot.tables.values import ids, numbers
from bot.tables.values.ids import KEY
from metrics.records import Struct, replace
from metrics.results.listing import SHARE_OF_A_COHORT

SAMPLE_ROWS = 2_000
MOST_SLIPS = 0.3  # of a file's lines, that contradict another with the same id
LEAST_MATCHED = 0.01
_PACKED = ~cs.contains(WRITTEN)
_TRUTH_FILES, _PREDICTION_FILES = vocabulary("files", "truth"), vocabulary("files", "predictions")


class _Side(Struct, frozen=True, eq=False):
    source: Source
    place: int
    key: Sequence[Column]
    columns: Sequence[Column]  # those that are carried over
    rows: pl.DataFrame
    notes: tuple[Note, ...] = ()
    left_out: int = 0
    is_stacked: bool = False  # its ids recur, as under several models


def join(sources: Sequence[Source], keys: Sequence[Sequence[Column]], asked: TableOptions) -> Source:
    sides = [_side(source, key, asked, place) for place, (source, key) in enumerate(zip(sources, keys, strict=True))]
    sides = list(map(_without_duplicates, _with_shards_together(sides)))
    rows, unmatched = _matched(sides)
    notes = [Note("joined", {"id": ", ".join(column.name for column in keys[0])})]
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
    table, hints = _table(sides, pl.concat(kept), _sample(rows))
    key, *columns = profile(table, hints)
    return Source(
        " + ".join(each.name for each in sources),
        table,
        [replace(key, is_unique=not any(side.is_stacked for side in sides)), *columns],
        notes=tuple(notes),
        left_out=left_out,
    )


def _side(source: Source, key: Sequence[Column], asked: TableOptions, place: int) -> _Side:
    """The table in memory, without its free text and measurements, and with labels and scores packed small."""
    typed = [asked.actual, asked.by, asked.time, asked.weight, asked.subject, *asked.predicted, *asked.score]
    if asked.by:
        typed += [*re.split("[,:]", asked.by), *(column.name for column in dates.time_columns(source.columns))]
    wanted = {find(source.columns, name) for name in (*typed, *(each.column for each in asked.where)) if name}
    columns = [column for column in source.columns if column not in key and (column in wanted or _may_matter(column))]
    rows = source.table.rows
    cells = {f"{place} {column.id}": _packed(column) for column in columns}
    if asked.keeps_rows:
        cells |= {_written(place, column): pl.col(column.id) for column in source.columns}
    has_overflow = OVERFLOW in rows.collect_schema()
    slipped = pl.col(OVERFLOW).fill_null("").str.strip_chars() != "" if has_overflow else pl.lit(value=False)
    found = rows.select(pl.when(~slipped).then(ids.key(*(pl.col(c.id) for c in key))).alias(KEY), **cells).collect()
    if found[KEY].has_nulls() and columns:
        found = found.filter(pl.any_horizontal(_PACKED.is_not_null()))  # blank lines
    side = _Side(source, place, key, columns, found.drop_nulls(KEY))
    if without_id := found[KEY].null_count():
        side = replace(side, notes=(Note("no_id", {"file": source.name, "rows": without_id}),), left_out=without_id)
    return side


def _written(place: int, column: Column) -> str:
    return f"{place} {WRITTEN}{column.id}"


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


def _with_shards_together(sides: Sequence[_Side]) -> list[_Side]:
    """Files with the same columns and no id in common are parts of one table."""
    alike: dict[tuple[str, ...], list[_Side]] = defaultdict(list)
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


def _without_duplicates(side: _Side) -> _Side:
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


def _matched(sides: Sequence[_Side]) -> tuple[pl.DataFrame, list[pl.DataFrame]]:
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
        first, second = (
            [" ".join(row) for row in zip(*(c.values[:3] for c in side.key), strict=True)] for side in sides[:2]
        )
        raise InputError(
            "ids_do_not_match", name=", ".join(column.name for column in sides[0].key), first=first, second=second
        )
    return rows, unmatched


def looks_like_output(column: Column) -> bool:
    return column.hint.role in (Role.PREDICTED, Role.SCORE) or (column.is_chance and column.has_fractions)


def _are_new(unmatched: pl.DataFrame, side: _Side) -> bool:
    """Many of a model's rows that match no outcome are a new cohort, where a few are slips in the ids."""
    is_model = any(map(looks_like_output, side.columns))
    has_truth = any(each.hint.role is Role.ACTUAL for each in side.columns)
    return is_model and not has_truth and unmatched.height >= SHARE_OF_A_COHORT * side.rows.height


def _sample(rows: pl.DataFrame) -> pl.DataFrame:
    if rows.height <= SAMPLE_ROWS:
        return rows
    return rows[np.unique(np.random.default_rng(0).integers(rows.height, size=SAMPLE_ROWS))]


def _table(sides: Sequence[_Side], rows: pl.DataFrame, sampled: pl.DataFrame) -> tuple[Table, list[Hint]]:
    """A name that several files use gains its file's. Columns that were not carried over stay, empty."""
    times = Counter(names.squash(c.name) for side in sides for c in side.source.columns if c not in side.key)
    key = sides[0].key[0]
    found = [
        (
            ", ".join(column.name for column in sides[0].key),
            key.hint if structure.is_subject(key) else names.hint("id"),
            pl.col(KEY),
        )
    ]
    written = {
        column.name: pl.coalesce(pl.col(_written(side.place, side.key[at])).cast(pl.String) for side in sides)
        for at, column in enumerate(sides[0].key)
    }
    for side, role in zip(sides, _file_roles(sides), strict=True):
        for column in (each for each in side.source.columns if each not in side.key):
            is_shared = times[names.squash(column.name)] > 1
            name = f"{column.name} ({side.source.name})" if is_shared else column.name
            values = pl.col(f"{side.place} {column.id}") if column in side.columns else pl.lit(None, pl.String)
            written[name] = pl.col(_written(side.place, column))
            is_feature = _is_classroom_beside_scores(column, side, sides)
            hint = names.hint("room") if is_feature else _hint(column, side, role, side.place if is_shared else None)
            found.append((name, hint, values))
    cells = [values.alias(column_id(i)) for i, (_, _, values) in enumerate(found)]
    kept = {WRITTEN + name: each for name, each in written.items() if _written(0, key) in rows.columns}
    table = Table(
        [name for name, _, _ in found], rows.lazy().select(*cells, **kept), as_rows(sampled.select(cells)), rows.height
    )
    return table, [hint for _, hint, _ in found]


def _file_roles(sides: Sequence[_Side]) -> list[Role | None]:
    """Which side each file's name says that it holds. If one is the truth, the others are predictions."""
    said = [set(names.words_of(side.source.name)) for side in sides]
    predicts = [bool(words & (_PREDICTION_FILES | names.MODEL)) for words in said]
    truths = [bool(words & _TRUTH_FILES) and not is_model for words, is_model in zip(said, predicts, strict=True)]
    if sum(truths) != 1:
        truths = [not is_model for is_model in predicts]
    return [(Role.ACTUAL if is_truth else Role.PREDICTED) if sum(truths) == 1 else None for is_truth in truths]


def _is_classroom_beside_scores(column: Column, side: _Side, sides: Sequence[_Side]) -> bool:
    """A model's classes may be coded alike, but then another file has as many."""
    if not holds_classrooms(column) or not any(map(looks_like_output, side.columns)):
        return False
    others = (each for other in sides if other is not side for each in other.columns)
    return not any(column.fits(each) or len(each.counts) == len(column.counts) for each in others)


def _hint(column: Column, side: _Side, role: Role | None, place: int | None) -> Hint:
    """A column that both files call by the target's name takes its role from its file, or from being fractions."""
    own, rivals = column.hint, [each for each in side.columns if not structure.is_bookkeeping(each)]
    stem = () if place is None else (f"file{place}",)
    if own.role in (Role.PREDICTED, Role.SCORE):
        return Hint(own.role, own.words + stem, own.prefix)
    if own.role is Role.ACTUAL or not (rivals == [column] or (own.role is Role.LABEL and own.is_plain)):
        return own
    if column.is_chance and column.has_fractions:
        return Hint(Role.SCORE, ("probability", *stem))
    if role is None:
        return Hint(Role.LABEL, ("label",)) if place is not None else own
    return Hint(role, ("actual",) if role is Role.ACTUAL else ("predicted", *stem))
