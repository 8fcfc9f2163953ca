"""Results by group, and whether a gap between two groups is more than noise."""

import math
from heapq import nlargest
from itertools import combinations
from typing import NamedTuple

import numpy as np

from metrics.analyses import breakdown
from metrics.inference.intervals import ALPHA
from metrics.inference.sample import Sample
from metrics.measures.definitions import METRICS, direction
from metrics.report import GroupReport
from metrics.tally import GROUP, Ints, Tally, add_up

SMALLEST_GROUP = 5
POOLED = "(pooled)"
GAP_THAT_MATTERS = 0.02
RATIO_THAT_MATTERS = 1.25
PAIRS_TESTED_EXACTLY = 20

MANY_CLASS_KEYS = ("accuracy", "macro_precision", "macro_recall", "macro_f1")

Fraction = tuple[int, int]


class Rate(NamedTuple):
    value: float
    fraction: Fraction  # the same, as hits among the independent rows that it is worth


def reports(tally: Tally, predicted: Ints) -> list[GroupReport]:
    """Largest first. Small groups are pooled, and the pool takes in the next smallest until it hides them."""
    groups = tally.dimensions[GROUP]
    rows = add_up(groups.codes, tally.size, len(groups.names)).tolist()
    kept = sorted((i for i, size in enumerate(rows) if size), key=lambda i: (-rows[i], groups.names[i]))
    pool: list[int] = []
    fewest = SMALLEST_GROUP * tally.repeats
    while kept and (rows[kept[-1]] < fewest or 0 < sum(rows[i] for i in pool) < fewest):
        pool.append(kept.pop())
    place = np.full(len(rows), len(kept))
    place[kept] = np.arange(len(kept))
    heads: list[dict[str, object]] = [{"name": groups.names[i]} for i in kept]
    if pool:
        heads.append({"name": POOLED, "pooled": len(pool)})
    described = breakdown.parts(tally, Sample.of(tally), predicted, place[groups.codes], len(heads), MANY_CLASS_KEYS)
    return [GroupReport.model_validate(head | rest) for head, rest in zip(heads, described, strict=True)]


def gaps(groups: list[GroupReport], keys: list[str]) -> list[dict[str, object]]:
    """For each metric, the clearest gap that passes Fisher's exact test after allowing for every pair looked at."""
    rates = {key: {g.name: rate for g in groups if not g.pooled and (rate := _rate(g, key))} for key in keys}
    looks = sum(math.comb(len(by_group), 2) for by_group in rates.values())
    found: list[dict[str, object]] = []
    for key, by_group in rates.items():
        share = {name: rate.value for name, rate in by_group.items()}
        fraction = {name: rate.fraction for name, rate in by_group.items()}
        pairs = [(a, b) for a, b in combinations(by_group, 2) if _matters(share[a], share[b])]
        for pair in nlargest(PAIRS_TESTED_EXACTLY, pairs, key=lambda p: _z(fraction[p[0]], fraction[p[1]])):
            if fisher_p(fraction[pair[0]], fraction[pair[1]]) * looks < ALPHA:
                worse, better = sorted(pair, key=lambda name: share[name] * direction(key))
                values = {"worse_value": share[worse], "better_value": share[better]}
                found.append({"metric": key, "worse": worse, "better": better, **values})
                break
    return found


def fisher_p(a: Fraction, b: Fraction) -> float:
    """Twice the smaller tail of the hypergeometric law. Importing `scipy.stats` for this would cost a second."""
    (x, m), (y, n) = a, b
    hits = x + y
    centre, reach = hits * m // (m + n), 50 + 40 * math.isqrt(min(hits, m + n - hits, m, n))
    k = np.arange(max(0, hits - n, centre - reach), min(m, hits, centre + reach) + 1, dtype=float)
    steps = np.log((m - k[:-1]) * (hits - k[:-1]) / ((k[:-1] + 1) * (n - hits + k[:-1] + 1)))
    logs = np.concatenate(([0.0], np.cumsum(steps)))
    chances = np.exp(logs - logs.max())
    return min(1.0, 2 * float(min(chances[k <= x].sum(), chances[k >= x].sum()) / chances.sum()))


def _rate(group: GroupReport, key: str) -> Rate | None:
    if (value := group.metrics[key].value) is None:
        return None
    if group.sizes:
        size = max(round(getattr(group.sizes, str(METRICS[key].among))), 1)
    else:
        size = METRICS[key].fraction(group.counts.cells)[1] if group.counts else group.rows
    return Rate(value, (round(value * size), size))


def _matters(a: float, b: float) -> bool:
    """With millions of rows any difference is significant, so it must also be large enough to act on."""
    low, high = sorted((a, b))
    in_proportion = high > RATIO_THAT_MATTERS * low or 1 - low > RATIO_THAT_MATTERS * (1 - high)
    return high - low >= GAP_THAT_MATTERS or in_proportion


def _z(a: Fraction, b: Fraction) -> float:
    # The arcsine scale does not overrate one odd row in a tiny group, as the plain z score does.
    apart = math.asin(math.sqrt(a[0] / a[1])) - math.asin(math.sqrt(b[0] / b[1]))
    return abs(apart) / math.sqrt(1 / a[1] + 1 / b[1])
