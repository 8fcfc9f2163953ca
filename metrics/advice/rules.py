"""When each finding applies. A rule yields the numbers behind it, or nothing.

A rule that claims something of the model waits until the whole interval agrees. Its marks are chance, one half and
what no model would score: none of them says what is good enough.
"""

import math
from collections.abc import Iterator
from typing import Any

from metrics.advice.scored import Subject
from metrics.advice.too_few import FEWEST_ROWS
from metrics.inference.comparison import unpaired
from metrics.inference.intervals import ALPHA, Spread, proportion, weighted_sum
from metrics.measures.definitions import GRADED_METRICS, METRICS

HALF = 0.5
NEARLY_ALL = 0.99
NEARLY_PERFECT = 0.9995
WORTH_A_WORD = 0.05
NEAR_CHANCE = 0.2  # of the way from guessing to perfect
AT_CHANCE = 0.04
TELLING_RATIO = 2
LARGE_MAJORITY = 0.65
BARELY_AHEAD = 0.02
FAR_MORE_OFTEN = 0.2  # of all answers
EXAMPLE_PREVALENCE = 0.01
SHARES_WITH_A_PLAIN_MEANING = ("recall", "precision", "specificity", "npv")

Found = Iterator[dict[str, Any]]


def one_class(s: Subject) -> Found:
    if len(s.class_sizes) == 1 and not s.model.label_sets:
        yield {"rows": s.model.rows}


def better_in_training(s: Subject) -> Found:
    if (training := s.model.training) is None:
        return
    there, here = training.result, s.model.in_use(training.metric)  # both at the one cut
    if there.value is None or here.value is None or there.value - here.value < WORTH_A_WORD:
        return
    if unpaired(there, here)[1] * s.among < ALPHA:
        yield {"metric": training.metric, "value": here.value, "training": there.value}


def looks_reversed(s: Subject) -> Found:
    for key, chance, (value, _, high) in _against_chance(s):
        if high < chance and value < chance - WORTH_A_WORD:
            yield {"metric": key, "value": value}
            return


def no_better_than_chance(s: Subject) -> Found:
    for key, chance, (value, low, high) in _against_chance(s):
        reach = (high - chance) / (1 - chance)
        if reach < (NEAR_CHANCE if low <= chance else AT_CHANCE) and not _may_tell_something(s, key):
            yield {"metric": key, "value": value, "high": high}
            return


def may_be_chance(s: Subject) -> Found:
    for key, chance, (value, low, high) in _against_chance(s):
        if low <= chance <= high and not _surely_tells_something(s):
            yield {"metric": key, "value": value, "low": low, "high": high}
            return


def _against_chance(s: Subject) -> Iterator[tuple[str, float, Spread]]:
    """Scores are judged by AUC, two-class labels by balanced accuracy, and more classes by kappa."""
    chance_of = {"roc_auc": 0.5}
    if not s.model.threshold:  # labels cut from sound scores can fail only through the cut
        chance_of |= (
            {"balanced_accuracy": 0.5} if s.cells else {"quadratic_kappa" if s.model.is_graded else "kappa": 0.0}
        )
    for key, chance in chance_of.items():
        if len(s.class_sizes) != 1 and (found := s.bounds(key)):
            yield key, chance, found


def _may_tell_something(s: Subject, key: str) -> bool:
    """A model that flags few cases is near 0.5 on both measures, even if nearly every flag is right."""
    if key != "balanced_accuracy":
        return _surely_tells_something(s)
    return any(own[2] > TELLING_RATIO * other[1] for own, other in _likelihoods(s))


def _surely_tells_something(s: Subject) -> bool:
    return any(own[1] > TELLING_RATIO * other[2] for own, other in _likelihoods(s))


def _likelihoods(s: Subject) -> Iterator[tuple[Spread, Spread]]:
    """How often each answer is given to the class that it names, and to the other."""
    for right, wrong in (("recall", "fpr"), ("specificity", "fnr")):
        if (own := s.bounds(right)) and (other := s.bounds(wrong)):
            yield own, other


def flags_everything(s: Subject) -> Found:
    recall, fpr = s.bounds("recall"), s.bounds("fpr")
    if recall and fpr and min(recall[0], fpr[0]) >= NEARLY_ALL and fpr[1] > HALF:
        yield {"recall": recall[0], "fpr": fpr[0]}


def flags_nothing(s: Subject) -> Found:
    recall, fpr = s.bounds("recall"), s.bounds("fpr")
    if recall and fpr and max(recall[0], fpr[0]) <= 1 - NEARLY_ALL and recall[2] < HALF:
        yield {"recall": recall[0], "fpr": fpr[0]}


