"""The clauses that asked for something and came to nothing. Politeness and background are not among them."""

from collections.abc import Collection, Iterator

from bot.request.sentences import outcomes
from bot.request.sentences.cues import Cue
from bot.request.sentences.message import Message, figure, percent
from bot.request.sentences.tokens import Kind, Span, Token
from bot.wording.near_misses import closest
from metrics.records import Struct

FEW_WORDS = 3
# A clause with one of these asks for something, whatever else it holds.
_ALWAYS = (Cue.CUT, Cue.TREND, Cue.WEAK_SPOT, Cue.START_OVER, Cue.CHART, Cue.ERRAND, Cue.REPORT, Cue.SWAP)
_TALK = (Cue.WHICH_METRIC, Cue.HOW_MANY, Cue.COMPARE, Cue.CORRECTION)  # any reply may answer these
_IN_A_TIME = (Cue.LATELY, Cue.UNIT, Cue.FILLER, Cue.IN_EVERY, Cue.OF, Cue.SINCE, Cue.ONLY, Cue.REQUEST, Cue.AND)
_WITH_A_FILE = (Cue.WEIGHT, Cue.TOP, Cue.NO_WORSE)


class Leftover(Struct, frozen=True):
    quote: str
    likeliest: dict[str, str]  # options, if any suggest themselves


def find(message: Message, use_words: Collection[str], *, has_options: bool) -> Iterator[Leftover]:
    """A follow-up that changes nothing would get the same reply again, so all of it is quoted."""
    is_idle = message.is_a_follow_up and not (
        has_options
        or message.options
        or message.tokens != message.tokens.unspent
        or message.tokens.metrics
        or message.tokens.has(*_TALK)
    )
    for clause in message.tokens.clauses:
        unknown = [each for each in clause.unspent if not each.is_known and not _names_a_use(each, use_words)]
        if is_idle or message.needs_a_file.intersection(clause) or _asks(message, clause, unknown, use_words):
            words = Span(clause[1:]) if clause[0].means(Cue.AND) and clause[1:] else clause
            clause.spend()
            yield Leftover(message.quote(words), _likeliest(message, clause, unknown))
        else:
            yield from (Leftover(message.quote(each), {}) for each in message.passed_over if each[0] in clause)


def _names_a_use(token: Token, use_words: Collection[str]) -> bool:
    return any(form in use_words for form in token.forms) or all(word in use_words for word in token.text.split())


def _asks(message: Message, clause: Span, unknown: list[Token], use_words: Collection[str]) -> bool:
    left, has_file = clause.unspent, message.columns is not None
    return (
        any(_is_a_quantity(number, clause) for number in clause.numbers)
        or left.has(*_ALWAYS, *(_WITH_A_FILE if has_file else ()))
        or (has_file and left == clause and _speaks_of_rows(clause, Span(unknown)))
        or (left == clause and _speaks_of_mistakes(clause))
        or (has_file and _speaks_of_a_time(message, clause))
        or any(each in message.likeliest and not _names_a_use(each, use_words) for each in left)
        or any(_narrows(token, clause, _unnamed(left, unknown), has_file=has_file) for token in left)
        or _is_a_strange_request(message, clause, Span(unknown))
    )


def _speaks_of_rows(clause: Span, unknown: Span) -> bool:
    """As "premium customers" and "the positive class" do."""
    is_of_a_kind = any(clause.after(each, 1).has(Cue.CASES) for each in unknown.strange)
    return is_of_a_kind or clause.only(Cue.POSITIVE_CLASS).has(Cue.REAL_CASE)


def _speaks_of_mistakes(clause: Span) -> bool:
    """It wishes for, weighs, times or corrects one kind of mistake, where a question about one is answered anyway."""
    is_a_mistake = outcomes.describe(clause).cells in (outcomes.FN, outcomes.FP) or clause.has(Cue.FN, Cue.FP)
    is_more_than_named = clause.has(Cue.WISH, Cue.COST, Cue.CORRECTION) or bool(clause.numbers)
    return is_a_mistake and is_more_than_named and not clause.has(Cue.HOW_MANY)


def _speaks_of_a_time(message: Message, clause: Span) -> bool:
    """The file has dates, and the clause names a month, or says little else than "last week"."""
    if not any(column.is_time for column in message.columns or ()):
        return False
    left = clause.unspent
    has_a_month = any(each.entry.month and not each.means(Cue.FILLER) for each in left)
    is_only_a_time = all(each.is_number or each.means(*_IN_A_TIME) for each in clause)
    return has_a_month or (left.has(Cue.LATELY) and is_only_a_time)


