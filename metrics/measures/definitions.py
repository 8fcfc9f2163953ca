"""Every metric, declared once. One of two classes also has its fraction, its interval and why it can be undefined."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from metrics.inference.intervals import (
    Ends,
    allowing_for_links,
    at_known_share,
    on_size,
    proportion,
    rate,
    ratio,
    through_rates,
    weighted_sum,
)
from metrics.records import Struct, replace
from metrics.values import Cells, Estimate, Sizes

# What has to be missing for a fraction to lose its denominator, by the code of the reason.
ABSENT: dict[str, Callable[[Cells], bool]] = {
    "no_positives": lambda c: not c.positives,
    "no_negatives": lambda c: not c.negatives,
    "nothing_flagged": lambda c: not c.flagged,
    "everything_flagged": lambda c: not c.cleared,
    "no_false_alarms": lambda c: not c.fp,
    "no_true_negatives": lambda c: not c.tn,
}
BOTH_CLASSES = ("no_positives", "no_negatives")


class Measure(Struct, frozen=True, kw_only=True):
    """How to read a metric, whatever it is worked out from."""

    key: str
    needs: str = "needs_two_classes"  # the code of the refusal where a result lacks it
    higher_is_better: bool = True
    is_percentage: bool = True
    span: Ends = (0.0, 1.0)
    can_lead: bool = True  # it has an interval and a better end, so it can rank models and meet a bar


class Metric(Measure, frozen=True, kw_only=True):
    """A metric of the four counts."""

    fraction: Callable[[Cells], tuple[Any, Any]]
    formula: str = ""  # as the working writes it, in TP, FP, FN, TN and the keys of other metrics
    undefined_when: tuple[str, ...]
    # Without one, a share of rows gets Wilson's, and any other metric one from those of the rates that it combines.
    interval: Callable[[Cells, Sizes], Ends] | None = None
    among: str | None = None  # the one of `Sizes` that it rests on; None if it combines several rates
    needs_base_rate: bool = True
    one_sided: bool = False  # it looks at one kind of mistake, so an extreme cut can game it
    prevalence: float | None = None

    @property
    def is_a_share(self) -> bool:
        """Whether it is so many rows out of so many."""
        return self.among is not None and self.interval is None

    def at(self, prevalence: float | None) -> "Metric":
        """The same metric where positives are this common, by Bayes' rule. Both classes must occur."""
        if prevalence is None or not self.needs_base_rate:
            return self
        moved: Metric = replace(
            self,
            prevalence=prevalence,
            fraction=lambda cells: self.fraction(cells.at_prevalence(prevalence)),
            interval=lambda cells, sizes: at_known_share(moved.of, cells, sizes),
            among=None,
        )
        return moved

    def of(self, cells: Cells) -> Any:
        numerator, denominator = self.fraction(cells)
        return numerator / denominator

    def estimate(self, cells: Cells, sizes: Sizes | None = None, *, counted: bool = True) -> Estimate:
        """The value, with an interval if the cells were counted; or the reason that there is none."""
        numerator, denominator = self.fraction(cells)
        if not denominator:
            return Estimate(reason=next(code for code in self.undefined_when if ABSENT[code](cells)))
        if not counted:
            return Estimate(value=numerator / denominator)
        low, high = self._ends(cells, sizes or Sizes.of(cells))
        return Estimate.within(numerator / denominator, (max(low, self.span[0]), min(high, self.span[1])))

    def _ends(self, cells: Cells, sizes: Sizes) -> Ends:
        if self.among is None:
            sizes = allowing_for_links(self.of, cells, sizes)
        if self.interval:
            return self.interval(cells, sizes)
        if self.among:
            return proportion(*self.fraction(cells), getattr(sizes, self.among))[1:]
        return through_rates(self.of, cells, sizes)


