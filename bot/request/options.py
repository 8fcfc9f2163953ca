"""Finding `name=value` options in text."""

import re

from bot.errors import InputError
from bot.request.counts import COUNT_NAME, ORDER
from bot.request.pasting import QUOTED
from bot.wording.near_misses import closest

FREE_TEXT = ("use", "actual", "predicted", "score", "sheet", "positive", "rename", "ignore", "by", "count", "metric")
NUMERIC = ("cost", "prevalence", "sensitivity", "specificity", "threshold", "top")
TARGETS = ("min-recall", "min-precision", "min-specificity")
NAMES = ("lang", "rows", *FREE_TEXT, *NUMERIC, *TARGETS)
_OTHER_NAMES = {
    "language": "lang",
    "bahasa": "lang",
    "biaya": "cost",
    "prevalensi": "prevalence",
    "sensitivitas": "sensitivity",
    "spesifisitas": "specificity",
    "ambang": "threshold",
    "aktual": "actual",
    "prediksi": "predicted",
    "skor": "score",
    "positif": "positive",
}

_NAME = r"[^\W\d][\w-]{0,30}"
_PIECE = rf"{QUOTED}|(?<=[=,\s])'[^'\n]{{1,200}}'(?!\w)"
_OPTION = re.compile(
    rf"""{COUNT_NAME}[\s"')]*=?
    | (?<![\w-])(?:--)?(?P<name>{_NAME})[ \t]*=(?![ \t]+{_NAME}[ \t]*=)[ \t]*
      (?P<value>(?:{_PIECE}|\([^()\s]*\)|(?![,;]{_NAME}[ ]?=)\S)*(?:(?<=\d)[ ]%)?)
    | (?<![\w-])(?P<bare>{_NAME})[ \t]*=
    | \b(?P<rate>prevalen(?:ce|si)|sensitivit(?:y|as)|specificity|spesifisitas)
      (?:[ ]of|:)?[ ]?(?P<percent>\d[\d.,]*[ ]?%)
    """,
    re.IGNORECASE | re.VERBOSE,
)


def take(text: str) -> tuple[str, dict[str, str]]:
    """The text without its options, and the options by their proper names."""
    options: dict[str, str] = {}

    def keep(found: re.Match[str]) -> str:
        typed = found["name"] or found["bare"] or found["rate"]
        if not typed:
            return found[0]
        name, value = proper_name(typed), _unquote(found["value"] or found["percent"] or "")
        if name is None:
            near = closest(typed, (*NAMES, *ORDER))
            raise InputError("mistyped_option" if near else "unknown_option", name=typed, closest=near)
        if not value:
            raise InputError("option_empty", name=name)
        if options.setdefault(name, value) != value:
            raise InputError("rates_twice" if name in ("sensitivity", "specificity") else "option_twice", name=name)
        return " , "

    return _OPTION.sub(keep, text), options


def proper_name(typed: str) -> str | None:
    name = typed.lower().replace("_", "-")
    return name if name in NAMES else _OTHER_NAMES.get(name)


def write(name: str, value: str) -> str:
    """An option as text that `take` reads back unchanged."""
    if re.fullmatch(r"[^\W_](?:[\w.,:%/-]*[^\W_]|[\w.,:%/-]*%)?", value):
        return f"{name}={value}"
    escaped = re.sub(r'(["\\])', r"\\\1", " ".join(value.split()))
    return f'{name}="{escaped}"'


def _unquote(value: str) -> str:
    value = value.rstrip(",;.")
    if value.endswith(")") and "(" not in value:
        value = value[:-1]
    return re.sub(
        rf"{QUOTED}|(?:^|(?<=,))'[^']+'", lambda found: re.sub(r'\\(["\\])', r"\1", found[0][1:-1]), value
    ).strip()
