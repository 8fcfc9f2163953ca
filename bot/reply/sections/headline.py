"""The decision that a reply about one model opens with. The first rule that applies gives it."""

from collections.abc import Callable

from bot.reply.report_words import ReportWords
from bot.reply.sections import classes, decisions, findings, outputs, scores
from metrics.advice import at_worst
from metrics.advice.findings import BROKEN
from metrics.advice.rules import HALF
from metrics.measures.definitions import is_a_share, is_percentage
from metrics.records import Struct
from metrics.results.advice import Finding

TOO_WIDE_TO_HEADLINE = 0.3  # of an interval: a title with one figure would then sound surer than it is
SPOKEN_WHOLES = (2, 3, 4, 5, 10)  # as in "2 in 3"
NEAR_ENOUGH = 0.02
WORTH_A_DECIMAL = 0.1  # a share under this


class Headline(Struct, frozen=True):
    title: str
    fact: str = ""
    finding: Finding | None = None  # one that is said here, and so is not listed again
    stands_alone: bool = False  # whether the title is true and clear if the fact has no room
    step: str = ""  # what to do next, if the title and the fact do not say


def of_model(wording: ReportWords) -> Headline:
    return next(found for rule in _RULES if (found := rule(wording)))


def _finding(wording: ReportWords, *codes: str) -> Finding | None:
    return next((each for each in findings.listed(wording) if each.code in codes), None)


def _unusable(wording: ReportWords) -> Headline | None:
    found = _finding(wording, "one_class", "target_unreachable", *BROKEN)
    if found is None:
        return None
    return Headline(wording.say(f"headlines.unusable.{found.code}"), findings.text(wording, found), found)


def _undefined(wording: ReportWords) -> Headline | None:
    model, say, key = wording.model, wording.say, _key(wording)
    if (lead := model.in_use(key)).value is not None or model.rates or model.per_class:
        return None
    fact = say("headlines.undefined_because", name=wording.name(key), because=wording.because(lead))
    return Headline(say("headlines.undefined", metric=wording.called(key)), fact)


def _by_cost(wording: ReportWords) -> Headline | None:
    costs = wording.model.costs
    return Headline(wording.say(f"headlines.costs.{costs.cheapest}")) if costs else None


def _unchecked_cut(wording: ReportWords) -> Headline | None:
    cut = wording.model.threshold
    return Headline(wording.say("headlines.unchecked_cut")) if cut and cut.is_tuned and not cut.held_out else None


def _too_few(wording: ReportWords) -> Headline | None:
    found = _finding(wording, "too_few_rows")
    for key in (_key(wording), *([found.values["metric"]] if found else ())):
        if is_percentage(key) and wording.model.to_expect(key).width > TOO_WIDE_TO_HEADLINE:
            said = found if found and found.values["metric"] == key else None
            unit = "subjects" if wording.model.sampling and wording.model.sampling.subjects else "rows"
            return Headline(wording.say(f"headlines.too_few.{unit}"), _doubt(wording, key, said), said)
    return None


def _doubt(wording: ReportWords, key: str, found: Finding | None) -> str:
    say, model = wording.say, wording.model
    estimate = model.to_expect(key)
    low, high = wording.ends(key, estimate)
    if scores.is_counted(wording, model, key) and estimate == model.metrics[key]:
        sentence = say("headlines.doubt.counted", meaning=scores.meaning(wording, model, key), low=low, high=high)
    else:
        shape = "at_rate" if model.at_prevalence else "other"
        sentence = say(f"headlines.doubt.{shape}", metric=wording.called(key), low=low, high=high)
    if found is None:
        return sentence
    more = say(f"findings.more_{found.values['unit']}.{found.values['of']}", count=found.values["more"])
    return f"{sentence} {say('headlines.settle', more=more)}"


def _may_be_chance(wording: ReportWords) -> Headline | None:
    found = _finding(wording, "may_be_chance")
    return Headline(wording.say("headlines.may_be_chance"), findings.text(wording, found), found) if found else None


def _group_gap(wording: ReportWords) -> Headline | None:
    found = _finding(wording, "group_gap")
    if found is None or wording.goal.cut.is_set:
        return None
    worse = next(each for each in wording.model.groups or () if each.name == found.values["worse"])
    title = wording.say("headlines.group_gap", worse=wording.group(worse))
    return Headline(title, findings.text(wording, found), found)


def _agreement(wording: ReportWords) -> Headline | None:
    """Kappa does not say which way a judge errs, so both error rates stand beside it."""
    model, say = wording.model, wording.say
    if not (_key(wording) == "kappa" and wording.goal.lead_is_usual):
        return None
    title = say("agreement.title", value=wording.number("kappa", model.to_expect("kappa").value))
    if model.counts is None:
        return Headline(title, classes.weakest(wording), stands_alone=True)
    misses, flags = (wording.clause(key, wording.number(key, model.to_expect(key).value, 0)) for key in ("fnr", "fpr"))
    return Headline(title, say("agreement.errors", misses=misses, flags=flags))


