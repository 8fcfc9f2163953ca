"""What a mistyped name was probably meant to be."""

from collections.abc import Iterable

SHORTEST_WITH_ANY_TYPO = 7


def closest(typed: str, names: Iterable[str]) -> str | None:
    from rapidfuzz import fuzz, process  # only a mistake pays for the import

    found = process.extractOne(typed[:100], list(names), scorer=fuzz.ratio, processor=str.lower, score_cutoff=50)
    return found[0] if found else None


class Spellings:
    """Words that may be mistyped. No slip changes the first letter, so only a few are ever compared."""

    def __init__(self, words: Iterable[str]) -> None:
        self._by_initial: dict[str, list[str]] = {}
        for word in sorted(set(words)):
            self._by_initial.setdefault(word[0], []).append(word)

    def meant_by(self, typed: str) -> str | None:
        return next((word for word in self._by_initial.get(typed[:1], ()) if _is_typo(typed, word)), None)


def _is_typo(typed: str, word: str) -> bool:
    """One slip. In a short word only swapped or doubled letters count, since span and scam are not spam."""
    if abs(len(typed) - len(word)) > 1 or len(word) < 4:
        return False
    if len(word) < SHORTEST_WITH_ANY_TYPO and set(typed) != set(word):
        return False
    if len(set(typed) ^ set(word)) > 2:  # which spares most words the import
        return False
    from rapidfuzz.distance import OSA

    return OSA.distance(typed, word, score_cutoff=1) == 1
