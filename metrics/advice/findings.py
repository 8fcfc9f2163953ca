"""The advice rules. Each looks at one model and yields codes with the numbers behind them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from metrics.goal import Goal
from metrics.inference.comparison import unpaired
from metrics.inference.intervals import ALPHA, wilson
from metrics.measures.definitions import METRICS, is_percentage
from metrics.report import Finding, Lead, ModelReport
from metrics.values import Cells, Estimate

# Most serious first.
CODES = (
    "one_class",
    "better_in_training",
    "looks_reversed",
    "flags_everything",
    "flags_nothing",
    "gives_up_partner",
    "lucky_cut",
    "unlike_samples",
    "target_unreachable",
    "no_better_than_chance",
    "group_gap",
    "too_perfect",
    "too_few_rows",
    "confirm_positives",
    "accuracy_misleads",
    "partner_poor",
    "lead_weak",
    "miscalibrated",
)

WIDEST_LEAD_INTERVAL = 0.2
WIDEST_PARTNER_INTERVAL = 0.35
SETTLED_INTERVAL = 0.1
FEWEST_ROWS = 30
GOOD = 0.8
POOR = 0.5
LARGE_MAJORITY = 0.65
BARELY_AHEAD = 0.02
NEARLY_ALL = 0.99
NEARLY_PERFECT = 0.9995
EXAMPLE_PREVALENCE = 0.01
FAR_BETTER = 0.05

Found = Iterator[tuple[str, dict[str, Any]]]


@dataclass(frozen=True)
class Subject:
    model: ModelReport
    goal: Goal
    lead: Lead

    @property
    def cells(self) -> Cells | None:
        source = self.model.counts or self.model.rates
        return source.cells if source else None

    @property
    def class_sizes(self) -> list[int]:
        """The cases of each class that occurs, whatever their weights."""
        if self.model.counts:
            return [size for size in (self.units("positives"), self.units("negatives")) if size]
        repeats = self.model.sampling.repeats if self.model.sampling else 1
        return [math.ceil(each.rows / repeats) for each in self.model.per_class or ()]

    def units(self, of: str) -> int:
        """The subjects that have rows of this kind, or else the cases."""
        if self.model.sampling:
            return self.model.sampling.units[of]
        return int(getattr(self.model.counts.cells, of)) if self.model.counts else self.model.rows

    def metric(self, key: str | None) -> Estimate:
        return self.model.metrics.get(key or "", Estimate())


def finding(code: str, model: ModelReport, values: dict[str, Any]) -> Finding:
    return Finding(code=code, severity=len(CODES) - CODES.index(code), model=model.name, values=values)


def find(subject: Subject) -> list[Finding]:
    found = [each for rule in _RULES for each in rule(subject)]
    codes = {code for code, _ in found}
    return [
        finding(code, subject.model, values) for code, values in found if not codes & _EXPLAINED_BY.get(code, set())
    ]


def _one_class(s: Subject) -> Found:
    if len(s.class_sizes) == 1:
        yield "one_class", {"rows": s.model.rows}


def _better_in_training(s: Subject) -> Found:
    if (training := s.model.training) is None:
        return
    there, here = training.result, s.metric(training.metric)
    if there.value is None or here.value is None or there.value - here.value < FAR_BETTER:
        return
    if unpaired(there, here)[1] < ALPHA:
        yield "better_in_training", {"metric": training.metric, "value": here.value, "training": there.value}


def _extremes(s: Subject) -> Found:
    if not ((c := s.cells) and c.positives and c.negatives):
        return
    values = {"recall": c.tp / c.positives, "fpr": c.fp / c.negatives}
    if min(values.values()) >= NEARLY_ALL:
        yield "flags_everything", values
    elif max(values.values()) <= 1 - NEARLY_ALL:
        yield "flags_nothing", values


def _against_chance(s: Subject) -> Found:
    """Scores are judged by AUC, two-class labels by balanced accuracy, and more classes by kappa."""
    chance_of = {"roc_auc": 0.5}
    if not s.model.threshold:  # labels cut from sound scores can fail only through the cut
        chance_of |= {"balanced_accuracy": 0.5} if s.cells else {"kappa": 0.0}
    failures: dict[str, dict[str, Any]] = {}  # scores and labels usually fail together, which needs saying once
    for key, chance in chance_of.items():
        found = s.metric(key)
        if found.value is None or len(s.class_sizes) == 1:
            continue
        high = found.value if found.high is None else found.high
        if found.value <= chance - 0.25 or (found.value < chance - 0.05 and high < chance):
            failures.setdefault("looks_reversed", {"metric": key, "value": found.value})
        elif _is_chance(found, chance):
            failures.setdefault("no_better_than_chance", {"metric": key, "value": found.value})
    yield from failures.items()


def _is_chance(found: Estimate, chance: float) -> bool:
    """At chance, or within noise of it with no room to be much better. A wide interval alone is too few rows."""
    value, room = found.value or 0.0, 1 - chance
    low, high = (value if end is None else end for end in (found.low, found.high))
    return value <= chance + 0.02 * room or (low <= chance and high < chance + 0.3 * room)


def _too_perfect(s: Subject) -> Found:
    if len(s.class_sizes) < 2 or s.units("total") < FEWEST_ROWS or sorted(s.class_sizes)[-2] < 10:
        return
    for key in ("balanced_accuracy", "macro_recall", "roc_auc"):
        if (value := s.metric(key).value or 0.0) >= NEARLY_PERFECT:
            yield "too_perfect", {"metric": key, "value": value}
            return


def _too_few_rows(s: Subject) -> Found:
    if s.model.rates:
        return
    is_a_share = is_percentage(s.lead.key) or s.lead.key == "roc_auc"
    is_as_printed = s.model.as_printed and s.metric(s.lead.key).low is None
    lead = s.lead.key if is_a_share and not is_as_printed else "accuracy"
    unit = "subjects" if s.model.sampling and s.model.sampling.subjects else "rows"
    for key, widest in ((lead, WIDEST_LEAD_INTERVAL), (s.lead.partner, WIDEST_PARTNER_INTERVAL)):
        found = s.metric(key)
        if key is None or found.low is None or (key != lead and not is_percentage(key)):
            continue
        of, rows = _rows_behind(s, key)
        if found.width > widest or (key == lead and rows < FEWEST_ROWS):
            counted = {"of": of, "unit": unit, "rows": rows, "more": _more_rows(found, rows)}
            yield "too_few_rows", {"metric": key, "low": found.low, "high": found.high, **counted}
            return


def _rows_behind(s: Subject, key: str) -> tuple[str, int]:
    """The kind of row that a metric's doubt depends on, and how many there are."""
    if s.cells is None or key == "accuracy":
        return "total", s.units("total")
    if key in ("balanced_accuracy", "roc_auc"):
        of = "positives" if s.units("positives") <= s.units("negatives") else "negatives"
    else:
        of = {"precision": "flagged", "npv": "cleared", "specificity": "negatives", "fpr": "negatives"}.get(
            key, "positives"
        )
    return (of, s.units(of)) if s.units(of) else ("total", s.units("total"))


