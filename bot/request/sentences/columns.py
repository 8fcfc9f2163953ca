"""What a sentence says of the file's own roles: the truth, a weight, and which models to score."""

from collections.abc import Sequence

from bot.request.sentences.cues import Cue
from bot.request.sentences.mentions import Mention, Places, is_ruled_out
from bot.request.sentences.message import ColumnNames, Message
from bot.request.sentences.tokens import Span

LONGEST_NAMING = 12  # tokens, in a clause that gives a column its role
_USED = (Cue.ONLY, Cue.EXCEPT, Cue.COLUMN, Cue.COMPARE, Cue.VERSUS, Cue.TAKE_BACK, Cue.WORSE)


def read(message: Message, found: Places) -> None:
    _roles(message, [place[0] for place in found if place[0].value is None])
    models = [each for each, *others in found if each.column.is_model and not (others or each.first.is_spent)]
    if named := [each for each in models if _is_a_models_name(each, message.tokens)]:
        _models(message, named)


def _roles(message: Message, named: Sequence[Mention]) -> None:
    for each in named:
        clause = message.tokens.clause_of(each.first)
        is_alone = [other for other in named if other.first in clause and not other.is_everyday] == [each]
        names = [word for other in named if other is each or other.is_spelt_as_a_column for word in other.words]
        option = _role(each, clause.without(*names), is_alone=is_alone)
        if option and message.set(option, each.column.name, *each.words):
            clause.spend(Cue.WEIGHT, Cue.TRUTH, Cue.GUESS, Cue.BY, *_USED)


def _role(mention: Mention, around: Span, *, is_alone: bool) -> str | None:
    """The option for a column that its clause calls the weight, the truth or the predictions."""
    column = mention.column
    if around.has(Cue.WEIGHT) and column.is_numeric:
        return "weight" if column.is_feature else None
    if column.is_truth and mention.is_distinct and not around.has(Cue.BY, Cue.GUESS, Cue.EXCEPT):
        return "actual"
    is_a_column = around.has(Cue.COLUMN) or mention.is_spelt_as_a_column
    if not (is_alone and is_a_column and len(around) < LONGEST_NAMING) or around.has(Cue.BY):
        return None
    if around.has(Cue.TRUTH) == around.has(Cue.GUESS):
        return None
    if around.has(Cue.TRUTH):
        return None if column.is_model and not around.has(Cue.COLUMN) else "actual"
    return None if column.is_model else "predicted"


def _is_a_models_name(mention: Mention, tokens: Span) -> bool:
    """A column called "predicted" is not meant by every use of that word."""
    is_only_its_role = len(mention.words) == 1 and mention.words.has(Cue.SAYS, Cue.SCORE, Cue.GUESS, Cue.NAME)
    is_ordinary = is_only_its_role or (mention.is_everyday and not mention.column.own_words)
    return not is_ordinary or tokens.near(mention.first, 1).has(Cue.COLUMN)


def _models(message: Message, named: Sequence[Mention]) -> None:
    tokens = message.tokens
    if baseline := _baseline(tokens, named):
        message.set("baseline", baseline.column.name)
    if chosen := _chosen(message, named, baseline):
        names = ",".join(dict.fromkeys(each.name for each in chosen))
        message.set("score" if all(each.is_score for each in chosen) else "predicted", names)
    tokens.spend(Cue.NO_WORSE)
    for each in named:
        each.words.spend()
        tokens.clause_of(each.first).spend(*_USED)
        tokens.before(each.first, 2).spend(Cue.BY, Cue.WHICH)


def _baseline(tokens: Span, named: Sequence[Mention]) -> Mention | None:
    cue = tokens.find(Cue.NO_WORSE)
    if cue is None or (len(named) == 1 and not cue.is_a_phrase):  # "the baseline knn" alone only names it
        return None
    return next((each for each in named if cue in tokens.before(each.first, 3)), None)


def _chosen(message: Message, named: Sequence[Mention], baseline: Mention | None) -> list[ColumnNames]:
    """None where one model is to be compared with all the others."""
    unwanted = [each.column for each in named if each is not baseline and is_ruled_out(message.tokens, each, named)]
    wanted = [each.column for each in named if each.column not in unwanted]
    clause = message.tokens.clause_of(named[0].first)
    is_compared = clause.has(Cue.COMPARE) and not (clause.has(Cue.ONLY, Cue.CUT) or unwanted)
    if len(wanted) == 1 and (baseline or is_compared):
        return []
    left = [each for each in message.columns or () if each.is_model and each not in unwanted]
    return left if not wanted or (not unwanted and all(each in wanted for each in left)) else wanted
