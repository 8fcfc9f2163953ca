"""Everything that is posted for a scored request: the reply, then its rows or report, then its charts."""

from bot.errors import InputError
from bot.render.blocks import Ticket, without_rows
from bot.reply.parts import Reply
from bot.request.parser import spell
from bot.request.request import Request
from bot.slack.delivery.responder import with_note
from bot.slack.delivery.uploads import SENT
from bot.slack.failures import in_one_paragraph
from bot.slack.job import Job
from bot.slack.scored import Scored
from bot.slack.scorer import Scorer
from bot.wording.catalogue import Words
from metrics.records import replace


def send(job: Job, scored: Scored, scorer: Scorer) -> str:
    """Returns an outcome for the log. The `scorer` draws the charts, once the text has gone."""
    reply = _without_private_rows(job, scored)
    reply = job.with_warning(_with_file_hint(reply, job, scored.request))
    ticket = ticket_for_answer(job.ticket, scored.request)
    if reply.kind == "guide" and job.is_typed_in_box:  # help must not replace the answer that the box belongs to
        job.responder.answer_separately(reply, ticket)
    else:
        job.responder.answer(reply, ticket, can_follow_up=job.can_follow_up)

    outcome: str = reply.kind
    if job.is_repeat or job.responder.undelivered:
        return outcome
    if scored.documents:
        outcome += f" file={_send_documents(job, scored)}"
    if scored.charts and job.sends_charts:
        outcome += f" charts={_send_charts(job, scored, scorer)}"
    return outcome


def send_report(job: Job, scored: Scored, scorer: Scorer) -> str:
    """The answer is written again as well, since a progress line may have taken its place."""
    job.sends_charts = False
    note = "slack.report_direct" if _documents_go_elsewhere(job, scored) else "slack.report_here"
    return send(job, replace(scored, reply=with_note(scored.reply, note)), scorer)


def share(job: Job, scored: Scored) -> str:
    """Post a private answer to its conversation, and take the Share button off the private one."""
    shared = job.responder.share(scored.reply)
    job.was_refused = not shared
    reply = with_note(_without_private_rows(job, scored), "slack.shared" if shared else "slack.not_shared")
    job.responder.answer(reply, job.ticket, can_follow_up=True, shareable=not shared)
    return "shared" if shared else "not_shared"


def ticket_for_answer(ticket: Ticket, request: Request) -> Ticket:
    """Its changes are written into its text. Charts are asked for once."""
    if request.show == "charts":
        request = replace(request, options={name: value for name, value in request.options.items() if name != "show"})
    return ticket.model_copy(update={"text": spell(request), "changes": {}, "asked_by": ""})


def _documents_go_elsewhere(job: Job, scored: Scored) -> bool:
    """To the asker's direct messages, that is. A private answer's always do, and so do rows from outside the thread."""
    if job.origin.is_direct:
        return False
    return not job.origin.is_public or (scored.lists_rows and not scored.files_are_in_thread)


def _without_private_rows(job: Job, scored: Scored) -> Reply:
    if not (scored.lists_rows and _documents_go_elsewhere(job, scored)):
        return scored.reply
    note = "slack.rows_elsewhere" if job.origin.is_public else "slack.rows_direct"
    return with_note(without_rows(scored.reply), note)


def _with_file_hint(reply: Reply, job: Job, request: Request) -> Reply:
    has_nothing_to_score = request.action == "score" and not (request.has_numbers or job.ticket.files)
    if has_nothing_to_score and job.kind in ("mention", "shortcut"):
        return with_note(reply, "slack.no_file_came")
    if reply.kind == "guide" and (has_nothing_to_score or request.action == "help"):
        return with_note(reply, "slack.how_to_send_a_file")
    return reply


def _send_documents(job: Job, scored: Scored) -> str:
    words, privately = Words(job.language), _documents_go_elsewhere(job, scored)
    outcome = job.responder.attach(scored.documents, words("slack.file_caption"), privately=privately)
    if outcome != SENT:
        _say_not_sent(job, words("slack.file_refused", name=scored.documents[0].filename, reason=outcome))
    return outcome


def _send_charts(job: Job, scored: Scored, scorer: Scorer) -> str:
    """The asker hears of a failure only if they asked for charts."""
    words, were_asked_for = Words(job.language), scored.request.show == "charts"
    try:
        pictures = scorer.draw(job.origin.user, scored.charts)
    except InputError as error:
        if were_asked_for:
            _say_not_sent(job, in_one_paragraph(error, job.language))
        return error.code
    outcome = job.responder.attach(pictures, words("slack.charts_caption"))
    if were_asked_for and outcome != SENT:
        _say_not_sent(job, words("slack.file_refused", name=pictures[0].filename, reason=outcome))
    return outcome


def _say_not_sent(job: Job, text: str) -> None:
    job.was_refused = True
    job.responder.tell_asker(text)
