"""The words that belong to each number of a sentence."""

from itertools import pairwise

from bot.request.sentences import outcomes
from bot.request.sentences.cues import CELL_NAMES, Cue
from bot.request.sentences.tokens import Kind, Span, Token
from metrics.records import Struct

_VERBS = (Cue.SAYS, Cue.FLAG, Cue.CATCH, Cue.CLEAR, Cue.FN, Cue.WRONG, Cue.RIGHT)
_BASES_OF_RATES = (10, 100, 1_000, 10_000, 100_000, 1_000_000)
_NOUNS = (Cue.REAL_CASE, Cue.OTHER_CASE, Cue.POSITIVE, Cue.NEGATIVE, Cue.REALLY, Cue.FILLER, Cue.TOTAL, Cue.NOT)


class Phrase(Struct, frozen=True):
    number: Token
    words: Span  # with the number in its place
    out_of: Token | None = None  # the 50 of "45 of 50"

    @property
    def share(self) -> float | None:
        if self.out_of:
            return self.number.value / self.out_of.value
        return self.number.value if self.number.kind is Kind.SHARE else None

    @property
    def is_rate(self) -> bool:
        """5% and "1 in 20" are rates, where "5 of 100" may be two counts."""
        if self.out_of is None:
            return self.number.kind is Kind.SHARE
        between = self.words.between(self.number, self.out_of)
        # "10 false alarms in 950 clean samples" names both, and nobody gives a rate in 950.
        is_round = self.number.value == 1 or self.out_of.value in _BASES_OF_RATES
        return between.has(Cue.IN_EVERY) and (is_round or not between.has(*CELL_NAMES))

    @property
    def numbers(self) -> list[Token]:
        return [self.number, *filter(None, [self.out_of])]


def phrases(clause: Span, numbers: list[Token] | None = None) -> list[Phrase]:
    """A clause shared out among its numbers."""
    numbers = [token for token in clause if token.is_number] if numbers is None else numbers
    groups: list[list[Token]] = []
    for number in numbers:
        if groups and len(groups[-1]) == 1 and _is_out_of(clause, groups[-1][0], number):
            groups[-1].append(number)
        else:
            groups.append([number])
    if not groups:
        return []
    # "Caught 45 missed 5" has its words before each number, and "45 caught 5 missed" after.
    words_lead = clause.before(groups[0][0]).has(*outcomes.CUES, Cue.TOTAL) and not (
        clause.after(groups[-1][-1]).has(*outcomes.CUES)
    )
    cuts = [
        clause.index(left[-1]) + 1 + _kept(clause, left[-1], right[0], words_lead=words_lead)
        for left, right in pairwise(groups)
    ]
    return [
        Phrase(group[0], Span(clause[start:end]), group[1] if group[1:] else None)
        for group, (start, end) in zip(groups, pairwise([0, *cuts, len(clause)]), strict=True)
    ]


def whole_and_part(phrase: Phrase) -> tuple[Span, Span]:
    """The words about each number of "45 of 50". In "45 of 50 users were caught", only "users" is the whole's."""
    assert phrase.out_of
    before, after = phrase.words.before(phrase.out_of), phrase.words.after(phrase.out_of)
    length = _about_the_whole(before, after)
    return Span(after[:length]), Span((*before, *after[length:]))


def _about_the_whole(before: Span, after: Span) -> int:
    """How many of the words after the whole describe it. They are its nouns, unless the part can spare more."""
    nouns = next((at for at, token in enumerate(after) if token.is_known and not token.means(*_NOUNS)), len(after))
    if Span(after[nouns : nouns + 2]).has(Cue.WHO) and len(after.only(*outcomes.CUES)) == 1:
        return len(after)  # "55 of the 740 who stayed"
    if not outcomes.describe(before):
        # The part needs a description too, so only the first of two is the whole's: "9 of 12 flagged were users".
        described = [at for at, each in enumerate(after) if each.means(*outcomes.CUES) and not each.means(Cue.REALLY)]
        is_whole_first = len(described) > 1 and (described[1] > described[0] + 1 or described[0] < nouns)
        return described[0] + 1 if is_whole_first else 0
    has_its_own_verb = before.has(Cue.RIGHT, Cue.WRONG, Cue.REALLY, Cue.CATCH)
    if has_its_own_verb and after.has(Cue.FLAG) and not (outcomes.describe(Span(after[:nouns])) or after.has(Cue.AS)):
        return len(after)  # "right about 9 of the 12 that it flagged"
    return nouns


def _is_out_of(clause: Span, part: Token, whole: Token) -> bool:
    between = clause.before(whole).after(part)
    if not (part.is_count and whole.is_count and 0 < whole.value >= part.value and between):
        return False
    link = [token for token in between if not token.means(Cue.FILLER, Cue.BY, Cue.TOTAL) or token.means(Cue.IN_EVERY)]
    return bool(link) and link[-1].means(Cue.OF, Cue.IN_EVERY) and not between.has(Cue.THEM) and len(between) <= 6


def _kept(clause: Span, left: Token, right: Token, *, words_lead: bool) -> int:
    """How many of the words between two numbers belong to the first."""
    gap = clause.between(left, right)
    if len(names := gap.only(*CELL_NAMES)) > 1:
        return gap.index(names[-1])
    # Straight after a number, "of" goes on about that number.
    openers = [each for each in gap.only(Cue.OPENER, Cue.OF, Cue.THEM) if each is not gap[0] or len(gap) < 3]
    if words_lead:
        starts = [*openers, *gap.only(*_VERBS, *CELL_NAMES)] or gap.only(*outcomes.CUES, Cue.TOTAL)
        return min(map(gap.index, starts), default=len(gap))
    # So does the "who" of "500 students who graduated", until that number has been described.
    has_its_own = clause.after(right, 3).has(*outcomes.CUES)
    is_only_one = len(gap.only(*outcomes.CUES)) < 2
    opener = next(
        (
            each
            for each in openers
            if outcomes.describe(gap.before(each)) or (not has_its_own and (is_only_one or not each.means(Cue.WHO)))
        ),
        None,
    )
    start = opener or _verb_of_the_next(clause, left, right)
    return gap.index(start) if start else len(gap)


def _verb_of_the_next(clause: Span, left: Token, right: Token) -> Token | None:
    """A verb that the first number can do without and the next cannot: the second in "caught 45 spam missed 5"."""
    gap = clause.between(left, right)
    verbs = Span(gap[-2:]).only(*_VERBS)
    if not verbs or gap[-1].means(Cue.BY, Cue.IN_EVERY) or clause.after(right).has(*_VERBS, *CELL_NAMES):
        return None
    own = Span((*clause.before(left, 2), *gap.before(verbs[-1])))
    return verbs[-1] if own.has(*outcomes.CUES, Cue.TOTAL, Cue.OF) else None
