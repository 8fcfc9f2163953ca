"""Which findings stand under the headline. Those that overturn the scores always do, and the rest if there is room."""

from bot.reply.parts import Bullets
from bot.reply.report_words import ReportWords
from bot.reply.screen import Need, Piece, Spare
from bot.reply.sections import findings
from metrics.advice.findings import KINDS
from metrics.results.advice import Finding


def due(wording: ReportWords, said: Finding | None) -> list[Finding]:
    return [each for each in findings.listed(wording) if each is not said]


def section(wording: ReportWords, said: Finding | None) -> list[Piece]:
    found = due(wording, said)[: None if wording.everything else findings.SHOWN_AT_MOST - bool(said)]
    pieces = [_bullet(wording, finding, found[:number]) for number, finding in enumerate(found)]
    if wording.goal.confirm_positives and wording.goal.prevalence and not wording.is_broken:
        pieces.append(Bullets([wording.say("advice.prevalence.confirm")]))
    return pieces


def _bullet(wording: ReportWords, finding: Finding, above: list[Finding]) -> Piece:
    bullet = Bullets([sentence(wording, finding)])
    is_a_repeat = finding.code != "group_gap" and any(each.code == finding.code for each in above)
    if KINDS[finding.code].overturns and not is_a_repeat:
        return bullet
    if finding.code == "confirm_positives":
        return Spare(Need.WARNING, [bullet], [Bullets([wording.say("advice.prevalence.confirm")])])
    # Whoever goes by another metric is not misled by accuracy.
    is_routine = finding.code == "accuracy_misleads" and wording.use_case and wording.report.advice.lead != "accuracy"
    return Spare(Need.DETAIL if is_routine else Need.WARNING, [bullet])


def sentence(wording: ReportWords, finding: Finding) -> str:
    return wording.about_model(finding.model, findings.text(wording, finding))
