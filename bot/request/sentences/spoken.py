"""Which language some prose is in."""

import re
from functools import cache

from bot.request.sentences.lexicon import lends_words, stems_of, vocabulary
from bot.wording.catalogue import LANGUAGES, section

MOST_WORDS = 200
SHORTEST_TELLING_WORD = 3
SHORTEST_TELLING_STEM = 4
SHORTEST_WITH_AN_ENDING = 6
_DECIMAL_COMMA = re.compile(r"(?<![\d.,\[])(?:0,\d{1,2}(?![\d,\]])|\d{1,2},\d{1,2}%)")  # but not in [0,5]


def spoken_in(prose: str, default: str) -> str:
    """The language with the most telling words. A decimal comma breaks a tie, and then the default does."""
    words = list(dict.fromkeys(re.findall(r"[^\W\d_]{2,}+", prose.lower())))[:MOST_WORDS]
    has_decimal_comma = _DECIMAL_COMMA.search(prose[:2_000]) is not None

    def evidence(language: str) -> tuple[int, bool, bool]:
        fits_the_numbers = has_decimal_comma and section(language, "language")["marks"]["decimal"] == ","
        return sum(_is_telling(word, language) for word in words), fits_the_numbers, language == default

    return max(LANGUAGES, key=evidence)


def _is_telling(word: str, language: str) -> bool:
    """A language whose terms others borrow is told only by its markers; any other by every word that is its own."""
    if word in _markers(language):
        return True
    if lends_words(language) or any(word in vocabulary(other) for other in LANGUAGES if other != language):
        return False
    if len(word) >= SHORTEST_WITH_AN_ENDING and word.endswith(tuple(section(language, "language")["endings"])):
        return True
    stems = [stem for stem in stems_of(word, language) if len(stem) >= SHORTEST_TELLING_STEM]
    return len(word) >= SHORTEST_TELLING_WORD and not vocabulary(language).isdisjoint([word, *stems])


@cache
def _markers(language: str) -> frozenset[str]:
    return frozenset(section(language, "language")["markers"])
