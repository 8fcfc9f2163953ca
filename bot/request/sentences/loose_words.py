"""Words such as "steps" and "stable", which ask for a view in one clause and are only background in another."""

from bot.request.sentences.cues import Cue
from bot.request.sentences.message import Message
from bot.request.sentences.tokens import Span, Token
from metrics.records import replace

LONGEST_CURT = 3  # words
_VIEWS = {
    Cue.WORKING: {"show": "working"},
    Cue.CHART: {"show": "charts"},
    Cue.TREND: {"by": "period"},
    Cue.WEAK_SPOT: {"by": "auto"},
}
_ASKING = (Cue.LIST, Cue.REQUEST, Cue.ALSO, Cue.WISH, Cue.ANY, Cue.TAKE_BACK)
_SAYING_LITTLE = (Cue.FILLER, Cue.AND, Cue.OPENER, Cue.ONLY, Cue.LOOSE, Cue.CLAIM, Cue.DEFINE, Cue.NOT, *_ASKING)
_OF_SOMETHING_ELSE = (Cue.OURS, Cue.CASES, Cue.COLUMN, Cue.PLANNED)


def settle(message: Message) -> None:
    """One that nothing bears out loses its cue. Unless it is plainly background, its view is offered."""
    for word in message.tokens.unspent.only(Cue.LOOSE):
        clause = message.tokens.clause_of(word)
        view = next((cue for cue in _VIEWS if word.means(cue)), None)
        if view is None or _is_borne_out(word, view, clause, message):
            continue
        word.entry = replace(word.entry, cues=word.entry.cues - {view})
        is_of_something_else = clause.strange or clause.has(*_OF_SOMETHING_ELSE) or clause.before(word).has(Cue.ACT)
        if message.is_a_question(clause) or clause.has(Cue.REQUEST, Cue.ALSO) or not is_of_something_else:
            message.doubt(word, _VIEWS[view])


def _is_borne_out(word: Token, view: Cue, clause: Span, message: Message) -> bool:
    others = clause.without(word)
    if others.has(view) or _is_asked_for(word, clause):
        return True
    words, asks = clause.without_its_and, message.is_a_question(clause) or others.has(Cue.DEFINE)
    is_curt = (len(words) <= LONGEST_CURT or word is words[0]) and not others.has(Cue.INTENT, *_OF_SOMETHING_ELSE)
    if others.is_all(*_SAYING_LITTLE) and (is_curt or asks):
        return True
    is_of_results = bool(others.metrics) or others.has(Cue.RESULTS, Cue.QUALITY, Cue.WRONG, Cue.FP, Cue.FN)
    if view in (Cue.WORKING, Cue.CHART):  # "the scores were calculated by a vendor" asks nothing
        return is_of_results and (asks or others.has(*_ASKING))
    return is_of_results or others.has(Cue.WHERE, Cue.SINCE, Cue.BY, Cue.WHICH) or bool(others.periods)


def _is_asked_for(word: Token, clause: Span) -> bool:
    """It is the object of a verb such as "show", and no part of a longer name such as "maths students"."""
    before = [each for each in clause.before(word) if each.means(Cue.OPENER, *_ASKING) or not each.means(Cue.FILLER)]
    return Span(before[-1:]).has(*_ASKING) and not clause.after(word, 1).has(Cue.CASES)
