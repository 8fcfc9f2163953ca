"""The clauses that asked for something and came to nothing. Politeness and background are not among them."""

from collections.abc import Collection, Iterator

from bot.request.sentences import likeliest, outcomes
from bot.request.sentences.cues import CELL_NAMES, Cue
from bot.request.sentences.message import Message
from bot.request.sentences.tokens import Kind, Span, Token
from metrics.records import Struct

FEW_WORDS = 3
MOST_IN_THE_BACKGROUND = 100
_ALWAYS_ASK = (Cue.CUT, Cue.TREND, Cue.WEAK_SPOT, Cue.START_OVER, Cue.CHART, Cue.ERRAND, Cue.REPORT, Cue.SWAP)
_ASK_OF_A_FILE = (Cue.WEIGHT, Cue.TOP, Cue.NO_WORSE)
_ANSWERED_BY_ANY_REPLY = (Cue.WHICH_METRIC, Cue.HOW_MANY, Cue.COMPARE, Cue.CORRECTION)
_IN_A_TIME = (Cue.LATELY, Cue.UNIT, Cue.FILLER, Cue.IN_EVERY, Cue.OF, Cue.SINCE, Cue.ONLY, Cue.REQUEST, Cue.AND)


class Leftover(Struct, frozen=True):
    quote: str
    likeliest: dict[str, str]  # options, if any suggest themselves


class _Clause(Struct, frozen=True):
    message: Message
    words: Span
    left: Span  # those of them that are unspent
    unexplained: Span  # those of these that do not help to name a use

    @property
    def unknown(self) -> Span:
        return Span(each for each in self.unexplained if not each.is_known)

    @property
    def has_file(self) -> bool:
        return self.message.columns is not None


def find(message: Message, use_words: Collection[str]) -> Iterator[Leftover]:
    """What is quoted is spent, so that it is not taken for the name of a use as well."""
    is_idle = _is_idle(message)
    for words in message.tokens.clauses:
        unexplained = Span(each for each in words.unspent if not _names_a_use(each, use_words))
        clause = _Clause(message, words, words.unspent, unexplained)
        if is_idle or any(asks(clause) for asks in _SIGNS_OF_ASKING):
            meant = likeliest.options(message, words, _quantities(words), clause.unknown)
            words.spend()
            yield Leftover(message.quote(words.without_its_and), meant)
        else:
            yield from (Leftover(message.quote(each), {}) for each in message.passed_over if each[0] in words)


def _is_idle(message: Message) -> bool:
    """A follow-up that changes nothing would get the same reply again, so all of it is quoted."""
    changes = message.options or message.typed.keys() - {"lang"} or not message.tokens.is_untouched
    is_answered = message.tokens.metrics or message.tokens.has(*_ANSWERED_BY_ANY_REPLY)
    return message.is_a_follow_up and not (changes or is_answered)


def _has_a_quantity(clause: _Clause) -> bool:
    return any(not each.is_spent for each in _quantities(clause.words))


def _has_an_asking_word(clause: _Clause) -> bool:
    return clause.left.has(*_ALWAYS_ASK) or (clause.has_file and clause.left.has(*_ASK_OF_A_FILE))


def _needs_a_file(clause: _Clause) -> bool:
    return not clause.message.needs_a_file.isdisjoint(clause.words)


def _is_doubted_by_a_reader(clause: _Clause) -> bool:
    return any(each in clause.message.likeliest for each in clause.unexplained)


def _speaks_of_rows(clause: _Clause) -> bool:
    """It names a kind of case that the file does not have, as "premium customers" does, or the positive class."""
    is_of_a_kind = any(clause.words.after(each, 1).has(Cue.CASES) for each in clause.unknown.strange)
    is_of_the_class = clause.words.only(Cue.POSITIVE_CLASS).has(Cue.REAL_CASE)
    return clause.has_file and clause.words.is_untouched and (is_of_a_kind or is_of_the_class)


def _speaks_of_mistakes(clause: _Clause) -> bool:
    """It wishes for, weighs, times or corrects one kind of mistake. A question about one is answered anyway."""
    words = clause.words
    if not words.is_untouched or words.has(Cue.HOW_MANY):
        return False
    if not (words.numbers or words.has(Cue.WISH, Cue.COST, Cue.CORRECTION)):
        return False
    return words.has(Cue.FN, Cue.FP) or outcomes.describe(words).cells in (outcomes.FN, outcomes.FP)


