"""`where=` and `COLUMN=VALUE` as tests on a table's rows."""

import operator
import re
from collections.abc import Sequence
from functools import cached_property, partial

import polars as pl

from bot.errors import InputError
from bot.reading import BLANK
from bot.request import options
from bot.request.quoting import quoted
from bot.request.request import Condition
from bot.tables.columns.profiles import Column
from bot.tables.counting import date_conditions
from bot.tables.layout.table import Table
from bot.tables.roles.decision import NONE
from bot.tables.values import clock, labels, numbers
from metrics.records import Struct

_COMPARE = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
VALUES_LISTED = 20
_YES, _NO = {"1", "true"}, {"0", "false"}
BLANKS = (BLANK, "(kosong)")


class Filter(Struct, frozen=True, dict=True):
    column: Column
    condition: Condition
    date_order: str | None = None

    def __str__(self) -> str:
        sign = "=" if self.condition.operator == ":" else self.condition.operator
        return f"{self.column.name} {sign} {' | '.join(self.condition.values)}"

    def holds(self, cell: pl.Expr) -> pl.Expr:
        sign, values, text = self.condition.operator, self.condition.values, cell.cast(pl.String)
        if sign in _COMPARE and (hour := clock.typed_hours(values[0])) is not None and clock.holds_times(self.column):
            is_then: pl.Expr = _COMPARE[sign](clock.hours(text), hour)
            return is_then.fill_null(value=False)
        if self.as_dates:
            is_met = self.as_dates(cell).fill_null(value=False)
            return ~is_met if sign == "!=" else is_met
        if sign in _COMPARE:
            return self._compared(text).fill_null(value=False)
        if any(value.lower() in BLANKS for value in values):
            values = (*values, *blanks_in(self.column))
        return is_one_of(text, values) if sign == ":" else ~is_one_of(text, values)

    @cached_property
    def as_dates(self) -> date_conditions.Test | None:
        return date_conditions.as_dates(self.column, self.condition, self.date_order)

    def _compared(self, text: pl.Expr) -> pl.Expr:
        compare, (value, *_) = _COMPARE[self.condition.operator], self.condition.values
        filled = [cell for cell in self.column.values if cell]
        limit = pl.select(numbers.parse(pl.lit(value))).item()
        if limit is None or not self.column.is_numeric or numbers.grouped_value([value, *filled]):
            raise InputError(
                "cannot_compare",
                name=self.column.name,
                value=value,
                known=self.column.examples,
                example=example(self.column),
            )
        return compare(numbers.parse(text).fill_nan(None), limit)  # type: ignore[no-any-return]


def is_one_of(text: pl.Expr, values: Sequence[str]) -> pl.Expr:
    """Case and padding aside. A whole number also matches with a zero decimal, and 1 and 0 match true and false."""
    spellings = set()
    for value in map(plain, values):
        same = _YES if value in _YES else _NO if value in _NO else {value}
        spellings |= same | {each + end for each in same if re.fullmatch(r"-?\d+", each) for end in (".0", ",0")}
    return text.fill_null("").map_batches(partial(_are_spelt, sorted(spellings)), pl.Boolean, is_elementwise=True)


def _are_spelt(spellings: list[str], cells: pl.Series) -> pl.Series:
    """Each different cell is tidied once. A space is typed as one, however many the cell has."""
    distinct = cells.unique()
    tidy = distinct.str.replace_all(r"\s+", " ").str.strip_chars().str.to_lowercase()
    return cells.is_in(distinct.filter(tidy.is_in(spellings)).implode())


def plain(value: str) -> str:
    """The same for all the spellings that one filter keeps."""
    value = re.sub(r"^(-?\d+)[.,]0$", r"\1", " ".join(value.split()).lower())
    return "1" if value in _YES else "0" if value in _NO else value


def blanks_in(column: Column) -> set[str]:
    """What `(blank)` stands for. NA and none are blanks only among numbers, since among words they may be values."""
    return {*BLANKS, *labels.ALWAYS_MISSING, *(labels.MISSING_AMONG_NUMBERS if column.is_numeric else ())}


def ignores_blanks(ignored: Sequence[str]) -> bool | None:
    """Where a blank may be an answer, `ignore=(blank)` leaves such rows out and `ignore=none` keeps them."""
    said = {each.lower() for each in ignored}
    return True if said & set(BLANKS) else False if NONE in said else None


def matching(cells: Sequence[str], values: Sequence[str]) -> list[str]:
    return (
        pl.DataFrame({"cell": cells}, {"cell": pl.String}).filter(is_one_of(pl.col("cell"), values))["cell"].to_list()
    )


def check(wanted: Filter, table: Table) -> None:
    """Refuses a value that no row has, since a slip would otherwise drop rows, or keep them, in silence."""
    column, condition = wanted.column, wanted.condition
    unseen = [value for value in condition.values if not matching([*column.distinct, *BLANKS], [value])]
    if condition.operator in _COMPARE or not unseen or wanted.as_dates:
        return
    text = pl.col(column.id).cast(pl.String)
    found = table.rows.select(is_one_of(text, [value]).any().alias(str(i)) for i, value in enumerate(unseen)).collect()
    if absent := [value for value, occurs in zip(unseen, found.row(0), strict=True) if not occurs]:
        common = table.rows.group_by(text).len().drop_nulls().top_k(VALUES_LISTED, by=["len", column.id]).collect()
        raise no_such_value(column, absent[0], common[column.id].to_list())


def no_such_value(column: Column, value: str, known: Sequence[str]) -> InputError:
    known = sorted(filter(None, known), key=labels.natural_order)
    return InputError("no_such_value", name=column.name, value=value, known=known, example=example(column, known))


def blanks(column: Column) -> str:
    """The filter that keeps the rows where it is blank."""
    return options.write("where", f"{quoted(column.name)}:{BLANK}")


def example(column: Column, values: Sequence[str] = ()) -> str:
    """A filter that keeps some rows."""
    value = next(iter([*values, *column.examples]), "")
    if options.proper_name(column.name):
        return options.write("where", f"{column.name}:{value}")
    return options.write(column.name, value)
