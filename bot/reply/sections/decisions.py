"""The real base rate, costs and break-even, in words."""

from bot.reply.parts import Part, Text
from bot.reply.report_words import ReportWords
from metrics.report import BreakEven

TOO_SMALL_TO_MENTION = 0.05  # nobody thinks that the worse mistake is a twentieth as bad


def prevalence(wording: ReportWords) -> list[Part]:
    real, say = wording.model.at_prevalence, wording.say
    if real is None:
        return []
    cells = real.counts.cells
    sentences = [
        say(
            "advice.prevalence.people",
            prevalence=real.prevalence,
            cases=cells.total,
            flagged=cells.flagged,
            fp=cells.fp,
            fn=cells.fn,
        )
    ]
    if (share := wording.model.share_positive) is not None:
        sample = "sample_weighted" if wording.model.is_weighted else "sample"
        sentences.insert(0, say(f"advice.prevalence.{sample}", share=share))
    for key in ("precision", "npv") if wording.everything else ("precision",):
        if real.metrics[key].value is not None:
            sentences.append(say(f"advice.prevalence.{key}", value=wording.with_interval(key, real.metrics[key])))
    if wording.goal.confirm_positives:
        sentences.append(say("advice.prevalence.confirm"))
    return [Text(" ".join(sentences))]


def worth_using(wording: ReportWords) -> list[Part]:
    """Total costs where the user gave prices, and otherwise the prices at which the model pays off."""
    model, say = wording.model, wording.say
    sentences = []
    if (costs := model.costs) and wording.goal.cost:
        prices = dict(zip(("miss_cost", "alarm_cost"), wording.goal.cost, strict=True))
        totals = {"model": costs.model, "everyone": costs.flag_everyone, "nobody": costs.flag_nobody}
        key = "totals_weighted" if model.is_weighted and not model.at_prevalence else "totals"
        sentences.append(say(f"advice.costs.{key}", scope=_scope(wording), cases=costs.cases, **prices, **totals))
        if costs.held_out is not None:
            sentences.append(say("advice.costs.held_out", cost=costs.held_out))
        sentences.append(say(f"advice.costs.{costs.cheapest}"))
    if model.break_even and (wording.everything or not (costs or wording.is_broken)):
        sentences.append(_break_even(wording, model.break_even))
    return [Text(" ".join(sentences))] if sentences else []


def _scope(wording: ReportWords) -> str:
    """What these figures depend on most."""
    if wording.goal.prevalence:
        return wording.say("advice.scope.real", prevalence=wording.goal.prevalence)
    if wording.goal.confirm_positives:
        return wording.say("advice.scope.sample")
    return wording.say("advice.scope.cut" if wording.model.threshold else "advice.scope.numbers")


def _break_even(wording: ReportWords, found: BreakEven) -> str:
    say = wording.say
    if not found.exists:
        return say("advice.break_even.never", scope=_scope(wording))
    low, high = found.low or None, found.high
    names = ["miss", "false_alarm", "flag_all", "flag_none"]
    # The mistake that this use fears comes first, unless the whole range would then be fractions.
    fears_alarms = wording.report.advice.lead in ("precision", "specificity", "fpr")
    if (fears_alarms and (low or 0) <= 1) or (high and high < 1):
        low, high = (1 / end if end else None for end in (high, low))
        names = ["false_alarm", "miss", "flag_none", "flag_all"]
    if low and high and low < TOO_SMALL_TO_MENTION:
        low = None
    phrases = dict(zip(("worse", "lesser", "above", "below"), map(say.phrase, names), strict=True))
    shape = "between" if low and high else "over" if low else "under" if high else "always"
    if shape == "under" and high and say.numbers.rough(high) == "1":
        shape = "under_one"
    return say(f"advice.break_even.{shape}", scope=_scope(wording), low=low, high=high, **phrases)
