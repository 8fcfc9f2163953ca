"""The one pass over the rows. Labels stay as written: they are cleaned afterwards, once each."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl

from bot.errors import InputError
from bot.limits import MAX_CLASSES, MAX_COUNT, MAX_COUNTED_SCORES
from bot.request import whole_numbers
from bot.tables.columns.profiles import Column
from bot.tables.counting import cells
from bot.tables.counting.cells import ACTUAL, ID, NEGATIVE_WEIGHT, NO_WEIGHT, SIZE, SPLIT, WEIGHT, ZERO_WEIGHT
from bot.tables.counting.stored import Store
from bot.tables.formats.sheets import OVERFLOW, column_id
from bot.tables.layout.table import Table, as_name
from bot.tables.plan import Plan
from bot.tables.values import ids, numbers
from metrics.records import Struct, field, replace
from metrics.tally import FOLD, GROUP, HEAVIEST, REPEAT, SUBJECT, Floats

BATCH_ROWS = 300_000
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


def label_columns(plan: Plan) -> dict[str, Column]:
    """The columns that cells are told apart by, under their names in the frame."""
    found = {
        ACTUAL: plan.actual,
        **{cells.predicted(i): model.predicted for i, model in enumerate(plan.models)},
        **{cells.guess(i, j): each for i, model in enumerate(plan.models) for j, each in enumerate(model.guesses)},
        **{cells.twin(i): column for i, column in enumerate(plan.twins)},
        **{cells.stacked(i): column for i, column in enumerate(plan.stack)},
        SPLIT: plan.split.column if plan.split else None,
        GROUP: plan.group,
        FOLD: plan.fold,
        REPEAT: plan.repeat,
    }
    return {name: column for name, column in found.items() if column}


def scan(
    table: Table, plan: Plan, progress: Callable[[int], None] | None, *, with_ids: bool, with_places: bool = False
) -> Scanned:
    labels, scores, flags = label_columns(plan), _scores(table, plan), _flags(table, plan)
    listed = _listed(table, plan, with_ids=with_ids, with_places=with_places)
    derived = {GROUP: plan.grouping.key} if plan.grouping else {}
    figures = scores | listed | derived
    keys = {name: pl.col(column.id) for name, column in labels.items()} | flags
    rows = table.rows.with_row_index(cells.place(0)) if with_places else table.rows
    if plan.count:
        rows = rows.with_columns(_count(table, plan.count, plan.actual).alias(SIZE))
        if scores or listed:
            rows = _one_line_a_case(rows, "too_many_counted_scores" if scores else "too_many_counted_rows")
    elif not (scores or listed) and table.repetitive and table.repetitive.rows is rows:
        distinct, times = table.repetitive.distinct()
        rows = distinct.with_columns(times.cast(pl.Int64).alias(SIZE)).lazy()

    parts, read, schema = [], 0, rows.with_columns(**scores).collect_schema()
    stores = {name: Store(table.length, schema[name]) for name in scores}
    spellings: dict[Column, set[str]] = {column: set() for column in labels.values() if not column.separator}
    for batch in _batches(rows, figures, keys):
        # Grouping by a flag costs as much as by a label, so only those that occur take part.
        raised = [name for name in flags if batch[name].any()]
        counted = _counted(batch, [*labels, *derived, *raised], list(listed), stores, first_line=read).with_columns(
            pl.col(list(labels)).cast(pl.String).fill_null(""),
            *(pl.lit(value=False).alias(name) for name in flags if name not in raised),
        )
        parts.append(counted)
        if overrun := _note_spellings(counted, labels, spellings):
            return Scanned(counted, spellings, overrun)
        read += cells.rows_in(counted)
        if progress:
            progress(read)
    frame = pl.concat(parts, how="diagonal", rechunk=False).filter(pl.col(SIZE) > 0)
    return Scanned(frame, spellings, scores={name: store.values for name, store in stores.items()})


def _batches(rows: pl.LazyFrame, figures: Mapping[str, pl.Expr], keys: Mapping[str, pl.Expr]) -> Iterator[pl.DataFrame]:
    """Each is worked out while the one before is counted. `keys` may use `figures`."""
    used = {SIZE, *(name for each in (*figures.values(), *keys.values()) for name in each.meta.root_names())}
    schema = {name: dtype for name, dtype in rows.collect_schema().items() if name in used}
    width = sum(dtype.size if isinstance(dtype, pl.Array) else 1 for dtype in schema.values())
    written = rows.select(list(schema)).collect_batches(chunk_size=min(BATCH_ROWS, BATCH_CELLS // width))
    # Not within the stream, where each step would be called anew for every few thousand rows.
    batches = (each.rechunk().with_columns(**figures).with_columns(**keys) for each in written)
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = pool.submit(next, batches, None)
            yield batch


def _counted(
    batch: pl.DataFrame, keys: list[str], listed: list[str], stores: Mapping[str, Store], first_line: int
) -> pl.DataFrame:
    """The batch's cells. Its scores go to their stores, cell after cell."""
    size = (pl.col(SIZE).sum() if SIZE in batch.columns else pl.len()).cast(pl.Int64).alias(SIZE)
    if not stores:
        return batch.group_by(keys).agg(size, *listed)
    counted = batch.select(*keys, *listed).with_row_index(_LINE).group_by(keys).agg(size, _LINE, *listed)
    order = counted[_LINE].explode().to_numpy().astype(np.intp)
    for name, store in stores.items():
        store.add(batch[name], order)
    end = first_line + pl.col(SIZE).cum_sum()
    counted = counted.with_columns(pl.int_ranges(end - pl.col(SIZE), end, dtype=pl.UInt32).alias(_LINE))
    return counted.with_columns(**dict.fromkeys(stores, pl.col(_LINE))).drop(_LINE)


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


