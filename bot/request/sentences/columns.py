"""What a sentence says of the file's own roles: the positive class, the truth, a weight, and which models to score."""

from collections.abc import Sequence

from bot.request.sentences.cues import Cue
from bot.request.sentences.mentions import Mention, Places, is_ruled_out
from bot.request.sentences.message import ColumnNames, Message
from bot.request.sentences.tokens import Span

LONGEST_NAMING = 12  # tokens, in a clause that gives a column its role
_USED = (Cue.ONLY, Cue.EXCEPT, Cue.COLUMN, Cue.COMPARE, Cue.VERSUS, Cue.TAKE_BACK, Cue.WORSE)


def read(message: Message, found: Places) -> None:
    classes = [each for place in found for each in place if each.value and _is_the_truth(each.column, message)]
    _positive(message, classes)
    if message.is_a_follow_up and len(classes) == 1:  # a class's name and nothing else
        rest = message.tokens.without(*classes[0].words)
        if rest == rest.only(Cue.FILLER, Cue.CORRECTION, Cue.OPENER, Cue.REQUEST):
            message.set("positive", classes[0].value or "", *message.tokens)
    _roles(message, [place[0] for place in found if place[0].value is None])
    models = [each for each, *others in found if each.column.is_model and not (others or each.first.is_spent)]
    if named := [each for each in models if _is_a_models_name(each, message.tokens)]:
        _models(message, named)


def _is_the_truth(column: ColumnNames, message: Message) -> bool:
    named = message.earlier.get("actual")
    return column.name == named if named else column.is_truth


def _positive(message: Message, classes: Sequence[Mention]) -> None:
    for cue in message.tokens.unspent.only(Cue.POSITIVE_CLASS):
        own = message.tokens.clause_of(cue)
        is_elsewhere = " " in cue.text and not any(each.first in own and cue not in each.words for each in classes)
        clause = message.tokens.sentence_of(cue) if is_elsewhere else own  # "it is Lulus, make that the positive class"
        near = [each for each in classes if each.first in clause and cue not in each.words]
        near = [each for each in near if not clause.before(each.first, 1).has(Cue.NOT, Cue.INSTEAD)]
        near.sort(key=lambda each: (clause.distance(each.first, cue), each.first.start < cue.start))
        is_a_result = clause.has(Cue.WRONG, Cue.LIST) and cue.means(Cue.POSITIVE)
        if near and not is_a_result and message.set("positive", near[0].value or "", cue):
            Span(token for each in classes for token in each.words).spend()
            message.tokens.sentence_of(cue).spend(Cue.POSITIVE_CLASS, Cue.ONLY, Cue.EXCEPT, Cue.BY)


def _roles(message: Message, named: Sequence[Mention]) -> None:
    for each in named:
        clause = message.tokens.clause_of(each.first)
        is_alone = [other for other in named if other.first in clause and not other.is_everyday] == [each]
        option = _role(each.column, clause.without(*each.words), is_alone=is_alone)
        if option and message.set(option, each.column.name, *each.words):
            clause.spend(Cue.WEIGHT, Cue.TRUTH, Cue.GUESS, Cue.BY, *_USED)


def _role(column: ColumnNames, around: Span, *, is_alone: bool) -> str | None:
    """The truth is in the column called outcome; weight by w."""
    if around.has(Cue.WEIGHT) and column.is_numeric:
        return "weight" if column.is_feature else None
    if not (is_alone and around.has(Cue.COLUMN) and len(around) < LONGEST_NAMING):
        return None
    if around.has(Cue.TRUTH) == around.has(Cue.GUESS):
        return None
    return "actual" if around.has(Cue.TRUTH) else None if column.is_model else "predicted"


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
    if cue is None or (len(named) == 1 and " " not in cue.text):  # "the baseline knn" alone only names it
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
