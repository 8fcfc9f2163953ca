"""Every language's words, ready to be looked up."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any

from bot.request.sentences.cues import Cue
from bot.wording.catalogue import LANGUAGES, section
from bot.wording.near_misses import Spellings
from metrics.records import Struct, asdict, field, replace

SHORTEST_STEM = 3
SHORTEST_MISTYPED = 6
Phrase = tuple[str, ...]


class Entry(Struct):
    """All that one word or phrase can mean."""

    cues: set[Cue] = field(default_factory=set)
    metric: str | None = None
    term: str | None = None  # a word of the replies, such as the cut
    period: str | None = None
    language: str | None = None  # the one that it names
    month: int | None = None
    place: int | None = None  # first, second
    share: float | None = None
    multiple: float | None = None

    def beside(self, other: "Entry") -> "Entry":
        own = {name: value for name, value in asdict(self).items() if value and name != "cues"}
        return replace(other, cues=self.cues | other.cues, **own)


def phrases(listed: str) -> Iterator[Phrase]:
    """Those of one entry in sentences.toml: commas part them, and `a|b` is either word in one place."""
    for entry in listed.split(","):
        if "|" in entry:
            yield from product(*(word.split("|") for word in entry.split()))
        elif words := entry.split():
            yield tuple(words)


def words_in(name: str) -> Phrase:
    return tuple(re.findall(r"[^\W_]+", name.lower()))


def in_every_language(*path: str) -> list[Any]:
    """What each sentences.toml holds under these keys."""
    found: list[Any] = [section(language, "sentences") for language in LANGUAGES]
    for step in path:
        found = [each[step] for each in found]
    return found


def any_of(*path: str) -> str:
    """A pattern for one entry's phrases in every language, the longest first."""

    def either(word: str) -> str:
        choices = sorted(map(re.escape, word.split("|")), key=len, reverse=True)
        return f"(?:{'|'.join(choices)})" if choices[1:] else choices[0]

    entries = {entry.strip() for listed in in_every_language(*path) for entry in listed.split(",")} - {""}
    return "|".join("[ _-]?".join(map(either, each.split())) for each in sorted(entries, key=lambda e: (-len(e), e)))


class Lexicon:
    """All languages at once, since people mix them.

    Where two share a word, the sentence's own language has it, and then a language that lends its words.
    """

    def __init__(self, language: str) -> None:
        self.language = language
        self.entries: dict[Phrase, Entry] = {}
        self._spelling: dict[str, str] = {}
        for code in sorted(LANGUAGES, key=lambda code: (code == language, lends_words(code))):
            self._spelling = {word: usual for word, usual in self._spelling.items() if word not in vocabulary(code)}
            self._spelling |= _spellings(code)
            self.entries |= _entries(code)
        for phrase, own in _entries(language).items():  # a borrowed word keeps its meanings beside its new ones
            for lender in (code for code in LANGUAGES if lends_words(code) and code != language):
                if phrase in _entries(lender):
                    self.entries[phrase] = own.beside(_entries(lender)[phrase])
        self._openings = {phrase[:length] for phrase in self.entries for length in range(1, len(phrase) + 1)}
        self._known = {word for phrase in self.entries for word in phrase}
        technical = (phrase for phrase, entry in self.entries.items() if entry.metric or entry.term)
        self._often_mistyped = Spellings(
            word for phrase in technical for word in phrase if len(word) >= SHORTEST_MISTYPED
        )
        self.lookalikes: Mapping[str, str] = section(language, "sentences")["lookalikes"]

    def forms(self, word: str) -> list[str]:
        """The word in its usual spelling, then its stems, and if none is known the term that it may be a slip for."""
        stems = [stem for language in LANGUAGES for stem in stems_of(word, language)]
        if word not in self._known:  # "bgt", "benernya", "makasihh"
            stems = [self._spelling.get(each, each) for each in (*stems, word.rstrip(word[-1]) + word[-1])]
        found = [self._spelling.get(word, word), *stems]
        if self._known.isdisjoint(found):
            found += filter(None, map(self._often_mistyped.meant_by, found[:2]))
        return list(dict.fromkeys(found))

    def longest(self, forms: Sequence[Sequence[str]], start: int) -> tuple[int, Entry | None]:
        """How many words from `start` make an entry, and that entry."""
        found: tuple[int, Entry | None] = 1, None
        openings: list[Phrase] = [()]
        for at in range(start, len(forms)):
            openings = [(*each, form) for each in openings for form in forms[at] if (*each, form) in self._openings]
            if not openings:
                break
            if entry := next((self.entries[each] for each in openings if each in self.entries), None):
                found = at - start + 1, entry
        return found


