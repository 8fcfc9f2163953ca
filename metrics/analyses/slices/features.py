"""A column as a small code for each row, and the conditions that can be set on it."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from metrics.records import Struct
from metrics.results.slices import Condition, HoursCondition, RangeCondition, ValueCondition
from metrics.round_numbers import roundest
from metrics.tally import Bools, Floats, Ints

Codes = NDArray[np.uint8]
Span = tuple[int, int]  # the codes from the first, up to but not including the second

CODES = 256
MOST_VALUES = CODES - 2  # beside a blank and the rest
MOST_BINS = 24
BINS_A_BAND = 3
_QUANTILES = np.array([0.0, 0.01, 0.025, *np.arange(1, 20) / 20, 0.975, 0.99, 1.0])


class Feature(Struct, frozen=True, eq=False):
    """Codes are the bins between `edges`, if there are any, then `values`, and last one for everything else."""

    name: str
    codes: Codes
    values: Sequence[str | None] = ()  # None is a blank
    edges: Sequence[float] = ()
    points: Sequence[str] = ()  # the one whole number in each bin, if that is all they hold
    is_time_of_day: bool = False

    @property
    def bins(self) -> int:
        return len(self.edges) + 1 if self.edges else 0

    @property
    def width(self) -> int:
        return self.bins + len(self.values) + 1

    def spans(self, *, every_range: bool) -> Ints:
        """The starts and the stops. Bands are tested on a coarser grid, since each one makes every test stricter."""
        starts, stops = np.triu_indices(self.bins + 1, 1)
        is_on_grid = (starts % BINS_A_BAND == 0) & (stops % BINS_A_BAND == 0)
        is_one_value = (stops == starts + 1) & bool(self.points)
        is_tested = ~self.is_band(starts, stops) | is_on_grid | is_one_value
        kept = is_tested | (every_range or self.bins <= 2 * BINS_A_BAND)
        values = np.arange(self.bins, self.width - 1)
        kept &= stops - starts < self.bins
        return np.array([np.append(starts[kept], values), np.append(stops[kept], values + 1)])

    def is_band(self, starts: Ints, stops: Ints) -> Bools:
        return (starts > 0) & (stops < self.bins)

    def holds(self, span: Span) -> Bools:
        return (self.codes >= span[0]) & (self.codes <= span[1] - 1)

    def condition(self, span: Span) -> Condition:
        start, stop = span
        if start >= self.bins:
            return ValueCondition(column=self.name, value=self.values[start - self.bins])
        if self.points and stop == start + 1:
            return ValueCondition(column=self.name, value=self.points[start])
        low, high = ([None, *self.edges, None][end] for end in span)
        return (HoursCondition if self.is_time_of_day else RangeCondition)(column=self.name, low=low, high=high)


def edges_for(numbers: Floats) -> list[float]:
    """Between every two values if there are few, and otherwise the roundest number near each quantile."""
    ordered = np.sort(numbers[np.isfinite(numbers)])
    distinct = np.unique(ordered)
    if len(distinct) <= MOST_BINS:
        return [float(each) for each in distinct[1:]]
    between = ordered[np.rint((_QUANTILES[:-1] + _QUANTILES[1:]) / 2 * (len(ordered) - 1)).astype(int)]
    edges = {_roundest(low, high) for low, high in pairwise(between.tolist()) if low < high}
    # A value that fills a quantile, as zero often does, gets a bin to itself.
    for heavy in {low for low, high in pairwise(between.tolist()) if low == high}:
        above = distinct[distinct > heavy]
        edges |= {heavy, *([_roundest(heavy, float(above[0]))] if len(above) else [])}
    # Edges with no value between them would be one condition under two names.
    by_place = {int(np.searchsorted(distinct, edge)): edge for edge in sorted(edges)}
    return [edge for place, edge in by_place.items() if place > 0]


def _roundest(low: float, high: float) -> float:
    """Above `low`, so that the bin below it is not empty."""
    return roundest(math.nextafter(low, math.inf), (low + high) / 2, high)
