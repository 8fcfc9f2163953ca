"""Amounts that are written with their unit, such as 24 months or $3.50."""

import re

from bot.tables.columns.profiles import Column, figures_of
from bot.tables.values import labels
from metrics.records import replace

_AMOUNT = re.compile(r"(?P<currency>[$€£¥₹]|rp\.?)? ?(?P<number>-?\d[\d.,]{0,30}) ?(?P<unit>[^\d.,]\D{0,20}[23]?)?")


def without_unit(column: Column) -> Column:
    """The sampled numbers alone, if all have the same unit. Otherwise the column as it is."""
    number_in, units = {}, set()
    for value in () if column.is_numeric else column.distinct:
        if found := _AMOUNT.fullmatch(value.lower()):
            number_in[value] = found["number"]
            units.add((found["currency"], (found["unit"] or "").removesuffix("s")))  # 1 month, 2 months
        elif not labels.could_be_missing(value.lower()):
            return column
    if len(units) != 1:
        return column
    values = [number_in.get(value, "") for value in column.values]
    return replace(column, values=values, figures=figures_of(values), seen_later=frozenset())
