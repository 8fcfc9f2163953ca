"""Where scores were cut, where they should be, and whether they can be read as chances."""

from bot.reply.parts import Bullets, Part, Text
from bot.reply.report_words import ReportWords
from bot.reply.screen import Need, Piece, Spare
from metrics.measures.definitions import METRICS
from metrics.report import ModelReport
from metrics.results.cuts import Threshold
from metrics.values import Metrics


def cut_in_use(wording: ReportWords, model: ModelReport) -> list[Piece]:
    """The usual cut changes nothing that the reader expects, so on the first screen it is small print."""
    cut, say = model.threshold, wording.say
    if cut is None or (cut.rule == "default" and not wording.everything):
        return []
    if model.counts is None:
        return [Text(say("advice.cut.between_classes", cut=cut.rounded, label=model.classes[0]))]
    sentence = say(
        f"advice.cut.{cut.rule if cut.reached else 'missed_targets'}",
        cut=cut.rounded,
        flagged=cut.flagged,
        top=cut.most,
        metric=cut.maximised and wording.called(cut.maximised),
    )
    if not cut.is_tuned:
        return [Text(sentence)]
    unchecked = "" if cut.held_out else say("advice.cut.not_held_out")
    return [Text(" ".join(filter(None, [sentence, unchecked, promise(wording, cut)])))]


def small_print(wording: ReportWords) -> str:
    cut = wording.model.threshold
    is_due = cut and cut.rule == "default" and not (wording.everything or wording.report.advice.tasks)
    return wording.say("advice.cut.usual", cut=cut.rounded) if cut and is_due else ""


def promise(wording: ReportWords, cut: Threshold) -> str:
    """What can be said of the user's targets: at this cut, at a safer one, and with no new cut at all."""
    say, targets, sentences = wording.say, list(wording.goal.cut.targets), []
    if cut.assured:
        sentences.append(say("advice.cut.assured"))
    elif cut.safe:
        others = [key for key in ("recall", "precision") if key not in targets]
        price = "safe_at_a_price" if others else "safe"
        figures = _figures(wording, cut.safe.metrics, others[:1])
        sentences.append(say(f"advice.cut.{price}", cut=cut.safe.threshold, figures=figures))
    elif targets and cut.reached:
        sentences.append(say("advice.cut.not_assured"))
    if cut.own and cut.own_misses:
        sentences.append(say("advice.cut.own_misses", figures=_figures(wording, cut.own, cut.own_misses)))
    return " ".join(sentences)


def _figures(wording: ReportWords, metrics: Metrics, keys: list[str]) -> list[str]:
    return wording.figures({key: metrics[key].value for key in keys if key in metrics})


def recommended(wording: ReportWords) -> list[Piece]:
    model, say = wording.model, wording.say
    if (found := model.recommended) is None:
        return []
    if found.action == "keep":
        return [Spare(Need.DETAIL, [Text(say("advice.recommend.keep"))])]
    new, now = found.counts.cells, found.current.cells
    if model.is_weighted and not model.at_prevalence:
        recall, fpr = METRICS["recall"].of, METRICS["fpr"].of
        change = say("advice.recommend.by_weight", tp=recall(new), tp_now=recall(now), fp=fpr(new), fp_now=fpr(now))
    else:
        shape = "at_rate" if model.at_prevalence else "counted"
        change = say(f"advice.recommend.{shape}", cases=new.total, tp=new.tp, tp_now=now.tp, fp=new.fp, fp_now=now.fp)
    action: str = "bar" if found.basis == "bar" else found.action
    action += "_named" if wording.report.comparisons else ""
    sentence = say(f"advice.recommend.{action}", cut=found.threshold, name=model.name, change=change)
    # The counts are of the rows that chose the cut, so only the intervals, which allow for that, speak of new cases.
    ranges = [f"{wording.called(key)} {wording.interval(key, found.metrics[key])}" for key in ("recall", "precision")]
    expected = say("advice.recommend.expect", figures=ranges)
    if found.basis == "bar":
        return [Spare(Need.DETAIL, [Text(f"{sentence} {expected}")], [Text(sentence)])]
    why = say("advice.recommend.basis", metric=wording.called(found.basis))
    return [Spare(Need.DETAIL, [Text(f"{sentence} {why} {expected}")], [Text(f"{sentence} {why}")])]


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
    if not all(point.assured for point in points):
        items.append(say("advice.cut.points_unassured"))
    heading = "advice.cut.options_at_rate" if wording.model.at_prevalence else "advice.cut.options"
    return [Text(say(heading, cases=points[0].counts.cells.total)), Bullets(items)]


def calibration(wording: ReportWords) -> list[Part]:
    """Scores that are off are a finding instead. At another base rate the same scores would mean other chances."""
    found = wording.model.calibration
    if found is None or found.verdict == "off" or wording.model.at_prevalence:
        return []
    return [Text(wording.say(f"advice.calibration.{found.verdict}"))]
