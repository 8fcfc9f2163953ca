"""The values of numeric options: rates, costs and cuts."""

import re
from collections.abc import Mapping

from pydantic import ValidationError

from bot.errors import InputError
from bot.limits import MAX_COUNT
from bot.request import whole_numbers
from bot.request.option_names import proper_value
from bot.request.option_table import OPTIONS
from bot.request.sentences.lexicon import any_of
from metrics import Cut, Rates

_DECIMAL = r"(?:\d{1,20}[.,]?\d{0,30}|[.,]\d{1,30})(?:e[-+]?\d{1,2})?"
_TARGETS = [name for name in OPTIONS if name.startswith("min-")]
_SMALLEST = 1 / MAX_COUNT


def share(name: str, text: str) -> float:
    """`1%`, `0.01` or `1/100`. A bare number above 1 could be a percentage or a mistake, so it is refused."""
    if found := re.fullmatch(r"(\d{1,15})/([1-9]\d{0,14})", text):
        value = int(found[1]) / int(found[2])
    elif (number := decimal(text)) is not None:
        value = number
    else:
        raise InputError("bad_rate", name=name, value=text)
    if 1 < value <= 100 and text[-1] != "%" and "/" not in text:
        raise InputError("rate_needs_percent", name=name, value=text)
    if not (value == 0 or _SMALLEST <= value <= 1):
        raise InputError("bad_rate", name=name, value=text)
    return value


def prevalence(text: str) -> float:
    value = share("prevalence", text)
    if text == "1":
        raise InputError("rate_needs_percent", name="prevalence", value=text)
    if not _SMALLEST <= value <= 1 - _SMALLEST:
        raise InputError("bad_prevalence", value=text)
    return value


def rates(options: Mapping[str, str]) -> Rates | None:
    given = {name: share(name, options[name]) for name in ("sensitivity", "specificity") if name in options}
    if len(given) == 1:
        raise InputError("rates_incomplete")
    return Rates(**given) if given else None


def cost(text: str) -> tuple[float, float]:
    """The cost of a miss and of a false alarm."""
    prices = [_price(part) for part in text.split(":")]
    if len(prices) > 2 or not all(_SMALLEST <= price <= MAX_COUNT for price in prices):
        raise InputError("bad_cost", value=text)
    return prices[0], prices[1] if len(prices) == 2 else 1.0


def cut(options: Mapping[str, str]) -> Cut:
    wanted: dict[str, object] = {n.replace("-", "_"): share(n, options[n]) for n in _TARGETS if n in options}
    if text := options.get("threshold"):
        wanted["threshold"] = "best" if proper_value(text) == "best" else decimal(text)
        if wanted["threshold"] is None or re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
            raise InputError("bad_threshold", value=text)
        wanted["is_percent"] = text.endswith("%")
    if (text := options.get("top", "")).endswith("%"):
        wanted["top_share"] = decimal(text)
        if not 0 < (decimal(text) or 0) <= 1:
            raise InputError("bad_top", value=text)
    elif text:
        if not re.fullmatch(r"[1-9]\d{0,14}|[1-9]\d{0,2}([.,]\d{3}){1,4}", text):
            raise InputError("bad_top", value=text)
        wanted["top"] = whole_numbers.whole(text)
    try:
        return Cut.model_validate(wanted)
    except ValidationError:
        raise InputError("cuts_conflict") from None


def top_k(text: str) -> int:
    if not re.fullmatch(r"[1-9]\d{0,3}", text):
        raise InputError("bad_top_k", value=text)
    return int(text)


def decimal(text: str) -> float | None:
    found = re.fullmatch(rf"([-+]?{_DECIMAL}) ?(%?)", text, re.IGNORECASE)
    if not found:
        return None
    value = float(found[1].replace(",", "."))
    return float(f"{value / 100:.15g}") if found[2] else value


def _price(text: str) -> float:
    """0 where the text is no price, which the caller refuses."""
    text = re.sub(rf"^(?:[$€£]|(?:{any_of('cues', 'money')})\.?)|[x×]$", "", text.strip(), flags=re.IGNORECASE)
    if re.fullmatch(r"[1-9]\d{0,2}\.(?!000)\d{3}", text):
        raise InputError("cost_ambiguous", value=text, whole=text.replace(".", ""))
    if re.fullmatch(r"[1-9]\d{0,2}([.,])\d{3}(\1\d{3}){0,4}", text):
        return float(whole_numbers.whole(text) or 0)
    return 0.0 if "%" in text else decimal(text) or 0.0
