"""The cells that a story's words may mean, each with a penalty for being less likely than another."""

from bot.request.sentences.cues import Cue
from bot.request.sentences.outcomes import (
    CLEARED,
    EVERYTHING,
    FLAGGED,
    FN,
    FP,
    NEGATIVES,
    POSITIVES,
    RIGHT,
    TN,
    TP,
    Cells,
    Description,
)
from bot.request.sentences.tokens import Span

Readings = list[tuple[Cells, int]]
SKIPPED: Cells = frozenset()  # the number is no part of the story
GUESS = 2  # the penalty of a reading that no word supports

_AS_TRUTH = {FLAGGED: POSITIVES, CLEARED: NEGATIVES}


def of_words(described: Description, story: Span) -> Readings:
    cells = described.cells
    if not described:
        return []
    if described.is_loose:
        return _of_a_bare_positive(described, story)
    if described.is_caught and cells == FLAGGED:
        return [(TP, 0), (RIGHT if described.may_mean_right else FLAGGED, 1)]
    if cells == TP and set(described.parts) == {FLAGGED, POSITIVES} and not described.says_really:
        return [(TP, 0), (FLAGGED, 1 + described.is_caught)]  # "flagged 280 spam" may be "as spam"
    if described.is_caught and cells == FP:  # to detect a clean case may be to get it right
        return [(FP, 0), (TN, 1)]
    if cells == CLEARED:
        return [(CLEARED, 0), (TN, 1), (FN, 1)]
    return [(cells, 0)] if cells else [(part, GUESS) for part in dict.fromkeys(described.parts)]


def of_a_whole(part: Description) -> Readings:
    """What the 50 of "caught 45 of 50" are, when no word says."""
    if part.is_caught or part.cells == FN:
        return [(POSITIVES, 0), (EVERYTHING, 1)]
    if len(part.cells) == 1 and (side := next((each for each in part.parts if each in (POSITIVES, NEGATIVES)), None)):
        return [(side, 0), (EVERYTHING, 1)]
    if part.cells in (FP, TN, CLEARED):
        return [(EVERYTHING, 0), (NEGATIVES, 0), (FLAGGED, 1)]
    return [(EVERYTHING, 0), (FLAGGED, 1), (POSITIVES, GUESS), (NEGATIVES, GUESS)]


def of_an_exception(described: Description) -> Readings:
    """The cases of which it does not hold: the 3 of "caught all but 3" are the misses."""
    if described.is_caught:
        return [(FN, 0)]
    classes = [part for part in described.parts if part in (POSITIVES, NEGATIVES)]
    verb = next((part for part in described.parts if part not in classes), None)
    if verb is None:
        return [(EVERYTHING - classes[0], 0)]
    return [((EVERYTHING - verb).intersection(*classes[:1]) or EVERYTHING - verb, 0)]  # they keep their class


def _of_a_bare_positive(described: Description, story: Span) -> Readings:
    """It is the result or the truth, whichever the rest of the story has no other word for."""
    as_result, as_truth = described.cells, EVERYTHING.intersection(*(_AS_TRUTH.get(p, p) for p in described.parts))
    if story.has(Cue.RESULT) and not story.has(Cue.CATCH, Cue.FN):
        return [(as_result, 0), (as_truth, 1)]
    if not story.has(Cue.REALLY, Cue.REAL_CASE, Cue.OTHER_CASE):
        return [(as_result, 1), (as_truth, 0)]
    return [(as_result, 0), (as_truth, 0 if story.has(Cue.SAYS, Cue.FLAG) else 1)]
