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
    if model.costs and voice.request.cost:
        costs, (miss, alarm) = model.costs, voice.request.cost
        totals = {"model": costs.model, "everyone": costs.flag_everyone, "nobody": costs.flag_nobody}
        sentences += [
            say("advice.costs.totals", miss_cost=miss, alarm_cost=alarm, cases=costs.cases, **totals),
            say(f"advice.costs.{costs.cheapest}"),
        ]
    if model.break_even and (voice.everything or not model.costs):
        sentences.append(_break_even(voice, model.break_even))
    if not sentences:
        return []
    text = " ".join(sentences)
    return [Text(say("advice.break_even.at_real_rate", sentence=text) if model.at_prevalence else text)]


def _break_even(voice: Voice, found: BreakEven) -> str:
    say = voice.say
    if not found.exists:
        return say("advice.break_even.never")
    low, high = found.low or None, found.high
    names = ["miss", "false_alarm", "flag_all", "flag_none"]
    if voice.report.advice.lead in ("precision", "specificity", "fpr"):
        # Put the mistake that this use fears first, so that the reader thinks in multiples, not fractions.
        low, high = (1 / end if end else None for end in (high, low))
        names = ["false_alarm", "miss", "flag_none", "flag_all"]
    if low and high and low < TOO_SMALL_TO_MENTION:
        low = None
    phrases = dict(zip(("worse", "lesser", "above", "below"), map(say.phrase, names), strict=True))
    shape = "between" if low and high else "over" if low else "under" if high else "always"
    if shape == "under" and high and say.numbers.rough(high) == "1":
        shape = "under_one"
    return say(f"advice.break_even.{shape}", low=low, high=high, **phrases)
