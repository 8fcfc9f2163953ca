"""Names typed before each side of a comparison, as in `forest: 4 2 1 3 vs logistic: 5 3 0 2`."""

import re
from collections.abc import Sequence

MOST_WORDS = 3
LONGEST_OPENING = 300
_WORD = re.compile(r"[^\W\d][\w.+-]{0,39}")
_COURTESY = ("model", "the")


def take(sides: Sequence[str], counts_begin: re.Pattern[str]) -> tuple[tuple[str, ...], list[str]]:
    """The names and the sides without them; or no names, unless every side has one of its own."""
    starts = [counts_begin.search(side[:LONGEST_OPENING]) for side in sides]
    ends = [start.start() for start in starts if start]
    if len(sides) < 2 or len(ends) < len(sides):
        return (), list(sides)
    first, *later = (side[:end].rstrip(" \t\n:(") for side, end in zip(sides, ends, strict=True))
    names = [_without_courtesy(opening.split()) for opening in later]
    # The first side may open with the use as well, so its name is taken to be no longer than the others.
    own = re.split(r"[,:;\n]", first)[-1].split()[-max(1, *map(len, names)) :]
    names.insert(0, _without_courtesy(own))
    written = tuple(" ".join(name) for name in names)
    are_names = all(0 < len(name) <= MOST_WORDS and all(map(_WORD.fullmatch, name)) for name in names)
    if not are_names or len(set(written)) < len(written):
        return (), list(sides)
    before = re.sub(r"\s+".join(map(re.escape, own)) + "$", "", first)
    rest = [side[end:] for side, end in zip(sides, ends, strict=True)]
    return written, [f"{before} {rest[0]}", *rest[1:]]


def _without_courtesy(words: list[str]) -> list[str]:
    return words[1:] if len(words) > 1 and words[0].lower() in _COURTESY else words
