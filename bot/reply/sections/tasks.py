"""Separate tasks side by side. They are not rivals, so nothing here ranks or compares them."""

from bot.reply.parts import Grid, Part, note
from bot.reply.report_words import ReportWords
from bot.reply.sections import bar
from bot.reply.sections.headline import Headline

TASKS_ON_A_SCREEN = 10


def shown(wording: ReportWords, most: int) -> list[str]:
    """Every task in the order given, or the weakest first where they do not all fit."""
    advice = wording.report.advice
    return advice.ranking if len(advice.ranking) <= most else list(advice.tasks or ())[:most]


def headline(wording: ReportWords) -> Headline:
    advice = wording.report.advice
    name, lead = next(iter((advice.tasks or {}).items()))
    result = (advice.standings or {})[name]
    title = wording.say(
        "headlines.tasks.unscored" if result.value is None else "headlines.tasks.lowest",
        name=wording.label(name),
        count=len(wording.report.models),
        figure=wording.figures({lead.key: result.value}),
    )
    return Headline(title, wording.say("reply.tasks.apart"))


def why(wording: ReportWords) -> str:
    one_of_each_lead = {lead.key: name for name, lead in (wording.report.advice.tasks or {}).items()}
    first, *others = one_of_each_lead.values()
    return wording.say("reply.tasks.mixed") if others else wording.about(first).why_it_leads()


def table(wording: ReportWords) -> list[Part]:
    say, advice = wording.say, wording.report.advice
    names = advice.ranking if wording.everything else shown(wording, TASKS_ON_A_SCREEN)
    columns = {
        say("reply.column.task"): [wording.label(name) for name in names],
        say("reply.column.rows"): [say.numbers.plain(wording.named(name).rows) for name in names],
        **_results(wording, names),
    }
    if wording.report.verdict:
        columns[say("reply.column.bar")] = bar.outcomes(wording, names)
    return [Grid.of_columns(columns), *note(_small_print(wording, len(names)))]


def _results(wording: ReportWords, names: list[str]) -> dict[str, list[str]]:
    """Tasks that share a lead have it as a heading. Otherwise each line names its own."""
    say, advice = wording.say, wording.report.advice
    leads, standings = advice.tasks or {}, advice.standings or {}
    results = [wording.with_interval(leads[name].key, standings[name]) for name in names]
    if len({lead.key for lead in leads.values()}) > 1:
        metrics = [wording.name(leads[name].key) for name in names]
        return {say("reply.column.metric"): metrics, say("reply.column.result"): results}
    columns = {wording.name(advice.lead): results}
    for key in _beside(wording):
        columns[wording.name(key)] = [wording.number(key, wording.named(name).to_expect(key).value) for name in names]
    return columns


def _small_print(wording: ReportWords, listed: int) -> str:
    models, prevalence = wording.report.models, wording.goal.prevalence
    due = {
        "cut_short": listed < len(models),
        "weighted": any(model.is_weighted for model in models),
        "subjects": any(model.sampling and model.sampling.subjects for model in models),
        "printed": any(model.as_printed for model in models),
        "at_rate": prevalence,
    }
    return wording.those_due("reply.tasks", due, shown=listed, tasks=len(models), prevalence=prevalence)


def _beside(wording: ReportWords) -> list[str]:
    """The one further column that a phone has room for."""
    advice = wording.report.advice
    return [key for key in (*wording.goal.require, advice.partner) if key and key != advice.lead][:1]
