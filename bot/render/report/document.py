"""The report: the reply in full, with its charts, a slider for the cut, the working, and what reproduces it."""

import hashlib
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import takewhile

from markupsafe import Markup

from bot.answer import Answer
from bot.errors import InputError
from bot.render.report import drawing
from bot.render.report.provenance import Checksums, command
from bot.render.report.templating import FOLDER, render
from bot.reply import working
from bot.reply.chart import Chart, HeatMap
from bot.reply.parts import Bullets, Measures, Part, Text
from bot.reply.pictures import charts_for
from bot.reply.report_words import ReportWords
from bot.reply.sections import scores
from bot.reply.slider import slider
from bot.version import VERSION

MAIN_SCORES = 6


def page(answer: Answer, checksums: Checksums = ()) -> str:
    """One file that loads nothing else. It holds rows only if the request listed them."""
    if answer.wording is None or answer.reworded is None:
        raise InputError("nothing_to_report")
    wording = replace(answer.wording, everything=True, request=replace(answer.wording.request, show=None))
    reply = answer.reworded(wording)
    *parts, small_print = reply.parts
    decision = list(takewhile(_is_prose, parts))
    results, other_scores = _main_scores_first(parts[len(decision) :])
    script = (FOLDER / "slider.js").read_text(encoding="utf-8")
    return render(
        "page.html",
        say=wording.say,
        title=reply.title,
        outcome=answer.outcome,
        use=answer.use_case.said_in(reply.language).name if answer.use_case else "",
        today=date.today().isoformat(),
        decision=decision,
        results=results,
        other_scores=other_scores,
        matrices=matrices(wording),
        slider=slider(wording),
        charts=_charts(wording),
        drawing=drawing,
        working=working.by_model(wording),
        working_notes=working.notes(wording),
        small_print=small_print,
        command=command(answer.request, checksums),
        checksums=checksums,
        is_pasted=bool(answer.request.pasted),
        version=VERSION,
        script=Markup(script),
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def matrices(wording: ReportWords) -> list[Part]:
    """The tables whose four cells get the colours of right and wrong."""
    return [part for model in wording.report.models for part in scores.matrix(wording.about(model.name), model)]


def _is_prose(part: Part) -> bool:
    return isinstance(part, Bullets) or (isinstance(part, Text) and part.style == "plain" and not _introduces(part))


def _introduces(part: Part) -> bool:
    """A line that ends in a colon belongs with what is under it."""
    return isinstance(part, Text) and part.text.endswith(":")


def _main_scores_first(parts: Sequence[Part]) -> tuple[list[Part], list[Part]]:
    """The results, and the lesser scores, which would stand between a reader and the groups or weak spots."""
    results: list[Part] = []
    others: list[Part] = []
    heading: list[Part] = []
    for part in parts:
        if isinstance(part, Text) and part.style == "heading":
            heading = [part]
        if isinstance(part, Measures) and (rest := part.rows[MAIN_SCORES:]):
            others += [*heading, *filter(_introduces, results[-1:]), Measures(rest)]
            part = Measures(part.rows[:MAIN_SCORES])
        results.append(part)
    return results, others


def _charts(wording: ReportWords) -> Sequence[Chart]:
    """A heat map of two classes would only repeat the coloured matrix."""
    return [each for each in charts_for(wording, every=True) if not (isinstance(each, HeatMap) and each.cell_names)]
