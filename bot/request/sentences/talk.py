"""A message that asks for no scoring: a greeting, thanks, or a question about a metric."""

from typing import Literal

from bot.request.sentences.cues import Cue
from bot.request.sentences.tokens import Span, Token

Action = Literal["score", "help", "explain", "thanks"]

# These ask for a change to a result, so a message with one is more than talk.
_ACTING = (Cue.TREND, Cue.WEAK_SPOT, Cue.START_OVER, Cue.CHART, Cue.TOP, Cue.POOR, Cue.BEST, Cue.FILTER)
_ACTING_IF_CURT = (Cue.ONLY, Cue.LIST, Cue.CUT, Cue.WORKING, Cue.WHERE, Cue.TAKE_BACK, Cue.REQUEST, Cue.COMPARE)


def action(tokens: Span) -> Action:
    if any(map(has_digits, tokens.numbers)):
        return "score"
    if topics(tokens):
        is_defined = tokens.has(Cue.MEANING) or (tokens.has(Cue.DEFINE) and not tokens.has(Cue.LIST, Cue.WORKING))
        return "explain" if is_defined and not tokens.has(*_ACTING) else "score"
    if tokens[:1] and tokens[0].means(Cue.MEANING) and not tokens.has(Cue.FILLER, *_ACTING):
        return "explain"
    is_plain = all(each.means(Cue.FILLER, Cue.HELP, Cue.GREETING, Cue.THANKS, Cue.REQUEST, Cue.AND) for each in tokens)
    if any(each.means(Cue.HELP) and (is_plain or " " in each.text) for each in tokens):
        return "help"
    if tokens.has(Cue.THANKS) and not any(map(_acts, tokens)):
        is_heartfelt = any(each.means(Cue.THANKS) and not each.means(Cue.FILLER) for each in tokens)
        return "thanks" if is_heartfelt or is_plain else "score"
    is_only_hello = all(each.means(Cue.FILLER, Cue.GREETING) for each in tokens) and len(tokens) <= 4
    return "help" if tokens.has(Cue.GREETING) and is_only_hello else "score"


def topics(tokens: Span) -> list[str]:
    """The metrics and terms that are named, by their keys."""
    named = (token.entry.term or token.entry.metric for token in tokens)
    return list(dict.fromkeys(filter(None, named)))


def has_digits(token: Token) -> bool:
    return any(map(str.isdecimal, token.text))


def _acts(token: Token) -> bool:
    is_grouping = token.means(Cue.BY) and not token.means(Cue.TO)
    is_acting = token.means(*_ACTING, *_ACTING_IF_CURT) and not token.means(Cue.FILLER, Cue.THANKS, Cue.WISH)
    return is_acting or is_grouping or token.entry.language is not None
