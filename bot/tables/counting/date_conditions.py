"""`where=` on a column of dates. A value such as 2026-03 stands for every day of its period."""

from collections.abc import Callable
from datetime import date

import polars as pl

from bot.errors import InputError
from bot.request import options
from bot.request.request import Condition
from bot.tables.columns import dates
from bot.tables.columns.profiles import Column
from bot.tables.values import labels
from bot.tables.values.date_spellings import EVERY, FIRST_YEAR, LAST_YEAR, MONTHS, days_of, finest_of

Test = Callable[[pl.Expr], pl.Expr]


def as_dates(column: Column, condition: Condition, typed_order: str | None) -> Test | None:
    """Whether a cell is on the wanted side of the value, or in one of the values. None unless both are dates."""
    values, is_choice = condition.values, condition.operator in (":", "!=")
    is_literal = is_choice and set(values) <= column.distinct
    if is_literal or any(":" in value for value in values) or not _may_be_dates(column, values):
        return None
    read = dates.read(column, typed_order)
    return _within(read, values) if is_choice else _beyond(read, condition)


def _within(read: dates.Dates, values: tuple[str, ...]) -> Test | None:
    """A month's name alone is that month of any year."""
    if all(value.lower() in MONTHS for value in values):
        return lambda cell: read.days(cell).dt.month().is_in([MONTHS[value.lower()] for value in values])
    spans = [span for value in values if (span := _span(value, read.order))]
    if len(spans) < len(values):
        return None
    return lambda cell: pl.any_horizontal(read.days(cell).is_between(*span, closed="left") for span in spans)


def _beyond(read: dates.Dates, condition: Condition) -> Test | None:
    value, sign = condition.values[0], condition.operator
    if not (span := _span(_in_its_year(read, condition) if value.lower() in MONTHS else value, read.order)):
        return None
    first, following = span
    limit = first if sign in (">=", "<") else following
    return lambda cell: read.days(cell) >= limit if sign[0] == ">" else read.days(cell) < limit


def _may_be_dates(column: Column, values: tuple[str, ...]) -> bool:
    """A number is compared as a number, unless it is a year and the column holds more than years."""
    if any(map(labels.is_number, values)):
        are_years = all(len(value) == len("2026") for value in values)
        return are_years and bool(dates.time_columns([column])) and dates.Dates(column, None).finest != "year"
    return dates.holds_dates(column)


def _in_its_year(read: dates.Dates, condition: Condition) -> str:
    """A month's name alone, if the dates pass through that month just once."""
    column, (name, *_) = read.column, condition.values
    day = read.days(pl.lit(pl.Series(column.values)))
    real = day.filter(day.dt.year().is_between(FIRST_YEAR, LAST_YEAR))
    every = pl.select(pl.date_range(real.min().dt.month_start(), real.max(), "1mo").dt.to_string("%Y-%m")).to_series()
    found = every.filter(every.str.ends_with(f"-{MONTHS[name.lower()]:02}"))
    if len(found) != 1:
        example = options.write("where", f"{column.name}{condition.operator}{(found if len(found) else every)[-1]}")
        raise InputError(
            "month_needs_year", name=column.name, value=name, first=every[0], last=every[-1], example=example
        )
    return str(found[0])


def _span(value: str, order: str | None) -> tuple[date, date] | None:
    """Its first day, and the first day after it. 01/02/2026 is read only in the order that the column has."""
    text = pl.Series([value])
    readings = {days_of(text, each).item() for each in ([order] if order else ["day-first", "month-first"])} - {None}
    if len(readings) != 1:
        return None
    first = readings.pop()
    return first, pl.Series([first]).dt.offset_by(EVERY[finest_of(text)]).item()
