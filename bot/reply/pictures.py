"""Which few charts fit a report, and what they say."""

import math
from collections.abc import Iterator, Mapping
from heapq import nlargest
from typing import Any

from bot.reply.chart import Chart, HeatMap, Line, Lines, Points
from bot.reply.report_words import ReportWords
from bot.reply.sections import comparison, groups, tasks
from metrics import Estimate
from metrics.measures.definitions import direction, is_percentage

MOST_CHARTS = 2
MOST_LABELS = 20
MOST_CURVES = 4


def charts_for(wording: ReportWords, *, every: bool = False) -> list[Chart]:
    """Those that carry the decision come first, and are all that is sent unless the rest are asked for."""
    every = every or wording.request.show == "charts"
    if wording.request.typed and not every:  # typed counts say as much in the text as a chart would
        return []
    charts = _by_task(wording) if wording.report.advice.tasks else [chart for chart in _in_order(wording) if chart]
    return charts[: None if every else MOST_CHARTS]


def _in_order(wording: ReportWords) -> Iterator[Chart | None]:
    model, is_comparison = wording.model, bool(wording.report.comparisons)
    if is_comparison:
        by_model = {wording.label(each.name): comparison.estimate(wording, each) for each in wording.report.ranked}
        yield _points(wording, "model", comparison.key_of(wording), by_model)
    if model.trend:
        from bot.reply.trend_charts import over_time

        yield from over_time(wording, model.trend, _model_name(wording))
    if model.groups:
        yield from _by_group(wording)
    matrix = _heat_map(wording) if model.matrix else None
    if not model.curve:
        yield matrix
        return
    roc, cuts = _curves(wording, "roc"), _thresholds(wording)
    if is_comparison:
        yield from (roc, cuts, matrix)
    elif wording.better_cut or (model.threshold and model.threshold.is_tuned):
        yield from (cuts, matrix, roc)
    else:
        yield from (matrix, roc, cuts)
    yield from (_curves(wording, "precision_recall"), _calibration(wording))


def _by_group(wording: ReportWords) -> Iterator[Chart | None]:
    """One for each metric that has a gap, or else for the first on which groups are compared."""
    shown = groups.largest(wording, MOST_LABELS)
    with_gaps = [gap.values["metric"] for gap in wording.findings("group_gap")]
    for key in with_gaps or wording.report.advice.group_metrics[:1]:
        yield _points(wording, "group", key, {wording.group(each): each.metrics[key] for each in shown})


def _by_task(wording: ReportWords) -> list[Chart]:
    leads, standings = wording.report.advice.tasks or {}, wording.report.advice.standings or {}
    by_lead: dict[str, dict[str, Estimate]] = {}
    for name in tasks.shown(wording, MOST_LABELS):
        by_lead.setdefault(leads[name].key, {})[wording.label(name)] = standings[name]
    return [chart for key, by_label in by_lead.items() if (chart := _points(wording, "task", key, by_label))]


def _named(wording: ReportWords, name: str, **values: object) -> dict[str, Any]:
    say = wording.say
    is_of_the_sample = wording.goal.prevalence and name != "roc"  # a ROC curve is the same at every base rate
    return {
        "name": name,
        "language": say.language,
        "title": say(f"charts.{name}", **values),
        "caption": " ".join(
            [say(f"charts.see.{name}", **values), *([say("charts.sample")] if is_of_the_sample else ())]
        ),
        "model": _model_name(wording),
        "alt": say(f"charts.{name}_alt", **values),
    }


def _model_name(wording: ReportWords) -> str:
    """Four counts alone have no name."""
    return "" if wording.request.typed and len(wording.report.models) == 1 else wording.label(wording.model.name)


