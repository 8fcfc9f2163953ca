"""Which columns hold dates, and how each is read."""

import re
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import islice

import polars as pl

from bot.errors import InputError, Question
from bot.tables.columns.names import vocabulary
from bot.tables.columns.profiles import MOSTLY, Column
from bot.tables.layout.table import Table
from bot.tables.values import labels
from bot.tables.values.date_spellings import COUNTS, LONGEST_IN_DIGITS, ORDERS, WORDS, days_of, finest_of
from metrics.records import Struct
from metrics.results.trend import Length

TIME = vocabulary("structure", "time") | frozenset(WORDS["columns"]["time"].split())
OTHER_DATES = frozenset(WORDS["columns"]["other_dates"].split())
CELLS_GLANCED_AT = 10
MOST_TIME_COLUMNS = 10
_IN_ANY_ORDER = r"^\D{0,12}\d\d?[-/.]\d\d?[-/.]\d\d"
# Passes every spelling of a date, and little else, without the cost of reading it.
_MAY_BE_A_DATE = re.compile(r"\d[-/.]\d\d?[-/.]\d|(?<!\d)(?:19|20)\d\d(?:\d{4})?(?!\d)|[a-z]{3}[-/. ']+\d\d", re.I)


class Dates(Struct, frozen=True, dict=True):
    column: Column
    order: str | None  # None where no date is written so that it matters

    def days(self, cell: pl.Expr) -> pl.Expr:
        return cell.map_batches(partial(days_of, order=self.order or "day-first"), pl.Date, is_elementwise=True)

    @cached_property
    def finest(self) -> Length:
        return finest_of(_filled(self.column))

    @property
    def counted_as(self) -> str | None:
        return _counted_as(self.column)


def meaning(section: str, typed: str) -> str | None:
    """The entry of a section of dates.toml that has this word."""
    return next((name for name, words in WORDS[section].items() if typed.lower() in words.split()), None)


def holds_dates(column: Column) -> bool:
    """Going by its values alone, so a column of prices may pass for Excel's dates."""
    text = _filled(column)
    if column.is_numeric and _counted_as(column):
        text = text.filter(text.cast(pl.Float64, strict=False).ne_missing(0))
    elif column.is_numeric and not text.str.contains(_IN_ANY_ORDER).any():
        return False
    return len(text) > 0 and _read_in_any_order(text) >= MOSTLY * len(text)


def time_columns(columns: Sequence[Column]) -> list[Column]:
    """Those that may say when each case was scored. Numbers are taken for dates only under a name that says so."""

    def may_be(column: Column) -> bool:
        if column.hint.says(OTHER_DATES) or not (first := list(islice(filter(None, column.values), CELLS_GLANCED_AT))):
            return False
        if any(map(labels.is_number, first)):
            return column.hint.says(TIME) and holds_dates(column)
        likely = [cell for cell in first if _MAY_BE_A_DATE.search(cell)]
        return 2 * len(likely) > len(first) and 2 * _read_in_any_order(pl.Series(likely)) > len(first)

    return list(islice(filter(may_be, columns), MOST_TIME_COLUMNS))


def read(column: Column, typed_order: str | None, table: Table | None = None) -> Dates:
    """Asks which part comes first if the sample, and then the whole table, leave that open."""
    if typed_order and not meaning("orders", typed_order):
        raise InputError("bad_date_order", value=typed_order)
    text = _filled(column)
    if not len(open_to_doubt := text.filter(text.str.contains(_IN_ANY_ORDER))):
        return Dates(column, meaning("orders", typed_order or ""))
    if order := meaning("orders", typed_order or ""):
        if len(unread := _unread(open_to_doubt, order)) > (1 - MOSTLY) * len(open_to_doubt):
            best = min(ORDERS, key=lambda each: len(_unread(open_to_doubt, each)))
            raise InputError("wrong_date_order", name=column.name, value=unread[0], order=order, best=best)
        return Dates(column, order)
    orders = _orders_that_fit(open_to_doubt, column)
    if len(orders) > 1 and table and len(table.sample) < table.length:
        start = pl.col(column.id).cast(pl.String).str.strip_chars().str.head(LONGEST_IN_DIGITS)
        every = table.rows.select(start.filter(start.str.contains(_IN_ANY_ORDER)).unique()).collect().to_series()
        orders = _orders_that_fit(pl.concat([open_to_doubt, every]), column)
    if len(orders) > 1:
        days = [days_of(open_to_doubt, order) for order in orders[:2]]
        shown = open_to_doubt.filter(days[0] != days[1]).first() or open_to_doubt[0]
        raise Question("which_date_order", option="dates", choices=orders, name=column.name, value=shown)
    return Dates(column, orders[0])


def _orders_that_fit(text: pl.Series, column: Column) -> list[str]:
    """The orders that read every date that any order does, one for each different result."""
    days = {order: days_of(text, order) for order in ORDERS}
    usual = [order for order in ("day-first", "month-first") if days[order].count()]
    # Most of 15/03/26 and its like could be years first, so that is weighed only if it puts the dates closer together.
    if not days["year-first"].count() or any(_span(days[order]) <= _span(days["year-first"]) for order in usual):
        del days["year-first"]
    readable = pl.select(pl.coalesce(map(pl.lit, days.values()))).to_series().is_not_null()
    fitting = [order for order, found in days.items() if found.count() == readable.sum()]
    if not fitting:
        first, second = (text.filter(readable & days[order].is_null())[0] for order in ("month-first", "day-first"))
        raise InputError("mixed_date_orders", name=column.name, first=first, second=second)
    return [order for at, order in enumerate(fitting) if not any(days[order].equals(days[o]) for o in fitting[:at])]


def _span(days: pl.Series) -> int:
    return int(pl.select(pl.lit(days.to_physical()).max() - pl.lit(days.to_physical()).min()).item())


def _unread(text: pl.Series, order: str) -> pl.Series:
    return text.filter(days_of(text, order).is_null())


def _read_in_any_order(text: pl.Series) -> int:
    unread = text
    for order in ORDERS:
        unread = _unread(unread, order) if len(unread) else unread
    return len(text) - len(unread)


def _filled(column: Column) -> pl.Series:
    cells = [cell for cell in column.values if not labels.could_be_missing(cell.lower()) and cell != "NaT"]
    return pl.Series(cells, dtype=pl.String)


def _counted_as(column: Column) -> str | None:
    """Seconds since a run began pass through several ranges, so nearly every number must lie in one. Zero is blank."""
    figures = column.figures[column.figures > 0]
    inside = {name: ((figures >= each.low) & (figures <= each.high)).sum() for name, each in COUNTS.items()}
    return next((name for name, count in inside.items() if count > MOSTLY * len(figures)), None)
