"""The time of day in a cell, as it is written: 18:05, 6:05 PM, or 2026-03-01T18:05:00."""

import re

import polars as pl

from bot.tables.columns.profiles import MOSTLY, Column

HOURS = 24
_TIME = r"(?:^|[ T])([01]?\d|2[0-3]):([0-5]\d)(?::\d\d(?:\.\d+)?)?\s?(?:([AaPp])[Mm])?"
_TYPED = re.compile(r"([01]?\d|2[0-4]):([0-5]\d)")


def holds_times(column: Column) -> bool:
    return sum(re.search(_TIME, each) is not None for each in column.distinct) > MOSTLY * len(column.distinct)


def hours(text: pl.Expr) -> pl.Expr:
    """Since midnight, or null."""
    parts = text.str.extract_groups(_TIME).struct
    hour, minute, half = parts[0].cast(pl.Float64), parts[1].cast(pl.Float64), parts[2].str.to_lowercase()
    return pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "p")) + minute / 60


def typed_hours(value: str) -> float | None:
    return int(found[1]) + int(found[2]) / 60 if (found := _TYPED.fullmatch(value)) else None
