"""Results by group, and whether a gap between two groups is more than noise."""

import math
from collections.abc import Sequence
from heapq import nlargest
from itertools import combinations
from typing import Any

import numpy as np

from metrics import from_outputs
from metrics.analyses import breakdown, privacy
from metrics.analyses.breakdown import Part
from metrics.goal import Goal
from metrics.inference.intervals import ALPHA
from metrics.inference.sample import Sample
from metrics.measures import areas
from metrics.measures.definitions import METRICS, direction
from metrics.measures.ranking import Ranking
from metrics.measures.sorting import side_by_side
from metrics.results.parts import GroupReport
from metrics.tally import GROUP, Dimension, Ints, Tally, add_up
from metrics.values import Estimate, Sizes

POOLED = "(pooled)"
GAP_THAT_MATTERS = 0.02
RATIO_THAT_MATTERS = 1.25
PAIRS_TESTED_EXACTLY = 20

MANY_CLASS_KEYS = ("accuracy", "macro_precision", "macro_recall", "macro_f1")
_SHARES = [key for key, metric in METRICS.items() if metric.is_a_share]
_WITHIN_A_CLASS = (("recall", "fnr"), ("specificity", "fpr"))

Fraction = tuple[int, int]
Share = tuple[float, int]  # a value, and the independent rows that it is worth


class InOrder(Dimension, frozen=True):
    """Groups whose results stay in the order of their names, as those of ranges do."""


def reports(tally: Tally, predicted: Ints, scored: Tally | None = None, goal: Goal | None = None) -> list[GroupReport]:
    """Largest first, with whatever would give one person away withheld. `scored` has the same rows, with scores."""
    heads, codes = _lines(tally)
    rows = add_up(codes, tally.size, len(heads)).tolist()
    if tally.two_class:
        described = _of_two_classes(tally, predicted, codes, heads)
    else:
        described = _of_many_classes(tally, predicted, codes, len(heads), goal or Goal())
    for part, area in zip(described, _areas(scored), strict=True) if scored and scored.two_class else ():
        part["metrics"]["roc_auc"] = area
    lines = zip(heads, described, rows, strict=True)
    found = [GroupReport.model_validate(head | part | {"rows": size}) for head, part, size in lines]
    if isinstance(groups := tally.dimensions[GROUP], InOrder):
        found.sort(key=lambda each: len(groups.names) if each.pooled else groups.names.index(each.name))
    return found


def _areas(tally: Tally) -> list[Estimate]:
    """Each line's ROC AUC, where its counts are shown too."""
    heads, codes = _lines(tally)
    shown, sample = privacy.Disclosure.of(tally, codes, len(heads)), Sample.by_row(tally)
    members = breakdown.members(tally.by_row(shown.codes.astype(np.uint8)), len(heads))
    scores, is_positive = tally.models[0].scores, tally.row_is_positive

    def area(line: int) -> Estimate:
        if scores is None or not shown.whole[line]:
            return privacy.WITHHELD
        return areas.estimates([Ranking.of(scores, is_positive, sample, members[line])])["roc_auc"]

    return side_by_side(area, range(len(heads)), tally.rows)


def _lines(tally: Tally) -> tuple[list[Part], Ints]:
    """Each line's heading, and each cell's line. A group of under five people may be one person's name."""
    groups = tally.dimensions[GROUP]
    rows = add_up(groups.codes, tally.size, len(groups.names)).tolist()
    is_named = privacy.people(tally, groups.codes, len(rows)) >= privacy.FEWEST_PEOPLE
    named = sorted(np.flatnonzero(is_named).tolist(), key=lambda i: (-rows[i], groups.names[i]))
    heads: list[Part] = [{"name": groups.names[i], "joined": 0} for i in named]
    if tiny := int(np.count_nonzero(rows)) - len(named):
        in_pool = ~is_named[groups.codes]
        is_enough = privacy.people(tally, in_pool.view(np.int8), 2)[1] >= privacy.FEWEST_PEOPLE
        if is_enough or not named or privacy.would_swamp(tally, in_pool, groups.codes == named[-1]):
            heads.append({"name": POOLED, "pooled": tiny, "joined": 0})
        else:  # the smallest group takes them in, but keeps its name and is still compared
            heads[-1]["joined"] = tiny
    place = np.full(len(rows), len(heads) - 1)
    place[named] = np.arange(len(named))
    return heads, place[groups.codes]


