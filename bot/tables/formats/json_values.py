"""JSON as Python writes it, NaN included, within the limit on depth."""

import json
from itertools import chain
from typing import Any

from bot.errors import InputError
from bot.limits import MAX_JSON_DEPTH

_DECODER = json.JSONDecoder(parse_constant=lambda _: None)


def parse(text: str) -> Any:
    try:
        value = _DECODER.decode(text)
    except RecursionError:
        raise too_deep() from None
    except ValueError:
        raise InputError("broken_json") from None
    if isinstance(value, dict | list) and text.count("{") + text.count("[") > MAX_JSON_DEPTH:
        _check_depth(value)
    return value


def starts_with_a_value(text: str) -> bool:
    try:
        _DECODER.raw_decode(text)
    except RecursionError:
        raise too_deep() from None
    except ValueError:
        return False
    return True


def too_deep() -> InputError:
    return InputError("json_too_deep", most=MAX_JSON_DEPTH)


def _check_depth(value: Any) -> None:
    level = [value]
    for _ in range(MAX_JSON_DEPTH):
        inside = list(chain.from_iterable(each.values() if type(each) is dict else each for each in level))
        if {dict, list}.isdisjoint(map(type, inside)):
            return
        level = [each for each in inside if type(each) in (dict, list)]
    raise too_deep()
