"""Questions about a table that a sample cannot settle. Each reads a few columns of the rows that pass the filters."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import polars as pl

from bot.limits import MAX_GROUPS
from bot.tables.columns.profiles import Column
from bot.tables.counting.filters import Filter
from bot.tables.layout.table import Table

TRUTHS_COMPARED = 100
MOST_ROWS_FETCHED = 200_000


class Survey:
    def __init__(self, table: Table, filters: Sequence[Filter] = ()) -> None:
        self.table, self._filters = table, filters
        self.is_whole = len(table.sample) >= table.length
        self.sizes = cache(self._sizes)
        self.truths_by = cache(self._truths_by)

    def _sizes(self, column: Column) -> dict[str, int]:
        """Rows by value, commonest first, up to one more value than a column of groups may have."""
        counted = self._select([column]).group_by(column.id).len().filter(pl.col(column.id) != column.name)
        ordered = counted.sort("len", column.id, descending=[True, False]).head(MAX_GROUPS + 2).collect()
        return {value: size for value, size in ordered.iter_rows() if value}

    def _truths_by(self, column: Column, actual: Column) -> list[tuple[str, ...]]:
        """For each value, the truth in its first rows."""
        rows = self._select([column, actual]).filter(~pl.col(column.id).is_in(["", column.name]))
        firsts = rows.group_by(column.id).agg(pl.col(actual.id).head(TRUTHS_COMPARED)).head(MAX_GROUPS).collect()
        return list(map(tuple, firsts[actual.id].to_list()))

    def rows_sharing(self, key: Column, others: Sequence[Column]) -> pl.DataFrame:
        """The sampled rows, with those elsewhere that have the same ids, if the sample leaves room for doubt."""
        columns, ids = list(dict.fromkeys([key, *others])), set(key.values) - {""}
        recurs_in_sample = 2 * len(ids) <= sum(map(bool, key.values))
        if self.is_whole or key.is_unique or recurs_in_sample or self._counts_upwards(key):
            sampled = self._select(columns, sampled=True).filter(pl.col(key.id) != "").collect()
            if self.is_whole or not sampled.is_empty():
                return sampled
        if self._filters:  # the sampled ids may all have been filtered out
            ids |= set(self._select([key]).head(len(key.values)).collect()[key.id]) - {""}
        sharing = self._rows(columns).filter(_tidy([key]).is_in(list(ids))).head(MOST_ROWS_FETCHED)
        return sharing.select(_tidy(columns)).collect()

    def _counts_upwards(self, key: Column) -> bool:
        """Whether the ids rise from first to last by enough to give every row its own."""
        digits = [re.search(r"(?<!\d)\d{1,18}(?!\d)", value[:100]) for value in key.values]
        numbers = [int(found[0]) for found in digits if found]
        rises = len(numbers) == len(digits) and all(a < b for a, b in pairwise(numbers))
        return rises and numbers[-1] - numbers[0] + 2 >= self.table.length  # which may count a last empty line

    def _select(self, columns: Sequence[Column], *, sampled: bool = False) -> pl.LazyFrame:
        return self._rows(columns, sampled=sampled).select(_tidy(columns))

    def _rows(self, columns: Sequence[Column], *, sampled: bool = False) -> pl.LazyFrame:
        rows = self.table.rows
        if sampled or self.is_whole:
            needed = [*columns, *(each.column for each in self._filters)]
            rows = pl.LazyFrame({column.id: pl.Series(column.values, dtype=pl.String) for column in needed})
        if self._filters:
            rows = rows.filter(each.holds(pl.col(each.column.id)) for each in self._filters)
        return rows


def _tidy(columns: Sequence[Column]) -> pl.Expr:
    return pl.col(*dict.fromkeys(column.id for column in columns)).cast(pl.String).fill_null("").str.strip_chars()
