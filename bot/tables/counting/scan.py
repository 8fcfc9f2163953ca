"""The one pass over the rows. Labels stay as written: they are cleaned afterwards, once each."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor

import polars as pl

from bot.errors import InputError
from bot.limits import MAX_CLASSES, MAX_COUNT, MAX_COUNTED_SCORES
from bot.request import whole_numbers
from bot.tables.columns.profiles import Column
from bot.tables.counting import cells
from bot.tables.counting.cells import SIZE
from bot.tables.counting.row_values import RowValues
from bot.tables.counting.stored import Store
from bot.tables.formats.sheets import OVERFLOW
from bot.tables.layout.table import Table
from bot.tables.plan import Plan
from metrics.records import Struct, field, replace
from metrics.tally import Floats

BATCH_ROWS = 150_000
BATCH_CELLS = 2_000_000
MOST_SPELLINGS = 5 * MAX_CLASSES
MOST_ROWS = 2**62  # totals are added in 64 bits
_NIL = ("-", "–")  # as spreadsheets show a zero
_LINE = "line"


class Scanned(Struct, frozen=True):
    frame: pl.DataFrame  # a combination of labels may have a cell in each batch
    spellings: dict[Column, set[str]]
    overrun: Column | None = None  # it had far too many values to be labels, so the pass stopped
    scores: Mapping[str, Floats] = field(default_factory=dict)  # the frame has their lines, under the same names

    def with_scores(self, plan: Plan) -> Plan:
        models = list(plan.models)
        for i, model in enumerate(plan.models):
            if model.scores:
                values = tuple(self.scores[cells.score(i, j)] for j in range(len(model.score_columns)))
                models[i] = replace(model, scores=replace(model.scores, values=values))
        return replace(plan, models=tuple(models))


def scan(
    table: Table, plan: Plan, progress: Callable[[int], None] | None, *, with_ids: bool, with_places: bool = False
) -> Scanned:
    values = RowValues.of(table, plan, with_ids=with_ids, with_places=with_places)
    rows = _rows(table, plan, values, with_places=with_places)
    schema = rows.select(**values.scores).collect_schema()
    stores = {name: Store(table.length, dtype) for name, dtype in schema.items()}
    spellings: dict[Column, set[str]] = {column: set() for column in values.labels.values() if not column.separator}
    parts, read = [], 0
    for batch in _batches(rows, values):
        counted = _counted(batch, values, stores, first_line=read)
        if overrun := _note_spellings(counted, values.labels, spellings):
            return Scanned(counted, spellings, overrun)
        parts.append(counted)
        read += cells.rows_in(counted)
        if progress:
            progress(read)
    frame = pl.concat(parts, how="diagonal", rechunk=False).filter(pl.col(SIZE) > 0)
    return Scanned(frame, spellings, scores={name: store.values for name, store in stores.items()})


def _rows(table: Table, plan: Plan, values: RowValues, *, with_places: bool) -> pl.LazyFrame:
    """With a column of sizes, if a line may stand for several cases."""
    rows = table.rows.with_row_index(cells.place(0)) if with_places else table.rows
    if plan.count:
        rows = rows.with_columns(_count(table, plan.count, plan.actual).alias(SIZE))
        refusal = "too_many_counted_scores" if values.scores else "too_many_counted_rows"
        return rows if values.are_only_labels else _one_line_a_case(rows, refusal)
    if values.are_only_labels and table.repetitive and table.repetitive.rows is rows:
        distinct, times = table.repetitive.distinct()
        return distinct.with_columns(times.cast(pl.Int64).alias(SIZE)).lazy()
    return rows


def _batches(rows: pl.LazyFrame, values: RowValues) -> Iterator[pl.DataFrame]:
    """Each is worked out while the one before is counted."""
    used = {SIZE, *values.columns_used}
    schema = {name: dtype for name, dtype in rows.collect_schema().items() if name in used}
    width = sum(dtype.size if isinstance(dtype, pl.Array) else 1 for dtype in schema.values())
    written = rows.select(list(schema)).collect_batches(chunk_size=min(BATCH_ROWS, BATCH_CELLS // width))
    # Not within the stream, where each step would be called anew for every few thousand rows.
    batches = (values.added_to(each.rechunk()) for each in written)
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = pool.submit(next, batches, None)
            yield batch


def _counted(batch: pl.DataFrame, values: RowValues, stores: Mapping[str, Store], first_line: int) -> pl.DataFrame:
    """The batch's cells. Grouping by a flag costs as much as by a label, so only those that occur take part."""
    raised = [name for name in values.flags if batch[name].any()]
    size = (pl.col(SIZE).sum() if SIZE in batch.columns else pl.len()).cast(pl.Int64).alias(SIZE)
    keys = [*values.labels, *values.derived, *raised]
    # In order, since seeded draws are dealt to the rows as they stand, and a request must give one answer.
    grouped = batch.with_row_index(_LINE).group_by(keys, maintain_order=True)
    if stores:
        counted = grouped.agg(size, _LINE, *values.listed)
        counted = _with_scores_stored(counted, batch, stores, first_line)
    else:
        counted = grouped.agg(size, *values.listed)
    return counted.with_columns(
        pl.col(list(values.labels)).cast(pl.String).fill_null(""),
        *(pl.lit(value=False).alias(name) for name in values.flags if name not in raised),
    )