def _f1_interval(c: Cells, sizes: Sizes) -> Ends:
    # F1 is a rising function of TP / (TP + FP + FN), which is a plain proportion.
    _, low, high = proportion(c.tp, c.tp + c.fp + c.fn, sizes.involved)
    return 2 * low / (1 + low), 2 * high / (1 + high)


def _agreement(c: Cells) -> Any:
    return c.tp * c.tn - c.fp * c.fn


_DEFINITIONS = (
    Metric(
        key="accuracy",
        formula="(TP + TN) / (TP + FP + FN + TN)",
        fraction=lambda c: (c.tp + c.tn, c.total),
        undefined_when=(),
        among="total",
    ),
    Metric(
        key="precision",
        formula="TP / (TP + FP)",
        fraction=lambda c: (c.tp, c.flagged),
        undefined_when=("nothing_flagged",),
        among="flagged",
        one_sided=True,
    ),
    Metric(
        key="recall",
        formula="TP / (TP + FN)",
        fraction=lambda c: (c.tp, c.positives),
        undefined_when=("no_positives",),
        among="positives",
        needs_base_rate=False,
        one_sided=True,
    ),
    Metric(
        key="specificity",
        formula="TN / (TN + FP)",
        fraction=lambda c: (c.tn, c.negatives),
        undefined_when=("no_negatives",),
        among="negatives",
        needs_base_rate=False,
        one_sided=True,
    ),
    Metric(
        key="f1",
        formula="2 × TP / (2 × TP + FP + FN)",
        fraction=lambda c: (2 * c.tp, c.positives + c.flagged),
        undefined_when=("no_positives",),
        interval=_f1_interval,
        among="involved",
    ),
    Metric(
        key="npv",
        formula="TN / (TN + FN)",
        fraction=lambda c: (c.tn, c.cleared),
        undefined_when=("everything_flagged",),
        among="cleared",
        one_sided=True,
    ),
    Metric(
        key="fpr",
        formula="FP / (FP + TN)",
        fraction=lambda c: (c.fp, c.negatives),
        undefined_when=("no_negatives",),
        among="negatives",
        higher_is_better=False,
        needs_base_rate=False,
        one_sided=True,
    ),
    Metric(
        key="fnr",
        formula="FN / (FN + TP)",
        fraction=lambda c: (c.fn, c.positives),
        undefined_when=("no_positives",),
        among="positives",
        higher_is_better=False,
        needs_base_rate=False,
        one_sided=True,
    ),
    Metric(
        key="balanced_accuracy",
        formula="(recall + specificity) / 2",
        fraction=lambda c: (c.tp * c.negatives + c.tn * c.positives, 2 * c.positives * c.negatives),
        undefined_when=BOTH_CLASSES,
        interval=lambda c, n: weighted_sum(
            [(0.5, rate(c.tp, c.positives, n.positives)), (0.5, rate(c.tn, c.negatives, n.negatives))]
        ),
        needs_base_rate=False,
    ),
    Metric(
        key="mcc",
        formula="(TP × TN − FP × FN) / √((TP + FP) × (TP + FN) × (TN + FP) × (TN + FN))",
        fraction=lambda c: (_agreement(c), (c.positives * c.negatives * c.flagged * c.cleared) ** 0.5),
        undefined_when=(*BOTH_CLASSES, "nothing_flagged", "everything_flagged"),
        span=(-1.0, 1.0),
        is_percentage=False,
    ),
    Metric(
        key="kappa",
        formula="2 × (TP × TN − FP × FN) / ((TP + FP) × (FP + TN) + (TP + FN) × (FN + TN))",
        fraction=lambda c: (2 * _agreement(c), c.flagged * c.negatives + c.positives * c.cleared),
        undefined_when=BOTH_CLASSES,
        span=(-1.0, 1.0),
        is_percentage=False,
    ),
    Metric(
        key="lr_plus",
        formula="recall / fpr",
        fraction=lambda c: (c.tp * c.negatives, c.fp * c.positives),
        undefined_when=(*BOTH_CLASSES, "no_false_alarms"),
        interval=lambda c, n: ratio(*on_size(c.tp, c.positives, n.positives), *on_size(c.fp, c.negatives, n.negatives)),
        span=(0.0, math.inf),
        is_percentage=False,
        needs_base_rate=False,
        one_sided=True,
    ),
    Metric(
        key="lr_minus",
        formula="fnr / specificity",
        fraction=lambda c: (c.fn * c.negatives, c.tn * c.positives),
        undefined_when=(*BOTH_CLASSES, "no_true_negatives"),
        interval=lambda c, n: ratio(*on_size(c.fn, c.positives, n.positives), *on_size(c.tn, c.negatives, n.negatives)),
        span=(0.0, math.inf),
        higher_is_better=False,
        is_percentage=False,
        needs_base_rate=False,
        one_sided=True,
    ),
)
METRICS: dict[str, Metric] = {metric.key: metric for metric in _DEFINITIONS}
NEED_BASE_RATE = tuple(key for key, metric in METRICS.items() if metric.needs_base_rate)

