"""Formats that name their own columns: Parquet, JSON Lines and JSON."""

import json as standard_json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import polars as pl

from bot.errors import InputError
from bot.limits import MAX_LINE_MB, MEGABYTE
from bot.tables.formats.sheets import Sheet, column_id, top_length

RECORDS_SEARCHED_FOR_KEYS = 1000


def parquet(path: Path) -> Sheet:
    return _sheet(pl.scan_parquet(path, glob=False))


def looks_like_json(start: bytes) -> bool:
    return re.match(rb'(?:(?:```|//|#).*\n)?\s*(?:\[\s*)?\{\s*"', start) is not None


def json(path: Path) -> Sheet:
    # An open file, since these two readers take a path such as run[1].json for a pattern.
    if _has_record_lines(path):
        keys = pl.scan_ndjson(path.open("rb"), infer_schema_length=RECORDS_SEARCHED_FOR_KEYS).collect_schema()
        # As text, so that 1, "1" and true may share a column, however far down the odd one sits.
        return _sheet(pl.scan_ndjson(path.open("rb"), schema=_as_text(keys)))
    frame = pl.read_json(path.open("rb"), infer_schema_length=None)
    return _sheet((_from_one_object(frame) if frame.height == 1 else frame).lazy())


def _from_one_object(frame: pl.DataFrame) -> pl.DataFrame:
    """The layouts in which one JSON object holds a whole table, among them those of pandas' to_json()."""
    lengths = {column.name: column.list.len().item() for column in frame if isinstance(column.dtype, pl.List)}
    if {"columns", "data"} <= lengths.keys():
        header = frame["columns"].item().cast(pl.String)
        cells = (pl.first().list.get(i, null_on_oob=True).alias(name) for i, name in enumerate(header))
        return frame["data"].item().to_frame().select(cells)  # type: ignore[no-any-return]
    if lengths:
        longest = [name for name, length in lengths.items() if length == max(lengths.values())]
        return frame.select(longest).explode(longest)
    if all(isinstance(dtype, pl.Struct) for dtype in frame.dtypes):
        inner = frame.row(0, named=True)
        by_row = all(map(str.isdecimal, inner))
        return pl.DataFrame(
            list(inner.values()) if by_row else {name: list(each.values()) for name, each in inner.items()}
        )
    return frame


def _has_record_lines(path: Path) -> bool:
    with path.open("rb") as file:
        first = next((line for line in iter(lambda: file.readline(MAX_LINE_MB * MEGABYTE), b"") if line.strip()), b"")
        if not (first.lstrip().startswith(b"{") and file.read(1024).strip()):
            return False
    try:
        return isinstance(standard_json.loads(first), dict)
    except (ValueError, RecursionError):
        return False


def _as_text(schema: Mapping[str, object]) -> dict[str, pl.DataType]:
    return {
        name: pl.Struct(_as_text(dtype.to_schema())) if isinstance(dtype, pl.Struct) else pl.String()
        for name, dtype in schema.items()
        if not (isinstance(dtype, pl.List) and dtype.inner.is_nested())
    }


def _sheet(frame: pl.LazyFrame) -> Sheet:
    schema = frame.collect_schema()
    columns = [found for i, (name, dtype) in enumerate(schema.items()) for found in _flat(name, pl.nth(i), dtype)]
    if not columns:
        raise InputError("empty_file")
    top_length(len(columns))
    rows = frame.select(values.alias(column_id(i)) for i, (_, values) in enumerate(columns))
    return Sheet([[name for name, _ in columns]], False, lambda *_: rows, has_header=True)


def _flat(name: str, values: pl.Expr, dtype: object) -> Iterator[tuple[str, pl.Expr]]:
    if isinstance(dtype, pl.Struct):
        for i, field in enumerate(dtype.fields):
            yield from _flat(f"{name}.{field.name}", values.struct[i], field.dtype)
    elif isinstance(dtype, pl.List | pl.Array):
        if not dtype.inner.is_nested() and dtype.inner != pl.Binary:
            yield name, "[" + values.cast(pl.List(pl.String)).list.join(",") + "]"
    elif dtype == pl.Float32:  # widening 0.7 gives 0.69999999, which a cut at 0.7 would miss
        yield name, values.cast(pl.String)
    elif dtype not in (pl.Binary, pl.Duration, pl.Object):
        yield name, values
