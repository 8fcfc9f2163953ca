"""The column that says when each row was scored, and its periods."""

from collections.abc import Sequence

import polars as pl

from bot.errors import InputError, Question
from bot.request import options
from bot.request.request import TableOptions
from bot.tables.columns import dates
from bot.tables.columns.names import vocabulary
from bot.tables.columns.profiles import Column, named
from bot.tables.grouping.files import FILE
from bot.tables.grouping.numbered import number_of
from bot.tables.grouping.periods import LENGTHS
from bot.tables.roles.decision import NONE
from metrics.results.trend import Length

MOST_DATES_APART = 60


def chosen(columns: Sequence[Column], asked: TableOptions, length: Length | None) -> Column:
    """Files in a row are the periods themselves, unless a length was asked for and they have dates to measure it."""
    if asked.time:
        found = [] if asked.time.lower() == NONE else named(columns, "time", [asked.time])
    else:
        found = _likeliest(dates.time_columns([column for column in columns if column.name != FILE]))
    if columns[-1].name == FILE and not (length and found):
        return columns[-1]
    if not (found or asked.time):
        found = _named_as_time(columns, length)
    if not found:
        raise InputError("no_time_column", known=[column.name for column in columns])
    if len(found) > 1:
        samples = {column.name: column.examples[:1] for column in found}
        raise Question("which_time", option="time", choices=list(samples), samples=samples)
    _check_readable(found[0], length)
    return found[0]


def _named_as_time(columns: Sequence[Column], length: Length | None) -> list[Column]:
    """At most one, and by preference one that numbers its periods."""
    called_so = [column for column in columns if column.hint.says_only(vocabulary("structure", "time"))]
    return sorted(called_so, key=lambda column: not is_numbered(column, length))[:1]


def _check_readable(column: Column, length: Length | None) -> None:
    if not (dates.holds_dates(column) or is_numbered(column, length)):
        has_few = 0 < len(column.distinct) <= MOST_DATES_APART
        example = {"example": options.write("by", column.name)} if has_few else {}
        raise InputError("unreadable_dates", name=column.name, known=column.examples, **example)


def length_named(column: Column) -> str | None:
    """The period that a name such as week_no speaks of. A column called time may hold how long something took."""
    words = [word for word in column.hint.own if word not in ("time", "waktu")]
    found = next(filter(None, (dates.meaning("lengths", word) for word in words)), None)
    return found if column.hint.says_only(dates.TIME) else None


def is_numbered(column: Column, length: Length | None) -> bool:
    own = length_named(column)
    are_numbers = bool(column.counts) and all(number_of(key) is not None for key in column.counts)
    return are_numbers and (own is not None or not column.is_numeric) and length in (None, own or "month")


def with_its_parts(column: Column, columns: Sequence[Column]) -> Column:
    """A column of years, joined with the columns of months and of days if there are any."""
    parts = [column]
    for length in ("month", "day") if dates.Dates(column, None).finest == "year" else ():
        if not (part := next((c for c in columns if length_named(c) == length and is_numbered(c, None)), None)):
            break
        parts.append(part)
    if len(parts) == 1:
        return column
    cells = (pl.col(each.id).cast(pl.String).str.strip_chars().str.strip_suffix(".0") for each in parts)
    made = pl.concat_str(*cells, separator="-")
    values = pl.DataFrame({each.id: each.values for each in parts}).select(made).to_series().to_list()
    return Column.made_from(parts, ", ".join(each.name for each in parts), "date", made, values=values)


def _likeliest(found: Sequence[Column]) -> list[Column]:
    """Whole dates before a month or a year alone, and a name that says only "date" before one such as due_date."""
    if len(found) < 2:
        return list(found)
    fineness = [LENGTHS.index(dates.Dates(column, None).finest) for column in found]
    finest = [column for column, own in zip(found, fineness, strict=True) if own == min(fineness)]
    unlike: dict[tuple[str, ...], Column] = {}
    for column in [column for column in finest if column.hint.says_only(dates.TIME)] or finest:
        unlike.setdefault(tuple(value[: len("2026-01-31")] for value in column.values), column)
    return list(unlike.values())
