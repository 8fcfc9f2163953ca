"""What may be shown of a group or a period: neither a line, nor the totals less the lines, may give one person away."""

import math
from collections.abc import Container, Mapping, Sequence
from typing import Self

import numpy as np

from metrics.inference.intervals import wilson
from metrics.records import Struct
from metrics.tally import SUBJECT, Bools, Ints, Tally, add_up
from metrics.values import Estimate

FEWEST_PEOPLE = 5
FEWEST_FOR_A_ROUNDED_RATE = 20
LARGEST_ADDITION = 0.1
WITHHELD = Estimate(reason="withheld")


def people(tally: Tally, codes: Ints, count: int) -> Ints:
    """How many people have each code: subjects if they are known, and otherwise cases."""
    if SUBJECT not in tally.dimensions:
        return add_up(codes, tally.size, count) // tally.repeats
    return np.bincount(_by_subject(tally, codes)[0], minlength=count)


def is_crowd(tally: Tally, codes: Ints, count: int) -> Bools:
    """For each code, whether it has enough people to hide one, and no subject holds most of its rows."""
    if SUBJECT not in tally.dimensions:
        return people(tally, codes, count) >= FEWEST_PEOPLE
    owner, rows = _by_subject(tally, codes)
    dominated = owner[2 * rows > add_up(owner, rows, count)[owner]]
    enough = np.bincount(owner, minlength=count) >= FEWEST_PEOPLE
    enough[dominated] = False
    return enough


def has_thin_class(tally: Tally, codes: Ints, count: int) -> Bools:
    """For each code, whether an average over its classes would give someone's class or result away."""
    classes = int(tally.actual.max()) + 1
    held, place = np.unique(codes * classes + tally.actual, return_inverse=True)
    thin_classes = np.bincount(held // classes, ~is_crowd(tally, place, len(held)), count)
    found: Bools = (thin_classes > 0) | (np.bincount(held // classes, minlength=count) == 1)
    return found


def without_averages(metrics: Mapping[str, Estimate]) -> dict[str, Estimate]:
    """Accuracy does not say who is in which class, so it stays."""
    by_class = [key for key in metrics if key.startswith("macro") or key.endswith(("kappa", "auc"))]
    return {**metrics, **dict.fromkeys(by_class, WITHHELD)}


def joined_periods(tally: Tally, period: Ints, count: int, changes: Container[int]) -> list[int]:
    """The edges of runs of periods that each hold a crowd: of two classes, a crowd of each class that occurs.

    A run that is too small takes in a small one after it, or else joins the one before. It stays on its own side of
    a change where it can.
    """
    edges = list(range(count + 1))
    while len(edges) > 2:
        is_small = _lacks_a_crowd(tally, run_of_each(period, edges), len(edges) - 1).tolist()
        if not any(is_small):
            break
        dropped = set()
        for run in np.flatnonzero(is_small).tolist():
            start, end = edges[run], edges[run + 1]
            if start in dropped:
                continue
            joins_next = end < count and (not start or start in changes or (is_small[run + 1] and end not in changes))
            dropped.add(end if joins_next else start)
        edges = [edge for edge in edges if edge not in dropped]
    return edges


def run_of_each(period: Ints, edges: Sequence[int]) -> Ints:
    """For each cell, the place of the run between two edges in which its period lies."""
    return np.repeat(np.arange(len(edges) - 1), np.diff(edges))[period]


def _lacks_a_crowd(tally: Tally, codes: Ints, count: int) -> Bools:
    if not tally.two_class or tally.is_positive.all() or not tally.is_positive.any():
        return ~is_crowd(tally, codes, count)
    crowds = _crowds_by_class(tally, codes, count)
    return ~(crowds[:, 0] & crowds[:, 1])


def _crowds_by_class(tally: Tally, codes: Ints, count: int) -> Bools:
    """For each code, whether its positives are a crowd, and whether its negatives are."""
    return is_crowd(tally, codes * 2 + ~tally.is_positive, 2 * count).reshape(count, 2)


def would_swamp(tally: Tally, guests: Bools, host: Bools) -> bool:
    """Whether a few subjects have so many rows that no line could take them in and still speak for its own."""
    if SUBJECT not in tally.dimensions:
        return False
    added = int(tally.size[guests].sum())
    return added >= 2 * FEWEST_PEOPLE * tally.repeats and added > LARGEST_ADDITION * int(tally.size[host].sum())


def _by_subject(tally: Tally, codes: Ints) -> tuple[Ints, Ints]:
    """The code and the rows of each subject under each code."""
    subjects = tally.dimensions[SUBJECT].codes
    count = int(subjects.max()) + 1
    keys = codes.astype(np.int64) * count + subjects
    if keys.max() < 4 * len(keys):  # few enough to count, which is faster than sorting
        rows = add_up(keys, tally.size, int(keys.max()) + 1)
        held = np.flatnonzero(rows)
        return held // count, rows[held]
    held, place = np.unique(keys, return_inverse=True)
    return held // count, add_up(place, tally.size, len(held))


class Disclosure(Struct, frozen=True):
    """For two classes. A line is shown whole only if it has a crowd of positives and a crowd of negatives.

    The totals less those lines give the rest. Where that has no crowd of a class either, its rows of that class are
    counted in the smallest whole line, the host.
    """

    codes: Ints  # the line in which each cell is counted
    whole: Bools  # by line
    rounded: Bools  # by line and class: only that class's rates are shown, and too roughly to give away its size
    host: int | None = None  # the whole line that also counts every line that is not

    @classmethod
    def of(cls, tally: Tally, codes: Ints, count: int) -> Self:
        """`codes` gives each cell's line, largest first."""
        crowds = _crowds_by_class(tally, codes, count)
        whole = crowds[:, 0] & crowds[:, 1]
        if whole.all():
            return cls(codes, whole, ~crowds)
        rounded = crowds & (~whole & (people(tally, codes, count) >= FEWEST_FOR_A_ROUNDED_RATE))[:, None]
        in_rest, side = ~whole[codes], (~tally.is_positive).view(np.int8)
        rest_has_crowd = is_crowd(tally, np.where(in_rest, side, 2), 3)[:2]
        if rest_has_crowd.all() or not whole.any():
            return cls(codes, whole, rounded)
        host = int(np.flatnonzero(whole)[-1])
        moved = in_rest & ~rest_has_crowd[side]
        if would_swamp(tally, moved, codes == host):
            return cls(codes, np.zeros_like(whole), rounded | whole[:, None])
        if people(tally, in_rest.view(np.int8), 2)[1] < FEWEST_FOR_A_ROUNDED_RATE:
            return cls(np.where(in_rest, host, codes), whole, rounded, host)
        # Moving a large class would blur the host's rate. It stays, and the host's counts are withheld instead.
        whole[host], rounded[host] = False, True
        return cls(np.where(moved, host, codes), whole, rounded)


def rounded_share(value: float, size: float) -> Estimate:
    """In steps of two people or more, with an interval on a rounded size, so that no count can be worked back."""
    rough_size = _round_down(size)
    steps = max(_round_down(rough_size / 2), 2)
    share, half_step = round(value * steps) / steps, 0.5 / steps
    low = wilson(max(share - half_step, 0) * rough_size, rough_size)[0]
    high = wilson(min(share + half_step, 1) * rough_size, rough_size)[1]
    return Estimate.within(share, (low, high))


def _round_down(number: float) -> int:
    """To 1, 2, 5, 10, 20, 50 and so on."""
    unit: int = 10 ** math.floor(math.log10(max(number, 1)))
    return max(digit * unit for digit in (1, 2, 5) if digit * unit <= max(number, 1))
