"""Classes that have an order, where a near miss is better than a far one."""

from functools import cached_property

import numpy as np

from metrics.inference import means
from metrics.inference.means import Figure, Slope
from metrics.measures.many_classes import Matrix, with_interval
from metrics.outputs import Scale
from metrics.records import Struct
from metrics.results.outputs import Grading
from metrics.tally import Floats
from metrics.values import Estimate

KEYS = ("quadratic_kappa", "linear_kappa", "within_one", "mean_absolute_error", "mean_signed_error")
LEAN_THAT_MATTERS = 0.05  # of a step
NEARER_THAN_CHANCE = 0.1  # the lead of quadratic kappa over plain kappa


class Grades(Struct, frozen=True, dict=True):
    matrix: Matrix
    scale: Scale

    @cached_property
    def _signed(self) -> Floats:
        """For every two classes, how many steps the predicted one is above the actual. NaN off the scale."""
        levels = self.scale.levels
        return levels[None, :] - levels[:, None]

    @cached_property
    def _apart(self) -> Floats:
        """An answer that is no grade is as wrong as a grade could have been, and never a near miss."""
        furthest = np.fmax(np.fmax.reduce(np.abs(self._signed), axis=1, keepdims=True), 2)
        return np.where(np.isnan(self._signed), furthest, np.abs(self._signed))

    def _by_cell(self, square: Floats) -> Floats:
        return square[self.matrix.actual, self.matrix.predicted]

    def figure(self, key: str) -> Figure:
        sample, apart = self.matrix.sample, self._by_cell(self._apart)
        match key:
            case "within_one":
                return means.share(apart <= 1, sample)
            case "mean_absolute_error":
                return means.loss(apart, sample, unseen=max(float(apart.max()) / 2, 1))
            case "mean_signed_error":
                return means.signed(np.nan_to_num(self._by_cell(self._signed)), sample)
        return self._kappa(key, self._apart**2 if key == "quadratic_kappa" else self._apart)

    def _kappa(self, key: str, penalty: Floats) -> Figure:
        """Cohen's weighted kappa (1968). Its slope gives the variance of Fleiss, Cohen and Everitt (1969)."""
        matrix, sample = self.matrix, self.matrix.sample
        total = float(matrix.margins.actual.sum())
        actual, predicted = matrix.margins.actual / total, matrix.margins.predicted / total
        if not (by_chance := float(actual @ penalty @ predicted)):
            return Figure(Estimate(reason="one_class"), sample)
        own = self._by_cell(penalty)
        left = float(np.average(own, weights=sample.amounts)) / by_chance
        through_margins = (penalty @ predicted)[matrix.actual] + (actual @ penalty)[matrix.predicted] - by_chance
        slope = Slope(1 - left, (left * through_margins - own) / (by_chance * total))
        # A small sample often holds none of the rare far misses, so the variance allows for one.
        unseen = (min(float(penalty.max()), 2 * by_chance) / (by_chance * matrix.size)) ** 2
        found = with_interval(key, slope.value, sample.variance(slope.by_cell) + unseen, actual, matrix.size)
        return Figure(found, sample, slope)

    def grading(self, found: dict[str, Estimate]) -> Grading:
        steps, amounts = self._by_cell(self._signed), self.matrix.sample.amounts
        lean = found["mean_signed_error"]
        is_sure = (lean.low or 0) * (lean.high or 0) > 0 and abs(lean.value or 0) >= LEAN_THAT_MATTERS
        gain = (found["quadratic_kappa"].value or 0) - (found["kappa"].value or 0)
        return Grading(
            stated=self.scale.is_stated,
            too_high=float(np.average(steps > 0, weights=amounts)),
            too_low=float(np.average(steps < 0, weights=amounts)),
            runs=("high" if (lean.value or 0) > 0 else "low") if is_sure else None,
            off_scale=int(self.matrix.sample.rows[np.isnan(steps)].sum()),
            misses_are_near=gain >= NEARER_THAN_CHANCE,
            order=list(self.scale.names),
        )
