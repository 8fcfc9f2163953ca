"""Where one share changes level from period to period.

This is binary segmentation (Vostrikova, 1981), with runs as candidates too.
Every boundary is a candidate against all that came before it, and so is every run of periods against those around it.
Quick scores pick the best, and Fisher's exact test on its effective sizes decides, corrected for every candidate.
"""

from functools import cached_property
from itertools import pairwise

import numpy as np

from metrics.analyses.groups import Share, fisher_p, matters
from metrics.analyses.privacy import FEWEST_PEOPLE
from metrics.inference.binomial import z_of
from metrics.inference.effective_sizes import FN, TP, Tables
from metrics.inference.sample import Numbers, Sample, sum_by
from metrics.records import Struct
from metrics.tally import Bools, Floats, Ints

FOR_BOUNDARIES = 0.75  # of the chance of a false alarm; the rest is for runs
MOST_CUTS = 6
CANDIDATES_TESTED = 3
# The 95% point of twice the log likelihood ratio at a change's true place: -2 ln(1 - sqrt(0.95)).
AS_LIKELY = 7.35

Run = tuple[int, int]  # from one period up to, and without, another


class Series(Struct, frozen=True, dict=True):
    """One share over time. With `strata`, each comparison holds their mix fixed."""

    sample: Sample
    period: Ints
    is_hit: Bools
    count: int
    strata: Ints | None = None

    def cuts(self, alpha: float) -> list[int]:
        """The periods at which it changes. Where it never does, any are found with a chance of `alpha` at most."""
        found: list[int] = []
        waiting = [(0, self.count)]
        while waiting and len(found) < MOST_CUTS:
            start, end = waiting.pop(0)
            if run := self._odd_run((start, end), alpha):
                edges = sorted({start, *run, end})
                found += edges[1:-1]
                waiting += pairwise(edges)
        return self._that_stand(sorted(found), alpha)

    def compare(self, first: Run, second: Run) -> tuple[Share, Share] | None:
        """None if a side has no rows. If `second` lies within `first`, that stands for the periods around it."""
        side = np.full(self.count, 2, np.int8)
        side[slice(*first)], side[slice(*second)] = 0, 1
        return self._shares(side[self.period])

    def differ(self, first: Run, second: Run, alpha: float) -> bool:
        shares = self.compare(first, second)
        if shares is None or not matters(shares[0][0], shares[1][0]):
            return False
        if min(size for _, size in shares) < FEWEST_PEOPLE:  # the figures of the change would be a few people's results
            return False
        return fisher_p(*((round(value * size), size) for value, size in shares)) < alpha

    def likely_places(self, run: Run) -> tuple[int, int]:
        """The first and the last period of this run at which its one change may have come."""
        places = np.arange(run[0] + 1, run[1])
        scores = self._scores(run, places, np.full(len(places), run[1]))[0]
        likely = places[scores >= scores.max() - AS_LIKELY]
        return int(likely[0]), int(likely[-1])

    def strength(self, run: Run, cut: int) -> float:
        return float(self._scores(run, np.array([cut]), np.array([run[1]]))[0][0])

    def _odd_run(self, whole: Run, alpha: float) -> Run | None:
        """A run that differs from the rest of `whole`."""
        start, end = whole
        firsts, ends = (each + start + 1 for each in np.triu_indices(end - start, 1))
        if not len(firsts):
            return None
        is_boundary = ends == end
        boundaries, runs = int(is_boundary.sum()), int((~is_boundary).sum())
        for_boundaries = alpha * (FOR_BOUNDARIES if runs else 1)
        levels = np.where(is_boundary, for_boundaries / boundaries, (alpha - for_boundaries) / max(runs, 1))
        scores, is_large = self._scores(whole, firsts, ends)
        # A run has two ends to choose, so it has to explain more than a boundary does.
        merit = np.where(is_large, scores + 2 * np.log(levels), -np.inf)
        for at in np.argsort(-merit)[:CANDIDATES_TESTED]:
            if not is_large[at] or scores[at] < z_of(levels[at]) ** 2:
                continue
            run = int(firsts[at]), int(ends[at])
            if self.differ(whole, run, levels[at]):
                return run
        return None

    def _that_stand(self, cuts: list[int], alpha: float) -> list[int]:
        """An early cut may have fallen between two real ones, and then parts nothing."""
        edges = [0, *cuts, self.count]
        for cut in cuts if len(cuts) > 2 else ():
            at = edges.index(cut)
            if len(edges) > 3 and not self.differ((edges[at - 1], cut), (cut, edges[at + 1]), alpha):
                edges.remove(cut)
        return edges[1:-1]

    @cached_property
    def _running(self) -> Floats:
        """Hits, weight and squared weight before each period. With strata, hits are as if the mix never changed."""
        amounts, hits = self.sample.amounts, self.sample.amounts * self.is_hit
        if self.strata is not None:
            usual = sum_by(self.strata, hits) / np.maximum(sum_by(self.strata, amounts), 1e-300)
            hits = hits + amounts * (hits.sum() / amounts.sum() - usual[self.strata])
        sums = [sum_by(self.period, each, self.count) for each in (hits, amounts, self.sample.squares)]
        return np.pad(np.cumsum(sums, axis=1), ((0, 0), (1, 0)))

    def _scores(self, whole: Run, firsts: Ints, ends: Ints) -> tuple[Floats, Bools]:
        """For each run against the rest, twice the log likelihood ratio, and whether the gap is worth acting on."""
        inside = self._running[:, ends] - self._running[:, firsts]
        outside = (self._running[:, whole[1]] - self._running[:, whole[0]])[:, None] - inside
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = [np.clip(hits / weight, 0, 1) for hits, weight, _ in (inside, outside)]
            sizes = [weight**2 / squares / self.sample.repeats for _, weight, squares in (inside, outside)]
            pooled = (shares[0] * sizes[0] + shares[1] * sizes[1]) / (sizes[0] + sizes[1])
            scores = 2 * (sizes[0] * _divergence(shares[0], pooled) + sizes[1] * _divergence(shares[1], pooled))
        return np.nan_to_num(scores, posinf=0), matters(*shares)

    def _shares(self, side: Ints) -> tuple[Share, Share] | None:
        """Of the cells on side 0 and on side 1."""
        kept = side < 2
        sample, side, kind = self.sample.only(kept), side[kept], np.where(self.is_hit[kept], TP, FN)
        if self.strata is not None and kept.any():
            sample, shared = _at_one_mix(sample, side, self.strata[kept])
            sample, side, kind = sample.only(shared), side[shared], kind[shared]
        if not (side.any() and not side.all()):
            return None
        tables = Tables.of(sample, kind, side, 2)
        hits, totals = tables.cells[:, TP], tables.cells.sum(axis=1)
        sizes = totals if sample.is_plain else np.array([each.positives for each in tables.sizes()])
        if sample.subjects is not None:
            # A side that happens to lack the few subjects with many mistakes looks independent, so both take the worse.
            kish = tables.weights.sum(axis=1) ** 2 / tables.squares.sum(axis=1)
            sizes = kish * (sizes / kish).min()
        first, second = ((float(hits[at] / totals[at]), max(int(sizes[at] + 1e-6), 1)) for at in (0, 1))
        return first, second


def _at_one_mix(sample: Sample, side: Ints, strata: Ints) -> tuple[Sample, Bools]:
    """Both sides reweighted to Mantel and Haenszel's mix of strata, and the cells of strata that both sides have."""
    place = strata.astype(np.int64) * 2 + side
    totals = sum_by(place, sample.amounts, 2 * int(strata.max()) + 2).reshape(-1, 2)
    factor = (totals[:, ::-1] / np.maximum(totals.sum(axis=1, keepdims=True), 1e-300)).ravel()[place]
    reweighted = Sample(
        sample.rows, sample.amounts * factor, sample.squares * factor**2, sample.subjects, sample.repeats
    )
    return reweighted, factor > 0


def _divergence(share: Numbers, pooled: Numbers) -> Numbers:
    terms = [
        np.where(own > 0, own * np.log(own / usual), 0) for own, usual in ((share, pooled), (1 - share, 1 - pooled))
    ]
    summed: Numbers = terms[0] + terms[1]
    return summed