lexicon = cache(Lexicon)


def stems_of(word: str, language: str) -> list[str]:
    """Without up to two suffixes, a prefix, or both."""
    suffixes, prefixes = _affixes(language)
    once = _without(word, suffixes)
    stems = [*once, *(stem for each in once[:1] for stem in _without(each, suffixes))]
    if word.startswith(prefixes):
        stems += [each.removeprefix(start) for each in (word, *stems) for start in prefixes if word.startswith(start)]
    return [stem for stem in stems if len(stem) >= SHORTEST_STEM or (len(stem) == 2 and len(word) > 4)]


def _without(word: str, suffixes: tuple[str, ...]) -> list[str]:
    return [word.removesuffix(each) for each in suffixes if word.endswith(each)] if word.endswith(suffixes) else []


def lends_words(language: str) -> bool:
    """Whether people mix its terms into other languages."""
    return bool(section(language, "language")["lends_words"])


@cache
def vocabulary(language: str) -> frozenset[str]:
    tables = section(language, "sentences")
    listed = [
        each for name in ("cues", "same", "metrics", "periods", "spelling", "numbers") for each in tables[name].values()
    ]
    return frozenset((*words_in(" ".join(listed)), *tables["spelling"], *section(language, "language")["markers"]))


@cache
def contractions() -> Mapping[str, str]:
    """The longest first, so that "can't" is not taken for "ca" and "n't"."""
    found = {short: word for table in in_every_language("contractions") for short, word in table.items()}
    return dict(sorted(found.items(), key=lambda each: -len(each[0])))


@cache
def synonyms() -> Mapping[str, set[str]]:
    """For a name with its words run together, every other way to say it."""
    groups: dict[str, set[str]] = defaultdict(set)
    for table in in_every_language("same"):
        for key, listed in table.items():
            groups[key].update(map("".join, phrases(listed)))
    return {name: group for group in groups.values() for name in group}


@cache
def _affixes(language: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    words = section(language, "sentences")
    return tuple(words["suffixes"].split()), tuple(words["prefixes"].split())


@cache
def _spellings(language: str) -> dict[str, str]:
    table = section(language, "sentences")["spelling"]
    return {other: usual for usual, others in table.items() for other in others.split()}


@cache
def _entries(language: str) -> dict[Phrase, Entry]:
    words = section(language, "sentences")
    entries: dict[Phrase, Entry] = defaultdict(Entry)
    for name, listed in words["cues"].items():
        cue = Cue(name)
        for phrase in phrases(listed):
            entries[phrase].cues.add(cue)
    for phrase, kind, value in _named(language):
        setattr(entries[phrase], kind, value)
    return dict(entries)


def _named(language: str) -> Iterator[tuple[Phrase, str, object]]:
    """The words that stand for one thing, with the field of `Entry` that holds it."""
    words, numbers = section(language, "sentences"), section(language, "sentences")["numbers"]
    for key, explained in section(language, "explain").items():
        for name in (section(language, "metrics")[key]["name"], key, *explained["aliases"]):
            yield words_in(name.replace("+", " plus").replace("−", " minus")), "metric", key
    for key, term in section(language, "guide")["terms"].items():
        yield from ((words_in(name), "term", key) for name in term["aliases"])
    for kind, table in (("metric", words["metrics"]), ("period", words["periods"])):
        yield from ((phrase, kind, key) for key, listed in table.items() for phrase in phrases(listed))
    for code in LANGUAGES:
        yield from (((name,), "language", code) for name in section(code, "language")["called"])
    for kind in ("month", "place"):
        for number, names in enumerate(numbers[f"{kind}s"].split(), 1):
            yield from ((phrase, kind, number) for phrase in phrases(names))
    for kind in ("share", "multiple"):
        for names, _, value in (entry.partition(":") for entry in numbers[f"{kind}s"].split(",")):
            yield from ((phrase, kind, float(value)) for phrase in phrases(names))
