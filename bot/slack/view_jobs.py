"""The jobs that end in a form or the Home tab."""

from collections.abc import Callable
from typing import Any

from slack_sdk import WebClient

from bot.errors import InputError
from bot.render.blocks.elements import Block, paragraph
from bot.request.request import Request
from bot.slack.api import CALL_ERRORS, error_code
from bot.slack.desk import Job
from bot.slack.failures import SlackFailure, reply_to_failure
from bot.slack.forms import FormState, change_form, notice_form, reply_blocks, start_form
from bot.slack.jobs import Answering
from bot.slack.origin import Origin
from bot.slack.scorer import Order, Scorer
from bot.wording.catalogue import Words


def advising_form(scorer: Scorer, order: Order, request: Request, state: FormState) -> Block:
    """The starting form, with the advice for the request's use case if it has one."""
    use_case = scorer.use_cases.recognise(request).use_case
    advice = scorer.answer(order, request).reply if use_case else None
    return start_form(state, Words(request.language), scorer.use_cases, use_case.key if use_case else None, advice)


class Commanding(Answering):
    """A slash command. With no numbers it opens the form, and gives the advice alone if the form cannot open."""

    def __init__(self, scorer: Scorer, order: Order, origin: Origin, client: WebClient, trigger_id: str) -> None:
        super().__init__("command", scorer, order, origin.outbox(client))
        self._origin = origin
        self._client = client
        self._trigger_id = trigger_id

    def _respond(self, request: Request) -> str:
        wants_form = request.action == "score" and not request.has_numbers
        if wants_form and (packed := self._order.settled(request).pack()):
            form = advising_form(self._scorer, self._order, request, FormState(origin=self._origin, ticket=packed))
            if _shown(lambda: self._client.views_open(trigger_id=self._trigger_id, view=form)) == "shown":
                return "form"
        return super()._respond(request)


class Changing(Answering):
    """The Change button. Its menus come from the file, and a trigger lasts three seconds, so the form opens first."""

    def __init__(self, scorer: Scorer, order: Order, state: FormState, client: WebClient, trigger_id: str) -> None:
        super().__init__("change", scorer, order, state.origin.outbox(client))
        self._state = state
        self._client = client
        self._trigger_id = trigger_id
        self._view_id: str | None = None

    def abandon(self, failure: SlackFailure) -> None:
        if self._view_id:
            self._fill(self._notice(failure))
        else:
            super().abandon(failure)

    def _respond(self, request: Request) -> str:
        words = Words(request.language)
        waiting = notice_form([paragraph(words("slack.form.loading"))], words)
        try:
            self._view_id = self._client.views_open(trigger_id=self._trigger_id, view=waiting)["view"]["id"]
        except CALL_ERRORS:
            raise SlackFailure("form_not_opened") from None
        try:
            return self._fill(change_form(self._state, request, self._scorer.answer(self._order, request).reply))
        except InputError as error:
            self._fill(self._notice(error))
            return f"refusal:{error.code}"

    def _notice(self, error: InputError) -> Block:
        language = self._order.language
        return notice_form(reply_blocks(reply_to_failure(error, language)), Words(language))

    def _fill(self, form: Block) -> str:
        return _shown(lambda: self._client.views_update(view_id=self._view_id, view=form))


class Redrawing(Job):
    """One call that redraws a view. If it fails the old view stays, and nobody is owed a message."""

    def __init__(self, kind: str, call: Callable[[], Any]) -> None:
        super().__init__(kind)
        self._call = call

    def run(self) -> str:
        return _shown(self._call)

    def abandon(self, failure: SlackFailure) -> None:
        pass


def _shown(call: Callable[[], Any]) -> str:
    try:
        call()
    except CALL_ERRORS as error:
        return f"not_shown:{error_code(error)}"
    return "shown"