def too_perfect(s: Subject) -> Found:
    if len(s.class_sizes) < 2 or s.units("total") < FEWEST_ROWS or sorted(s.class_sizes)[-2] < 10:
        return
    for key in ("balanced_accuracy", "macro_recall", "roc_auc"):
        if (value := s.model.in_use(key).value or 0.0) >= NEARLY_PERFECT:
            yield {"metric": key, "value": value}
            return


def accuracy_misleads(s: Subject) -> Found:
    """Always naming the largest class does as well. Unless that is `sure`, it is said only of these rows."""
    prevalence = s.goal.prevalence
    sizes = [prevalence, 1 - prevalence] if prevalence else s.model.class_totals
    is_beside_the_point = s.lead.key in (*GRADED_METRICS, "top_k_accuracy")
    if not (accuracy := s.bounds("accuracy")) or max(sizes) == sum(sizes) or is_beside_the_point:
        return
    value, baseline = accuracy[0], max(sizes) / sum(sizes)
    if baseline >= LARGE_MAJORITY and value >= HALF:
        applies = value <= baseline + BARELY_AHEAD and 1 - value >= (1 - baseline) / 2
    elif s.cells is None:
        applies = value <= baseline + BARELY_AHEAD
    else:
        applies = value < baseline and s.lead.key == "accuracy"
    if applies:
        size = min(s.model.sizes.total, s.model.sizes.mix) if s.model.sizes else None
        share = (baseline,) * 3 if prevalence else proportion(max(sizes), sum(sizes), size)
        is_sure = weighted_sum([(1, accuracy), (-1, share)])[1] < BARELY_AHEAD
        figures = {"accuracy": value, "baseline": baseline, "largest": sizes.index(max(sizes))}
        yield figures | {"sure": is_sure, "at_rate": prevalence is not None}


def favourite_answer(s: Subject) -> Found:
    """Of many classes, one is answered far more often than it is true."""
    if not (s.model.matrix and len(s.model.classes) > 2):
        return
    answered, true, total = list(map(sum, zip(*s.model.matrix, strict=True))), s.model.class_totals, s.model.total
    at = max(range(len(true)), key=lambda each: answered[each] - true[each])
    excess = proportion(max(answered[at] - true[at], 0), total, s.model.sizes.total if s.model.sizes else None)
    if excess[1] > FAR_MORE_OFTEN:
        yield {"label": s.model.classes[at], "answered": answered[at] / total, "true": true[at] / total}


def lead_weak(s: Subject) -> Found:
    is_the_users_choice = s.goal.cut.is_set or s.goal.cost
    if not is_the_users_choice and (found := _mostly_wrong(s, s.lead.key)):
        yield found


def partner_poor(s: Subject) -> Found:
    if (s.metric(s.lead.key).value or 0.0) > HALF and (found := _mostly_wrong(s, s.lead.partner)):
        yield found | {"lead": s.lead.key}


def _mostly_wrong(s: Subject, key: str | None) -> dict[str, Any] | None:
    """A share that is surely under one half, and that has no bar of the user's to be judged by."""
    is_judged = key in s.goal.require or key in s.goal.cut.targets
    if s.lead.basis != "stated" or key not in SHARES_WITH_A_PLAIN_MEANING or is_judged:
        return None
    found = s.bounds(key)
    return {"metric": key, "value": found[0], "at_rate": s.is_at_rate(key)} if found and found[2] < HALF else None


def confirm_positives(s: Subject) -> Found:
    if not (s.goal.confirm_positives and s.goal.prevalence is None and (c := s.cells)):
        return
    if s.model.threshold and s.model.threshold.held_out_counts:
        c = s.model.threshold.held_out_counts.cells
    if c.positives and c.negatives and c.flagged:
        sample = c.positives / c.total if s.model.counts else None
        lower = min(EXAMPLE_PREVALENCE, 10.0 ** math.floor(math.log10((sample or 1) / 2)))
        precision = METRICS["precision"].at(lower).estimate(c, s.model.sizes, counted=sample is not None)
        yield {"sample": sample, "prevalence": lower, **precision.model_dump(exclude={"reason"})}


def target_unreachable(s: Subject) -> Found:
    if s.model.threshold and not s.model.threshold.reached:
        targets = s.goal.cut.targets
        yield {"targets": targets, "reached": {key: s.model.in_use(key).value for key in targets}}


def miscalibrated(s: Subject) -> Found:
    # At another base rate, the same scores would mean other chances.
    if s.model.calibration and s.model.calibration.verdict == "off" and s.goal.prevalence is None:
        worst = s.model.calibration.worst
        yield {"said": worst.said, "happened": worst.happened.value, "rows": worst.rows}


def group_gap(s: Subject) -> Found:
    if s.model.groups:
        from metrics.analyses.groups import gaps  # NumPy, which four counts do without

        yield from gaps(s.model.groups, s.lead.group_metrics, s.among)
