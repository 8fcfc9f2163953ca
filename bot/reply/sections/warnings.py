"""Which findings stand under the headline. Those that overturn the scores always do, and the rest if there is room."""

from bot.reply.parts import Bullets
from bot.reply.report_words import ReportWords
from bot.reply.screen import Need, Piece, Spare
from bot.reply.sections import findings
from metrics.report import Finding

# These leave the scores standing, and most can be read from them.
CAN_WAIT = (
    "may_be_chance",
    "too_few_rows",
    "confirm_positives",
    "accuracy_misleads",
    "partner_poor",
    "lead_weak",
    "miscalibrated",
)


def due(wording: ReportWords, said: Finding | None) -> list[Finding]:
    return [each for each in findings.listed(wording) if each is not said]


def section(wording: ReportWords, said: Finding | None) -> list[Piece]:
    found = due(wording, said)[: None if wording.everything else findings.SHOWN_AT_MOST - bool(said)]
    pieces: list[Piece] = []
    for number, finding in enumerate(found):
        is_a_repeat = finding.code != "group_gap" and any(each.code == finding.code for each in found[:number])
        bullet = Bullets([sentence(wording, finding)])
        short = [Bullets([wording.say("advice.prevalence.confirm")])] if finding.code == "confirm_positives" else []
        # Whoever goes by another metric is not misled by accuracy.
        is_routine = (
            finding.code == "accuracy_misleads" and wording.report.advice.lead != "accuracy" and wording.use_case
        )
        pieces.append(
            Spare(Need.DETAIL if is_routine else Need.WARNING, [bullet], short)
            if finding.code in CAN_WAIT or is_a_repeat
            else bullet
        )
    if wording.goal.confirm_positives and wording.goal.prevalence and not wording.is_broken:
        pieces.append(Bullets([wording.say("advice.prevalence.confirm")]))
    return pieces


def sentence(wording: ReportWords, finding: Finding) -> str:
    return wording.about_model(finding.model, findings.text(wording, finding))
