"""The bar to meet: `require=recall:90%,fpr:1%`, or `recall>=90%` on its own."""

from collections.abc import Iterable, Mapping

from bot.errors import InputError
from bot.request import conditions, quantities
from bot.request.metric_names import known_metric, metric_key
from bot.request.request import Condition, Request
from metrics.measures.definitions import MEASURES, RANKABLE, direction
from metrics.records import replace

_SIGNS = {1: (":", ">=", ">"), -1: (":", "<=", "<")}


class NoSuchColumnError(Exception):
    """A comparison that was tried as a filter names no column, and so is a bar."""


def may_be_bar(condition: Condition) -> bool:
    """Whether a bare comparison names a metric. A file's column of that name would still claim it."""
    return condition.bare and condition.operator not in (":", "!=") and known_metric(condition.column) is not None


def is_bar(condition: Condition) -> bool:
    """A percentage settles it, whatever columns there are."""
    return may_be_bar(condition) and condition.values[0].endswith("%")


def claimed(request: Request, column: str | None = None) -> Request:
    """With its comparisons on this name, or on any metric, as bars in place of filters."""
    taken = [each for each in request.table.where if may_be_bar(each) and column in (None, each.column)]
    table = replace(request.table, where=tuple(each for each in request.table.where if each not in taken))
    return replace(request, table=table, require=targets(taken, request.require)) if taken else request


def listed(text: str) -> list[Condition]:
    """The parts of the value of `require=`."""
    try:
        found = conditions.listed(text)
    except InputError:
        found = []
    if not found:
        raise InputError("bad_require", value=text)
    return found


def targets(parts: Iterable[Condition], beside: Mapping[str, float] | None = None) -> dict[str, float]:
    found = dict(beside or {})
    for part in parts:
        key, target = _target(part)
        if found.setdefault(key, target) != target:
            raise InputError("bar_twice", value=part.column)
    return found


def margin(given: Mapping[str, str]) -> float | None:
    if "margin" not in given:
        return None
    if "baseline" not in given:
        raise InputError("margin_needs_baseline")
    value = quantities.share("margin", given["margin"])
    if given["margin"] == "1":
        raise InputError("rate_needs_percent", name="margin", value="1")
    return value


def _target(part: Condition) -> tuple[str, float]:
    key, text = metric_key(part.column), part.values[0]
    if key not in RANKABLE:
        raise InputError("bar_without_interval", value=part.column)
    if part.operator == "!=" or len(part.values) > 1:
        raise InputError("bad_require", value=f"{part.column}{part.operator}{'|'.join(part.values)}")
    example = f"require={key}:{text}"
    if part.operator not in _SIGNS[direction(key)]:
        raise InputError("bar_is_floor" if direction(key) > 0 else "bar_is_ceiling", value=part.column, example=example)
    lowest, highest = MEASURES[key].span
    target = quantities.decimal(text)
    if highest == 1 and target is not None and 1 < target <= 100 and not text.endswith("%"):
        raise InputError("bar_needs_percent", value=text, example=f"{example}%")
    if target is None and "/" in text:
        target = quantities.share("require", text)
    if target is None or not lowest <= target <= highest:
        raise InputError("bad_require", value=f"{part.column}:{text}")
    if target in (lowest, highest):
        raise InputError("bar_at_limit", value=f"{part.column}:{text}")
    return key, target
