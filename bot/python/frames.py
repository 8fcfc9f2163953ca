"""Other libraries' frames as Polars ones. Text is slow to convert, so of a large frame only the columns in use are."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import polars as pl
from polars.io.plugins import register_io_source

from bot.python.columns import from_pandas, holds_objects, is_a
from bot.reading import Frame
from bot.tables.formats.sheets import check_size

CELLS_CONVERTED_AT_ONCE = 200_000
BATCH_ROWS = 300_000
ROWS_LOOKED_AT = 1_000
MOST_LABELS = 100

Column = Callable[[int, int], pl.Series]  # (start, length) to those of its cells


def as_frame(name: str, table: Any, added: Mapping[str, pl.Series]) -> Frame:
    """`table` is of Polars, pandas or pyarrow. The `added` columns replace any of the same name."""
    length = len(table)
    if isinstance(table, pl.DataFrame):
        return Frame(name, table.with_columns(column.alias(title) for title, column in added.items()).lazy(), length)
    check_size(rows=length, columns=len(table.columns))
    columns = _titled(_of_pandas(table) if is_a(table, "pandas", "DataFrame") else _of_arrow(table))
    columns |= {title: column.slice for title, column in added.items()}

    def part(start: int, length: int) -> pl.LazyFrame:
        return pl.LazyFrame({title: cells(start, length) for title, cells in columns.items()})

    if length * len(columns) <= CELLS_CONVERTED_AT_ONCE:
        return Frame(name, part(0, length), length)

    def read(titles: list[str] | None, kept: pl.Expr | None, most: int | None, _: int | None) -> Iterator[pl.DataFrame]:
        end = length if most is None else min(length, most)
        for start in range(0, end, BATCH_ROWS):
            size = min(BATCH_ROWS, end - start)
            batch = pl.DataFrame({title: columns[title](start, size) for title in titles or columns})
            yield batch if kept is None else batch.filter(kept)

    return Frame(name, register_io_source(read, schema=part(0, 1).collect_schema()), length, part)


def _of_pandas(frame: Any) -> list[tuple[object, Column]]:
    """An index is a column too, unless it only numbers the rows."""
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    named = [(each.name or "index", each) for each in levels if each.name or each.dtype.kind != "i"]
    index = [(title, level.to_series()) for title, level in named if title not in frame.columns]
    return [(title, _pandas_cells(column)) for title, column in (*index, *frame.items())]


def _pandas_cells(column: Any) -> Column:
    if getattr(column.dtype, "storage", None) == "pyarrow":
        return _arrow_cells(column.array.__arrow_array__())
    is_long = len(column) > BATCH_ROWS and holds_objects(column)
    has_few_objects = is_long and len(set(map(id, column.iloc[:ROWS_LOOKED_AT].tolist()))) <= MOST_LABELS
    convert = _each_object_once if has_few_objects else from_pandas
    return lambda start, length: convert(column.iloc[start : start + length])


def _each_object_once(column: Any) -> pl.Series:
    """Labels from a file, a mapping or a model are a few objects many times over.

    An array of objects holds their addresses, and coding those is six times as quick as reading every cell.
    """
    addresses = np.frombuffer(np.asarray(column.array).tobytes(), np.intp)
    codes, distinct = sys.modules["pandas"].factorize(addresses)
    one_place_each = np.empty(len(distinct), np.intp)
    one_place_each[codes] = np.arange(len(codes))
    return from_pandas(column.iloc[one_place_each]).cast(pl.Categorical).gather(codes)


def _of_arrow(table: Any) -> list[tuple[object, Column]]:
    return list(zip(table.column_names, map(_arrow_cells, table.columns), strict=True))


def _arrow_cells(column: Any) -> Column:
    """Labels come as categories, which are quicker to count than text by more than it costs to code them."""
    is_long_text = len(column) > BATCH_ROWS and str(column.type) in ("string", "large_string")
    if is_long_text and len(column.slice(0, ROWS_LOOKED_AT).unique()) <= MOST_LABELS:
        return lambda start, length: pl.Series(column.slice(start, length).dictionary_encode())
    return lambda start, length: pl.Series(column.slice(start, length))


def _titled(columns: Iterable[tuple[object, Column]]) -> dict[str, Column]:
    """Names may repeat, and need not be text."""
    found: dict[str, Column] = {}
    for place, (title, column) in enumerate(columns, 1):
        text = " ".join(map(str, title)).strip() if isinstance(title, tuple) else str(title)
        found[f"{text} ({place})" if text in found else text] = column
    return found
