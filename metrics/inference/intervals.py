"""95% intervals in closed form, so that four counts need neither NumPy nor random draws."""

import math
from collections.abc import Callable, Iterable
from itertools import combinations

from metrics.values import Cells, Sizes

Z = 1.959963984540054
ALPHA = 0.05

Ends = tuple[float, float]
Formula = Callable[[Cells], float]
Spread = tuple[float, float, float]  # a value, its low end, its high end


def wilson(hits: float, total: float, z: float = Z) -> Ends:
    """Wilson's score interval for a proportion."""
    centre = hits + z * z / 2
    half = z * math.sqrt(hits * max(total - hits, 0) / total + z * z / 4)
    low, high = (centre - half) / (total + z * z), (centre + half) / (total + z * z)
    return 0.0 if hits == 0 else low, 1.0 if hits == total else min(high, 1.0)


def proportion(hits: float, total: float, size: float | None = None) -> Spread:
    """A share with Wilson's interval, on `size` independent rows if it is not worth its total."""
    return hits / total, *wilson(*on_size(hits, total, total if size is None else size))


def on_size(hits: float, total: float, size: float) -> tuple[float, float]:
    """The same share, as hits out of `size`."""
    return (hits, total) if size == total else (min(hits / total, 1.0) * size, size)


def weighted_sum(terms: Iterable[tuple[float, Spread]]) -> Ends:
    """Square-and-add for independent estimates. With weights 1 and -1 it is Newcombe's hybrid score interval."""
    total = below = above = 0.0
    for weight, (value, low, high) in terms:
        down, up = (value - low, high - value) if weight > 0 else (high - value, value - low)
        total += weight * value
        below += (weight * down) ** 2
        above += (weight * up) ** 2
    return total - math.sqrt(below), total + math.sqrt(above)


def log_ratio(hits: float, total: float, other_hits: float, other_total: float) -> Ends:
    """The log method for a ratio of proportions. Half a case is added where an empty cell would break it."""
    if hits in (0, total) or other_hits in (0, other_total):
        hits, total, other_hits, other_total = hits + 0.5, total + 1, other_hits + 0.5, other_total + 1
    ratio = (hits / total) / (other_hits / other_total)
    spread = Z * math.sqrt(1 / hits - 1 / total + 1 / other_hits - 1 / other_total)
    factor = math.exp(min(spread, 100))  # a sliver of weight in one cell would overflow it
    return ratio / factor, ratio * factor


def through_rates(formula: Formula, cells: Cells, sizes: Sizes, *, share_is_known: bool = False) -> Ends:
    """Square-and-add how far a score moves at the Wilson ends of recall, specificity and the share of positives."""
    if not (cells.positives and cells.negatives):
        return -1.0, 1.0
    value, shifts = formula(cells), [(0.0, *ends) for ends in _shifts(formula, cells, sizes)[: 3 - share_is_known]]
    return value - math.hypot(*map(min, shifts)), value + math.hypot(*map(max, shifts))


def allowing_for_links(formula: Formula, cells: Cells, sizes: Sizes) -> Sizes:
    """Square-and-add takes the rates to be independent. Where they err together, they are worth fewer rows."""
    if not (any(sizes.links) and cells.positives and cells.negatives):
        return sizes
    moves = [at_high - at_low for at_low, at_high in _shifts(formula, cells, sizes)]
    apart = sum(move**2 for move in moves)
    together = 2 * sum(link * a * b for link, (a, b) in zip(sizes.links, combinations(moves, 2), strict=True))
    kept = apart / (apart + together) if together > 0 else 1.0
    return sizes._replace(positives=sizes.positives * kept, negatives=sizes.negatives * kept, mix=sizes.mix * kept)


def _shifts(formula: Formula, cells: Cells, sizes: Sizes) -> list[Ends]:
    rates = [
        proportion(cells.tp, cells.positives, sizes.positives),
        proportion(cells.tn, cells.negatives, sizes.negatives),
        proportion(cells.positives, cells.total, sizes.mix),
    ]
    value = formula(cells)

    def shift(moved: int, end: int) -> float:
        recall, specificity, share = (rate[end if i == moved else 0] for i, rate in enumerate(rates))
        rest = 1 - share
        try:
            there = formula(Cells(share * recall, rest * (1 - specificity), share * (1 - recall), rest * specificity))
        except ZeroDivisionError:  # with counts near the limit, a rate can round to exactly 1
            return 0.0
        return there - value

    return [(shift(i, 1), shift(i, 2)) for i in range(len(rates))]


def two_sided_p(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))
