"""A share with no metric's name, as in "catch 95% of the spam" or "1 in 50 uses drugs"."""

from bot.request.sentences.cues import Cue
from bot.request.sentences.message import Share
from bot.request.sentences.outcomes import (
    CLEARED,
    FLAGGED,
    NEGATIVES,
    POSITIVES,
    RIGHT,
    SHARES,
    SIDES,
    TP,
    WRONG,
    Cells,
    Description,
    describe,
)
from bot.request.sentences.phrasing import Phrase
from bot.request.sentences.tokens import Span, Token

WORDS_TO_A_CUT = 6
_OF_EVERYTHING = {POSITIVES: "prevalence", RIGHT: "accuracy", WRONG: "error"}
_OF_FLAGS = {"accuracy": "precision", "error": "false_discovery"}


def read(phrase: Phrase, sentence: Span) -> Share | None:
    """The words give a part and a whole, and so a metric. The clause before may supply one of the two."""
    if phrase.share is None or not 0 <= phrase.share <= 1:
        return None
    words = phrase.words.unspent
    if lead_in := words.before(phrase.number).only(Cue.CUT, Cue.WHERE):  # "find a cut where" is no part of it
        words = words.after(lead_in[-1])
    earlier = sentence.clause_before(phrase.number)
    if describe(words).cells == FLAGGED and describe(earlier).cells in (POSITIVES, NEGATIVES) and not earlier.numbers:
        words = Span((*earlier.unspent, *words))  # "who stay but are flagged"
    key = key_of(words, phrase.number) or _with_earlier_verb(phrase, earlier) or _as_a_ratio(phrase, words)
    if describe(earlier.unspent).cells == FLAGGED and not earlier.numbers:  # "when it flags, ..."
        is_of_flags = key == "prevalence" and words.has(Cue.REALLY, Cue.WISH)
        key = "precision" if is_of_flags else _OF_FLAGS.get(key or "", key)
    if key == "prevalence" and _is_what_a_cut_must_reach(phrase, words, sentence):
        key = "recall"
    if key is None and _is_the_other_classs_rate(words):
        return Share("prevalence", 1 - phrase.share, Span(phrase.numbers))
    return Share(key, phrase.share, Span(phrase.numbers)) if key else None


def _is_what_a_cut_must_reach(phrase: Phrase, words: Span, sentence: Span) -> bool:
    """Whatever its verb, "a cut that ... 4 in 5 dropouts" says nothing of how common they are."""
    is_about_a_cut = sentence.before(phrase.number, WORDS_TO_A_CUT).has(Cue.CUT)
    is_said_to_be_so = words.has(Cue.IN_USE, Cue.OURS, Cue.REALLY) or words.after(phrase.number).has(Cue.DID)
    return is_about_a_cut and (phrase.share or 0) >= 0.5 and not is_said_to_be_so


def _is_the_other_classs_rate(words: Span) -> bool:
    """It says only how common the other class really is. An unknown verb or a wish would make it a metric."""
    is_in_use = words.has(Cue.IN_USE, Cue.OURS, Cue.REALLY) and not words.has(Cue.WISH, Cue.CLAIM, Cue.OF)
    described = describe(words)
    is_of_negatives = described.cells == NEGATIVES or (described.is_loose and described.parts == [CLEARED])
    return is_in_use and is_of_negatives and not words.strange


def key_of(words: Span, number: Token) -> str | None:
    described = describe(words)
    if not described:
        return "prevalence" if _is_the_rate_in_use(words, number) else None
    is_an_order = words[0].means(Cue.USING) and words[0].means(Cue.REQUEST)  # "use 99% ..." is not about users
    if described.cells == POSITIVES and (is_an_order or _is_relative(words, number)):
        return None
    if len(described.cells) != 1:
        return _of_one_side(described, words.before(number, 2))
    named = described.cells, _whole(described, words, number)
    return next((key for key, cells in SHARES.items() if cells == named), None)


def _is_the_rate_in_use(words: Span, number: Token) -> bool:
    """With no class named, a small share in the real world is the base rate."""
    if not (number.value < 0.5 or number.is_count) or words.has(Cue.WISH, Cue.CLAIM) or _is_relative(words, number):
        return False
    is_of_something_else = words.after(number).strange or words.after(number).has(Cue.TOTAL, Cue.ACT)
    return words.has(Cue.IN_USE) or (words.has(Cue.OURS) and (words.has(Cue.ONLY) or not is_of_something_else))


def _is_relative(words: Span, number: Token) -> bool:
    """A change in a rate is no rate: "half as common", "10% more", "cut churn by 10%"."""
    is_by = any(each.means(Cue.BY) and not each.means(Cue.TO) for each in words.before(number, 1))
    return is_by or words.after(number, 1).has(Cue.AS, Cue.FURTHER, Cue.ABOVE, Cue.BELOW)


def _of_one_side(described: Description, just_before: Span) -> str | None:
    if described.is_loose and described.parts == [FLAGGED]:  # "only 2% are positive"
        return "prevalence"
    is_reached = any(each.means(Cue.ACT) and not each.means(Cue.LIST) for each in just_before)
    if (described.is_caught and described.cells == FLAGGED) or (is_reached and described.cells == POSITIVES):
        return "recall"
    return _OF_EVERYTHING.get(described.cells)


def _whole(described: Description, words: Span, number: Token) -> Cells:
    """What one cell is a share of: the side named straight after the number, or else its true class."""
    after = describe(words.after(number)).parts
    is_only_the_verb = described.is_caught and described.cells == TP and not described.says_really
    if len(after) > 1 and after[0] in SIDES and not (after[0] == FLAGGED and is_only_the_verb):
        return after[0]
    first_side = next((part for part in described.parts if part in SIDES), None)
    if first_side == FLAGGED and _is_about_flags(words, number, described):
        return FLAGGED
    return POSITIVES if described.cells <= POSITIVES else NEGATIVES


def _as_a_ratio(phrase: Phrase, words: Span) -> str | None:
    """Little else is told as a bare "1 in 50"."""
    is_a_small_ratio = phrase.out_of and phrase.is_rate and (phrase.share or 0) < 0.5
    return "prevalence" if is_a_small_ratio and not describe(words) else None


def _with_earlier_verb(phrase: Phrase, earlier: Span) -> str | None:
    """A share of the other class takes the verb before it: "it flags 78% of those who leave and 11% of the rest"."""
    own = describe(phrase.words)
    is_of_negatives = own.cells == NEGATIVES or (not own and phrase.words.has(Cue.NOT, Cue.REST))
    if not (is_of_negatives and describe(earlier).cells == TP and any(each.is_number for each in earlier)):
        return None
    return "specificity" if earlier.has(Cue.RIGHT) or (earlier.has(Cue.CATCH) and (phrase.share or 0) > 0.5) else "fpr"


def _is_about_flags(words: Span, number: Token, described: Description) -> bool:
    """The flags are the whole if it says how many of them hold, or opens with them: "of those it flags, 90% ..."."""
    flag = words.find(Cue.FLAG, Cue.SAYS, Cue.CATCH)
    is_subject = flag is not None and words.before(flag, 3).has(Cue.OF, Cue.OPENER) and flag.start < number.start
    says_how_many_hold = described.says_really or (RIGHT in described.parts and POSITIVES not in described.parts)
    return (says_how_many_hold and not described.is_caught) or (is_subject and WRONG in described.parts[1:])
