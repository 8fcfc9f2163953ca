"""When each finding applies. A rule yields the numbers behind it, or nothing.

A rule that claims something of the model waits until the whole interval agrees. Its marks are chance, one half and
what no model would score: none of them says what is good enough.
"""

import math
from collections.abc import Iterator
from typing import Any

from metrics.advice.scored import Scored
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


def one_class(scored: Scored) -> Found:
    if len(scored.class_sizes) == 1 and not scored.model.label_sets:
        yield {"rows": scored.model.rows}


def better_in_training(scored: Scored) -> Found:
    if (training := scored.model.training) is None:
        return
    there, here = training.result, scored.model.in_use(training.metric)  # both at the one cut
    if there.value is None or here.value is None or there.value - here.value < WORTH_A_WORD:
        return
    if unpaired(there, here)[1] * scored.among < ALPHA:
        yield {"metric": training.metric, "value": here.value, "training": there.value}


def looks_reversed(scored: Scored) -> Found:
    for key, chance, (value, _, high) in _against_chance(scored):
        if high < chance and value < chance - WORTH_A_WORD:
            yield {"metric": key, "value": value}
            return


def no_better_than_chance(scored: Scored) -> Found:
    for key, chance, (value, low, high) in _against_chance(scored):
        reach = (high - chance) / (1 - chance)
        if reach < (NEAR_CHANCE if low <= chance else AT_CHANCE) and not _may_tell_something(scored, key):
            yield {"metric": key, "value": value, "high": high}
            return


def may_be_chance(scored: Scored) -> Found:
    for key, chance, (value, low, high) in _against_chance(scored):
        if low <= chance <= high and not _surely_tells_something(scored):
            yield {"metric": key, "value": value, "low": low, "high": high}
            return


def _against_chance(scored: Scored) -> Iterator[tuple[str, float, Spread]]:
    """Scores are judged by AUC, two-class labels by balanced accuracy, and more classes by kappa."""
    chance_of = {"roc_auc": 0.5}
    if not scored.model.threshold:  # labels cut from sound scores can fail only through the cut
        chance_of |= (
            {"balanced_accuracy": 0.5}
            if scored.cells
            else {"quadratic_kappa" if scored.model.is_graded else "kappa": 0.0}
        )
    for key, chance in chance_of.items():
        if len(scored.class_sizes) != 1 and (found := scored.bounds(key)):
            yield key, chance, found


def _may_tell_something(scored: Scored, key: str) -> bool:
    """A model that flags few cases is near 0.5 on both measures, even if nearly every flag is right."""
    if key != "balanced_accuracy":
        return _surely_tells_something(scored)
    return any(own[2] > TELLING_RATIO * other[1] for own, other in _likelihoods(scored))


def _surely_tells_something(scored: Scored) -> bool:
    return any(own[1] > TELLING_RATIO * other[2] for own, other in _likelihoods(scored))


def _likelihoods(scored: Scored) -> Iterator[tuple[Spread, Spread]]:
    """How often each answer is given to the class that it names, and to the other."""
    for right, wrong in (("recall", "fpr"), ("specificity", "fnr")):
        if (own := scored.bounds(right)) and (other := scored.bounds(wrong)):
            yield own, other


def flags_everything(scored: Scored) -> Found:
    recall, fpr = scored.bounds("recall"), scored.bounds("fpr")
    if recall and fpr and min(recall[0], fpr[0]) >= NEARLY_ALL and fpr[1] > HALF:
        yield {"recall": recall[0], "fpr": fpr[0]}


def flags_nothing(scored: Scored) -> Found:
    recall, fpr = scored.bounds("recall"), scored.bounds("fpr")
    if recall and fpr and max(recall[0], fpr[0]) <= 1 - NEARLY_ALL and recall[2] < HALF:
        yield {"recall": recall[0], "fpr": fpr[0]}


def too_perfect(scored: Scored) -> Found:
    if len(scored.class_sizes) < 2 or scored.units("total") < FEWEST_ROWS or sorted(scored.class_sizes)[-2] < 10:
        return
    for key in ("balanced_accuracy", "macro_recall", "roc_auc"):
        if (value := scored.model.in_use(key).value or 0.0) >= NEARLY_PERFECT:
            yield {"metric": key, "value": value}
            return


