"""The quantities that a story states, each with its words. "None", "all" and "the rest" are among them."""

from collections.abc import Iterator
from itertools import pairwise

from bot.request.sentences import outcomes
from bot.request.sentences.cues import CELL_NAMES, Cue
from bot.request.sentences.lexicon import Entry
from bot.request.sentences.outcomes import FN, FP, NEGATIVES, POSITIVES, describe
from bot.request.sentences.phrasing import Phrase, phrases
from bot.request.sentences.stories import parallels
from bot.request.sentences.tokens import Kind, Span, Token


def stated_in(tokens: Span) -> Iterator[tuple[Phrase, Span]]:
    """Each with any clause that leads up to it, as "of those flagged" does to "9 were users"."""
    _learn_class_word(tokens)
    _count_none_as_zero(tokens)
    lead_in = Span()
    for clause in parallels.completed(_statements(tokens)):
        quantities = [each for each in clause.unspent if _is_cases(each, clause) or _stands_for_a_number(each, clause)]
        for phrase in phrases(clause, quantities):
            yield phrase, lead_in.sentence_of(phrase.number)
            lead_in = Span()
        is_a_lead_in = not quantities and clause.without_its_and[0].means(Cue.OF, Cue.THEM, Cue.OPENER)
        lead_in = clause if is_a_lead_in else Span()


def _learn_class_word(tokens: Span) -> None:
    """A strange word that recurs, once after "predicted" or "really", is the class that is looked for."""
    strange = tokens.strange
    said = {each.text for each in strange if tokens.clause_of(each).before(each, 2).has(Cue.SAYS, Cue.REALLY, Cue.AS)}
    recurring = [word for word in said if sum(word in each.forms for each in strange) > 1]
    if len(recurring) == 1:
        for token in (each for each in strange if recurring[0] in each.forms):
            token.entry, token.is_known = Entry({Cue.REAL_CASE}), True


def _count_none_as_zero(tokens: Span) -> None:
    """Before a whole, "none" is a count like any other: "nobody was flagged among the 310"."""
    for token in (each for each in tokens.unspent if each.means(Cue.NONE) and not each.means(Cue.NOT)):
        after = tokens.clause_of(token).after(token, 7)
        if after.numbers and after.before(after.numbers[0], 2).has(Cue.OF):
            token.kind = Kind.PLAIN


def _statements(tokens: Span) -> list[Span]:
    """The clauses, each with any that narrows its number to one cell: "10 were flagged but were clean"."""
    statements: list[Span] = []
    for clause, following in pairwise([*tokens.clauses, Span()]):
        if statements and _completes(statements[-1], clause) and not _leads_up_to(clause, following):
            statements[-1] = Span((*statements[-1], *clause))
        else:
            statements.append(clause)
    return statements


def _completes(first: Span, second: Span) -> bool:
    if len(first.numbers) != 1 or second.numbers or first[0].sentence != second[0].sentence:
        return False
    is_a_statement = second.has(Cue.AND, Cue.DID, Cue.RELATIVE, Cue.OPENER, Cue.NOT, Cue.REALLY, Cue.SAYS)
    if not is_a_statement and describe(second).cells in (POSITIVES, NEGATIVES):
        return False  # a class's name alone, as in "cleared 3, for dropout", names the use
    sizes = len(describe(first).cells), len(describe(Span((*first, *second))).cells)
    return sizes == (2, 1) and not second.has(Cue.REST, Cue.NONE, Cue.ALL)


def _leads_up_to(clause: Span, following: Span) -> bool:
    """Whether it opens the words about the next number, as in "those who left but were not flagged: 10"."""
    ends_in_its_number = bool(following) and following[0].means(Cue.AND) and following[-1].is_number
    return clause.without_its_and[0].means(Cue.RELATIVE) and ends_in_its_number


def _is_cases(number: Token, clause: Span) -> bool:
    """Whether a number counts cases that were scored, and is no price, year or length of time."""
    if not (number.is_count or number.kind in (Kind.SHARE, Kind.MULTIPLE)):
        return False
    is_period = clause.after(number, 1).has(Cue.UNIT) and not clause.after(number, 2).has(*outcomes.CUES)
    is_for_training = clause.before(number, 1).has(Cue.TRAINING) or (
        len(clause.numbers) == 1 and clause.after(number, 2).has(Cue.TRAINING)
    )
    return not (is_period or is_for_training or _is_a_year(number, clause))


def _is_a_year(number: Token, clause: Span) -> bool:
    """By the word before it, or since it counts nothing."""
    if not number.may_be_year:
        return False
    before = clause.before(number, 1)
    if before.has(Cue.NAME, Cue.UNIT, Cue.IN_EVERY, Cue.SINCE) and not before.has(Cue.OF):
        return True
    counts_nothing = not (clause.after(number) or clause.has(*outcomes.CUES, Cue.TOTAL))
    return counts_nothing or any(each.entry.month for each in before)


def _stands_for_a_number(word: Token, clause: Span) -> bool:
    if not word.means(Cue.NONE, Cue.NOT, Cue.REST, Cue.ALL):
        return False
    if any(each.is_number for each in clause.after(word, 2)):  # all 50, the rest (900)
        return False
    is_the_only_quantity = bool(describe(clause)) and not clause.numbers
    if word.means(Cue.NONE):
        return clause.after(word, 1).has(*CELL_NAMES) or is_the_only_quantity
    if word.means(Cue.NOT):
        return not clause.numbers and _denies_any_mistake(word, clause)
    if word.means(Cue.REST):
        names_another_cell = clause.after(word, 1).has(*CELL_NAMES) and clause.before(word, 1).has(*CELL_NAMES)
        return bool(describe(clause.after(word))) and (names_another_cell or not clause.before(word, 2).numbers)
    return is_the_only_quantity


def _denies_any_mistake(word: Token, clause: Span) -> bool:
    """It says that there was no mistake of one kind, and is no wish for that: "it did not miss any"."""
    is_absolute = clause.has(Cue.ANY) or clause.after(word, 2).has(Cue.FN, Cue.FP)
    return is_absolute and describe(clause.after(word)).cells in (FN, FP) and not clause.has(Cue.WISH)
