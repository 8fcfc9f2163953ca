"""What a sentence says of a typed matrix: what its rows are, which class is positive, and the classes' names."""

from bot.request.sentences.cues import Cue
from bot.request.sentences.message import Message
from bot.request.sentences.tokens import Span, Token

FEWEST_IN_AN_ORDER = 3
_ACTUAL = (Cue.TRUTH, Cue.REALLY)
_PREDICTED = (Cue.GUESS, Cue.SAYS)
OF_ONE_CLASS = ("recall", "precision", "f1")


def read(message: Message) -> None:
    if not message.matrix_size:
        return
    _read_order(message)
    _read_axes(message)
    for clause in message.tokens.clauses:
        _read_positive(message, clause)
    _read_two_labels(message)


def _read_axes(message: Message) -> None:
    """The axes and the sides are paired in the order said: "rows and columns are actual and predicted"."""
    said = Span(word for clause in message.tokens.clauses if _may_be_of_axes(clause) for word in clause)
    axes, sides = said.only(Cue.ROW, Cue.COLUMN), _sides(said)
    if not (axes and sides):
        return
    if len(axes) == len(sides) and not said.has(Cue.NOT):
        are_rows_actual = axes[0].means(Cue.ROW) == sides[0].means(*_ACTUAL)
        message.set("rows", "actual" if are_rows_actual else "predicted", *axes, *sides)
    message.doubt(axes[0])


def _may_be_of_axes(clause: Span) -> bool:
    """In "predictions on 165 rows" or "all rows", the rows are cases."""
    is_only_a_side = clause[0].means(Cue.AND) and clause.without_its_and.is_all(*_ACTUAL, *_PREDICTED)
    return is_only_a_side or (clause.has(Cue.ROW, Cue.COLUMN) and not (clause.numbers or clause.has(Cue.ALL)))


def _sides(clause: Span) -> list[Token]:
    """The first word for each, since "predicted labels" has a word for both."""
    words = [each for each in clause.only(*_ACTUAL, *_PREDICTED) if not clause.before(each, 1).has(Cue.SAYS, *_ACTUAL)]
    return [each for each in words if not each.means(Cue.FILLER)]


def _read_positive(message: Message, clause: Span) -> None:
    """By its number from 0, or by its place, in a clause that calls it positive or asks for its recall."""
    is_called_so = clause.has(Cue.POSITIVE_CLASS, Cue.REAL_CASE)
    is_measured = clause.has(Cue.CASES) and any(each.entry.metric in OF_ONE_CLASS for each in clause)
    numbers = {each: int(each.value) for each in clause.unspent if each.text.isdecimal() and each.value.is_integer()}
    places = {each: each.entry.place - 1 for each in clause if each.entry.place}
    named = [(word, at) for word, at in (numbers | places).items() if at < message.matrix_size]
    if not (named and (is_called_so or is_measured)):
        return
    word, at = named[0]
    is_plain = len(named) == 1 and not clause.has(Cue.NOT, Cue.NEGATIVE, Cue.OTHER_CASE)
    if is_plain and (clause.has(Cue.POSITIVE_CLASS, Cue.ROW) or is_measured or word in numbers):
        message.set("positive", str(at), word, *clause.only(Cue.POSITIVE_CLASS))
    message.doubt(word, {"positive": str(at)} if is_plain else None)


def _read_two_labels(message: Message) -> None:
    """Labels that are listed with the class that is looked for first, as in "the labels are spam, ham"."""
    cue = message.tokens.unspent.find(Cue.ORDER, Cue.TRUTH)
    if cue is None or message.matrix_size != 2:
        return
    listed = message.tokens.sentence_of(cue).after(cue)
    labels = listed.only(Cue.REAL_CASE, Cue.OTHER_CASE)
    if len(labels) == 2 and labels[0].means(Cue.REAL_CASE) and labels[1].means(Cue.OTHER_CASE):
        if not any(each.has_digits for each in listed):
            message.set("positive", "0", cue)
        message.doubt(cue)


def _read_order(message: Message) -> None:
    """The text ends, after a word such as "ordered", in one name for each row."""
    cue = message.tokens.find(Cue.ORDER)
    if cue is None or message.matrix_size < FEWEST_IN_AN_ORDER:
        return
    after = message.tokens.sentence_of(cue).after(cue)
    names = [each for each in after if not (each.means(Cue.AND, Cue.BELOW, Cue.DID, Cue.AS) or each.is_spent)]
    if len({each.text for each in names}) == len(names) == message.matrix_size:
        message.set("order", ",".join(message.quote(Span([each])) for each in names), cue, *after)
    message.doubt(cue)
