"""The real base rate, costs and break-even, in words."""

import math
from collections.abc import Callable

from bot.reply.parts import Part, Text
from bot.reply.report_words import ReportWords

WORTH_A_DECIMAL = 2  # from here up, "1 miss for 4 false alarms" is near enough to 4.3


def people(wording: ReportWords) -> str:
    """What happens to a round number of cases at the real base rate."""
    if (real := wording.model.at_prevalence) is None:
        return ""
    cells = real.counts.cells
    counts = {"cases": cells.total, "flagged": cells.flagged, "fp": cells.fp, "fn": cells.fn}
    return wording.say("advice.prevalence.people", **counts)


def prevalence(wording: ReportWords) -> list[Part]:
    model, say = wording.model, wording.say
    if (real := model.at_prevalence) is None:
        return []
    sentences = []
    if (share := model.share_positive) is not None:
        own = wording.figures({key: model.metrics[key].value for key in ("precision", "accuracy", "f1")})
        sample = "sample_weighted" if model.is_weighted else "sample"
        sentences.append(say(f"advice.prevalence.{sample}", share=share, figures=own))
    for key in ("precision", "npv"):
        if (found := model.to_expect(key)).value is not None:
            value = wording.with_interval(key, found)
            sentences.append(say(f"advice.prevalence.{key}", prevalence=real.prevalence, value=value))
    return [Text(" ".join(sentences))]


def costs(wording: ReportWords, *, conclude: bool) -> list[Part]:
    """A tuned cut is costed on rows that did not choose it."""
    model, say = wording.model, wording.say
    if (found := model.costs) is None:
        return []
    total = say.numbers.plain(found.model if found.held_out is None else found.held_out)
    if found.cheapest == "cannot_tell" and found.low is not None and found.high is not None:
        total = say("advice.costs.with_range", total=total, low=found.low, high=found.high)
    shape = "at_rate" if model.at_prevalence else "weighted" if model.is_weighted else "totals"
    totals = {"model": total, "everyone": found.flag_everyone, "nobody": found.flag_nobody}
    sentences = [say(f"advice.costs.{shape}", cases=found.cases, **totals)]
    if conclude:
        sentences.append(f"{say(f'headlines.costs.{found.cheapest}')}.")
    return [Text(" ".join(sentences))]


def prices(wording: ReportWords) -> str:
    cost = wording.goal.cost
    return wording.say("advice.costs.prices", miss_cost=cost[0], alarm_cost=cost[1]) if cost else ""


def break_even(wording: ReportWords) -> list[Part]:
    found, say = wording.model.break_even, wording.say
    if found is None:
        return []
    if not found.sure:
        return [Text(say("advice.break_even.unsure"))]
    if not found.exists:
        return [Text(say("advice.break_even.never", scope=_scope(wording)))]
    low, high = found.sure_low, found.sure_high
    if low and high and (low >= 1 or high <= 1):
        subject, ends = ("miss", (low, high)) if low >= 1 else ("alarm", (1 / high, 1 / low))
        least, most = _whole(ends[0], math.ceil), _whole(ends[1], math.floor)
        least, most = (least, most) if least < most else ends
        limits = [say(f"advice.break_even.{subject}_between", least=least, most=most)]
    else:
        limits = [_limit(wording, end, is_floor=is_floor) for end, is_floor in ((low, True), (high, False)) if end]
    shape = ("always", "one_limit", "two_limits")[len(limits)]
    return [Text(say(f"advice.break_even.{shape}", scope=_scope(wording), **dict(zip("ab", limits, strict=False))))]


def _limit(wording: ReportWords, ratio: float, *, is_floor: bool) -> str:
    """One end of the range of a miss's cost in false alarms, turned round if that avoids a fraction."""
    subject, times, is_floor = ("miss", ratio, is_floor) if ratio >= 1 else ("alarm", 1 / ratio, not is_floor)
    times = _whole(times, math.ceil if is_floor else math.floor)
    return wording.say(f"advice.break_even.{subject}_{'over' if is_floor else 'under'}", times=times)


def _whole(times: float, inwards: Callable[[float], int]) -> float:
    """Rounded towards the inside of the range, so that the sentence stays true."""
    return inwards(times) if times >= WORTH_A_DECIMAL else inwards(times * 10) / 10


def _scope(wording: ReportWords) -> str:
    """What these figures depend on most."""
    if wording.goal.prevalence:
        return wording.say("advice.scope.real", prevalence=wording.goal.prevalence)
    if wording.goal.confirm_positives:
        return wording.say("advice.scope.sample")
    return wording.say("advice.scope.cut" if wording.model.threshold else "advice.scope.numbers")
