"""A text to tokens, by the words of every language."""

import re
from collections.abc import Iterator, Mapping

from bot.request.sentences import numerals
from bot.request.sentences.cues import Cue
from bot.request.sentences.lexicon import Entry, Lexicon, any_of, contractions, lexicon
from bot.request.sentences.spoken import spoken_in
from bot.request.sentences.tokens import Kind, Span, Token

_LETTER = r"[^\W\d_]"
_CONTRACTED = "|".join(map(re.escape, contractions()))
# Compiled when it is first used, which four counts and a use's name never do.
_PIECE = rf"""(?ix)
      (?P<setting>(?<![\w.])(?!n\b)(?:{any_of("cues", "parameter")})[ ]?=[ ]?\d[\d.]*+)  # k=5, but n=500 is a size
    | (?P<name>
          \d{{4}}[-/]\d\d(?:\d\d)?(?:-\d\d)?(?!\d)                                     # 2026-03, 2025/2026
        | \d++(?:{any_of("numbers", "ordinals")})\b                                    # 2nd
        | (?!(?:{any_of("numbers", "joined")}|[tf][pn])-?\d){_LETTER}++-?\d++(?:\.\d++)?[^\W_]*+)  # C4.5, covid-19
    | (?P<number>(?:(?<![\w.,)%])-?\.?)?\d(?>(?:[.,]?\d)*))
    | (?P<word>{_CONTRACTED} | {_LETTER}+?(?={_CONTRACTED}) | {_LETTER}++)
    | (?P<sign>(?<=\blr)[+-] | [<>]=? | [%$€£×≥≤/&=@])
    | (?P<stop>[.!?;\n])
    | (?P<pause>[,()—] | [ ]-[ ] | (?<=\d):(?=[ ]\d++[ ]{_LETTER}))"""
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
_OF_A_RATIO = {"+": "plus", "-": "minus"}  # as the names LR+ and LR- are spelt out
# Beside another count's name, in capitals, or before the last number, TP is no short form of a word.
_NAMES_COUNTS = re.compile(r"\bTP\b|(?i:\b(?:fp|fn|tn)\b|\btp\W{0,3}\d+\W*$)")
_COUNTED = (Cue.PERCENT, Cue.TIMES, Cue.WRONG, Cue.RIGHT, Cue.OF, Cue.IN_EVERY, Cue.REALLY, Cue.CASES, Cue.THEM)
_KINDS = {Cue.MONEY: Kind.MONEY, Cue.PERCENT: Kind.SHARE, Cue.TIMES: Kind.MULTIPLE}
LARGEST_IN_A_NAME = 9


def tokenise(text: str, default_language: str) -> Span:
    """A clause ends at punctuation, and before a word such as "and"."""
    tokens: list[Token] = []
    clause = 0
    known = lexicon(spoken_in(text, default_language))
    respelt = {**contractions(), **_OF_A_RATIO, **({} if _NAMES_COUNTS.search(text) else known.lookalikes)}
    for sentence, pieces in _runs(text):
        clause += 1
        for token in _with_units(list(_tokens(pieces, known, respelt, sentence))):
            if token.means(Cue.AND):
                clause += 1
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
    for piece in re.finditer(_PIECE, text):
        if piece.lastgroup not in ("stop", "pause"):
            run.append(piece)
            continue
        yield sentence, run
        run = []
        if piece.lastgroup == "stop":
            sentence += 1
    yield sentence, run


def _tokens(pieces: list[re.Match[str]], known: Lexicon, respelt: Mapping[str, str], sentence: int) -> Iterator[Token]:
    """At each place a phrase of several words wins, then a number, then one word."""
    words = [respelt.get(piece[0].lower(), piece[0].lower()) for piece in pieces]
    forms = [known.forms(word) for word in words]
    at = 0
    while at < len(words):
        length, entry = known.longest(forms, at)
        number = numerals.read(words, at, known.language) if length == 1 else None
        length = number[0] if number else length
        start, end = pieces[at].start(), pieces[at + length - 1].end()
        token = Token(" ".join(words[at : at + length]), start, end, sentence, 0)
        if number:
            token.kind, token.value = Kind.PLAIN, number[1]
        elif entry:
            token.entry = entry
            if entry.share:  # "half"
                token.kind, token.value = Kind.SHARE, entry.share
            elif entry.multiple:  # "twice"
                token.kind, token.value = Kind.MULTIPLE, entry.multiple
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
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        last = joined[-1] if joined else None
        if last and last.kind is Kind.PLAIN and _is_its_unit(token, following):
            _take_unit(last, token, following)
        elif last and token.kind is Kind.PLAIN and last.means(Cue.MONEY):
            token.kind, token.start = Kind.MONEY, last.start
            joined[-1] = token
        else:
            if last and token.is_count and _is_in_a_name(token, last, following):
                token.kind = Kind.NAME
            joined.append(token)
    return joined


def _is_its_unit(word: Token, following: Token | None) -> bool:
    """A currency between two numbers is the second one's, as in "5 $20"."""
    return word.means(Cue.PERCENT, Cue.TIMES) or (
        word.means(Cue.MONEY) and not (following and following.kind is Kind.PLAIN)
    )


def _take_unit(number: Token, unit: Token, following: Token | None) -> None:
    if unit.means(Cue.TIMES) and following and following.means(Cue.IN_EVERY) and not following.means(Cue.BY):
        return  # "9 times in 10" is 9 in 10
    number.kind = next(kind for cue, kind in _KINDS.items() if unit.means(cue))
    if unit.means(Cue.PERCENT, Cue.CENTS):
        number.value = round(number.value / 100, 12)
    number.end = unit.end


def _is_in_a_name(number: Token, before: Token, after: Token | None) -> bool:
    """A single digit after a word such as "model", unless the next word shows that it counts something."""
    is_small = number.text.isdecimal() and number.value <= LARGEST_IN_A_NAME
    is_counted = after is not None and after.means(*_COUNTED)
    return before.means(Cue.NAME) and is_small and not is_counted
