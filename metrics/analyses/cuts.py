"""Choosing where to cut scores, and how that choice holds up on rows that did not make it."""

import math
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context

import numpy as np

from metrics.analyses.decisions import cost_per_case, expected, population
from metrics.goal import USUAL_TARGETS, Goal, UnfitGoalError
from metrics.inference.effective_sizes import Tables, kinds
from metrics.measures.definitions import METRICS, Metric, estimates
from metrics.measures.ranking import Ranking
from metrics.report import OperatingPoint, Threshold
from metrics.tally import Bools, Ints
from metrics.values import Cells, Sizes, counts_of

FOLDS = 5
SEED = 0
PIECE = 1 << 15  # candidate cuts are weighed in pieces that fit the processor's cache
POINTS_OFFERED = 4


@dataclass(frozen=True)
class Rule:
    """Among the cuts that come closest to every target, take the best on `objective`."""

    objective: Metric
    targets: dict[str, float]
    prevalence: float | None = None

    def choose(self, ranking: Ranking) -> tuple[float, bool]:
        """The cut, and whether it meets the targets."""
        steps = ranking.steps
        best = max(self._best_from(ranking, start) for start in range(0, len(steps.tp), PIECE))
        closeness, merit, _, threshold = best
        if self.objective.key == "cost" and not self.targets:
            nobody = math.nextafter(ranking.span[1], math.inf)
            if -self.objective.at(self.prevalence).of(ranking.cells_at(nobody)) > merit:
                return nobody, True
        return threshold, closeness == 0

    def _best_from(self, ranking: Ranking, start: int) -> tuple[float, float, float, float]:
        steps, piece = ranking.steps, slice(start, start + PIECE)
        tp, fp = steps.tp[piece].astype(float), steps.fp[piece].astype(float)
        cells = Cells(tp=tp, fp=fp, fn=ranking.positives.total - tp, tn=ranking.negatives.total - fp)
        cells = cells.at_prevalence(self.prevalence)
        closeness = np.zeros(len(tp))
        for key, target in self.targets.items():
            closeness = np.minimum(closeness, METRICS[key].of(cells) - target + 1e-12)
        with np.errstate(invalid="ignore"):
            merit = self.objective.of(cells) * (1 if self.objective.higher_is_better else -1)
        if not self.targets and self.objective.key != "cost":
            merit[cells.tn == 0] = -np.inf  # flagging everyone is no answer
        closest = np.flatnonzero(closeness == closeness.max())
        best = closest[merit[closest].argmax()]  # the first, so a tie goes to the cut that catches more
        return float(closeness[best]), float(merit[best]), float(tp[best]), float(steps.thresholds[piece][best])


def choose(ranking: Ranking, goal: Goal) -> Threshold:
    cut = goal.cut
    if isinstance(cut.threshold, float):
        if cut.threshold > 1 and ranking.are_probabilities:
            raise UnfitGoalError("cut_above_chances")
        return Threshold(value=cut.threshold, rounded=cut.threshold, rule="given")
    if cut.top is not None:
        value = _top(ranking, cut.top * ranking.repeats)
        flagged = sum(len(side) - int(np.searchsorted(side.scores, value)) for side in ranking.sides)
        return Threshold(
            value=value, rounded=_shortest(ranking, value), rule="top", flagged=round(flagged / ranking.repeats)
        )
    asked = cut.is_set or goal.cost is not None
    if ranking.are_probabilities and not asked:
        return Threshold(value=0.5, rounded=0.5, rule="default")
    if not ranking.has_both_classes:
        raise UnfitGoalError("cut_needs_both_classes")
    rule = Rule(_objective(goal), cut.targets, goal.prevalence)
    value, reached = rule.choose(ranking)
    held_out, sizes = _held_out(ranking, rule)
    return Threshold(
        value=value,
        rounded=_shortest(ranking, value),
        rule="targets" if cut.targets else "cost" if goal.cost else "best",
        maximised=rule.objective.key,
        reached=reached,
        held_out=estimates(held_out, sizes=sizes, prevalence=goal.prevalence) if held_out else None,
        held_out_counts=counts_of(held_out) if held_out else None,
    )


