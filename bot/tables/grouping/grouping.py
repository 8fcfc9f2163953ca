"""A grouping gives each row a key in the one pass, and names the distinct keys afterwards."""

from collections.abc import Sequence
from typing import Protocol

import polars as pl

from bot.reading import Note
from bot.tables.columns.profiles import Column
from metrics.records import Struct
from metrics.tally import Dimension


class Divided(Struct, frozen=True):
    dimensions: dict[str, Dimension]
    notes: Sequence[Note] = ()


class Grouping(Protocol):
    @property
    def columns(self) -> Sequence[Column]:
        """The table's own columns that it reads."""

    @property
    def key(self) -> pl.Expr: ...

    def divide(self, keys: pl.Series, sizes: pl.Series) -> Divided:
        """From the key and the size of each cell that is scored."""
