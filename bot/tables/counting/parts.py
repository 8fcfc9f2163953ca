"""Results stacked in one table, taken apart; and results about the same cases, put side by side."""

import re
from collections.abc import Sequence

import polars as pl

from bot.reading import BLANK, Note
from bot.tables.counting import cells as frame
from bot.tables.counting.cells import ACTUAL, ID, SIZE, rows_in, sizes
from bot.tables.counting.selection import Selection
from bot.tables.plan import ModelColumns, Plan
from bot.tables.roles.structure import REPEAT_IN_FOLD
from bot.tables.values import ids, labels
from bot.tables.values.ids import KEY
from metrics.records import Struct, replace
from metrics.tally import FOLD, GROUP, REPEAT, SUBJECT

LEAST_SHARED = 0.5  # of the smaller side's ids
_CELL = "cell"
_ABOUT_CASE = frozenset({ACTUAL, GROUP, FOLD, REPEAT, SUBJECT, frame.WEIGHT})


class Part(Struct, frozen=True):
    """One result, or several that are compared row by row."""

    name: str
    frame: pl.DataFrame
    models: tuple[ModelColumns, ...]
    spelling: dict[str, str]
    training: pl.DataFrame | None = None
    model_names: tuple[str, ...] = ()  # where they are not those of their columns


def take_apart(selection: Selection, plan: Plan, name: str) -> list[Part]:
    """In the order in which the sample shows them."""
    found, training = _with_repeats(selection.cells.frame), selection.training
    whole = Part(name, found, selection.models, selection.cells.spelling, training)
    if not plan.stack:
        return [whole]
    keys = [frame.stacked(i) for i in range(len(plan.stack))]
    spelt = [labels.names_in(sizes(found, key)) for key in keys]
    tidy = [pl.col(key).replace_strict(names, default=BLANK) for key, names in zip(keys, spelt, strict=True)]
    by_name = found.with_columns(tidy).partition_by(keys, as_dict=True)
    trained = {} if training is None else training.with_columns(tidy).partition_by(keys, as_dict=True)
    sampled = [map(names.get, column.values) for names, column in zip(spelt, plan.stack, strict=True)]
    seen = {names: at for at, names in enumerate(dict.fromkeys(zip(*sampled, strict=True)))}
    order = sorted(by_name, key=lambda names: (seen.get(names, len(seen)), labels.natural_order(" ".join(names))))
    return [replace(whole, name=" / ".join(each), frame=by_name[each], training=trained.get(each)) for each in order]


def pair(parts: Sequence[Part]) -> tuple[Part | None, Note | None]:
    """The parts as one, row by row, if their ids show the same cases. Otherwise why not, if there were ids."""
    if len(parts) < 2 or not all(ID in part.frame.columns for part in parts):
        return None, None
    if len({frozenset(part.frame.columns) & _ABOUT_CASE for part in parts}) > 1:
        return None, Note("unpaired_columns")
    sides = [_rows(part, place) for place, part in enumerate(parts)]
    if not all(ids.are_distinct(side[KEY]) for side in sides):
        return None, Note("unpaired_duplicates")
    rows = ids.side_by_side(sides)
    if sum(side.height for side in sides) - rows.height < LEAST_SHARED * min(side.height for side in sides):
        return None, Note("unpaired_ids")
    return _if_truths_agree(_regrouped(rows, parts), parts)


def _if_truths_agree(found: pl.DataFrame, parts: Sequence[Part]) -> tuple[Part | None, Note]:
    truths = [pl.col(_own(ACTUAL, place)) for place in range(len(parts))]
    if differing := rows_in(found.filter(pl.any_horizontal(truth != pl.coalesce(truths) for truth in truths))):
        return None, Note("unpaired_truths", {"rows": differing})
    shared = rows_in(found.filter(truth.is_not_null() for truth in truths))
    others = rows_in(found) - shared
    return _as_one(found, parts), Note("paired_partly" if others else "paired", {"cases": shared, "rows": others})


