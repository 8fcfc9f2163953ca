"""Counts as people and programs write them. Typed text and files are read by the same rules."""

import re
from collections.abc import Collection, Iterable
from decimal import Decimal

from bot.errors import InputError
from bot.limits import MAX_COUNT

_GROUPED = re.compile(r"[1-9]\d{0,2}([.,'_ \u00a0\u202f])\d{3}(?:\1\d{3}){0,9}")
_DECIMAL = re.compile(r"\+?\d{1,40}(?:[.,]\d{0,40})?(?:e[-+]\d{1,2})?", re.IGNORECASE)
_ROUND_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.000")


def whole(text: str, decimal_marks: str = "") -> int | None:
    """`1200`, `1,200`, `1.200`, `1200.0` or `1.2e+03`; None for anything that is no count.

    A mark before exactly three digits groups thousands, unless it is one of `decimal_marks`.
    """
    text = text.strip()
    if (grouped := _GROUPED.fullmatch(text)) and grouped[1] not in decimal_marks:
        return int(text.replace(grouped[1], ""))
    if not _DECIMAL.fullmatch(text):
        return None
    number = Decimal(text.replace(",", "."))
    return int(number) if number == int(number) else None


def wholes(texts: Iterable[str]) -> dict[str, int | None]:
    """Numbers written together share a decimal mark: beside `0.000` or `2.5`, `3.000` is three."""
    distinct = dict.fromkeys(texts)
    decimals = [text for text in map(str.strip, distinct) if _DECIMAL.fullmatch(text) and not _GROUPED.fullmatch(text)]
    marks = "".join(mark for mark in ".," if any(mark in text for text in decimals))
    return {text: whole(text, marks) for text in distinct}


def counts(texts: Iterable[str]) -> dict[str, int]:
    """As `wholes`, but whatever is no count is refused with its cause."""
    found = {}
    for text, count in wholes(texts).items():
        if text.startswith("-"):
            raise InputError("negative_count", value=text)
        if text.isdecimal() if count is None else count > MAX_COUNT:
            raise InputError("count_too_large", most=MAX_COUNT)
        if count is None:
            raise InputError("count_not_whole", value=text)
        found[text] = count
    return found


def matrix_counts(texts: Collection[str]) -> dict[str, int]:
    """As `counts`, for the cells of a matrix, which a program may have printed with decimals."""
    found = counts(texts)
    if not any(found.values()):
        raise InputError("all_zero")
    if all(map(_ROUND_THOUSANDS.fullmatch, found)):
        raise InputError("count_ambiguous", value=next(iter(found)))
    if max(found.values()) == 1 and (share := next((text for text in found if "." in text), None)):
        raise InputError("matrix_not_counts", value=share)
    return found
