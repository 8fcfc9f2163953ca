"""Names typed before each of several results, as in `forest: 4 2 1 3 vs logistic: 5 3 0 2`."""

import re
from collections.abc import Sequence

from bot.request.sentences.lexicon import in_every_language

MOST_WORDS = 3
LONGEST_OPENING = 300
_WORD = re.compile(r"[^\W\d][\w.+=-]{0,39}|\d")
_COURTESY = {" ".join(phrase) for phrase in in_every_language("around_names", "of_a_model")}


def take(openings: Sequence[str]) -> tuple[tuple[str, ...], list[str]]:
    """The names, and the texts before the results without them; or no names, unless each has one of its own."""
    if len(openings) < 2:
        return (), list(openings)
    ends = [opening.rstrip(" \t\n:(=-") for opening in openings]
    first, *later = (re.split(r"[,:;\n?!]|\.\s", each[-LONGEST_OPENING:])[-1].split() for each in ends)
    names = [_without_courtesy(words) for words in later]
    # The first may open with the use as well, so its name is taken to be no longer than the others.
    is_set_apart = openings[0].rstrip().endswith(":") and ends[0].split() != first  # "spam, old model: 4 2 1 3"
    longest = MOST_WORDS if is_set_apart else max(1, *map(len, names))
    own = _without_courtesy(first)[-longest:]
    written = tuple(" ".join(name) for name in (_without_courtesy(own), *names))
    are_names = all(0 < len(name) <= MOST_WORDS and all(map(_WORD.fullmatch, name)) for name in (own, *names))
    if not are_names or len(set(written)) < len(written) or _COURTESY.intersection(written):
        return (), list(openings)
    return written, [end[: end.rfind(name[0])] for end, name in zip(ends, (own, *names), strict=True)]


def _without_courtesy(words: list[str]) -> list[str]:
    while len(words) > 1 and words[0].lower() in _COURTESY and not words[1].isdecimal():
        words = words[1:]
    while len(words) > 1 and words[-1].lower() in _COURTESY:
        words = words[:-1]
    return words
