"""From a request to everything that is posted for it: the reply, and then its charts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.errors import InputError, Question
from bot.render.blocks import Ticket
from bot.reply.parts import Reply
from bot.request.option_table import OPTIONS, Scope
from bot.request.parser import spell
from bot.request.request import Request
from bot.slack.conversation import Attempt, Earlier
from bot.slack.delivery.responder import with_note
from bot.slack.failures import SlackFailure
from bot.slack.job import Job
from bot.slack.runtime.worker_tasks import Scored
from bot.slack.scorer import Scorer


class Answering:
    """Each method returns an outcome for the log."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer

    def answer(self, job: Job, request: Request) -> str:
        return self._send(job, self._scorer.answer(job, request))

    def follow_up(self, job: Job, earlier: Sequence[Earlier]) -> str:
        """The job's ticket holds the new message alone."""
        attempt, *without_refused = self._scorer.attempts(job, earlier)
        try:
            scored = self._try(job, attempt)
        except InputError as error:
            if not without_refused or isinstance(error, Question | SlackFailure):
                raise
            (attempt,) = without_refused
            scored = self._try(job, attempt)
        if attempt.answered:
            job.sends_charts &= changes_the_charts(_changes(attempt.answered.options, scored.request.options))
        return self._send(job, scored)

    def share(self, job: Job) -> str:
        """Post a private answer to its conversation, and take the Share button off the private one."""
        reply = self._scorer.answer(job, self._scorer.parse(job)).reply
        shared = job.responder.share(reply)
        noted = with_note(reply, "slack.shared" if shared else "slack.not_shared")
        job.responder.answer(noted, job.ticket, continues=True, shareable=not shared)
        return "shared" if shared else "not_shared"

    def _try(self, job: Job, attempt: Attempt) -> Scored:
        job.ticket, job.request, job.language = attempt.ticket, attempt.request, attempt.request.language
        job.awaits_context, job.warning = False, "slack.left_out" if attempt.leaves_out else ""
        return self._scorer.answer(job, attempt.request)

    def _send(self, job: Job, scored: Scored) -> str:
        reply = job.warned(_with_file_hint(scored.reply, job, scored.request))
        # Help that was asked for in the box must not take the place of the answer that the box belongs to.
        aside = not job.can_continue and job.is_typed_in_box
        job.responder.answer(reply, as_understood(job.ticket, scored.request), continues=job.can_continue, aside=aside)
        if scored.charts and job.sends_charts and not job.responder.undelivered:
            return f"{reply.kind} charts={self._send_charts(job, scored)}"
        return reply.kind

    def _send_charts(self, job: Job, scored: Scored) -> str:
        try:
            pictures = self._scorer.draw(job.origin.user, scored.charts)
        except InputError as error:
            return error.code
        return job.responder.send_pictures(pictures, job.language)


def as_understood(ticket: Ticket, request: Request) -> Ticket:
    """The ticket for an answer, with its changes written into its text. Charts are asked for once."""
    if request.show == "charts":
        request = replace(request, options={name: value for name, value in request.options.items() if name != "show"})
    return ticket.model_copy(update={"text": spell(request), "changes": {}, "asked_by": ""})


def changes_the_charts(changes: Mapping[str, str]) -> bool:
    """Reading the file another way makes the posted charts wrong. A new cut, bar or use only makes them old."""
    reads_anew = any(name not in OPTIONS or OPTIONS[name].scope is not Scope.ANY for name in changes)
    return reads_anew or changes.get("show") == "charts"


def _changes(before: Mapping[str, str], after: Mapping[str, str]) -> dict[str, str]:
    return {name: after.get(name, "") for name in {*before, *after} if before.get(name) != after.get(name)}


def _with_file_hint(reply: Reply, job: Job, request: Request) -> Reply:
    has_nothing_to_score = request.action == "score" and not (request.has_numbers or job.ticket.files)
    if has_nothing_to_score and job.kind in ("mention", "shortcut"):
        return with_note(reply, "slack.no_file_came")
    if reply.kind == "guide" and (has_nothing_to_score or request.action == "help"):
        return with_note(reply, "slack.how_to_send_a_file")
    return reply
