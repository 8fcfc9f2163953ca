"""A message that asks for no scoring: a greeting, thanks, or a question about a metric."""

from collections.abc import Sequence

from bot.request.request import Action, Understood
from bot.request.sentences.cues import Cue
from bot.request.sentences.message import Message
from bot.request.sentences.tokens import Kind, Span, Token

LONGEST_HELLO = 4
FEWEST_IN_A_SENTENCE = 4
# These ask for a change to a result, so a message with one is more than talk.
_ACTING = (Cue.TREND, Cue.WEAK_SPOT, Cue.START_OVER, Cue.CHART, Cue.TOP, Cue.POOR, Cue.BEST, Cue.FILTER)
_ACTING_IF_CURT = (Cue.ONLY, Cue.LIST, Cue.CUT, Cue.WORKING, Cue.WHERE, Cue.TAKE_BACK, Cue.REQUEST, Cue.COMPARE)


def action(tokens: Span) -> Action:
    if any(each.has_digits for each in tokens.numbers):
        return "score"
    if topics(tokens):
        is_defined = tokens.has(Cue.MEANING) or (tokens.has(Cue.DEFINE) and not tokens.has(Cue.LIST, Cue.WORKING))
        return "explain" if is_defined and not tokens.has(*_ACTING) else "score"
    if Span(tokens[:1]).has(Cue.MEANING) and not tokens.has(Cue.FILLER, *_ACTING):
        return "explain"
    return _courtesy(tokens) or "score"


def asked_in(messages: Sequence[Message]) -> Understood:
    """What messages with no result ask about. A high percentage with no name is taken for a claim of accuracy."""
    tokens = messages[-1].tokens
    claims = [(rate.key, rate.value) for message in messages for rate in message.rates]
    unnamed = [each for each in tokens.numbers if each.kind is Kind.SHARE and 0.5 <= each.value <= 1]
    is_mostly_known = 2 * sum(each.is_known for each in tokens) > len(tokens)
    is_a_sentence = len(tokens) >= FEWEST_IN_A_SENTENCE and is_mostly_known
    return Understood(
        about=tuple(topics(tokens)),
        claims=tuple(claims or [("accuracy", each.value) for each in unnamed]),
        asks_which_metric=tokens.has(Cue.WHICH_METRIC),
        asks_how_many=tokens.has(Cue.HOW_MANY),
        asks_for_help=is_a_sentence or tokens.has(Cue.HELP, Cue.GREETING, Cue.THANKS),
    )


def _courtesy(tokens: Span) -> Action | None:
    """A word such as "help" or "ok" counts only if nothing else is said."""
    is_all = tokens.is_all(Cue.FILLER, Cue.HELP, Cue.GREETING, Cue.THANKS, Cue.REQUEST, Cue.AND)
    if any(is_all or each.is_a_phrase for each in tokens.only(Cue.HELP)):
        return "help"
    if any(is_all or not each.means(Cue.FILLER) for each in tokens.only(Cue.THANKS)) and not any(map(_acts, tokens)):
        return "thanks"
    is_only_hello = tokens.is_all(Cue.FILLER, Cue.GREETING) and len(tokens) <= LONGEST_HELLO
    return "help" if tokens.has(Cue.GREETING) and is_only_hello else None


def topics(tokens: Span) -> list[str]:
    """The metrics and terms that are named, by their keys."""
    named = (token.entry.term or token.entry.metric for token in tokens)
    return list(dict.fromkeys(filter(None, named)))


def _acts(token: Token) -> bool:
    is_grouping = token.means(Cue.BY) and not token.means(Cue.TO)
    is_acting = token.means(*_ACTING, *_ACTING_IF_CURT) and not token.means(Cue.FILLER, Cue.THANKS, Cue.WISH)
    return is_acting or is_grouping or token.entry.language is not None
