"""One cut to recommend for a use case. It rests on the user's bar, or else on a metric that needs no prices."""

import math

import numpy as np

from metrics.analyses import cuts
from metrics.analyses.cut_rules import Rule
from metrics.analyses.safe_cuts import Promises
from metrics.goal import Goal
from metrics.inference import bounds
from metrics.inference.bounds import Trial
from metrics.inference.intervals import ALPHA, Z
from metrics.measures.definitions import METRICS, estimates
from metrics.measures.ranking import Ranking
from metrics.records import Struct
from metrics.report import ModelReport
from metrics.results.cuts import Recommended
from metrics.tally import POSITIVE, Model, Tally
from metrics.values import Cells

# A 95% interval on half of the cases is as wide as Kolmogorov's band, which holds at every cut at once.
WORTH_AFTER_CHOOSING = 0.5
BEYOND_CHANCE = Z / math.sqrt(WORTH_AFTER_CHOOSING)
WORTH_TRYING = 1.5  # standard errors
WORTH_THE_BOTHER = 0.02  # of the way to a perfect score
_FEARED_CELL = {"recall": "fn", "npv": "fn", "precision": "fp", "specificity": "fp"}
_AS_TARGET = {"fnr": "recall", "fpr": "specificity"}


class Recommender(Struct, frozen=True):
    tally: Tally
    model: Model
    ranking: Ranking
    report: ModelReport  # at the cut in use
    goal: Goal

    def recommend(self) -> Recommended | None:
        """None where the scores tell nothing, or no cut can promise the bar."""
        if (self.report.metrics["roc_auc"].low or 0) <= 0.5:
            return None
        targets: dict[str, float] = {}
        for key, bar in self.goal.require.items():
            name = _AS_TARGET.get(key, key)
            targets[name] = max(targets.get(name, 0), 1 - bar if key in _AS_TARGET else bar)
        return self._for_bar(targets) if targets and targets.keys() <= cuts.TARGETS else self._for_use()

    def _for_bar(self, targets: dict[str, float]) -> Recommended | None:
        prevalence = self.goal.prevalence
        lows = {key: bounds.of_metric(METRICS[key].at(prevalence), self.report.trials, ALPHA)[0] for key in targets}
        if all(lows[key] >= target for key, target in targets.items()):
            return self._result("keep", "bar", None)
        safe = Promises(self.ranking, self._current.sizes, prevalence).best(targets)
        return None if safe is None else self._result("move", "bar", safe)

    def _for_use(self) -> Recommended:
        basis = self._basis()
        threshold, _ = Rule(METRICS[basis], {}, self.goal.prevalence).choose(self.ranking)
        there, here = self.ranking.cells_at(threshold), self._current.cells
        feared = _FEARED_CELL.get(self.goal.lead or "")
        adds_to_feared = feared is not None and getattr(there, feared) > getattr(here, feared)
        gain = 0.0 if adds_to_feared else self._gain(basis, threshold)
        if gain < WORTH_TRYING:
            return self._result("keep", basis, None)
        return self._result("move" if gain > BEYOND_CHANCE else "try", basis, threshold)

    def _basis(self) -> str:
        """A one-sided lead is best at an extreme. Of the two plain ways to weigh mistakes, each alike or each class
        alike, this takes the one that is harder on the mistake that the use fears."""
        lead, cells = self.goal.lead, self._current.cells.at_prevalence(self.goal.prevalence)
        if lead not in METRICS:
            return "accuracy" if lead is None else "balanced_accuracy"
        if not METRICS[lead].one_sided:
            return lead
        fears_misses = lead in ("recall", "fnr", "npv", "lr_minus")
        return "balanced_accuracy" if fears_misses == (cells.positives <= cells.negatives) else "accuracy"

    def _gain(self, basis: str, threshold: float) -> float:
        """How much better this cut is than the one in use, in standard errors. Only rows that change add doubt."""
        metric, (here, sizes) = METRICS[basis].at(self.goal.prevalence), self._current
        there = self.ranking.cells_at(threshold)
        if not metric.fraction(there)[1]:
            return 0.0
        best, step = metric.of(there), 1e-6 * min(there.tp, there.tn or there.tp)
        one_more_miss = there._replace(tp=there.tp - step, fn=there.fn + step)
        one_more_alarm = there._replace(fp=there.fp + step, tn=there.tn - step)
        slopes = [(metric.of(nudged) - best) / step for nudged in (one_more_miss, one_more_alarm)]
        case_weights = here.positives / sizes.positives, here.negatives / sizes.negatives
        variance = 0.0
        for slope, changing, one_case in zip(slopes, self._changing(threshold, there), case_weights, strict=True):
            # One more case than was seen changes in each class, so that a handful cannot pass for certainty.
            variance += slope**2 * (changing + one_case) * one_case
        current = metric.of(here) if metric.fraction(here)[1] else 0.0
        is_slight = best - current < WORTH_THE_BOTHER * (1 - current)
        return 0.0 if is_slight or not variance else float((best - current) / math.sqrt(variance))

    def _changing(self, threshold: float, there: Cells) -> tuple[float, float]:
        """The weight of the positives, and of the negatives, whose label this cut would change."""
        tally, model, here = self.tally, self.model, self._current.cells
        if self.report.threshold or model.predicted is None or model.scores is None:
            return abs(there.tp - here.tp), abs(there.fp - here.fp)
        rows = np.flatnonzero((model.scores >= threshold) != tally.by_row(model.predicted == POSITIVE))
        weights = None if tally.row_weights is None else tally.row_weights[rows]
        negatives, positives = np.bincount(tally.row_is_positive[rows], weights, 2) / tally.repeats
        return positives, negatives

    def _result(self, action: str, basis: str, threshold: float | None) -> Recommended:
        current, in_use, prevalence = self._current, self.report.threshold, self.goal.prevalence
        if threshold is None:
            cells, cut = current.cells, in_use.rounded if in_use else None
            metrics = {key: self.report.to_expect(key) for key in METRICS}
        else:
            cells, cut = self.ranking.cells_at(threshold), cuts.shortest(self.ranking, threshold)
            sizes = current.moved_to(cells).times(1 if basis == "bar" else WORTH_AFTER_CHOOSING).sizes
            metrics = estimates(cells, sizes=sizes, prevalence=prevalence)
        counts, before = cuts.counted([cells, current.cells], prevalence)
        return Recommended.model_validate(
            {
                "action": action,
                "basis": basis,
                "threshold": cut,
                "counts": counts,
                "current": before,
                "metrics": metrics,
            }
        )

    @property
    def _current(self) -> Trial:
        return self.report.trials[0]
