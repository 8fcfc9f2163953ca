"""What a clause that came to nothing may have meant. It is offered as a button, and never acted on."""

from collections.abc import Sequence

from bot.request.sentences import outcomes
from bot.request.sentences.cues import Cue
from bot.request.sentences.message import Message, figure, percent
from bot.request.sentences.tokens import Kind, Span, Token
from bot.wording.near_misses import closest

LONGEST_BARE = 3  # words, in a clause that says little but its number


def options(message: Message, clause: Span, quantities: Sequence[Token], unknown: Span) -> dict[str, str]:
    """A reader's own guess, or else one from the clause's only number, or else a column that was mistyped."""
    if noted := next((message.likeliest[each] for each in clause if each in message.likeliest), None):
        return noted
    if message.needs_a_file.intersection(clause):
        return {}
    if len(quantities) == 1:
        return _for_a_number(message, quantities[0], clause) if quantities[0].value > 0 else {}
    features = [each.name for each in message.columns or () if each.values and each.is_feature]
    if unknown and clause.has(Cue.BY) and (near := closest(unknown[0].text, features)):
        return {"by": near}
    return {}


def _for_a_number(message: Message, number: Token, clause: Span) -> dict[str, str]:
    """Only where the clause is of that option's subject, or says nothing else."""
    if number.kind is Kind.SHARE:
        return _for_a_share(number.value, clause)
    is_of_costs = clause.has(Cue.COST) or (number.kind is Kind.MULTIPLE and clause.has(Cue.WORSE, Cue.FN, Cue.FP))
    if is_of_costs and number.kind is not Kind.MONEY:
        return {"cost": figure(number.value)}
    if message.has_scores and number.is_fraction:
        return {"threshold": figure(number.value)}
    is_of_room = clause.has(Cue.CASES, Cue.ACT, Cue.CAPACITY, Cue.TOP) or len(clause) <= LONGEST_BARE
    return {"top": figure(number.value)} if message.has_scores and number.is_count and is_of_room else {}


def _for_a_share(share: float, clause: Span) -> dict[str, str]:
    """A small one is likeliest to be the base rate, and a large one a bar."""
    if share < 0.5:
        is_of_flags = outcomes.describe(clause).cells <= outcomes.FLAGGED
        return {} if is_of_flags else {"prevalence": percent(share)}
    is_bare = not (clause.strange or clause.metrics)
    return {"require": f"accuracy:{percent(share)}"} if share < 1 and is_bare else {}
