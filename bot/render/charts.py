"""Charts as PNG pictures: narrow enough for a phone, and never told apart by colour alone."""

from collections.abc import Callable, Sequence
from functools import cache
from io import BytesIO
from textwrap import fill

import numpy as np
from matplotlib import font_manager, rc_context
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from bot.reply.chart import Chart, HeatMap, Lines, Points
from bot.wording.catalogue import Words
from bot.wording.numbers import Numbers
from bot.wording.user_text import shorten
from metrics.records import Struct

WIDTH_INCHES = 5.4
TITLE_CHARACTERS = 42
CAPTION_CHARACTERS = 54
LONGEST_TICK = 20
MOST_CLASSES_WITH_COUNTS = 10
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7")  # Okabe and Ito's, for colour-blind readers
DASHES = ("solid", "dashed", "dashdot", (0, (1, 1)))
FONTS = ("DejaVu Sans", "Noto Sans CJK JP", "Noto Sans Thai", "Noto Sans Devanagari", "WenQuanYi Zen Hei")

Write = Callable[[Sequence[str]], list[str]]


class Picture(Struct, frozen=True):
    filename: str
    title: str
    alt: str
    png: bytes


def draw(chart: Chart) -> Picture:
    stand_ins: dict[str, str] = {}

    def write(labels: Sequence[str]) -> list[str]:
        """A label that no installed font can draw is numbered, and the alt text says which it is."""
        for label in labels:
            if not _installed_fonts()[1].issuperset(map(ord, label)):
                stand_ins.setdefault(label, f"#{len(stand_ins) + 1}")
        return [stand_ins.get(label) or shorten(label, LONGEST_TICK) for label in labels]

    fonts = _installed_fonts()[0]
    with rc_context({"font.family": fonts, "font.size": 12, "text.parse_math": False, "axes.axisbelow": True}):
        figure = Figure(figsize=(WIDTH_INCHES, WIDTH_INCHES + 0.8), dpi=150, layout="constrained")
        # The caption is part of the picture, so that it goes along when that is pasted into a slide.
        body = figure.subfigures(squeeze=False)[0, 0]
        body.suptitle(fill(chart.caption, CAPTION_CHARACTERS), fontsize=11.5)
        axes = body.add_subplot()
        whose = [Words(chart.language)("charts.of_model", name=name) for name in write([chart.model]) if name]
        heading = "\n".join([fill(chart.title, TITLE_CHARACTERS), *whose])
        figure.suptitle(heading, fontsize=13, fontweight="bold")
        axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
        numbers = Words(chart.language).numbers
        match chart:
            case HeatMap():
                _heat_map(figure, axes, chart, write, numbers)
            case Lines():
                _lines(figure, axes, chart, write, numbers)
            case Points():
                _points(figure, axes, chart, write, numbers)
        png = BytesIO()
        figure.savefig(png, format="png", pil_kwargs={"compress_level": 2})
    alt = " ".join([chart.caption, chart.alt, *(f"{number} = {label}." for label, number in stand_ins.items())])
    title = f"{chart.title}: {chart.model}" if chart.model else chart.title
    return Picture(f"{chart.name}.png", title, alt, png.getvalue())


