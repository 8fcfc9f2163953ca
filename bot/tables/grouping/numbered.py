"""Periods that have no year, such as week numbers and the names of months."""

from collections.abc import Collection, Sequence

import polars as pl

from bot.errors import InputError
from bot.limits import MAX_PERIODS
from bot.reading import Note
from bot.tables.columns.profiles import Column
from bot.tables.grouping.grouping import Divided
from bot.tables.values import labels
from bot.tables.values.date_spellings import MONTHS
from metrics.analyses.trend import Timeline
from metrics.records import Struct
from metrics.results.trend import PERIOD

IN_A_YEAR = {"week": 52, "month": 12, "quarter": 4}


class NumberedPeriods(Struct, frozen=True):
    column: Column
    length: str | None

    @property
    def columns(self) -> Sequence[Column]:
        return [self.column]

    @property
    def key(self) -> pl.Expr:
        return pl.col(self.column.id).cast(pl.String).fill_null("")

    def divide(self, keys: pl.Series, sizes: pl.Series) -> Divided:
        name, written = self.column.name, keys.unique().sort()
        if len(written) > MAX_PERIODS:
            raise InputError("too_many_groups", name=name, most=MAX_PERIODS)
        numbers = {raw: number for raw in written if (number := number_of(raw)) is not None}
        if not numbers:
            raise InputError("no_dated_rows", name=name)
        spelt = {n: f"{name} {n}" if labels.is_number(labels.key(raw)) else raw.strip() for raw, n in numbers.items()}
        has_months = any(raw.strip().lower() in MONTHS for raw in numbers)
        order = in_turn(spelt, IN_A_YEAR.get("month" if has_months else self.length or "", 0))
        codes = keys.replace_strict({raw: order.index(n) for raw, n in numbers.items()}, default=len(order))
        names = [spelt[number] for number in order]
        notes = [Note("periods_without_years", {"name": name, "first": names[0], "last": names[-1]})]
        if undated := int(sizes.filter(codes == len(order)).sum()):
            notes.append(Note("undated", {"name": name, "rows": undated}))
        return Divided({PERIOD: Timeline(codes.to_numpy(), names)}, notes)


def number_of(cell: str) -> int | None:
    key = labels.key(cell)
    return int(key) if key.isascii() and key.isdecimal() and int(key) <= MAX_PERIODS else MONTHS.get(key)


def in_turn(numbers: Collection[int], in_a_year: int) -> list[int]:
    """Rising, unless they plainly run through the turn of a year, as November, December and January do."""
    rising = sorted(numbers)
    year = max(in_a_year, rising[-1]) if 0 < rising[0] <= rising[-1] <= in_a_year + 1 else 0  # some years have week 53
    if not year or len(rising) < 2:
        return rising
    start = max(range(1, len(rising)), key=lambda at: rising[at] - rising[at - 1])
    through, plain = year - (rising[start] - rising[start - 1]), rising[-1] - rising[0]
    is_unbroken = through == len(rising) - 1 < plain
    return rising[start:] + rising[:start] if is_unbroken or 2 * through < plain else rising
