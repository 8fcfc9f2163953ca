"""A chart in words and numbers, before it is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Chart:
    name: str
    language: str
    title: str
    caption: str  # what to see in it
    model: str = ""  # empty where the chart names several itself
    alt: str
    x_label: str
    y_label: str = ""


@dataclass(frozen=True, kw_only=True)
class HeatMap(Chart):
    classes: Sequence[str]
    counts: Sequence[Sequence[int]]
    row_totals: Sequence[int]
    shade_label: str
    cell_names: Sequence[Sequence[str]] = ()  # for two classes: caught, missed and so on


@dataclass(frozen=True)
class Line:
    label: str
    x: Sequence[float]
    y: Sequence[float]
    band: Sequence[tuple[float, float]] = ()  # the low and high ends of each y


@dataclass(frozen=True, kw_only=True)
class Lines(Chart):
    lines: Sequence[Line]
    baseline: Line | None = None
    marks: Line | None = None
    x_is_share: bool = True
    x_ticks: Sequence[tuple[float, str]] = ()  # places on the x axis with their names, where it has no numbers
    y_top: float = 1.0


@dataclass(frozen=True, kw_only=True)
class Points(Chart):
    labels: Sequence[str]
    values: Sequence[tuple[float, float, float]]  # each value, with its low and high ends
    are_shares: bool