def _with_repeats(cells: pl.DataFrame) -> pl.DataFrame:
    repeat = pl.col(FOLD).str.extract(REPEAT_IN_FOLD)
    if FOLD not in cells.columns or REPEAT in cells.columns or cells.select(repeat).to_series().has_nulls():
        return cells
    return cells.with_columns(repeat.alias(REPEAT))


def _own(name: str, place: int) -> str:
    return f"{place}/{name}"


def _rows(part: Part, place: int) -> pl.DataFrame:
    """A line for each row: its key, the number of its cell, and its figures."""
    lists = [name for name, dtype in part.frame.schema.items() if isinstance(dtype, pl.List)]
    repeat = [pl.col(REPEAT).hash()] if REPEAT in part.frame.columns else []
    rows = part.frame.select(*lists, *repeat).with_row_index(_CELL).explode(lists)
    key = ids.key(pl.col(ID), pl.col(REPEAT)) if repeat else pl.col(ID)
    return rows.select(
        key.alias(KEY), *(pl.col(name).alias(_own(name, place)) for name in (_CELL, *lists) if name != ID)
    )


def _regrouped(rows: pl.DataFrame, parts: Sequence[Part]) -> pl.DataFrame:
    """Cells again, each with every part's own labels, which are null where it lacks those rows."""
    numbers = [_own(_CELL, place) for place in range(len(parts))]
    found = (
        rows.drop(KEY)
        .group_by(numbers, maintain_order=True)
        .agg(pl.len().cast(pl.Int64).alias(SIZE), pl.exclude(numbers))
    )
    return found.with_columns(
        column.gather(found[numbers[place]]).alias(_own(column.name, place))
        for place, part in enumerate(parts)
        for column in part.frame
        if not isinstance(column.dtype, pl.List)
    )


def _as_one(found: pl.DataFrame, parts: Sequence[Part]) -> Part:
    columns = _about_models(parts) | _about_case(parts)
    spelling = {key: spelt for part in reversed(parts) for key, spelt in part.spelling.items()}
    models = tuple(model for part in parts for model in part.models)
    names = tuple(name for part in parts for name in _model_names(part))
    return Part(parts[0].name, found.select(SIZE, **columns), models, spelling, _paired_training(parts), names)


def _about_models(parts: Sequence[Part]) -> dict[str, pl.Expr]:
    """The models are numbered on from part to part. On rows that its part lacks, a model has no answer."""
    columns, earlier = {}, 0
    for place, part in enumerate(parts):
        for name, dtype in part.frame.schema.items():
            if own := re.fullmatch(r"model (\d+)(:.*)", name):
                values = pl.col(_own(name, place))
                if dtype == pl.Boolean:
                    values = values.fill_null(value=False)
                elif name.endswith("predicted"):
                    values = values.fill_null("")
                columns[f"model {earlier + int(own[1])}{own[2]}"] = values
        earlier += len(part.models)
    return columns


def _about_case(parts: Sequence[Part]) -> dict[str, pl.Expr]:
    """From the first part that has the rows. One that lacks them may hold a list of nulls, which is not itself null."""
    has_rows = [pl.col(_own(_CELL, place)).is_not_null() for place in range(len(parts))]
    return {
        name: pl.coalesce(pl.when(has).then(_own(name, place)) for place, has in enumerate(has_rows))
        for name in parts[0].frame.columns
        if name in _ABOUT_CASE
    }


def _model_names(part: Part) -> list[str]:
    return [part.name] if len(part.models) == 1 else [f"{part.name}: {each.columns[0].name}" for each in part.models]


def _paired_training(parts: Sequence[Part]) -> pl.DataFrame | None:
    trained = [replace(part, frame=part.training, training=None) for part in parts if part.training is not None]
    paired = pair(trained)[0] if len(trained) == len(parts) else None
    return paired.frame if paired else None
