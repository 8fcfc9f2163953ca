"""The rows that have a date, and their results over any run of periods."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from metrics.analyses import breakdown, privacy
from metrics.analyses.changes import Series
from metrics.analyses.groups import MANY_CLASS_KEYS
from metrics.inference.intervals import proportion
from metrics.inference.sample import Sample
from metrics.records import Struct
from metrics.results.trend import Period, Stretch
from metrics.tally import Bools, Ints, Tally
from metrics.values import Estimate


class DatedRows(Struct, frozen=True):
    tally: Tally
    sample: Sample
    predicted: Ints
    period: Ints
    names: Sequence[str]

    def series(self, among: Bools | None, is_hit: Bools) -> Series:
        if among is None:
            return Series(self.sample, self.period, is_hit, len(self.names))
        return Series(self.sample.only(among), self.period[among], is_hit[among], len(self.names))

    def parts(self, edges: Sequence[int]) -> list[breakdown.Part]:
        """The results between each edge and the next."""
        codes, count = privacy.run_of_each(self.period, edges), len(edges) - 1
        found = breakdown.parts(self.tally, self.sample, self.predicted, codes, count, MANY_CLASS_KEYS)
        if not (self.tally.two_class or self.tally.sets):
            for at in np.flatnonzero(privacy.has_thin_class(self.tally, codes, count)):
                found[at]["metrics"] = privacy.without_averages(found[at]["metrics"])
        return [part | {"base_rate": _base_rate(part)} for part in found]

    def stretches(self, edges: Sequence[int], periods: Sequence[Period]) -> list[Stretch]:
        runs = [(periods[start], periods[end - 1]) for start, end in pairwise(edges)]
        return [
            Stretch(name=first.name, start=first.start, last=last.name, unfinished=last.unfinished, **part)
            for (first, last), part in zip(runs, self.parts(edges), strict=True)
        ]


def _base_rate(part: breakdown.Part) -> Estimate | None:
    if "counts" not in part:
        return None
    cells = part["counts"].cells
    value, low, high = proportion(cells.positives, cells.total, part["sizes"].mix if part["sizes"] else None)
    return Estimate.within(value, (low, high))
