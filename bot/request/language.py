"""Which language to reply in."""

import re

from bot.errors import InputError
from bot.wording.catalogue import LANGUAGES, section

_ASKED = re.compile(r"\b(?:lang|language|bahasa)[*_]?\s*=\s*[\"“*_]?([^\W_]+)", re.IGNORECASE)
# Column names, labels and pasted rows say nothing about the language that the person reads.
_NOT_PROSE = re.compile(r'```.*?(?:```|\Z)|=\s*"[^"]*"|=\S*', re.DOTALL)


def language_of(text: str, default: str) -> str:
    """The language asked for with `lang=`, or else the one that the text is clearly in, or else the default."""
    if (asked := _ASKED.search(text)) and (code := _code(asked[1])):
        return code
    words = set(re.findall(r"[^\W\d_]+", _NOT_PROSE.sub(" ", text).lower()))
    votes = {code: len(words.intersection(section(code, "language")["markers"])) for code in LANGUAGES}
    return max(LANGUAGES, key=lambda code: (votes[code], code == default))


def language_code(name: str) -> str:
    if code := _code(name):
        return code
    raise InputError("unknown_language", value=name, known=[f"lang={code}" for code in LANGUAGES])


def _code(name: str) -> str | None:
    name = re.split("[-_]", name.lower())[0]
    return next((code for code in LANGUAGES if name in (code, *section(code, "language")["called"])), None)
