"""Where scores were cut, where else they could be, and whether they can be read as chances."""

from bot.reply import Bullets, Part, Text
from bot.wording.sections.voice import Voice
from metrics.report import ModelReport

SHORTFALL_THAT_MATTERS = 0.02


def cut_in_use(voice: Voice, model: ModelReport) -> str | None:
    cut, say = model.threshold, voice.say
    if cut is None or model.counts is None:
        return None
    metric = cut.maximised and voice.called(cut.maximised)
    sentence = say(
        f"advice.cut.{cut.rule if cut.reached else 'missed_targets'}",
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
    held_out = {key: cut.held_out[key].value for key in keys if key in cut.held_out}
    sentences = [sentence, say("advice.cut.held_out", figures=voice.figures(held_out))]
    shortfalls = (target - (held_out[key] or 0) for key, target in voice.request.cut.targets.items())
    if cut.reached and max(shortfalls, default=0) > SHORTFALL_THAT_MATTERS:
        sentences.append(say("advice.cut.held_out_short"))
    return " ".join(sentences)


def other_cuts(voice: Voice) -> list[Part]:
    points, say, auc = voice.model.operating_points, voice.say, voice.model.in_use("roc_auc")
    if not points or (voice.is_broken and (auc.low or 0) <= 0.5):
        return []
    items = [
        say(
            "advice.cut.point",
            recall=cells.tp / cells.positives,
            flagged=cells.flagged,
            fp=cells.fp,
            cut=point.threshold,
        )
        for point in points
        if (cells := point.counts.cells)
    ]
    heading = "advice.cut.options_at_rate" if voice.model.at_prevalence else "advice.cut.options"
    return [Text(say(heading, cases=points[0].counts.cells.total)), Bullets(items)]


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
