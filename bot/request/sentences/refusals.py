"""A clause that says what not to do, as in "don't split it by gender". No reader may take it for a request."""

from bot.request.sentences.cues import Cue
from bot.request.sentences.message import Message
from bot.request.sentences.tokens import Span, Token

_REFUSABLE = (Cue.BY, Cue.LIST, Cue.TREND, Cue.WEAK_SPOT, Cue.CUT)
_QUESTIONING = (Cue.WHICH, Cue.RELATIVE, Cue.COMPARE, Cue.TO)  # "I don't know which", "it is not fair"
_BEFORE_IT = (Cue.FILLER, Cue.AND, Cue.REQUEST, Cue.OPENER)
_AFTER_IT = (Cue.FILLER, Cue.REQUEST, Cue.WISH, Cue.TO, Cue.WHICH_METRIC)


def read(message: Message) -> None:
    for clause in message.tokens.unspent.clauses:
        if _is_a_refusal(clause) and not message.is_a_question(clause):
            clause.spend()
            message.passed_over.append(clause)


def _is_a_refusal(clause: Span) -> bool:
    """It opens with a negation, and the first word after that to mean anything is something that can be asked for."""
    opening = next((each for each in clause if _is_a_negation(each, clause) or not each.means(*_BEFORE_IT)), None)
    if opening is None or not _is_a_negation(opening, clause) or clause.has(Cue.ABOVE, Cue.BELOW, Cue.WHERE):
        return False
    asked = next((each for each in clause.after(opening) if _is_refusable(each) or not each.means(*_AFTER_IT)), None)
    return asked is not None and _is_refusable(asked)


def _is_a_negation(word: Token, clause: Span) -> bool:
    """One that forbids, unlike "cannot", or a verb such as "skip". But with a number, "drop the cut" moves it."""
    is_a_verb = word.means(Cue.EXCEPT) and (word.means(Cue.WISH) or not clause.numbers)
    return word.means(Cue.TAKE_BACK) and (word.means(Cue.NOT) or is_a_verb)


def _is_refusable(word: Token) -> bool:
    return word.means(*_REFUSABLE) and not word.means(*_QUESTIONING)
