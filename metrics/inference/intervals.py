"""95% intervals in closed form, so that four counts need neither NumPy nor random draws."""

import math
from collections.abc import Callable, Iterable

from metrics.values import Cells

Z = 1.959963984540054
ALPHA = 0.05

Ends = tuple[float, float]
Spread = tuple[float, float, float]  # a value, its low end, its high end


def wilson(hits: float, total: float, z: float = Z) -> Ends:
    """Wilson's score interval for a proportion."""
    centre = hits + z * z / 2
    half = z * math.sqrt(hits * (total - hits) / total + z * z / 4)
    low, high = (centre - half) / (total + z * z), (centre + half) / (total + z * z)
    return 0.0 if hits == 0 else low, 1.0 if hits == total else min(high, 1.0)


def proportion(hits: float, total: float) -> Spread:
    return hits / total, *wilson(hits, total)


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
    factor = math.exp(Z * math.sqrt(1 / hits - 1 / total + 1 / other_hits - 1 / other_total))
    return ratio / factor, ratio * factor


def through_rates(formula: Callable[[Cells], float], cells: Cells, *, share_is_known: bool = False) -> Ends:
    """Square-and-add how far a score moves at the Wilson ends of recall, specificity and the share of positives."""
    if not (cells.positives and cells.negatives):
        return -1.0, 1.0
    rates = [
        proportion(cells.tp, cells.positives),
        proportion(cells.tn, cells.negatives),
        proportion(cells.positives, cells.total),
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

    shifts = [(0.0, shift(i, 1), shift(i, 2)) for i in range(len(rates) - share_is_known)]
    return value - math.hypot(*map(min, shifts)), value + math.hypot(*map(max, shifts))


def two_sided_p(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))
