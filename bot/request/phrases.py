"""Finding known phrases in ordinary text, through small typos and past negations."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from bot.wording.catalogue import LANGUAGES, section
from bot.wording.near_misses import Spellings

NEGATION_REACH = 4  # words, as in "not meant for a spam filter"


def tokens(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"n't\b", " not", text.lower()))


def telling_words(text: str) -> list[str]:
    """What there is to the text besides please and thank you."""
    return [word for word in tokens(text) if len(word) > 1 and word not in _in_any_language("filler")]


def stems(word: str) -> list[str]:
    """Without a plural or possessive ending."""
    return [word.removesuffix(ending) for ending in ("s", *_in_any_language("endings"))]


class Phrases:
    def __init__(self, keyed: Iterable[tuple[str, str]]) -> None:
        # A later entry takes the phrase over, so a team's own use case can claim a built-in alias.
        key_of = {tuple(tokens(phrase)): key for phrase, key in keyed}
        self._by_first_word: dict[str, list[tuple[tuple[str, ...], str]]] = defaultdict(list)
        for phrase in sorted(filter(None, key_of), key=len, reverse=True):
            self._by_first_word[phrase[0]].append((phrase, key_of[phrase]))
        self.vocabulary = {word for phrase in key_of for word in phrase}
        self._spellings = Spellings(self.vocabulary)

    def affirmed_in(self, text: str) -> list[tuple[str, str]]:
        """The phrases that the text affirms, each with its key. At each place the longest phrase wins."""
        found = []
        for clause in re.split(r"[,;.!?]|\b(?:or no|(?<!thing )but|tapi|tetapi|melainkan)\b", text.lower()):
            words = [self._spelt_right(word) for word in tokens(clause)]
            start = after_last = 0
            while start < len(words):
                candidates = self._by_first_word.get(words[start], ())
                phrase, key = next(
                    ((p, k) for p, k in candidates if tuple(words[start : start + len(p)]) == p), ((), "")
                )
                if key and not _is_negated(words[max(after_last, start - NEGATION_REACH) : start]):
                    found.append((" ".join(phrase), key))
                    after_last = start + len(phrase)
                start += len(phrase) or 1
        return list(dict.fromkeys(found))

    def _spelt_right(self, word: str) -> str:
        if word in self.vocabulary or word in _in_any_language("filler") or word in _in_any_language("not_typos"):
            return word
        if stem := next((each for each in stems(word) if each in self.vocabulary), None):
            return stem
        return self._spellings.meant_by(word) or word


def _is_negated(before: list[str]) -> bool:
    """As in "not meant for spam", but not in "will not approve the drug test"."""
    telling = [word for word in before if len(word) > 1 and word not in _in_any_language("filler")]
    return bool(telling) and telling[-1] in _in_any_language("negations")


@cache
def _in_any_language(name: str) -> frozenset[str]:
    return frozenset(word for language in LANGUAGES for word in section(language, "language")[name])
