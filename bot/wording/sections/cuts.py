"""Where scores were cut, where else they could be, and whether they can be read as chances."""

from bot.reply import Bullets, Part, Text
from bot.wording.sections.voice import Voice
from metrics.report import ModelReport


def cut_in_use(voice: Voice, model: ModelReport) -> str | None:
    cut, say = model.threshold, voice.say
    if cut is None or model.counts is None:
        return None
    metric = cut.maximised and voice.called(cut.maximised)
    sentence = say(
        f"advice.cut.{cut.rule}",
        cut=cut.rounded,
        flagged=model.counts.cells.flagged,
        top=voice.request.cut.top,
        metric=metric,
    )
    if cut.maximised is None:
        return sentence
    if cut.held_out is None:
        return f"{sentence} {say('advice.cut.not_held_out')}"
    keys = dict.fromkeys([*voice.request.cut.targets, voice.report.advice.lead, "recall", "precision"])
    figures = [
        f"{voice.called(key)} {voice.number(key, cut.held_out[key].value)}" for key in keys if key in cut.held_out
    ]
    return f"{sentence} {say('advice.cut.held_out', figures=figures)}"


def other_cuts(voice: Voice) -> list[Part]:
    items = [
        voice.say(
            "advice.cut.point",
            recall=cells.tp / cells.positives,
            flagged=cells.flagged,
            fp=cells.fp,
            cut=point.threshold,
        )
        for point in voice.model.operating_points or ()
        if (cells := point.counts.cells)
    ]
    return [Text(voice.say("advice.cut.options")), Bullets(items)] if items else []


def calibration(voice: Voice) -> list[Part]:
    """Scores that are off are a finding instead. Not knowing yet is worth a line only on request."""
    found = voice.model.calibration
    # At another base rate the same scores would mean other chances.
    if (
        found
        and not voice.model.at_prevalence
        and (found.verdict == "close" or (found.verdict == "unsure" and voice.everything))
    ):
        return [Text(voice.say(f"advice.calibration.{found.verdict}"))]
    return []
