"""A report as a reply: one screen by default, and everything on request."""

from collections.abc import Mapping

from bot.reading import Reading
from bot.reply.parts import Part, Reply, Text
from bot.reply.report_words import ReportWords
from bot.reply.sections import (
    classes,
    comparison,
    controls,
    cuts,
    decisions,
    findings,
    groups,
    sampling,
    scores,
    sources,
    tasks,
)
from bot.request.use_cases import Recognition, UseCases
from metrics.report import ModelReport


def report_reply(
    wording: ReportWords, readings: Mapping[str, Reading], recognition: Recognition, use_cases: UseCases
) -> Reply:
    say, report = wording.say, wording.report
    small_print = sources.small_print(wording, readings)
    if report.advice.tasks:
        title = wording.title("reply.tasks.title", count=len(report.models))
        parts = _tasks(wording)
    elif report.comparisons:
        metric = wording.called(comparison.key_of(wording))
        title = wording.title("reply.compare.title", count=len(report.models), metric=metric)
        parts = _several(wording)
        small_print.append(comparison.method(wording))
        if wording.goal.prevalence:
            small_print.append(say("reply.compare.at_rate", prevalence=wording.goal.prevalence))
    else:
        title = wording.title("reply.title", metric=wording.called(report.advice.lead))
        parts = _single(wording)
    parts[1:1] = sources.on_top(wording, readings)
    parts += controls.offers(say, readings)
    if not wording.model.rates:
        small_print.append(say("reply.ranges"))
    if recognition.unknown or recognition.rivals:
        parts.append(controls.ask_use(say, recognition, use_cases))
    parts.append(Text(" ".join(filter(None, small_print)), "note"))
    return Reply(
        "report",
        say.language,
        title,
        parts,
        controls.for_report(wording, readings, use_cases),
        has_more=not wording.everything,
        takes_costs=all(model.per_class is None for model in report.models),
    )


def _single(wording: ReportWords) -> list[Part]:
    return [
        Text(f"{scores.verdict(wording)} {wording.why_it_leads()}"),
        *findings.urgent(wording),
        *_details(wording, wording.model),
        *decisions.prevalence(wording),
        *classes.trouble(wording),
        *groups.section(wording),
        *findings.section(wording),
        *decisions.worth_using(wording),
        *cuts.other_cuts(wording),
        *cuts.calibration(wording),
    ]


def _several(wording: ReportWords) -> list[Part]:
    about_first = [*decisions.prevalence(wording), *(decisions.worth_using(wording) if wording.model.costs else ())]
    if (
        not wording.everything
        and (cut := cuts.cut_in_use(wording, wording.model))
        and comparison.key_of(wording) != "roc_auc"
    ):
        about_first.insert(0, Text(cut))
    about_first += groups.section(wording)
    if not wording.everything:
        about_first += sampling.folds(wording, wording.model)
    parts: list[Part] = [
        comparison.verdict(wording),
        *findings.urgent(wording),
        comparison.table(wording),
        *comparison.notes(wording),
        *findings.section(wording),
    ]
    if about_first:
        parts += [Text(wording.label(wording.model.name), "heading"), *about_first]
    for model in wording.report.ranked if wording.everything else ():
        parts += [Text(wording.label(model.name), "heading"), *_details(wording, model)]
    return parts


def _tasks(wording: ReportWords) -> list[Part]:
    opening, *table = tasks.summary(wording)
    if not wording.everything:
        return [opening, *findings.urgent(wording), *table, *findings.section(wording)]
    parts = [opening, *table]
    for model in wording.report.models:
        parts += [Text(wording.label(model.name), "heading"), *_single(wording.about(model.name))]
    return parts


def _details(wording: ReportWords, model: ModelReport) -> list[Part]:
    cut = cuts.cut_in_use(wording, model)
    return [
        *([Text(cut)] if cut else ()),
        *sampling.notes(wording, model),
        *scores.matrix(wording, model),
        *classes.matrix(wording, model),
        scores.measures(wording, model),
        *classes.per_class(wording, model),
        *sampling.folds(wording, model),
    ]
