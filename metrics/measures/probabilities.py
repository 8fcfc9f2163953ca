"""Whether scores between 0 and 1 can be taken at their word."""

from itertools import pairwise
from statistics import NormalDist

import numpy as np

from metrics.inference.intervals import ALPHA, wilson
from metrics.measures.ranking import Ranking
from metrics.report import Calibration, CalibrationBin
from metrics.tally import Floats
from metrics.values import Estimate

BINS = 10
GAP_THAT_MATTERS = 0.05
RATIO_THAT_MATTERS = 1.5
ROWS_TO_CALL_IT_CLOSE = 200
PIECE = 1 << 16  # small enough for the processor's cache


def losses(ranking: Ranking) -> dict[str, Estimate]:
    """Brier score and log loss. Log loss is undefined, not clipped, where the model was certain and wrong."""
    positives, negatives = ranking.positives, ranking.negatives
    rows = len(positives) + len(negatives)
    squared = logged = 0.0
    with np.errstate(divide="ignore"):
        for piece in _pieces(positives):
            squared += float(np.square(1 - piece).sum())
            logged -= float(np.log(piece).sum())
        for piece in _pieces(negatives):
            squared += float(np.square(piece).sum())
            logged -= float(np.log(1 - piece).sum())
    log_loss = Estimate(value=logged / rows) if np.isfinite(logged) else Estimate(reason="certain_and_wrong")
    return {"brier": Estimate(value=squared / rows), "log_loss": log_loss}


def calibration(ranking: Ranking) -> Calibration:
    """In ten equal ranges of score, the average score against the share that turned out positive."""
    edges = np.arange(1, BINS) / BINS
    sides = [np.split(side, np.searchsorted(side, edges)) for side in (ranking.positives, ranking.negatives)]
    bins = [
        CalibrationBin(
            rows=rows,
            said=float(positives.sum() + negatives.sum()) / rows,
            happened=Estimate.within(len(positives) / rows, wilson(len(positives), rows)),
        )
        for positives, negatives in zip(*sides, strict=True)
        if (rows := len(positives) + len(negatives))
    ]
    z = NormalDist().inv_cdf(1 - ALPHA / 2 / len(bins))
    total = sum(each.rows for each in bins)
    off = [each for each in bins if _is_off(each, z)]
    average_gap = sum(each.rows * _gap(each) for each in bins) / total
    close = total >= ROWS_TO_CALL_IT_CLOSE and average_gap < GAP_THAT_MATTERS
    worst = max(off or bins, key=lambda each: _gap(each) * each.rows**0.5)
    return Calibration(verdict="off" if off else "close" if close else "unsure", worst=worst, bins=bins)


def _gap(each: CalibrationBin) -> float:
    return abs(each.said - (each.happened.value or 0.0))


def _is_off(each: CalibrationBin, z: float) -> bool:
    happened = each.happened.value or 0.0
    low, high = wilson(round(happened * each.rows), each.rows, z)
    # One surprise among a few near-certain rows is beyond Wilson's interval, but is too little to go on.
    beyond_noise = not low <= each.said <= high and _gap(each) * each.rows >= 3
    in_proportion = max(each.said, happened) >= RATIO_THAT_MATTERS * min(each.said, happened)
    return beyond_noise and (_gap(each) >= GAP_THAT_MATTERS or in_proportion)


def _pieces(values: Floats) -> list[Floats]:
    return [values[start:end] for start, end in pairwise(range(0, len(values) + PIECE, PIECE))]
