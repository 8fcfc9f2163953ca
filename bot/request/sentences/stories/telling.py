"""What the messages of a conversation tell with no file and no four counts: a story, a test's rates, or claims."""

from collections.abc import Sequence

from bot.errors import InputError, Question
from bot.request.counts import ORDER, not_four
from bot.request.sentences import shares, talk
from bot.request.sentences.cues import CELL_NAMES, Cue
from bot.request.sentences.message import Message, Share, percent
from bot.request.sentences.outcomes import EVERYTHING, NEGATIVES, POSITIVES, SHARES, describe
from bot.request.sentences.phrasing import Phrase, phrases
from bot.request.sentences.stories import solving
from bot.request.sentences.stories.facts import Fact, told_in
from bot.request.sentences.stories.scopes import Read
from bot.request.sentences.stories.solving import Solution
from bot.request.sentences.tokens import Span, Token
from metrics import Counts
from metrics.records import replace

FEWEST_FACTS = 4
_QUESTIONS = {
    "positives": "missing_positives",
    "tp": "missing_tp",
    "fn": "missing_fn",
    "fp": "missing_fp",
    "tn": "missing_tn",
    "total": "missing_total",
}


def is_a_story(message: Message) -> bool:
    """Whether it tells of cases of its own, as "we tested 500 and it flagged 60" does and "FP is 12, FN 3" does not."""
    facts = [fact for fact in told_in(message) if fact.count is not None and not fact.is_denial]
    has_size = any(fact.likeliest in (EVERYTHING, POSITIVES, NEGATIVES) and not fact.is_bare for fact in facts)
    is_a_result = any(fact.whole and fact.likeliest != POSITIVES for fact in facts)  # unlike the base rate "1 of 200"
    statements = {fact.quote for fact in facts if not fact.is_bare or fact.likeliest == EVERYTHING}
    return len(facts) >= FEWEST_FACTS or is_a_result or (has_size and len(statements) > 1)


def from_counts(messages: Sequence[Message]) -> Counts | None:
    """The counts, if the numbers of cases settle them with no help from percentages."""
    facts = [fact for fact in _facts(messages) if fact.share in (None, 1)]
    if len(facts) < FEWEST_FACTS:
        return None
    if all(fact.is_bare for fact in facts) or not (solution := solving.solve(facts)).counts:
        return None
    return _spent(messages, solution)


def with_rates(messages: Sequence[Message]) -> Counts | None:
    """Once the rates have been read. None leaves them as a test's or as claims, and a story short of a fact raises."""
    facts, rates = _facts(messages), _rates(messages)
    counted = [fact for fact in facts if fact.count is not None and fact.number.has_digits]
    is_a_test = shares.are_of_a_test(rates)
    # With only a size beside them, a test's rates are of the people that it will be used on.
    if not counted or (is_a_test and all(fact.likeliest == EVERYTHING for fact in counted)):
        return None
    if not rates and all(fact.is_bare for fact in facts):
        _refuse_bare_numbers(facts, messages[-1])
        return None
    solution = _solved(messages, facts)
    if solution and solution.counts:
        return _spent(messages, solution)
    if solution is None or is_a_test or (rates and len(counted) < 2):
        return None
    raise Question(_QUESTIONS[solution.missing], option=solution.missing, choices=[])


def as_a_test(messages: Sequence[Message]) -> dict[str, str]:
    """The options of a test known by its two rates, or none. Rates that play no part are left to be quoted."""
    rates = [each.as_a_floor for each in _rates(messages)]
    if not shares.are_of_a_test(rates):
        return {}
    found: dict[str, str] = {}
    for rate in rates:
        if (name := shares.OF_A_TEST.get(rate.key)) is None:
            for token in rate.used:
                token.is_spent = False
        elif found.setdefault(name, percent(rate.value)) != percent(rate.value):
            raise InputError("option_twice" if name == "prevalence" else "rates_twice", name=name)
    return found


def corrected(message: Message, counts: Counts) -> Counts:
    """A number beside one cell's name replaces that count. In "FP is 12, not 8" the 8 is the old one."""
    changed: dict[str, int] = {}
    for clause in message.tokens.clauses:
        for phrase in phrases(clause, [each for each in clause.numbers if each.is_count]):
            names = phrase.words.only(*CELL_NAMES)
            is_replaced = clause.before(phrase.number, 1).has(Cue.NOT, Cue.INSTEAD)
            if changed and is_replaced:
                _spend(phrase.words, [phrase.number])
            elif len(names) == 1 and not is_replaced and _is_a_new_count(phrase, clause):
                changed[min(describe(names).cells)] = int(phrase.number.value)
                _spend(phrase.words, [phrase.number])
    cells = {cell: changed.get(cell, getattr(counts, cell)) for cell in ORDER}
    if not any(cells.values()):
        raise InputError("all_zero")
    return Counts(**cells)


def _is_a_new_count(phrase: Phrase, clause: Span) -> bool:
    """And no share, limit, price or change to a count, nor beside an unknown word that may make it one."""
    is_another_figure = clause.has(Cue.AT_MOST, Cue.AT_LEAST, Cue.BELOW, Cue.ABOVE, Cue.COST, Cue.LIST, Cue.FURTHER)
    return not (phrase.out_of or is_another_figure or phrase.words.before(phrase.number, 1).strange)


def _facts(messages: Sequence[Message]) -> list[Fact]:
    """A bare number in a later message is the answer to what was asked."""
    facts: list[Fact] = []
    for message in messages:
        new = told_in(message)
        if facts and len(new) == 1 and new[0].is_bare and not (so_far := solving.solve(facts)).counts:
            new = [replace(new[0], readings=[(solving.ASKED[so_far.missing], 0)], is_bare=False, is_new_subject=True)]
        facts += new
    return facts


def _rates(messages: Sequence[Message]) -> list[Share]:
    return [rate for message in messages for rate in message.rates]


def _refuse_bare_numbers(facts: Sequence[Fact], last: Message) -> None:
    """But one number beside a question about a metric is only background."""
    if len(facts) > solving.MOST_FACTS:
        raise InputError("counts_in_prose")
    if len(facts) > 1 or not talk.topics(last.tokens):
        raise not_four(tuple(fact.number.text for fact in facts))


def _solved(messages: Sequence[Message], facts: Sequence[Fact]) -> Solution | None:
    """None if they do not add up, and the rates make sense alone: as a test's, or as several models'."""
    reads = [
        Read(Fact(message.quote(rate.used), rate.used[0], rate.used, [], share=rate.value), *SHARES[rate.key])
        for message in messages
        for rate in message.rates
        if rate.key in SHARES
    ]
    try:
        return solving.solve(facts, reads)
    except InputError:
        rates = _rates(messages)
        if shares.are_of_a_test(rates) or len({rate.as_a_floor.key for rate in rates}) < len(rates):
            return None
        raise


def _spend(words: Span, used: Sequence[Token]) -> None:
    """Any other number among the words is still to be accounted for."""
    Span(each for each in words if not each.is_number or each in used).spend()


def _spent(messages: Sequence[Message], solution: Solution) -> Counts | None:
    for read in (each for each in solution.reads if each.cells):
        _spend(read.fact.words, [each for each in read.fact.words if each.is_count or each is read.fact.number])
    messages[-1].is_rounded = solution.is_rounded
    return solution.counts
