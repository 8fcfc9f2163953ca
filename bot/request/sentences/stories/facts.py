"""The facts of a story about counts, each with the ways it can be read."""

from bot.request.sentences import described_shares
from bot.request.sentences.cues import CELL_NAMES, Cue
from bot.request.sentences.message import Message
from bot.request.sentences.outcomes import (
    EVERYTHING,
    FLAGGED,
    FP,
    NEGATIVES,
    POSITIVES,
    SHARES,
    TN,
    TP,
    WRONG,
    Cells,
    describe,
)
from bot.request.sentences.phrasing import Phrase, whole_and_part
from bot.request.sentences.stories import doubts, readings, statements
from bot.request.sentences.stories.readings import GUESS, SKIPPED, Readings
from bot.request.sentences.tokens import Span, Token
from metrics.records import Struct, replace

_DOINGS = (Cue.FLAG, Cue.CATCH, Cue.CLEAR, Cue.SAYS, Cue.FN)


class Fact(Struct, frozen=True, eq=False):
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
    is_new_subject: bool = False  # in "300 were spam, it flagged 280" the 280 are not said to be among the 300
    is_vague: bool = False  # its reading rests on a word that is not known, or leaves one out
    is_bare: bool = False  # nothing says what it counts

    @property
    def likeliest(self) -> Cells:
        return self.readings[0][0]


def told_in(message: Message) -> list[Fact]:
    found: list[Fact] = []
    for phrase, lead_in in statements.stated_in(message.tokens):
        plain = Fact(message.quote(phrase.words), phrase.number, Span((*lead_in, *phrase.words)), [])
        if phrase.is_rate or phrase.number.means(Cue.ALL):
            found.append(_share(plain, phrase, message.tokens))
        elif phrase.out_of:
            found += _part_and_whole(plain, phrase, message.tokens)
        else:
            found += _named_together(plain, phrase, message.tokens) or _count(plain, phrase, lead_in, message.tokens)
    return [_with_doubts(fact, message.tokens) for fact in found]


def _with_doubts(fact: Fact, story: Span) -> Fact:
    return replace(fact, is_vague=True) if doubts.is_qualified(fact.number, fact.words, story) else fact


def _share(plain: Fact, phrase: Phrase, story: Span) -> Fact:
    words = phrase.words.without(phrase.number)
    described = describe(words)
    is_of_them = words.has(Cue.THEM) or not phrase.number.has_digits
    fact = replace(plain, share=1.0 if phrase.number.means(Cue.ALL) else phrase.share, is_of_them=is_of_them)
    # "It caught all the spam" is a share of a class, and "all were really spam" of what was said before.
    is_of_a_class = not is_of_them or (words.has(Cue.REAL_CASE, Cue.OTHER_CASE) and words.has(*_DOINGS))
    is_a_metric = is_of_a_class and (len(described.cells) == 1 or described.is_caught)
    if is_a_metric and (key := described_shares.key_of(phrase.words, phrase.number)):
        part, whole = SHARES[key]
        return replace(fact, readings=[(part, 0)], share_of=whole)
    return replace(fact, readings=readings.of_words(described, story) or [(SKIPPED, 0)])


def _part_and_whole(plain: Fact, phrase: Phrase, story: Span) -> list[Fact]:
    assert phrase.out_of
    of_whole, of_part = whole_and_part(phrase)
    could_be = readings.of_words(describe(of_whole), story) or readings.of_a_whole(describe(of_part))
    whole = replace(plain, number=phrase.out_of, readings=could_be, count=int(phrase.out_of.value), is_new_subject=True)
    return [whole, replace(_described(plain, phrase, of_part.without(phrase.number), story), whole=whole)]


def _named_together(plain: Fact, phrase: Phrase, story: Span) -> list[Fact]:
    """One number for two cells: "FP and FN are both 6"."""
    before = story.before(phrase.number, 6)
    names = (before.after(before.numbers[-1]) if before.numbers else before).only(*CELL_NAMES)
    if len(names) != 2 or not story.near(phrase.number, 7).has(Cue.BOTH):
        return []
    fact = replace(plain, words=Span((*names, *phrase.words)), count=int(phrase.number.value))
    return [replace(fact, readings=[(describe(Span([name])).cells, 0)]) for name in names]


