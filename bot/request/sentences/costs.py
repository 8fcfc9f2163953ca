"""What each mistake costs: as prices, as a multiple, as a trade, or only as which is worse."""

from bot.request.sentences import outcomes
from bot.request.sentences.cues import Cue
from bot.request.sentences.message import Message, figure
from bot.request.sentences.outcomes import FN, FP, WRONG, Cells, describe
from bot.request.sentences.phrasing import Phrase, phrases
from bot.request.sentences.tokens import Kind, Span, Token

_USED = (
    Cue.COST,
    Cue.WORSE,
    Cue.MILDER,
    Cue.EQUAL,
    Cue.PREFER,
    Cue.BY,
    Cue.ONLY,
    Cue.POOR,
    Cue.FOCUS,
    Cue.WEAK_SPOT,
    Cue.EXCEPT,
    *outcomes.CUES,
)
Prices = dict[Cells, float]


def read(message: Message) -> None:
    """The first way of reading that prices both mistakes wins."""
    tokens = message.tokens
    ways = [_as_ratio, _as_prices, _as_trade, _as_multiple]
    if message.has_results:  # without them, two numbers of mistakes are a story
        ways += [_as_one_against_many, _as_equal]
    for way in ways:
        prices, used = way(tokens)
        if prices.keys() == {FN, FP} and min(prices.values()) > 0:
            if message.set("cost", f"{figure(prices[FN])}:{figure(prices[FP])}", *used):
                _spend_around(tokens, used, prices)
            return
    if not any(number.kind in (Kind.MONEY, Kind.MULTIPLE) for number in tokens.numbers):
        _read_which_is_worse(message)


def _spend_around(tokens: Span, used: list[Token], prices: Prices) -> None:
    for token in used:
        tokens.clause_of(token).spend(*_USED)
    restated = [each for each in tokens.numbers if each.is_count and each.value in prices.values()]
    if len(restated) == 2:  # "that is, 3 to 1"
        Span(restated).spend()
    tokens.spend(Cue.COST, Cue.WORSE, Cue.FN, Cue.FP)


def _as_ratio(tokens: Span) -> tuple[Prices, list[Token]]:
    """Two figures, one of them 1, of which the first is the first-named mistake's: "weigh misses 5 to 1"."""
    for clause in tokens.clauses:
        if len(clause.numbers) != 2 or not clause.has(Cue.COST, Cue.WORSE, Cue.RATIO):
            continue
        first, second = clause.numbers
        between, named = clause.before(second).after(first), clause.find(Cue.FN, Cue.FP)
        is_a_ratio = len(between) <= 1 and all(each.means(Cue.TO, Cue.IN_EVERY, Cue.VERSUS) for each in between)
        if is_a_ratio and named and 1 in (first.value, second.value) and first.kind is second.kind is Kind.PLAIN:
            mistake = FN if named.means(Cue.FN) else FP
            return {mistake: first.value, WRONG - mistake: second.value}, [first, second]
    return {}, []


def _as_prices(tokens: Span) -> tuple[Prices, list[Token]]:
    """An amount for each mistake: "each false alarm costs $20, and a miss $500"."""
    found = [phrase for sentence in tokens.sentences for phrase in _amounts(sentence)]
    if len({each.entry.period for phrase in found for each in phrase.words.after(phrase.number, 2).periods}) > 1:
        return {}, []  # a price for each month and one for each day are not in one unit
    mistakes = _priced_mistakes(found, tokens)
    prices, numbers = Prices(), []
    for phrase, mistake in zip(found, mistakes, strict=True):
        if mistake and prices.setdefault(mistake, phrase.number.value) == phrase.number.value:
            numbers += [phrase.number, *(each for each in phrase.words.numbers if each.value == 1)]
    return prices, numbers


def _amounts(sentence: Span) -> list[Phrase]:
    """Money, and in a sentence about costs any plain number that is no count of mistakes."""
    is_priced = sentence.has(Cue.COST) or any(each.kind is Kind.MONEY for each in sentence)
    found: list[Phrase] = []
    for clause in sentence.clauses:
        amounts = [
            each
            for each in clause.numbers
            if each.kind is Kind.MONEY or (is_priced and each.kind is Kind.PLAIN and not _counts_mistakes(each, clause))
        ]
        found += phrases(clause, amounts)
    return found


