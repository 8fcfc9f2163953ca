"""Whether scores between 0 and 1 can be taken at their word."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from metrics.inference.effective_sizes import FP, TP, Tables
from metrics.inference.intervals import ALPHA, Ends, Z, two_sided_p, wilson
from metrics.measures.ranking import Ranking
from metrics.measures.sides import Side
from metrics.measures.sorting import PIECE
from metrics.results.cuts import Calibration, CalibrationBin
from metrics.tally import Floats
from metrics.values import Estimate

BINS = 10
GAP_THAT_MATTERS = 0.05
RATIO_THAT_MATTERS = 1.5
GAP_IN_A_HALF = 0.2
FEWEST_IN_A_HALF = 5
HINT = 0.01  # a p-value too weak to call the scores off, and too strong to call them close
CERTAIN = 1e-4  # scores are often rounded, so 0 and 1 are taken to be this near them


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


class _Range(NamedTuple):
    """The rows whose scores lie between two edges."""

    rows: int
    weight: float
    size: float  # the independent rows that they are worth
    said: float
    happened: float

    @property
    def gap(self) -> float:
        return abs(self.said - self.happened)

    @property
    def ends(self) -> Ends:
        return wilson(self.happened * self.size, self.size)

    @property
    def surprise(self) -> float:
        """The root of the binomial deviance, less half a case. Unlike a plain z score, it holds for rare events."""
        if (excess := self.gap - 0.5 / self.size) <= 0:
            return 0.0
        said = min(max(self.said, CERTAIN), 1 - CERTAIN)
        seen = self.said + math.copysign(excess, self.happened - self.said)
        deviance = sum(a * math.log(a / b) for a, b in ((seen, said), (1 - seen, 1 - said)) if a > 0)
        return math.sqrt(max(2 * self.size * deviance, 0))

    @property
    def matters(self) -> bool:
        return self.gap >= GAP_THAT_MATTERS or _out_of_proportion(self.said, self.happened)

    def as_bin(self) -> CalibrationBin:
        return CalibrationBin(rows=self.rows, said=self.said, happened=Estimate.within(self.happened, self.ends))


def calibration(ranking: Ranking) -> Calibration:
    """The average score against the share that turned out positive: in tenths, in halves, and over all rows."""
    tenths, halves, (whole,) = _ranges(ranking)
    looked_at = list(dict.fromkeys([*tenths, *halves, whole]))
    suspects = [each for each in looked_at if each.matters]
    worst = max(suspects or looked_at, key=lambda each: each.surprise)
    p = two_sided_p(worst.surprise) if suspects else 1.0
    is_close = p > HINT and _is_close(tenths, halves, whole)
    return Calibration(
        verdict="off" if p * len(looked_at) < ALPHA else "close" if is_close else "unsure",
        worst=worst.as_bin(),
        bins=[each.as_bin() for each in tenths],
    )


def _is_close(tenths: list[_Range], halves: list[_Range], whole: _Range) -> bool:
    """Whether the rows rule out a gap that matters. Finding none is not enough."""
    average = sum(each.weight * each.gap for each in tenths) / whole.weight
    variance = sum(each.weight**2 * each.said * (1 - each.said) / each.size for each in tenths) / whole.weight**2
    # Where one class is rare, so are the scores that call for action, and an average over all rows hides them.
    ends = [(each.said, end) for each in halves if each.rows >= FEWEST_IN_A_HALF for end in each.ends]
    return (
        average + Z * math.sqrt(variance) < GAP_THAT_MATTERS
        and not any(_out_of_proportion(whole.said, end) for end in whole.ends)
        and all(abs(said - end) < GAP_IN_A_HALF for said, end in ends)
    )


def _out_of_proportion(said: float, happened: float) -> bool:
    low, high = sorted((said, happened))
    return high > RATIO_THAT_MATTERS * low or 1 - low > RATIO_THAT_MATTERS * (1 - high)


def _ranges(ranking: Ranking) -> list[list[_Range]]:
    """The tenths that hold rows, then the halves, then the whole."""
    edges = [i / BINS for i in range(1, BINS)]
    said = np.zeros(BINS)
    for side in ranking.sides:
        places = [0, *np.searchsorted(side.scores, edges).tolist(), len(side)]
        said += [_weighted_sum(side.scores[a:b], side, slice(a, b)) for a, b in pairwise(places)]
    # With every row taken as flagged, a table's TP and FP are its positives and its negatives.
    sample, kind, tenth = ranking.between(edges), np.repeat([TP, FP], BINS), np.tile(np.arange(BINS), 2)
    if ranking.positives.subjects is not None:
        sample, kind, tenth = ranking.sample, np.repeat(kind, sample.rows), np.repeat(tenth, sample.rows)

    def in_ranges(count: int) -> list[_Range]:
        tables = Tables.of(sample, kind, tenth // (BINS // count) if count > 1 else None, count)
        rows, weight = tables.rows.sum(axis=1), tables.weights.sum(axis=1)
        held = np.flatnonzero(rows)
        sizes = rows if ranking.is_plain else np.array(tables.mix_sizes())
        average_said = np.minimum(said.reshape(count, -1).sum(axis=1)[held] / weight[held], 1)
        columns = rows[held], weight[held], sizes[held], average_said, tables.weights[held, TP] / weight[held]
        return list(map(_Range, *(column.tolist() for column in columns)))

    return [in_ranges(BINS), in_ranges(2), in_ranges(1)]


def _weighted_sum(values: Floats, side: Side, piece: slice) -> float:
    # Not `@`, whose threads cost more than they save on a piece this small.
    return float(values.sum() if side.weights is None else np.einsum("i,i", values, side.weights[piece]))
