"""A pandas frame as a Polars one. Text is slow to convert, so of a large frame only the columns in use are."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import polars as pl
from polars.io.plugins import register_io_source

from bot.python.columns import from_pandas
from bot.reading import Frame
from bot.tables.formats.sheets import check_size

CELLS_CONVERTED_AT_ONCE = 200_000
BATCH_ROWS = 300_000


def as_frame(name: str, frame: Any, added: Mapping[str, pl.Series]) -> Frame:
    """The `added` columns replace any of the same name."""
    check_size(rows=len(frame), columns=len(frame.columns))
    own = {title: column for title, column in _columns(frame).items() if title not in added}

    def part(start: int, length: int) -> pl.LazyFrame:
        converted = {title: from_pandas(column.iloc[start : start + length]) for title, column in own.items()}
        return pl.LazyFrame(converted | {title: column.slice(start, length) for title, column in added.items()})

    if frame.size <= CELLS_CONVERTED_AT_ONCE:
        return Frame(name, part(0, len(frame)), len(frame))
    schema = part(0, 0).collect_schema()

    @cache
    def whole(title: str) -> pl.Series:
        return added[title] if title in added else from_pandas(own[title])

    def read(titles: list[str] | None, kept: pl.Expr | None, most: int | None, _: int | None) -> Iterator[pl.DataFrame]:
        rows = pl.DataFrame({title: whole(title) for title in (schema if titles is None else titles)}).slice(0, most)
        for batch in rows.iter_slices(BATCH_ROWS):
            yield batch if kept is None else batch.filter(kept)

    return Frame(name, register_io_source(read, schema=schema), len(frame), part)


def _columns(frame: Any) -> dict[str, Any]:
    """An index is a column too, unless it only numbers the rows."""
    index = frame.index
    levels = (index.get_level_values(level) for level in range(index.nlevels))
    found = [(level.name, level.to_series()) for level in levels if level.name is not None or level.dtype.kind != "i"]
    found = [(title or "index", column) for title, column in found if title not in frame.columns]
    columns: dict[str, Any] = {}
    for place, (title, column) in enumerate([*found, *frame.items()], 1):
        text = " ".join(map(str, title)).strip() if isinstance(title, tuple) else str(title)
        columns[f"{text} ({place})" if text in columns else text] = column
    return columns
