"""Where scores were cut, where else they could be, and whether they can be read as chances."""

from bot.reply.parts import Bullets, Part, Text
from bot.reply.report_words import ReportWords
from metrics.report import ModelReport

SHORTFALL_THAT_MATTERS = 0.02


def cut_in_use(wording: ReportWords, model: ModelReport) -> str | None:
    cut, say = model.threshold, wording.say
    if cut is None or model.counts is None:
        return None
    metric = cut.maximised and wording.called(cut.maximised)
    sentence = say(
        f"advice.cut.{cut.rule if cut.reached else 'missed_targets'}",
        cut=cut.rounded,
        flagged=model.counts.cells.flagged,
        top=wording.request.cut.top,
        metric=metric,
    )
    if cut.maximised is None:
        return sentence
    if cut.held_out is None:
        return f"{sentence} {say('advice.cut.not_held_out')}"
    keys = dict.fromkeys([*wording.request.cut.targets, wording.report.advice.lead, "recall", "precision"])
    held_out = {key: cut.held_out[key].value for key in keys if key in cut.held_out}
    sentences = [sentence, say("advice.cut.held_out", figures=wording.figures(held_out))]
    shortfalls = (target - (held_out[key] or 0) for key, target in wording.request.cut.targets.items())
    if cut.reached and max(shortfalls, default=0) > SHORTFALL_THAT_MATTERS:
        sentences.append(say("advice.cut.held_out_short"))
    return " ".join(sentences)


def other_cuts(wording: ReportWords) -> list[Part]:
    points, say, auc = wording.model.operating_points, wording.say, wording.model.in_use("roc_auc")
    if not points or (wording.is_broken and (auc.low or 0) <= 0.5):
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
    heading = "advice.cut.options_at_rate" if wording.model.at_prevalence else "advice.cut.options"
    return [Text(say(heading, cases=points[0].counts.cells.total)), Bullets(items)]


def calibration(wording: ReportWords) -> list[Part]:
    """Scores that are off are a finding instead. Not knowing yet is worth a line only on request."""
    found = wording.model.calibration
    # At another base rate the same scores would mean other chances.
    if (
        found
        and not wording.model.at_prevalence
        and (found.verdict == "close" or (found.verdict == "unsure" and wording.everything))
    ):
        return [Text(wording.say(f"advice.calibration.{found.verdict}"))]
    return []
