"""Two statements joined by "and", of which one leaves its verb to the other."""

from itertools import pairwise

from bot.request.sentences import outcomes
from bot.request.sentences.cues import Cue
from bot.request.sentences.outcomes import EVERYTHING, SIDES, describe
from bot.request.sentences.tokens import Span

_VERBS = (Cue.RIGHT, Cue.WRONG, Cue.FLAG, Cue.CLEAR, Cue.POSITIVE, Cue.NEGATIVE)
_AROUND_A_NOUN = (Cue.AND, Cue.OF, Cue.TO, Cue.CASES, Cue.FILLER, Cue.OPENER, Cue.LIKEWISE, Cue.NOT)


def completed(statements: list[Span]) -> list[Span]:
    """Each statement with the words that it borrows from its neighbour."""
    found = list(statements)
    for at, (first, second) in enumerate(pairwise(statements)):
        if not (first.numbers and second.numbers and second[0].means(Cue.AND)):
            continue
        if first[0].sentence != second[0].sentence:
            continue
        if _borrows_from_before(first, second) and (shared := _predicate(first, second)):
            found[at + 1] = Span((*shared, *second))
        elif _borrows_from_after(first, second) and (shared := _predicate(second, first)):
            found[at] = Span((*found[at], *shared))
    return found


def _borrows_from_before(first: Span, second: Span) -> bool:
    """It says "so did", or has only nouns after a half with a verb: "right on 40 dropouts and 330 graduates"."""
    return second.has(Cue.LIKEWISE) or (first.has(*_VERBS) and _has_no_verb(second))


def _borrows_from_after(first: Span, second: Span) -> bool:
    """It has only nouns, and is a part that wants a verb: "40 of 50 users and 9 of 950 clean were flagged"."""
    is_a_part = len(first.numbers) == 2 or second.has(Cue.RIGHT, Cue.WRONG)
    return is_a_part and second.has(*_VERBS) and _has_no_verb(first) and not first.has(Cue.OPENER)


def _has_no_verb(statement: Span) -> bool:
    is_all_nouns = all(each.is_number or each.means(*outcomes.CLASSES, *_AROUND_A_NOUN) for each in statement)
    return is_all_nouns and not statement.has(Cue.DID)


def _predicate(full: Span, short: Span) -> Span:
    """What `full` says of its cases, if those of `short` are all the other cases."""
    other_side = EVERYTHING - describe(short).cells
    said = describe(full)
    if other_side not in SIDES or other_side not in said.parts or len(said.cells) != 1 or full.has(Cue.NOT):
        return Span()
    predicate = Span(each for each in full.only(*outcomes.CUES) if describe(Span([each])).cells != other_side)
    return predicate if len(describe(Span((*predicate, *short))).cells) == 1 else Span()
