"""A printed report with no matrix to a model's report: exact where its figures allow, and as printed elsewhere."""

from decimal import Decimal
from statistics import fmean

import numpy as np

from metrics.goal import Goal, UnfitGoalError
from metrics.inference.intervals import wilson
from metrics.measures.definitions import AVERAGED_METRICS, estimates
from metrics.measures.many_classes import KEYS, PER_CLASS, Margins
from metrics.report import ClassReport, ModelReport
from metrics.values import Cells, ClassSummary, Estimate, Metrics, Summary

NOT_PRINTED = Estimate(reason="not_printed")
FROM_RECALLS = ("accuracy", "macro_recall", "weighted_recall")


def report(name: str, summary: Summary, goal: Goal) -> ModelReport:
    if goal.cost or goal.cut.is_set or goal.prevalence is not None:
        raise UnfitGoalError("needs_matrix")
    classes = [each for each in summary.classes if each.rows]
    rows = sum(each.rows for each in classes)
    has_hits = all(each.hits is not None for each in classes)
    if has_hits and _has_every_prediction(summary, rows):
        metrics, by_class, as_printed = *_exact(summary, rows), []
    else:
        metrics, by_class = _printed(summary, classes, rounding=0.0 if has_hits else _rounding(summary))
        as_printed = [key for key in metrics if not (has_hits and key in FROM_RECALLS)]
    return ModelReport(
        name=name,
        classes=[each.name for each in classes],
        rows=rows,
        hits=sum(each.hits or 0 for each in classes) if has_hits else None,
        metrics=metrics,
        as_printed=as_printed,
        per_class=[
            ClassReport(name=each.name, rows=each.rows, hits=each.hits, metrics=own)
            for each, own in zip(classes, by_class, strict=True)
        ],
    )


def _has_every_prediction(summary: Summary, rows: int) -> bool:
    flagged = [each.flagged for each in summary.classes if each.rows or each.flagged]
    return None not in flagged and sum(each or 0 for each in flagged) == rows


def _exact(summary: Summary, rows: int) -> tuple[Metrics, list[Metrics]]:
    lines = [(each.hits or 0, each.rows, each.flagged or 0) for each in summary.classes]
    margins = Margins(*np.array(lines).T)
    by_class = [
        estimates(Cells.from_margins(tp=hits, positives=actual, flagged=flagged, total=rows), PER_CLASS)
        for hits, actual, flagged in lines
        if actual
    ]
    return {key: margins.estimate(key) for key in KEYS}, by_class


def _printed(summary: Summary, classes: list[ClassSummary], rounding: float) -> tuple[Metrics, list[Metrics]]:
    """Only recall and accuracy get intervals, since only their denominators are known."""
    by_class = [_of_class(each, rounding) for each in classes]
    supports = [each.rows for each in classes]
    metrics = {"accuracy": NOT_PRINTED}
    for key in AVERAGED_METRICS:
        average, score = key.split("_")
        found = [each.get(score, NOT_PRINTED) for each in by_class]
        value = fmean([each.value or 0.0 for each in found], supports if average == "weighted" else None)
        metrics[key] = NOT_PRINTED if NOT_PRINTED in found else Estimate(value=value)
    if metrics["macro_recall"].value is not None:
        rows = np.array(supports)
        recalls = np.array([each["recall"].value for each in by_class])
        margins = Margins(recalls * rows if rounding else np.array([each.hits for each in classes]), rows, rows)
        metrics |= {key: _widened(margins.estimate(key), rounding) for key in FROM_RECALLS}
    if rounding and summary.accuracy is not None:
        metrics["accuracy"] = _share(summary.accuracy, sum(supports), rounding)
    return metrics, by_class


def _of_class(line: ClassSummary, rounding: float) -> Metrics:
    if line.hits is not None:
        recall = _share(line.hits / line.rows, line.rows, 0.0)
    else:
        recall = NOT_PRINTED if line.recall is None else _share(line.recall, line.rows, rounding)
    found = {"precision": NOT_PRINTED, "recall": recall, "f1": NOT_PRINTED}
    if recall.value == 0:  # tools print no figure for a class that was never predicted
        found |= {"precision": Estimate(reason="nothing_flagged"), "f1": Estimate(value=0.0)}
    printed = {"precision": None if line.flagged == 0 else line.precision, "f1": line.f1}
    return found | {key: Estimate(value=value) for key, value in printed.items() if value is not None}


def _share(value: float, rows: int, rounding: float) -> Estimate:
    return _widened(Estimate.within(value, wilson(value * rows, rows)), rounding)


def _widened(found: Estimate, rounding: float) -> Estimate:
    """On many rows, what was rounded away is more than the doubt from sampling."""
    ends = max((found.low or 0.0) - rounding, 0.0), min((found.high or 0.0) + rounding, 1.0)
    return Estimate.within(found.value or 0.0, ends)


def _rounding(summary: Summary) -> float:
    """Half of the last printed digit, with two digits if none shows more."""
    figures = [summary.accuracy, *(f for each in summary.classes for f in (each.precision, each.recall, each.f1))]
    digits = [-int(Decimal(f"{figure:.10g}").as_tuple().exponent) for figure in figures if figure]
    return 0.5 * 10.0 ** -max([2, *digits])
