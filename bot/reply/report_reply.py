"""A report as a reply: the decision first and one screen by default, and everything on request."""

from collections.abc import Mapping

from bot.listed import ListedRows
from bot.reading import Reading
from bot.reply import screen, working
from bot.reply.parts import Bullets, Part, Reply, Text, note
from bot.reply.report_words import ReportWords
from bot.reply.screen import Line, Need, Piece, Spare
from bot.reply.sections import (
    bar,
    classes,
    comparison,
    controls,
    cuts,
    decisions,
    findings,
    groups,
    headline,
    outputs,
    sampling,
    scores,
    second_look,
    sources,
    tasks,
    trend,
    warnings,
    words,
)
from bot.reply.sections.headline import Headline
from bot.request.use_cases import Recognition, UseCases
from metrics.records import replace
from metrics.report import ModelReport

FEWEST_GROUPS = 4


def report_reply(
    wording: ReportWords,
    readings: Mapping[str, Reading],
    recognition: Recognition,
    use_cases: UseCases,
    rows: ListedRows | None = None,
) -> Reply:
    say, report = wording.say, wording.report
    asked_for = second_look.headline(wording)
    top = asked_for or _headline(wording)
    opening, looked = _opening(wording, top), second_look.section(wording, rows)
    notices = words.not_used(say, wording.request, recognition.unknown)
    on_top = [*words.about_metrics(wording), *sources.on_top(wording, readings)]
    # A list or a search that has the title goes on right under it.
    start = [*notices, *looked, *opening, *on_top] if asked_for else [*opening, *notices, *on_top, *looked]
    pieces = [
        *start,
        *findings.urgent(wording),
        *warnings.section(wording, top.finding),
        *_results(wording, top),
        *controls.offers(say, readings),
        *controls.ask_use(wording, recognition, use_cases),
    ]
    # The bar is asked for in the use's nouns, so that comes first.
    is_asking = recognition.unknown or recognition.rivals
    reply = Reply(
        "report",
        say.language,
        top.title,
        [],
        controls.for_report(wording, readings, use_cases),
        has_more=not wording.everything,
        takes_costs=all(model.per_class is None for model in report.models),
        steps=[
            *outputs.steps(wording),
            *second_look.steps(wording, readings),
            *trend.steps(wording, readings),
            *controls.steps(wording),
        ],
        bar=[] if is_asking else bar.questions(wording),
    )
    small_print = _small_print(wording, readings)
    if wording.everything:
        parts = screen.laid_out(pieces)
    else:
        parts, unsaid = _one_screen(wording, top, pieces, [reply.title, small_print, screen.what_to_type(reply)])
        small_print = f"{unsaid} {small_print}".strip()
    return replace(reply, parts=[*parts, *_working(wording), Text(small_print, "note")])


def _headline(wording: ReportWords) -> Headline:
    report = wording.report
    if report.verdict and report.verdict.checks:
        return bar.headline(wording, report.verdict)
    if report.advice.tasks:
        return tasks.headline(wording)
    if over_time := trend.headline(wording):
        return over_time
    return comparison.headline(wording) if report.comparisons else headline.of_model(wording)


def _opening(wording: ReportWords, top: Headline) -> list[Piece]:
    if wording.report.advice.tasks:
        why = tasks.why(wording)
    else:
        why = comparison.why(wording) if wording.report.comparisons else wording.why_it_leads()
    pieces: list[Piece] = []
    if top.fact:
        pieces.append(Spare(Need.FACT, [Line(top.fact)]) if top.stands_alone else Line(top.fact))
    if top.step:
        pieces.append(Spare(Need.STEP, [Line(top.step)]))
    return [*pieces, Line(why)]


def _one_screen(wording: ReportWords, top: Headline, pieces: list[Piece], frame: list[str]) -> tuple[list[Part], str]:
    """The parts that fit, and a sentence that owns up to any warnings that did not."""
    say, typed = wording.say, wording.request.typed
    is_counts = len(typed) == 1 and not wording.model.per_class
    room = screen.WORDS_FOR_COUNTS if is_counts else screen.WORDS_FOR_A_FILE
    due = [warnings.sentence(wording, each) for each in warnings.due(wording, top.finding)]
    unsaid = ""
    for _ in range(2):  # the second time with room for that sentence
        taken = screen.length([Text(each) for each in (*frame, unsaid)], say)
        parts = screen.laid_out(pieces, screen.left_off(pieces, room - taken, say))
        shown = {item for part in parts if isinstance(part, Bullets) for item in part.items}
        count = len(set(due) - shown)
        unsaid = say("reply.unsaid", count=count) if count else ""
        if not unsaid:
            break
    return parts, unsaid


