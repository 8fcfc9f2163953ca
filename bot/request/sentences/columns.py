"""What a sentence says of the file's own roles: the truth, a weight, and which models to score."""

from collections.abc import Sequence

from bot.request.sentences.cues import Cue
from bot.request.sentences.mentions import Mention, Places, is_ruled_out, pass_over_unknown_verb, spend_around
from bot.request.sentences.message import ColumnNames, Message, percent
from bot.request.sentences.tokens import Kind, Span, Token

LONGEST_NAMING = 12  # tokens, in a clause that gives a column its role
_OF_ANY_MODEL = (Cue.SAYS, Cue.SCORE, Cue.GUESS, Cue.NAME, Cue.REAL_CASE)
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
    """A word for any model's output or class, such as "predicted" or "churn", names a column only beside "column"."""
    is_only_its_role = len(mention.words) == 1 and mention.words.has(*_OF_ANY_MODEL)
    is_ordinary = is_only_its_role or (mention.is_everyday and not mention.column.own_words)
    return not is_ordinary or tokens.near(mention.first, 1).has(Cue.COLUMN)


def _models(message: Message, named: Sequence[Mention]) -> None:
    tokens = message.tokens
    margin = _margin(tokens, named)
    if baseline := _baseline(tokens, named, margin):
        message.set("baseline", baseline.column.name)
    if baseline and margin:
        message.set("margin", percent(margin.value if margin.kind is Kind.SHARE else margin.value / 100), margin)
    if chosen := _chosen(message, named, baseline):
        names = ",".join(dict.fromkeys(each.name for each in chosen))
        message.set("score" if all(each.is_score for each in chosen) else "predicted", names)
    tokens.spend(Cue.NO_WORSE)
    for each in named:
        each.words.spend()
        spend_around(tokens.clause_of(each.first), *_USED)
        tokens.before(each.first, 2).spend(Cue.BY, Cue.WHICH)
    if len(named) == 1:
        pass_over_unknown_verb(message, named[0])


def _margin(tokens: Span, named: Sequence[Mention]) -> Token | None:
    """The one figure in points that limits how much worse a model may be."""
    if len(tokens.numbers) != 1 or not (len(named) > 1 or tokens.has(Cue.NO_WORSE)):
        return None
    (number,) = tokens.numbers
    is_in_points = number.kind is Kind.SHARE or tokens.after(number, 1).has(Cue.POINTS)
    is_a_lead = tokens.after(number, 2).has(Cue.BEST, Cue.COMPARE) and not tokens.after(number, 2).has(Cue.WORSE)
    return number if is_in_points and tokens.near(number, 2).has(Cue.MARGIN) and not is_a_lead else None


def _baseline(tokens: Span, named: Sequence[Mention], margin: Token | None) -> Mention | None:
    """The model named just after "no worse than", or else just after the margin."""
    cue = tokens.find(Cue.NO_WORSE)
    if cue is None and margin:
        return next((each for each in named if margin in tokens.before(each.first, 5)), None)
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
