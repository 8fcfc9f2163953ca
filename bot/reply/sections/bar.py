"""Whether the user's own bar is met, and the questions that ask for one."""

from bot.reply.parts import BarQuestion
from bot.reply.report_words import ReportWords
from bot.reply.sections import findings
from bot.reply.sections.headline import Headline
from metrics import Estimate
from metrics.measures.definitions import direction, is_percentage
from metrics.results.verdict import Check, Verdict


def headline(wording: ReportWords, verdict: Verdict) -> Headline:
    name = verdict.model or verdict.checks[0].model
    own = [check for check in verdict.checks if check.model == name]
    deciding = next((check for check in own if check.outcome == verdict.outcome), own[0])
    title = _with_its_terms(wording, _title(wording, verdict, deciding, len(own)), deciding)
    of_model = wording.about(name)
    fact = _fact(of_model, deciding)
    sentences = [fact if deciding.baseline else wording.about_model(name, fact)]
    sentences += [_in_brief(of_model, check) for check in own if check is not deciding]
    return Headline(title, " ".join([*sentences, *_changed(of_model, own)]), step=_remedy(wording, own))


def _with_its_terms(wording: ReportWords, title: str, check: Check) -> str:
    """A verdict may hold only of recent rows, or only at a new cut."""
    if check.since:
        return wording.say("headlines.bar.since", title=title, at=wording.label(check.since))
    cut = wording.named(check.model).threshold
    if check.outcome == "passes" and cut and cut.is_tuned and not wording.report.advice.tasks:
        return wording.say("headlines.bar.at_cut", title=title, cut=cut.rounded)
    return title


def _changed(wording: ReportWords, checks: list[Check]) -> list[str]:
    """Why the figures of the verdict are not those of the scores below it."""
    since = next((check.since for check in checks if check.since and check.value is not None), None)
    return [wording.say("headlines.bar.changed", at=wording.label(since))] if since else []


def _remedy(wording: ReportWords, checks: list[Check]) -> str:
    """Flagging more or fewer mends one bar at the price of another, so it is advised only where there is one."""
    check, *others = checks
    is_alone = not others and len(wording.report.models) == 1
    if not is_alone or check.outcome != "fails" or wording.is_broken or wording.model.recommended:
        return ""
    return findings.remedy(wording, check.metric)


def outcomes(wording: ReportWords, names: list[str]) -> list[str]:
    """A cell of a table for each model or task. A baseline has no outcome of its own."""
    by_name = wording.report.verdict.models if wording.report.verdict else {}
    return [wording.say(f"headlines.bar.cell.{by_name[name]}") if name in by_name else "–" for name in names]


def questions(wording: ReportWords) -> list[BarQuestion]:
    """The bar is asked for on shares that a person can picture, so F1 gives way to its two halves."""
    say, advice, models = wording.say, wording.report.advice, wording.report.models
    if wording.report.verdict:
        return []
    keys = [key for key in (advice.lead, advice.partner) if key in say.entry("headlines.ask")]
    if advice.lead not in keys:
        keys = [*(keys if models[0].per_class else ()), "recall", "precision", "specificity", "accuracy"]
    usable = [key for key in keys if key and all(model.in_use(key).value is not None for model in models)]
    return [BarQuestion(key, say(f"headlines.ask.{key}")) for key in usable[:2]]


def _title(wording: ReportWords, verdict: Verdict, check: Check, checks: int) -> str:
    say, outcome, name = wording.say, verdict.outcome, wording.label(check.model)
    if outcome == "passes" and wording.is_broken and check.model == wording.model.name:
        return say("headlines.bar.passes_but_broken")
    if check.baseline:
        return say(f"headlines.bar.baseline.{outcome}", name=name, baseline=wording.label(check.baseline))
    if len(wording.report.models) > 1:
        return say(f"headlines.bar.{'tasks' if wording.report.advice.tasks else 'models'}.{outcome}", name=name)
    if outcome == "passes" and checks > 1:
        return say("headlines.bar.passes_all")
    target = _target(wording, check)
    if outcome == "fails":
        claim = wording.clause(check.metric, wording.number(check.metric, check.value))
        return say("headlines.bar.one.fails", claim=claim, bar=_bound(wording, check, target))
    return say(f"headlines.bar.one.{outcome}", claim=wording.clause(check.metric, _bound(wording, check, target)))


def _fact(wording: ReportWords, check: Check) -> str:
    say, key = wording.say, check.metric
    if check.reason == "changed":
        return say("headlines.bar.fact.changed", metric=wording.called(key), at=wording.label(check.since or ""))
    if check.unanswered:
        return say("headlines.bar.unanswered", share=check.unanswered)
    if check.value is None:
        return say("headlines.bar.fact.undefined", name=wording.name(key))
    if check.low is None:
        shape = "not_held_out" if check.reason == "not_held_out" else "no_bounds"
        return say(f"headlines.bar.fact.{shape}", name=wording.name(key), value=wording.number(key, check.value))
    sentences = [_against_baseline(wording, check) if check.baseline else _against_bar(wording, check)]
    if check.more_cases:
        more = say(f"headlines.bar.more.{check.cases_of}", count=check.more_cases)
        sentences.append(say("headlines.bar.settle", more=more))
    elif check.outcome == "cannot_tell":
        sentences.append(say("headlines.bar.too_close"))
    return " ".join(sentences)


def _against_bar(wording: ReportWords, check: Check) -> str:
    say, key = wording.say, check.metric
    low, high = (wording.number(key, end) for end in (check.low, check.high))
    is_floor = (check.outcome == "passes") == (direction(key) > 0)
    shape = "between" if check.outcome == "cannot_tell" else "floor" if is_floor else "ceiling"
    if check.high is None:  # a likelihood ratio can have no upper bound
        shape = "floor"
    value = wording.number(key, check.value)
    if check.held_out:
        value = say("headlines.bar.held_out", value=value)
    return say(f"headlines.bar.fact.{shape}", name=wording.name(key), value=value, low=low, high=high)


def _against_baseline(wording: ReportWords, check: Check) -> str:
    lead = Estimate(value=check.value, low=check.low, high=check.high)
    return wording.say(
        "headlines.bar.fact.behind" if (check.value or 0) < 0 else "headlines.bar.fact.ahead",
        metric=wording.called(check.metric),
        gap=wording.gap(check.metric, abs(check.value or 0)),
        range=wording.gap_range(check.metric, lead),
        margin=wording.gap(check.metric, abs(check.target)),
    )


def _in_brief(wording: ReportWords, check: Check) -> str:
    say, name = wording.say, wording.name(check.metric)
    if check.baseline:
        baseline, margin = wording.label(check.baseline), wording.gap(check.metric, abs(check.target))
        return say(f"headlines.bar.brief.baseline.{check.outcome}", name=name, baseline=baseline, margin=margin)
    return say(f"headlines.bar.brief.{check.outcome}", name=name, bar=_target(wording, check))


def _target(wording: ReportWords, check: Check) -> str:
    numbers = wording.say.numbers
    return numbers.rate(check.target) if is_percentage(check.metric) else numbers.exact(check.target)


def _bound(wording: ReportWords, check: Check, target: str) -> str:
    return wording.say(f"headlines.amount.{'at_least' if direction(check.metric) > 0 else 'at_most'}", value=target)
