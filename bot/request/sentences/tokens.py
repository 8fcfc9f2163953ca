"""Tokens, each a number with its kind or a word or phrase with its cues, and spans of them."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from enum import Enum, auto
from itertools import groupby
from operator import attrgetter

from bot.request.sentences.cues import Cue
from bot.request.sentences.lexicon import Entry
from metrics.records import Struct, field

YEARS = range(2010, 2040)


class Kind(Enum):
    WORD = auto()
    NAME = auto()  # digits that are no quantity: C4.5, model 2, k=5
    PLAIN = auto()
    SHARE = auto()
    MONEY = auto()
    MULTIPLE = auto()


class Token(Struct, eq=False):
    text: str  # in lower case
    start: int
    end: int
    sentence: int
    clause: int
    entry: Entry = field(default_factory=Entry)
    forms: tuple[str, ...] = ()  # of a single word: its usual spelling and its stems
    kind: Kind = Kind.WORD
    value: float = 0.0
    is_known: bool = True
    is_everyday: bool = False  # known as it stands, and not only by its stem
    is_spent: bool = False  # a reader has used it, so no other may and it will not be quoted

    def means(self, *cues: Cue) -> bool:
        return not self.entry.cues.isdisjoint(cues)

    @property
    def is_number(self) -> bool:
        return self.kind not in (Kind.WORD, Kind.NAME)

    @property
    def is_count(self) -> bool:
        return self.kind is Kind.PLAIN and self.value >= 0 and self.value == int(self.value)

    @property
    def is_fraction(self) -> bool:
        return self.kind is Kind.PLAIN and 0 < self.value < 1

    @property
    def has_digits(self) -> bool:
        return any(map(str.isdecimal, self.text))

    @property
    def is_a_phrase(self) -> bool:
        """Of several words, and so less often meant in another sense than one word is."""
        return " " in self.text

    @property
    def is_the_word_one(self) -> bool:
        """Which is seldom a quantity."""
        return self.value == 1 and not self.has_digits

    @property
    def may_be_year(self) -> bool:
        return self.text.isdecimal() and self.value in YEARS


class Span(tuple[Token, ...]):
    """Some tokens of one text, in order."""

    __slots__ = ()

    def has(self, *cues: Cue) -> bool:
        return not all(token.entry.cues.isdisjoint(cues) for token in self)

    def is_all(self, *cues: Cue) -> bool:
        return all(token.means(*cues) for token in self)

    def find(self, *cues: Cue) -> Token | None:
        return next((token for token in self if token.means(*cues)), None)

    def only(self, *cues: Cue) -> "Span":
        return Span(token for token in self if token.means(*cues))

    def without(self, *tokens: Token) -> "Span":
        return Span(token for token in self if token not in tokens)

    def between(self, first: Token, last: Token) -> "Span":
        return self.before(last).after(first)

    def distance(self, one: Token, other: Token) -> int:
        return abs(self.index(one) - self.index(other))

    def before(self, token: Token, most: int | None = None) -> "Span":
        at = self.index(token)
        return Span(self[max(at - most, 0) if most else 0 : at])

    def after(self, token: Token, most: int | None = None) -> "Span":
        return Span(self[self.index(token) + 1 :][:most])

    def near(self, token: Token, reach: int) -> "Span":
        return Span((*self.before(token, reach), *self.after(token, reach)))

    def clause_of(self, token: Token) -> "Span":
        return self._sharing(token, attrgetter("clause"))

    def clause_before(self, token: Token) -> "Span":
        """In the same sentence."""
        return self.sentence_of(token).in_clauses(token.clause - 1, token.clause - 1)

    def in_clauses(self, first: int, last: int) -> "Span":
        return Span(token for token in self if first <= token.clause <= last)

    def sentence_of(self, token: Token) -> "Span":
        return self._sharing(token, attrgetter("sentence"))

    @property
    def clauses(self) -> list["Span"]:
        return [Span(run) for _, run in groupby(self, attrgetter("clause"))]

    @property
    def sentences(self) -> list["Span"]:
        return [Span(run) for _, run in groupby(self, attrgetter("sentence"))]

    @property
    def unspent(self) -> "Span":
        return Span(token for token in self if not token.is_spent)

    @property
    def without_its_and(self) -> "Span":
        """A clause without the word that joins it to the one before, unless that is all of it."""
        return Span(self[1:]) if len(self) > 1 and self[0].means(Cue.AND) else self

    @property
    def is_untouched(self) -> bool:
        return not any(token.is_spent for token in self)

    @property
    def numbers(self) -> list[Token]:
        """Those that no reader has used yet."""
        return [token for token in self if token.is_number and not token.is_spent]

    @property
    def strange(self) -> "Span":
        """The words that no language's list has."""
        return Span(token for token in self if not token.is_known and token.kind is Kind.WORD)

    @property
    def periods(self) -> "Span":
        return Span(token for token in self if token.entry.period)

    @property
    def metrics(self) -> list[Token]:
        return [token for token in self if token.entry.metric and not token.is_spent]

    def spend(self, *cues: Cue) -> None:
        """The tokens with these cues, or all of them."""
        for token in self:
            token.is_spent |= not cues or token.means(*cues)

    def _sharing(self, token: Token, place: Callable[[Token], int]) -> "Span":
        """The tokens in the same clause or sentence, which are numbered in order."""
        return Span(self[bisect_left(self, place(token), key=place) : bisect_right(self, place(token), key=place)])
