"""Rows by period. They are counted by day, so that the length of a period can go by the rows that are scored."""

from collections.abc import Sequence
from datetime import date
from typing import get_args

import numpy as np
import polars as pl

from bot.errors import InputError
from bot.limits import MAX_PERIODS
from bot.reading import Note
from bot.request import options
from bot.tables.columns.dates import Dates
from bot.tables.columns.profiles import Column
from bot.tables.grouping.grouping import Divided
from bot.tables.values.date_spellings import EVERY, FIRST_YEAR, LAST_YEAR
from metrics.analyses.trend import Timeline
from metrics.records import Struct
from metrics.results.trend import PERIOD, Length

LENGTHS: tuple[Length, ...] = get_args(Length)
FITTING_PERIODS = 16
USUAL_GAP = 0.9  # the quantile of the gaps between dates: a weekend, in a file of working days
_NAMED = {"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m", "quarter": "%Y-Q%q", "year": "%Y"}
_COUNTS_TO_OWN_UP_TO = {
    "excel": "excel",
    **dict.fromkeys(("seconds", "milliseconds", "microseconds", "nanoseconds"), "epoch"),
}


class Periods(Struct, frozen=True):
    dates: Dates
    length: Length | None  # None to fit it to the dates

    def __post_init__(self) -> None:
        if self.length and LENGTHS.index(self.length) < LENGTHS.index(finest := self.dates.finest):
            column = self.dates.column
            raise InputError("dates_too_coarse", name=column.name, value=column.examples[0], by=finest)

    @property
    def columns(self) -> Sequence[Column]:
        return [self.dates.column]

    @property
    def key(self) -> pl.Expr:
        return self.dates.days(pl.col(self.dates.column.id))

    @property
    def note(self) -> Note:
        read_as = self.dates.order or _COUNTS_TO_OWN_UP_TO.get(self.dates.counted_as or "", "plain")
        return Note(f"dates.{read_as}", {"name": self.dates.column.name})

    def divide(self, keys: pl.Series, sizes: pl.Series) -> Divided:
        keys = real_days(keys)
        days, name = keys.drop_nulls().unique().sort(), self.dates.column.name
        if days.is_empty():
            raise InputError("no_dated_rows", name=name)
        length = self.length_for(days)
        starts = days.dt.truncate(EVERY[length]).unique().sort()
        if len(starts) > MAX_PERIODS:
            example = options.write("by", _shortest(days, LENGTHS, MAX_PERIODS))
            raise InputError("too_many_periods", name=name, count=len(starts), most=MAX_PERIODS, example=example)
        places = np.searchsorted(starts.to_physical(), keys.to_physical().fill_null(0), side="right") - 1
        timeline = Timeline(
            np.where(keys.is_null(), len(starts), places),
            names_of(starts, length).to_list(),
            length=length,
            starts=starts.to_list(),
            skipped=len(pl.date_range(starts[0], starts[-1], EVERY[length], eager=True)) - len(starts),
            unfinished_on=_unfinished_on(days, length) if length != self.dates.finest else None,
        )
        undated = int(sizes.filter(keys.is_null()).sum())
        notes = [Note("undated", {"name": name, "rows": undated})] if undated else []
        return Divided({PERIOD: timeline}, [self.note, *notes])

    def length_for(self, days: pl.Series) -> Length:
        return self.length or _shortest(days, LENGTHS[LENGTHS.index(self.dates.finest) :], FITTING_PERIODS)


def real_days(days: pl.Series) -> pl.Series:
    """Without the stand-ins for "no date", such as 1900-01-01 and 9999-12-31."""
    return days.set(~days.dt.year().is_between(FIRST_YEAR, LAST_YEAR).fill_null(value=True), None)


def names_of(days: pl.Series, length: Length) -> pl.Series:
    """Names that sort in date order. Weeks are ISO weeks, from Monday."""
    return days.dt.to_string(_NAMED[length])


def _shortest(days: pl.Series, lengths: Sequence[Length], most: int) -> Length:
    """Only periods with rows count, so that one stray date does not lengthen them all."""
    return next((each for each in lengths if days.dt.truncate(EVERY[each]).n_unique() <= most), "year")


def _unfinished_on(days: pl.Series, length: Length) -> date | None:
    """The last day, if its period has room for another at the usual gap between days."""
    last = days.tail(1)
    usual_gap = days.diff().dt.total_days().quantile(USUAL_GAP, "higher") or 1
    following = last.dt.offset_by(f"{int(usual_gap)}d")
    return last.item() if names_of(following, length).item() == names_of(last, length).item() else None
