"""A chart in words and numbers, before it is drawn."""

from collections.abc import Sequence

from metrics.records import Struct


class Chart(Struct, frozen=True, kw_only=True):
    name: str
    language: str
    title: str
    caption: str  # what to see in it
    model: str = ""  # empty where the chart names several itself
    alt: str
    x_label: str
    y_label: str = ""


class HeatMap(Chart, frozen=True, kw_only=True):
    classes: Sequence[str]
    counts: Sequence[Sequence[int]]
    row_totals: Sequence[int]
    shade_label: str
    cell_names: Sequence[Sequence[str]] = ()  # for two classes: caught, missed and so on


class Line(Struct, frozen=True):
    label: str
    x: Sequence[float]
    y: Sequence[float]
    band: Sequence[tuple[float, float]] = ()  # the low and high ends of each y


class Lines(Chart, frozen=True, kw_only=True):
    lines: Sequence[Line]
    baseline: Line | None = None
    marks: Line | None = None
    x_is_share: bool = True
    x_ticks: Sequence[tuple[float, str]] = ()  # places on the x axis with their names, where it has no numbers
    y_top: float = 1.0


class Points(Chart, frozen=True, kw_only=True):
    labels: Sequence[str]
    values: Sequence[tuple[float, float, float]]  # each value, with its low and high ends
    are_shares: bool
