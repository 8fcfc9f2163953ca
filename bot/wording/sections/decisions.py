"""The real base rate, costs and break-even, in words."""

from bot.reply import Part, Text
from bot.wording.sections.voice import Voice
from metrics.report import BreakEven

TOO_SMALL_TO_MENTION = 0.05  # nobody thinks that the worse mistake is a twentieth as bad


def prevalence(voice: Voice) -> list[Part]:
    real, say = voice.model.at_prevalence, voice.say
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
    if sample := voice.model.counts:
        sentences.insert(0, say("advice.prevalence.sample", share=sample.cells.positives / sample.cells.total))
    for key in ("precision", "npv") if voice.everything else ("precision",):
        if real.metrics[key].value is not None:
            sentences.append(say(f"advice.prevalence.{key}", value=voice.with_interval(key, real.metrics[key])))
    if voice.use_case and voice.use_case.confirm_positives:
        sentences.append(say("advice.prevalence.confirm"))
    return [Text(" ".join(sentences))]


def worth_using(voice: Voice) -> list[Part]:
    """Total costs where the user gave prices, and otherwise the prices at which the model pays off."""
    model, say = voice.model, voice.say
    sentences = []
    if (costs := model.costs) and voice.request.cost:
        prices = dict(zip(("miss_cost", "alarm_cost"), voice.request.cost, strict=True))
        totals = {"model": costs.model, "everyone": costs.flag_everyone, "nobody": costs.flag_nobody}
        sentences.append(say("advice.costs.totals", scope=_scope(voice), cases=costs.cases, **prices, **totals))
        if costs.held_out is not None:
            sentences.append(say("advice.costs.held_out", cost=costs.held_out))
        sentences.append(say(f"advice.costs.{costs.cheapest}"))
    if model.break_even and (voice.everything or not (costs or voice.is_broken)):
        sentences.append(_break_even(voice, model.break_even))
    return [Text(" ".join(sentences))] if sentences else []


def _scope(voice: Voice) -> str:
    """What these figures depend on most."""
    if voice.request.prevalence:
        return voice.say("advice.scope.real", prevalence=voice.request.prevalence)
    if voice.use_case and voice.use_case.confirm_positives:
        return voice.say("advice.scope.sample")
    return voice.say("advice.scope.cut" if voice.model.threshold else "advice.scope.numbers")


def _break_even(voice: Voice, found: BreakEven) -> str:
    say = voice.say
    if not found.exists:
        return say("advice.break_even.never", scope=_scope(voice))
    low, high = found.low or None, found.high
    names = ["miss", "false_alarm", "flag_all", "flag_none"]
    # The mistake that this use fears comes first, unless the whole range would then be fractions.
    fears_alarms = voice.report.advice.lead in ("precision", "specificity", "fpr")
    if (fears_alarms and (low or 0) <= 1) or (high and high < 1):
        low, high = (1 / end if end else None for end in (high, low))
        names = ["false_alarm", "miss", "flag_none", "flag_all"]
    if low and high and low < TOO_SMALL_TO_MENTION:
        low = None
    phrases = dict(zip(("worse", "lesser", "above", "below"), map(say.phrase, names), strict=True))
    shape = "between" if low and high else "over" if low else "under" if high else "always"
    if shape == "under" and high and say.numbers.rough(high) == "1":
        shape = "under_one"
    return say(f"advice.break_even.{shape}", scope=_scope(voice), low=low, high=high, **phrases)
