"""The report: the reply in full, with its charts, a slider for the cut, the working, and what reproduces it."""

import hashlib
from base64 import b64encode
from collections.abc import Sequence
from datetime import date
from itertools import takewhile

from markupsafe import Markup

from bot.answer import Answer
from bot.errors import InputError
from bot.render.report.provenance import Checksums, command
from bot.render.report.templating import FOLDER, render
from bot.reply import working
from bot.reply.chart import Chart, HeatMap
from bot.reply.parts import Measures, Part, Text
from bot.reply.pictures import charts_for
from bot.reply.report_words import ReportWords
from bot.reply.sections import classes, scores
from bot.reply.slider import slider
from bot.version import VERSION
from metrics.records import replace

MAIN_SCORES = 6
CLASSES_LISTED = 3000  # shared among the models, which then show their weakest; it keeps the page under a megabyte
MODELS_WORKED = 5
LINES_WORKED = 70  # enough for twenty classes


def page(answer: Answer, checksums: Checksums = (), arrays: Sequence[str] = ()) -> str:
    """One file that loads nothing else. It holds rows only if the request listed them.

    `arrays` are the options whose columns were passed to `ask` as keywords.
    """
    if answer.wording is None or answer.reworded is None:
        raise InputError("nothing_to_report")
    most_classes = max(CLASSES_LISTED // len(answer.wording.report.models), classes.CLASSES_ON_A_SCREEN)
    request = replace(answer.wording.request, show=None)
    wording = replace(answer.wording, everything=True, most_classes=most_classes, request=request)
    reply = answer.reworded(wording)
    *parts, small_print = reply.parts
    decision = _decision(parts, wording)
    results, other_scores = _main_scores_first(parts[len(decision) :])
    shaded, charts = _with_heat_map(results, charts_for(wording, every=True), wording)
    worked, working_notes = _working(wording)
    script = (FOLDER / "slider.js").read_text(encoding="utf-8")
    return render(
        "page.html",
        say=wording.say,
        title=reply.title,
        outcome=answer.outcome,
        use=answer.use_case.said_in(reply.language).name if answer.use_case else "",
        today=date.today().isoformat(),
        decision=decision,
        results=shaded,
        has_intervals=not wording.model.rates,
        other_scores=other_scores,
        matrices=matrices(wording),
        slider=slider(wording),
        charts=charts,
        working=worked,
        working_notes=working_notes,
        small_print=small_print,
        command=command(answer.request, checksums, arrays),
        checksums=checksums,
        is_pasted=bool(answer.request.pasted),
        version=VERSION,
        script=Markup(script),
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def matrices(wording: ReportWords) -> list[Part]:
    """The tables whose four cells get the colours of right and wrong."""
    return [part for model in wording.report.models for part in scores.matrix(wording.about(model.name), model)]


def _decision(parts: Sequence[Part], wording: ReportWords) -> list[Part]:
    """The answer to what was asked: all that comes before one model's own matrix or scores."""
    own = [*matrices(wording), *classes.matrix(wording, wording.model)]
    found = list(takewhile(lambda part: not (part in own or isinstance(part, Measures) or _is_heading(part)), parts))
    return found[:-1] if found and _introduces(found[-1]) else found


def _is_heading(part: Part) -> bool:
    return isinstance(part, Text) and part.style == "heading"


def _introduces(part: Part) -> bool:
    return isinstance(part, Text) and part.introduces


def _main_scores_first(parts: Sequence[Part]) -> tuple[list[Part], list[Part]]:
    """The results, and the lesser scores, which would stand between a reader and the groups or weak spots."""
    results: list[Part] = []
    others: list[Part] = []
    heading: list[Part] = []
    for part in parts:
        if _is_heading(part):
            heading = [part]
        if isinstance(part, Measures) and (rest := part.rows[MAIN_SCORES:]):
            others += [*heading, *filter(_introduces, results[-1:]), Measures(rest)]
            part = Measures(part.rows[:MAIN_SCORES])
        results.append(part)
    return results, others


def _working(wording: ReportWords) -> tuple[list[tuple[str, list[str]]], str]:
    """The lines by model, and their notes. Thousands of classes would bury the rest of the page."""
    every = working.by_model(wording, LINES_WORKED + 1)
    shown = [(name, lines[:LINES_WORKED]) for name, lines in every[:MODELS_WORKED]]
    cut_short = "" if shown == every else wording.say("report.working_cut_short")
    return shown, f"{working.notes(wording)} {cut_short}".strip()


def _with_heat_map(
    results: Sequence[Part], charts: Sequence[Chart], wording: ReportWords
) -> tuple[list[Part | Chart], list[Chart]]:
    """No matrix shows twice. Four cells have their own colours, and a larger table gives way to its heat map."""
    shaded: list[Part | Chart] = [*results]
    heat_map = next((each for each in charts if isinstance(each, HeatMap)), None)
    table = next((part for part in classes.matrix(wording, wording.model) if part in results), None)
    if heat_map and table:
        shaded[shaded.index(table)] = heat_map
    is_shown = bool(table or wording.model.counts)
    return shaded, [each for each in charts if not (is_shown and each is heat_map)]
