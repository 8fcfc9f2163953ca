"""Dates as people and tools save them, to calendar days. A time of day and its zone never move the written day."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import polars as pl
import tomli

from bot.tables.values import numbers
from metrics.results.trend import Length

WORDS = tomli.loads(Path(__file__).with_name("dates.toml").read_text(encoding="utf-8"))
MONTHS = {name: number for number, names in enumerate(WORDS["months"], 1) for name in names.split()}
FIRST_YEAR, LAST_YEAR = 1901, 2099
LAST_SHORT_YEAR = 68  # 68 is 2068 and 69 is 1969, as in strptime
EXCEL_DAYS_TO_1970 = 25_569
SECONDS_A_DAY = 86_400
LONGEST_IN_DIGITS = 11  # 31/12/2026, and the character that ends it
EVERY = {"day": "1d", "week": "1w", "month": "1mo", "quarter": "1q", "year": "1y"}  # as Polars writes each length


class Spelling(NamedTuple):
    pattern: str
    finest: Length = "day"


class Count(NamedTuple):
    """Dates saved as one number. The ranges do not overlap, so a number's size says which kind it is."""

    low: float
    high: float
    to_day: Callable[[pl.Expr], pl.Expr]
    finest: Length = "day"


_YEAR, _ANY_YEAR, _END = r"(?P<year>\d{4})", r"(?P<year>\d{4}|\d\d)", r"(?:[^\d.:]|[.:]\D|[.:]?$)"
_MONTH, _DAY, _MARK = r"(?P<month>\d\d?)", r"(?P<day>\d\d?)", "[-/.]"
_NAME, _NTH, _GAP = r"(?P<name>[a-z]{3,9})", "(?:st|nd|rd|th)?", "[-/., ]*"
_QUARTER = r"(?:q|k|tw|quarter|kuartal|triwulan) ?(?P<quarter>[1-4])"
_CLOCK = r"(?i-u)\b\d\d?:\d\d[:.\d]*(?: ?[ap]m\b)?(?: ?(?:[-+]\d\d:?\d\d|utc|gmt|wib|wita?|[ecmp][sd]t)\b)*"
_STARTS_IN_DIGITS, _ISO = rf"^\d+{_MARK}\d", r"^[0-9]{4}-[0-9]{2}-[0-9]{2}[T ]?$"
_WEEKDAY = rf"^(?:{'|'.join(WORDS['weekdays'].split())})\b[., ]+"

_YEAR_FIRST = Spelling(rf"{_YEAR}{_MARK}{_MONTH}{_MARK}{_DAY}{_END}")
# 01/02/03 can be read in each of these orders.
ORDERS = {
    "day-first": Spelling(rf"{_DAY}{_MARK}{_MONTH}{_MARK}{_ANY_YEAR}{_END}"),
    "month-first": Spelling(rf"{_MONTH}{_MARK}{_DAY}{_MARK}{_ANY_YEAR}{_END}"),
    "year-first": Spelling(rf"(?P<year>\d\d){_MARK}{_MONTH}{_MARK}{_DAY}{_END}"),
}
_OTHERS = (
    Spelling(rf"{_DAY}{_NTH}{_GAP}(?:of )?{_NAME}{_GAP}{_ANY_YEAR}{_END}"),
    Spelling(rf"{_NAME}{_GAP}{_DAY}{_NTH}[-/., ]+{_ANY_YEAR}{_END}"),
    Spelling(rf"{_YEAR}{_GAP}{_NAME}{_GAP}{_DAY}{_END}"),
    Spelling(rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)[t_ -]"),
    Spelling(rf"{_YEAR}[- ]?w(?P<week>\d\d?)$", "week"),
    Spelling(rf"{_YEAR}(?:[-/]|m){_MONTH}$", "month"),
    Spelling(rf"{_MONTH}[-/]{_YEAR}$", "month"),
    Spelling(rf"{_NAME}{_GAP}{_YEAR}$", "month"),
    Spelling(rf"{_NAME}(?:-| ?')(?P<year>\d\d)$", "month"),  # Excel's Mar-26; it writes a day as 26-Mar
    Spelling(rf"{_YEAR}{_GAP}{_NAME}$", "month"),
    Spelling(rf"{_YEAR}{_GAP}{_QUARTER}$", "quarter"),
    Spelling(rf"{_QUARTER}{_GAP}{_YEAR}$", "quarter"),
)


def _since_1970(number: pl.Expr, each_day: float, start: int = 0) -> pl.Expr:
    return ((number / each_day).floor() - start).cast(pl.Int32, strict=False).cast(pl.Date)


def _from_digits(number: pl.Expr, missing: str = "") -> pl.Expr:
    whole = pl.when(number == number.floor()).then(number).cast(pl.Int64, strict=False)
    return (whole.cast(pl.String) + missing).str.head(8).str.to_date("%Y%m%d", strict=False)


def _epoch(each_second: float) -> Count:
    return Count(5e8 * each_second, 4e9 * each_second, partial(_since_1970, each_day=SECONDS_A_DAY * each_second))


