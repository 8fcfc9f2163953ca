"""Whether a candidate does worse than the rest by more than chance, among all the candidates that there are."""

import math
from functools import cached_property
from statistics import NormalDist

import numpy as np

from metrics.analyses.groups import fisher_p
from metrics.analyses.slices.counting import Cases, Contrast
from metrics.records import replace
from metrics.results.slices import Blind, Mistake
from metrics.tally import Bools

FEWEST_WEIGHED = 10  # rows of one result, to show their own typical weight
POWER = 0.9
SHARES_THAT_COULD_HIDE = (0.1, 0.25, 0.5)


class Design:
    """How many independent cases some rows are worth: Kish's size, less what subjects and repeats take away."""

    def __init__(self, cases: Cases) -> None:
        self._cases = cases

    def contrast(self, inside: Bools) -> Contrast:
        plain = Contrast.of(self._cases.within(inside), self._cases.total)
        if self._cases.sample.is_plain:
            return plain
        return plain._replace(size=plain.size / self.effect(inside), rest_size=plain.rest_size / self.effect(~inside))

    def effect(self, rows: Bools) -> float:
        """The design effect: the larger of what all the cases lead one to expect, and what these rows show."""
        cases, sample = self._cases, self._cases.sample
        if sample.subjects is None:
            return self._of_weights(rows) * sample.repeats
        subjects, weights, wrong = sample.subjects[rows], cases.weights[rows], cases.is_wrong[rows]
        squares, rate = float(weights @ weights), float(np.average(wrong, weights=weights))
        crowding = float(np.square(np.bincount(subjects, weights)).sum()) / squares
        expected = self._of_weights(rows) * (1 + self._correlation * (crowding - 1))
        spread = float(np.square(np.bincount(subjects, weights * (wrong - rate))).sum())
        return max(expected, spread / (squares * rate * (1 - rate)) if 0 < rate < 1 else 1.0)

    def p_value(self, inside: Bools, contrast: Contrast) -> float:
        """Under weights it must also pass without them, since a few heavy rows can upset any effective size."""
        unweighted = self._unweighted
        return max(_fisher(contrast), _fisher(unweighted.contrast(inside)) if unweighted else 0.0)

    @cached_property
    def _unweighted(self) -> "Design | None":
        sample = replace(self._cases.sample, weights=None, squared_weights=None)
        return None if self._cases.sample.weights is None else Design(replace(self._cases, sample=sample))

    def _of_weights(self, rows: Bools) -> float:
        """Kish's size overrates rows that happen to lack the heavier result, as when only flags were oversampled."""
        cases = self._cases
        if cases.sample.weights is None or not 0 < cases.rate < 1:
            return 1.0
        (wrong, right), (usual_wrong, usual_right) = self._typical_weights(rows), self._usual_weights
        if np.count_nonzero(rows & cases.is_wrong) < FEWEST_WEIGHED:
            wrong = max(wrong, right * usual_wrong / usual_right)
        elif np.count_nonzero(rows & ~cases.is_wrong) < FEWEST_WEIGHED:
            right = max(right, wrong * usual_right / usual_wrong)
        return max((wrong * (1 - cases.rate) + right * cases.rate) / self._typical_weight(rows), 1.0)

    @cached_property
    def _usual_weights(self) -> tuple[float, float]:
        return self._typical_weights(np.ones(len(self._cases.is_wrong), dtype=bool))

    def _typical_weights(self, rows: Bools) -> tuple[float, float]:
        """Among the mistakes, and among the rest."""
        is_wrong = self._cases.is_wrong
        return self._typical_weight(rows & is_wrong), self._typical_weight(rows & ~is_wrong)

    def _typical_weight(self, rows: Bools) -> float:
        weights = self._cases.weights[rows]
        return float(weights @ weights / weights.sum()) if len(weights) else 0.0

    @cached_property
    def _correlation(self) -> float:
        """Between the mistakes on two rows of one subject."""
        cases, subjects = self._cases, self._cases.sample.subjects
        assert subjects is not None
        found, most = (
            float(np.square(np.bincount(subjects, each)).sum() - each @ each)
            for each in (
                cases.weights * (cases.is_wrong - cases.usual),
                cases.weights * np.sqrt(cases.usual * (1 - cases.usual)),
            )
        )
        return min(max(found / most, 0.0), 1.0) if most > 0 else 0.0


def _fisher(contrast: Contrast) -> float:
    """Fisher's exact test. Sizes that are not whole are rounded against the candidate."""
    size, rest_size = (math.floor(each + 1e-6) for each in (contrast.size, contrast.rest_size))
    wrong, rest_wrong = math.floor(contrast.inside * size + 1e-6), math.ceil(contrast.rest * rest_size - 1e-6)
    return fisher_p((wrong, size), (rest_wrong, rest_size)) if wrong * rest_size > rest_wrong * size else 1.0


def blind_spot(cases: Cases, metric: Mistake, level: float) -> Blind | None:
    """The rate from which a weak spot would be found 9 times in 10, by a test at this level. None if there is none."""
    effect = Design(cases).effect(np.ones(len(cases.is_wrong), dtype=bool))
    worth = float(cases.total.weight**2 / cases.total.squares) / effect
    needed = (NormalDist().inv_cdf(POWER) - NormalDist().inv_cdf(level / 2)) ** 2
    rates = np.geomspace(max(cases.rate, 1e-7), 1, 2000)
    for share in SHARES_THAT_COULD_HIDE:
        size = np.asarray(share * worth)
        contrast = Contrast(rates - 0.5 / size, size, np.asarray(cases.rate), np.asarray(worth - size))
        found = rates[contrast.matters & (contrast.inside > cases.rate) & (contrast.deviance >= needed)]
        if len(found) and share * len(cases.is_wrong) >= cases.fewest:
            return Blind(metric=metric, share=share, value=float(found[0]), overall=cases.rate)
    return None
