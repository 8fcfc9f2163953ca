"""Numbers as people write them in a sentence: 1.250, 92,5, 20k, 1,5 juta, forty five."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import takewhile

from bot.request import quantities, whole_numbers
from bot.request.sentences.lexicon import Phrase, in_every_language, lends_words, listed
from bot.wording.catalogue import LANGUAGES

MOST_WORDS = 9


def read(words: Sequence[str], start: int, language: str) -> tuple[int, float] | None:
    """How many words from `start` make one number, and its value."""
    units, scales, added = _number_words(language)
    is_written_out = words[start] in units
    value = units[words[start]] if is_written_out else _digits(words[start])
    if value is None:
        return None
    done, at = 0.0, start + 1  # `done` is the hundreds and thousands, which a later scale does not multiply
    while at < min(len(words), start + MOST_WORDS):
        word, following = words[at], words[at + 1 : at + 2]
        if word in scales:
            is_largest = scales[word] > done
            done, value = (0.0, (done + value) * scales[word]) if is_largest else (done, value * scales[word])
        elif word in added:
            value += added[word]
        elif is_written_out and word in units and value >= 20 and value % 10 == 0 and units[word] < value:
            done, value = done + value, units[word]
        elif not (is_written_out and value >= 100 and (word,) in _listed("joints") and units.keys() & following):
            break
        at += 1
    length, fraction = _fraction(words[at:], units) if done + value < 100 else (0, 0.0)  # "of 100 half were"
    return at + length - start, round(done + value + fraction, 9)


def _fraction(words: Sequence[str], units: Mapping[str, float]) -> tuple[int, float]:
    """How many of these words add a fraction to the number before them: "and a half", "point five"."""
    for half in _listed("halves"):
        if tuple(words[: len(half)]) == half:
            return len(half), 0.5
    if tuple(words[:1]) not in _listed("points"):
        return 0, 0.0
    digits = "".join(f"{units[word]:.0f}" for word in takewhile(lambda word: units.get(word, 10) < 10, words[1:]))
    return (1 + len(digits), float(f"0.{digits}")) if digits else (0, 0.0)


@cache
def _listed(key: str) -> set[Phrase]:
    return in_every_language("numbers", key)


def _digits(word: str) -> float | None:
    if not word[-1].isdecimal() or word[0].isalpha():
        return None
    whole = whole_numbers.whole(word)
    return quantities.decimal(word) if whole is None else whole


@cache
def _number_words(language: str) -> tuple[dict[str, float], dict[str, float], dict[str, float]]:
    """Only its own and those that it borrows, since one language's numeral may be another's everyday word."""
    languages = [code for code in LANGUAGES if code == language or lends_words(code)]

    def valued(key: str) -> dict[str, float]:
        pairs = (each.split(":") for code in languages for each in listed(code, "numbers", key).split())
        return {word: float(value) for word, value in pairs}

    units = valued("whole")
    for code in languages:
        units |= {word: value for value, word in enumerate(listed(code, "numbers", "small").split())}
        units |= {word: 10 * value for value, word in enumerate(listed(code, "numbers", "tens").split(), 2)}
    return units, valued("scales"), valued("plus")
