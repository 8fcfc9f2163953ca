"""A story's facts to the four counts: the likeliest reading that adds up, or a question."""

import heapq
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from itertools import count as numbered

from bot.errors import InputError, Question
from bot.limits import MAX_COUNT
from bot.request.counts import ORDER
from bot.request.sentences.outcomes import (
    EVERYTHING,
    FN,
    FP,
    POSITIVES,
    RIGHT,
    SIDES,
    TN,
    TP,
    WRONG,
)
from bot.request.sentences.stories import equations
from bot.request.sentences.stories.equations import Row, System
from bot.request.sentences.stories.facts import Fact
from bot.request.sentences.stories.readings import GUESS
from bot.request.sentences.stories.scopes import Read, ways_to_read
from bot.wording.user_text import LONGEST_QUOTE, shorten
from metrics import Counts
from metrics.records import Struct, replace

MOST_FACTS = 12
MOST_STEPS = 600
# What can be asked for, in the order that people are likeliest to know it.
ASKED = {"positives": POSITIVES, "tp": TP, "fn": FN, "fp": FP, "total": EVERYTHING, "tn": TN}
_SUMS = (TP, FP, FN, TN, *SIDES, RIGHT, WRONG, EVERYTHING)


class Solution(Struct, frozen=True):
    counts: Counts | None  # None if the facts are too few
    reads: Sequence[Read]
    system: System

    @property
    def missing(self) -> str:
        are_cells = all(len(read.cells) <= 1 for read in self.reads)
        order = ORDER if are_cells and self.system.rank == len(ORDER) - 1 else ASKED
        return next(name for name in order if self.system.value(ASKED[name]) is None)

    @property
    def is_rounded(self) -> bool:
        return any(read.fact.share not in (None, 1) and read.cells for read in self.reads)


def solve(facts: Sequence[Fact], rates: Sequence[Read] = ()) -> Solution:
    """Raises if no reading adds up, or if the counts are not to be taken without a question."""
    if len(facts) > MOST_FACTS:
        raise InputError("counts_in_prose")
    if not (found := _likeliest(facts, rates)):
        raise _contradiction(facts, rates)
    # A fact that only repeats the others is unlikely to do so by chance, so such a reading is the one meant.
    most = max(map(_repeats, found))
    found = [each for each in found if _repeats(each) == most]
    if not (whole := [each for each in found if each.counts]):
        return found[0]
    _ask_if_unsure(whole[0], [each for each in whole if each.counts != whole[0].counts])
    return whole[0]


def _likeliest(facts: Sequence[Fact], rates: Sequence[Read]) -> list[Solution]:
    by_penalty: dict[int, list[Solution]] = {}
    for penalty, reads in _likeliest_first(facts):
        if by_penalty and penalty > min(by_penalty):
            break
        if solution := _solution([*reads, *rates]):
            doubt = GUESS if _is_worse_than_guessing(solution) else 0
            by_penalty.setdefault(penalty + doubt, []).append(solution)
    return by_penalty[min(by_penalty)] if by_penalty else []


def _ask_if_unsure(best: Solution, rivals: Sequence[Solution]) -> None:
    if rivals:
        quote = next(a.fact.quote for a, b in zip(best.reads, rivals[0].reads, strict=True) if a != b)
        choices = [_spelt(best), _spelt(rivals[0])]
        raise Question("story_ambiguous", option="counts", choices=choices, quote=shorten(quote, LONGEST_QUOTE))
    if guessed := _guessed(best):
        raise Question("story_guessed", option="counts", choices=[_spelt(best)], quote=shorten(guessed, LONGEST_QUOTE))
    are_all_named = all(len(read.cells) == 1 and read.within == EVERYTHING for read in best.reads)
    if _is_worse_than_guessing(best) and not are_all_named:
        raise Question("story_unlikely", option="counts", choices=[_spelt(best)])


def _guessed(solution: Solution) -> str | None:
    """The quote of a fact that only the other numbers explain.

    Almost any four facts add up in some way, so unless a fifth bears them out, several small liberties are a guess too.
    """
    used = [read for read in solution.reads if read.cells]
    guessed = [read for read in used if read.is_guessed]
    if sum(read.penalty for read in used) >= GUESS and not _repeats(solution):
        guessed.append(max(used, key=lambda read: read.penalty))
    return guessed[0].fact.quote if guessed else None


def _is_worse_than_guessing(solution: Solution) -> bool:
    """Few models are, so a reading that makes one so is doubted."""
    counts = solution.counts
    return counts is not None and counts.tp * counts.tn < counts.fp * counts.fn


def _repeats(solution: Solution) -> int:
    """How many of its counts follow from the others."""
    counted = {read.cells for read in solution.reads if read.cells and read.fact.count is not None}
    return max(len(counted) - solution.system.rank, 0)


def _spelt(solution: Solution) -> str:
    return ",".join(str(getattr(solution.counts, cell)) for cell in ORDER)


def _likeliest_first(facts: Sequence[Fact], *, prune: bool = True) -> Iterator[tuple[int, list[Read]]]:
    """Each way to read all the facts, with its penalty, by a best-first search of bounded length."""
    order = numbered()  # among equal penalties, the newest is taken up first
    queue: list[tuple[int, int, list[Read]]] = [(0, 0, [])]
    for _ in range(MOST_STEPS):
        if not queue:
            return
        penalty, _, reads = heapq.heappop(queue)
        if len(reads) == len(facts):
            yield penalty, reads
            continue
        for read, extra in ways_to_read(facts[len(reads)], [each for each in reads if each.cells]).items():
            if not prune or all(_can_both_hold(read, other) for other in reads):
                heapq.heappush(queue, (penalty + extra, -next(order), [*reads, replace(read, penalty=extra)]))


def _can_both_hold(a: Read, b: Read) -> bool:
    if a.fact.count is None or b.fact.count is None or not (a.cells and b.cells):
        return True
    smaller, larger = (a, b) if a.fact.count <= b.fact.count else (b, a)
    return a.fact.count == b.fact.count or not larger.cells <= smaller.cells  # no part exceeds its whole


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
    """A share is one equation. "The rest" says that each cell which no fact names is empty."""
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
                quotes = dict.fromkeys(f"“{shorten(read.fact.quote, LONGEST_QUOTE)}”" for read in some)
                return InputError("story_contradicts", quotes=list(quotes))
    return InputError("counts_in_prose")
