"""What every format is reduced to."""

from collections.abc import Callable, Collection, Sequence

import polars as pl

from bot.errors import InputError
from bot.limits import MAX_CLASSES, MAX_COLUMNS, MAX_EMPTY_CELLS, MAX_ROWS, MAX_SHEET_CELLS
from bot.reading import Note
from metrics.records import Struct

Row = Sequence[str]

OVERFLOW = "overflow"  # what a line holds beyond the last column, which shows that its cells may have slipped
TOP_ROWS = 60
LONGEST_SAMPLED = 1000  # characters of a cell
GAPS_FOR_EACH_CELL = 20


class Sheet(Struct, frozen=True):
    top: list[Row]  # the first rows, as trimmed text
    is_whole: bool  # whether `top` is all there is
    below: Callable[[int, int], pl.LazyFrame]  # (rows to skip, width) to columns named by `column_id`
    length: int  # every row, the header included
    sample: Callable[[range, int], list[Row]]  # (positions, width) to those rows of `below`, with long cells cut short
    has_header: bool = False  # whether the format itself says that the first row is one
    seeks: bool = True  # whether rows from the middle are cheap to sample
    notes: tuple[Note, ...] = ()
    unsampled: Collection[str] = ()  # columns too heavy to sample, which are blank there
    empty_lines: Callable[[], int] = int  # those under the header without even a separator
    # (rows to skip, width, a mask) to those rows of `below`, where that is faster than reading them all
    picked: Callable[[int, int, pl.Series], pl.DataFrame] | None = None
    # (rows to skip, width, how many rows) to the distinct ones among them, and how many times each occurs
    distinct: Callable[[int, int, int], tuple[pl.DataFrame, pl.Series]] | None = None


def column_id(index: int) -> str:
    return f"c{index}"


def top_length(width: int) -> int:
    """Enough rows to find a header under a title, or to hold a whole square matrix."""
    check_size(columns=width)
    return TOP_ROWS + (width if width <= MAX_CLASSES + 5 else 0)


def check_size(*, rows: int = 0, columns: int = 0) -> None:
    if columns > MAX_COLUMNS:
        raise InputError("too_many_columns", most=MAX_COLUMNS)
    if rows > MAX_ROWS:
        raise InputError("too_many_rows", most=MAX_ROWS)


def check_area(area: int, *, filled: int) -> None:
    """For formats that are held in memory as a rectangle, where an empty cell costs as much as a full one."""
    if area > MAX_SHEET_CELLS:
        raise InputError("sheet_too_large", most=MAX_SHEET_CELLS)
    if area - filled > max(MAX_EMPTY_CELLS, GAPS_FOR_EACH_CELL * filled):
        raise InputError("too_sparse", most=MAX_EMPTY_CELLS)


def as_rows(frame: pl.DataFrame) -> list[Row]:
    text = pl.all().cast(pl.String).str.head(LONGEST_SAMPLED).fill_null("").str.strip_chars()
    return list(frame.select(text).rows())
