"""Whether scores between 0 and 1 can be taken at their word."""

from statistics import NormalDist

import numpy as np

from metrics.inference.effective_sizes import FP, TP, Tables
from metrics.inference.intervals import ALPHA, on_size, wilson
from metrics.measures.ranking import Ranking, Side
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
    positives, negatives = ranking.sides
    rows = positives.total + negatives.total
    squared = logged = 0.0
    with np.errstate(divide="ignore"):
        for side in ranking.sides:
            for start in range(0, len(side), PIECE):
                piece = slice(start, start + PIECE)
                scores = side.scores[piece]
                right, wrong = (scores, 1 - scores) if side is positives else (1 - scores, scores)
                squared += _weighted_sum(np.square(wrong), side, piece)
                logged -= _weighted_sum(np.log(right), side, piece)
    log_loss = Estimate(value=logged / rows) if np.isfinite(logged) else Estimate(reason="certain_and_wrong")
    return {"brier": Estimate(value=squared / rows), "log_loss": log_loss}


def calibration(ranking: Ranking) -> Calibration:
    """In ten equal ranges of score, the average score against the share that turned out positive."""
    edges = [i / BINS for i in range(1, BINS)]
    starts = [np.concatenate(([0], np.searchsorted(side.scores, edges), [len(side)])) for side in ranking.sides]
    tables = _tables(ranking, edges)
    bins, sizes, weights = [], [], []
    worth = tables.rows.sum(axis=1).tolist() if ranking.is_plain else [each.mix for each in tables.sizes()]
    for i, (rows, cells, size) in enumerate(zip(tables.rows.tolist(), tables.weights.tolist(), worth, strict=True)):
        if weight := sum(cells):
            pieces = [(side, slice(at[i], at[i + 1])) for side, at in zip(ranking.sides, starts, strict=True)]
            said = sum(_weighted_sum(side.scores[piece], side, piece) for side, piece in pieces) / weight
            happened = Estimate.within(cells[TP] / weight, wilson(*on_size(cells[TP], weight, size)))
            bins.append(CalibrationBin(rows=sum(rows), said=said, happened=happened))
            sizes.append(size)
            weights.append(weight)
    z = NormalDist().inv_cdf(1 - ALPHA / 2 / len(bins))
    sized = list(zip(bins, sizes, strict=True))
    off = [(each, size) for each, size in sized if _is_off(each, size, z)]
    average_gap = np.average([_gap(each) for each in bins], weights=weights)
    close = round(sum(sizes)) >= ROWS_TO_CALL_IT_CLOSE and average_gap < GAP_THAT_MATTERS
    worst, _ = max(off or sized, key=lambda pair: _gap(pair[0]) * pair[1] ** 0.5)
    return Calibration(verdict="off" if off else "close" if close else "unsure", worst=worst, bins=bins)


def _tables(ranking: Ranking, edges: list[float]) -> Tables:
    """A table for each range, in which every row counts as flagged."""
    ranges, kind, table = ranking.between(edges), np.repeat([TP, FP], BINS), np.tile(np.arange(BINS), 2)
    if ranking.positives.subjects is None:
        return Tables.of(ranges, kind, table, BINS)
    return Tables.of(ranking.sample, np.repeat(kind, ranges.rows), np.repeat(table, ranges.rows), BINS)


def _gap(each: CalibrationBin) -> float:
    return abs(each.said - (each.happened.value or 0.0))


def _is_off(each: CalibrationBin, size: float, z: float) -> bool:
    happened = each.happened.value or 0.0
    low, high = wilson(happened * size, size, z)
    # One surprise among a few near-certain rows is beyond Wilson's interval, but is too little to go on.
    beyond_noise = not low <= each.said <= high and _gap(each) * size >= 3
    in_proportion = max(each.said, happened) >= RATIO_THAT_MATTERS * min(each.said, happened)
    return beyond_noise and (_gap(each) >= GAP_THAT_MATTERS or in_proportion)


def _weighted_sum(values: Floats, side: Side, piece: slice) -> float:
    # Not `@`, whose threads cost more than they save on a piece this small.
    return float(values.sum() if side.weights is None else np.einsum("i,i", values, side.weights[piece]))
