"""Filters on a table's rows: `age>=40,region:north|south`."""

import re
from collections.abc import Collection, Sequence

from bot.errors import InputError
from bot.request.quoting import QUOTATION, quoted, unquoted
from bot.request.request import Condition, Operator

OPERATORS: dict[str, Operator] = {"!=": "!=", ">=": ">=", "<=": "<=", "==": ":", "=": ":", ":": ":", ">": ">", "<": "<"}
_CONDITION = re.compile(rf"\s*+({QUOTATION}|[^:=<>!]++)\s*+({'|'.join(OPERATORS)})(.*)", re.DOTALL)


def listed(text: str) -> list[Condition]:
    """The conditions in the value of `where=`."""
    found = []
    for piece in _split(text, ","):
        if not (parts := _CONDITION.fullmatch(piece)):
            raise InputError("bad_where", value=piece.strip())
        found.append(condition(unquoted(parts[1]), parts[2], parts[3], bare=False))
    return found


def condition(column: str, sign: str, text: str, *, bare: bool) -> Condition:
    operator, values = OPERATORS[sign], tuple(map(unquoted, _split(text, "|")))
    takes_one_value = operator not in (":", "!=")
    if not (column and values and all(values)) or (takes_one_value and len(values) > 1):
        raise InputError("bad_where", value=f"{column}{sign}{text}")
    return Condition(column, operator, values, bare)


def write(column: str, sign: str, values: Sequence[str]) -> str:
    """One condition, as `listed` reads it back."""
    name, *written = (each if re.fullmatch(r"[\w.%+-]+", each) else quoted(each) for each in (column, *values))
    return f"{name}{sign}{'|'.join(written)}"


def merged(earlier: str, later: str) -> str:
    """Both lists, but a column that the later one speaks of loses its earlier conditions."""
    return ",".join(filter(None, (without(earlier, [each.column for each in listed(later)]), later)))


def without(text: str, columns: Collection[str]) -> str:
    pieces = zip(_split(text, ","), listed(text), strict=True)
    return ",".join(piece for piece, each in pieces if each.column not in columns)


def _split(text: str, separator: str) -> list[str]:
    """At each separator that stands outside quotes."""
    return re.findall(rf"(?>(?:{QUOTATION}|[^{separator}])+)", text)
