"""A table's own cells, as the user wrote them, for the rows at some places."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from bot.tables.formats.sheets import column_id
from bot.tables.layout.table import Table
from metrics.tally import Bools, Floats, Ints

WRITTEN = "written "  # before a column's name, in a table whose other columns were packed for a join
CELLS_AT_ONCE = 2_000_000


def columns_of(table: Table) -> dict[str, pl.Expr]:
    kept = [name for name in table.rows.collect_schema() if name.startswith(WRITTEN)]
    ids = {name.removeprefix(WRITTEN): name for name in kept} or {n: column_id(i) for i, n in enumerate(table.names)}
    return {name: pl.col(each) for name, each in ids.items()}


def _mask(places: Ints) -> Bools:
    is_wanted = np.zeros(int(places.max()) + 1, dtype=bool)
    is_wanted[places] = True
    return is_wanted


def batches(rows: pl.LazyFrame, places: Ints) -> Iterator[pl.DataFrame]:
    """The rows at these places, each once and in the table's order. Reading stops after the last."""
    is_wanted, start = _mask(places), 0
    for batch in rows.collect_batches(chunk_size=max(CELLS_AT_ONCE // rows.collect_schema().len(), 1000)):
        wanted = is_wanted[start : start + batch.height]
        yield batch.head(len(wanted)).filter(wanted)
        if (start := start + batch.height) >= len(is_wanted):
            return


def lines(table: Table, places: Ints, confidence: Floats | None) -> pl.DataFrame:
    """The most confident first, and otherwise in the table's order. `confidence` goes with `places`."""
    columns = columns_of(table)
    rows = table.rows.select(each.alias(column_id(i)) for i, each in enumerate(columns.values()))
    if not len(places):
        found = rows.clear().collect()
    elif table.picked:
        found = table.picked(pl.Series(_mask(places))).select(rows.collect_schema().names())
    else:
        found = pl.concat(batches(rows, places), rechunk=False)
    if confidence is not None:
        by_place = np.full(int(places.max(initial=0)) + 1, np.nan)
        by_place[places] = confidence
        found = found.sort(pl.Series(by_place[~np.isnan(by_place)]), descending=True, maintain_order=True)
    return found.rename(dict(zip(found.columns, columns, strict=True)))
