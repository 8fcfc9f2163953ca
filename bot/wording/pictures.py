"""Which few charts fit a report, and what they say."""

from collections.abc import Mapping
from heapq import nlargest
from typing import Any

from bot.chart import Chart, HeatMap, Line, Lines, Points
from bot.wording.sections import comparison, groups, scores
from bot.wording.sections.voice import Voice
from metrics import Estimate
from metrics.definitions import METRICS, is_percentage
from metrics.report import ModelReport
from metrics.values import Cells

MOST_CHARTS = 4
MOST_LABELS = 20
MOST_CURVES = 4


def charts_for(voice: Voice, *, every: bool = False) -> list[Chart]:
    """The charts that the request is most about come first, and without `every` only those."""
    model, found = voice.model, list[Chart | None]()
    if voice.report.comparisons:
        by_model = {voice.label(each.name): comparison.estimate(voice, each) for each in voice.report.ranked}
        found.append(_points(voice, "model", comparison.key_of(voice), by_model))
    if model.groups:
        shown = groups.largest(voice, MOST_LABELS)
        for key in [gap.values["metric"] for gap in groups.gaps(voice)] or groups.compared_on(voice)[:1]:
            found.append(_points(voice, "group", key, {voice.group(each): each.metrics[key] for each in shown}))
    if model.matrix and (every or not voice.report.comparisons):
        found.append(_heat_map(voice))
    if model.curve:
        about_the_cut = (
            [_thresholds(voice)]
            if every or (model.threshold and model.threshold.maximised) or model.operating_points
            else []
        )
        is_off = model.calibration and model.calibration.verdict == "off"
        found += [*about_the_cut, _curves(voice, "roc"), _curves(voice, "precision_recall")]
        found += [_calibration(voice)] if every or is_off else []
    return [chart for chart in found if chart][: None if every else MOST_CHARTS]


def _named(voice: Voice, name: str, **alt: object) -> dict[str, Any]:
    say = voice.say
    return {
        "name": name,
        "language": say.language,
        "title": say(f"charts.{name}"),
        "alt": say(f"charts.{name}_alt", **alt),
    }


def _heat_map(voice: Voice) -> HeatMap:
    model, say = voice.model, voice.say
    matrix = model.matrix or []
    totals = list(map(sum, matrix))
    named = _named(voice, "matrix", hits=scores.hits(model), total=model.rows)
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
        classes=voice.sides() if model.counts else [voice.label(model.classes[i]) for i in shown],
        counts=[[matrix[i][j] for j in shown] for i in shown],
        row_totals=[totals[i] for i in shown],
        shade_label=say("charts.shade"),
    )


def _points(voice: Voice, of: str, key: str, by_label: Mapping[str, Estimate]) -> Points | None:
    say = voice.say
    defined = {label: found for label, found in by_label.items() if found.value is not None}
    if not defined:
        return None
    title = say(f"charts.by_{of}", name=voice.name(key))
    return Points(
        name=f"{of}s_{key}",
        language=say.language,
        title=title,
        alt=say(
            "charts.points_alt", title=title, values=[f"{n} {voice.number(key, e.value)}" for n, e in defined.items()]
        ),
        x_label=say("charts.points_axis", name=voice.name(key)),
        labels=list(defined),
        values=[(each.value or 0.0, each.low or 0.0, each.high or 0.0) for each in defined.values()],
        are_shares=is_percentage(key),
    )


def _along(model: ModelReport, key: str) -> list[float]:
    """A metric at each point of the model's curve."""
    assert model.curve and model.counts
    whole = model.counts.cells
    return [
        METRICS[key].of(Cells(tp=tp, fp=fp, fn=whole.positives - tp, tn=whole.negatives - fp))
        for tp, fp in zip(model.curve.tp, model.curve.fp, strict=True)
    ]


def _curves(voice: Voice, name: str) -> Lines:
    say, is_roc = voice.say, name == "roc"
    x, y, summary = ("fpr", "recall", "roc_auc") if is_roc else ("recall", "precision", "average_precision")
    models = [model for model in voice.report.ranked if model.curve][:MOST_CURVES]
    values = [f"{voice.label(model.name)} {voice.number(summary, model.metrics[summary].value)}" for model in models]
    origin = [0.0] if is_roc else []
    in_use = [(m.metrics[x].value or 0.0, value) for m in models if (value := m.metrics[y].value) is not None]
    lowest_cut = _along(models[0], y)[0]  # with everyone flagged, precision is the share of positives
    return Lines(
        **_named(voice, name, values=values),
        x_label=voice.name(x),
        y_label=voice.name(y),
        lines=[Line(voice.label(m.name), _along(m, x) + origin, _along(m, y) + origin) for m in models],
        baseline=Line(say("charts.guessing"), (0, 1), (0, 1) if is_roc else (lowest_cut, lowest_cut)),
        marks=Line(say("charts.in_use"), [a for a, _ in in_use], [b for _, b in in_use]),
    )


def _thresholds(voice: Voice) -> Lines:
    model, say = voice.model, voice.say
    assert model.curve
    cut = model.threshold.value if model.threshold else None
    return Lines(
        **_named(voice, "thresholds"),
        x_label=say("charts.cut"),
        lines=[
            Line(voice.name(key), model.curve.thresholds, _along(model, key))
            for key in ("recall", "precision", "specificity")
        ],
        baseline=None if cut is None else Line(say("charts.in_use"), (cut, cut), (0, 1)),
        x_is_share=False,
    )


def _calibration(voice: Voice) -> Lines | None:
    found, say = voice.model.calibration, voice.say
    if found is None:
        return None
    return Lines(
        **_named(voice, "calibration", said=found.worst.said, happened=found.worst.happened.value),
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
