"""From a request to everything that is posted for it: the reply, then its rows or report, then its charts."""

from collections.abc import Callable, Mapping, Sequence

from bot.errors import InputError, Question
from bot.render.blocks import Ticket, without_rows
from bot.reply.parts import Reply
from bot.request.option_table import OPTIONS, UNUSED, Scope
from bot.request.parser import spell
from bot.request.request import Request
from bot.slack.conversation import Attempt, Earlier
from bot.slack.delivery.responder import with_note
from bot.slack.delivery.uploads import SENT
from bot.slack.failures import SlackFailure
from bot.slack.job import Job
from bot.slack.scored import Scored
from bot.slack.scorer import Scorer
from bot.wording.catalogue import Words
from metrics.records import replace

OtherFiles = Callable[[Sequence[str]], Ticket | None]


class Answering:
    """Each method returns an outcome for the log."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer

    def answer(self, job: Job, request: Request) -> str:
        return self._send(job, self._scorer.answer(job, request, rows=job.sends_rows))

    def report(self, job: Job) -> str:
        """The answer is written again as well, since a progress line may have taken its place."""
        job.sends_charts = False
        scored = self._scorer.answer(job, self._scorer.parse(job), page=True)
        where = "here" if job.origin.is_direct or not _is_private(job, scored) else "direct"
        return self._send(job, replace(scored, reply=with_note(scored.reply, f"slack.report_{where}")))

    def follow_up(self, job: Job, earlier: Sequence[Earlier], other_files: OtherFiles | None = None) -> str:
        """The job's ticket holds the new message alone. One typed in a box has no history, and so no `other_files`."""
        message = job.ticket
        attempt, *without_refused = self._scorer.attempts(job, earlier)
        try:
            scored = self._try(job, attempt)
        except InputError as error:
            if not without_refused or isinstance(error, Question | SlackFailure):
                raise
            (attempt,) = without_refused
            scored = self._try(job, attempt)
        if other_files and _has_nothing_new(attempt, scored) and self._scorer.asks_to_compare(job, message):
            return self._compare(job, message, scored, other_files(attempt.ticket.files))
        if attempt.answered:
            changes = _changes(attempt.answered.options, scored.request.options)
            job.sends_charts = changes_the_charts(changes)
            if changes and not changes_the_rows(changes):  # with no change at all, the list was asked for again
                scored = replace(scored, documents=())
        return self._send(job, scored)

    def share(self, job: Job) -> str:
        """Post a private answer to its conversation, and take the Share button off the private one."""
        scored = self._scorer.answer(job, self._scorer.parse(job))
        shared = job.responder.share(scored.reply)
        noted = with_note(_for_its_readers(job, scored), "slack.shared" if shared else "slack.not_shared")
        job.responder.answer(noted, job.ticket, continues=True, shareable=not shared)
        return "shared" if shared else "not_shared"

    def _compare(self, job: Job, message: Ticket, scored: Scored, other: Ticket | None) -> str:
        """The message is played as if the file that was just scored had come with it."""
        if other is None:
            job.sends_charts, job.warning = False, "slack.nothing_to_compare"
            return self._send(job, scored)
        before = Earlier("reply", other.model_copy(update={"text": spell(scored.request)}))
        job.ticket = message.model_copy(update={"files": job.ticket.files})
        return self._send(job, self._try(job, self._scorer.attempts(job, [before])[0]))

    def _try(self, job: Job, attempt: Attempt) -> Scored:
        job.ticket, job.request, job.language = attempt.ticket, attempt.request, attempt.request.language
        job.awaits_context, job.warning = False, "slack.left_out" if attempt.leaves_out else ""
        return self._scorer.answer(job, attempt.request, rows=True)

    def _send(self, job: Job, scored: Scored) -> str:
        reply = job.warned(_with_file_hint(_for_its_readers(job, scored), job, scored.request))
        # Help that was asked for in the box must not take the place of the answer that the box belongs to.
        aside = reply.kind == "guide" and job.is_typed_in_box
        ticket = as_understood(job.ticket, scored.request)
        job.responder.answer(reply, ticket, continues=job.can_continue and not aside, aside=aside)
        outcome: str = reply.kind
        if job.is_repeat or job.responder.undelivered:
            return outcome
        if scored.documents:
            outcome += f" file={_send_documents(job, scored)}"
        if scored.charts and job.sends_charts:
            outcome += f" charts={self._send_charts(job, scored)}"
        return outcome

    def _send_charts(self, job: Job, scored: Scored) -> str:
        try:
            pictures = self._scorer.draw(job.origin.user, scored.charts)
        except InputError as error:
            return error.code
        return job.responder.attach(pictures, Words(job.language)("slack.charts_caption"))


def as_understood(ticket: Ticket, request: Request) -> Ticket:
    """The ticket for an answer, with its changes written into its text. Charts are asked for once."""
    if request.show == "charts":
        request = replace(request, options={name: value for name, value in request.options.items() if name != "show"})
    return ticket.model_copy(update={"text": spell(request), "changes": {}, "asked_by": ""})


def changes_the_charts(changes: Mapping[str, str]) -> bool:
    """Reading the file another way makes the posted charts wrong. A new cut, bar or use only makes them old."""
    reads_anew = any(name not in OPTIONS or OPTIONS[name].scope is not Scope.ANY for name in changes.keys() - {"list"})
    return reads_anew or changes.get("show") == "charts"


def changes_the_rows(changes: Mapping[str, str]) -> bool:
    return bool(changes.keys() - {"lang", "show", "by", "require"})


def _has_nothing_new(attempt: Attempt, scored: Scored) -> bool:
    """Whether a follow-up found one model in the file, and set no option, as "compare with last month" may."""
    if not (attempt.answered and attempt.ticket.files and scored.has_one_model):
        return False
    changes = _changes(attempt.answered.options, scored.request.options)
    return not any(value for name, value in changes.items() if name not in ("lang", "use", UNUSED))


def _is_private(job: Job, scored: Scored) -> bool:
    """Whether its documents are for the asker alone. Rows are, except in the file's own thread."""
    may_be_seen = job.origin.is_direct or scored.files_are_in_thread or not scored.lists_rows
    return not (job.origin.is_public and may_be_seen)


def _for_its_readers(job: Job, scored: Scored) -> Reply:
    if not scored.lists_rows or job.origin.is_direct or not _is_private(job, scored):
        return scored.reply
    where = "elsewhere" if job.origin.is_public else "direct"
    return with_note(without_rows(scored.reply), f"slack.rows_{where}")


def _send_documents(job: Job, scored: Scored) -> str:
    """Unlike a chart, each was asked for, so the asker hears if it does not arrive."""
    words = Words(job.language)
    outcome = job.responder.attach(scored.documents, words("slack.file_caption"), privately=_is_private(job, scored))
    if outcome != SENT:
        job.responder.remark(words("slack.file_refused", name=scored.documents[0].filename, reason=outcome))
    return outcome


def _changes(before: Mapping[str, str], after: Mapping[str, str]) -> dict[str, str]:
    return {name: after.get(name, "") for name in {*before, *after} if before.get(name) != after.get(name)}


def _with_file_hint(reply: Reply, job: Job, request: Request) -> Reply:
    has_nothing_to_score = request.action == "score" and not (request.has_numbers or job.ticket.files)
    if has_nothing_to_score and job.kind in ("mention", "shortcut"):
        return with_note(reply, "slack.no_file_came")
    if reply.kind == "guide" and (has_nothing_to_score or request.action == "help"):
        return with_note(reply, "slack.how_to_send_a_file")
    return reply
