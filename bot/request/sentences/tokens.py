"""A text as tokens: each a number with its kind, or a word or phrase with its cues."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import groupby
from operator import attrgetter

from bot.request.sentences import numerals
from bot.request.sentences.cues import Cue
from bot.request.sentences.lexicon import Entry, Lexicon, any_of, lexicon

_PIECE = re.compile(
    rf"(?P<setting>(?<![\w.])(?!n\b)(?:{any_of('cues', 'parameter')})[ ]?=[ ]?\d[\d.]*+)"
    r"""| (?P<name>\d{4}[-/]\d\d(?:\d\d)?(?:-\d\d)?(?!\d) | \d++(?:st|nd|rd|th)\b
        | (?!(?:top|rp|[tf][pn])-?\d)[^\W\d_]++-?\d++(?:\.\d++)?[^\W_]*+)
    | (?P<number>(?:(?<![\w.,)%])-?\.?)?\d(?>(?:[.,]?\d)*))
    | (?P<word>can't | [^\W\d_]+?(?=n't) | n't | [^\W\d_]++ | (?<=\blr)[+-] | [<>]=? | [%$€£×≥≤/&=@])
    | (?P<stop>(?<!rp)[.!?;\n]) | (?P<pause>[,()—] | [ ]-[ ])""",
    re.VERBOSE | re.IGNORECASE,
)
_SIGNS = {
    "%": Cue.PERCENT,
    "×": Cue.TIMES,
    "/": Cue.IN_EVERY,
    "&": Cue.AND,
    "=": Cue.EQUAL,
    "@": Cue.TOP,
    ">": Cue.ABOVE,
    "<": Cue.BELOW,
    **dict.fromkeys((">=", "≥"), Cue.AT_LEAST),
    **dict.fromkeys(("<=", "≤"), Cue.AT_MOST),
    **dict.fromkeys("$€£", Cue.MONEY),
}
_CONTRACTIONS = {"n't": "not", "can't": "cannot", "+": "plus", "-": "minus"}
_NAMES_COUNTS = re.compile(r"\bTP\b|(?i:\b(?:fp|fn|tn)\b|\btp\W{0,3}\d+\W*$)")
YEARS = range(1990, 2100)
LARGEST_IN_A_NAME = 9


class Kind(Enum):
    WORD = auto()
    NAME = auto()  # C4.5, model 2, k=5, 3 months: digits that are no quantity
    PLAIN = auto()
    SHARE = auto()
    MONEY = auto()
    MULTIPLE = auto()


@dataclass(eq=False)
class Token:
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
    is_spent: bool = False

    def means(self, *cues: Cue) -> bool:
        return not self.entry.cues.isdisjoint(cues)

    @property
    def is_number(self) -> bool:
        return self.kind not in (Kind.WORD, Kind.NAME)

    @property
    def is_count(self) -> bool:
        return self.kind is Kind.PLAIN and self.value >= 0 and self.value == int(self.value)

    @property
    def may_be_year(self) -> bool:
        return self.text.isdecimal() and self.value in YEARS


class Span(tuple[Token, ...]):
    """Some tokens of one text, in order."""

    __slots__ = ()

    def has(self, *cues: Cue) -> bool:
        return not all(token.entry.cues.isdisjoint(cues) for token in self)

    def find(self, *cues: Cue) -> Token | None:
        return next((token for token in self if token.means(*cues)), None)

    def before(self, token: Token, most: int | None = None) -> "Span":
        at = self.index(token)
        return Span(self[max(at - most, 0) if most else 0 : at])

    def after(self, token: Token, most: int | None = None) -> "Span":
        return Span(self[self.index(token) + 1 :][:most])

    def near(self, token: Token, reach: int) -> "Span":
        return Span((*self.before(token, reach), *self.after(token, reach)))

    def clause_of(self, token: Token) -> "Span":
        return self._sharing(token, attrgetter("clause"))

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
    def numbers(self) -> list[Token]:
        """Those that no reader has used yet."""
        return [token for token in self if token.is_number and not token.is_spent]

    @property
    def metrics(self) -> list[Token]:
        return [token for token in self if token.entry.metric and not token.is_spent]

    def spend(self, *cues: Cue) -> None:
        """The tokens with these cues, or all of them."""
        for token in self:
            token.is_spent |= not cues or token.means(*cues)

    def _sharing(self, token: Token, place: Callable[[Token], int]) -> "Span":
        return Span(self[bisect_left(self, place(token), key=place) : bisect_right(self, place(token), key=place)])


def tokenise(text: str, language: str) -> Span:
    tokens: list[Token] = []
    clause = 0
    known = lexicon(language)
    respelt = {**_CONTRACTIONS, **({} if _NAMES_COUNTS.search(text) else known.lookalikes)}
    for sentence, pieces in _runs(text):
        clause += 1
        for token in _with_units(list(_tokens(pieces, known, respelt, sentence))):
            clause += token.means(Cue.AND)
            token.clause = clause
            tokens.append(token)
    return _with_one_class(Span(tokens))


def _with_one_class(tokens: Span) -> Span:
    """Users are the class that a drug test looks for, but beside fraud or churn they are only people."""
    either = [each for each in tokens if each.means(Cue.REAL_CASE) and each.means(Cue.CASES)]
    if either and any(each.means(Cue.REAL_CASE) and not each.means(Cue.USING) for each in tokens):
        for token in either:
            token.entry = Entry({Cue.CASES, Cue.FILLER})
    return tokens


def _runs(text: str) -> Iterator[tuple[int, list[re.Match[str]]]]:
    """The pieces between two punctuation marks, with the number of their sentence."""
    sentence, run = 0, list[re.Match[str]]()
    for piece in _PIECE.finditer(text):
        if piece.lastgroup in ("stop", "pause"):
            yield sentence, run
            sentence, run = sentence + (piece.lastgroup == "stop"), []
        else:
            run.append(piece)
    yield sentence, run


def _tokens(pieces: list[re.Match[str]], known: Lexicon, respelt: Mapping[str, str], sentence: int) -> Iterator[Token]:
    words = [respelt.get(piece[0].lower(), piece[0].lower()) for piece in pieces]
    forms = [known.forms(word) for word in words]
    at = 0
    while at < len(words):
        length, entry = known.longest(forms, at)
        number = numerals.read(words, at) if length == 1 else None
        length = number[0] if number else length
        start, end = pieces[at].start(), pieces[at + length - 1].end()
        token = Token(" ".join(words[at : at + length]), start, end, sentence, 0)
        if number:
            token.kind, token.value = Kind.PLAIN, number[1]
        elif entry:
            token.entry = entry
            token.kind = Kind.SHARE if entry.share else Kind.MULTIPLE if entry.multiple else Kind.WORD
            token.value = entry.share or entry.multiple or 0.0
        elif words[at] in _SIGNS:
            token.entry = Entry({_SIGNS[words[at]]})
        else:
            token.is_known = pieces[at].lastgroup == "setting"
            token.kind = Kind.NAME if pieces[at].lastgroup in ("name", "setting") else Kind.WORD
        token.forms = tuple(forms[at]) if length == 1 else ()
        token.is_everyday = token.forms[:1] in known.entries
        yield token
        at += length


def _with_units(tokens: list[Token]) -> list[Token]:
    """Each number joined to the word that says what kind it is."""
    joined: list[Token] = []
    for at, token in enumerate(tokens):
        last = joined[-1] if joined else None
        following = tokens[at + 1] if at + 1 < len(tokens) else None
        if last and last.kind is Kind.PLAIN and token.means(Cue.PERCENT, Cue.TIMES, Cue.MONEY):
            is_next_ones = token.means(Cue.MONEY) and following and following.kind is Kind.PLAIN
            if is_next_ones or (
                token.means(Cue.TIMES) and following and following.means(Cue.IN_EVERY) and not following.means(Cue.BY)
            ):
                joined += [token] if is_next_ones else []  # "9 times in 10" is 9 in 10
                continue
            last.kind = Kind.SHARE if token.means(Cue.PERCENT) else Kind.MULTIPLE
            last.kind = Kind.MONEY if token.means(Cue.MONEY) else last.kind
            last.value = round(last.value / 100, 12) if token.means(Cue.PERCENT, Cue.CENTS) else last.value
            last.end = token.end
        elif last and token.kind is Kind.PLAIN and last.means(Cue.MONEY):
            token.kind, token.start = Kind.MONEY, last.start
            joined[-1] = token
        else:
            if last and token.is_count and _is_in_a_name(token, last, following):
                token.kind = Kind.NAME
            joined.append(token)
    return joined


def _is_in_a_name(number: Token, before: Token, after: Token | None) -> bool:
    """As in "model 2", but not in "model 5% ..." or "model 3 salah"."""
    is_small = number.text.isdecimal() and number.value <= LARGEST_IN_A_NAME
    is_counted = after is not None and after.means(Cue.PERCENT, Cue.TIMES, Cue.WRONG, Cue.RIGHT, Cue.OF, Cue.IN_EVERY)
    return before.means(Cue.NAME) and is_small and not is_counted
