"""Choosing where to cut scores, and what that choice can promise."""

import math
from collections.abc import Callable
from decimal import ROUND_FLOOR, Context

import numpy as np

from metrics.analyses import held_out
from metrics.analyses.cut_rules import Rule
from metrics.analyses.decisions import expected, population
from metrics.analyses.safe_cuts import Promises
from metrics.goal import USUAL_TARGETS, Cut, Goal, UnfitGoalError
from metrics.inference.bounds import Trial
from metrics.measures.definitions import estimates
from metrics.measures.ranking import Ranking
from metrics.results.cuts import OperatingPoint, SafeCut, Threshold
from metrics.values import Amounts, Cells, Counts, counts_of

TARGETS = frozenset(USUAL_TARGETS)
POINTS_OFFERED = 4
CANDIDATES = 51


def usual(ranking: Ranking, default_cut: float | None) -> float | None:
    """Where these scores are cut by convention, if anywhere."""
    return 0.5 if default_cut is None and ranking.are_probabilities else default_cut


def choose(ranking: Ranking, goal: Goal, default_cut: float | None, each_case_once: Callable[[], Ranking]) -> Threshold:
    """`each_case_once` gives rows that can be dealt into folds with no case in two of them."""
    cut = goal.cut
    if isinstance(cut.threshold, float):
        value = _given(ranking, cut, default_cut)
        return Threshold(value=value, rounded=value, rule="given")
    if cut.top or cut.top_share:
        return _for_the_top(ranking, cut)
    if not (cut.is_set or goal.cost) and (conventional := usual(ranking, default_cut)) is not None:
        return Threshold(value=conventional, rounded=conventional, rule="default")
    if not ranking.has_both_classes:
        raise UnfitGoalError("cut_needs_both_classes")
    return _tuned(ranking, goal, each_case_once())


def operating_points(ranking: Ranking, goal: Goal, in_use: Trial) -> list[OperatingPoint]:
    """A few different cuts to choose from, as targets on the lead metric and then on recall.

    They keep their promise, unless there are too few cases for two that do.
    """

    def hopeful(targets: dict[str, float]) -> float | None:
        value, reached = Rule.meeting(targets, goal.prevalence).choose(ranking)
        return value if reached else None

    safe = _for_usual_targets(goal, Promises(ranking, in_use.sizes, goal.prevalence).best)
    found = safe if len(safe) > 1 else _for_usual_targets(goal, hopeful)
    values = sorted(list(found)[:POINTS_OFFERED], reverse=True)
    return [
        OperatingPoint(
            metric=found[value][0],
            target=found[value][1],
            threshold=shortest(ranking, value),
            counts=counts,
            assured=found is safe,
        )
        for value, counts in zip(values, counted(list(map(ranking.cells_at, values)), goal.prevalence), strict=True)
    ]


def counted(tables: list[Cells], prevalence: float | None) -> list[Counts | Amounts]:
    """As they are, or as expected in one round number of cases at the real base rate."""
    if prevalence is None:
        return list(map(counts_of, tables))
    cases = max(population(each, prevalence) for each in tables)
    return [expected(each, prevalence, cases) for each in tables]


def _for_usual_targets(
    goal: Goal, cut_for: Callable[[dict[str, float]], float | None]
) -> dict[float, tuple[str, float]]:
    found: dict[float, tuple[str, float]] = {}
    for key in dict.fromkeys([goal.lead if goal.lead in USUAL_TARGETS else "recall", "recall"]):
        for target in USUAL_TARGETS[key]:
            if (value := cut_for({key: target})) is not None:
                found.setdefault(value, (key, target))
        if len(found) >= POINTS_OFFERED - 1:
            break
    return found


def _given(ranking: Ranking, cut: Cut, default_cut: float | None) -> float:
    """A percentage is a chance on the scores' own scale: 0 to 1, log odds, or 0 to 100."""
    value, (lowest, highest) = float(cut.threshold or 0), ranking.span
    if cut.is_percent and default_cut == 0 and 0 < value < 1:
        return math.log(value / (1 - value))
    if ranking.are_probabilities:
        if value > 1:
            raise UnfitGoalError("cut_above_chances")
        return value
    if cut.is_percent and not (lowest >= 0 and 100 * value <= highest <= 100):
        raise UnfitGoalError("cut_percent_unclear")
    return float(f"{100 * value:.15g}") if cut.is_percent else value


