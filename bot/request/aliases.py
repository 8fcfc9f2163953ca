"""Finding the names of uses in ordinary text, through small typos and past negations.

They are looked for apart from the grammar's words, since a team's own name for a use may hold any of those.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from bot.request.sentences.lexicon import Phrase, contractions, in_every_language
from bot.wording.near_misses import Spellings

NEGATION_REACH = 4  # words, as in "not meant for a spam filter"


def words_of(text: str) -> list[str]:
    text = text.lower()
    for short, word in contractions().items():
        text = text.replace(short, f" {word} ")
    return re.findall(r"[^\W_]+", text)


def telling(words: Iterable[str]) -> list[str]:
    """What there is to them besides please and thank you."""
    return [word for word in words if len(word) > 1 and (word,) not in _listed("filler")]


class Aliases:
    def __init__(self, keyed: Iterable[tuple[str, str]]) -> None:
        # A later entry takes the phrase over, so a team's own use case can claim a built-in alias.
        self._keys = {tuple(words_of(phrase)): key for phrase, key in keyed}
        self._by_first_word: dict[str, list[Phrase]] = defaultdict(list)
        for phrase in sorted(filter(None, self._keys), key=len, reverse=True):
            self._by_first_word[phrase[0]].append(phrase)
        self.vocabulary = {word for phrase in self._keys for word in phrase}
        self._spellings = Spellings(self.vocabulary)

    def affirmed_in(self, text: str) -> dict[str, str]:
        """The aliases that the text holds and does not rule out, each with its key."""
        found = {}
        for clause in re.split(r"[,;.!?]", text):
            words = [self._spelt_right(word) for word in words_of(clause)]
            start = after_last = 0
            while start < len(words):
                phrase = self._longest_at(words, start)
                if phrase and not _ends_in_a_negation(words[max(after_last, start - NEGATION_REACH) : start]):
                    found[" ".join(phrase)] = self._keys[phrase]
                    after_last = start + len(phrase)
                start += len(phrase) or 1
        return found

    def _longest_at(self, words: Sequence[str], start: int) -> Phrase:
        candidates = self._by_first_word.get(words[start], ())
        return next((each for each in candidates if tuple(words[start : start + len(each)]) == each), ())

    def _spelt_right(self, word: str) -> str:
        if word in self.vocabulary or (word,) in _listed("filler") or (word,) in _listed("not_typos"):
            return word
        stems = sorted(word.removesuffix(ending) for (ending,) in _listed("endings"))
        return next((each for each in stems if each in self.vocabulary), None) or self._spellings.meant_by(word) or word


def _ends_in_a_negation(before: Sequence[str]) -> bool:
    """Only filler may follow it, so "not meant for spam" rules a use out and "will not approve the test" does not."""
    words = tuple(telling(before))
    return any(words[-len(negation) :] == negation for negation in _listed("negations"))


@cache
def _listed(name: str) -> frozenset[Phrase]:
    return frozenset(in_every_language("use_names", name))
