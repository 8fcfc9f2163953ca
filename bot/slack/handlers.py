"""What each kind of request does once it is acknowledged.

A handler runs in its job's thread and returns an outcome for the log. An InputError that it raises becomes the reply.
"""

from collections.abc import Callable
from dataclasses import replace

from slack_sdk import WebClient

from bot.errors import InputError
from bot.render.blocks import Ticket
from bot.render.blocks.controls import Action
from bot.render.blocks.elements import Block
from bot.render.blocks.ticket import unpack_changes
from bot.reply.parts import Reply
from bot.request.option_table import OPTIONS, Scope
from bot.request.parser import spell
from bot.request.request import Request
from bot.slack.api import CALL_ERRORS, error_code
from bot.slack.delivery.responder import with_note
from bot.slack.failures import SlackFailure
from bot.slack.inbound.messages import Payload, attached_files, decode, ticket_of
from bot.slack.job import Job
from bot.slack.runtime.worker_tasks import Scored
from bot.slack.scorer import Scorer
from bot.slack.views.forms import FormState, bar_form, change_form, failure_form, loading_form, start_form
from bot.slack.views.home import home_view
from bot.slack.views.submission import Submission
from bot.wording.catalogue import Words


class Handlers:
    def __init__(self, client: WebClient, scorer: Scorer) -> None:
        self._client = client
        self._scorer = scorer

    def command(self, job: Job, text: str, trigger_id: str) -> str:
        job.set_ticket(Ticket(text=decode(text)))
        return self._open_form_or_answer(job, trigger_id)

    def message(self, job: Job, message: Payload) -> str:
        job.attached = attached_files(message)
        job.set_ticket(ticket_of(message))
        return self._answer(job, self._scorer.parse(job))

    def shortcut(self, job: Job, message: Payload) -> str:
        job.attached = attached_files(message)
        job.set_ticket(ticket_of(message))
        if job.ticket.files:  # the words around someone's file were not written for the bot
            job.ticket = Ticket(text=f"lang={job.language}", files=job.ticket.files)
        return self._answer(job, self._scorer.parse(job))

    def form(self, job: Job, submission: Submission) -> str:
        job.set_ticket(submission.ticket)
        job.sends_charts = submission.is_start or _changes_the_charts(job.ticket)
        return self._answer(job, self._scorer.parse(job))

    def click(self, job: Job, action: Payload, trigger_id: str) -> str:
        kind, ticket = _read_control(action)
        job.set_ticket(ticket)
        match kind:
            case Action.SHOW | Action.PICK:
                job.sends_charts &= _changes_the_charts(ticket)
                return self._answer(job, self._scorer.parse(job))
            case Action.RETRY | Action.EXAMPLE:
                return self._answer(job, self._scorer.parse(job))
            case Action.SHARE:
                return self._share(job)
            case Action.CHANGE | Action.BAR:
                return self._open_form_on(job, kind, FormState(origin=job.origin, ticket=action["value"]), trigger_id)
            case Action.FORM:
                return self._open_form_or_answer(job, trigger_id)
            case Action.HOME:
                return self.home(job)

    def use_case_picked(self, job: Job, view: Payload, action: Payload) -> str:
        job.fail_in_view = _leave_view_as_it_is
        state, picked = FormState.of(view), action.get("selected_option")
        job.set_ticket(Ticket.unpack(state.ticket).changed(unpack_changes(picked["value"]) if picked else {}))
        return self._update_form(view["id"], self._start_form(job, self._scorer.parse(job), state))

    def home(self, job: Job) -> str:
        job.fail_in_view = _leave_view_as_it_is
        return _outcome_of(lambda: self._client.views_publish(user_id=job.origin.user, view=home_view(job.language)))

    def _answer(self, job: Job, request: Request) -> str:
        scored = self._scorer.answer(job, request)
        job.responder.answer(_with_file_hint(scored.reply, job, request), _as_understood(job.ticket, request))
        if scored.charts and job.sends_charts and not job.responder.undelivered:
            return f"{scored.reply.kind} charts={self._send_charts(job, scored)}"
        return scored.reply.kind

    def _send_charts(self, job: Job, scored: Scored) -> str:
        try:
            pictures = self._scorer.draw(job.origin.user, scored.charts)
        except InputError as error:
            return error.code
        return job.responder.send_pictures(pictures, job.language)

    def _share(self, job: Job) -> str:
        """Post a private answer to its conversation, and take the Share button off the private one."""
        reply = self._scorer.answer(job, self._scorer.parse(job)).reply
        shared = job.responder.share(reply)
        noted = with_note(reply, "slack.shared" if shared else "slack.not_shared")
        job.responder.answer(noted, job.ticket, shareable=not shared)
        return "shared" if shared else "not_shared"

    def _open_form_or_answer(self, job: Job, trigger_id: str) -> str:
        """A request with no numbers opens the form, and gets the advice alone if the form cannot open."""
        request = self._scorer.parse(job)
        wants_form = request.action == "score" and not request.has_numbers
        if wants_form and (packed := _as_understood(job.ticket, request).pack()):
            form = self._start_form(job, request, FormState(origin=job.origin, ticket=packed))
            if _outcome_of(lambda: self._client.views_open(trigger_id=trigger_id, view=form)) == "shown":
                return "form"
        return self._answer(job, request)

    def _start_form(self, job: Job, request: Request, state: FormState) -> Block:
        use_cases = self._scorer.use_cases
        use_case = use_cases.recognise(request).use_case
        advice = self._scorer.answer(job, request).reply if use_case else None
        return start_form(state, Words(request.language), use_cases, use_case.key if use_case else None, advice)

    def _open_form_on(self, job: Job, kind: Action, state: FormState, trigger_id: str) -> str:
        """Its fields come from the file, and a trigger lasts three seconds, so a form on an answer opens empty."""
        form, title = (bar_form, "bar_title") if kind is Action.BAR else (change_form, "change_title")
        try:
            view_id = self._client.views_open(trigger_id=trigger_id, view=loading_form(job.language, title))["view"][
                "id"
            ]
        except CALL_ERRORS:
            raise SlackFailure("form_not_opened") from None
        job.fail_in_view = lambda error: self._update_form(view_id, failure_form(error, job.language))
        request = self._scorer.parse(job)
        return self._update_form(view_id, form(state, request, self._scorer.answer(job, request).reply))

    def _update_form(self, view_id: str, form: Block) -> str:
        return _outcome_of(lambda: self._client.views_update(view_id=view_id, view=form))


