"""What a sentence says of the file's classes: which one is positive, and their order."""

from collections.abc import Sequence
from itertools import pairwise

from bot.request.sentences.cues import Cue
from bot.request.sentences.layouts import FEWEST_IN_AN_ORDER, OF_ONE_CLASS
from bot.request.sentences.mentions import Mention, Places
from bot.request.sentences.message import ColumnNames, Message
from bot.request.sentences.tokens import Span, Token


def read(message: Message, found: Places) -> None:
    classes = [each for place in found for each in place if _is_a_class(each, message)]
    _read_order(message, classes)
    _read_called_positive(message, classes)
    if len({each.value for each in classes}) == 1 and not message.options.get("positive"):
        _read_only_class(message, classes[0])
    for each in classes:
        _doubt_if_unused(message, each)


def _doubt_if_unused(message: Message, named: Mention) -> None:
    clause = message.tokens.clause_of(named.first)
    before = clause.before(named.first, 2)
    is_sought = clause.has(Cue.INTENT) and clause.unspent.has(Cue.CATCH, Cue.SAYS) and not clause.has(Cue.REAL_CASE)
    if any(word.means(Cue.EXCEPT) and not word.means(Cue.NOT, Cue.INSTEAD, Cue.FLAG) for word in before.unspent):
        message.doubt(before.unspent[0], {"ignore": named.value or ""})
    elif named.is_distinct or is_sought:
        message.doubt(named.first, {"positive": named.value or ""})


def _is_a_class(mention: Mention, message: Message) -> bool:
    """A number that another reader has used is not one, though a class be called 1."""
    is_taken = mention.first.is_number and mention.first.is_spent
    return mention.value is not None and not is_taken and _is_the_truth(mention.column, message)


def _is_the_truth(column: ColumnNames, message: Message) -> bool:
    named = message.earlier.get("actual")
    return column.name == named if named else column.is_truth


def _read_order(message: Message, classes: Sequence[Mention]) -> None:
    """All the classes, after a word such as "ordered" or with a sign between each and the next."""
    tokens = message.tokens
    named = classes[-message.classes :]  # the last, as in "from low to high: low, medium, high"
    values = [each.value or "" for each in named]
    if len(values) < FEWEST_IN_AN_ORDER or sorted(values) != sorted(named[0].column.values):
        return
    gaps = [tokens.between(one.words[-1], other.first) for one, other in pairwise(named)]
    rises = all(gap.has(Cue.BELOW) for gap in gaps)
    falls = all(gap.has(Cue.ABOVE) for gap in gaps) or tokens.has(Cue.DESCENDING)
    if (rises or falls or tokens.has(Cue.ORDER)) and message.set("order", ",".join(values[::-1] if falls else values)):
        for each in classes:
            each.words.spend()
            tokens.clause_of(each.first).spend(Cue.ORDER, Cue.DESCENDING, Cue.BY, Cue.TOP, Cue.LIST, Cue.POOR)


def _read_called_positive(message: Message, classes: Sequence[Mention]) -> None:
    """The class that stands nearest to words such as "the positive class"."""
    for cue in message.tokens.unspent.only(Cue.POSITIVE_CLASS):
        others = [each for each in classes if cue not in each.words]
        clause = message.tokens.clause_of(cue)
        if cue.is_a_phrase and not any(each.first in clause for each in others):
            clause = message.tokens.sentence_of(cue)  # "it is Lulus, make that the positive class"
        near = [each for each in others if each.first in clause]
        near = [each for each in near if not clause.before(each.first, 1).has(Cue.NOT, Cue.INSTEAD)]
        near.sort(key=lambda each: (clause.distance(each.first, cue), each.first.start < cue.start))
        is_a_result = clause.has(Cue.WRONG, Cue.LIST) and cue.means(Cue.POSITIVE)
        if near and not is_a_result and message.set("positive", near[0].value or "", cue):
            Span(token for each in classes for token in each.words).spend()
            message.tokens.sentence_of(cue).spend(Cue.POSITIVE_CLASS, Cue.ONLY, Cue.EXCEPT, Cue.BY)


def _read_only_class(message: Message, named: Mention) -> None:
    """It is the positive one if a follow-up says nothing else, or if it is what is to be caught or measured.

    If it is called the negative one of two, the other is.
    """
    rest = message.tokens.without(*named.words)
    if message.is_a_follow_up and rest.is_all(Cue.FILLER, Cue.CORRECTION, Cue.OPENER, Cue.REQUEST):
        message.set("positive", named.value or "", *message.tokens)
        return
    if cue := message.tokens.clause_of(named.first).without(*named.words).find(Cue.NEGATIVE_CLASS):
        others = [each for each in named.column.values if each != named.value]
        if len(others) == 1:
            message.set("positive", others[0], cue, *named.words)
        return
    is_positive_anyway = message.classes <= 2 and named.words.has(Cue.REAL_CASE, Cue.POSITIVE)
    if not is_positive_anyway and _is_sought(named, message.tokens.clause_of(named.first).before(named.first)):
        message.set("positive", named.value or "", *named.words)


def _is_sought(named: Mention, before: Span) -> bool:
    """As in "recall for class 0" and "catch 90% of melanomas". But to catch a good email is a false alarm."""
    if named.first.is_number and not Span(before[-1:]).has(Cue.CASES, Cue.TRUTH):
        return False
    word = next((each for each in reversed(before) if not _only_links(each)), None)
    if word is None:
        return False
    is_caught = word.means(Cue.CATCH) and not named.words.has(Cue.OTHER_CASE, Cue.NEGATIVE)
    return is_caught or word.entry.metric in OF_ONE_CLASS


def _only_links(word: Token) -> bool:
    links = (Cue.FILLER, Cue.OF, Cue.IN_EVERY, Cue.CASES, Cue.TRUTH, Cue.AT_LEAST, Cue.ALL)
    return (word.is_number or word.means(*links)) and not (word.entry.metric or word.means(Cue.CATCH))