def accuracy_misleads(scored: Scored) -> Found:
    """Always naming the largest class does as well. Unless that is `sure`, it is said only of these rows."""
    prevalence = scored.goal.prevalence
    sizes = [prevalence, 1 - prevalence] if prevalence else scored.model.class_totals
    is_beside_the_point = scored.lead.key in (*GRADED_METRICS, "top_k_accuracy")
    if not (accuracy := scored.bounds("accuracy")) or max(sizes) == sum(sizes) or is_beside_the_point:
        return
    value, baseline = accuracy[0], max(sizes) / sum(sizes)
    if baseline >= LARGE_MAJORITY and value >= HALF:
        applies = value <= baseline + BARELY_AHEAD and 1 - value >= (1 - baseline) / 2
    elif scored.cells is None:
        applies = value <= baseline + BARELY_AHEAD
    else:
        applies = value < baseline and scored.lead.key == "accuracy"
    if applies:
        size = min(scored.model.sizes.total, scored.model.sizes.mix) if scored.model.sizes else None
        share = (baseline,) * 3 if prevalence else proportion(max(sizes), sum(sizes), size)
        is_sure = weighted_sum([(1, accuracy), (-1, share)])[1] < BARELY_AHEAD
        figures = {"accuracy": value, "baseline": baseline, "largest": sizes.index(max(sizes))}
        yield figures | {"sure": is_sure, "at_rate": prevalence is not None}


def favourite_answer(scored: Scored) -> Found:
    """Of many classes, one is answered far more often than it is true."""
    if not (scored.model.matrix and len(scored.model.classes) > 2):
        return
    answered, true, total = (
        list(map(sum, zip(*scored.model.matrix, strict=True))),
        scored.model.class_totals,
        scored.model.total,
    )
    at = max(range(len(true)), key=lambda each: answered[each] - true[each])
    excess = proportion(
        max(answered[at] - true[at], 0), total, scored.model.sizes.total if scored.model.sizes else None
    )
    if excess[1] > FAR_MORE_OFTEN:
        yield {"label": scored.model.classes[at], "answered": answered[at] / total, "true": true[at] / total}


def lead_weak(scored: Scored) -> Found:
    is_the_users_choice = scored.goal.cut.is_set or scored.goal.cost
    if not is_the_users_choice and (found := _mostly_wrong(scored, scored.lead.key)):
        yield found


def partner_poor(scored: Scored) -> Found:
    if (scored.metric(scored.lead.key).value or 0.0) > HALF and (found := _mostly_wrong(scored, scored.lead.partner)):
        yield found | {"lead": scored.lead.key}


def _mostly_wrong(scored: Scored, key: str | None) -> dict[str, Any] | None:
    """A share that is surely under one half, and that has no bar of the user's to be judged by."""
    is_judged = key in scored.goal.require or key in scored.goal.cut.targets
    if scored.lead.basis != "stated" or key not in SHARES_WITH_A_PLAIN_MEANING or is_judged:
        return None
    found = scored.bounds(key)
    return {"metric": key, "value": found[0], "at_rate": scored.is_at_rate(key)} if found and found[2] < HALF else None


def confirm_positives(scored: Scored) -> Found:
    if not (scored.goal.confirm_positives and scored.goal.prevalence is None and (c := scored.cells)):
        return
    if scored.model.threshold and scored.model.threshold.held_out_counts:
        c = scored.model.threshold.held_out_counts.cells
    if c.positives and c.negatives and c.flagged:
        sample = c.positives / c.total if scored.model.counts else None
        lower = min(EXAMPLE_PREVALENCE, 10.0 ** math.floor(math.log10((sample or 1) / 2)))
        precision = METRICS["precision"].at(lower).estimate(c, scored.model.sizes, counted=sample is not None)
        yield {"sample": sample, "prevalence": lower, **precision.model_dump(exclude={"reason"})}


def target_unreachable(scored: Scored) -> Found:
    if scored.model.threshold and not scored.model.threshold.reached:
        targets = scored.goal.cut.targets
        yield {"targets": targets, "reached": {key: scored.model.in_use(key).value for key in targets}}


def miscalibrated(scored: Scored) -> Found:
    # At another base rate, the same scores would mean other chances.
    if scored.model.calibration and scored.model.calibration.verdict == "off" and scored.goal.prevalence is None:
        worst = scored.model.calibration.worst
        yield {"said": worst.said, "happened": worst.happened.value, "rows": worst.rows}


def group_gap(scored: Scored) -> Found:
    if scored.model.groups:
        from metrics.analyses.groups import gaps  # NumPy, which four counts do without

        yield from gaps(scored.model.groups, scored.lead.group_metrics, scored.among)
