"""Cuts that keep their promise: they meet their targets on new cases too, 19 times in 20."""

from bisect import bisect_left

import numpy as np

from metrics.inference.binomial import at_least
from metrics.inference.intervals import ALPHA
from metrics.measures.ranking import Ranking
from metrics.records import Struct
from metrics.values import Sizes

# Precision need not rise with the cut, so it is tried from several starts, each the cut with about this recall.
STARTS = (0.9, 0.7, 0.5, 0.25, 0.1, 0.02)


class Promises(Struct, frozen=True):
    """Exact binomial tests at the steps of a ranking. For recall, that gives the usual tolerance bound."""

    ranking: Ranking
    sizes: Sizes  # only what each class is worth is used, which barely moves with the cut
    prevalence: float | None

    def best(self, targets: dict[str, float]) -> float | None:
        """Of the cuts that assure every target, the highest if only recall has one, and otherwise the lowest."""
        return self.nearest(np.inf if list(targets) == ["recall"] else -np.inf, targets)

    def nearest(self, threshold: float, targets: dict[str, float]) -> float | None:
        """The cut nearest to this one that assures every target, or None if no cut does."""
        cuts, alpha = self.ranking.steps.thresholds, ALPHA / len(targets)
        allowed = [self._steps_that_keep(key, target, alpha) for key, target in targets.items()]
        lowest, highest = max(each.start for each in allowed), min(each.stop for each in allowed) - 1
        if lowest > highest:
            return None
        step = min(max(int(np.searchsorted(cuts, threshold)), lowest), highest)
        if "precision" in targets and not self._keeps("precision", targets["precision"], step, alpha):
            step = lowest
        return float(cuts[step])

    def _steps_that_keep(self, key: str, target: float, alpha: float) -> range:
        steps = range(len(self.ranking.steps.thresholds))

        def keeps(step: int) -> bool:
            return self._keeps(key, target, step, alpha)

        if key == "recall":
            return steps[: bisect_left(steps, True, key=lambda step: not keeps(step))]
        if key == "specificity":
            return steps[bisect_left(steps, True, key=keeps) :]
        for start in (int((1 - recall) * len(steps)) for recall in STARTS):
            if keeps(start):
                return steps[bisect_left(steps, True, hi=start, key=keeps) :]
        return range(0)

    def _keeps(self, key: str, target: float, step: int, alpha: float) -> bool:
        ranking, positives, negatives = self.ranking, self.sizes.positives, self.sizes.negatives
        tp, fp = ranking.flagged_at(step)
        caught = float(tp) / ranking.positives.total * positives
        alarms = float(fp) / ranking.negatives.total * negatives
        if key == "recall":
            return at_least(caught, positives, target) <= alpha
        if key == "specificity":
            return at_least(negatives - alarms, negatives, target) <= alpha
        # The share of these flags that would be right if precision at the base rate were just on target.
        share = self.prevalence or ranking.positives.total / (ranking.positives.total + ranking.negatives.total)
        right, wrong = target * (1 - share) * positives, (1 - target) * share * negatives
        return at_least(caught, caught + alarms, right / (right + wrong)) <= alpha / len(STARTS)