def _read_control(action: Payload) -> tuple[Action, Ticket]:
    try:
        kind = Action(action["action_id"].partition(":")[0])
        if "value" in action:
            return kind, Ticket.unpack(action["value"])
        return kind, Ticket.unpack(action["block_id"][1:]).changed(unpack_changes(action["selected_option"]["value"]))
    except (KeyError, ValueError):
        raise SlackFailure("unknown_control") from None


def _as_understood(ticket: Ticket, request: Request) -> Ticket:
    """The ticket for an answer, with its changes written into its text. Charts are asked for once."""
    if request.show == "charts":
        request = replace(request, options={name: value for name, value in request.options.items() if name != "show"})
    return ticket.model_copy(update={"text": spell(request), "changes": {}, "asked_by": ""})


def _changes_the_charts(ticket: Ticket) -> bool:
    """Reading the file another way makes the posted charts wrong. A new cut, bar or use only makes them old."""
    reads_anew = any(name not in OPTIONS or OPTIONS[name].scope is not Scope.ANY for name in ticket.changes)
    is_first_answer = bool(ticket.asked_by)
    return reads_anew or is_first_answer or ticket.changes.get("show") == "charts"


def _with_file_hint(reply: Reply, job: Job, request: Request) -> Reply:
    has_nothing_to_score = request.action == "score" and not (request.has_numbers or job.ticket.files)
    if has_nothing_to_score and job.kind in ("mention", "shortcut"):
        return with_note(reply, "slack.no_file_came")
    if reply.kind == "guide" and (has_nothing_to_score or request.action == "help"):
        return with_note(reply, "slack.how_to_send_a_file")
    return reply


def _leave_view_as_it_is(error: InputError) -> None:
    """A view that is only being redrawn still works as it was, so nobody is owed a message."""


def _outcome_of(show_view: Callable[[], object]) -> str:
    try:
        show_view()
    except CALL_ERRORS as error:
        return f"not_shown:{error_code(error)}"
    return "shown"
