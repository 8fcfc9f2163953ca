"""Every language's words, ready to be looked up."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, product

from bot.request.sentences.cues import Cue
from bot.wording.catalogue import LANGUAGES, section
from bot.wording.near_misses import Spellings
from metrics.records import Struct, asdict, field, replace

SHORTEST_STEM = 3
SHORTEST_MISTYPED = 6
Phrase = tuple[str, ...]
_SEPARATORS = str.maketrans(",|:", "   ")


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


def phrases(text: str) -> Iterator[Phrase]:
    """Those of one entry in sentences.toml: commas part them, and `a|b` is either word in one place."""
    for entry in text.split(","):
        if "|" in entry:  # few have one, and the product is slow enough to show at start-up
            yield from product(*(word.split("|") for word in entry.split()))
        elif words := entry.split():
            yield tuple(words)


def words_in(name: str) -> Phrase:
    return tuple(re.findall(r"[^\W_]+", name.lower()))


def table(language: str, name: str) -> Mapping[str, str]:
    """One table of a language's sentences.toml. Any may be left out, so a new language can start with a few words."""
    found: Mapping[str, str] = section(language, "sentences").get(name, {})
    return found


def listed(language: str, name: str, key: str) -> str:
    return table(language, name).get(key, "")


def in_every_language(name: str, key: str) -> set[Phrase]:
    return {phrase for language in LANGUAGES for phrase in phrases(listed(language, name, key))}


def any_of(name: str, key: str) -> str:
    """A pattern for one entry's phrases in every language, the longest first."""

    def either(word: str) -> str:
        choices = sorted(map(re.escape, word.split("|")), key=len, reverse=True)
        return f"(?:{'|'.join(choices)})" if choices[1:] else choices[0]

    entries = {entry.strip() for language in LANGUAGES for entry in listed(language, name, key).split(",")} - {""}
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
        for lender in (code for code in LANGUAGES if lends_words(code) and code != language):
            own, borrowed = _entries(language), _entries(lender)  # a borrowed word keeps its meanings beside new ones
            self.entries |= {phrase: own[phrase].beside(borrowed[phrase]) for phrase in own.keys() & borrowed.keys()}
        self._openings = {phrase[:end] for phrase in self.entries if len(phrase) > 1 for end in range(1, len(phrase))}
        self._openings.update(self.entries)
        self._known = set(chain.from_iterable(self.entries))
        technical = (phrase for phrase, entry in self.entries.items() if entry.metric or entry.term)
        self._often_mistyped = Spellings(
            word for phrase in technical for word in phrase if len(word) >= SHORTEST_MISTYPED
        )
        self.lookalikes = table(language, "lookalikes")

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
    names = ("cues", "same", "metrics", "periods", "spelling", "numbers")
    text = " ".join(each for name in names for each in table(language, name).values())
    words = text.translate(_SEPARATORS).split()
    return frozenset((*words, *table(language, "spelling"), *section(language, "language")["markers"]))


@cache
def contractions() -> Mapping[str, str]:
    """The longest first, so that "can't" is not taken for "ca" and "n't"."""
    found = {short: word for language in LANGUAGES for short, word in table(language, "contractions").items()}
    return dict(sorted(found.items(), key=lambda each: -len(each[0])))


@cache
def synonyms() -> Mapping[str, set[str]]:
    """For a name with its words run together, every other way to say it."""
    groups: dict[str, set[str]] = defaultdict(set)
    for language in LANGUAGES:
        for key, text in table(language, "same").items():
            groups[key].update(map("".join, phrases(text)))
    return {name: group for group in groups.values() for name in group}


@cache
def _affixes(language: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    suffixes, prefixes = (tuple(listed(language, "affixes", key).split()) for key in ("suffixes", "prefixes"))
    return suffixes, prefixes


@cache
def _spellings(language: str) -> dict[str, str]:
    return {other: usual for usual, others in table(language, "spelling").items() for other in others.split()}


@cache
def _entries(language: str) -> dict[Phrase, Entry]:
    entries: dict[Phrase, Entry] = defaultdict(Entry)
    for name, text in table(language, "cues").items():
        cue = Cue(name)
        for phrase in phrases(text):
            entries[phrase].cues.add(cue)
    for phrase, kind, value in _named(language):
        setattr(entries[phrase], kind, value)
    return dict(entries)


def _named(language: str) -> Iterator[tuple[Phrase, str, object]]:
    """The words that stand for one thing, with the field of `Entry` that holds it."""
    for key, explained in section(language, "explain").items():
        for name in (section(language, "metrics")[key]["name"], key, *explained["aliases"]):
            yield words_in(name.replace("+", " plus").replace("−", " minus")), "metric", key
    for key, term in section(language, "guide")["terms"].items():
        yield from ((words_in(name), "term", key) for name in term["aliases"])
    for kind in ("metric", "period"):
        for key, text in table(language, f"{kind}s").items():
            yield from ((phrase, kind, key) for phrase in phrases(text))
    for code in LANGUAGES:
        yield from (((name,), "language", code) for name in section(code, "language")["called"])
    for kind in ("month", "place"):
        for number, names in enumerate(listed(language, "numbers", f"{kind}s").split(), 1):
            yield from ((phrase, kind, number) for phrase in phrases(names))
    for kind in ("share", "multiple"):
        for names, _, value in (entry.partition(":") for entry in listed(language, "numbers", f"{kind}s").split(",")):
            yield from ((phrase, kind, float(value)) for phrase in phrases(names))
