"""Several models side by side."""

from bot.reply.parts import Grid, Text
from bot.reply.report_words import ReportWords
from metrics import Estimate
from metrics.inference.comparison import Contest
from metrics.inference.intervals import ALPHA
from metrics.measures.definitions import direction, is_percentage
from metrics.report import Comparison, ModelReport


def key_of(wording: ReportWords) -> str:
    return wording.report.advice.compared_on or wording.report.advice.lead


def estimate(wording: ReportWords, model: ModelReport) -> Estimate:
    """A model's result on whatever the models are ranked by."""
    return Contest(wording.report.models, key_of(wording), wording.request.cost, wording.request.prevalence).estimate(
        model
    )


def verdict(wording: ReportWords) -> Text:
    say, key, (first, *others) = wording.say, key_of(wording), wording.report.ranked
    rivals = [model for model in others if model.name not in wording.report.advice.set_aside]
    names = {"first": first.name, "metric": wording.called(key)}
    if not rivals:
        return Text(f"{say('reply.compare.sounder', **names)} {_why(wording)}")
    beaten = [model for model in rivals if _against_first(wording, model).winner == first.name]
    measurable = [model for model in rivals if estimate(wording, model).value is not None] or rivals
    rival = next((model for model in measurable if model not in beaten), measurable[0])
    pair, lead = _against_first(wording, rival), _lead_over(wording, rival)
    if lead.value is None:
        sentences = [
            say(
                "reply.compare.undefined", second=rival.name, because=wording.because(estimate(wording, rival)), **names
            )
        ]
    else:
        gap, span = _gap(wording, lead)
        outcome = "wins" if pair.winner else "unsure" if lead.value else "level"
        gap = say("reply.compare.points", gap=gap) if is_percentage(key) else gap
        sentences = [say(f"reply.compare.{outcome}", second=rival.name, gap=gap, range=span, **names)]
        if bool(pair.winner) != ((lead.low or 0) > 0):
            held_back = not pair.winner and (pair.p or 0) < ALPHA
            sentences.append(say("reply.compare.many" if held_back else "reply.compare.borderline"))
        if beaten and not pair.winner:
            sentences.append(say("reply.compare.beats", names=[model.name for model in beaten]))
    return Text(" ".join([*sentences, _why(wording)]))


def table(wording: ReportWords) -> Grid:
    say, advice, key, models = wording.say, wording.report.advice, key_of(wording), wording.report.ranked
    beside = [advice.lead, advice.partner] if key != "roc_auc" else ["average_precision"]
    beside += ["roc_auc"] if wording.model.counts else ["accuracy", "macro_f1"]
    keys = [k for k in dict.fromkeys(beside) if k and k != key and all(k in model.metrics for model in models)][:2]
    columns = {
        say("reply.column.model"): [wording.label(model.name) for model in models],
        wording.name(key): [wording.with_interval(key, estimate(wording, model)) for model in models],
        **{wording.name(k): [wording.number(k, model.in_use(k).value) for model in models] for k in keys},
    }
    if len(models) > 2:
        leads = [_lead_over(wording, model) for model in models[1:]]
        gaps = ["–" if lead.value is None else "{} ({})".format(*_gap(wording, lead)) for lead in leads]
        columns[say("reply.column.gap")] = ["–", *gaps]
    elif wording.model.counts and key != "roc_auc":
        for name, cell in (("misses", "fn"), ("alarms", "fp")):
            columns[say(f"reply.column.{name}")] = [say.numbers.plain(getattr(model.counts, cell)) for model in models]
    return Grid(list(columns), list(zip(*columns.values(), strict=True)))


def method(wording: ReportWords) -> str:
    tested = [each for each in wording.report.comparisons if each.p is not None and each.metric == key_of(wording)]
    return (
        wording.say("reply.compare.paired" if all(each.paired for each in tested) else "reply.compare.unpaired")
        if tested
        else ""
    )


def _why(wording: ReportWords) -> str:
    key = key_of(wording)
    if key == wording.report.advice.lead:
        return wording.why_it_leads()
    return wording.say(f"reply.basis.{key if key in ('cost', 'roc_auc') else 'target'}", metric=wording.called(key))


def _against_first(wording: ReportWords, model: ModelReport) -> Comparison:
    pair = {wording.model.name, model.name}
    return next(each for each in wording.report.comparisons if {each.a, each.b} == pair)


def _lead_over(wording: ReportWords, model: ModelReport) -> Estimate:
    """How far the first model is ahead, so that a positive number is always in its favour."""
    pair = _against_first(wording, model)
    if pair.difference is None or pair.low is None or pair.high is None:
        return Estimate()
    sign = direction(pair.metric) * (1 if pair.a == wording.model.name else -1)
    low, high = sorted((sign * pair.low, sign * pair.high))
    return Estimate(value=sign * pair.difference, low=low, high=high)


def _gap(wording: ReportWords, lead: Estimate) -> tuple[str, str]:
    numbers = wording.say.numbers
    write = numbers.points if is_percentage(key_of(wording)) else numbers.rough
    value, low, high = (write(number or 0.0) for number in (lead.value, lead.low, lead.high))
    return value, wording.say("reply.range", low=low, high=high)