def _more_rows(found: Estimate, rows: int) -> int:
    """About how many more would narrow the interval to five points either way, to two significant digits."""
    # A perfect score on a few rows is unlikely to stay perfect, so plan for the middle of its interval.
    likely = ((found.low or 0.0) + (found.high or 0.0)) / 2 if found.value in (0, 1) else found.value or 0.0
    low, high = wilson((found.value or 0.0) * rows, rows)
    unlike_a_share = (found.width / (high - low)) ** 2
    needed = unlike_a_share * likely * (1 - likely) * (2 * 1.96 / SETTLED_INTERVAL) ** 2
    more = max(needed - rows, FEWEST_ROWS)
    step = 10 ** max(1, int(math.log10(more)) - 1)
    return int(math.ceil(more / step) * step)


def _accuracy_misleads(s: Subject) -> Found:
    accuracy, prevalence = s.model.in_use("accuracy").value, s.goal.prevalence
    sizes = [prevalence, 1 - prevalence] if prevalence else s.model.class_totals
    if accuracy is None or accuracy < POOR or not LARGE_MAJORITY <= (baseline := max(sizes) / sum(sizes)) < 1:
        return
    if accuracy <= baseline + BARELY_AHEAD and 1 - accuracy >= (1 - baseline) / 2:
        yield "accuracy_misleads", {"accuracy": accuracy, "baseline": baseline, "largest": sizes.index(max(sizes))}


def _lead_and_partner(s: Subject) -> Found:
    if s.lead.basis != "stated" or s.lead.key not in ("recall", "precision", "specificity"):
        return
    lead, partner = s.model.in_use(s.lead.key).value, s.model.in_use(s.lead.partner).value
    if lead is None:
        return
    if lead < GOOD and not (s.goal.cut.is_set or s.goal.cost):
        yield "lead_weak", {"metric": s.lead.key, "value": lead}
    elif lead >= GOOD and partner is not None and partner < POOR and s.lead.partner in METRICS:
        yield "partner_poor", {"lead": s.lead.key, "metric": s.lead.partner, "value": partner}


def _confirm_positives(s: Subject) -> Found:
    if not (s.goal.confirm_positives and s.goal.prevalence is None and (c := s.cells)):
        return
    if c.positives and c.negatives and c.flagged:
        sample = c.positives / c.total if s.model.counts else None
        lower = min(EXAMPLE_PREVALENCE, 10.0 ** math.floor(math.log10((sample or 1) / 2)))
        precision = METRICS["precision"].at(lower).estimate(c, s.model.sizes, counted=sample is not None)
        yield (
            "confirm_positives",
            {"sample": sample, "prevalence": lower, **precision.model_dump(exclude={"reason"})},
        )


def _cut_and_scores(s: Subject) -> Found:
    if s.model.threshold and not s.model.threshold.reached:
        targets = s.goal.cut.targets
        yield "target_unreachable", {"targets": targets, "reached": {key: s.model.in_use(key).value for key in targets}}
    if s.model.calibration and s.model.calibration.verdict == "off" and s.goal.prevalence is None:
        worst = s.model.calibration.worst
        yield "miscalibrated", {"said": worst.said, "happened": worst.happened.value}


def _group_gaps(s: Subject) -> Found:
    if s.model.groups:
        from metrics.analyses.groups import gaps  # NumPy, which four counts do without

        for gap in gaps(s.model.groups, s.lead.group_metrics):
            yield "group_gap", gap


_RULES: tuple[Callable[[Subject], Found], ...] = (
    _one_class,
    _better_in_training,
    _extremes,
    _against_chance,
    _too_perfect,
    _too_few_rows,
    _accuracy_misleads,
    _lead_and_partner,
    _confirm_positives,
    _cut_and_scores,
    _group_gaps,
)

# A finding is dropped when another one already accounts for it.
BROKEN = {"looks_reversed", "flags_everything", "flags_nothing", "no_better_than_chance"}
_EXPLAINED_BY = {
    "lead_weak": BROKEN | {"too_few_rows"},
    "partner_poor": BROKEN,
    "no_better_than_chance": {"flags_everything", "flags_nothing"},
    "confirm_positives": BROKEN,
    "miscalibrated": {"looks_reversed"},
}
