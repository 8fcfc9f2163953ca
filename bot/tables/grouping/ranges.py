"""A column of numbers as a few ranges with round ends and about as many rows each."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import Self

import numpy as np
import polars as pl

from bot.errors import InputError
from bot.tables import numbers
from bot.tables.profiles import Column

RANGES = 5
LEEWAY = 0.05  # of the rows: how far an end may move to become a round number
ROWS_FOR_QUANTILES = 100_000


@dataclass(frozen=True)
class Ranges:
    column: Column
    ends: Sequence[float]  # each is the lowest value of a range
    are_whole: bool

    @classmethod
    def of(cls, column: Column, rows: pl.LazyFrame, length: int, ends: Sequence[float] = ()) -> Self:
        """From all of `rows`, since the sample of a file sorted by this column holds little but its extremes."""
        if value := numbers.grouped_value(column.values):
            raise InputError("thousands_in_ranges", name=column.name, value=value)
        spread = rows.select(column.id).gather_every(length // ROWS_FOR_QUANTILES + 1)
        figures = spread.select(_number(column)).collect().to_series().drop_nulls().to_numpy()
        ends = sorted(set(ends)) or _round_ends(figures)
        return cls(column, ends, not np.concatenate((figures % 1, np.mod(ends, 1))).any())

    @property
    def place(self) -> pl.Expr:
        """Null where the cell is no number."""
        number = _number(self.column)
        return pl.when(number.is_not_null()).then(pl.sum_horizontal(0, *(number >= end for end in self.ends)))

    @property
    def names(self) -> list[str]:
        inner = [(low, high - 1 if self.are_whole else high) for low, high in pairwise(self.ends)]
        between = [_written(low) + (f"–{_written(high)}" if high > low else "") for low, high in inner]
        return [f"<{_written(self.ends[0])}", *between, f"≥{_written(self.ends[-1])}"]


def _number(column: Column) -> pl.Expr:
    number = numbers.parse(pl.col(column.id).cast(pl.String))
    return pl.when(number.is_finite()).then(number)


def _round_ends(figures: "np.ndarray[tuple[int], np.dtype[np.float64]]") -> list[float]:
    """A value that fills most rows, as 0 often does, gets a range of its own, and the rest are divided too."""
    if not len(figures):
        return [0.0]
    lowest = figures.min()
    ends = {
        _roundest(*np.quantile(figures, [share - LEEWAY, share, share + LEEWAY], method="higher").tolist())
        for share in np.arange(1, RANGES) / RANGES
    }
    kept = sorted(end for end in ends if end > lowest)
    if len(kept) > 1 or not len(above := figures[figures > lowest]):
        return kept or [float(lowest)]
    return sorted(
        {float(above.min()), *kept, _roundest(*np.quantile(above, [0.4, 0.5, 0.6], method="higher").tolist())}
    )


def _roundest(low: float, middle: float, high: float) -> float:
    """The number from `low` to `high` with the fewest digits, and of those the nearest to `middle`."""
    largest = math.ceil(math.log10(max(abs(low), abs(high), 1e-300)))
    for power in range(largest, largest - 15, -1):
        for step in (Decimal(10) ** power, Decimal(10) ** power / 2):
            below = math.floor(Decimal(repr(middle)) / step) * step
            if near := [each for each in (float(below), float(below + step)) if low <= each <= high]:
                return min(near, key=lambda each: abs(each - middle))
    return middle


def _written(number: float) -> str:
    return f"{number + 0.0:.15g}".replace("-", "−")
