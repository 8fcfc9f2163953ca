"""Separate tasks side by side. They are not rivals, so nothing here ranks or compares them."""

from bot.reply.parts import Grid, Part, Text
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
    leads, standings = advice.tasks or {}, advice.standings or {}
    names = advice.ranking if wording.everything else shown(wording, TASKS_ON_A_SCREEN)
    models = {model.name: model for model in wording.report.models}

    columns = {
        say("reply.column.task"): [wording.label(name) for name in names],
        say("reply.column.rows"): [say.numbers.plain(models[name].rows) for name in names],
    }
    results = [wording.with_interval(leads[name].key, standings[name]) for name in names]
    if len({lead.key for lead in leads.values()}) > 1:
        columns[say("reply.column.metric")] = [wording.name(leads[name].key) for name in names]
        columns[say("reply.column.result")] = results
    else:
        columns[wording.name(advice.lead)] = results
        for key in _beside(wording):
            columns[wording.name(key)] = [wording.number(key, models[name].to_expect(key).value) for name in names]
    if wording.report.verdict:
        columns[say("reply.column.bar")] = bar.outcomes(wording, names)

    notes = {
        "cut_short": len(names) < len(leads),
        "weighted": any(model.is_weighted for model in models.values()),
        "subjects": any(model.sampling and model.sampling.subjects for model in models.values()),
        "printed": any(model.as_printed for model in models.values()),
    }
    small_print = [say(f"reply.tasks.{key}", shown=len(names), tasks=len(leads)) for key, due in notes.items() if due]
    if prevalence := wording.goal.prevalence:
        small_print.append(say("reply.tasks.at_rate", prevalence=prevalence))
    return [
        Grid(list(columns), list(zip(*columns.values(), strict=True))),
        *([Text(" ".join(small_print), "note")] if small_print else ()),
    ]


def _beside(wording: ReportWords) -> list[str]:
    """The one further column that a phone has room for."""
    advice = wording.report.advice
    return [key for key in (*wording.goal.require, advice.partner) if key and key != advice.lead][:1]
