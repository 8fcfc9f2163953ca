"""The options that narrow a request to some of its rows."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from bot.reading import BLANK
from bot.request.quoting import quoted
from bot.request.request import Request
from metrics.results.slices import Condition, HoursCondition, ValueCondition


def with_conditions(request: Request, conditions: Sequence[str]) -> dict[str, str]:
    return {"where": ",".join(filter(None, [request.options.get("where"), *conditions]))}


def as_typed(conditions: Sequence[Condition]) -> Iterator[str]:
    for each in conditions:
        column = _word(each.column)
        if isinstance(each, ValueCondition):
            yield f"{column}:{BLANK if each.value is None else _word(each.value)}"
        else:
            ends = {">=": each.low, "<": each.high}
            write = on_the_clock if isinstance(each, HoursCondition) else lambda end: f"{digits(end):f}"
            yield from (f"{column}{sign}{write(end)}" for sign, end in ends.items() if end is not None)


def on_the_clock(hour: float) -> str:
    return f"{hour:02.0f}:00"


def digits(number: float) -> Decimal:
    return Decimal(repr(number).removesuffix(".0"))


def _word(text: str) -> str:
    return text if re.fullmatch(r"\w[\w.-]*", text) else quoted(text)
