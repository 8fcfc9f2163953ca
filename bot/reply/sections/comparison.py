"""Several models side by side."""

from bot.reply.parts import Grid, Part, Text, note
from bot.reply.report_words import ReportWords
from bot.reply.screen import Need, Piece, Spare
from bot.reply.sections import bar, classes, cuts, sampling, scores
from bot.reply.sections.headline import Headline
from metrics import Estimate
from metrics.inference.intervals import ALPHA
from metrics.report import ModelReport
from metrics.results.comparison import Comparison

MODELS_ON_A_SCREEN = 6
MANY_TIMES = 2  # a trade is told as a multiple from here up


def key_of(wording: ReportWords) -> str:
    return wording.report.advice.compared_on or wording.report.advice.lead


def estimate(wording: ReportWords, model: ModelReport) -> Estimate:
    """A model's result on whatever the models are ranked by."""
    return (wording.report.advice.standings or {})[model.name]


def headline(wording: ReportWords) -> Headline:
    say, (first, *others) = wording.say, wording.report.ranked
    names = {"first": wording.label(first.name), "metric": wording.called(key_of(wording))}
    rivals = [model for model in others if model.name not in wording.report.advice.set_aside]
    if not rivals:
        return Headline(say("headlines.compare.no_winner", **names), say("reply.compare.sounder", **names))
    beaten = [model for model in rivals if _against_first(wording, model).winner == first.name]
    measurable = [model for model in rivals if estimate(wording, model).value is not None] or rivals
    rival = next((model for model in measurable if model not in beaten), measurable[0])
    sentences = [*_against(wording, rival), *_trade(wording, rival)]
    if rival in beaten:
        title = _win(wording, rival, is_outright=len(rivals) == len(others))
        return Headline(title, " ".join(sentences), step=_how_to_choose(wording, rival))
    if beaten:
        sentences.append(say("reply.compare.beats", first=first.name, names=[model.name for model in beaten]))
    title = "unsure" if len(others) == 1 else "unsure_of_many"
    return Headline(say(f"headlines.compare.{title}"), " ".join(sentences), step=say("headlines.step.unsure"))


def _win(wording: ReportWords, rival: ModelReport, *, is_outright: bool) -> str:
    """It says "use" only of a model that works, and that gives up nothing for its lead."""
    say, first, key, pair = wording.say, wording.model, key_of(wording), _against_first(wording, rival)
    names = {"first": wording.label(first.name), "metric": wording.called(key)}
    if pair.trade:
        return say(f"headlines.compare.trade_{pair.trade.metric}", **names)
    if wording.is_broken or not is_outright:
        return say("headlines.compare.leads", **names)
    if (better := first.recommended) and better.action == "move" and wording.findings("lead_weak"):
        return say("headlines.compare.at_another_cut", cut=better.threshold, **names)
    if first.counts and rival.counts and key == "recall" and _can_be_counted(wording, pair):
        return say("headlines.compare.catches_more", count=first.counts.tp - rival.counts.tp, **names)
    return say("headlines.compare.cheaper" if key == "cost" else "headlines.compare.better", **names)


def _how_to_choose(wording: ReportWords, rival: ModelReport) -> str:
    """Costs would settle a trade between the two kinds of mistake."""
    return wording.say("headlines.step.trade") if _against_first(wording, rival).trade and not wording.goal.cost else ""


def _can_be_counted(wording: ReportWords, pair: Comparison) -> bool:
    """Whether the counts of two models differ by just what was tested."""
    is_plain = not (_is_tuned(wording) or wording.model.sampling or wording.goal.prevalence)
    return is_plain and pair.paired_by == "rows" and not _share_only_some(wording, pair)


def _trade(wording: ReportWords, rival: ModelReport) -> list[str]:
    if (trade := _against_first(wording, rival).trade) is None:
        return []
    shape = f"{trade.metric}_times" if (trade.times or 0) >= MANY_TIMES else trade.metric
    return [wording.say(f"reply.trade.{shape}", **dict(trade))]


def said_second(wording: ReportWords, top: Headline) -> list[Piece]:
    """Which model is better, where a bar or a trend has the headline."""
    if (own := headline(wording)) == top:
        return []
    trades = [Text(text) for text in _trade(wording, wording.report.ranked[1])]
    return [*trades] if wording.goal.baseline else [Spare(Need.FACT, [Text(own.fact)], trades)]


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
    sentences = [_gap(wording, pair, lead, names)]
    if _share_only_some(wording, pair):
        sentences.append(say("reply.compare.on_shared", rows=pair.rows))
    if bool(pair.winner) != (lead.low > 0):  # the test and the interval disagree
        held_back = not pair.winner and (pair.p or 0) < ALPHA and len(wording.report.models) > 2
        sentences.append(say("reply.compare.many" if held_back else "reply.compare.borderline"))
    return sentences


def _gap(wording: ReportWords, pair: Comparison, lead: Estimate, names: dict[str, str]) -> str:
    assert lead.value is not None
    say, key = wording.say, key_of(wording)
    outcome = "wins" if pair.winner else "unsure" if lead.value else "level"
    span = wording.gap_range(key, lead)
    if outcome == "unsure" and lead.high is not None and lead.low is not None and lead.low < 0:
        span = say("reply.compare.either_way", behind=wording.gap(key, -lead.low), ahead=wording.gap(key, lead.high))
    return say(f"reply.compare.{outcome}", gap=wording.gap(key, lead.value), range=span, **names)