def _unnamed(left: Span, unknown: list[Token]) -> list[Token]:
    """Words that could pick rows, and that named nothing in the file."""
    others = [each for each in left if _is_a_time_or_name(each) or each.means(Cue.TOTAL, Cue.LATELY)]
    return [each for each in (*unknown, *others) if not each.means(Cue.FILLER)] + [*left.only(Cue.TRAINING)]


def _is_a_time_or_name(token: Token) -> bool:
    return token.may_be_year or token.entry.month is not None or token.kind is Kind.NAME


def _is_a_strange_request(message: Message, clause: Span, unknown: Span) -> bool:
    """A question, a request or a curt follow-up, of which nothing was made."""
    has_file = message.columns is not None
    is_used = any(each.is_spent and not each.means(Cue.BY, Cue.COMPARE) for each in clause)
    is_strange = unknown.strange or (has_file and clause.unspent.has(Cue.LATELY))
    if is_used or not is_strange or clause.has(Cue.THANKS, Cue.GREETING):
        return False
    is_curt = has_file and len(clause) <= FEW_WORDS and bool(message.earlier or message.options)
    return is_curt or message.is_a_question(clause) or clause.has(Cue.REQUEST, Cue.POSITIVE_CLASS, Cue.COLUMN)


def _is_a_quantity(number: Token, clause: Span) -> bool:
    """A year, "one" and the 3 of "3 classes" are background."""
    following = clause.after(number, 1)
    is_a_year = number.may_be_year and not following.has(Cue.CASES, *outcomes.CUES)
    return not (number.is_the_word_one or is_a_year or (number.is_count and following.has(Cue.UNIT)))


def _narrows(token: Token, clause: Span, unnamed: list[Token], *, has_file: bool) -> bool:
    """Whether the word picks or groups rows by something that the file does not have."""
    is_named_after = any(each in clause.after(token, 3) for each in unnamed)
    if token.means(Cue.BY) and not token.means(Cue.TO):
        return is_named_after
    if token.means(Cue.ONLY):
        return has_file and (any(each in clause.near(token, 3) for each in unnamed))
    is_a_time = any(map(_is_a_time_or_name, clause.after(token, 2)))
    if token.means(Cue.SINCE, Cue.AFTER, Cue.BEFORE, Cue.UNTIL):
        return has_file and is_a_time and not token.means(Cue.OF)
    return has_file and token.means(Cue.EXCEPT) and not token.means(Cue.NOT) and is_named_after


def _likeliest(message: Message, clause: Span, unknown: list[Token]) -> dict[str, str]:
    if noted := next((message.likeliest[each] for each in clause if each in message.likeliest), None):
        return noted
    if message.needs_a_file.intersection(clause):
        return {}
    numbers = [each for each in clause if each.is_number and _is_a_quantity(each, clause)]
    if len(numbers) == 1:
        return _for_a_number(message, numbers[0], clause)
    features = [each for each in message.columns or () if each.values and each.is_feature]
    if unknown and clause.has(Cue.BY) and (near := closest(unknown[0].text, [each.name for each in features])):
        return {"by": near}
    return {}


def _for_a_number(message: Message, number: Token, clause: Span) -> dict[str, str]:
    """Only where the clause is of that option's subject, or says nothing else."""
    if number.value <= 0:
        return {}
    is_bare = not clause.strange and not clause.metrics
    is_of_costs = clause.has(Cue.COST) or (number.kind is Kind.MULTIPLE and clause.has(Cue.WORSE, Cue.FN, Cue.FP))
    if is_of_costs and number.kind in (Kind.PLAIN, Kind.MULTIPLE):
        return {"cost": figure(number.value)}
    if number.kind is Kind.SHARE and number.value < 0.5:
        is_of_flags = outcomes.describe(clause).cells <= outcomes.FLAGGED
        return {} if is_of_flags else {"prevalence": percent(number.value)}
    if number.kind is Kind.SHARE and number.value < 1 and is_bare:
        return {"require": f"accuracy:{percent(number.value)}"}
    if message.has_scores and number.is_fraction:
        return {"threshold": figure(number.value)}
    is_of_room = clause.has(Cue.CASES, Cue.ACT, Cue.CAPACITY, Cue.TOP) or len(clause) <= FEW_WORDS
    return {"top": figure(number.value)} if message.has_scores and number.is_count and is_of_room else {}
