"""A column of numbers as a few ranges with round ends and about as many rows each."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Self

import numpy as np
import polars as pl

from bot.errors import InputError
from bot.tables.columns.profiles import Column
from bot.tables.values import numbers
from metrics.records import Struct
from metrics.round_numbers import roundest
from metrics.tally import Floats

RANGES = 5
LEEWAY = 0.05  # of the rows: how far an end may move to become a round number
ROWS_FOR_QUANTILES = 100_000


class Ranges(Struct, frozen=True):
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
        to = "…" if self.ends[0] < 0 else "–"  # a dash would run into a minus sign
        between = [_written(low) + (f"{to}{_written(high)}" if high > low else "") for low, high in inner]
        return [f"<{_written(self.ends[0])}", *between, f"≥{_written(self.ends[-1])}"]


def _number(column: Column) -> pl.Expr:
    number = numbers.parse(pl.col(column.id).cast(pl.String))
    return pl.when(number.is_finite()).then(number)


def _round_ends(figures: Floats) -> list[float]:
    """A value that fills most rows, as 0 often does, gets a range of its own, and the rest are divided too."""
    if not len(figures):
        return [0.0]
    lowest = figures.min()
    ends = {
        roundest(*np.quantile(figures, [share - LEEWAY, share, share + LEEWAY], method="higher").tolist())
        for share in np.arange(1, RANGES) / RANGES
    }
    kept = sorted(end for end in ends if end > lowest)
    if len(kept) > 1 or not len(above := figures[figures > lowest]):
        return kept or [float(lowest)]
    return sorted({float(above.min()), *kept, roundest(*np.quantile(above, [0.4, 0.5, 0.6], method="higher").tolist())})


def _written(number: float) -> str:
    return f"{number + 0.0:.15g}".replace("-", "−")
