"""How many cases there is room for: "we can call 40", "the top 10%"."""

from bot.request.sentences.cues import Cue
from bot.request.sentences.message import Message, written
from bot.request.sentences.outcomes import POSITIVES, describe
from bot.request.sentences.phrasing import phrases
from bot.request.sentences.tokens import Kind, Span, Token

_USED = (Cue.SCORE, Cue.ONLY, Cue.BY, Cue.BEST, Cue.CAPACITY, Cue.EXCEPT, Cue.COMPARE, Cue.LATELY)


def read(message: Message) -> None:
    _read_top_classes(message)
    for clause in message.tokens.clauses:
        numbers = [each for each in clause.numbers if _may_be_cases(each, clause) and _is_room(each, clause, message)]
        others = [each for each in message.tokens.sentence_of(clause[0]).numbers if each.is_count and each.value > 1]
        # "3 counsellors who can each see 20" would need arithmetic on what may be two other things.
        if len(numbers) != 1 or (len(others) > 1 and clause.has(Cue.BOTH)):
            continue
        if message.set("top", written(numbers[0]), numbers[0]):
            clause.spend(*_USED)
            _read_period(message, clause.after(numbers[0]))
            message.tokens.spend(Cue.TOP, Cue.CUT)


def _read_period(message: Message, after: Span) -> None:
    """Room for "40 a week" asks for no trend. The 40 are taken from all rows, so if those have dates it is quoted."""
    after.periods.spend()
    if after.periods and any(column.is_time for column in message.columns or ()):
        period = after.periods[0]
        message.passed_over.append(Span((*after.before(period, 1).only(Cue.FILLER, Cue.BY), period)))


def _read_top_classes(message: Message) -> None:
    """Among many classes, "top-2 accuracy" counts guesses and not cases."""
    classes = message.classes
    if classes <= 2:
        return
    for number in message.tokens.numbers:
        clause = message.tokens.clause_of(number)
        is_of_guesses = clause.before(number, 1).has(Cue.TOP) and not clause.has(Cue.WHO, Cue.LIST, Cue.ACT, Cue.WRONG)
        if is_of_guesses and number.is_count and 0 < number.value < classes and message.set("top-k", written(number)):
            Span((number, *clause.metrics, *clause.only(Cue.TOP))).spend()


def _may_be_cases(number: Token, clause: Span) -> bool:
    """A count or a share that is no place in the file, length of time, metric or year."""
    if clause.before(number, 1).has(Cue.EARLIER):  # the first 500 rows
        return False
    if clause.after(number, 1).has(Cue.UNIT) or (clause.metrics and not clause.before(number, 1).has(Cue.TOP)):
        return False
    is_year = number.may_be_year and not clause.near(number, 1).has(Cue.TOP, Cue.ACT)
    return number.kind is Kind.SHARE or (number.is_count and number.value > 0 and not is_year)


def _is_room(number: Token, clause: Span, message: Message) -> bool:
    """It stands near "top", says how many cases to name, or is what people can manage."""
    is_of_mistakes = clause.has(Cue.WRONG, Cue.FP, Cue.FN)
    if (number.means(Cue.TOP) or clause.near(number, 4).has(Cue.TOP)) and not is_of_mistakes:
        return True
    if _is_a_rate(number, clause, message) or number.is_the_word_one or clause.before(number, 1).has(Cue.ALL):
        return False
    is_picking = clause.after(number, 2).has(Cue.CASES) and message.tokens.has(Cue.WHO)
    if is_picking and message.has_scores:
        return not (is_of_mistakes or clause.has(Cue.OF))
    return _says_capacity(clause, has_file=message.columns is not None)


def _is_a_rate(number: Token, clause: Span, message: Message) -> bool:
    """A share of one class is a metric or the base rate. Room is only ever a share of all cases."""
    if parts := [each for each in phrases(clause) if each.out_of and number in each.numbers]:
        return describe(clause.after(parts[0].numbers[-1])).cells == POSITIVES
    before = message.tokens.clause_before(number)
    if not any(each.is_number for each in before):  # "of those who stay but are flagged, 5%"
        clause = Span((*before, *clause))
    is_of_a_class = describe(clause.after(number)).cells == POSITIVES and not clause.has(Cue.CAPACITY)
    is_how_common = describe(clause).cells == POSITIVES and not clause.has(Cue.ACT, Cue.LIST)
    is_of_a_cell = len(describe(clause).cells) == 1 or clause.has(Cue.CATCH)
    return number.kind is Kind.SHARE and (is_of_a_class or is_how_common or is_of_a_cell)


def _says_capacity(clause: Span, *, has_file: bool) -> bool:
    """Without a file, "it only flagged 40" is a story, so a plainer word is needed."""
    if any(each.means(Cue.CAPACITY) and not each.means(Cue.REQUEST) for each in clause):
        return True
    is_to_act = clause.has(Cue.ACT, Cue.FLAG) and not clause.has(Cue.WRONG, Cue.FP, Cue.OTHER_CASE)
    is_a_limit = clause.has(Cue.WISH, Cue.ONLY, Cue.LIST) or (clause.has(Cue.NOT) and clause.has(Cue.ABOVE))
    return is_to_act and (clause.has(Cue.CAPACITY) or (has_file and is_a_limit))
