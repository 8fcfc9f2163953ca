"""Tables that stand one under another, each under the same header: parts of one result, or results of their own."""

from collections import Counter

import polars as pl

from bot.limits import MAX_MODELS
from bot.tables.formats.sheets import as_rows, column_id
from bot.tables.layout.table import SAMPLE_CELLS, SAMPLE_ROWS, Table, as_name, is_filled
from metrics.records import replace

TABLE = "(table)"  # the column that says which of them a row is in
NAMES_COMPARED = 20
LINES_OF_A_TITLE = 3
FEWEST_SAMPLED = 100  # from each end of each table
_LINE = "line number"


def numbered(table: Table) -> Table | None:
    """With one more column, TABLE. None unless the header repeats, and not as often as on the pages of a printout."""
    if not table.has_lines or table.has_several_files or TABLE in table.names:
        return None
    cells, line = [pl.col(column_id(at)) for at in range(len(table.names))], pl.col(_LINE)
    named = zip(cells[:NAMES_COMPARED], table.names, strict=False)
    is_header = pl.sum_horizontal(as_name(cell) == name for cell, name in named) >= 2
    lines = table.rows.with_row_index(_LINE)
    headers = lines.filter(is_header).select(line).head(MAX_MODELS).collect().to_series().to_list()
    if not 0 < len(headers) < MAX_MODELS:
        return None
    number = pl.format("#{}", pl.sum_horizontal(1, *(line > at for at in headers)))
    is_data = is_filled(cells) & ~_is_title(table, cells, headers)
    name = pl.when(line.is_in(headers)).then(pl.lit(TABLE)).when(is_data).then(number)
    lines = lines.with_columns(name.alias(added := column_id(len(cells))))

    each_end = max(min(SAMPLE_ROWS, SAMPLE_CELLS // len(cells)) // (len(headers) + 1), FEWEST_SAMPLED)
    ends = [0, *headers, table.length]
    is_near_an_end = pl.any_horizontal(line.cast(pl.Int64).is_between(end - each_end, end + each_end) for end in ends)
    sample = lines.filter(is_near_an_end, pl.col(added) != TABLE).select(*cells, added).collect()
    return replace(table, names=[*table.names, TABLE], rows=lines.drop(_LINE), sample=as_rows(sample), picked=None)


def _is_title(table: Table, cells: list[pl.Expr], headers: list[int]) -> pl.Expr:
    """A lone first cell just over a header, unless it is a usual value of its column."""
    over_a_header = [at - step for at in headers for step in range(1, min(at, LINES_OF_A_TITLE) + 1)]
    usual = [cell for cell, times in Counter(row[0] for row in table.sample).items() if times > 1]
    is_alone = ~is_filled(cells[1:]).fill_null(value=False)
    return pl.col(_LINE).is_in(over_a_header) & is_alone & ~cells[0].is_in(usual).fill_null(value=False)
