"""The most mistakes that a model may be making. With no bar, the reader decides whether those are too many."""

from typing import NamedTuple

from metrics.advice.findings import KINDS
from metrics.advice.rules import HALF
from metrics.report import ModelReport
from metrics.results.advice import Advice
from metrics.values import Estimate

_ABOUT_MISSES, _ABOUT_FALSE_ALARMS = ("recall", "npv"), ("precision", "specificity")
_SAME_AS = {"fnr": "recall", "fpr": "specificity"}


class Mistakes(NamedTuple):
    """The share that is wrong, at the poor end of a metric's 95% interval. Two such ends both hold 19 times in 20."""

    metric: str
    share: float
    label: str | None = None  # of many classes, the one that the metric is about


def mistakes(model: ModelReport, advice: Advice) -> list[Mistakes]:
    """Of two classes, both kinds of mistake. Of many, all mistakes and those on the class most missed.

    Empty where a metric has no interval, a finding casts doubt on the figures, or it may mostly be wrong.
    """
    if any(KINDS[each.code].casts_doubt for each in advice.findings):
        return []
    if model.per_class:
        found: list[tuple[str, Estimate, str | None]] = [("accuracy", model.in_use("accuracy"), None)]
        missed = [each for each in model.per_class if each.metrics["recall"].value not in (None, 1)]
        if most := min(missed, key=lambda each: each.metrics["recall"].value or 0.0, default=None):
            found.append(("recall", most.metrics["recall"], most.name))
    else:
        found = [(key, model.to_expect(key), None) for key in _both_kinds(advice)]
    sure = [Mistakes(key, 1 - estimate.low, label) for key, estimate, label in found if estimate.low is not None]
    is_tolerable = all(each.share <= HALF or each.label is not None for each in sure)
    return sure if len(sure) == len(found) and is_tolerable else []


def _both_kinds(advice: Advice) -> list[str]:
    """The lead and its partner where they are such shares, and the lead first."""
    named = [_SAME_AS.get(key, key) for key in (advice.lead, advice.partner) if key]
    pair = [next((key for key in named if key in kind), kind[0]) for kind in (_ABOUT_MISSES, _ABOUT_FALSE_ALARMS)]
    return sorted(pair, key=lambda key: key != named[0])
