"""The rule by which a goal picks a cut, for one sample or for many draws at once."""

import math
from typing import Self

import numpy as np

from metrics.analyses.decisions import cost_per_case
from metrics.goal import Goal
from metrics.measures.definitions import METRICS, Metric
from metrics.measures.ranking import Ranking
from metrics.records import Struct
from metrics.tally import Floats, Ints
from metrics.values import Cells

PIECE = 1 << 15  # candidate cuts are weighed in pieces that fit the processor's cache


class Rule(Struct, frozen=True):
    """Among the cuts that come closest to every target, take the best on `objective`."""

    objective: Metric
    targets: dict[str, float]
    prevalence: float | None = None

    @classmethod
    def of(cls, goal: Goal) -> Self:
        if goal.cost:
            return cls(cost_per_case(goal.cost), goal.cut.targets, goal.prevalence)
        if goal.cut.targets:
            return cls.meeting(goal.cut.targets, goal.prevalence)
        if goal.lead in METRICS and not METRICS[goal.lead].one_sided:
            return cls(METRICS[goal.lead], {}, goal.prevalence)
        # Recall alone is best with everyone flagged, so a one-sided lead gives way to both error rates.
        key = "f1" if goal.lead is None and goal.cut.threshold == "best" else "balanced_accuracy"
        return cls(METRICS[key], {}, goal.prevalence)

    @classmethod
    def meeting(cls, targets: dict[str, float], prevalence: float | None) -> Self:
        """The best on what the targets leave free."""
        return cls(METRICS["specificity" if list(targets) == ["recall"] else "recall"], targets, prevalence)

    @property
    def may_flag_nobody(self) -> bool:
        return self.objective.key == "cost" and not self.targets

    def choose(self, ranking: Ranking) -> tuple[float, bool]:
        """The cut, and whether it meets the targets."""
        best = max(self._best_from(ranking, start) for start in range(0, len(ranking.steps.thresholds), PIECE))
        closeness, merit, _, threshold = best
        if self.may_flag_nobody:
            nobody = math.nextafter(ranking.span[1], math.inf)
            if -self.objective.at(self.prevalence).of(ranking.cells_at(nobody)) > merit:
                return nobody, True
        return threshold, closeness == 0

    def choose_in_each(self, cells: Cells) -> Ints:
        """For cells with a line for each draw and a column for each of some rising cuts, the column that it takes."""
        with np.errstate(invalid="ignore", divide="ignore"):
            closeness, merit = self._weigh(cells)
        merit = np.fmax(merit, -1e300)  # a draw can leave a cut with nothing to divide by
        if self.targets:
            closeness = np.fmax(closeness, -1)
            merit[closeness < closeness.max(axis=1, keepdims=True)] = -np.inf
        columns: Ints = merit.argmax(axis=1)
        return columns

    def _best_from(self, ranking: Ranking, start: int) -> tuple[float, float, float, float]:
        piece = slice(start, start + PIECE)
        tp, fp = (each.astype(float) for each in ranking.flagged_at(piece))
        closeness, merit = self._weigh(Cells(tp, fp, ranking.positives.total - tp, ranking.negatives.total - fp))
        closest = np.flatnonzero(closeness == closeness.max())
        best = closest[merit[closest].argmax()]  # the first, so a tie goes to the cut that catches more
        return float(closeness[best]), float(merit[best]), float(tp[best]), float(ranking.steps.thresholds[piece][best])

    def _weigh(self, cells: Cells) -> tuple[Floats, Floats]:
        """How far each cut is from the targets, 0 if it meets them; and its merit."""
        if self.objective.needs_base_rate or "precision" in self.targets:
            cells = cells.at_prevalence(self.prevalence)
        closeness = np.zeros(cells.tp.shape)
        for key, target in self.targets.items():
            closeness = np.minimum(closeness, METRICS[key].of(cells) - target + 1e-12)
        with np.errstate(invalid="ignore"):
            merit = self.objective.of(cells) * (1 if self.objective.higher_is_better else -1)
        if not self.targets and self.objective.key != "cost":
            merit[cells.tn == 0] = -np.inf  # flagging everyone is no answer
        return closeness, merit
