"""A trend as two charts: what changed, and beside it what else is watched."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from bot.reply.chart import Line, Lines
from bot.reply.report_words import ReportWords
from bot.reply.sections import trend as words
from metrics.results.trend import BASE_RATE, Change, Trend

MOST_TICKS = 6
MOST_IN_ALT = 8
TOPS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)


def over_time(wording: ReportWords, trend: Trend, model: str) -> Iterator[Lines]:
    if len(trend.lines) < 2:
        return
    keys, shift = words.watched(wording), trend.shift.change if trend.shift else None
    change = trend.change or shift
    if not wording.model.counts:
        yield _chart(wording, trend, model, keys, change)
        return
    first = change.metric if change else keys[0]
    others = [key for key in keys if key != first]
    also = next((each.changes[0] for each in trend.courses if each.changes[0].metric != first), None)
    for shown, marked in (([first], change), (others, also or (shift if BASE_RATE in others else None))):
        if (chart := _chart(wording, trend, model, shown, marked)).lines:
            yield chart


def _chart(wording: ReportWords, trend: Trend, model: str, keys: Sequence[str], change: Change | None) -> Lines:
    say, names = wording.say, [words.span(wording, each) for each in trend.lines]
    lines = [line for key in keys if (line := _line(wording, trend, key)).x]
    top = _top(lines)
    title = say("trend.chart.title", names=[line.label for line in lines], length=_length(wording, trend).lower())
    last, step = len(names) - 1, math.ceil(len(names) / MOST_TICKS)
    at = _place(trend, change) if change else None
    unfinished = [line.y[-1] for line in lines if trend.lines[-1].unfinished and line.x[-1] == last]
    return Lines(
        name=f"trend_{keys[0]}",
        language=say.language,
        title=title,
        caption=say("trend.chart.changed" if change else "trend.chart.steady"),
        model=model,
        alt=" ".join([f"{title}.", *(_described(wording, names, line) for line in lines)]),
        x_label=_length(wording, trend),
        lines=lines,
        baseline=None if at is None else Line(say("trend.chart.change"), (at, at), (0, top)),
        marks=Line(say("trend.chart.unfinished"), [last] * len(unfinished), unfinished),
        x_is_share=False,
        x_ticks=[(place, names[place]) for place in range(last % step, len(names), step)],
        y_top=top,
    )


def _top(lines: Sequence[Line]) -> float:
    """The round share that leaves a little room above every line."""
    highest = max((y for line in lines for y in line.y), default=1)
    return next((top for top in TOPS if top >= 1.1 * highest), 1.0)


def _place(trend: Trend, change: Change) -> float:
    """Halfway between two lines, or on the line within which it came."""
    periods = [each.name for each in trend.periods]
    starts = [periods.index(line.name) for line in trend.lines]
    line = bisect_right(starts, periods.index(change.at)) - 1
    return line - 0.5 if trend.lines[line].name == change.at else line


def _length(wording: ReportWords, trend: Trend) -> str:
    return wording.say(f"trend.length.{trend.length or 'other'}")


def _line(wording: ReportWords, trend: Trend, key: str) -> Line:
    found = {at: words.estimate(period, key) for at, period in enumerate(trend.lines)}
    known = {at: each for at, each in found.items() if each.value is not None}
    return Line(
        words.name_of(wording, key),
        list(known),
        [each.value or 0.0 for each in known.values()],
        [(each.low or 0.0, each.high or 0.0) for each in known.values()],
    )


def _described(wording: ReportWords, names: Sequence[str], line: Line) -> str:
    step = math.ceil(len(line.x) / MOST_IN_ALT)
    points = list(zip(line.x, line.y, strict=True))[(len(line.x) - 1) % step :: step]
    values = [f"{names[int(x)]} {wording.say.numbers.pct(y)}" for x, y in points]
    return wording.say("trend.chart.alt", name=line.label, values=values)