def _heat_map(figure: Figure, axes: Axes, chart: HeatMap, write: Write, numbers: Numbers) -> None:
    size, labels = len(chart.classes), write(chart.classes)
    shares = np.array(chart.counts, dtype=float) / np.maximum(np.array(chart.row_totals, dtype=float), 1)[:, None]
    # Where there is no room for counts, a square-root scale keeps small confusions visible beside the diagonal.
    scale = PowerNorm(1 if size <= MOST_CLASSES_WITH_COUNTS else 0.5, vmin=0, vmax=1)
    mesh = axes.pcolormesh(range(size), range(size), shares, cmap="Blues", norm=scale)
    axes.invert_yaxis()
    font_size = 12 if size <= MOST_CLASSES_WITH_COUNTS else 9
    is_crowded = size * max(map(len, labels)) > 30
    axes.set_xticks(range(size), labels, fontsize=font_size, rotation=90 if is_crowded else 0)
    axes.set_yticks(range(size), labels, fontsize=font_size)
    if size > MOST_CLASSES_WITH_COUNTS:
        figure.colorbar(
            mesh, label=chart.shade_label, ticks=(0, 0.05, 0.25, 0.5, 1), format=_ticks(numbers, shares=True)
        )
        return
    written = [[numbers.plain(count) for count in row] for row in chart.counts]
    fitting = min(22, 300 / size / max(len(text) for row in written for text in row))
    for (i, j), share in np.ndenumerate(shares):
        colour = "white" if share > 0.6 else "black"
        axes.text(j, i, written[i][j], ha="center", va="center", fontsize=fitting, color=colour)
        if chart.cell_names:
            axes.text(j, i + 0.2, chart.cell_names[i][j], ha="center", va="center", color=colour)


def _lines(figure: Figure, axes: Axes, chart: Lines, write: Write, numbers: Numbers) -> None:
    handles = [
        axes.plot(line.x, line.y, color=colour, linestyle=dash, linewidth=2.4, marker="o" if len(line.x) <= 12 else "")[
            0
        ]
        for line, colour, dash in zip(chart.lines, COLOURS, DASHES, strict=False)
    ]
    labels = write([line.label for line in chart.lines])
    for line, colour in zip(chart.lines, COLOURS, strict=False):
        if line.band:
            axes.fill_between(line.x, *np.array(line.band).T, color=colour, alpha=0.15, linewidth=0)
    if chart.baseline:
        handles += axes.plot(chart.baseline.x, chart.baseline.y, color="dimgray", linestyle="dotted", linewidth=1.6)
        labels.append(chart.baseline.label)
    if chart.marks and chart.marks.x:
        handles += axes.plot(chart.marks.x, chart.marks.y, "D", color="black", markeredgecolor="white", markersize=10)
        labels.append(chart.marks.label)
    axes.set_ylim(-0.02 * chart.y_top, 1.02 * chart.y_top)
    axes.yaxis.set_major_formatter(_ticks(numbers, shares=True))
    _frame(axes, numbers, shares=chart.x_is_share)
    if chart.x_ticks:
        places, names = zip(*chart.x_ticks, strict=True)
        axes.set_xticks(places, write(names), rotation=30, ha="right", rotation_mode="anchor")
    figure.legend(handles, labels, loc="outside lower center", ncols=2, frameon=False)


def _points(figure: Figure, axes: Axes, chart: Points, write: Write, numbers: Numbers) -> None:
    value, low, high = np.array(chart.values).T
    rows = range(len(value))
    figure.set_figheight(2.7 + 0.32 * len(value))
    axes.errorbar(value, rows, xerr=(value - low, high - value), fmt="o", color=COLOURS[0], capsize=4, markersize=8)
    axes.set_yticks(rows, write(chart.labels))
    axes.set_ylim(len(value) - 0.5, -0.5)
    axes.xaxis.label.set(fontsize=10, wrap=True)
    _frame(axes, numbers, shares=chart.are_shares)


def _frame(axes: Axes, numbers: Numbers, *, shares: bool) -> None:
    axes.xaxis.set_major_formatter(_ticks(numbers, shares=shares))
    axes.locator_params(axis="x", nbins=5)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="0.9")


def _ticks(numbers: Numbers, *, shares: bool) -> FuncFormatter:
    return FuncFormatter(lambda value, _: (numbers.rate if shares else numbers.exact)(round(value, 10) + 0.0))


@cache
def _installed_fonts() -> tuple[list[str], frozenset[int]]:
    """Those of our fonts that this machine has, and the characters that they cover."""
    names = [name for name in FONTS if name in font_manager.get_font_names()]
    fonts = [font_manager.get_font(font_manager.findfont(name)) for name in names]
    return names, frozenset(code for font in fonts for code in font.get_charmap())
