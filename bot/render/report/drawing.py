"""Where a chart's lines, points and ticks fall, for a template to draw as SVG.

Matplotlib would take longer to load and draw than the rest of the report, and its text would not be text.
"""

import math
from collections.abc import Iterable, Sequence

from bot.reply.chart import HeatMap, Line, Lines, Points
from bot.wording.numbers import Numbers
from metrics.records import Struct

MOST_TICKS = 5
MARGIN = 0.04  # of an axis, beyond its first and last value


class Axis(Struct, frozen=True):
    low: float
    high: float
    is_share: bool
    named: Sequence[tuple[float, str]] = ()  # ticks of its own, where it has no numbers

    @classmethod
    def over(cls, values: Iterable[float], *, is_share: bool, named: Sequence[tuple[float, str]] = ()) -> "Axis":
        low, high = min(values := list(values)), max(values)
        margin = (high - low) * MARGIN or abs(high) * MARGIN or MARGIN
        return cls(low - margin, high + margin, is_share, named)

    def at(self, value: float) -> float:
        """From 0 to 100."""
        return round(100 * (value - self.low) / (self.high - self.low), 1)

    def ticks(self, numbers: Numbers) -> list[tuple[float, str]]:
        """Round values, each with its place and its label."""
        if self.named:
            return [(self.at(value), name) for value, name in self.named]
        least = (self.high - self.low) / MOST_TICKS
        power = math.floor(math.log10(least))
        step = next(step for digit in (1, 2, 2.5, 5, 10) if (step := digit * 10.0**power) >= least)
        steps = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        values = [round(i * step, 1 - power) for i in steps]
        return [(self.at(value), (numbers.rate if self.is_share else numbers.exact)(value)) for value in values]


class Plane(Struct, frozen=True):
    x: Axis
    y: Axis

    def points(self, line: Line) -> list[tuple[float, float]]:
        """Measured from the top left, and each place once."""
        places = ((self.x.at(x), round(100 - self.y.at(y), 1)) for x, y in zip(line.x, line.y, strict=True))
        return list(dict.fromkeys(places))

    def band(self, line: Line) -> list[tuple[float, float]]:
        """Along the low ends, and back along the high ones."""
        low, high = zip(*line.band, strict=True)
        return self.points(Line("", line.x, low)) + self.points(Line("", line.x, high))[::-1]


def plane(chart: Lines) -> Plane:
    lines = [*chart.lines, *filter(None, [chart.baseline, chart.marks])]
    across = Axis.over((x for line in lines for x in line.x), is_share=chart.x_is_share, named=chart.x_ticks)
    return Plane(across, Axis.over((0, chart.y_top), is_share=True))


def axis(chart: Points) -> Axis:
    return Axis.over((end for ends in chart.values for end in ends), is_share=chart.are_shares)


def shades(chart: HeatMap) -> Sequence[Sequence[float]]:
    """The square root of each cell's share of its row, which keeps small confusions visible beside the diagonal."""
    return [
        [round(math.sqrt(count / max(total, 1)), 2) for count in row]
        for row, total in zip(chart.counts, chart.row_totals, strict=True)
    ]
