"""Filters on a column of numbers: "age over 40", "aged 30 to 40"."""

from itertools import pairwise

from bot.request.sentences.cues import Cue
from bot.request.sentences.mentions import Mention, Places
from bot.request.sentences.message import Message, figure
from bot.request.sentences.tokens import Kind, Span, Token

REACH = 5  # tokens, from the column's name to a number
_SIGNS = {Cue.AT_LEAST: ">=", Cue.AT_MOST: "<=", Cue.ABOVE: ">", Cue.BELOW: "<"}
_OPPOSITES = {">=": "<", "<=": ">", ">": "<=", "<": ">="}
_USED = (Cue.ONLY, Cue.EXCEPT, Cue.VERSUS, Cue.COLUMN, Cue.COMPARE)


def read(message: Message, found: Places) -> None:
    """This comes before other readers, which would take the number for theirs."""
    for each in (each for place in found for each in place if each.value is None and each.column.is_feature):
        if "=" in each.first.text:  # k=5, where k is a column after all
            message.keep(each.column, ":", [each.first.text.partition("=")[2].strip()], each.words)
        elif each.column.is_numeric:
            _read_range(message, each)
            _read_bounds(message, each)


def _read_range(message: Message, named: Mention) -> None:
    """Both ends are included. A range that is left out would be two filters with "or", so it is quoted."""
    sentence = message.tokens.sentence_of(named.first)
    numbers = [each for each in sentence.near(named.words[-1], REACH).numbers if _is_a_value(each)]
    for low, high in pairwise(numbers):
        link = sentence.between(low, high)
        is_a_span = len(link) <= 1 and link.is_all(Cue.TO, Cue.UNTIL)
        is_between = len(link) == 1 and link.has(Cue.AND) and sentence.before(low, 1).has(Cue.BETWEEN)
        if not ((is_a_span or is_between) and low.value < high.value):
            continue
        said = sentence.in_clauses(min(named.first.clause, low.clause), max(named.first.clause, high.clause))
        if said.has(Cue.NOT, Cue.EXCEPT):
            said.spend()
            message.passed_over.append(said)
            return
        message.keep(named.column, ">=", [figure(low.value)], Span((*named.words, *sentence.before(low, 1), low)))
        message.keep(named.column, "<=", [figure(high.value)], Span((*link, high)))
        said.spend(*_USED)


def _read_bounds(message: Message, named: Mention) -> None:
    """Each number near the name, with the nearest word such as "over"."""
    sentence = message.tokens.sentence_of(named.first)
    for number in sentence.near(named.words[-1], REACH).numbers:
        clause = sentence.clause_of(number)
        around = Span((*clause.before(number, 4), *sentence.after(number, 3)))
        word = min(around.only(*_SIGNS), key=lambda each: sentence.distance(each, number), default=None)
        if word is None or not _is_a_value(number) or around.has(Cue.SCORE, Cue.TOP) or around.metrics:
            continue
        sign = next(sign for cue, sign in _SIGNS.items() if word.means(cue))
        is_turned = clause.before(number, REACH + 1).unspent.has(Cue.NOT, Cue.EXCEPT)
        used = Span((*named.words, number))
        message.keep(named.column, _OPPOSITES[sign] if is_turned else sign, [figure(number.value)], used)
        around.spend(*_SIGNS)
        sentence.clause_of(named.first).spend(*_USED)


def _is_a_value(number: Token) -> bool:
    return number.kind in (Kind.PLAIN, Kind.MONEY)
