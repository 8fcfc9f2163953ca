"""Whether a model meets its bar: it passes, it fails, or there are too few cases to tell."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from metrics.advice.gauges import Gauge, against_bar, against_baseline
from metrics.goal import Goal
from metrics.inference.comparison import Contest
from metrics.inference.intervals import ALPHA
from metrics.records import replace
from metrics.report import ModelReport
from metrics.results.verdict import Check, Outcome, Verdict

MOST_TIMES_THE_CASES = 10_000

Unanswered = Mapping[str, float]  # for each model, the share of cases for which it gave no answer


def of_rivals(
    models: list[ModelReport], goal: Goal, contest: Contest | None, ranking: list[str], unanswered: Unanswered
) -> Verdict:
    """Any one that passes will do, so passing is corrected for how many were tried. `contest` is for a baseline."""
    candidates = sorted((m for m in models if m.name != goal.baseline), key=lambda model: ranking.index(model.name))
    gauges = {model.name: _gauges(model, goal, contest, unanswered) for model in candidates}
    to_pass = _holm([partial(_all_pass, each) for each in gauges.values()])
    checks = [
        check
        for own, passing in zip(gauges.values(), to_pass, strict=True)
        for check in map(partial(_check, passing=passing), own, _holm([each.fails for each in own]))
    ]
    return _verdict(checks, ("passes", "cannot_tell", "fails"))


def of_tasks(models: list[ModelReport], goal: Goal, unanswered: Unanswered) -> Verdict:
    """Every task has to pass, so failing is corrected for all of their bars."""
    gauges = [gauge for model in models for gauge in _gauges(model, goal, None, unanswered)]
    checks = list(map(partial(_check, passing=ALPHA), gauges, _holm([each.fails for each in gauges])))
    return _verdict(checks, ("fails", "cannot_tell", "passes"))


def _gauges(model: ModelReport, goal: Goal, contest: Contest | None, unanswered: Unanswered) -> list[Gauge]:
    found = [against_bar(model, key, target, goal) for key, target in goal.require.items()]
    if contest:
        found.append(against_baseline(model, contest, goal))
    return [replace(gauge, unanswered=unanswered[model.name]) for gauge in found]


def _all_pass(gauges: list[Gauge], alpha: float) -> bool:
    return all(each.passes(alpha) for each in gauges)


def _holm(claims: Sequence[Callable[[float], bool]]) -> list[float]:
    """The level at which Holm's method settles each claim, or leaves it unproven."""
    levels: dict[int, float] = {}
    while waiting := [i for i in range(len(claims)) if i not in levels]:
        alpha = ALPHA / len(waiting)
        levels |= dict.fromkeys([i for i in waiting if claims[i](alpha)] or waiting, alpha)
    return [levels[i] for i in range(len(claims))]


def _check(gauge: Gauge, failing: float, *, passing: float) -> Check:
    if gauge.bounds is None:
        return gauge.check
    outcome = "passes" if gauge.passes(passing) else "fails" if gauge.fails(failing) else "cannot_tell"
    for_low, for_high = (passing, failing) if gauge.direction > 0 else (failing, passing)
    low, high = gauge.bounds(for_low, 1)[0], gauge.bounds(for_high, 1)[1]
    found: dict[str, object] = {"outcome": outcome, "low": low, "high": high if math.isfinite(high) else None}
    if outcome == "cannot_tell" and replace(gauge, unanswered=0.0).passes(passing):
        found["unanswered"] = gauge.unanswered
    elif outcome == "cannot_tell":
        found["more_cases"] = _more_cases(gauge, passing, failing)
    return gauge.check.model_copy(update=found)


def _more_cases(gauge: Gauge, passing: float, failing: float) -> int | None:
    """The fewest that would settle it if the rates stayed as they are, rounded up to two significant digits."""

    def settles(more: int) -> bool:
        factor = 1 + more / gauge.cases
        return gauge.passes(passing, factor) or gauge.fails(failing, factor)

    if not gauge.cases:
        return None
    too_few, enough = 0, gauge.cases * MOST_TIMES_THE_CASES
    if not settles(enough):
        return None
    while enough - too_few > max(1, enough // 500):
        middle = max(math.isqrt(too_few * enough), too_few + 1)
        too_few, enough = (too_few, middle) if settles(middle) else (middle, enough)
    step: int = 10 ** max(len(str(enough)) - 2, 0)
    return -(-enough // step) * step


def _verdict(checks: list[Check], decisive_first: tuple[Outcome, ...]) -> Verdict:
    worst_first: tuple[Outcome, ...] = ("fails", "cannot_tell", "passes")
    models = {
        name: min((each.outcome for each in checks if each.model == name), key=worst_first.index)
        for name in dict.fromkeys(each.model for each in checks)
    }
    deciding = min(models, key=lambda name: decisive_first.index(models[name]))
    return Verdict(outcome=models[deciding], checks=checks, models=models, model=deciding)
