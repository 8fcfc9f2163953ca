"""Several models side by side."""

from bot.reply.parts import Grid, Part, Text
from bot.reply.report_words import ReportWords
from bot.reply.sections import sampling
from metrics import Estimate
from metrics.inference.intervals import ALPHA
from metrics.measures.definitions import is_percentage
from metrics.report import Comparison, ModelReport


def key_of(wording: ReportWords) -> str:
    return wording.report.advice.compared_on or wording.report.advice.lead


def estimate(wording: ReportWords, model: ModelReport) -> Estimate:
    """A model's result on whatever the models are ranked by."""
    return (wording.report.advice.standings or {})[model.name]


def verdict(wording: ReportWords) -> Text:
    say, key, (first, *others) = wording.say, key_of(wording), wording.report.ranked
    rivals = [model for model in others if model.name not in wording.report.advice.set_aside]
    if not rivals:
        return Text(f"{say('reply.compare.sounder', first=first.name, metric=wording.called(key))} {_why(wording)}")
    beaten = [model for model in rivals if _against_first(wording, model).winner == first.name]
    measurable = [model for model in rivals if estimate(wording, model).value is not None] or rivals
    rival = next((model for model in measurable if model not in beaten), measurable[0])
    sentences = _against(wording, rival)
    if beaten and rival not in beaten:
        sentences.append(say("reply.compare.beats", names=[model.name for model in beaten]))
    return Text(" ".join([*sentences, _why(wording)]))


def _against(wording: ReportWords, rival: ModelReport) -> list[str]:
    say, key = wording.say, key_of(wording)
    pair, lead = _against_first(wording, rival), _lead_over(wording, rival)
    names = {"first": wording.model.name, "second": rival.name, "metric": wording.called(key)}
    if lead.value is None:
        shape = "undefined_on_shared" if _share_only_some(wording, pair) else "undefined"
        names["second"] = pair.undefined_for or rival.name
        return [say(f"reply.compare.{shape}", because=wording.because(lead), **names)]
    if lead.value < 0:  # each pair has its own rows, so three models can each be ahead of the next
        return [say("reply.compare.no_order", **names)]
    if lead.low is None:
        return [say("reply.compare.no_interval", gap=wording.gap(key, lead.value), **names)]
    outcome = "wins" if pair.winner else "unsure" if lead.value else "level"
    gap, span = wording.gap(key, lead.value), _gap(wording, lead)[1]
    sentences = [say(f"reply.compare.{outcome}", gap=gap, range=span, **names)]
    if _share_only_some(wording, pair):
        sentences.append(say("reply.compare.on_shared", rows=pair.rows))
    if bool(pair.winner) != (lead.low > 0):
        held_back = not pair.winner and (pair.p or 0) < ALPHA
        sentences.append(say("reply.compare.many" if held_back else "reply.compare.borderline"))
    return sentences


def notes(wording: ReportWords) -> list[Part]:
    """What the table's figures rest on. With everything shown, each model says that for itself."""
    models = wording.report.ranked
    found: list[Part] = []
    if any(_share_only_some(wording, pair) for pair in wording.report.comparisons):
        found.append(Text(wording.say("reply.compare.own_rows")))
    return found if wording.everything else found + sampling.notes(wording, *models)


def _share_only_some(wording: ReportWords, pair: Comparison) -> bool:
    own_rows = {model.rows for model in wording.report.models if model.name in (pair.a, pair.b)}
    return pair.rows is not None and own_rows != {pair.rows}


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
    are_alike = len({model.rows for model in models}) == 1
    if not are_alike or any(_share_only_some(wording, pair) for pair in wording.report.comparisons):
        columns[say("reply.column.rows")] = [say.numbers.plain(model.rows) for model in models]
    if len(models) > 2:
        leads = [_lead_over(wording, model) for model in models[1:]]
        gaps = ["–" if lead.low is None else "{} ({})".format(*_gap(wording, lead)) for lead in leads]
        columns[say("reply.column.gap")] = ["–", *gaps]
    elif wording.model.counts and key != "roc_auc":
        for name, cell in (("misses", "fn"), ("alarms", "fp")):
            columns[say(f"reply.column.{name}")] = [
                wording.amount(model, getattr(model.counts, cell)) for model in models
            ]
    return Grid(list(columns), list(zip(*columns.values(), strict=True)))


def method(wording: ReportWords) -> str:
    tested = [each for each in wording.report.comparisons if each.p is not None and each.metric == key_of(wording)]
    ways = {each.paired_by for each in tested}
    if not ways:
        return ""
    way = {"rows": "paired", "folds": "by_fold", None: "unpaired"}[ways.pop()] if len(ways) == 1 else "mixed"
    return wording.say(f"reply.compare.{way}")


def _why(wording: ReportWords) -> str:
    key = key_of(wording)
    if key == wording.report.advice.lead:
        return wording.why_it_leads()
    return wording.say(f"reply.basis.{key if key in ('cost', 'roc_auc') else 'target'}", metric=wording.called(key))


def _against_first(wording: ReportWords, model: ModelReport) -> Comparison:
    pair = {wording.model.name, model.name}
    return next(each for each in wording.report.comparisons if {each.a, each.b} == pair)


def _lead_over(wording: ReportWords, model: ModelReport) -> Estimate:
    return _against_first(wording, model).lead_of(wording.model.name)


def _gap(wording: ReportWords, lead: Estimate) -> tuple[str, str]:
    numbers = wording.say.numbers
    write = numbers.points if is_percentage(key_of(wording)) else numbers.rough
    value, low, high = (write(number or 0.0) for number in (lead.value, lead.low, lead.high))
    return value, wording.say("reply.range", low=low, high=high)
