"""What every format is reduced to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl

from bot.errors import InputError
from bot.limits import MAX_CLASSES, MAX_COLUMNS

Row = Sequence[str]

OVERFLOW = "overflow"  # what a line holds beyond the last column, which shows that its cells may have slipped
TOP_ROWS = 60


@dataclass(frozen=True)
class Sheet:
    top: list[Row]  # the first rows, as trimmed text
    is_whole: bool  # whether `top` is all there is
    below: Callable[[int, int], pl.LazyFrame]  # (rows to skip, width) to columns named by `column_id`
    has_header: bool = False  # whether the format itself says that the first row is one


def column_id(index: int) -> str:
    return f"c{index}"


def top_length(width: int) -> int:
    """Enough rows to find a header under a title, or to hold a whole square matrix."""
    if width > MAX_COLUMNS:
        raise InputError("too_many_columns", most=MAX_COLUMNS)
    return TOP_ROWS + (width if width <= MAX_CLASSES + 5 else 0)


def as_rows(frame: pl.DataFrame) -> list[Row]:
    return list(frame.select(pl.all().cast(pl.String).fill_null("").str.strip_chars()).rows())
