"""Which use cases a text names, and which of its clauses may have been meant as one."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from bot.request.aliases import Aliases, telling, words_of
from bot.request.request import Request
from bot.request.sentences.cues import Cue
from bot.request.sentences.spoken import spoken_in
from bot.request.sentences.tokenising import tokenise
from bot.request.sentences.tokens import Span

if TYPE_CHECKING:
    from bot.request.use_cases import UseCase

LONGEST_USE = 500
MOST_OTHER_WORDS = 2
LONGEST_DENIAL = 5


class UseNames:
    def __init__(self, by_key: "Mapping[str, UseCase]") -> None:
        self._by_key = by_key
        self._aliases = Aliases(
            (alias, key)
            for key, each in by_key.items()
            for words in each.words.values()
            for alias in (words.name, *words.aliases)
        )
        self._beside = {key: list(map(_padded, each.beside)) for key, each in by_key.items()}
        self._alone = {key: Aliases((word, key) for word in each.alone) for key, each in by_key.items()}
        self._gists = {key: set(map(_gist, (key, *each.alone))) - {""} for key, each in by_key.items()}

    def keys_in(self, text: str) -> list[str]:
        """A specific word for a use outranks a general one, and any alias a word that counts only alone."""
        said, aliases = _padded(text), self._aliases.affirmed_in(text)
        specific = {key for phrase, key in aliases.items() if phrase not in self._by_key[key].general}
        keys = (specific | self._in_company(text, said)) or set(aliases.values())
        found = [key for key in self._by_key if key in keys and not self._is_in_another_sense(key, said)]
        gist = _gist(text)
        return found or [key for key, each in self._by_key.items() if text in each.alone or gist in self._gists[key]]

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """Every word that may help to name a use."""
        listed = [each for key, use in self._by_key.items() for each in (key, *use.alone, *use.beside)]
        return frozenset(words_of(" ".join(listed))) | self._aliases.vocabulary

    def _in_company(self, text: str, said: str) -> set[str]:
        """The uses named by a word that would count only alone, were it not for another beside it."""
        return {
            key
            for key, use in self._by_key.items()
            if (_has_capitals(text, use) or any(word in said for word in self._beside[key]))
            and self._alone[key].affirmed_in(_without_lookalikes(text, use))
        }

    def _is_in_another_sense(self, key: str, said: str) -> bool:
        return any(_padded(phrase) in said for phrase in self._by_key[key].not_when)


def unknown_in(request: Request) -> tuple[str, ...]:
    """The clauses of words that mean nothing else, as "for bird songs" is, and those that rule a use out."""
    if not _gist(request.use or request.words):
        return ()
    if request.use:
        return (request.use,)
    # With a file and nothing understood, even a longer clause may have been a request.
    most = MOST_OTHER_WORDS if request.typed or request.understood.is_compiled else 2 * MOST_OTHER_WORDS
    clauses = tokenise(request.words[:LONGEST_USE], request.language).clauses
    return tuple(request.words[each[0].start : each[-1].end] for each in clauses if _may_be_a_use(each, most))


def _may_be_a_use(clause: Span, most_known: int) -> bool:
    if clause.has(Cue.THANKS, Cue.GREETING):
        return False
    if clause.strange and len(clause) - len(clause.strange) <= most_known:
        return True
    is_a_denial = clause.has(Cue.NOT, Cue.EXCEPT) and len(clause) <= LONGEST_DENIAL and not clause.has(Cue.CLAIM)
    return is_a_denial and clause.has(Cue.REAL_CASE, Cue.OPENER)


def _gist(text: str) -> str:
    return " ".join(telling(words_of(text)))


def _padded(text: str) -> str:
    return f" {' '.join(words_of(text))} "


def _has_capitals(text: str, use_case: "UseCase") -> bool:
    """An abbreviation such as DO needs no word beside it, in a language whose aliases use it."""
    said = [word.lower() for word in use_case.alone if word.isupper() and word in re.findall(r"\w+", text)]
    aliases = {code: words_of(" ".join(words.aliases)) for code, words in use_case.words.items() if said}
    return any(said[0] in words and spoken_in(text, code) == code for code, words in aliases.items())


def _without_lookalikes(text: str, use_case: "UseCase") -> str:
    """An abbreviation such as DO counts only in capitals."""
    capitals = [word.lower() for word in use_case.alone if word.isupper()]
    return re.sub(
        r"[^\W_]+", lambda word: "" if word[0].lower() in capitals and not word[0].isupper() else word[0], text
    )
