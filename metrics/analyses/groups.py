"""Results by group, and whether a gap between two groups is more than noise."""

import math
from collections.abc import Callable
from heapq import nlargest
from itertools import combinations

import numpy as np

from metrics.inference.intervals import ALPHA
from metrics.measures.definitions import METRICS, direction, estimates
from metrics.measures.many_classes import Matrix
from metrics.report import GroupReport
from metrics.tally import GROUP, Ints, Tally, add_up
from metrics.values import Cells, Counts

SMALLEST_GROUP = 5
POOLED = "(pooled)"
GAP_THAT_MATTERS = 0.02
RATIO_THAT_MATTERS = 1.25
PAIRS_TESTED_EXACTLY = 20

Fraction = tuple[int, int]


def two_class(tally: Tally, flagged: Ints) -> list[GroupReport]:
    def describe(group: Ints, count: int) -> list[dict[str, object]]:
        amounts = [rows * side for rows in (flagged, tally.size - flagged) for side in (is_positive, ~is_positive)]
        by_group = np.stack([add_up(group, amount, count) for amount in amounts], axis=1).tolist()
        return [{"counts": Counts.of(Cells(*cells)), "metrics": estimates(Cells(*cells))} for cells in by_group]

    is_positive = tally.is_positive
    return _reports(tally, describe)


def many_classes(tally: Tally, predicted: Ints, keys: tuple[str, ...]) -> list[GroupReport]:
    def describe(group: Ints, count: int) -> list[dict[str, object]]:
        members = np.split(np.argsort(group, kind="stable"), np.cumsum(np.bincount(group))[:-1])
        matrices = (Matrix(tally.actual[i], predicted[i], tally.size[i], len(tally.classes)) for i in members)
        return [{"metrics": {key: matrix.estimate(key) for key in keys}} for matrix in matrices]

    return _reports(tally, describe)


def _reports(tally: Tally, describe: Callable[[Ints, int], list[dict[str, object]]]) -> list[GroupReport]:
    """Largest first. Small groups are pooled, and the pool takes in the next smallest until it hides them."""
    groups = tally.dimensions[GROUP]
    rows = add_up(groups.codes, tally.size, len(groups.names)).tolist()
    kept = sorted((i for i, size in enumerate(rows) if size), key=lambda i: (-rows[i], groups.names[i]))
    pool: list[int] = []
    while kept and (rows[kept[-1]] < SMALLEST_GROUP or 0 < sum(rows[i] for i in pool) < SMALLEST_GROUP):
        pool.append(kept.pop())
    place = np.full(len(rows), len(kept))
    place[kept] = np.arange(len(kept))
    heads: list[dict[str, object]] = [{"name": groups.names[i], "rows": rows[i]} for i in kept]
    if pool:
        heads.append({"name": POOLED, "rows": sum(rows[i] for i in pool), "pooled": len(pool)})
    described = describe(place[groups.codes], len(heads))
    return [GroupReport.model_validate(head | rest) for head, rest in zip(heads, described, strict=True)]


def gaps(groups: list[GroupReport], keys: list[str]) -> list[dict[str, object]]:
    """For each metric, the clearest gap that passes Fisher's exact test after allowing for every pair looked at."""
    shares = {key: {g.name: f for g in groups if not g.pooled and (f := _fraction(g, key))[1]} for key in keys}
    looks = sum(math.comb(len(by_group), 2) for by_group in shares.values())
    found: list[dict[str, object]] = []
    for key, by_group in shares.items():
        pairs = [(a, b) for a, b in combinations(by_group, 2) if _matters(by_group[a], by_group[b])]
        for pair in nlargest(PAIRS_TESTED_EXACTLY, pairs, key=lambda p: _z(by_group[p[0]], by_group[p[1]])):
            if fisher_p(by_group[pair[0]], by_group[pair[1]]) * looks < ALPHA:
                share = {name: by_group[name][0] / by_group[name][1] for name in pair}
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


def _fraction(group: GroupReport, key: str) -> Fraction:
    if group.counts:
        return METRICS[key].fraction(group.counts.cells)
    return round((group.metrics[key].value or 0) * group.rows), group.rows


def _matters(a: Fraction, b: Fraction) -> bool:
    """With millions of rows any difference is significant, so it must also be large enough to act on."""
    low, high = sorted((a[0] / a[1], b[0] / b[1]))
    in_proportion = high > RATIO_THAT_MATTERS * low or 1 - low > RATIO_THAT_MATTERS * (1 - high)
    return high - low >= GAP_THAT_MATTERS or in_proportion


def _z(a: Fraction, b: Fraction) -> float:
    # The arcsine scale does not overrate one odd row in a tiny group, as the plain z score does.
    apart = math.asin(math.sqrt(a[0] / a[1])) - math.asin(math.sqrt(b[0] / b[1]))
    return abs(apart) / math.sqrt(1 / a[1] + 1 / b[1])
