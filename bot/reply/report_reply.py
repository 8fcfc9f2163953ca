"""A report as a reply: one screen by default, and everything on request."""

from collections.abc import Mapping

from bot.reading import Reading
from bot.reply.parts import Part, Reply, Text
from bot.reply.report_words import ReportWords
from bot.reply.sections import classes, comparison, controls, cuts, decisions, findings, groups, scores, sources
from bot.request.use_cases import Recognition, UseCases
from metrics.report import ModelReport


def report_reply(
    wording: ReportWords, readings: Mapping[str, Reading], recognition: Recognition, use_cases: UseCases
) -> Reply:
    say, report = wording.say, wording.report
    small_print = sources.sentences(wording, readings, everything=wording.everything)
    if report.comparisons:
        metric = wording.called(comparison.key_of(wording))
        title = wording.title("reply.compare.title", count=len(report.models), metric=metric)
        parts = _several(wording)
        small_print.append(comparison.method(wording))
        if wording.request.prevalence:
            small_print.append(say("reply.compare.at_rate", prevalence=wording.request.prevalence))
    else:
        title = wording.title("reply.title", metric=wording.called(report.advice.lead))
        parts = _single(wording)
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
        takes_costs=wording.model.per_class is None,
    )


def _single(wording: ReportWords) -> list[Part]:
    return [
        Text(f"{scores.verdict(wording)} {wording.why_it_leads()}"),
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
    parts: list[Part] = [comparison.verdict(wording), comparison.table(wording), *findings.section(wording)]
    if about_first:
        parts += [Text(wording.label(wording.model.name), "heading"), *about_first]
    for model in wording.report.ranked if wording.everything else ():
        parts += [Text(wording.label(model.name), "heading"), *_details(wording, model)]
    return parts


def _details(wording: ReportWords, model: ModelReport) -> list[Part]:
    cut = cuts.cut_in_use(wording, model)
    return [
        *([Text(cut)] if cut else ()),
        *scores.matrix(wording, model),
        *classes.matrix(wording, model),
        scores.measures(wording, model),
        *classes.per_class(wording, model),
    ]