def _places_a_count(clause: _Clause) -> bool:
    """It says where a cell stands among counts that were read in the usual order: "TN first"."""
    has_a_place = clause.left.has(Cue.BEFORE, Cue.AFTER, Cue.TOP, Cue.ORDER, Cue.EARLIER, Cue.ROW)
    return has_a_place and clause.left.has(*CELL_NAMES) and not clause.has_file


def _speaks_of_a_time(clause: _Clause) -> bool:
    """The file has dates, and the clause names a month, or says little else than "last week"."""
    if not any(column.is_time for column in clause.message.columns or ()):
        return False
    has_a_month = any(each.entry.month and not each.means(Cue.FILLER) for each in clause.left)
    is_only_a_time = all(each.is_number or each.means(*_IN_A_TIME) for each in clause.words)
    return has_a_month or (clause.left.has(Cue.LATELY) and is_only_a_time)


def _picks_rows(clause: _Clause) -> bool:
    """A word such as "by" or "only" stands beside a name that the file does not have."""
    known_names = [each for each in clause.left if _is_a_time_or_name(each) or each.means(Cue.TOTAL, Cue.LATELY)]
    names = {each for each in (*clause.unknown, *known_names) if not each.means(Cue.FILLER)}
    names.update(clause.left.only(Cue.TRAINING))
    return any(_picks(word, names, clause) for word in clause.left)


def _picks(word: Token, names: set[Token], clause: _Clause) -> bool:
    words = clause.words
    if word.means(Cue.BY) and not word.means(Cue.TO):
        return not names.isdisjoint(words.after(word, 3))
    if not clause.has_file:  # beside counts, the others say how those were got
        return False
    if word.means(Cue.ONLY):
        # Known words can name a kind of case too, as in "staff only".
        near = words.near(word, 3)
        is_a_kind = words.is_untouched and len(words) <= 2 * FEW_WORDS and near.has(Cue.CASES)
        return is_a_kind or not names.isdisjoint(near)
    if word.means(Cue.SINCE, Cue.AFTER, Cue.BEFORE, Cue.UNTIL):
        return not word.means(Cue.OF) and any(map(_is_a_time_or_name, words.after(word, 2)))
    return word.means(Cue.EXCEPT) and not word.means(Cue.NOT) and not names.isdisjoint(words.after(word, 3))


def _is_a_strange_request(clause: _Clause) -> bool:
    """A question, a request or a curt addition that has an unknown word, and of which nothing was made."""
    message, words = clause.message, clause.words
    is_used = any(each.is_spent and not each.means(Cue.BY, Cue.COMPARE) for each in words)
    is_strange = clause.unknown.strange or (clause.has_file and clause.left.has(Cue.LATELY))
    if is_used or not is_strange or words.has(Cue.THANKS, Cue.GREETING):
        return False
    is_curt = clause.has_file and len(words) <= FEW_WORDS and bool(message.earlier or message.options)
    return is_curt or message.is_a_question(words) or words.has(Cue.REQUEST, Cue.POSITIVE_CLASS, Cue.COLUMN)


# A clause is quoted if it shows any one of these.
_SIGNS_OF_ASKING = (
    _has_a_quantity,
    _has_an_asking_word,
    _needs_a_file,
    _is_doubted_by_a_reader,
    _speaks_of_rows,
    _speaks_of_mistakes,
    _places_a_count,
    _speaks_of_a_time,
    _picks_rows,
    _is_a_strange_request,
)


def _quantities(clause: Span) -> list[Token]:
    return [each for each in clause if each.is_number and not _is_background(each, clause)]


def _is_background(number: Token, clause: Span) -> bool:
    """A year, the word "one", and a few of something other than cases: "3 classes", but not "every 3 months"."""
    following = clause.after(number, 1)
    is_a_year = number.may_be_year and not following.has(Cue.CASES, *outcomes.CUES)
    units = following if number.value == 1 else following.unspent
    is_a_few = number.is_count and number.value <= MOST_IN_THE_BACKGROUND and units.has(Cue.UNIT)
    return number.is_the_word_one or is_a_year or is_a_few


def _is_a_time_or_name(token: Token) -> bool:
    return token.may_be_year or token.entry.month is not None or token.kind is Kind.NAME


def _names_a_use(token: Token, use_words: Collection[str]) -> bool:
    return any(form in use_words for form in token.forms) or all(word in use_words for word in token.text.split())
