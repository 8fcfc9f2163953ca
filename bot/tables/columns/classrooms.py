"""In a school's file, `class` is 7B or XII IPA, and neither an outcome nor a prediction."""

import re

from bot.tables.columns.profiles import Column

_NAMES = frozenset({"class", "kelas"})
_CODE = re.compile(r"\d|\b(?:[A-Za-z]|[IVX]+)\b")  # a number, a lone letter or a Roman numeral


def holds_classrooms(column: Column) -> bool:
    is_yes_or_no = column.counts.keys() <= {"-1", "0", "1"}
    return column.hint.says(_NAMES) and all(map(_CODE.search, column.distinct)) and not is_yes_or_no
