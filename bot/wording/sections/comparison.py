"""Several models side by side."""

from bot.reply import Grid, Text
from bot.wording.sections.voice import Voice
from metrics import Estimate
from metrics.comparison import Contest
from metrics.definitions import direction, is_percentage
from metrics.intervals import ALPHA
from metrics.report import Comparison, ModelReport


def key_of(voice: Voice) -> str:
    return voice.report.advice.compared_on or voice.report.advice.lead


def estimate(voice: Voice, model: ModelReport) -> Estimate:
    """A model's result on whatever the models are ranked by."""
    return Contest(voice.report.models, key_of(voice), voice.request.cost, voice.request.prevalence).estimate(model)


def verdict(voice: Voice) -> Text:
    say, key, (first, *others) = voice.say, key_of(voice), voice.report.ranked
    rivals = [model for model in others if model.name not in voice.report.advice.set_aside]
    names = {"first": first.name, "metric": voice.called(key)}
    if not rivals:
        return Text(f"{say('reply.compare.sounder', **names)} {_why(voice)}")
    beaten = [model for model in rivals if _against_first(voice, model).winner == first.name]
    measurable = [model for model in rivals if estimate(voice, model).value is not None] or rivals
    rival = next((model for model in measurable if model not in beaten), measurable[0])
    pair, lead = _against_first(voice, rival), _lead_over(voice, rival)
    if lead.value is None:
        sentences = [
            say("reply.compare.undefined", second=rival.name, because=voice.because(estimate(voice, rival)), **names)
        ]
    else:
        gap, span = _gap(voice, lead)
        outcome = "wins" if pair.winner else "unsure" if lead.value else "level"
        gap = say("reply.compare.points", gap=gap) if is_percentage(key) else gap
        sentences = [say(f"reply.compare.{outcome}", second=rival.name, gap=gap, range=span, **names)]
        if bool(pair.winner) != ((lead.low or 0) > 0):
            held_back = not pair.winner and (pair.p or 0) < ALPHA
            sentences.append(say("reply.compare.many" if held_back else "reply.compare.borderline"))
        if beaten and not pair.winner:
            sentences.append(say("reply.compare.beats", names=[model.name for model in beaten]))
    return Text(" ".join([*sentences, _why(voice)]))


def table(voice: Voice) -> Grid:
    say, advice, key, models = voice.say, voice.report.advice, key_of(voice), voice.report.ranked
    beside = [advice.lead, advice.partner] if key != "roc_auc" else ["average_precision"]
    beside += ["roc_auc"] if voice.model.counts else ["accuracy", "macro_f1"]
    keys = [k for k in dict.fromkeys(beside) if k and k != key and all(k in model.metrics for model in models)][:2]
    columns = {
        say("reply.column.model"): [voice.label(model.name) for model in models],
        voice.name(key): [voice.with_interval(key, estimate(voice, model)) for model in models],
        **{voice.name(k): [voice.number(k, model.in_use(k).value) for model in models] for k in keys},
    }
    if len(models) > 2:
        leads = [_lead_over(voice, model) for model in models[1:]]
        gaps = ["–" if lead.value is None else "{} ({})".format(*_gap(voice, lead)) for lead in leads]
        columns[say("reply.column.gap")] = ["–", *gaps]
    elif voice.model.counts and key != "roc_auc":
        for name, cell in (("misses", "fn"), ("alarms", "fp")):
            columns[say(f"reply.column.{name}")] = [say.numbers.plain(getattr(model.counts, cell)) for model in models]
    return Grid(list(columns), list(zip(*columns.values(), strict=True)))


def method(voice: Voice) -> str:
    tested = [each for each in voice.report.comparisons if each.p is not None and each.metric == key_of(voice)]
    return (
        voice.say("reply.compare.paired" if all(each.paired for each in tested) else "reply.compare.unpaired")
        if tested
        else ""
    )


def _why(voice: Voice) -> str:
    key = key_of(voice)
    if key == voice.report.advice.lead:
        return voice.why_it_leads()
    return voice.say(f"reply.basis.{key if key in ('cost', 'roc_auc') else 'target'}", metric=voice.called(key))


def _against_first(voice: Voice, model: ModelReport) -> Comparison:
    pair = {voice.model.name, model.name}
    return next(each for each in voice.report.comparisons if {each.a, each.b} == pair)


def _lead_over(voice: Voice, model: ModelReport) -> Estimate:
    """How far the first model is ahead, so that a positive number is always in its favour."""
    pair = _against_first(voice, model)
    if pair.difference is None or pair.low is None or pair.high is None:
        return Estimate()
    sign = direction(pair.metric) * (1 if pair.a == voice.model.name else -1)
    low, high = sorted((sign * pair.low, sign * pair.high))
    return Estimate(value=sign * pair.difference, low=low, high=high)


def _gap(voice: Voice, lead: Estimate) -> tuple[str, str]:
    numbers = voice.say.numbers
    write = numbers.points if is_percentage(key_of(voice)) else numbers.rough
    value, low, high = (write(number or 0.0) for number in (lead.value, lead.low, lead.high))
    return value, voice.say("reply.range", low=low, high=high)
