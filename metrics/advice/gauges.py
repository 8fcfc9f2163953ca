"""What a verdict is read from: a model's figure against one bar, with its bounds at any level and size."""

import math
from collections.abc import Callable
from functools import cache

from metrics.advice.lead import key_for, lacking
from metrics.goal import Goal, UnfitGoalError
from metrics.inference import bounds
from metrics.inference.comparison import Contest
from metrics.inference.intervals import Ends
from metrics.measures.definitions import MEASURES, METRICS, NEED_BASE_RATE, SCORE_METRICS, direction
from metrics.records import Struct
from metrics.report import ModelReport
from metrics.results.trend import BASE_RATE, Stretch
from metrics.results.verdict import CasesOf, Check

Bounds = Callable[[float, float], Ends]  # by the chance of being wrong, and how many times the cases there are

# Two models that never differed might on up to three cases in a sample of this size. Their interval allows for two.
UNSEEN_DIFFERENCES = 2.6
# By the class within which a metric is a share: the share that a trend watches, and what its cases are called.
_WATCHED = {"positives": "recall", "negatives": "fpr"}
_NOUNS: dict[str, CasesOf] = {"positives": "positive", "negatives": "negative", "total": "case"}


class Gauge(Struct, frozen=True):
    check: Check  # as yet undecided
    bounds: Bounds | None = None
    direction: int = 1
    cases: int = 0  # of the kind that the check names
    unanswered: float = 0.0  # the share of cases for which the model gave no answer

    def passes(self, alpha: float, factor: float = 1) -> bool:
        """It must, even if the model would have been wrong on every case that it did not answer."""
        if self.bounds is None:
            return False
        room = min(self._room(self.bounds(alpha, factor)))
        return (1 - self.unanswered) * room >= self.unanswered * self._shortfall_at_worst()

    def fails(self, alpha: float, factor: float = 1) -> bool:
        return self.bounds is not None and max(self._room(self.bounds(alpha, factor))) < 0

    def _room(self, ends: Ends) -> list[float]:
        return [(end - self.check.target) * self.direction for end in ends]

    def _shortfall_at_worst(self) -> float:
        """How far a model that is always wrong falls short. A loss has no worst value, so nothing is allowed for it."""
        low, high = MEASURES[self.check.metric].span
        shortfall = -min(self._room((low - high, high - low) if self.check.baseline else (low, high)))
        return shortfall if math.isfinite(shortfall) else 0.0


def against_bar(model: ModelReport, asked: str, target: float, goal: Goal) -> Gauge:
    key = _key_for(model, asked)
    if recent := _since_it_changed(model, key, goal):
        return _as_it_is_now(model, recent, key, target, goal)
    found, (cases_of, cases) = model.to_expect(key), _cases(model, key)
    cut = model.threshold if model.threshold and model.threshold.is_tuned and key in METRICS else None
    reason = found.reason or ("no_interval" if found.low is None else None)
    if cut and cut.held_out is None:
        reason = "not_held_out"
    check = Check(
        model=model.name,
        metric=key,
        target=target,
        outcome="cannot_tell",
        value=found.value,
        cases_of=cases_of,
        held_out=bool(cut and cut.held_out),
        reason=reason,
    )
    if reason and not (reason == "no_false_alarms" and model.counts):  # LR+ then has no value, but a lower bound
        return Gauge(check)
    return Gauge(check, cache(_bounds(model, key, goal)), direction(key), cases)


def _since_it_changed(model: ModelReport, key: str, goal: Goal) -> Stretch | None:
    """The rows since the last change that bears on this metric. Those before it say nothing of the model as it is."""
    since = dict(model.trend.since_change) if model.trend else {}
    if goal.prevalence is not None or key not in NEED_BASE_RATE:
        since.pop(BASE_RATE, None)
    if watched := _WATCHED.get(_rests_on(key)):
        return since.get(watched)
    return min(since.values(), key=lambda each: each.rows, default=None)


def _as_it_is_now(model: ModelReport, recent: Stretch, key: str, target: float, goal: Goal) -> Gauge:
    """Periods have no scores and no held-out cut, so a bar that needs either is left undecided."""
    check = Check(model=model.name, metric=key, target=target, outcome="cannot_tell", since=recent.name)
    found = recent.metrics.get(key)
    lacks_a_class = recent.counts and not (recent.counts.cells.positives and recent.counts.cells.negatives)
    is_tuned = model.threshold and model.threshold.is_tuned
    if not found or found.low is None or is_tuned or (lacks_a_class and goal.prevalence):
        return Gauge(check.model_copy(update={"reason": "changed"}))
    now = model.model_copy(
        update={
            "counts": recent.counts,
            "hits": None,
            "metrics": recent.metrics,
            "share_sizes": recent.share_sizes,
            "sampling": model.sampling and model.sampling.model_copy(update={"sizes": recent.sizes}),
        }
    )
    value = METRICS[key].at(goal.prevalence).estimate(recent.counts.cells).value if recent.counts else found.value
    cases_of, cases = _cases(model, key)
    cases = _cases(now, key)[1] if recent.counts and not model.sampling else math.ceil(cases * recent.rows / model.rows)
    check = check.model_copy(update={"value": value, "cases_of": cases_of})
    return Gauge(check, cache(_bounds(now, key, goal)), direction(key), cases)


