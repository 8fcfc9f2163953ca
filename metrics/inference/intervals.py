"""95% intervals in closed form, so that four counts need neither NumPy nor random draws."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import combinations, product

from metrics.values import Cells, Sizes

Z = 1.959963984540054
ALPHA = 0.05
CONTINUITY = 1 / 3  # of a case; the usual half is wider than it need be
WELL_FILLED = 30
QUARTER_CIRCLE = [(math.sin((8 - step) * math.pi / 16), math.sin(step * math.pi / 16)) for step in range(9)]

Ends = tuple[float, float]
Formula = Callable[[Cells], float]
Spread = tuple[float, float, float]  # a value, its low end, its high end


def wilson(hits: float, total: float, z: float = Z) -> Ends:
    """Wilson's score interval for a proportion."""
    centre = hits + z * z / 2
    half = z * math.sqrt(hits * max(total - hits, 0) / total + z * z / 4)
    low, high = (centre - half) / (total + z * z), (centre + half) / (total + z * z)
    return 0.0 if hits == 0 else max(low, 0.0), 1.0 if hits == total else min(high, 1.0)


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


@lru_cache(maxsize=4)  # every score of one table asks for the same three
def rate(hits: float, total: float, size: float) -> Spread:
    """As `proportion`, for a rate that goes into a score of several.

    Wilson's interval is too sure after one or two mistakes, so each end gets part of a continuity correction.
    """
    own, size = on_size(hits, total, size)
    slack = CONTINUITY * min(own, size - own, 1)
    return hits / total, wilson(own - slack, size)[0], wilson(own + slack, size)[1]


def ratio(hits: float, total: float, other_hits: float, other_total: float) -> Ends:
    """For a ratio of shares: the usual log method where every cell is well filled."""
    if min(hits, total - hits, other_hits, other_total - other_hits) < WELL_FILLED:
        return _sparse_ratio(hits, total, other_hits, other_total)
    value = (hits / total) / (other_hits / other_total)
    factor = math.exp(Z * math.sqrt(1 / hits - 1 / total + 1 / other_hits - 1 / other_total))
    return value / factor, value * factor


def _sparse_ratio(hits: float, total: float, other_hits: float, other_total: float) -> Ends:
    """Square-and-add for a ratio (MOVER-R), which allows for empty cells."""
    top, top_low, top_high = hits / total, _low_end(hits, total, 0.5), wilson(hits, total)[1]
    # A ratio is given only if something fell under its line, so a count there of one or two overstates its share.
    bottom, bottom_low = other_hits / other_total, _low_end(other_hits, other_total, 3)
    bottom_high = wilson(other_hits, other_total)[1]
    # In units of the divisor, so that a sliver of weight cannot underflow.
    down, up = max(bottom_low / bottom, 1e-12), bottom_high / bottom
    under, over = top_low * (2 * top - top_low), down * (2 - down)
    low = under / (top + math.sqrt(max(top**2 - under * up * (2 - up), 0))) if under > 0 else 0.0
    high = (top + math.sqrt(max(top**2 - top_high * (2 * top - top_high) * over, 0))) / over
    return low / bottom, high / bottom


def _low_end(hits: float, total: float, discount: float) -> float:
    """Wilson's, on a count that is marked down by less the larger it is."""
    return wilson(max(hits - discount / hits, hits / 5), total)[0] if hits else 0.0


def cells_with(recall: float, specificity: float, share_of_positives: float) -> Cells:
    """As shares of all cases."""
    positives, negatives = share_of_positives, 1 - share_of_positives
    return Cells(
        tp=positives * recall, fp=negatives * (1 - specificity), fn=positives * (1 - recall), tn=negatives * specificity
    )


def through_rates(formula: Formula, cells: Cells, sizes: Sizes) -> Ends:
    """Square-and-add how far a score moves at the ends of recall, specificity and the share of positives."""
    if not (cells.positives and cells.negatives):
        return -1.0, 1.0
    value, shifts = formula(cells), [(0.0, *ends) for ends in _shifts(formula, cells, sizes)]
    return value - math.hypot(*map(min, shifts)), value + math.hypot(*map(max, shifts))


def at_known_share(formula: Formula, cells: Cells, sizes: Sizes) -> Ends:
    """The furthest that a score goes as recall and specificity move together, within an ellipse through their ends.

    For a sum this is square-and-add. Unlike that, it holds where an empty cell hides what one rate would do alone.
    """
    recall = rate(cells.tp, cells.positives, sizes.positives)
    specificity = rate(cells.tn, cells.negatives, sizes.negatives)
    found = [formula(cells)]
    for end, (across, up) in product((1, 2), QUARTER_CIRCLE):
        caught = min(recall[0] + across * (recall[end] - recall[0]), 1.0)
        cleared = min(specificity[0] + up * (specificity[end] - specificity[0]), 1.0)
        with suppress(ZeroDivisionError):  # with counts near the limit, a rate can round to exactly 1
            found.append(formula(Cells(caught, 1 - cleared, 1 - caught, cleared)))
    return min(found), max(found)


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
        rate(cells.tp, cells.positives, sizes.positives),
        rate(cells.tn, cells.negatives, sizes.negatives),
        rate(cells.positives, cells.total, sizes.mix),
    ]
    value = formula(cells)

    def shift(moved: int, end: int) -> float:
        recall, specificity, share = (each[end if i == moved else 0] for i, each in enumerate(rates))
        try:
            there = formula(cells_with(recall, specificity, share))
        except ZeroDivisionError:  # with counts near the limit, a rate can round to exactly 1
            return 0.0
        return there - value

    return [(shift(i, 1), shift(i, 2)) for i in range(len(rates))]


def two_sided_p(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))
