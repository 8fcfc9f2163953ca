"""Where a sentence names one of the file's columns, or a value in one."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from bot.request.sentences.cues import Cue
from bot.request.sentences.lexicon import synonyms
from bot.request.sentences.message import ColumnNames, Message
from bot.request.sentences.tokens import Kind, Span, Token
from metrics.records import Struct, replace

MOST_WORDS = 5
MOST_MENTIONS = 30
_VERBS = (Cue.FLAG, Cue.CATCH, Cue.CLEAR, Cue.SAYS)


class Mention(Struct, frozen=True):
    words: Span
    column: ColumnNames
    value: str | None = None
    is_spelt_as_a_column: bool = False  # with underscores, as no prose is

    @property
    def first(self) -> Token:
        return self.words[0]

    @property
    def is_everyday(self) -> bool:
        """A word that a sentence may hold without meaning the file, such as "day" or "test"."""
        word = self.first
        if self.column.names_models and self.value and len(word.text) > 1:
            return False  # the names of algorithms are listed only so that they pass for background
        is_ordinary = word.is_everyday or len(word.text) == 1 or word.means(Cue.TRAINING)
        return len(self.words) == 1 and is_ordinary and word.kind is not Kind.NAME

    @property
    def is_distinct(self) -> bool:
        """Whether the words can mean nothing but this name in the file."""
        is_unknown = any(not word.is_known and len(word.text) > 2 for word in self.words)
        return self.is_spelt_as_a_column or is_unknown


Places = Sequence[Sequence[Mention]]  # for each place in a text that names something, all that it could be


def find(message: Message) -> Places:
    """The longest name wins."""
    tokens, index = message.tokens, _index(message.columns or ())
    found: list[list[Mention]] = []
    at = 0
    while index and at < len(tokens) and len(found) < MOST_MENTIONS:
        spans = (Span(tokens[at:end]) for end in range(min(at + MOST_WORDS, len(tokens)), at, -1))
        named = ((span, index[name]) for span in spans for name in _spellings(span) if name in index)
        span, meant = next(named, (Span(), []))
        if meant:
            found.append([_mention(message, span, column, value) for column, value in meant])
        at += len(span) or 1
    return found


def _mention(message: Message, words: Span, column: ColumnNames, value: str | None) -> Mention:
    """Where no column's name says that it is the truth, a value that is spoken of as a class does."""
    clause = message.tokens.clause_of(words[0])
    is_a_class = words.has(Cue.REAL_CASE, Cue.OTHER_CASE) or clause.has(Cue.POSITIVE_CLASS, Cue.NEGATIVE_CLASS)
    if value and is_a_class and column.is_feature and len(column.values) == 2 and not message.classes:
        column = replace(column, is_truth=True)
    return Mention(words, column, value, is_spelt_as_a_column="_" in message.quote(words))


def is_ruled_out(tokens: Span, mention: Mention, others: Sequence[Mention]) -> bool:
    """The words "without A and B" rule out both, and "A, not B" only the second."""
    first, clause = mention.first, tokens.clause_of(mention.first)
    leading = clause.before(first, 4).without(*_negating_a_verb(clause))
    if previous := next((each for each in reversed(others) if each.words[-1].start < first.start), None):
        between = tokens.between(previous.words[-1], first)
        if between.is_all(Cue.AND, Cue.OR) and previous.first.sentence == first.sentence:
            return is_ruled_out(tokens, previous, others)
        leading = Span(each for each in leading if each in between)
    if corrections := leading.only(Cue.CORRECTION):  # "no I meant ios"
        leading = leading.after(corrections[-1])
    is_last = not any(each.first in clause.after(first) for each in others)
    trailing = clause.after(mention.words[-1], 2) if is_last else Span()
    if tokens.before(first, 1).has(Cue.BUT) and tokens.clause_before(first).has(Cue.ALL, Cue.ANY, Cue.EVERYONE):
        return True
    if (out := trailing.find(Cue.LEFT_OUT)) and trailing.before(out).is_all(Cue.CASES):
        return True
    # A plain "no" rules out only what comes just after it.
    is_excepted = any(not each.means(Cue.NOT) for each in Span(leading + trailing).only(Cue.EXCEPT))
    return is_excepted or Span(leading[-3:]).has(Cue.EXCEPT, Cue.UNDO)


def spend_around(clause: Span, *cues: Cue) -> None:
    """The words that picked a name. A negation of a verb stays, since it says which cases are meant."""
    clause.without(*_negating_a_verb(clause)).spend(*cues)


def _negating_a_verb(clause: Span) -> list[Token]:
    """As in "not flagged by forest" and "without forest flagging them", which rule no model out."""
    return [each for each in clause.only(Cue.NOT) if _has_a_verb(each, clause)]


def _has_a_verb(negation: Token, clause: Span) -> bool:
    """The verb comes straight after it, or soon after in a clause that is describing some cases."""
    verb = clause.after(negation, 4).find(*_VERBS)
    if verb is None:
        return False
    is_of_cases = clause.before(negation).has(Cue.REAL_CASE, Cue.OTHER_CASE) and not clause.has(Cue.TOP, Cue.CUT)
    return is_of_cases or clause.between(negation, verb).is_all(Cue.DID)


def pass_over_unknown_verb(message: Message, mention: Mention) -> None:
    """Where no known word says whether to keep or drop a name, an unknown one just before it may, so it is quoted."""
    clause = message.tokens.clause_of(mention.first)
    before = [each for each in clause.before(mention.first, 3) if not each.means(Cue.FILLER)]
    is_settled = clause.has(Cue.ONLY, Cue.EXCEPT, Cue.COMPARE, Cue.VERSUS, Cue.COLUMN)
    if not is_settled and (unknown := Span(before[-1:]).unspent.strange):
        message.passed_over.append(unknown)


def squashed(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _index(columns: Sequence[ColumnNames]) -> dict[str, list[tuple[ColumnNames, str | None]]]:
    index: dict[str, list[tuple[ColumnNames, str | None]]] = defaultdict(list)
    for column in columns:
        for name, value in _names(column):
            for each in {name, *synonyms().get(name, ())} if len(name) > 1 or _is_gender(column) else {name}:
                if (column, value) not in index[each]:
                    index[each].append((column, value))
    return index


def _names(column: ColumnNames) -> Iterator[tuple[str, str | None]]:
    yield squashed(column.name), None
    yield "".join(column.own_words), None
    if len(column.own_words) > 1:
        yield from ((word, None) for word in column.own_words if len(word) > 2)
    if not column.is_model:
        yield from ((squashed(value), value) for value in column.values)


def _is_gender(column: ColumnNames) -> bool:
    """Only there do M and F, or L and P, stand for words."""
    return "gender" in synonyms().get(squashed(column.name), ())


def _spellings(span: Span) -> list[str]:
    if (span[0].clause != span[-1].clause and len(span) > 3) or any(token.is_spent for token in span):
        return []
    if len(span) > 1 and all(token.means(Cue.FILLER) and len(token.text) <= 2 for token in span):  # I'd is not id
        return []
    if not squashed(span[0].text):  # a sign before a name is no part of it
        return []
    start = squashed("".join(token.text for token in span[:-1]))
    last = span[-1]
    endings = [last.text, *last.forms, *([last.text.partition("=")[0]] if last.kind is Kind.NAME else ())]
    return [start + ending for ending in map(squashed, endings) if ending]
