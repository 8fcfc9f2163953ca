"""Quotes around a name or a value."""

import re

# A quotation is never searched past the next place where one could open, which keeps the search linear.
QUOTED = r'(?<!\\)"(?>(?:[^"\\\n]|\\.)*)"'
QUOTATION = rf"{QUOTED}|(?<![^=,:|<>\s])'[^'\n]++'(?!\w)"
_QUOTATION = re.compile(QUOTATION)


def quoted(text: str) -> str:
    escaped = re.sub(r'(["\\])', r"\\\1", " ".join(text.split()))
    return f'"{escaped}"'


def unquoted(text: str) -> str:
    """The text inside, if the whole is one quotation."""
    text = text.strip()
    return _inside(found).strip() if (found := _QUOTATION.fullmatch(text)) else text


def without_quotes(text: str) -> str:
    """`"a b",'c'` to `a b,c`."""
    return _QUOTATION.sub(_inside, text).strip()


def _inside(quotation: re.Match[str]) -> str:
    return re.sub(r'\\(["\\])', r"\1", quotation[0][1:-1])
