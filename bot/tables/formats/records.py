"""A sheet from typed columns with names, as Parquet and JSON have them."""

from collections.abc import Callable, Collection, Iterator, Mapping

import polars as pl

from bot.errors import InputError
from bot.tables.formats.sheets import LONGEST_SAMPLED, Row, Sheet, as_rows, check_size, column_id

CELLS_CHEAP_TO_SEEK = 1_000_000
ITEMS_SAMPLED = 100
LINE = "\0line"  # a last column with each record as JSON, where fields are to be read from that
AS_NUMBERS = " as numbers"  # a list of scores also stands as it is stored, since writing it out and back is slow


def sheet_of(
    frame: pl.LazyFrame,
    length: int,
    unsampled: Collection[str] = (),
    part: Callable[[int, int], pl.LazyFrame] | None = None,  # a cheaper way to slice the frame
    inside: Mapping[str, Mapping[str, str]] | None = None,  # for a list of objects, each field's path in LINE
) -> Sheet:
    """Nested fields become columns. Those named in `unsampled` are blank in the sample, so that it never reads them."""
    schema = frame.drop(LINE, strict=False).collect_schema()
    fields = [found for i, (name, dtype) in enumerate(schema.items()) for found in _fields(name, pl.nth(i), dtype)]
    fields = [found for each in fields for found in _reached(*each, (inside or {}).get(each[0]))]
    if not fields:
        raise InputError("empty_file")
    check_size(rows=length, columns=len(fields))
    rows = frame.select(
        *(_plain(values, dtype).alias(column_id(i)) for i, (_, values, dtype) in enumerate(fields)),
        *(values.alias(column_id(i) + AS_NUMBERS) for i, (_, values, dtype) in enumerate(fields) if _is_scores(dtype)),
    )
    shown = [
        (pl.repeat("", pl.len()) if name in unsampled else _plain(_shortened(values, dtype), dtype)).alias(column_id(i))
        for i, (name, values, dtype) in enumerate(fields)
    ]

    def sample(positions: range, _: int) -> list[Row]:
        return as_rows((part or frame.slice)(positions.start - 1, len(positions)).select(shown).collect())

    seeks = length * len(fields) <= CELLS_CHEAP_TO_SEEK
    return Sheet(
        [[name for name, *_ in fields]],
        False,
        lambda *_: rows,
        length + 1,
        sample,
        has_header=True,
        seeks=seeks,
        unsampled=unsampled,
    )


def joined(parent: str, name: str) -> str:
    return f"{parent}.{name}" if parent and name else parent or name


def places_read(keys: Collection[str]) -> tuple[int, ...]:
    """Of a list of objects with these keys, the first; and of a chat, whose turns have roles, the last too."""
    return (0, -1) if "role" in keys else (0,)


def _fields(name: str, values: pl.Expr, dtype: object) -> Iterator[tuple[str, pl.Expr, object]]:
    if isinstance(dtype, pl.Struct):
        for i, field in enumerate(dtype.fields):
            yield from _fields(joined(name, field.name), values.struct[i], field.dtype)
    elif isinstance(dtype, pl.List) and isinstance(dtype.inner, pl.Struct):
        for place in places_read([field.name for field in dtype.inner.fields]):
            yield from _fields(f"{name}[{place}]", values.list.get(place, null_on_oob=True), dtype.inner)
    elif isinstance(dtype, pl.List | pl.Array):
        if not dtype.inner.is_nested() and dtype.inner != pl.Binary:
            yield name, values.cast(pl.List(dtype.inner if _is_scores(dtype) else pl.String)), dtype
    elif dtype not in (pl.Binary, pl.Duration, pl.Object):
        yield name, values, dtype


def _reached(
    name: str, values: pl.Expr, dtype: object, paths: Mapping[str, str] | None
) -> Iterator[tuple[str, pl.Expr, object]]:
    """Polars is slow to read a list of objects as nested values, and as text it mangles their backslashes."""
    if not paths:
        yield name, values, dtype
    for field, path in (paths or {}).items():
        yield field, pl.col(LINE).str.json_path_match(path), pl.String


def _is_scores(dtype: object) -> bool:
    return isinstance(dtype, pl.List | pl.Array) and dtype.inner.is_float()


def _plain(values: pl.Expr, dtype: object) -> pl.Expr:
    if isinstance(dtype, pl.List | pl.Array):
        items = values.cast(pl.List(pl.String))
        if dtype.inner == pl.String:  # a comma within a label must not part it
            item = pl.element()
            items = items.list.eval(
                pl.when(item.str.contains(",", literal=True)).then('"' + item + '"').otherwise(item)
            )
        return "[" + items.list.join(",") + "]"
    # Widening 0.7 gives 0.69999999, which a cut at 0.7 would miss.
    return values.cast(pl.String) if dtype == pl.Float32 else values


def _shortened(values: pl.Expr, dtype: object) -> pl.Expr:
    """A long text that is stored once for many rows would otherwise be copied for each."""
    if isinstance(dtype, pl.List | pl.Array):
        return values.list.head(ITEMS_SAMPLED).list.eval(pl.element().cast(pl.String).str.head(ITEMS_SAMPLED))
    return values.cat.slice(0, LONGEST_SAMPLED) if isinstance(dtype, pl.Categorical | pl.Enum) else values