def _count(plain: Fact, phrase: Phrase, lead_in: Span, story: Span) -> list[Fact]:
    words, scope = phrase.words.without(phrase.number, *_what_was_tried(phrase)), describe(lead_in)
    is_of_them = not scope and (words.has(Cue.THEM) or lead_in.has(Cue.THEM))
    if scope and scope.cells & describe(words).cells:
        words = Span((*lead_in, *words))
    fact = _described(plain, phrase, words, story)
    points_back = fact.is_bare and story.before(phrase.number, 1).has(Cue.THEM)  # "of those 20"
    sets_scope = points_back or phrase.words.before(phrase.number, 3).has(Cue.OF)
    fact = replace(fact, is_of_them=is_of_them, sets_scope=sets_scope)
    if words.has(Cue.ALL) and (side := {TP: POSITIVES, TN: NEGATIVES}.get(describe(words).cells)):
        whole = replace(plain, readings=[(side, 0)], count=fact.count)  # "caught all 50 users"
        return [whole, replace(fact, whole=whole, sets_scope=False)]
    return [fact]


def _what_was_tried(phrase: Phrase) -> Span:
    """In "ran the fraud alert on 640", the tool's name says nothing of the 640."""
    before = phrase.words.before(phrase.number)
    verb = before.find(Cue.TOTAL)
    if verb is None or not before[-1].means(Cue.TRIED_ON):
        return Span()
    name = before.after(verb)
    return Span() if name.has(Cue.POSITIVE, Cue.NEGATIVE, Cue.WRONG, Cue.RIGHT, Cue.OPENER) else name


def _described(plain: Fact, phrase: Phrase, words: Span, story: Span) -> Fact:
    number, described, before = phrase.number, describe(words), phrase.words.before(phrase.number)
    is_denial = not described and words.has(Cue.NOT) and number.is_number
    is_bare = not (described or is_denial or words.has(Cue.TOTAL) or before.has(Cue.OF))
    if described and words.has(Cue.ALL_BUT):
        could_be = readings.of_an_exception(described)
    elif described.is_implied and described and _points_back_to_the_other_class(phrase, story):
        could_be = [(EVERYTHING - described.cells, 0)]
    elif described:
        could_be = readings.of_words(described, story)
    else:
        could_be = [(EVERYTHING, 0)] if words.has(Cue.TOTAL) else [(EVERYTHING, 0), (SKIPPED, 3)]
    fact = replace(
        plain,
        readings=could_be,
        count=None if number.means(Cue.REST) else int(number.value),
        is_denial=is_denial,
        is_new_subject=(before.has(Cue.FLAG, Cue.SAYS) and not _goes_on(phrase, story)) or phrase.words.has(Cue.TOTAL),
        is_vague=bool(described) and described.is_implied and bool(phrase.words.after(number).strange),
        is_bare=is_bare,
    )
    return _with_guesses(fact, phrase.words)


def _points_back_to_the_other_class(phrase: Phrase, story: Span) -> bool:
    """A bare "did" repeats the class that was named last: "340 were expected to stay, and 330 did"."""
    named = story.clause_before(phrase.number).only(Cue.REAL_CASE, Cue.OTHER_CASE)
    return phrase.words[-1].means(Cue.DID) and Span(named[-1:]).has(Cue.OTHER_CASE)


def _goes_on(phrase: Phrase, story: Span) -> bool:
    """It opens with "that" straight after another number, and so is about those cases."""
    first = phrase.words[0]
    return first.means(Cue.RELATIVE) and bool(story.clause_of(first).before(first).numbers)


def _with_guesses(fact: Fact, words: Span) -> Fact:
    """What a word that is not known is likeliest to mean, by where it stands."""
    before, wrong = words.before(fact.number), words.find(Cue.WRONG)
    if wrong and fact.likeliest == WRONG and words.after(wrong, 1).strange:  # "wrongly muted 46"
        return replace(fact, readings=[(FP, 0), (WRONG, 1)], is_vague=True)
    if words.has(Cue.TOTAL):
        return fact
    if fact.is_bare and words.near(fact.number, 1).has(Cue.FURTHER):  # "and 20 others" are no total
        return replace(fact, readings=[(FP, GUESS), (NEGATIVES, GUESS)])
    if fact.likeliest in (POSITIVES, NEGATIVES, EVERYTHING) and (before.has(Cue.OPENER) or before.strange):
        return replace(fact, readings=[*fact.readings, (fact.likeliest & FLAGGED, GUESS)])  # "the model muted 46"
    if fact.is_bare and words.after(fact.number, 2).strange:  # "90 had lupus"
        return replace(fact, readings=[*fact.readings, (POSITIVES, GUESS)])
    return fact