def _many_classes(wording: ReportWords) -> Headline | None:
    if not wording.model.per_class:
        return None
    if own := outputs.opening(wording):
        return Headline(*own, stands_alone=True)
    if (found := _finding(wording, "accuracy_misleads")) and found.values["accuracy"] <= found.values["baseline"]:
        label = wording.label(wording.model.classes[found.values["largest"]])
        return Headline(wording.say("headlines.under_baseline", label=label), findings.text(wording, found), found)
    is_mostly_wrong = (wording.model.metrics["accuracy"].high or 1) < HALF
    step = wording.say("headlines.step.mostly_wrong") if is_mostly_wrong else _use_it_if(wording)
    return Headline(classes.title(wording), classes.weakest(wording), stands_alone=True, step=step)


def _tuned_cut(wording: ReportWords) -> Headline | None:
    cut = wording.model.threshold
    if not (cut and cut.is_tuned):
        return None
    return Headline(wording.say("headlines.tuned", cut=cut.rounded, claim=_claim(wording, "about")))


def _at_real_rate(wording: ReportWords) -> Headline | None:
    model, say = wording.model, wording.say
    if model.at_prevalence is None:
        return None
    precision = model.in_use("precision")
    lead_is_news = _key(wording) == "precision" or _finding(wording, "lead_weak")
    if not lead_is_news and precision.value and precision.value < HALF + NEAR_ENOUGH:
        title = _mostly_wrong(wording, 1 - precision.value)
    else:
        title = say("headlines.at_rate", prevalence=model.at_prevalence.prevalence, claim=_claim(wording))
    said = _finding(wording, "lead_weak" if _key(wording) == "precision" else "partner_poor")
    is_said = said and said.values["metric"] == "precision"
    step = findings.remedy(wording, "precision") if is_said else ""
    return Headline(title, decisions.people(wording), said if is_said else None, stands_alone=True, step=step)


def _mostly_wrong(wording: ReportWords, wrong: float) -> str:
    for whole in SPOKEN_WHOLES:
        if (part := round(wrong * whole)) < whole and abs(part / whole - wrong) < NEAR_ENOUGH:
            return wording.say("headlines.wrong_flags_ratio", part=part, whole=whole)
    return wording.say("headlines.wrong_flags_share", share=wrong)


def _lead(wording: ReportWords) -> Headline:
    model, say, key = wording.model, wording.say, _key(wording)
    if model.rates:
        return Headline(say("headlines.rates", **dict(model.rates)))
    if weak := _finding(wording, "lead_weak"):
        title = say(f"headlines.weak.{key}", rest=1 - weak.values["value"])
        step = "" if model.recommended else findings.remedy(wording, key)
        return Headline(title, scores.in_counts(wording, "catches"), weak, stands_alone=True, step=step)
    claim, poor = _claim(wording), _finding(wording, "partner_poor")
    if poor:
        only = say("headlines.amount.only", value=wording.number(poor.values["metric"], poor.values["value"], 0))
        claim = say("headlines.but", first=claim, second=wording.clause(poor.values["metric"], only))
    title = claim[0].upper() + claim[1:]
    has_better_cut = model.recommended and model.recommended.action == "move"
    if not has_better_cut and (step := _use_it_if(wording)):
        return Headline(title, finding=poor, step=step)
    fact = scores.in_counts(wording, "catches" if key in ("precision", "specificity") else "mistakes")
    return Headline(title, fact, poor, stands_alone=True)


def _use_it_if(wording: ReportWords) -> str:
    """With no bar, the reader is told what they would have to accept."""
    say, said = wording.say, []
    for each in at_worst.mistakes(wording.model, wording.report.advice):
        share = say.numbers.pct(each.share, 0 if each.share >= WORTH_A_DECIMAL else 1)
        key = each.metric if each.label is None else "of_class"
        said.append(say(f"headlines.mistakes.{key}", share=share, label=wording.label(each.label or "")))
    if not said:
        return ""
    return say(
        "headlines.step.at_worst" if said[1:] else "headlines.step.at_worst_alone", first=said[0], second=said[-1]
    )


def _key(wording: ReportWords) -> str:
    """A target that the user set matters more than the use's usual metric."""
    return next(iter(wording.goal.cut.targets), wording.report.advice.lead)


def _claim(wording: ReportWords, shape: str = "exactly") -> str:
    """What the model does, as a clause. A summary such as F1 says little, so its two halves are given instead."""
    model, key = wording.model, _key(wording)
    keys = [key] if is_a_share(key) or wording.report.advice.basis == "stated" else ["recall", "precision"]
    if any(model.to_expect(each).value is None for each in keys):
        keys = ["accuracy"]
    # Beside a target, a whole percent could round a miss up to a hit.
    values = [wording.number(each, model.to_expect(each).value, int(each in wording.goal.cut.targets)) for each in keys]
    values[0] = wording.say(f"headlines.amount.{shape}", value=values[0])
    first, *rest = map(wording.clause, keys, values)
    return wording.say("headlines.both", first=first, second=rest[0]) if rest else first


_RULES: tuple[Callable[[ReportWords], Headline | None], ...] = (
    _unusable,
    _by_cost,
    _undefined,
    _unchecked_cut,
    _too_few,
    _may_be_chance,
    _group_gap,
    _agreement,
    _many_classes,
    _tuned_cut,
    _at_real_rate,
    _lead,
)
