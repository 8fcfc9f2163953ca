"""What is said of ranked guesses, ordered classes, several labels a row, and a confidence in each answer."""

from bot.reply.parts import Choice, Grid, Part, Text
from bot.reply.report_words import ReportWords
from bot.reply.screen import Need, Piece, Spare
from bot.reply.sections import classes
from metrics.measures.definitions import GRADED_METRICS
from metrics.report import ModelReport
from metrics.results.outputs import Deferral


def opening(wording: ReportWords) -> tuple[str, str] | None:
    """The title and the fact under it, where plain accuracy is not the point."""
    model, say, lead = wording.model, wording.say, wording.report.advice.lead
    values = {key: found.value for key, found in model.metrics.items()}
    if model.label_sets:
        shape = "sets" if None not in (values["micro_recall"], values["micro_precision"]) else "exact"
        return say(f"outputs.title.{shape}", **values), classes.weakest(wording, is_in_title=False)
    if lead == "top_k_accuracy":
        return say("outputs.title.top_k", **values), say("outputs.first_guess", **values)
    if model.grading and (model.is_graded or lead in GRADED_METRICS):
        return say("outputs.title.grades", **values), classes.weakest(wording, is_in_title=False)
    return None


def section(wording: ReportWords, model: ModelReport) -> list[Piece]:
    pieces: list[Piece] = []
    if (grading := model.grading) and (grading.stated or wording.report.advice.lead in GRADED_METRICS):
        pieces += [Text(wording.say("outputs.off_scale", rows=grading.off_scale))] if grading.off_scale else []
        lean = wording.say(f"outputs.lean.{grading.runs or 'none'}", high=grading.too_high, low=grading.too_low)
        pieces.append(Spare(Need.WARNING if grading.runs else Need.FACT, [Text(lean)]))
    elif grading and grading.misses_are_near:
        kappa = wording.number("quadratic_kappa", model.metrics["quadratic_kappa"].value)
        pieces.append(Spare(Need.FACT, [Text(wording.say("outputs.may_be_grades", kappa=kappa))]))
    if model.label_sets:
        pieces.append(Spare(Need.DETAIL, [Text(wording.say("outputs.sets", **dict(model.label_sets)))]))
    if (found := model.deferral) and (wording.everything or _is_worth_the_room(found)):
        brief = {"share": found.chosen.decided.value, "accuracy": found.chosen.accuracy.value}
        in_brief = [Text(wording.say("outputs.trust.in_brief", **brief))] if classes.matrix(wording, model) else []
        pieces.append(Spare(Need.FACT, _when_to_trust(wording, found), in_brief))
    return pieces


def steps(wording: ReportWords) -> list[Choice]:
    """Numbered classes may be grades or only codes, which the reader knows."""
    grading = wording.model.grading
    if grading is None or grading.stated or wording.report.advice.tasks:
        return []
    return [Choice(wording.say("outputs.as_grades"), {"order": ",".join(grading.order)})]


def _is_worth_the_room(found: Deferral) -> bool:
    """Every two-class probability has one, so that shows only as the way to meet a bar."""
    return found.helps and (found.target is not None or not found.is_from_chances)


def _when_to_trust(wording: ReportWords, found: Deferral) -> list[Part]:
    say, chosen = wording.say, found.chosen
    if not found.helps:
        return [Text(say("outputs.trust.no_help"))]
    figures = {"share": chosen.decided.value, "accuracy": wording.with_interval("accuracy", chosen.accuracy)}
    figures |= {"cut": chosen.confidence, "low": round(1 - chosen.confidence, 12)}
    shape = "chosen_chances" if found.is_from_chances else "chosen"
    said = say(f"outputs.trust.{shape}", mistakes=chosen.mistakes_handed_over, **figures)
    sentence = Text(f"{said} {say('outputs.trust.unmet')}" if found.unmet else said)
    if not wording.everything:
        return [sentence]
    header = [say(f"outputs.trust.column.{name}") for name in ("cut", "decided", "accuracy", "mistakes")]
    rows = [
        [
            say.numbers.exact(each.confidence),
            wording.with_interval("accuracy", each.decided),
            wording.with_interval("accuracy", each.accuracy),
            say.numbers.pct(each.mistakes_handed_over),
        ]
        for each in sorted([chosen, *found.others], key=lambda each: each.confidence)
    ]
    method = say(f"outputs.trust.{'for_bar' if found.target else 'for_gain'}", rows=found.rows)
    return [sentence, Grid(header, rows), Text(method, "note")]