def _tuned(ranking: Ranking, goal: Goal, each_case_once: Ranking) -> Threshold:
    rule, targets = Rule.of(goal), goal.cut.targets
    value, reached = rule.choose(ranking)
    trial = held_out.trial(each_case_once, rule)
    kept = Promises(ranking, trial.sizes, goal.prevalence).nearest(value, targets) if trial and targets else None
    safe = None
    if trial and kept is not None and kept != value:
        cells = ranking.cells_at(kept)
        safe = SafeCut(
            threshold=shortest(ranking, kept),
            counts=counted([cells], goal.prevalence)[0],
            metrics=estimates(cells, sizes=trial.moved_to(cells).sizes, prevalence=goal.prevalence),
        )
    return Threshold(
        value=value,
        rounded=shortest(ranking, value),
        rule="targets" if targets else "cost" if goal.cost else "best",
        maximised=rule.objective.key,
        reached=reached,
        held_out=estimates(trial.cells, sizes=trial.sizes, prevalence=goal.prevalence) if trial else None,
        held_out_counts=counts_of(trial.cells) if trial else None,
        held_out_sizes=trial.sizes if trial else None,
        assured=kept == value,
        safe=safe,
        candidates=_candidates(ranking, value, rule),
    )


def _candidates(ranking: Ranking, chosen: float, rule: Rule) -> list[float]:
    """The cuts that another sample might have chosen: close together near this one, and further apart away from it."""
    cuts = ranking.steps.thresholds
    if len(cuts) > CANDIDATES:
        here = min(int(np.searchsorted(cuts, chosen)), len(cuts) - 1)
        scale = math.sqrt(1 + min(here, len(cuts) - 1 - here))  # about how many steps chance moves a quantile
        first, last = math.asinh(-here / scale), math.asinh((len(cuts) - 1 - here) / scale)
        offsets = np.rint(scale * np.sinh(np.linspace(first, last, CANDIDATES))).astype(int)
        cuts = cuts[np.unique(np.append(offsets, 0)) + here]
    nobody = [math.nextafter(ranking.span[1], math.inf)] if rule.may_flag_nobody else []
    return [*cuts.tolist(), *nobody]


def _for_the_top(ranking: Ranking, cut: Cut) -> Threshold:
    cases = sum(map(len, ranking.sides)) / ranking.repeats
    most = cut.top or max(int(round((cut.top_share or 0) * cases, 6)), 1)
    value = _top(ranking, most * ranking.repeats)
    rows = sum(len(side) - int(np.searchsorted(side.scores, value)) for side in ranking.sides)
    flagged = round(rows / ranking.repeats)
    return Threshold(value=value, rounded=shortest(ranking, value), rule="top", most=most, flagged=flagged)


def _top(ranking: Ranking, most: int) -> float:
    """The lowest score that flags no more than `most` rows. Rows tied at the edge all stay out."""
    highest = np.sort(np.concatenate([side.scores[-most - 1 :] for side in ranking.sides]))
    inside = highest if len(highest) <= most else highest[highest > highest[-most - 1]]
    return float(inside[0]) if len(inside) else math.nextafter(highest[-1], math.inf)


def shortest(ranking: Ranking, threshold: float) -> float:
    """The number with the fewest digits that flags the same rows."""
    if threshold > ranking.span[1]:
        return max(math.floor(threshold) + 1.0, threshold)
    lower = [side.scores[: np.searchsorted(side.scores, threshold)] for side in ranking.sides]
    next_lower = max((scores[-1] for scores in lower if len(scores)), default=-math.inf)
    rounded = (float(Context(digits, ROUND_FLOOR).create_decimal(repr(threshold))) for digits in range(2, 18))
    return next(value for value in rounded if value > next_lower)
