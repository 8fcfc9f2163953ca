"""A grouping gives each row a key in the one pass, and names the distinct keys afterwards."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from bot.reading import Note
from bot.tables.columns.profiles import Column
from metrics.tally import Dimension


@dataclass(frozen=True)
class Divided:
    dimensions: dict[str, Dimension]
    notes: Sequence[Note] = ()


class Grouping(ABC):
    @property
    @abstractmethod
    def columns(self) -> Sequence[Column]:
        """The table's own columns that it reads."""

    @property
    @abstractmethod
    def key(self) -> pl.Expr: ...

    @abstractmethod
    def divide(self, keys: pl.Series, sizes: pl.Series) -> Divided:
        """From the key and the size of each cell that is scored."""