def against_baseline(model: ModelReport, contest: Contest, goal: Goal) -> Gauge:
    names = [each.name for each in contest.models]
    own, other = names.index(model.name), names.index(goal.baseline or "")
    pair = contest.compare(own, other)
    lead, (cases_of, cases) = pair.lead_of(model.name), _cases(contest.face_to_face(own, other)[0], contest.key)
    check = Check(
        model=model.name,
        metric=contest.key,
        target=-goal.margin or 0.0,
        outcome="cannot_tell",
        value=lead.value,
        baseline=goal.baseline,
        cases_of=cases_of,
        reason=lead.reason,
    )
    if lead.value is None or lead.low is None:
        return Gauge(check)
    one_case = _worth_of_one_case(contest, contest.face_to_face(own, other)[0]) if pair.paired else 0.0

    def at(alpha: float, factor: float) -> Ends:
        value, unseen = lead.value or 0.0, UNSEEN_DIFFERENCES * one_case / factor
        low, high = bounds.of_interval(lead, alpha, factor)
        return value - math.hypot(value - low, unseen), value + math.hypot(high - value, unseen)

    return Gauge(check, at, cases=cases)


def _key_for(model: ModelReport, asked: str) -> str:
    key = key_for(model, asked)
    if key in model.metrics:
        return key
    raise UnfitGoalError("needs_matrix") if model.as_printed is not None else lacking(model, key)


def _bounds(model: ModelReport, key: str, goal: Goal) -> Bounds:
    if key in METRICS and (trials := model.trials):
        metric = METRICS[key].at(goal.prevalence)
        return lambda alpha, factor: bounds.of_metric(metric, [each.times(factor) for each in trials], alpha)
    if key == "accuracy" and (hits := model.hits) is not None:
        size = model.sizes.total if model.sizes else model.total
        return lambda alpha, factor: bounds.of_share(hits, model.total, size * factor, alpha)
    if key in model.share_sizes:
        share = model.metrics[key].value or 0.0
        return lambda alpha, factor: bounds.of_share(share, 1.0, model.share_sizes[key] * factor, alpha)
    return lambda alpha, factor: bounds.of_interval(model.in_use(key), alpha, factor)


def _cases(model: ModelReport, key: str) -> tuple[CasesOf, int]:
    """What it would take more of, and how many of them there are."""
    of = _rests_on(key)
    noun = _NOUNS[of]
    if model.sampling:
        return ("subject", model.sampling.subjects) if model.sampling.subjects else (noun, model.sampling.units[of])
    return noun, int(getattr(model.counts.cells, of)) if model.counts else model.rows


def _rests_on(key: str) -> str:
    """One class, or all the cases."""
    among = METRICS[key].among if key in METRICS else None
    return among if among in ("positives", "negatives") else "total"


def _worth_of_one_case(contest: Contest, model: ModelReport) -> float:
    """The most that one independent case can move the metric."""
    if not (model.counts and (metric := contest.metric)):
        rows = model.sizes.total if model.sizes else model.rows
        if not contest.key.startswith(("macro_", "roc_auc", "average_precision", "mcc", "kappa")):
            return 1 / rows
        totals = [total for total in model.class_totals if total]
        in_smallest_class = rows * min(totals) / sum(totals)
        return 1 / (in_smallest_class * (1 if contest.key in SCORE_METRICS and len(totals) <= 2 else len(totals)))
    cells, sizes = model.trials[0]
    positive, negative = cells.positives / (sizes.positives or 1), cells.negatives / (sizes.negatives or 1)
    missed = -min(positive, cells.tp) or min(positive, cells.fn)
    flagged = min(negative, cells.tn) or -min(negative, cells.fp)
    changed = [
        cells._replace(tp=cells.tp + missed, fn=cells.fn - missed),
        cells._replace(fp=cells.fp + flagged, tn=cells.tn - flagged),
    ]
    return max((abs(metric.of(each) - metric.of(cells)) for each in changed if metric.fraction(each)[1]), default=1.0)