def _priced_mistakes(found: list[Phrase], tokens: Span) -> list[Cells | None]:
    """Of two prices, the one that names no mistake is the other mistake's, if it speaks of a mistake at all."""
    mistakes = [_mistake(each.words) or _mistake(_clause_before(tokens, each.number)) for each in found]
    if len(found) == 2 and mistakes.count(None) == 1:
        at, known = mistakes.index(None), next(filter(None, mistakes))
        is_of_a_mistake = found[at].words.has(Cue.WRONG, Cue.FLAG, Cue.ACT, Cue.REAL_CASE, Cue.OTHER_CASE, Cue.NOT)
        mistakes[at] = WRONG - known if is_of_a_mistake else None
    return mistakes


def _counts_mistakes(number: Token, clause: Span) -> bool:
    """A 1 beside another number counts a mistake and is no price. So does the 5 of "as much as 5 false alarms"."""
    is_only_one = number.value == 1 and len(clause.numbers) > 1
    return is_only_one or (clause.has(Cue.EQUAL) and bool(_mistake(clause.after(number, 3))))


def _as_multiple(tokens: Span) -> tuple[Prices, list[Token]]:
    """The only multiple, which is the price of the mistake that it is said of: "a miss is 5 times worse"."""
    multiples = [each for each in tokens.numbers if _is_a_multiple(each, tokens)]
    if len(multiples) != 1:
        return {}, []
    (times,) = multiples
    sentence = tokens.sentence_of(times)
    before = Span(token for token in sentence.before(times) if token.clause >= times.clause - 1)
    worse = _worse(sentence.clause_of(times).before(times), sentence.after(times)) or _worse(before, Span())
    after = sentence.after(times)
    is_against_a_mistake = after.has(Cue.FN, Cue.FP, Cue.WRONG) and _mistake(after)
    is_weighed = sentence.has(Cue.WORSE, Cue.MILDER, Cue.COST, Cue.EQUAL) or is_against_a_mistake
    if worse is None or not is_weighed:  # "the alarm rang 40 times" is a count
        return {}, []
    worse = WRONG - worse if sentence.has(Cue.MILDER) else worse
    ones = [each for each in sentence.numbers if each.value == 1 and each.is_count]
    if 0 < times.value < 1:  # "half as bad" is 1 to 2
        return {worse: 1.0, WRONG - worse: round(1 / times.value, 2)}, [times, *ones]
    return {worse: times.value, WRONG - worse: 1.0}, [times, *ones]


def _is_a_multiple(number: Token, tokens: Span) -> bool:
    """A share is one too before "as": "a third as bad"."""
    is_a_part = number.kind is Kind.SHARE and tokens.after(number, 1).has(Cue.EQUAL, Cue.AS)
    return is_a_part or (number.kind is Kind.MULTIPLE and number.value != 1)


def _worse(before: Span, after: Span) -> Cells | None:
    """The mistake before "than", or else the other one than the mistake after it."""
    than = after.find(Cue.THAN)
    if than is None and before.has(Cue.THAN) and _mistake(after):  # "compared to a miss, ..." has it the other way
        return _mistake(after)
    if than:
        first, second = _mistake(before) or _mistake(after.before(than)), _mistake(after.after(than))
    elif first := _mistake(before):
        second = _mistake(after)
    else:
        first, second = _mistake(after), None
    if first and first == second:
        return None
    return first or (WRONG - second if second else None)


def _as_trade(tokens: Span) -> tuple[Prices, list[Token]]:
    """Each mistake costs as much as there are of the other: "one miss is worth 5 false alarms" is 5 to 1."""
    for span in (*tokens.clauses, *tokens.sentences):
        numbers = [each for each in span.numbers if each.kind in (Kind.PLAIN, Kind.MULTIPLE)]
        if span.has(Cue.EQUAL, Cue.PREFER) and not span.has(Cue.BOTH) and len(numbers) in (1, 2):
            for link in span.only(Cue.EQUAL, Cue.THAN):
                if prices := _traded(span, link, numbers):
                    return prices, numbers
    return {}, []