COUNTS = {
    "excel": Count(30_000, 60_000, partial(_since_1970, each_day=1, start=EXCEL_DAYS_TO_1970)),
    "seconds": _epoch(1),
    "milliseconds": _epoch(1e3),
    "microseconds": _epoch(1e6),
    "nanoseconds": _epoch(1e9),
    "yyyy": Count(FIRST_YEAR, LAST_YEAR, partial(_from_digits, missing="0101"), "year"),
    "yyyymm": Count(FIRST_YEAR * 1e2, LAST_YEAR * 1e2, partial(_from_digits, missing="01"), "month"),
    "yyyymmdd": Count(FIRST_YEAR * 1e4, LAST_YEAR * 1e4, _from_digits),
    "yyyymmddhhmmss": Count(FIRST_YEAR * 1e10, LAST_YEAR * 1e10, _from_digits),
}


def days_of(cells: pl.Series, order: str) -> pl.Series:
    """Null where a cell is no date. Each step works on the distinct values of what the one before could not read."""
    if cells.dtype in (pl.Date, pl.Datetime):
        return cells.dt.date()
    if cells.dtype.is_numeric():
        return _counted(cells.cast(pl.Float64))
    text = cells.cast(pl.String)
    if text.head(1).cast(pl.Float64, strict=False).count():  # a column of numbers, unless some cell is not one
        figures = text.cast(pl.Float64, strict=False)
        if figures.null_count() == text.null_count():
            return _counted(figures)
    if not text.head(1).str.contains(_STARTS_IN_DIGITS).any():
        return _in_full(text, order)
    # The start is the whole date, and far fewer starts are distinct than times are.
    starts = text.str.head(LONGEST_IN_DIGITS)
    found = _each_once(starts, partial(_in_digits, order=order))
    if found.has_nulls() and len(unread := (found.is_null() & (text != "")).arg_true()):
        found = found.scatter(unread, _in_full(text.gather(unread), order))
    return found


def finest_of(cells: pl.Series) -> Length:
    """The shortest period that most of these dates can tell, which for 2026-03 is a month."""
    tidy, figures = _tidied(_without_clock(cells)), numbers.read(cells)
    shares: list[tuple[pl.Series, Length]] = [
        (tidy.str.contains(f"^{each.pattern}"), each.finest) for each in _OTHERS if each.finest != "day"
    ]
    shares += [(figures.is_between(each.low, each.high), each.finest) for each in COUNTS.values()]
    return next((finest for fits, finest in shares if 2 * fits.sum() > len(cells)), "day")


def _in_digits(starts: pl.Series, order: str) -> pl.Series:
    if starts.str.contains(_ISO).all():  # the usual case, and this runs for every batch of a file
        return starts.str.head(len("2026-01-31")).str.to_date("%Y-%m-%d", strict=False)
    return _spelt(starts, (_YEAR_FIRST, ORDERS[order]))


def _in_full(text: pl.Series, order: str) -> pl.Series:
    return _each_once(_without_clock(text), partial(_any, order=order))


def _without_clock(text: pl.Series) -> pl.Series:
    """It nearly always comes last, and to cut it off there is faster than to replace it."""
    clock = text.str.find(f"{_CLOCK}$")
    return text.str.head(clock) if clock.null_count() == text.null_count() else text.str.replace(_CLOCK, "")


def _any(text: pl.Series, order: str) -> pl.Series:
    found = _spelt(_tidied(text), (_YEAR_FIRST, ORDERS[order], *_OTHERS))
    return found.fill_null(_counted(numbers.read(text))) if found.has_nulls() else found


def _tidied(text: pl.Series) -> pl.Series:
    return text.str.normalize("NFKC").str.to_lowercase().str.strip_chars(" \t\r\n'\"=").str.replace(_WEEKDAY, "")


def _each_once(text: pl.Series, read: Callable[[pl.Series], pl.Series]) -> pl.Series:
    distinct = text.unique().drop_nulls()
    return read(distinct).gather(text.cast(pl.Enum(distinct)).to_physical())


def _counted(figures: pl.Series) -> pl.Series:
    number, days = pl.lit(figures), [pl.repeat(None, len(figures), dtype=pl.Date)]
    low, high = pl.select(low=number.min(), high=number.max()).row(0)
    for each in COUNTS.values():
        if low is not None and low <= each.high and high >= each.low:
            days.append(each.to_day(pl.when(number.is_between(each.low, each.high)).then(number)))
    return pl.select(pl.coalesce(days)).to_series()


def _spelt(text: pl.Series, spellings: Sequence[Spelling]) -> pl.Series:
    found = pl.repeat(None, len(text), dtype=pl.Date, eager=True)
    for each in spellings:
        if found.has_nulls() and text.str.contains(f"^{each.pattern}").any():
            parts = text.str.extract_groups(f"^{each.pattern}").struct.unnest()
            found = found.fill_null(parts.select(_day(parts.columns)).to_series())
    return found


def _day(parts: Sequence[str]) -> pl.Expr:
    """The first day of whatever the parts name."""
    written = pl.col("year").cast(pl.Int32, strict=False)
    century = pl.when(pl.col("year").str.len_chars() > 2).then(0).when(written > LAST_SHORT_YEAR).then(1900)
    year = written + century.otherwise(2000)
    if "week" in parts:
        return pl.format("{}-{}-1", year, "week").str.to_date("%G-%V-%u", strict=False)
    if "name" in parts:
        month = pl.col("name").replace_strict(MONTHS, default=None)
    else:
        month = 3 * pl.col("quarter").cast(pl.Int32) - 2 if "quarter" in parts else pl.col("month")
    day = pl.col("day") if "day" in parts else pl.lit("1")
    return pl.format("{}-{}-{}", year, month, day).str.to_date("%Y-%m-%d", strict=False)
