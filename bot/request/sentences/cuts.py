"""Where to cut scores: at a stated value, at the best one, or as many as there is room for."""

from bot.request.sentences.cues import Cue
from bot.request.sentences.message import Message, figure, percent
from bot.request.sentences.outcomes import EVERYTHING, FLAGGED, POSITIVES, describe
from bot.request.sentences.tokens import Kind, Span, Token

_HIGH = (Cue.ABOVE, Cue.AT_LEAST)
_USED = (Cue.CUT, Cue.SCORE, Cue.ONLY, Cue.BY, Cue.BEST, Cue.CAPACITY, Cue.TOP, Cue.EXCEPT, Cue.COMPARE, *_HIGH)


def read_threshold(message: Message) -> None:
    for clause in message.tokens.clauses:
        numbers = [
            each for each in clause.numbers if _is_a_cut(each, clause, message.tokens) or _is_a_move(each, message)
        ]
        if len(numbers) == 2 and (old := next((each for each in numbers if _is_left(each, clause)), None)):
            old.is_spent = True
        for number in Span(numbers).numbers[:1]:
            written = percent(number.value) if number.kind is Kind.SHARE else figure(number.value)
            if _is_left(number, clause) and "threshold" in message.options:
                number.is_spent = True
            elif message.set("threshold", written, number):
                clause.spend(*_USED, Cue.FLAG, Cue.POOR)
                message.tokens.spend(Cue.CUT)
                in_use = message.earlier.get("threshold", "0.5")
                Span(each for each in message.tokens.before(number).numbers if figure(each.value) == in_use).spend()


def read_best(message: Message) -> None:
    for clause in message.tokens.unspent.clauses if message.has_scores else ():
        is_asked = clause.has(Cue.CUT) and (clause.has(Cue.BEST) or message.tokens.sentence_of(clause[0]).has(Cue.BEST))
        if is_asked and "cost" not in message.options:
            message.set("threshold", "best")
        if clause.has(Cue.CUT) and (is_asked or "cost" in message.options):
            message.tokens.sentence_of(clause[0]).spend(Cue.CUT, Cue.BEST, Cue.BY, Cue.LIST, Cue.COMPARE)


def read_capacity(message: Message) -> None:
    for clause in message.tokens.clauses:
        numbers = [each for each in clause.numbers if _is_room(each, clause, message)]
        others = [each for each in message.tokens.sentence_of(clause[0]).numbers if each.is_count and each.value > 1]
        # "3 counsellors who can each see 20" would need arithmetic on what may be two other things.
        if len(numbers) != 1 or (len(others) > 1 and clause.has(Cue.BOTH)):
            continue
        (number,) = numbers
        if message.set("top", percent(number.value) if number.kind is Kind.SHARE else figure(number.value), number):
            clause.spend(*_USED, Cue.LATELY)
            Span(each for each in clause.after(number) if each.entry.period).spend()
            message.tokens.spend(Cue.TOP, Cue.CUT)


def _is_a_cut(number: Token, clause: Span, tokens: Span) -> bool:
    if number.kind not in (Kind.PLAIN, Kind.SHARE) or not any(map(str.isdecimal, number.text)):
        return False
    before = clause.before(number)
    if clause.near(number, 2).metrics or clause.after(number, 1).has(Cue.UNIT):
        return False
    is_fraction = number.kind is Kind.PLAIN and 0 < number.value < 1
    if before.has(Cue.CUT) or clause.after(number, 3).has(Cue.CUT):
        return is_fraction or not (
            clause.metrics
            or describe(clause).cells not in (FLAGGED, EVERYTHING)
            or describe(clause.after(number))
            or clause.has(Cue.CATCH)
        )
    is_compared = clause.near(number, 2).has(*_HIGH) or (is_fraction and clause.near(number, 2).has(Cue.WISH, Cue.TO))
    if is_compared and not clause.metrics and not clause.has(Cue.CATCH):
        is_flagging = is_fraction and describe(clause).cells <= FLAGGED
        return clause.near(number, 4).has(Cue.SCORE) or is_flagging
    return is_fraction and tokens.sentence_of(number).has(Cue.CUT) and not clause.metrics


def _is_a_move(number: Token, message: Message) -> bool:
    """As in "raise it to 0.75"."""
    clause = message.tokens.clause_of(number)
    is_fraction = number.kind is Kind.PLAIN and 0 < number.value < 1
    return (
        is_fraction
        and message.has_scores
        and clause.before(number, 1).has(Cue.TO)
        and not (clause.metrics or describe(clause))
    )


def _is_left(number: Token, clause: Span) -> bool:
    """The 0.5 of "from 0.5 to 0.7"."""
    return clause.before(number, 2).has(Cue.INSTEAD, Cue.NOT)


def _is_room(number: Token, clause: Span, message: Message) -> bool:
    is_named_top = clause.before(number, 1).has(Cue.TOP)
    if not (number.kind is Kind.SHARE or (number.is_count and number.value > 0)) or (
        clause.metrics and not is_named_top
    ):
        return False
    if clause.after(number, 1).has(Cue.UNIT) or (
        number.may_be_year and not clause.near(number, 1).has(Cue.TOP, Cue.ACT)
    ):
        return False
    if (number.means(Cue.TOP) or clause.near(number, 4).has(Cue.TOP)) and not clause.has(Cue.WRONG, Cue.FP, Cue.FN):
        return True
    is_of_a_class = describe(clause.after(number)).cells == POSITIVES and not clause.has(Cue.CAPACITY)
    is_a_rate = number.kind is Kind.SHARE and (
        len(describe(clause).cells) == 1 or clause.has(Cue.CATCH) or is_of_a_class
    )
    if is_a_rate or (not number.text[0].isdecimal() and number.value == 1):
        return False
    is_plain_room = any(each.means(Cue.CAPACITY) and not each.means(Cue.REQUEST) for each in clause)
    has_file = message.columns is not None
    is_to_act = clause.has(Cue.ACT, Cue.FLAG) and not clause.has(Cue.WRONG, Cue.FP, Cue.OTHER_CASE)
    if (
        message.has_scores
        and clause.after(number, 2).has(Cue.CASES)
        and (clause.has(Cue.ONLY) or message.tokens.has(Cue.WHO))
    ):
        return not clause.has(Cue.WRONG, Cue.FP, Cue.FN, Cue.OF)
    return is_plain_room or (
        is_to_act and (clause.has(Cue.CAPACITY) or (has_file and clause.has(Cue.WISH, Cue.ONLY, Cue.LIST)))
    )
