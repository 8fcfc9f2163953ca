"""Each thing that a finding claims, and when that is true of the model itself."""

import numpy as np

BORDER = 0.01  # the truth comes from a very large sample, so a claim this near its mark is counted as false


def made(report):
    """The claims in a report. A baseline that is given only for these rows claims nothing."""
    found = {each.code for each in report.advice.findings if each.values.get("sure", True)}
    calibration = report.models[0].calibration
    return found | ({"read_as_chances"} if calibration and calibration.verdict == "close" else set())


def that_hold(truth):
    """Whether each claim that can be made of this model is true, given its report on a very large sample."""
    model, advice = truth.models[0], truth.advice

    def value(key):
        return model.in_use(key).value

    skills = [2 * value(key) - 1 for key in ("roc_auc", "balanced_accuracy") if value(key) is not None]
    skills = skills or [value("kappa")]
    rate = truth.goal.prevalence
    baseline = max(rate, 1 - rate) if rate else max(model.class_totals) / model.total
    holds = {
        "looks_reversed": min(skills) < -2 * BORDER,
        "no_better_than_chance": min(skills) < 0.2 - BORDER and not _tells_something(model),
        "accuracy_misleads": value("accuracy") < baseline + 0.02,
    }
    if model.counts:
        holds["flags_nothing"] = value("recall") < 0.5 - BORDER
        holds["flags_everything"] = value("specificity") < 0.5 - BORDER
    if advice.basis == "stated" and advice.partner:
        holds["lead_weak"] = value(advice.lead) < 0.5 - BORDER
        holds["partner_poor"] = value(advice.partner) < 0.5 - BORDER
    if model.calibration:
        holds |= _about_calibration(model.calibration.bins)
    if model.training:
        holds["better_in_training"] = model.training.result.value > value(model.training.metric) + 2 * BORDER
    if model.groups:
        holds["group_gap"] = any(
            np.ptp([group.metrics[key].value for group in model.groups]) > 5 * BORDER for key in advice.group_metrics
        )
    return holds


def _tells_something(model):
    return bool(model.counts) and (model.metrics["lr_plus"].value or 0) > 2


def _about_calibration(bins):
    rows, said, happened = np.array([(each.rows, each.said, each.happened.value) for each in bins]).T
    gap, ratio = np.average(abs(said - happened), weights=rows), np.exp(abs(np.log(rows @ said / (rows @ happened))))
    return {"miscalibrated": gap > BORDER or ratio > 1.2, "read_as_chances": gap < 0.05 and ratio < 1.5}