def _with_scores_stored(
    counted: pl.DataFrame, batch: pl.DataFrame, stores: Mapping[str, Store], first_line: int
) -> pl.DataFrame:
    """The scores go to their stores cell after cell, and each cell lists its lines there in place of the batch's."""
    order = counted[_LINE].explode().to_numpy()
    for name, store in stores.items():
        store.add(batch[name], order)
    end = first_line + pl.col(SIZE).cum_sum()
    lines = counted.select(pl.int_ranges(end - pl.col(SIZE), end, dtype=pl.UInt32)).to_series()
    return counted.drop(_LINE).with_columns(lines.alias(name) for name in stores)


def _note_spellings(
    counted: pl.DataFrame, labels: Mapping[str, Column], spellings: Mapping[Column, set[str]]
) -> Column | None:
    """Adds those of these cells. Returns a column that now has too many, if any does."""
    sound = counted.select(*labels, OVERFLOW).filter(~pl.col(OVERFLOW))
    for name, column in labels.items():
        if column in spellings:
            spellings[column].update(sound[name].unique().head(MOST_SPELLINGS + 1).to_list())
            if len(spellings[column]) > MOST_SPELLINGS:
                return column
    return None


def _count(table: Table, count: Column, actual: Column) -> pl.Expr:
    """How many cases each line stands for. Every count in the file is checked first."""
    text = pl.col(count.id).cast(pl.String).fill_null("").str.strip_chars()
    is_data = (pl.col(actual.id).cast(pl.String).str.strip_chars() != "") | (text != "")
    lines = table.rows.filter(is_data, text != count.name).group_by(text).len().collect()
    if "" in (written := dict(lines.iter_rows())):
        raise InputError("count_missing", name=count.name, lines=written[""])
    counts = dict.fromkeys(_NIL, 0) | whole_numbers.counts(each for each in written if each not in _NIL)
    if not (total := sum(counts[each] * times for each, times in written.items())):
        raise InputError("all_zero")
    if total > MOST_ROWS:
        raise InputError("count_too_large", most=MAX_COUNT)
    return text.replace_strict(counts, default=0, return_dtype=pl.Int64)


def _one_line_a_case(rows: pl.LazyFrame, refusal: str) -> pl.LazyFrame:
    """Scores are ranked case by case, so a line that stands for many is repeated."""
    if rows.select(pl.col(SIZE).sum()).collect().item() > MAX_COUNTED_SCORES:
        raise InputError(refusal, most=MAX_COUNTED_SCORES)
    return rows.filter(pl.col(SIZE) > 0).with_columns(pl.int_ranges(SIZE).alias(SIZE)).explode(SIZE).drop(SIZE)
