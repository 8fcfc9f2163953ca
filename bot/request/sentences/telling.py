"""What the messages of a conversation tell with no file and no four counts: a story, a test's rates, or claims."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from bot.errors import InputError, Question
from bot.request.counts import ORDER, not_four
from bot.request.sentences import shares, solving, story, talk
from bot.request.sentences.cues import Cue
from bot.request.sentences.message import Message, Share, percent
from bot.request.sentences.outcomes import EVERYTHING, NEGATIVES, POSITIVES, describe
from bot.request.sentences.phrasing import phrases
from bot.request.sentences.solving import Read, Solution
from bot.request.sentences.story import Fact
from bot.request.sentences.tokens import Span
from metrics import Counts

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
    facts = [fact for fact in story.facts_in(message) if fact.count is not None]
    has_size = any(fact.readings[0][0] in (EVERYTHING, POSITIVES, NEGATIVES) and not fact.is_bare for fact in facts)
    return len(facts) >= FEWEST_FACTS or (has_size and sum(not fact.is_bare for fact in facts) > 1)


def from_counts(messages: Sequence[Message]) -> Counts | None:
    """The counts, if the numbers of cases settle them with no help from percentages."""
    facts = [fact for fact in _facts(messages) if fact.share in (None, 1)]
    if len(facts) < FEWEST_FACTS:
        return None
    if all(fact.is_bare for fact in facts) or not (solution := solving.solve(facts)).counts:
        return None
    return _spent(messages, solution)


def with_rates(messages: Sequence[Message]) -> Counts | None:
    """Once the rates have been read. Raises for a story that is short of a fact."""
    facts = _facts(messages)
    counted = [fact for fact in facts if fact.count is not None and talk.has_digits(fact.number)]
    rates = [rate for message in messages for rate in message.rates]
    stated = {shares.COMPLEMENTS.get(rate.key, rate.key) for rate in rates}
    is_a_test = shares.are_of_a_test(rates)
    if not counted or (is_a_test and all(fact.readings[0][0] == EVERYTHING for fact in counted)):
        return None
    if not rates and all(fact.is_bare for fact in facts) and len(facts) <= solving.MOST_FACTS:
        if len(facts) == 1 and talk.topics(messages[-1].tokens):
            return None
        raise not_four(tuple(fact.number.text for fact in facts))
    reads = [_as_read(message, rate) for message in messages for rate in message.rates if rate.key in shares.CELLS]
    solution = None
    with suppress(*([InputError] if is_a_test or len(stated) < len(rates) else [])):
        solution = solving.solve(facts, reads)
    if solution and solution.counts:
        for message in messages:
            message.rates = [rate for rate in message.rates if rate.key not in shares.CELLS]
        return _spent(messages, solution)
    if solution is None or is_a_test or (rates and len(counted) < 2):
        return None
    raise Question(_QUESTIONS[solution.missing], option=solution.missing, choices=[])


def as_a_test(messages: Sequence[Message]) -> dict[str, str]:
    """The options of a test known by its two rates, or none. Rates that play no part are left to be quoted."""
    found: dict[str, set[float]] = {}
    rates = [rate for message in messages for rate in message.rates]
    for rate in rates:
        value = 1 - rate.value if rate.key in shares.COMPLEMENTS else rate.value
        found.setdefault(shares.COMPLEMENTS.get(rate.key, rate.key), set()).add(round(value, 9))
    names = {"recall": "sensitivity", "specificity": "specificity", "prevalence": "prevalence"}
    if not shares.are_of_a_test(rates):
        return {}
    if twice := next((name for key, name in names.items() if len(found.get(key, ())) > 1), None):
        raise InputError("option_twice" if twice == "prevalence" else "rates_twice", name=twice)
    for token in (
        each for rate in rates if shares.COMPLEMENTS.get(rate.key, rate.key) not in names for each in rate.used
    ):
        token.is_spent = False
    return {name: percent(min(found[key])) for key, name in names.items() if key in found}


def corrected(message: Message, counts: Counts) -> Counts:
    """As in "sorry, FP is 12", which follows four counts."""
    changed: dict[str, int] = {}
    for clause in message.tokens.clauses:
        for phrase in phrases(clause, [each for each in clause.numbers if each.is_count]):
            names = Span(each for each in phrase.words if each.means(Cue.TP, Cue.FP, Cue.FN, Cue.TN))
            is_replaced = clause.before(phrase.number, 1).has(Cue.NOT, Cue.INSTEAD)
            if changed and is_replaced:
                phrase.words.spend()
            elif len(names) == 1 and not (phrase.out_of or is_replaced or clause.has(Cue.AT_MOST, Cue.COST, Cue.LIST)):
                changed[min(describe(names).cells)] = int(phrase.number.value)
                phrase.words.spend()
    cells = {cell: changed.get(cell, getattr(counts, cell)) for cell in ORDER}
    if not any(cells.values()):
        raise InputError("all_zero")
    return Counts(**cells)


def _facts(messages: Sequence[Message]) -> list[Fact]:
    """A bare number in a later message is the answer to what was asked."""
    facts: list[Fact] = []
    for message in messages:
        new = story.facts_in(message)
        if facts and len(new) == 1 and new[0].is_bare and not (so_far := solving.solve(facts)).counts:
            new = [replace(new[0], readings=[(solving.ASKED[so_far.missing], 0)], is_bare=False, is_new_subject=True)]
        facts += new
    return facts


def _as_read(message: Message, rate: Share) -> Read:
    fact = Fact(message.quote(rate.used), rate.used[0], rate.used, [], share=rate.value)
    return Read(fact, *shares.CELLS[rate.key])


def _spent(messages: Sequence[Message], solution: Solution) -> Counts | None:
    for read in (each for each in solution.reads if each.cells):
        read.fact.words.spend()
    messages[-1].is_rounded = solution.is_rounded
    messages[-1].guessed = solution.doubt.quote if solution.doubt else None
    return solution.counts