_of_scores = partial(Measure, needs="metric_needs_scores", is_percentage=False)
_of_classes = partial(Measure, needs="metric_needs_many_classes")
_of_grades = partial(Measure, needs="metric_needs_order", is_percentage=False)
_of_sets = partial(Measure, needs="metric_needs_label_sets")
_AVERAGED = ("precision", "recall", "f1")
_BEYOND_FOUR_COUNTS = (
    _of_scores(key="roc_auc"),
    _of_scores(key="average_precision"),
    _of_scores(key="brier", higher_is_better=False, can_lead=False),
    _of_scores(key="log_loss", higher_is_better=False, span=(0.0, math.inf)),
    *(_of_classes(key=f"{average}_{score}") for average in ("macro", "weighted") for score in _AVERAGED),
    Measure(key="top_k_accuracy", needs="top_k_needs_ranking"),
    _of_grades(key="quadratic_kappa", span=(-1.0, 1.0)),
    _of_grades(key="linear_kappa", span=(-1.0, 1.0)),
    _of_grades(key="within_one", is_percentage=True),
    _of_grades(key="mean_absolute_error", higher_is_better=False, span=(0.0, math.inf)),
    _of_grades(key="mean_signed_error", span=(-math.inf, math.inf), can_lead=False),
    _of_sets(key="exact_match"),
    *(_of_sets(key=f"micro_{score}") for score in _AVERAGED),
)
MEASURES: dict[str, Measure] = {each.key: each for each in (*_DEFINITIONS, *_BEYOND_FOUR_COUNTS)}
SCORE_METRICS = tuple(key for key, each in MEASURES.items() if each.needs == "metric_needs_scores")
AVERAGED_METRICS = tuple(key for key in MEASURES if key.startswith(("macro_", "weighted_")))
GRADED_METRICS = tuple(key for key, each in MEASURES.items() if each.needs == "metric_needs_order")
ALL_KEYS = tuple(MEASURES)
RANKABLE = tuple(key for key, each in MEASURES.items() if each.can_lead)


def estimates(
    cells: Cells,
    keys: Iterable[str] = METRICS,
    *,
    sizes: Sizes | None = None,
    prevalence: float | None = None,
    counted: bool = True,
) -> dict[str, Estimate]:
    return {key: METRICS[key].at(prevalence).estimate(cells, sizes, counted=counted) for key in keys}


def direction(key: str) -> int:
    """1 where a higher value is better, -1 where a lower one is."""
    return 1 if key in MEASURES and MEASURES[key].higher_is_better else -1  # a cost is no measure


def is_a_share(key: str) -> bool:
    return key in METRICS and METRICS[key].is_a_share


def is_percentage(key: str) -> bool:
    return key in MEASURES and MEASURES[key].is_percentage
