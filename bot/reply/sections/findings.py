"""Findings in words."""

from collections.abc import Callable
from typing import Any

from bot.reply.parts import Part, Text
from bot.reply.report_words import ReportWords
from bot.reply.sections import groups
from metrics import Estimate
from metrics.advice.findings import KINDS
from metrics.report import ModelReport
from metrics.results.advice import Finding

SHOWN_AT_MOST = 3

Values = dict[str, Any]


def urgent(wording: ReportWords) -> list[Part]:
    """What must be read before the scores, since it explains why they are lower than the reader expects."""
    ranking = wording.report.advice.ranking
    found = sorted(
        (f for f in wording.report.advice.findings if KINDS[f.code].shown == "urgent"),
        key=lambda f: ranking.index(f.model),
    )
    shown = found if wording.everything else found[:SHOWN_AT_MOST]
    return [Text(wording.about_model(each.model, text(wording, each))) for each in shown]


def listed(wording: ReportWords) -> list[Finding]:
    found = [each for each in wording.report.advice.findings if KINDS[each.code].shown != "urgent"]
    return found if wording.everything else [each for each in found if _is_worth_a_place(wording, each)]


def _is_worth_a_place(wording: ReportWords, finding: Finding) -> bool:
    advice = wording.report.advice
    if finding.code == "accuracy_misleads" and (advice.tasks or advice.compared_on not in (None, "accuracy")):
        return False
    return bool(advice.tasks) or finding.model == wording.model.name or KINDS[finding.code].shown == "any"


def remedy(wording: ReportWords, key: str) -> str:
    """What to try where this metric is too poor, if moving the cut would help."""
    key = {"fnr": "recall", "fpr": "specificity"}.get(key, key)
    return wording.say(f"findings.remedy.{key}") if key in wording.say.entry("findings.remedy") else ""


def text(wording: ReportWords, finding: Finding) -> str:
    wording = wording.about(finding.model)
    model = wording.named(finding.model)
    numbers, values = finding.values, dict(finding.values)
    if key := numbers.get("metric"):
        values |= {"metric": wording.called(key), "name": wording.name(key)}
        if "value" in numbers:
            values |= {"value": wording.number(key, numbers["value"], 0), "rest": 1 - numbers["value"]}
        if "low" in numbers:
            values["low"], values["high"] = wording.ends(key, Estimate(low=numbers["low"], high=numbers["high"]))
    if own_words := _OWN_WORDS.get(finding.code):
        values |= own_words(wording, model, numbers)
    # A sentence written for this very metric is plainer than the general one.
    name = f"{finding.code}_{key}" if f"{finding.code}_{key}" in wording.say.entry("findings.finding") else finding.code
    name += values.get("variant", "") + ("_at_rate" if numbers.get("at_rate") else "")
    return wording.say(f"findings.finding.{name}", **values)


def _too_few_rows(wording: ReportWords, _: ModelReport, numbers: Values) -> Values:
    unit = "subject" if numbers["unit"] == "subjects" and numbers["rows"] == 1 else numbers["unit"]
    return {
        "rows": wording.say(f"findings.{unit}.{numbers['of']}", count=numbers["rows"]),
        "more": wording.say(f"findings.more_{numbers['unit']}.{numbers['of']}", count=numbers["more"]),
    }


def _accuracy_misleads(wording: ReportWords, model: ModelReport, numbers: Values) -> Values:
    labels = model.classes if model.per_class else wording.sides()
    return {"label": labels[numbers["largest"]], "variant": "" if numbers["sure"] else "_here"}


def _target_unreachable(wording: ReportWords, _: ModelReport, numbers: Values) -> Values:
    targets = [f"{wording.called(key)} {wording.say.numbers.rate(value)}" for key, value in numbers["targets"].items()]
    return {"reached": wording.figures(numbers["reached"]), "targets": targets}


def _group_gap(wording: ReportWords, model: ModelReport, numbers: Values) -> Values:
    found: Values = {}
    for side in ("worse", "better"):
        group = next(each for each in model.groups or () if each.name == numbers[side])
        found |= {side: wording.group(group), f"{side}_value": groups.share(wording, group, numbers["metric"])}
    return found


def _miscalibrated(wording: ReportWords, _: ModelReport, numbers: Values) -> Values:
    digits = 1 if abs(numbers["said"] - numbers["happened"]) < 0.05 else 0
    return {name: wording.say.numbers.pct(numbers[name], digits) for name in ("said", "happened")}


_OWN_WORDS: dict[str, Callable[[ReportWords, ModelReport, Values], Values]] = {
    "too_few_rows": _too_few_rows,
    "accuracy_misleads": _accuracy_misleads,
    "target_unreachable": _target_unreachable,
    "group_gap": _group_gap,
    "favourite_answer": lambda wording, _, numbers: {"label": wording.label(numbers["label"])},
    "lead_weak": lambda wording, _, numbers: {"remedy": remedy(wording, numbers["metric"])},
    "miscalibrated": _miscalibrated,
    "confirm_positives": lambda _, __, numbers: {"variant": "_rates" if numbers["sample"] is None else ""},
}
