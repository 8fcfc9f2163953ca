"""A report as a reply: one screen by default, and everything on request."""

from collections.abc import Mapping

from bot.reading import Reading
from bot.reply import Part, Reply, Text
from bot.wording.sections import classes, comparison, controls, cuts, decisions, findings, groups, scores, sources
from bot.wording.sections.voice import Voice
from bot.wording.use_cases import Recognition, UseCases
from metrics.report import ModelReport


def report_reply(voice: Voice, readings: Mapping[str, Reading], recognition: Recognition, use_cases: UseCases) -> Reply:
    say, report = voice.say, voice.report
    small_print = sources.sentences(voice, readings, everything=voice.everything)
    if report.comparisons:
        metric = voice.called(comparison.key_of(voice))
        title = voice.title("reply.compare.title", count=len(report.models), metric=metric)
        parts = _several(voice)
        small_print.append(comparison.method(voice))
        if voice.request.prevalence:
            small_print.append(say("reply.compare.at_rate", prevalence=voice.request.prevalence))
    else:
        title = voice.title("reply.title", metric=voice.called(report.advice.lead))
        parts = _single(voice)
    if not voice.model.rates:
        small_print.append(say("reply.ranges"))
    if recognition.unknown or recognition.rivals:
        parts.append(controls.ask_use(say, recognition, use_cases))
    parts.append(Text(" ".join(filter(None, small_print)), "note"))
    return Reply(
        "report",
        say.language,
        title,
        parts,
        controls.for_report(voice, readings, use_cases),
        has_more=not voice.everything,
        takes_costs=voice.model.per_class is None,
    )


def _single(voice: Voice) -> list[Part]:
    return [
        Text(f"{scores.verdict(voice)} {voice.why_it_leads()}"),
        *_details(voice, voice.model),
        *decisions.prevalence(voice),
        *classes.trouble(voice),
        *groups.section(voice),
        *findings.section(voice),
        *decisions.worth_using(voice),
        *cuts.other_cuts(voice),
        *cuts.calibration(voice),
    ]


def _several(voice: Voice) -> list[Part]:
    about_first = [*decisions.prevalence(voice), *(decisions.worth_using(voice) if voice.model.costs else ())]
    if not voice.everything and (cut := cuts.cut_in_use(voice, voice.model)) and comparison.key_of(voice) != "roc_auc":
        about_first.insert(0, Text(cut))
    about_first += groups.section(voice)
    parts: list[Part] = [comparison.verdict(voice), comparison.table(voice), *findings.section(voice)]
    if about_first:
        parts += [Text(voice.label(voice.model.name), "heading"), *about_first]
    for model in voice.report.ranked if voice.everything else ():
        parts += [Text(voice.label(model.name), "heading"), *_details(voice, model)]
    return parts


def _details(voice: Voice, model: ModelReport) -> list[Part]:
    cut = cuts.cut_in_use(voice, model)
    return [
        *([Text(cut)] if cut else ()),
        *scores.matrix(voice, model),
        *classes.matrix(voice, model),
        scores.measures(voice, model),
        *classes.per_class(voice, model),
    ]
