"""Findings in words."""

from typing import Any

from bot.reply.parts import Bullets, Part, Text
from bot.reply.report_words import ReportWords
from metrics import Estimate
from metrics.report import Finding

SHOWN_AT_MOST = 3
# Other findings are shown only for the model that ranks first.
ABOUT_ANY_MODEL = ("one_class", "gives_up_partner", "lucky_cut", "unlike_samples", "target_unreachable", "group_gap")
URGENT = "better_in_training"


def urgent(wording: ReportWords) -> list[Part]:
    """What must be read before the scores, since it explains why they are lower than the reader expects."""
    ranking = wording.report.advice.ranking
    found = sorted(
        (f for f in wording.report.advice.findings if f.code == URGENT), key=lambda f: ranking.index(f.model)
    )
    shown = found if wording.everything else found[:SHOWN_AT_MOST]
    return [Text(about(wording, each.model, text(wording, each))) for each in shown]


def listed(wording: ReportWords) -> list[Finding]:
    found = [each for each in wording.report.advice.findings if each.code != URGENT]
    return found if wording.everything else [each for each in found if _is_worth_a_place(wording, each)]


def section(wording: ReportWords) -> list[Part]:
    found = listed(wording)[: None if wording.everything else SHOWN_AT_MOST]
    return [Bullets([about(wording, each.model, text(wording, each)) for each in found])] if found else []


def _is_worth_a_place(wording: ReportWords, finding: Finding) -> bool:
    advice = wording.report.advice
    if finding.code == "accuracy_misleads" and (advice.tasks or advice.compared_on not in (None, "accuracy")):
        return False
    return bool(advice.tasks) or finding.model == wording.model.name or finding.code in ABOUT_ANY_MODEL


def about(wording: ReportWords, model: str, sentence: str) -> str:
    if len(wording.report.models) == 1:
        return sentence
    return wording.say("reply.compare.about", name=wording.label(model), text=sentence)


def text(wording: ReportWords, finding: Finding) -> str:
    wording = wording.about(finding.model)
    numbers, say = finding.values, wording.say
    values: dict[str, Any] = dict(numbers)
    key = numbers.get("metric")
    if key:
        values |= {"metric": wording.called(key), "name": wording.name(key)}
        if "value" in numbers:
            values |= {"value": wording.number(key, numbers["value"], 0), "rest": 1 - numbers["value"]}
    code = finding.code
    if code == "too_few_rows":
        values["low"], values["high"] = wording.ends(str(key), Estimate(low=numbers["low"], high=numbers["high"]))
        unit = "subject" if numbers["unit"] == "subjects" and numbers["rows"] == 1 else numbers["unit"]
        values["rows"] = say(f"findings.{unit}.{numbers['of']}", count=numbers["rows"])
        values["more"] = say(f"findings.more_{numbers['unit']}.{numbers['of']}", count=numbers["more"])
    elif code == "accuracy_misleads":
        model = next(each for each in wording.report.models if each.name == finding.model)
        values["label"] = (model.classes if model.per_class else wording.sides())[numbers["largest"]]
        code += "_at_rate" if model.at_prevalence else ""
    elif code == "target_unreachable":
        values["reached"] = wording.figures(numbers["reached"])
        values["targets"] = [f"{wording.called(k)} {say.numbers.rate(v)}" for k, v in numbers["targets"].items()]
    elif code == "partner_poor":
        values["lead"] = wording.called(numbers["lead"])
    elif code == "group_gap":
        values |= {side: wording.label(numbers[side]) for side in ("worse", "better")}
    elif code == "confirm_positives" and numbers["sample"] is None:
        code += "_rates"
    # A sentence written for this very metric is plainer than the general one.
    return say(
        f"findings.finding.{code}_{key}"
        if f"{code}_{key}" in say.entry("findings.finding")
        else f"findings.finding.{code}",
        **values,
    )
