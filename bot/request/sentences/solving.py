"""A story's facts to the four counts: the likeliest reading that adds up, or a question."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations
from itertools import count as numbered

from bot.errors import InputError, Question
from bot.limits import MAX_COUNT
from bot.request.counts import ORDER
from bot.request.sentences import equations
from bot.request.sentences.equations import Row, System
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
    WRONG,
    Cells,
)
from bot.request.sentences.story import SKIPPED, Fact
from bot.wording.user_text import LONGEST_QUOTE, shorten
from metrics import Counts

MOST_FACTS = 12
GUESS = 2
MOST_STEPS = 600
# What can be asked for, in the order that people are likeliest to know it.
ASKED = {"positives": POSITIVES, "tp": TP, "fn": FN, "fp": FP, "total": EVERYTHING, "tn": TN}
_SUMS = (TP, FP, FN, TN, POSITIVES, NEGATIVES, FLAGGED, CLEARED, RIGHT, WRONG, EVERYTHING)


@dataclass(frozen=True)
class Read:
    """One fact, read one way."""

    fact: Fact
    cells: Cells
    within: Cells = EVERYTHING

    @property
    def is_guessed(self) -> bool:
        """Whether no word of it says so, and only the other numbers do."""
        fitting = [penalty for cells, penalty in self.fact.readings if self.cells == cells & self.within]
        return bool(self.cells) and (self.fact.is_vague or min(fitting, default=0) >= GUESS)


@dataclass(frozen=True)
class Solution:
    counts: Counts | None  # None if the facts are too few
    reads: Sequence[Read]
    system: System
    doubt: Fact | None = None  # one that was read by a guess

    @property
    def missing(self) -> str:
        are_cells = all(len(read.cells) <= 1 for read in self.reads)
        order = ORDER if are_cells and self.system.rank == len(ORDER) - 1 else ASKED
        return next(name for name in order if self.system.value(ASKED[name]) is None)

    @property
    def is_rounded(self) -> bool:
        return any(read.fact.share not in (None, 1) and read.cells for read in self.reads)


def solve(facts: Sequence[Fact], rates: Sequence[Read] = ()) -> Solution:
    """Raises if no reading adds up, or if two as likely as each other give different counts."""
    if len(facts) > MOST_FACTS:
        raise InputError("counts_in_prose")
    by_penalty: dict[int, list[Solution]] = {}
    for penalty, reads in _likeliest_first(facts):
        if by_penalty and penalty > min(by_penalty):
            break
        if solution := _solution([*reads, *rates]):
            by_penalty.setdefault(penalty + 2 * _is_worse_than_guessing(solution), []).append(solution)
    found = by_penalty[min(by_penalty)] if by_penalty else []
    if not found:
        raise _contradiction(facts, rates)
    whole = [each for each in found if each.counts]
    # A fact that only repeats the others is unlikely to do so by chance, so such a reading is the one meant.
    repeats = [each for each in found if _rows_in(each) > each.system.rank]
    if repeats or not whole:
        return min(repeats or found, key=lambda each: each.system.rank - _rows_in(each))
    if rival := next((each for each in whole if each.counts != whole[0].counts), None):
        quote = next(a.fact.quote for a, b in zip(whole[0].reads, rival.reads, strict=True) if a.cells != b.cells)
        raise Question(
            "story_ambiguous",
            option="counts",
            choices=[_spelt(whole[0]), _spelt(rival)],
            quote=shorten(quote, LONGEST_QUOTE),
        )
    if _is_worse_than_guessing(whole[0]) and any(
        len(read.cells) != 1 or read.within != EVERYTHING for read in whole[0].reads
    ):
        raise Question("story_unlikely", option="counts", choices=[_spelt(whole[0])])
    return replace(whole[0], doubt=next((read.fact for read in whole[0].reads if read.is_guessed), None))


def _is_worse_than_guessing(solution: Solution) -> bool:
    """Few models are, so a reading that makes one so is doubted."""
    counts = solution.counts
    return counts is not None and counts.tp * counts.tn < counts.fp * counts.fn


def _rows_in(solution: Solution) -> int:
    return len({read.cells for read in solution.reads if read.cells and read.fact.count is not None})


def _spelt(solution: Solution) -> str:
    return ",".join(str(getattr(solution.counts, cell)) for cell in ORDER)


def _likeliest_first(facts: Sequence[Fact], *, prune: bool = True) -> Iterator[tuple[int, list[Read]]]:
    order = numbered()
    queue: list[tuple[int, int, list[Read]]] = [(0, 0, [])]
    for _ in range(MOST_STEPS):
        if not queue:
            return
        penalty, _, reads = heapq.heappop(queue)
        if len(reads) == len(facts):
            yield penalty, reads
            continue
        for read, extra in _ways(facts[len(reads)], [each for each in reads if each.cells]).items():
            if not prune or all(_can_both_hold(read, other) for other in reads):
                heapq.heappush(queue, (penalty + extra, -next(order), [*reads, read]))


def _ways(fact: Fact, before: list[Read]) -> dict[Read, int]:
    """Each of its readings within each thing that it could be a part of."""
    ways: dict[Read, int] = {}
    last = before[-1] if before else None
    if fact.is_denial and last:
        return {Read(fact, last.within - last.cells, last.within): 0}
    is_unnamed = fact.readings[0][0] == EVERYTHING and fact.sets_scope
    if is_unnamed and (same := next((each for each in before if each.fact.count == fact.count), None)):
        return {Read(fact, same.cells, same.within): 0}  # "of those 45"
    if (
        [cells for cells, _ in fact.readings] == [NEGATIVES]
        and {each.cells for each in before} == {TP, FP, FN}
        and not fact.sets_scope
    ):
        # After the three other cells, "950 clean" may be all the clean ones or the fourth cell.
        return {Read(fact, NEGATIVES): 0, Read(fact, TN): 0}
    for cells, penalty in fact.readings:
        scopes = _scopes(fact, cells, before) if cells not in (SKIPPED, EVERYTHING) else [(EVERYTHING, 0)]
        for within, extra in scopes:
            read = Read(fact, cells & within, within)
            if cells in (SKIPPED, EVERYTHING) or SKIPPED < read.cells < within:
                ways[read] = min(penalty + extra, ways.get(read, penalty + extra))
    return ways or {Read(fact, fact.readings[0][0]): 3}


def _scopes(fact: Fact, cells: Cells, before: list[Read]) -> list[tuple[Cells, int]]:
    if fact.share_of:
        return [(fact.share_of, 0)]
    if fact.whole:
        return [(next((each.cells for each in before if each.fact is fact.whole), EVERYTHING), 0)]
    if not before:
        return [(EVERYTHING, 0)]
    last = before[-1]
    if fact.is_of_them:
        return [(last.cells, 0), (last.within, 1), *((each.cells, 1) for each in before[-2:-1]), (EVERYTHING, 2)]
    in_sentence = [each for each in before if each.fact.number.sentence == fact.number.sentence]
    sides = [side for side in (last.cells, last.within, *_SUMS[4:8]) if last.cells <= side and len(side) == 2]
    sides = [side for side in sides if SKIPPED < cells & side != last.cells and not side <= cells]
    if not sides or len(cells) == 1 or fact.sets_scope:
        own = next((side for side in (*sides, POSITIVES, NEGATIVES) if cells < side), EVERYTHING)
        return [(own if fact.count is None and len(cells) == 1 else EVERYTHING, 0)]
    is_scoped = any(each.fact.sets_scope and each.cells == sides[0] for each in in_sentence)
    is_sibling = len(last.cells) == 1 and last.within == EVERYTHING and cells in (POSITIVES, NEGATIVES)
    if is_sibling or (not is_scoped and (fact.is_new_subject or not in_sentence) and cells not in (RIGHT, WRONG)):
        return [(EVERYTHING, 0), (sides[0], 1)]
    return [(sides[0], 0), *((side, 1) for side in sides[1:]), (EVERYTHING, 1)]


def _can_both_hold(a: Read, b: Read) -> bool:
    if a.fact.count is None or b.fact.count is None or not (a.cells and b.cells):
        return True
    return (a.fact.count <= b.fact.count or not a.cells <= b.cells) and (
        b.fact.count <= a.fact.count or not b.cells <= a.cells
    )


def _solution(reads: Sequence[Read]) -> Solution | None:
    """Counts come first. Shares and "the rest" only fill in what they leave open, and must then agree."""
    used = [read for read in reads if read.cells]
    rows = [equations.count_of(read.cells, read.fact.count) for read in used if read.fact.count is not None]
    system = System(rows)
    for row in (row for read in used if read.fact.count is None for row in _soft_rows(read, used)):
        if (widened := System([*rows, row])).rank > system.rank:
            system, rows = widened, [*rows, row]
    known = [system.value(cells) for cells in _SUMS]
    if not system.is_consistent or any(value is not None and value <= -0.5 for value in known):
        return None
    if system.rank < len(ORDER):
        return Solution(None, reads, system)
    cells = _rounded(system)
    if not all(_agrees(read, cells) for read in used) or not 0 < sum(cells.values()) <= MAX_COUNT:
        return None
    return Solution(Counts(**cells), reads, system) if min(cells.values()) >= 0 else None


def _soft_rows(read: Read, reads: Sequence[Read]) -> list[Row]:
    if read.fact.share is not None:
        return [equations.share_of(read.cells, read.within, read.fact.share)]
    named = frozenset().union(read.cells, *(each.cells for each in reads if not read.cells < each.cells))
    whole = min((each.cells for each in reads if read.cells < each.cells), key=len, default=EVERYTHING)
    return [equations.count_of(frozenset([cell]), 0) for cell in whole - named]


def _rounded(system: System) -> dict[str, int]:
    """Sums are rounded and cells follow from them, so that the stated totals stay exact."""
    tp, positives, fp, total = (round(system.value(cells) or Fraction()) for cells in (TP, POSITIVES, FP, EVERYTHING))
    return {"tp": tp, "fp": fp, "fn": positives - tp, "tn": total - positives - fp}


def _agrees(read: Read, cells: dict[str, int]) -> bool:
    part, whole = (sum(cells[cell] for cell in each) for each in (read.cells, read.within))
    if read.fact.share is None:
        return read.fact.count in (None, part)
    decimals = len(f"{read.fact.share * 100:.6f}".rstrip("0").partition(".")[2])
    return whole > 0 and abs(part / whole - read.fact.share) * 100 < 10**-decimals


def _contradiction(facts: Sequence[Fact], rates: Sequence[Read]) -> InputError:
    """Names the fewest facts that cannot all hold, as they are likeliest to have been meant."""
    reads = [*next(_likeliest_first(facts, prune=False), (0, []))[1], *rates]
    for size in range(2, min(len(reads), 5) + 1):
        for some in combinations(reads, size):
            if not (all(_can_both_hold(*pair) for pair in combinations(some, 2)) and _solution(some)):
                return InputError(
                    "story_contradicts",
                    quotes=[
                        f"“{shorten(each, LONGEST_QUOTE)}”" for each in dict.fromkeys(read.fact.quote for read in some)
                    ],
                )
    return InputError("counts_in_prose")
