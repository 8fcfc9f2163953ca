"""What each fact may be a part of. In "55 were flagged, 45 were users" the 45 are probably among the 55."""

from collections.abc import Sequence

from bot.request.sentences.cues import Cue
from bot.request.sentences.outcomes import (
    EVERYTHING,
    FLAGGED,
    FN,
    FP,
    NEGATIVES,
    POSITIVES,
    RIGHT,
    SIDES,
    TN,
    TP,
    WRONG,
    Cells,
)
from bot.request.sentences.stories.facts import Fact
from bot.request.sentences.stories.readings import GUESS, SKIPPED, Readings
from metrics.records import Struct

UNFIT = 3  # the penalty of a fact that is a part of nothing it should be


class Read(Struct, frozen=True):
    """One fact, read one way."""

    fact: Fact
    cells: Cells
    within: Cells = EVERYTHING
    penalty: int = 0  # for not being the first reading that its words and place suggest

    @property
    def is_guessed(self) -> bool:
        """Whether no word of it says so, and only the other numbers do."""
        fitting = [penalty for cells, penalty in self.fact.readings if self.cells == cells & self.within]
        return bool(self.cells) and (self.fact.is_vague or min(fitting, default=0) >= GUESS)


def ways_to_read(fact: Fact, before: Sequence[Read]) -> dict[Read, int]:
    """Each of its readings within each thing that it could be a part of, with its penalty."""
    if by_place := _settled_by_place(fact, before):
        return dict.fromkeys(by_place, 0)
    ways: dict[Read, int] = {}
    for cells, penalty in fact.readings:
        is_whole = cells in (SKIPPED, EVERYTHING)
        scopes = [(EVERYTHING, 0)] if is_whole else _stated_scopes(fact, before) or _implied_scopes(fact, cells, before)
        for within, extra in scopes:
            read = Read(fact, cells & within, within)
            if is_whole or (read.cells and read.cells != within):  # a part is neither nothing nor all
                ways[read] = min(penalty + extra, ways.get(read, penalty + extra))
    return ways or {Read(fact, fact.likeliest): UNFIT}


def _settled_by_place(fact: Fact, before: Sequence[Read]) -> list[Read]:
    if fact.is_denial and before:
        return [Read(fact, before[-1].within - before[-1].cells, before[-1].within)]
    if fact.sets_scope:  # "of those 45" points back
        same = [each for each in before if each.fact.count == fact.count and fact.likeliest == EVERYTHING]
        return [Read(fact, each.cells, each.within) for each in same[:1]]
    if fact.likeliest == NEGATIVES and not fact.whole and {each.cells for each in before} == {TP, FP, FN}:
        # After the three other cells, "950 clean" may be all the clean ones or the fourth cell.
        return [Read(fact, NEGATIVES), Read(fact, TN)]
    return []


def _stated_scopes(fact: Fact, before: Sequence[Read]) -> Readings:
    if fact.share_of:
        return [(fact.share_of, 0)]
    if fact.whole:
        return [(next((each.cells for each in before if each.fact is fact.whole), EVERYTHING), 0)]
    if not before:
        return [(EVERYTHING, 0)]
    if fact.is_of_them:
        last = before[-1]
        return [(last.cells, 0), (last.within, 1), *((each.cells, 1) for each in before[-2:-1]), (EVERYTHING, 2)]
    return []


def _implied_scopes(fact: Fact, cells: Cells, before: Sequence[Read]) -> Readings:
    """A row or column of the matrix that the last fact lay in, and that this one divides."""
    last = before[-1]
    sides = [side for side in (last.cells, last.within, *SIDES) if last.cells <= side and len(side) == 2]
    sides = [side for side in sides if cells & side and cells & side not in (last.cells, side)]
    if len(cells) == 1 and fact.count is None:  # a share of one cell is a share of a side
        return [(next(side for side in (*sides, POSITIVES, NEGATIVES) if cells < side), 0)]
    if not sides or len(cells) == 1 or fact.sets_scope:
        return [(EVERYTHING, 0)]
    return _sides_or_everything(fact, cells, before, sides)


