"""What each kind of request does once it is acknowledged.

A handler runs in its job's thread and returns an outcome for the log. An InputError that it raises becomes the reply.
"""

from collections.abc import Callable
from functools import partial

from slack_sdk import WebClient

from bot.errors import InputError
from bot.render.blocks import Ticket
from bot.render.blocks.controls import Action, read_control
from bot.render.blocks.elements import Block
from bot.render.blocks.ticket import unpack_changes
from bot.request.request import Request
from bot.slack import changes
from bot.slack.api import CALL_ERRORS, error_code
from bot.slack.failures import SlackFailure
from bot.slack.follow_ups import score_follow_up
from bot.slack.inbound.history import History
from bot.slack.inbound.messages import Payload, attached_files, decode, ticket_of
from bot.slack.job import Job
from bot.slack.replay import EarlierMessage, stands_alone
from bot.slack.scorer import Scorer
from bot.slack.sending import send, send_report, share, ticket_for_answer
from bot.slack.views.forms import (
    FormState,
    bar_form,
    change_form,
    failure_form,
    follow_up_form,
    loading_form,
    start_form,
)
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

    def message(self, job: Job, message: Payload, history: History) -> str:
        job.attached = attached_files(message)
        job.set_ticket(ticket_of(message))
        if not history.may_be_follow_up(message) or self._stands_alone(job):
            return self._answer(job)
        job.awaits_context = True
        job.set_progress(lambda words: words("slack.progress.history"))
        try:
            earlier = history.before(message)
        except SlackFailure as failure:
            return self._answer_without_history(job, failure)
        scored = score_follow_up(job, self._scorer, earlier, partial(history.other_files, message))
        return send(job, scored, self._scorer)

    def shortcut(self, job: Job, message: Payload) -> str:
        job.attached = attached_files(message)
        job.set_ticket(ticket_of(message))
        if job.ticket.files:  # the words around someone's file were not written for the bot
            job.ticket = Ticket(text=f"lang={job.language}", files=job.ticket.files)
        return self._answer(job)

    def form(self, job: Job, submission: Submission) -> str:
        job.set_ticket(submission.ticket)
        if submission.follow_up is not None:
            return self._follow_up_from_box(job, submission.follow_up)
        if not submission.is_start:
            _upload_only_what_changes(job)
        return self._answer(job)

    def click(self, job: Job, action: Payload, trigger_id: str) -> str:
        try:
            kind, ticket = read_control(action)
        except (KeyError, ValueError):
            raise SlackFailure("unknown_control") from None
        job.set_ticket(ticket)
        match kind:
            case Action.SHOW | Action.PICK:
                _upload_only_what_changes(job)
                return self._answer(job)
            case Action.RETRY | Action.EXAMPLE:
                return self._answer(job)
            case Action.BOX:
                return self._follow_up_from_box(job, action.get("value") or "")
            case Action.WORDS:
                state = FormState(origin=job.origin, ticket=action["value"])
                self._open(trigger_id, follow_up_form(state, Words(job.language), ticket.kind))
                return "form"
            case Action.REPORT:
                return send_report(job, self._scorer.score(job, self._scorer.parse(job), page=True), self._scorer)
            case Action.SHARE:
                return share(job, self._scorer.score(job, self._scorer.parse(job)))
            case Action.CHANGE | Action.BAR:
                state = FormState(origin=job.origin, ticket=action["value"])
                return self._open_form_on_answer(job, kind, state, trigger_id)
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

    def _answer(self, job: Job, parsed: Request | None = None) -> str:
        request = parsed or self._scorer.parse(job)
        scored = self._scorer.score(job, request, rows=job.sends_rows)
        return send(job, scored, self._scorer)

    def _stands_alone(self, job: Job) -> bool:
        return self._scorer.run_parser(job, [job.ticket], stands_alone, job.ticket, job.language)

    def _answer_without_history(self, job: Job, failure: SlackFailure) -> str:
        """An install without the scopes takes each message alone. Otherwise only help can do without the thread."""
        lacks_scope = failure.code == "no_history_scope"
        job.awaits_context = False
        if lacks_scope:
            job.warning = "slack.failures.no_history_scope"  # set first, so that a refusal carries it too
        request = self._scorer.parse(job)
        if not job.can_follow_up:  # help or thanks, which the thread would not have changed
            job.warning = ""
        elif not lacks_scope:
            raise failure
        return self._answer(job, request)

    def _follow_up_from_box(self, job: Job, text: str) -> str:
        earlier = EarlierMessage("reply", job.ticket)
        job.awaits_context = job.is_typed_in_box = True
        job.set_ticket(Ticket(text=text))
        return send(job, score_follow_up(job, self._scorer, [earlier]), self._scorer)

    def _open_form_or_answer(self, job: Job, trigger_id: str) -> str:
        """A request with no numbers opens the form, and gets the advice alone if the form cannot open."""
        request = self._scorer.parse(job)
        wants_form = request.action == "score" and not request.has_numbers
        if wants_form and (packed := ticket_for_answer(job.ticket, request).pack()):
            form = self._start_form(job, request, FormState(origin=job.origin, ticket=packed))
            if _outcome_of(lambda: self._client.views_open(trigger_id=trigger_id, view=form)) == "shown":
                return "form"
        return self._answer(job, request)

    def _start_form(self, job: Job, request: Request, state: FormState) -> Block:
        use_cases = self._scorer.use_cases
        use_case = use_cases.recognise(request).use_case
        advice = self._scorer.score(job, request).reply if use_case else None
        return start_form(state, Words(request.language), use_cases, use_case.key if use_case else None, advice)

    def _open_form_on_answer(self, job: Job, kind: Action, state: FormState, trigger_id: str) -> str:
        """Its fields come from the file, and a trigger lasts three seconds, so a form on an answer opens empty."""
        form, title = (bar_form, "bar_title") if kind is Action.BAR else (change_form, "change_title")
        view_id = self._open(trigger_id, loading_form(job.language, title))
        job.fail_in_view = lambda error: self._update_form(view_id, failure_form(error, job.language))
        request = self._scorer.parse(job)
        return self._update_form(view_id, form(state, request, self._scorer.score(job, request).reply))

    def _open(self, trigger_id: str, form: Block) -> str:
        """Returns the id of the open form."""
        try:
            return str(self._client.views_open(trigger_id=trigger_id, view=form)["view"]["id"])
        except CALL_ERRORS:
            raise SlackFailure("form_not_opened") from None

    def _update_form(self, view_id: str, form: Block) -> str:
        return _outcome_of(lambda: self._client.views_update(view_id=view_id, view=form))


def _upload_only_what_changes(job: Job) -> None:
    is_first_answer = bool(job.ticket.asked_by)
    job.sends_charts = is_first_answer or changes.affect_charts(job.ticket.changes)
    job.sends_rows = is_first_answer or changes.affect_rows(job.ticket.changes)


def _leave_view_as_it_is(error: InputError) -> None:
    """A view that is only being redrawn still works as it was, so nobody is owed a message."""


def _outcome_of(show_view: Callable[[], object]) -> str:
    try:
        show_view()
    except CALL_ERRORS as error:
        return f"not_shown:{error_code(error)}"
    return "shown"
