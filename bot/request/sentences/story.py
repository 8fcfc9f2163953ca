"""The facts of a story about counts, each with the ways it can be read, the likeliest first."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.request.sentences import outcomes, shares, talk
from bot.request.sentences.cues import Cue
from bot.request.sentences.lexicon import Entry
from bot.request.sentences.message import Message
from bot.request.sentences.outcomes import (
    CLEARED,
    EVERYTHING,
    FLAGGED,
    FN,
    FP,
    NEGATIVES,
    POSITIVES,
    TN,
    TP,
    WRONG,
    Cells,
    Description,
    describe,
)
from bot.request.sentences.phrasing import Phrase, phrases, whole_and_part
from bot.request.sentences.tokens import Kind, Span, Token

Readings = list[tuple[Cells, int]]  # each with a penalty for being less likely
SKIPPED: Cells = frozenset()


@dataclass(frozen=True, eq=False)
class Fact:
    quote: str
    number: Token
    words: Span
    readings: Readings
    count: int | None = None  # with neither a count nor a share, it is "the rest"
    share: float | None = None
    whole: "Fact | None" = None  # the 50 of "45 of 50"
    share_of: Cells | None = None  # where the words themselves say, as "caught 90%" does
    is_of_them: bool = False  # it is a part of what was said just before
    is_denial: bool = False  # "and 5 were not"
    sets_scope: bool = False  # "of the 50 users, ...", which holds to the end of the sentence
    is_new_subject: bool = False
    is_vague: bool = False  # "8 were really letters": it is taken for the positive class, which it may not name
    is_bare: bool = False  # nothing says what it counts


def facts_in(message: Message) -> list[Fact]:
    _learn_class_word(message.tokens)
    _count_none_as_zero(message.tokens)
    found: list[Fact] = []
    pending = Span()  # a clause with no number, as in "of those flagged, 9 were users"
    for clause in _statements(message.tokens):
        numbers = [token for token in clause if _is_quantity(token, clause)]
        for phrase in phrases(clause, numbers):
            found += _facts(message, phrase, pending)
            pending = Span()
        pending = clause if not numbers and clause[0].means(Cue.OF, Cue.THEM, Cue.OPENER) else Span()
    return found


def _learn_class_word(tokens: Span) -> None:
    """A strange word that recurs, once after "predicted" or "really", is the class that is looked for."""
    strange = [each for each in tokens if not each.is_known and each.kind is Kind.WORD]
    said = {each.text for each in strange if tokens.clause_of(each).before(each, 2).has(Cue.SAYS, Cue.REALLY, Cue.AS)}
    recurring = [word for word in said if sum(word in each.forms for each in strange) > 1]
    for token in (each for each in strange if len(recurring) == 1 and recurring[0] in each.forms):
        token.entry, token.is_known = Entry({Cue.REAL_CASE}), True


def _count_none_as_zero(tokens: Span) -> None:
    """In "nobody was flagged among the 310" it is a count like any other."""
    for token in (each for each in tokens.unspent if each.means(Cue.NONE) and not each.means(Cue.NOT)):
        after = tokens.clause_of(token).after(token, 7)
        if after.numbers and after.before(after.numbers[0], 2).has(Cue.OF):
            token.kind = Kind.PLAIN


def _statements(tokens: Span) -> list[Span]:
    """The clauses, but "10 were flagged but were clean" is one."""
    statements: list[Span] = []
    for clause in tokens.clauses:
        last = statements[-1] if statements else Span()
        if len(last.numbers) == 1 and last[0].sentence == clause[0].sentence and not clause.numbers:
            own, joined = describe(last), describe(Span((*last, *clause)))
            if own and len(own.cells) == 2 and len(joined.cells) == 1 and not clause.has(Cue.REST, Cue.NONE, Cue.ALL):
                statements[-1] = Span((*last, *clause))
                continue
        statements.append(clause)
    return statements


def _is_quantity(token: Token, clause: Span) -> bool:
    if token.is_spent:
        return False
    if token.is_number:
        is_period = clause.after(token, 1).has(Cue.UNIT) and not clause.after(token, 2).has(*outcomes.CUES)
        before = clause.before(token, 1)
        is_dated = before.has(Cue.NAME, Cue.UNIT, Cue.IN_EVERY, Cue.SINCE) and not before.has(Cue.OF)
        is_year = token.may_be_year and (
            is_dated
            or any(each.entry.month for each in before)
            or not (clause.after(token) or clause.has(*outcomes.CUES, Cue.TOTAL))
        )
        return (token.is_count or token.kind in (Kind.SHARE, Kind.MULTIPLE)) and not (is_period or is_year)
    if any(each.is_number for each in clause.after(token, 2)):  # all 50, the rest (900)
        return False
    if token.means(Cue.NONE):
        return clause.after(token, 1).has(Cue.FP, Cue.FN, Cue.TP, Cue.TN) or (
            bool(describe(clause)) and not clause.numbers
        )
    if token.means(Cue.NOT) and not clause.numbers:  # "it did not miss any"
        is_absolute = clause.has(Cue.ANY) or clause.after(token, 2).has(Cue.FN, Cue.FP)
        return is_absolute and describe(clause.after(token)).cells in (FN, FP) and not clause.has(Cue.WISH)
    if token.means(Cue.REST):
        return bool(describe(clause.after(token))) and not clause.before(token, 2).numbers
    return token.means(Cue.ALL) and bool(describe(clause)) and not clause.numbers


def _facts(message: Message, phrase: Phrase, pending: Span) -> Iterator[Fact]:
    number, quote = phrase.number, message.quote(phrase.words)
    words = Span(token for token in phrase.words if token is not number)
    if phrase.is_rate or number.means(Cue.ALL):
        is_of_them = words.has(Cue.THEM) or not talk.has_digits(number)
        share = 1.0 if number.means(Cue.ALL) else phrase.share
        readings = _readings(describe(words), message.tokens)
        whole_cells = None
        is_of_a_class = not is_of_them or words.has(Cue.REAL_CASE, Cue.OTHER_CASE)
        if is_of_a_class and (len(describe(words).cells) == 1 or describe(words).is_caught):
            named = shares.CELLS.get(shares.key_of(phrase.words, number) or "")
            readings, whole_cells = ([(named[0], 0)], named[1]) if named else (readings, None)
        yield Fact(
            quote,
            number,
            phrase.words,
            readings or [(SKIPPED, 0)],
            share=share,
            share_of=whole_cells,
            is_of_them=is_of_them,
        )
        return
    whole = None
    if phrase.out_of:
        of_whole, words = whole_and_part(phrase)
        readings = _readings(describe(of_whole), message.tokens) or _wholes(describe(words))
        whole = Fact(quote, phrase.out_of, phrase.words, readings, int(phrase.out_of.value), is_new_subject=True)
        yield whole
        words = Span(token for token in words if token is not number)
    pending = pending.sentence_of(number)
    if (scope := describe(pending)) and not whole:
        words = Span((*pending, *words)) if scope.cells & describe(words).cells else words
    if (names := _named_together(message.tokens, phrase)) and not whole:
        yield from (
            Fact(quote, number, Span((*names, *phrase.words)), [(describe(Span([name])).cells, 0)], int(number.value))
            for name in names
        )
        return
    described = describe(words)
    is_denial = not described and words.has(Cue.NOT) and number.is_number
    is_bare = not (described or is_denial or words.has(Cue.TOTAL) or phrase.words.before(number).has(Cue.OF))
    readings = _readings(described, message.tokens) or [(EVERYTHING, 0), (SKIPPED, 3 if is_bare else 4)]
    is_misdeed = described.cells == WRONG and _is_adverb(words)
    if is_misdeed:
        readings = [(FP, 0), (WRONG, 1)]
    if _may_be_flagging(phrase) and readings[0][0] in (POSITIVES, NEGATIVES, EVERYTHING):
        readings = [*readings, (readings[0][0] & FLAGGED, 2)]
    elif is_bare and any(not each.is_known for each in phrase.words.after(number, 2)):  # "90 had lupus"
        readings = [*readings, (POSITIVES, 2)]
    is_all_of = words.has(Cue.ALL) and described.cells in (TP, TN)
    if words.has(Cue.ALL_BUT):
        readings = (
            [(EVERYTHING - (FLAGGED if described.is_caught else described.parts[0]), 0)] if described else readings
        )
        readings = [(cells & POSITIVES if described.is_caught else cells, 0) for cells, _ in readings]
    count = None if number.means(Cue.REST) else int(number.value)
    if is_all_of and not whole:  # "caught all 50 users"
        whole = Fact(quote, number, phrase.words, [(POSITIVES if described.cells == TP else NEGATIVES, 0)], count)
        yield whole
    yield Fact(
        quote,
        number,
        Span((*pending, *phrase.words)),
        readings,
        count,
        whole=whole,
        is_of_them=not scope and (words.has(Cue.THEM) or pending.has(Cue.THEM)),
        is_denial=is_denial,
        sets_scope=not whole and phrase.words.before(number, 3).has(Cue.OF),
        is_new_subject=_has_own_subject(phrase),
        is_vague=is_misdeed or (described.is_implied and any(not each.is_known for each in phrase.words.after(number))),
        is_bare=is_bare,
    )


def _named_together(tokens: Span, phrase: Phrase) -> list[Token]:
    """The names of "FP and FN are both 6"."""
    if not phrase.words.has(Cue.BOTH):
        return []
    before = tokens.before(phrase.number, 6)
    since_last = before.after(before.numbers[-1]) if before.numbers else before
    names = [each for each in since_last if each.means(Cue.TP, Cue.FP, Cue.FN, Cue.TN)]
    return names if len(names) == 2 else []


def _is_adverb(words: Span) -> bool:
    """Whatever is done to a case wrongly, as in "wrongly muted 46", is most likely a false alarm."""
    wrong = words.find(Cue.WRONG)
    return wrong is not None and any(not each.is_known and each.start == wrong.end + 1 for each in words)


def _may_be_flagging(phrase: Phrase) -> bool:
    """Whatever a model is said to do to some cases in strange words, it is most likely that."""
    before = phrase.words.before(phrase.number)
    return before.has(Cue.OPENER) or any(not each.is_known for each in before)


def _has_own_subject(phrase: Phrase) -> bool:
    """In "300 were spam, the filter flagged 280" the 280 are not said to be among the 300."""
    return phrase.words.before(phrase.number).has(Cue.FLAG, Cue.SAYS, Cue.TOTAL) or phrase.words.has(Cue.TOTAL)


def _readings(described: Description, story: Span) -> Readings:
    if not described:
        return []
    cells = described.cells
    if described.is_loose:
        # It is whichever of the two the rest of the story has no other word for.
        as_truth = EVERYTHING.intersection(
            *({FLAGGED: POSITIVES, CLEARED: NEGATIVES}.get(each, each) for each in described.parts)
        )
        if story.has(Cue.RESULT) and not story.has(Cue.CATCH, Cue.FN):
            return [(cells, 0), (as_truth, 1)]
        has_truth = story.has(Cue.REALLY, Cue.REAL_CASE, Cue.OTHER_CASE)
        return [(cells, int(not has_truth)), (as_truth, int(has_truth and not story.has(Cue.SAYS, Cue.FLAG)))]
    if described.is_caught and cells == FLAGGED:
        return [(TP, 0), (FLAGGED, 1)]
    if cells == TP and set(described.parts) == {FLAGGED, POSITIVES} and not described.says_really:
        return [(TP, 0), (FLAGGED, 1 + described.is_caught)]
    if described.is_caught and cells == FP:  # to detect a clean case may be to get it right
        return [(FP, 0), (TN, 1)]
    if cells == CLEARED:
        return [(CLEARED, 0), (TN, 1), (FN, 1)]
    return [(cells, 0)] if cells else [(part, 1) for part in dict.fromkeys(described.parts)]


def _wholes(part: Description) -> Readings:
    """What the 50 of "caught 45 of 50" are, when no word says."""
    if part.is_caught or part.cells == FN:
        return [(POSITIVES, 0), (EVERYTHING, 1)]
    if len(part.cells) == 1 and (side := next((each for each in part.parts if each in (POSITIVES, NEGATIVES)), None)):
        return [(side, 0), (EVERYTHING, 1)]
    if part.cells in (FP, TN, CLEARED):
        return [(EVERYTHING, 0), (NEGATIVES, 0), (FLAGGED, 1)]
    return [(EVERYTHING, 0), (FLAGGED, 1), (POSITIVES, 2), (NEGATIVES, 2)]