def _of_two_classes(tally: Tally, predicted: Ints, codes: Ints, heads: list[Part]) -> list[Part]:
    count = len(heads)
    shown = privacy.Disclosure.of(tally, codes, count)
    found = []
    for line, part in enumerate(breakdown.parts(tally, Sample.of(tally), predicted, shown.codes, count)):
        if shown.whole[line]:
            found.append(part | {"tested": _shares(part, _SHARES)})
        else:
            keys = [key for side in np.flatnonzero(shown.rounded[line]) for key in _WITHIN_A_CLASS[side]]
            tested = _shares(part, keys)
            rounded = {key: privacy.rounded_share(*share) for key, share in tested.items()}
            metrics = dict.fromkeys(METRICS, privacy.WITHHELD) | rounded
            found.append({"metrics": metrics, "tested": tested, "rounded": bool(rounded)})
    if shown.host is not None:
        guests = (heads[line].get("pooled", 1) + heads[line]["joined"] for line in np.flatnonzero(~shown.whole))
        found[shown.host]["joined"] = heads[shown.host]["joined"] + sum(guests)
    return found


def _of_many_classes(tally: Tally, predicted: Ints, codes: Ints, count: int, goal: Goal) -> list[Part]:
    found = breakdown.parts(tally, Sample.of(tally), predicted, codes, count, MANY_CLASS_KEYS)
    is_crowd, has_thin_class = privacy.is_crowd(tally, codes, count), privacy.has_thin_class(tally, codes, count)
    for line, (part, cells) in enumerate(zip(found, breakdown.members(codes, count), strict=True)):
        metrics, sizes = from_outputs.ranked_in(tally, goal, cells)
        part["metrics"] |= metrics
        part["share_sizes"] |= sizes
        shares = [key for key in ("accuracy", *part["share_sizes"]) if key in part["metrics"]]
        part["tested"] = _shares(part, shares) if is_crowd[line] else {}
        if not is_crowd[line]:
            part["metrics"] = dict.fromkeys(part["metrics"], privacy.WITHHELD)
        elif has_thin_class[line]:
            part["metrics"] = privacy.without_averages(part["metrics"])
    return found


def _shares(part: Part, keys: Sequence[str]) -> dict[str, Share]:
    sizes = part["sizes"] or (Sizes.of(part["counts"].cells) if "counts" in part else None)

    def worth(key: str) -> float:
        if key not in METRICS:
            return float(part["share_sizes"][key])
        return float(getattr(sizes, str(METRICS[key].among)) if sizes else part["rows"])

    return {
        key: (value, max(round(worth(key)), 1)) for key in keys if (value := part["metrics"][key].value) is not None
    }


def gaps(groups: list[GroupReport], keys: list[str], models: int = 1) -> list[dict[str, object]]:
    """For each metric, the clearest gap that passes Fisher's exact test after allowing for every pair looked at."""
    named = {group.name: group for group in groups if not group.pooled}
    shares = {key: {name: g.tested[key] for name, g in named.items() if key in g.tested} for key in keys}
    looks = models * sum(math.comb(len(by_group), 2) for by_group in shares.values())
    found: list[dict[str, object]] = []
    for key, by_group in shares.items():
        fraction = {name: (round(value * size), size) for name, (value, size) in by_group.items()}
        shown = {name: named[name].metrics[key].value or 0.0 for name in by_group}
        pairs = [(a, b) for a, b in combinations(by_group, 2) if matters(shown[a], shown[b])]
        for pair in nlargest(PAIRS_TESTED_EXACTLY, pairs, key=lambda p: _z(fraction[p[0]], fraction[p[1]])):
            if fisher_p(fraction[pair[0]], fraction[pair[1]]) * looks < ALPHA:
                worse, better = sorted(pair, key=lambda name: by_group[name][0] * direction(key))
                values = {"worse_value": shown[worse], "better_value": shown[better]}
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


def matters(a: Any, b: Any) -> Any:
    """With millions of rows any difference is significant, so it must also be large enough to act on."""
    low, high = np.minimum(a, b), np.maximum(a, b)
    in_proportion = (high > RATIO_THAT_MATTERS * low) | (1 - low > RATIO_THAT_MATTERS * (1 - high))
    return (high - low >= GAP_THAT_MATTERS) | in_proportion


def _z(a: Fraction, b: Fraction) -> float:
    # The arcsine scale does not overrate one odd row in a tiny group, as the plain z score does.
    apart = math.asin(math.sqrt(a[0] / a[1])) - math.asin(math.sqrt(b[0] / b[1]))
    return abs(apart) / math.sqrt(1 / a[1] + 1 / b[1])