def _traded(span: Span, link: Token, numbers: list[Token]) -> Prices:
    sides = span.before(link), span.after(link)
    # "5 times as bad as" is no trade, where "rather wrong 5 times than" is.
    if any(each.kind is Kind.MULTIPLE and each in sides[0] for each in numbers) and not span.has(Cue.PREFER):
        return {}
    first, second = map(_mistake, sides)
    left, right = ([each.value for each in numbers if each in side] or [1.0] for side in sides)
    is_one_each = len(left) == len(right) and 1 in (*left, *right)
    return {first: right[0], second: left[0]} if first and second and is_one_each else {}


def _as_one_against_many(tokens: Span) -> tuple[Prices, list[Token]]:
    """Whatever the verb, "one false alarm ... five misses" in one breath is a trade."""
    for clause in (each for each in tokens.clauses if len(each.numbers) == 2):
        numbers = clause.numbers
        mistakes = [_mistake(clause.after(each, 2)) for each in numbers]
        is_one_spelt_out = any(each.is_the_word_one for each in numbers)
        if mistakes[0] and mistakes[1] and is_one_spelt_out and all(each.is_count for each in numbers):
            return {mistakes[0]: numbers[1].value, mistakes[1]: numbers[0].value}, numbers
    return {}, []


def _as_equal(tokens: Span) -> tuple[Prices, list[Token]]:
    """Both mistakes are named, and said to be as bad as each other."""
    for sentence in tokens.sentences:
        word = sentence.find(Cue.ALIKE)
        if word is None:
            continue
        names_both = any(sentence.has(a) and sentence.has(b) for a, b in ((Cue.FN, Cue.FP), (Cue.BOTH, Cue.WRONG)))
        is_weighed = sentence.has(Cue.COST, Cue.WORSE) or word.is_a_phrase
        if names_both and is_weighed and not (sentence.numbers or sentence.has(Cue.NOT)):
            return {FN: 1.0, FP: 1.0}, [word]
    return {}, []


def _read_which_is_worse(message: Message) -> None:
    """With no figure it is no cost, and only chooses the lead."""
    for clause in message.tokens.clauses:
        word = clause.find(Cue.WORSE, Cue.MILDER)
        if not word or clause.has(Cue.WHERE, Cue.TREND, Cue.LIST, Cue.BY) or any(each.is_number for each in clause):
            continue
        if worse := _worse(clause.before(word), clause.after(word)):
            is_turned = clause.has(Cue.MILDER) or clause.before(word, 2).has(Cue.NOT)
            message.worse = "fn" if (worse == FN) != is_turned else "fp"
            clause.spend(*_USED)


def _mistake(span: Span) -> Cells | None:
    """Costs are only ever of mistakes, so flagging is a false alarm and letting through a miss, if no more is said."""
    named = [token for token in span if token.means(Cue.FN, Cue.FP)]
    if len({token.means(Cue.FN) for token in named}) == 1:
        return FN if named[0].means(Cue.FN) else FP
    if span.has(Cue.WRONG) and span.has(Cue.FLAG):
        return FP
    described = describe(Span(token for token in span if not _is_only_a_cost(token, span)))
    if span.has(Cue.COST) and described.cells == outcomes.TP:  # to lose a dropout is to miss one
        return FN
    found = described.cells & WRONG
    return found if described and len(found) == 1 else None


def _is_only_a_cost(word: Token, span: Span) -> bool:
    """A verb such as "lose" is about cases only if a class follows it: "lose a real email", but "lose $5"."""
    return word.means(Cue.COST) and not span.after(word, 3).has(Cue.OTHER_CASE, Cue.REAL_CASE)


def _clause_before(tokens: Span, number: Token) -> Span:
    """It may name the mistake, if it has no price of its own: "if we miss one, it costs $500"."""
    before = tokens.clause_before(number)
    return Span() if any(each.kind is Kind.MONEY for each in before) else before
