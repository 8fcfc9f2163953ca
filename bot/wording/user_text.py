"""Names that came from a user, made safe to show on one line."""

import re

LONGEST_NAME = 40
LONGEST_QUOTE = 80

# Control characters drive terminals; direction overrides reorder the numbers around a name; surrogates do not encode.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def shorten(text: str, longest: int = LONGEST_NAME) -> str:
    """Cut in the middle, since long names that differ often differ at the end."""
    if len(text) > longest:
        tail = longest // 3
        text = f"{text[: longest - tail - 1]}…{text[-tail:]}"
    return printable(text)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: " " if found[0] in "\t\r\n" else "\ufffd", text)
