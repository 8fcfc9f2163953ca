"""The columns of a joined table: what each is called, and what its file says about its role."""

from collections import Counter
from collections.abc import Iterator, Sequence

import polars as pl

from bot.tables.columns import names
from bot.tables.columns.classrooms import holds_classrooms
from bot.tables.columns.names import Hint, Role, vocabulary
from bot.tables.columns.profiles import Column
from bot.tables.formats.sheets import as_rows, column_id
from bot.tables.joining.sides import Side, looks_like_output
from bot.tables.layout.table import Table
from bot.tables.roles import structure
from bot.tables.rows.written import WRITTEN
from bot.tables.values.ids import KEY
from metrics.records import Struct

TRUTH_FILES, PREDICTION_FILES = vocabulary("files", "truth"), vocabulary("files", "predictions")


class _Joined(Struct, frozen=True):
    name: str
    hint: Hint
    values: pl.Expr
    written: dict[str, pl.Expr]  # the files' own cells, by the name that a list gives them


def table_of(sides: Sequence[Side], rows: pl.DataFrame, sampled: pl.DataFrame) -> tuple[Table, list[Hint]]:
    found = [_key(sides), *_others(sides)]
    cells = [each.values.alias(column_id(at)) for at, each in enumerate(found)]
    written = {}
    if sides[0].written(sides[0].key[0]) in rows.columns:
        written = {WRITTEN + name: values for each in found for name, values in each.written.items()}
    lazy, sample = rows.lazy().select(*cells, **written), as_rows(sampled.select(cells))
    return Table([each.name for each in found], lazy, sample, rows.height), [each.hint for each in found]


def _key(sides: Sequence[Side]) -> _Joined:
    first = sides[0].key[0]
    written = {
        column.name: pl.coalesce(pl.col(side.written(side.key[at])).cast(pl.String) for side in sides)
        for at, column in enumerate(sides[0].key)
    }
    hint = first.hint if structure.is_subject(first) else names.hint("id")
    return _Joined(sides[0].key_name, hint, pl.col(KEY), written)


def _others(sides: Sequence[Side]) -> Iterator[_Joined]:
    """A name that several files use gains its file's. Columns that were not carried over stay, empty."""
    times = Counter(names.squash(column.name) for side in sides for column in side.beside_key)
    for side, role in zip(sides, _file_roles(sides), strict=True):
        for column in side.beside_key:
            is_shared = times[names.squash(column.name)] > 1
            name = f"{column.name} ({side.source.name})" if is_shared else column.name
            values = pl.col(side.packed(column)) if column in side.columns else pl.lit(None, pl.String)
            is_feature = _is_classroom_beside_scores(column, side, sides)
            hint = names.hint("room") if is_feature else _hint(column, side, role, is_shared=is_shared)
            yield _Joined(name, hint, values, {name: pl.col(side.written(column))})


def _file_roles(sides: Sequence[Side]) -> list[Role | None]:
    """Which side each file's name says that it holds. If one is the truth, the others are predictions."""
    said = [set(names.words_of(side.source.name)) for side in sides]
    predicts = [bool(words & (PREDICTION_FILES | names.MODEL)) for words in said]
    truths = [bool(words & TRUTH_FILES) and not is_model for words, is_model in zip(said, predicts, strict=True)]
    if sum(truths) != 1:
        truths = [not is_model for is_model in predicts]
    if sum(truths) != 1:
        return [None] * len(sides)
    return [Role.ACTUAL if is_truth else Role.PREDICTED for is_truth in truths]


def _is_classroom_beside_scores(column: Column, side: Side, sides: Sequence[Side]) -> bool:
    """A model's classes may be coded alike, but then another file has as many."""
    if not holds_classrooms(column) or not any(map(looks_like_output, side.columns)):
        return False
    others = (each for other in sides if other is not side for each in other.columns)
    return not any(column.fits(each) or len(each.counts) == len(column.counts) for each in others)


def _hint(column: Column, side: Side, role: Role | None, *, is_shared: bool) -> Hint:
    """A column that both files call by the target's name takes its role from its file, or from being fractions."""
    own, rivals = column.hint, [each for each in side.columns if not structure.is_bookkeeping(each)]
    stem = (f"file{side.place}",) if is_shared else ()
    if own.role in (Role.PREDICTED, Role.SCORE):
        return Hint(own.role, own.words + stem, own.prefix)
    if own.role is Role.ACTUAL or not (rivals == [column] or (own.role is Role.LABEL and own.is_plain)):
        return own
    if column.is_chance and column.has_fractions:
        return Hint(Role.SCORE, ("probability", *stem))
    if role is None:
        return Hint(Role.LABEL, ("label",)) if is_shared else own
    return Hint(role, ("actual",) if role is Role.ACTUAL else ("predicted", *stem))