def _heat_map(wording: ReportWords) -> HeatMap:
    model, say = wording.model, wording.say
    matrix, totals, scale = model.matrix or [], model.class_totals, 1.0
    named = _named(wording, "matrix", hits=model.hits, total=model.total)
    if model.is_weighted:
        # A round number of cases, enough for the lightest class to show its shares.
        cases = 10 ** min(math.ceil(math.log10(100 * model.total / min(filter(None, totals)))), 9)
        named, scale = _named(wording, "matrix_weighted", cases=cases), cases / model.total
    shown = list(range(len(matrix)))
    if len(shown) > MOST_LABELS:
        # Whole pairs, since a class alone would not show what it is mistaken for.
        worst = nlargest(MOST_LABELS, shown, key=lambda i: totals[i] - matrix[i][i])
        pairs = [(i, max(shown, key=lambda j: matrix[i][j] * (i != j))) for i in worst]
        shown = sorted(list(dict.fromkeys(i for pair in pairs for i in pair))[:MOST_LABELS])
        named["title"] = say("charts.matrix_part", shown=len(shown), classes=len(matrix))
    return HeatMap(
        **named,
        x_label=say("charts.predicted"),
        y_label=say("charts.actual"),
        classes=wording.sides() if model.counts else [wording.label(model.classes[i]) for i in shown],
        counts=[[round(matrix[i][j] * scale) for j in shown] for i in shown],
        row_totals=[round(totals[i] * scale) for i in shown],
        shade_label=say("charts.shade"),
        cell_names=say.entry("charts.cells") if model.counts else (),
    )


def _points(wording: ReportWords, of: str, key: str, by_label: Mapping[str, Estimate]) -> Points | None:
    say = wording.say
    defined = {label: found for label, found in by_label.items() if found.low is not None}
    if not defined:
        return None
    title = say(f"charts.by_{of}", name=wording.name(key))
    return Points(
        name=f"{of}s_{key}",
        language=say.language,
        title=title,
        caption=say(f"charts.see.{of}", side=say("charts.right" if direction(key) > 0 else "charts.left")),
        model=_model_name(wording) if of == "group" else "",
        alt=say(
            "charts.points_alt", title=title, values=[f"{n} {wording.number(key, e.value)}" for n, e in defined.items()]
        ),
        x_label=say("charts.points_axis", name=wording.name(key)),
        labels=list(defined),
        values=[(each.value or 0.0, each.low or 0.0, each.high or 0.0) for each in defined.values()],
        are_shares=is_percentage(key),
    )


def _curves(wording: ReportWords, name: str) -> Lines:
    say, is_roc = wording.say, name == "roc"
    x, y, summary = ("fpr", "recall", "roc_auc") if is_roc else ("recall", "precision", "average_precision")
    models = [model for model in wording.report.ranked if model.curve][:MOST_CURVES]
    curves = {model.name: model.curve for model in models if model.curve}
    values = [
        f"{wording.label(model.name)} {wording.number(summary, model.metrics[summary].value)}" for model in models
    ]
    named = _named(wording, name, values=values)
    if len(models) > 1:
        named["model"] = ""
    origin = [0.0] if is_roc else []
    in_use = [(m.metrics[x].value or 0.0, value) for m in models if (value := m.metrics[y].value) is not None]
    lowest_cut = curves[models[0].name].along(y)[0]  # with everyone flagged, precision is the share of positives
    return Lines(
        **named,
        x_label=wording.name(x),
        y_label=wording.name(y),
        lines=[Line(wording.label(n), curve.along(x) + origin, curve.along(y) + origin) for n, curve in curves.items()],
        baseline=Line(say("charts.guessing"), (0, 1), (0, 1) if is_roc else (lowest_cut, lowest_cut)),
        marks=Line(say("charts.in_use"), [a for a, _ in in_use], [b for _, b in in_use]),
    )


def _thresholds(wording: ReportWords) -> Lines:
    model, say = wording.model, wording.say
    assert model.curve
    better = wording.better_cut
    cut = better.threshold if better else model.threshold.rounded if model.threshold else None
    marked = "" if cut is None else say("charts.recommended" if better else "charts.cut_in_use", cut=cut)
    return Lines(
        **_named(wording, "thresholds"),
        x_label=say("charts.cut"),
        lines=[
            Line(wording.name(key), model.curve.thresholds, model.curve.along(key))
            for key in ("recall", "precision", "specificity")
        ],
        baseline=None if cut is None else Line(marked, (cut, cut), (0, 1)),
        x_is_share=False,
    )


def _calibration(wording: ReportWords) -> Lines | None:
    found, say = wording.model.calibration, wording.say
    if found is None:
        return None
    return Lines(
        **_named(wording, "calibration", said=found.worst.said, happened=found.worst.happened.value),
        x_label=say("charts.said"),
        y_label=say("charts.happened"),
        lines=[
            Line(
                say("charts.model"),
                [each.said for each in found.bins],
                [each.happened.value or 0.0 for each in found.bins],
            )
        ],
        baseline=Line(say("charts.perfect"), (0, 1), (0, 1)),
    )
