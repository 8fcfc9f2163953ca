"""Findings in words."""

from typing import Any

from bot.reply import Bullets, Part
from bot.wording.sections.voice import Voice
from metrics import Estimate
from metrics.report import Finding

SHOWN_AT_MOST = 3
# Other findings are shown only for the model that ranks first.
ABOUT_ANY_MODEL = ("gives_up_partner", "lucky_cut", "unlike_samples", "target_unreachable", "group_gap")


def section(voice: Voice) -> list[Part]:
    found = voice.report.advice.findings
    if not voice.everything:
        found = [each for each in found if _is_worth_a_place(voice, each)][:SHOWN_AT_MOST]
    return [Bullets([about(voice, each.model, text(voice, each)) for each in found])] if found else []


def _is_worth_a_place(voice: Voice, finding: Finding) -> bool:
    if finding.code == "accuracy_misleads" and voice.report.advice.compared_on not in (None, "accuracy"):
        return False
    return finding.model == voice.model.name or finding.code in ABOUT_ANY_MODEL


def about(voice: Voice, model: str, sentence: str) -> str:
    if len(voice.report.models) == 1:
        return sentence
    return voice.say("reply.compare.about", name=voice.label(model), text=sentence)


def text(voice: Voice, finding: Finding) -> str:
    numbers, say = finding.values, voice.say
    values: dict[str, Any] = dict(numbers)
    key = numbers.get("metric")
    if key:
        values |= {"metric": voice.called(key), "name": voice.name(key)}
        if "value" in numbers:
            values |= {"value": voice.number(key, numbers["value"], 0), "rest": 1 - numbers["value"]}
    code = finding.code
    if code == "too_few_rows":
        values["low"], values["high"] = voice.ends(str(key), Estimate(low=numbers["low"], high=numbers["high"]))
        values["rows"] = say(f"advice.rows.{numbers['of']}", count=numbers["rows"])
        values["more"] = say(f"advice.more_rows.{numbers['of']}", count=numbers["more"])
    elif code == "accuracy_misleads":
        model = next(each for each in voice.report.models if each.name == finding.model)
        values["label"] = (model.classes if model.per_class else voice.sides())[numbers["largest"]]
        code += "_at_rate" if model.at_prevalence else ""
    elif code == "target_unreachable":
        values["reached"] = voice.figures(numbers["reached"])
        values["targets"] = [f"{voice.called(k)} {say.numbers.rate(v)}" for k, v in numbers["targets"].items()]
    elif code == "partner_poor":
        values["lead"] = voice.called(numbers["lead"])
    elif code == "group_gap":
        values |= {side: voice.label(numbers[side]) for side in ("worse", "better")}
    elif code == "confirm_positives" and numbers["sample"] is None:
        code += "_rates"
    # A sentence written for this very metric is plainer than the general one.
    return say(
        f"advice.finding.{code}_{key}" if f"{code}_{key}" in say.entry("advice.finding") else f"advice.finding.{code}",
        **values,
    )