def _small_print(wording: ReportWords, readings: Mapping[str, Reading]) -> str:
    sentences = [
        *words.small_print(wording),
        *sources.small_print(wording, readings),
        cuts.small_print(wording),
        decisions.prices(wording),
    ]
    if wording.report.comparisons:
        sentences.append(comparison.method(wording))
    if wording.report.verdict and wording.everything:
        sentences.append(wording.say("reply.bar_method"))
    if not wording.model.rates:
        sentences.append(wording.say("reply.ranges_in_full" if wording.everything else "reply.ranges"))
    return " ".join(filter(None, sentences))


def _working(wording: ReportWords) -> list[Part]:
    if wording.request.show != "working":
        return []
    parts: list[Part] = []
    for name, lines in working.by_model(wording):
        heading = "working.heading" if len(wording.report.models) == 1 else "working.heading_of"
        parts += [Text(wording.say(heading, name=name), "heading"), Bullets(lines)]
    return [*parts, *note(working.notes(wording))]


def _results(wording: ReportWords, top: Headline) -> list[Piece]:
    if wording.report.advice.tasks:
        return _tasks(wording)
    return _several(wording, top) if wording.report.comparisons else _one(wording, top)


def _one(wording: ReportWords, top: Headline) -> list[Piece]:
    model = wording.model
    is_concluded = bool(model.costs and top.title == wording.say(f"headlines.costs.{model.costs.cheapest}"))
    pieces = [
        *trend.section(wording, top),
        *decisions.costs(wording, conclude=not is_concluded),
        *cuts.recommended(wording),
        *_details(wording, model),
        *classes.confusions(wording),
        _groups(wording),
    ]
    return [*pieces, *_on_request(wording)]


def _several(wording: ReportWords, top: Headline) -> list[Piece]:
    first = wording.model
    pieces = [*cuts.recommended(wording), *comparison.said_second(wording, top)]
    pieces += [*comparison.table(wording), *comparison.notes(wording)]
    if not wording.everything:
        pieces += comparison.first_in_brief(wording)
    about_first = [*decisions.costs(wording, conclude=True), _groups(wording), *trend.section(wording, top)]
    if not wording.everything:
        return [*pieces, *about_first, Spare(Need.DETAIL, sampling.folds(wording, first))]
    for model in wording.report.ranked:
        pieces += [Text(wording.label(model.name), "heading"), *_details(wording, model)]
        pieces += [*about_first, *_on_request(wording)] if model is first else []
    return pieces


def _tasks(wording: ReportWords) -> list[Piece]:
    pieces: list[Piece] = [*tasks.table(wording)]
    for model in wording.report.models if wording.everything else ():
        own = wording.about(model.name)
        top = _headline(own)
        title = wording.say("reply.compare.about", name=wording.label(model.name), text=top.title)
        pieces += [Text(title, "heading"), *_one(own, top)]
    return pieces


def _details(wording: ReportWords, model: ModelReport) -> list[Piece]:
    return [
        *cuts.cut_in_use(wording, model),
        *sampling.notes(wording, model),
        *scores.matrix(wording, model),
        *classes.matrix(wording, model),
        *scores.measures(wording, model),
        *outputs.section(wording, model),
        *classes.per_class(wording, model),
        Spare(Need.FACT, sampling.folds(wording, model)),
    ]


def _groups(wording: ReportWords) -> Spare:
    return Spare(Need.FACT, groups.section(wording), groups.section(wording, FEWEST_GROUPS))


def _on_request(wording: ReportWords) -> list[Part]:
    if not wording.everything:
        return []
    return [
        *decisions.prevalence(wording),
        *decisions.break_even(wording),
        *cuts.other_cuts(wording),
        *cuts.calibration(wording),
    ]