def _number(table: Table, column: Column) -> pl.Expr:
    dtype = table.rows.collect_schema()[column.id]
    if isinstance(dtype, pl.Array):
        return pl.col(column.id)
    if dtype.is_numeric():
        return pl.col(column.id).cast(pl.Float64)
    return numbers.parse(pl.col(column.id).cast(pl.String), logit_pairs=column.holds_logit_pairs)


def _scores(table: Table, plan: Plan) -> dict[str, pl.Expr]:
    return {
        cells.score(i, j): _number(table, column)
        for i, model in enumerate(plan.models)
        for j, column in enumerate(model.score_columns)
    }


def _listed(table: Table, plan: Plan, *, with_ids: bool, with_places: bool) -> dict[str, pl.Expr]:
    """What a cell keeps for each of its rows, besides their scores."""
    found = {}
    if plan.weight:
        found[WEIGHT] = _number(table, plan.weight)
    if plan.subject:
        found[SUBJECT] = ids.key(pl.col(plan.subject.id))
    if plan.id and with_ids and not plan.count:
        found[ID] = ids.key(pl.col(plan.id.id))
    if with_places:
        found[cells.place(0)] = pl.col(cells.place(0))
    return found


def _flags(table: Table, plan: Plan) -> dict[str, pl.Expr]:
    """Reasons why a row may not count."""

    def is_unreadable(name: str) -> pl.Expr:
        return pl.col(name).is_finite().not_().fill_null(value=True)

    def is_code(chance: pl.Expr) -> pl.Expr:
        return ~chance.is_between(0, 1) & (chance == chance.floor())

    found = {OVERFLOW: table.has_slipped}
    for i, model in enumerate(plan.models):
        if model.scores and model.scores.labels:
            found[cells.unreadable(i)] = pl.col(cells.score(i, 0)).is_null()
        elif model.scores:
            names = {cells.score(i, j): column for j, column in enumerate(model.score_columns)}
            codes = [is_code(pl.col(name)) for name, column in names.items() if column.is_plain_chance]
            found[cells.unreadable(i)] = pl.any_horizontal(*map(is_unreadable, names), *codes)
    if plan.has_sets and table.has_lines:  # there a row with no labels counts, and a blank line does not
        first, *others = (pl.col(column_id(at)).cast(pl.String) for at in range(len(table.names)))
        found[cells.BLANK_ROW] = pl.all_horizontal(
            (own == "").fill_null(True) for own in (first.str.strip_chars(), *others)
        )
    if any(each.sources for each in plan.actual.sources):  # a truth made from an array cannot show a header's words
        named = plan.actual.in_file[0]
        found[cells.HEADER_ROW] = (as_name(pl.col(named.id)) == named.name).fill_null(value=False)
    if plan.weight:
        weight = pl.col(WEIGHT).fill_null(1)
        found[NO_WEIGHT] = is_unreadable(WEIGHT) | (weight >= HEAVIEST)
        found |= {ZERO_WEIGHT: weight.is_between(0, 1 / HEAVIEST), NEGATIVE_WEIGHT: weight < 0}
    return found | {cells.filtered(i): ~each.holds(pl.col(each.column.id)) for i, each in enumerate(plan.filters)}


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