def notes(wording: ReportWords) -> list[Part]:
    """What the table's figures rest on. With everything shown, each model says that for itself."""
    prevalence = wording.goal.prevalence
    due = {
        "own_rows": _have_own_rows(wording),
        "held_out": any(map(scores.is_held_out, wording.report.models)),
        "at_rate": prevalence,
    }
    found = note(wording.those_due("reply.compare", due, prevalence=prevalence))
    return found if wording.everything else found + sampling.notes(wording, *wording.report.ranked)


def first_in_brief(wording: ReportWords) -> list[Piece]:
    """The matrix of the model that ranks first, and its scores if the table had no room for them."""
    first, say = wording.model, wording.say
    cut, name = first.threshold, wording.label(first.name)
    matrix = [*scores.matrix(wording, first, narrow=True), *classes.matrix(wording, first)]
    pieces: list[Piece] = [*matrix, *(scores.measures(wording, first) if len(wording.report.models) > 2 else ())]
    if not pieces:
        return []
    if cut and cut.rule != "default":
        name = say("reply.compare.at_cut", name=name, cut=cut.rounded)
    if cut and cut.is_tuned and (promise := cuts.promise(wording, cut)):
        pieces.append(Text(promise))
    if first.per_class and len(wording.report.models) == 2:
        return [Spare(Need.FACT, [Text(name, "heading"), *matrix])]
    return [Text(name, "heading"), *pieces]


def table(wording: ReportWords) -> list[Piece]:
    """Two models get a column each, and more get a row each, so that either fits a phone."""
    models = wording.report.ranked
    if len(models) == 2:
        lines = _lines(wording, models, scores.keys(wording, wording.model), with_interval=False)
        (corner, names), *rows = lines.items()
        return [Grid([corner, *names], [[name, *cells] for name, cells in rows])]
    shown = models if wording.everything else models[:MODELS_ON_A_SCREEN]
    beside = [*wording.goal.require, wording.report.advice.lead, wording.report.advice.partner, "accuracy", "macro_f1"]
    others = [key for key in beside if key and key != key_of(wording)]
    columns = _lines(wording, shown, others[:1], with_interval=True)
    if wording.everything:
        gaps = [wording.gap_range(key_of(wording), _lead_over(wording, model)) for model in shown[1:]]
        columns[wording.say("reply.column.gap")] = ["–", *gaps]
    pieces: list[Piece] = [Grid.of_columns(columns)]
    if len(shown) < len(models):
        pieces.append(Text(wording.say("reply.compare.cut_short", shown=len(shown), models=len(models)), "note"))
    return pieces


def _lines(
    wording: ReportWords, models: list[ModelReport], keys: list[str], *, with_interval: bool
) -> dict[str, list[str]]:
    """Each line's name, and its cell for each model."""
    say, key = wording.say, key_of(wording)
    standings = [estimate(wording, model) for model in models]
    lines = {
        say("reply.column.model"): [wording.label(model.name) for model in models],
        wording.name(key): [
            wording.with_interval(key, each) if with_interval else wording.number(key, each.value) for each in standings
        ],
    }
    for other in keys:
        if other != key and all(other in model.metrics for model in models):
            lines[wording.name(other)] = [wording.number(other, model.to_expect(other).value) for model in models]
    if len({model.rows for model in models}) > 1 or _have_own_rows(wording):
        lines[say("reply.column.rows")] = [say.numbers.plain(model.rows) for model in models]
    if wording.report.verdict:
        lines[say("reply.column.bar")] = bar.outcomes(wording, [model.name for model in models])
    return lines


def method(wording: ReportWords) -> str:
    """Row by row is what a reader expects, so it is said only on request."""
    tested = [each for each in wording.report.comparisons if each.p is not None and each.metric == key_of(wording)]
    ways = {each.paired_by for each in tested}
    if not ways or (ways == {"rows"} and not wording.everything):
        return ""
    way = {"rows": "paired", "folds": "by_fold", None: "unpaired"}[ways.pop()] if len(ways) == 1 else "mixed"
    return wording.say(f"reply.method{'' if wording.everything else '_in_brief'}.{way}")


def why(wording: ReportWords) -> str:
    key = key_of(wording)
    if key == wording.report.advice.lead:
        return wording.why_it_leads()
    return wording.say(f"reply.basis.{key if key in ('cost', 'roc_auc') else 'target'}", metric=wording.called(key))


def _is_tuned(wording: ReportWords) -> bool:
    return any(model.threshold and model.threshold.is_tuned for model in wording.report.models)


def _have_own_rows(wording: ReportWords) -> bool:
    return any(_share_only_some(wording, pair) for pair in wording.report.comparisons)


def _share_only_some(wording: ReportWords, pair: Comparison) -> bool:
    own_rows = {wording.named(name).rows for name in (pair.a, pair.b)}
    return pair.rows is not None and own_rows != {pair.rows}


def _against_first(wording: ReportWords, model: ModelReport) -> Comparison:
    pair = {wording.model.name, model.name}
    return next(each for each in wording.report.comparisons if {each.a, each.b} == pair)


def _lead_over(wording: ReportWords, model: ModelReport) -> Estimate:
    return _against_first(wording, model).lead_of(wording.model.name)
