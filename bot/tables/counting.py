"""The one pass over the rows. Labels stay as written: they are cleaned afterwards, once each."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from bot.errors import InputError
from bot.limits import MAX_CLASSES, MAX_COUNTED_SCORES
from bot.tables import numbers
from bot.tables.columns import Roles
from bot.tables.formats.sheets import OVERFLOW, column_id
from bot.tables.layout.table import Table
from bot.tables.profiles import Column

SIZE = "size"
BATCH_ROWS = 300_000
MOST_SPELLINGS = 5 * MAX_CLASSES


@dataclass(frozen=True)
class Counted:
    """A line for each combination of labels in each batch, with its size and its rows' scores as lists."""

    cells: pl.DataFrame
    spellings: dict[int, set[str]]  # by column index
    stopped_early: bool = False  # a column had far too many values to be labels


def unreadable(index: int) -> str:
    return f"unreadable {index}"


def count(table: Table, roles: Roles, progress: Callable[[int], None] | None) -> Counted:
    schema = table.rows.collect_schema()

    def number(column: Column) -> pl.Expr:
        values = pl.col(column_id(column.index))
        if schema[column_id(column.index)].is_numeric():
            return values.cast(pl.Float64)
        text = values.cast(pl.String)
        if column is roles.weight:  # in a count, a separator before three digits groups thousands
            text = text.str.replace_all(r"[,. ](\d{3})\b", "$1")
        return numbers.parse(text, logit_pairs=column.holds_logit_pairs).alias(column_id(column.index))

    labels = {column.index: column_id(column.index) for column in roles.label_columns}
    scored = [column.index for column in roles.score_columns]
    figures = [*roles.score_columns, *filter(None, [roles.weight])]
    rows = table.rows.select(
        *labels.values(),
        *map(number, figures),
        pl.col(OVERFLOW) if OVERFLOW in schema else pl.lit(None, pl.String).alias(OVERFLOW),
    )
    size = pl.len()
    if roles.weight and scored:
        rows = _one_line_a_case(rows, pl.col(column_id(roles.weight.index)))
    elif roles.weight:
        size = pl.col(column_id(roles.weight.index)).sum()
    faults = {
        OVERFLOW: pl.col(OVERFLOW).str.strip_chars().ne("").fill_null(value=False),
        **{unreadable(i): pl.col(column_id(i)).is_finite().not_().fill_null(value=True) for i in scored},
    }

    parts, read = [], 0
    spellings: dict[int, set[str]] = {index: set() for index in labels}
    for batch in rows.collect_batches(chunk_size=BATCH_ROWS):
        # Grouping by a fault costs as much as by a label, so only those that occur take part.
        occurring = [OVERFLOW] if batch[OVERFLOW].count() else []
        occurring += [unreadable(i) for i in scored if not batch[column_id(i)].is_finite().all(ignore_nulls=False)]
        keys = [*labels.values(), *(faults[name].alias(name) for name in occurring)]
        cells = batch.group_by(keys).agg(size.cast(pl.Int64).alias(SIZE), *map(column_id, scored))
        cells = cells.with_columns(
            pl.col(list(labels.values())).cast(pl.String).fill_null(""),
            *(pl.lit(value=False).alias(fault) for fault in faults if fault not in occurring),
        )
        parts.append(cells)
        sound = cells.filter(~pl.col(OVERFLOW))
        for index, name in labels.items():
            spellings[index].update(sound[name].unique().head(MOST_SPELLINGS + 1).to_list())
        if any(len(found) > MOST_SPELLINGS for found in spellings.values()):
            return Counted(cells, spellings, stopped_early=True)
        read += batch.height
        if progress:
            progress(read)
    return Counted(pl.concat(parts, how="diagonal", rechunk=False).filter(pl.col(SIZE) > 0), spellings)


def _one_line_a_case(rows: pl.LazyFrame, count: pl.Expr) -> pl.LazyFrame:
    """Scores are ranked case by case, so a line that stands for many is repeated."""
    total = rows.select(count.sum()).collect().item()
    if total > MAX_COUNTED_SCORES:
        raise InputError("too_many_counted_scores", most=MAX_COUNTED_SCORES)
    if not total:
        raise InputError("all_zero")
    return rows.filter(count > 0).with_columns(case=pl.int_ranges(count.cast(pl.Int64))).explode("case").drop("case")