def _sides_or_everything(fact: Fact, cells: Cells, before: Sequence[Read], sides: list[Cells]) -> Readings:
    """The first of these sides is likeliest, unless the fact turns to all the cases. Equal penalties get a question."""
    if cells in (RIGHT, WRONG) and not _is_scoped(fact, before, sides[0]):
        if fact.words.has(Cue.TOTAL):
            return [(EVERYTHING, 0), (sides[0], GUESS)]
        if _follows_the_size_and_a_class(fact, before) or _may_be_all_mistakes(fact, before):
            return [(sides[0], 0), (EVERYTHING, 0)]
    elif sides[0] == RIGHT and not _is_scoped(fact, before, RIGHT):  # "408 right, 77 were fraud"
        return [(EVERYTHING, 0), (RIGHT, 0)]
    elif _starts_afresh(fact, cells, before, sides[0]) and not _follows_up_the_flags(fact, cells, before):
        return [(EVERYTHING, 0), (sides[0], 1)]
    return [(sides[0], 0), *((side, 1) for side in sides[1:]), (EVERYTHING, 1)]


def _follows_up_the_flags(fact: Fact, cells: Cells, before: Sequence[Read]) -> bool:
    """After "18 were flagged.", "only 13 were users" are among them, though a sentence has ended."""
    last = before[-1]
    is_a_new_sentence = last.fact.number.sentence != fact.number.sentence and not fact.is_new_subject
    is_the_truth = cells in (POSITIVES, NEGATIVES) and fact.words.has(Cue.ONLY)
    return last.cells == FLAGGED and is_a_new_sentence and is_the_truth


def _starts_afresh(fact: Fact, cells: Cells, before: Sequence[Read], side: Cells) -> bool:
    """Whether it is likelier to be about all cases: as a class after a lone cell is, or a new subject or sentence."""
    last = before[-1]
    if len(last.cells) == 1 and last.within in (EVERYTHING, EVERYTHING - cells) and cells in (POSITIVES, NEGATIVES):
        return True
    is_a_new_sentence = last.fact.number.sentence != fact.number.sentence
    return not _is_scoped(fact, before, side) and (fact.is_new_subject or is_a_new_sentence)


def _is_scoped(fact: Fact, before: Sequence[Read], side: Cells) -> bool:
    """Whether its sentence has said "of" this side."""
    in_sentence = [each for each in before if each.fact.number.sentence == fact.number.sentence]
    return any(each.fact.sets_scope and each.cells == side for each in in_sentence)


def _may_be_all_mistakes(fact: Fact, before: Sequence[Read]) -> bool:
    """After "flagged 190", "20 mistakes" may be of both kinds, where "20 were mistakes" are among the 190."""
    after = fact.words.after(fact.number) if fact.number in fact.words else fact.words
    is_a_count_of_mistakes = fact.words.has(Cue.MISTAKE) and not after.has(Cue.DID, Cue.REALLY)
    told = {each.cells for each in before}
    return is_a_count_of_mistakes and before[-1].cells in SIDES and EVERYTHING - before[-1].cells not in told


def _follows_the_size_and_a_class(fact: Fact, before: Sequence[Read]) -> bool:
    """After "1000 emails, 200 spam", the mistakes that "it made" may as well be among either."""
    has_a_subject = any(not each.means(Cue.RELATIVE) for each in fact.words.before(fact.number).only(Cue.OPENER))
    return has_a_subject and before[-1].cells in (POSITIVES, NEGATIVES) and _has_only_one_class(before)


def _has_only_one_class(before: Sequence[Read]) -> bool:
    said = {each.cells for each in before}
    return EVERYTHING in said and not {POSITIVES, NEGATIVES} <= said
