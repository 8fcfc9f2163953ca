"""Metrics' names paired with their values: "recall 90%", "99% accurate", "sensitivity and specificity are both 0.9"."""

from collections.abc import Iterator
from itertools import groupby

from bot.request.sentences.cues import Cue
from bot.request.sentences.message import Share
from bot.request.sentences.outcomes import POSITIVES, SHARES, describe
from bot.request.sentences.phrasing import Phrase, phrases
from bot.request.sentences.tokens import Kind, Span, Token
from metrics.measures.definitions import is_percentage

_BEFORE_A_VALUE = (Cue.FILLER, Cue.WISH, Cue.OF, Cue.TO, Cue.ABOVE, Cue.AT_LEAST)


def find(sentence: Span) -> Iterator[Share]:
    waiting: list[Token] = []  # names from clauses that had no value
    for clause in _with_bare_values(sentence.clauses):
        found = phrases(clause, [each for each in clause.numbers if each.kind in (Kind.PLAIN, Kind.SHARE)])
        values = {each.number: each for each in found if _could_be_value(each, clause)}
        items = [token for token in clause if token in values or token in clause.metrics]
        if not values:
            waiting += items
            continue
        if waiting and _goes_on_from(waiting[-1], items, values, sentence):
            items = waiting + items
        for name, number in _paired(items, sentence):
            key, phrase = name.entry.metric or "", values[number]
            yield Share(key, _value(key, phrase), Span((name, *phrase.numbers)))
        waiting = []


def _goes_on_from(name: Token, items: list[Token], values: dict[Token, Phrase], sentence: Span) -> bool:
    """An earlier clause's name takes values that have no name or description, or joins the name just after it."""
    if len(items) == len(values):
        return not any(describe(each.words) for each in values.values())
    is_adjacent = len(sentence.between(name, items[0])) <= 1
    return is_adjacent and items[0] not in values and items[0].clause == name.clause + 1


def _with_bare_values(clauses: list[Span]) -> list[Span]:
    """A clause of only a value, or the second name after "both", belongs to the clause before it."""
    joined: list[Span] = []
    for clause in clauses:
        is_a_value = clause.numbers and all(each.is_number or each.means(Cue.AND, Cue.BOTH) for each in clause)
        is_a_name = joined and joined[-1].has(Cue.BOTH) and joined[-1][-1].entry.metric and not clause.numbers
        if joined and (is_a_value or is_a_name):
            joined[-1] = Span((*joined[-1], *clause))
        else:
            joined.append(clause)
    return joined


def _could_be_value(phrase: Phrase, clause: Span) -> bool:
    """A share or a fraction could be. A whole number has to follow a metric's name."""
    just_after = clause.after(phrase.numbers[-1], 2)
    if describe(just_after).cells == POSITIVES and not clause.near(phrase.number, 3).metrics:  # "where 1% is fraud"
        return False
    if phrase.is_rate or phrase.number.is_fraction:
        return True
    beside = Span(token for token in clause.before(phrase.number) if not token.means(*_BEFORE_A_VALUE))
    follows_name = bool(beside) and bool(beside[-1].entry.metric) and phrase.number.text[0].isdecimal()
    return follows_name and (bool(phrase.out_of) or 1 < phrase.number.value <= 100)


def _paired(items: list[Token], sentence: Span) -> list[tuple[Token, Token]]:
    """Nothing is paired where a name has a value as near on either side."""
    runs = [list(run) for _, run in groupby(items, key=lambda token: token.is_number)]
    for at in range(1, len(runs) - 1):
        if list(map(len, runs[at - 1 : at + 2])) == [1, 2, 1]:  # in "recall 90% 3% prevalence" the order turns round
            turn = items.index(runs[at][1])
            return [*_paired(items[:turn], sentence), *_paired(items[turn:], sentence)]
    if len(runs) % 2 and len(runs) > 1:  # one end is left over: the one that stands further off
        first, last = (sentence.distance(runs[at - 1][-1], runs[at][0]) for at in (1, -1))
        if first == last and runs[0][0].is_number:
            return []
        runs = runs[1:] if first > last else runs[:-1]
    return [pair for first, second in zip(runs[::2], runs[1::2], strict=False) for pair in _in_order(first, second)]


def _in_order(first: list[Token], second: list[Token]) -> list[tuple[Token, Token]]:
    """A run of names and a run of values, either way round. One value serves every name."""
    names, numbers = (second, first) if first[0].is_number else (first, second)
    if len(numbers) in (1, len(names)):
        return list(zip(names, numbers * len(names), strict=False))
    return [(names[-1], numbers[0]) if names is first else (names[0], numbers[-1])]


def _value(key: str, phrase: Phrase) -> float:
    if phrase.share is not None:
        return phrase.share
    is_bare_percent = phrase.number.value > 1 and (key in SHARES or is_percentage(key))
    return phrase.number.value / 100 if is_bare_percent else phrase.number.value
