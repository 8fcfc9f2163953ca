"""Filters on a table's rows: `age>=40,region:north|south`."""

import re

from bot.errors import InputError
from bot.request.quoting import QUOTATION, unquoted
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


def _split(text: str, separator: str) -> list[str]:
    """At each separator that stands outside quotes."""
    return re.findall(rf"(?>(?:{QUOTATION}|[^{separator}])+)", text)