def operating_points(ranking: Ranking, goal: Goal) -> list[OperatingPoint]:
    """A few different cuts to choose from, as targets on the lead metric and then on recall."""
    found: dict[float, tuple[str, float]] = {}
    for key in dict.fromkeys([goal.lead if goal.lead in USUAL_TARGETS else "recall", "recall"]):
        for target in USUAL_TARGETS[key]:
            value, reached = Rule(_left_free([key]), {key: target}, goal.prevalence).choose(ranking)
            if reached:
                found.setdefault(value, (key, target))
        if len(found) >= POINTS_OFFERED - 1:
            break
    cells = {value: ranking.cells_at(value) for value in sorted(list(found)[:POINTS_OFFERED], reverse=True)}
    counts = {value: counts_of(each) for value, each in cells.items()}
    if prevalence := goal.prevalence:
        cases = max(population(each, prevalence) for each in cells.values())
        counts = {value: expected(each, prevalence, cases) for value, each in cells.items()}
    return [
        OperatingPoint(metric=found[value][0], target=found[value][1], threshold=_shortest(ranking, value), counts=each)
        for value, each in counts.items()
    ]


def _left_free(targets: list[str]) -> Metric:
    return METRICS["specificity" if targets == ["recall"] else "recall"]


def _objective(goal: Goal) -> Metric:
    if goal.cost:
        return cost_per_case(goal.cost)
    if goal.cut.targets:
        return _left_free(list(goal.cut.targets))
    if goal.lead in METRICS and not METRICS[goal.lead].one_sided:
        return METRICS[goal.lead]
    # Recall alone is best with everyone flagged, so a one-sided lead gives way to both error rates.
    return METRICS["f1" if goal.lead is None and goal.cut.threshold == "best" else "balanced_accuracy"]


def _top(ranking: Ranking, most: int) -> float:
    """The lowest score that flags no more than `most` rows. Rows tied at the edge all stay out."""
    highest = np.sort(np.concatenate([side.scores[-most - 1 :] for side in ranking.sides]))
    inside = highest if len(highest) <= most else highest[highest > highest[-most - 1]]
    return float(inside[0]) if len(inside) else math.nextafter(highest[-1], math.inf)


def _held_out(ranking: Ranking, rule: Rule) -> tuple[Cells | None, Sizes | None]:
    """Five-fold counts: each row is judged by a cut that the other folds chose."""
    folds = _folds(ranking)
    if any(own.min() == own.max() for own in folds):  # some cut would be chosen with a class missing
        return None, None
    flags: list[Bools] = [np.zeros(len(side), dtype=bool) for side in ranking.sides]
    for fold in range(FOLDS):
        positives, negatives = (side.only(own != fold) for side, own in zip(ranking.sides, folds, strict=True))
        threshold, _ = rule.choose(Ranking(positives, negatives))
        for side, own, flagged in zip(ranking.sides, folds, flags, strict=True):
            first = np.searchsorted(side.scores, threshold)
            flagged[first:] |= own[first:] == fold
    if ranking.is_plain:
        tp, fp = (int(np.count_nonzero(flagged)) for flagged in flags)
        return Cells(tp=tp, fp=fp, fn=len(ranking.positives) - tp, tn=len(ranking.negatives) - fp), None
    is_positive = np.repeat([True, False], [len(side) for side in ranking.sides])
    tables = Tables.of(ranking.sample, kinds(is_positive, np.concatenate(flags)))
    return Cells(*tables.cells[0].tolist()), tables.sizes()[0]


def _folds(ranking: Ranking) -> list[Ints]:
    """A fold for each row of each class. A subject's rows stay together; other rows are dealt evenly by class."""
    random = np.random.default_rng(SEED)
    subjects = [side.subjects for side in ranking.sides if side.subjects is not None]
    if not subjects:
        return [_deal(len(side), random) for side in ranking.sides]
    by_subject = _deal(max(int(codes.max()) for codes in subjects) + 1, random)
    return [by_subject[codes] for codes in subjects]


def _deal(rows: int, random: np.random.Generator) -> np.typing.NDArray[np.int8]:
    folds = np.tile(np.arange(FOLDS, dtype=np.int8), rows // FOLDS + 1)[:rows]
    random.shuffle(folds)
    return folds


def _shortest(ranking: Ranking, threshold: float) -> float:
    """The number with the fewest digits that flags the same rows."""
    sides = ranking.positives.scores, ranking.negatives.scores
    next_lower = max((side[i - 1] for side in sides if (i := np.searchsorted(side, threshold))), default=-math.inf)
    if threshold > ranking.span[1]:
        return max(math.floor(threshold) + 1.0, threshold)
    rounded = (float(Context(digits, ROUND_FLOOR).create_decimal(repr(threshold))) for digits in range(2, 18))
    return next(value for value in rounded if value > next_lower)
