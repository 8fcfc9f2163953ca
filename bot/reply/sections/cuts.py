"""Where scores were cut, where else they could be, and whether they can be read as chances."""

from bot.reply.parts import Bullets, Part, Text
from bot.reply.report_words import ReportWords
from metrics.report import ModelReport

SHORTFALL_THAT_MATTERS = 0.02


def cut_in_use(wording: ReportWords, model: ModelReport) -> str | None:
    cut, say = model.threshold, wording.say
    if cut is None:
        return None
    if model.counts is None:
        return say("advice.cut.between_classes", cut=cut.rounded, label=model.classes[0])
    metric = cut.maximised and wording.called(cut.maximised)
    sentence = say(
        f"advice.cut.{cut.rule if cut.reached else 'missed_targets'}",
        cut=cut.rounded,
        flagged=cut.flagged,
        top=wording.goal.cut.top,
        metric=metric,
    )
    if cut.maximised is None:
        return sentence
    if cut.held_out is None:
        return f"{sentence} {say('advice.cut.not_held_out')}"
    keys = dict.fromkeys([*wording.goal.cut.targets, wording.report.advice.lead, "recall", "precision"])
    held_out = {key: cut.held_out[key].value for key in keys if key in cut.held_out}
    sentences = [sentence, say("advice.cut.held_out", figures=wording.figures(held_out))]
    shortfalls = (target - (held_out[key] or 0) for key, target in wording.goal.cut.targets.items())
    if cut.reached and max(shortfalls, default=0) > SHORTFALL_THAT_MATTERS:
        sentences.append(say("advice.cut.held_out_short"))
    return " ".join(sentences)


def other_cuts(wording: ReportWords) -> list[Part]:
    points, say, auc = wording.model.operating_points, wording.say, wording.model.in_use("roc_auc")
    if not points or (wording.is_broken and (auc.low or 0) <= 0.5):
        return []
    by_weight = wording.model.is_weighted and not wording.model.at_prevalence
    key = "advice.cut.point_weighted" if by_weight else "advice.cut.point"
    items = [
        say(key, flagged=point.counts.cells.flagged, fp=point.counts.fp, cut=point.threshold, **point.shares)
        for point in points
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
