"""Where to cut scores: at a stated value, or at the best one."""

from bot.request.sentences.cues import Cue
from bot.request.sentences.message import Message, figure, written
from bot.request.sentences.outcomes import EVERYTHING, FLAGGED, describe
from bot.request.sentences.tokens import Kind, Span, Token

_HIGH = (Cue.ABOVE, Cue.AT_LEAST)
_USED = (Cue.SCORE, Cue.ONLY, Cue.BY, Cue.BEST, Cue.TOP, Cue.EXCEPT, Cue.COMPARE, Cue.FLAG, Cue.POOR, *_HIGH)


def read_threshold(message: Message) -> None:
    for clause in message.tokens.clauses:
        numbers = [each for each in clause.numbers if _is_a_cut(each, clause, message)]
        is_moved = len(numbers) == 2 or "threshold" in message.options
        left_behind = [each for each in numbers if is_moved and clause.before(each, 2).has(Cue.INSTEAD, Cue.NOT)]
        Span(left_behind[:1]).spend()  # the 0.5 of "from 0.5 to 0.7"
        number = next((each for each in numbers if not each.is_spent), None)
        if number is None or _flags_low_scores(clause):
            continue
        in_use = message.earlier.get("threshold", "0.5")  # which may be named first: "it is at 0.5, so try 0.7"
        if figure(number.value) == in_use:
            number = _proposed_after(number, message.tokens) or number
        if message.set("threshold", written(number), number):
            clause.spend(*_USED)
            message.tokens.spend(Cue.CUT)
            Span(each for each in message.tokens.before(number).numbers if figure(each.value) == in_use).spend()


def _proposed_after(number: Token, tokens: Span) -> Token | None:
    later = tokens.after(number)
    return next((each for each in later.numbers if each.is_fraction and later.before(each, 1).has(Cue.REQUEST)), None)


def _flags_low_scores(clause: Span) -> bool:
    """Which no cut does."""
    return clause.has(Cue.BELOW, Cue.AT_MOST) and describe(clause).cells == FLAGGED and not clause.has(Cue.CUT)


def read_best(message: Message) -> None:
    """Costs choose the cut themselves."""
    if not message.has_scores:
        return
    is_priced = "cost" in message.options
    for sentence in message.tokens.unspent.sentences:
        if sentence.has(Cue.CUT) and (is_priced or (sentence.has(Cue.BEST) and message.set("threshold", "best"))):
            sentence.spend(Cue.CUT, Cue.BEST, Cue.BY, Cue.LIST, Cue.COMPARE)


def _is_a_cut(number: Token, clause: Span, message: Message) -> bool:
    if number.kind not in (Kind.PLAIN, Kind.SHARE) or not number.has_digits:
        return False
    if clause.near(number, 2).metrics or clause.after(number, 1).has(Cue.UNIT):
        return False
    if clause.before(number).has(Cue.CUT) or clause.after(number, 3).has(Cue.CUT):
        return number.is_fraction or not _is_a_target(number, clause)
    if clause.metrics or clause.has(Cue.CATCH):
        return False
    return _is_a_score(number, clause) or (number.is_fraction and _needs_no_name(number, clause, message))


def _is_a_target(number: Token, clause: Span) -> bool:
    """Beside a metric or some cases, a figure is what the cut should reach: "a cut that catches 90%"."""
    speaks_of_cases = describe(clause).cells not in (FLAGGED, EVERYTHING) or describe(clause.after(number))
    return bool(clause.metrics or speaks_of_cases or clause.has(Cue.CATCH))


def _is_a_score(number: Token, clause: Span) -> bool:
    """It is a lower bound on a score or on what is flagged: "a probability above 70%", "flag at 0.7"."""
    near = clause.near(number, 2)
    is_compared = near.has(*_HIGH) or (number.is_fraction and near.has(Cue.WISH, Cue.TO))
    is_flagging = number.is_fraction and describe(clause).cells <= FLAGGED
    return is_compared and (clause.near(number, 4).has(Cue.SCORE) or is_flagging)


def _needs_no_name(fraction: Token, clause: Span, message: Message) -> bool:
    """A fraction is a cut if something is moved to it, or if another clause of the sentence names the cut."""
    is_a_move = message.has_scores and clause.before(fraction, 1).has(Cue.TO) and not describe(clause)
    return is_a_move or message.tokens.sentence_of(fraction).has(Cue.CUT)
