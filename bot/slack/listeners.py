"""Each thing Slack can send, turned into a job. Nothing here waits on the network, so every ack is prompt."""

import re
from collections.abc import Sequence

from slack_bolt import Ack, App, BoltResponse
from slack_sdk import WebClient

from bot.errors import InputError
from bot.render.blocks import Ticket
from bot.render.blocks.controls import Action
from bot.render.blocks.ticket import unpack_changes
from bot.slack.desk import Desk, Job
from bot.slack.failures import PassingFailure, SlackFailure, in_one_paragraph
from bot.slack.files import SlackFile
from bot.slack.forms import CHANGE_FORM, START_FORM, USE_CASE_PICKED, Filled, FormState
from bot.slack.home import home_view
from bot.slack.incoming import Payload, attached_files, decode, files_of, says_the_same, text_of
from bot.slack.jobs import Answering, Refusing, Sharing
from bot.slack.logs import log, trace
from bot.slack.manifest import SHORTCUT
from bot.slack.origin import Origin
from bot.slack.places import ResponseUrl
from bot.slack.recent import Recent
from bot.slack.scorer import Order, Scorer
from bot.slack.view_jobs import Changing, Commanding, Redrawing, advising_form
from bot.wording.catalogue import Words

REDELIVERY_SECONDS = 30 * 60  # Slack's last ordinary retry comes after about six minutes
DOUBLE_CLICK_SECONDS = 10
SENT_BY_A_PERSON = (None, "file_share", "thread_broadcast")


class Listeners:
    def __init__(self, client: WebClient, scorer: Scorer, desk: Desk, language: str) -> None:
        self._client = client
        self._scorer = scorer
        self._desk = desk
        self._language = language
        self._messages = Recent(REDELIVERY_SECONDS)
        self._shares = Recent(DOUBLE_CLICK_SECONDS)

    def register(self, app: App) -> None:
        anything = re.compile("")
        app.command(anything)(self.on_command)  # a team may rename the command in its manifest
        app.event("app_mention")(self.on_mention)
        app.event("message")(self.on_direct_message)
        app.event("app_home_opened")(self.on_home_opened)
        app.event(anything)(lambda: None)  # Slack sends again whatever is not acknowledged
        app.shortcut(SHORTCUT)(self.on_shortcut)
        app.action(USE_CASE_PICKED)(self.on_use_case_picked)
        app.action(anything)(self.on_click)
        app.view(re.compile(f"^({START_FORM}|{CHANGE_FORM})$"))(self.on_submit)
        app.error(self.on_error)

    def on_command(self, ack: Ack, command: Payload) -> None:
        origin = Origin(
            user=command["user_id"], conversation=command["channel_id"], response_url=command["response_url"]
        )
        order = Order(
            origin.asker, Ticket(), self._language, decode=lambda: Ticket(text=decode(command.get("text", "")))
        )
        try:
            self._desk.accept(Commanding(self._scorer, order, origin, self._client, command["trigger_id"]))
        except PassingFailure as failure:
            log.info("request kind=command outcome=refusal:%s ms=0", failure.code)
            ack(in_one_paragraph(failure, order.language))
        else:
            ack()

    def on_mention(self, event: Payload) -> None:
        self._on_message("mention", event, event["channel"])

    def on_direct_message(self, event: Payload) -> None:
        if event.get("channel_type") != "im":
            return
        message = event
        if event.get("subtype") == "message_changed":
            message = event["message"]
            # A link preview or a new reply changes a message too.
            if "edited" not in message or says_the_same(message, event.get("previous_message", {})):
                return
        if message.get("subtype") in SENT_BY_A_PERSON:
            self._on_message("direct", message, event["channel"])

    def on_home_opened(self, event: Payload) -> None:
        if event.get("tab") == "home":
            self._desk.accept(self._home(event["user"], self._language))

    def on_shortcut(self, ack: Ack, shortcut: Payload) -> None:
        origin = Origin(
            user=shortcut["user"]["id"], conversation=shortcut["channel"]["id"], response_url=shortcut["response_url"]
        )
        message = shortcut["message"]

        def read_message() -> Ticket:
            ticket = _ticket_of_message(message)
            if not ticket.files:
                return ticket
            # The words around someone's file were not written for the bot.
            return Ticket(text=f"lang={self._scorer.order(origin.asker, ticket).language}", files=ticket.files)

        order = Order(origin.asker, Ticket(), self._language, attached_files(message), read_message)
        self._desk.accept(Answering("shortcut", self._scorer, order, origin.outbox(self._client)))
        ack()

    def on_click(self, ack: Ack, body: Payload, action: Payload) -> None:
        origin = Origin.of_click(body)
        if action["action_id"].startswith(Action.SHARE):
            with self._shares.first_time((origin.user, body["container"].get("message_ts"), action["value"])) as is_new:
                if is_new:
                    self._desk.accept(self._job_for_click(origin, body, action))
        else:
            self._desk.accept(self._job_for_click(origin, body, action))
        ack()

    def on_use_case_picked(self, ack: Ack, body: Payload, action: Payload) -> None:
        view = body["view"]
        state = FormState.of(view)
        changes = unpack_changes(action["selected_option"]["value"]) if action.get("selected_option") else {}
        order = self._scorer.order(state.origin.asker, Ticket.unpack(state.ticket).changed(changes))

        def redraw() -> None:
            form = advising_form(self._scorer, order, self._scorer.read(order), state)
            self._client.views_update(view_id=view["id"], view=form)

        self._desk.accept(Redrawing("advice", redraw))
        ack()

    def on_submit(self, ack: Ack, view: Payload) -> None:
        filled = Filled(view)
        origin, is_start = filled.state.origin, view["callback_id"] == START_FORM
        order = self._scorer.order(origin.asker, filled.ticket)
        errors = filled.gaps(Words(order.language)) if is_start else {}
        try:
            if order.is_short:  # a longer request is checked after the form has closed
                self._scorer.read(order)
        except InputError as error:
            errors = errors or dict.fromkeys(filled.typed_fields(), in_one_paragraph(error, order.language))
        if errors:
            ack(response_action="errors", errors=errors)
            return
        self._desk.accept(Answering("form", self._scorer, order, origin.outbox(self._client), charts_sent=not is_start))
        ack()

    def on_error(self, error: Exception) -> BoltResponse:
        """With no acknowledgement, Slack delivers an event again and shows a warning beside a click."""
        if isinstance(error, PassingFailure):
            log.info("request kind=any outcome=not_accepted:%s ms=0", error.code)
            return BoltResponse(status=503)
        log.error("bug kind=listener\n%s", trace(error))
        return BoltResponse(status=500)

    def _on_message(self, kind: str, message: Payload, channel: str) -> None:
        if message.get("bot_id") or message.get("user") in (None, "USLACKBOT"):
            return
        with self._messages.first_time((channel, message["ts"], message.get("edited", {}).get("ts"))) as is_new:
            if is_new:
                origin = Origin.of_message(message, channel, direct=kind == "direct")
                order = Order(
                    origin.asker, Ticket(), self._language, attached_files(message), lambda: _ticket_of_message(message)
                )
                self._desk.accept(Answering(kind, self._scorer, order, origin.outbox(self._client)))

    def _job_for_click(self, origin: Origin, body: Payload, action: Payload) -> Job:
        outbox = origin.outbox(self._client)
        try:
            kind, ticket = Action(action["action_id"].partition(":")[0]), _ticket_of(action)
        except (KeyError, ValueError):
            order = self._scorer.order(origin.asker, Ticket())
            return Refusing("click", self._scorer, order, outbox, SlackFailure("unknown_control"))
        order = self._scorer.order(origin.asker, ticket)
        match kind:
            case Action.SHOW | Action.PICK:
                return Answering("click", self._scorer, order, outbox, charts_sent=not ticket.changes)
            case Action.RETRY | Action.EXAMPLE:
                return Answering(kind, self._scorer, order, outbox)
            case Action.SHARE:
                channel = ResponseUrl(self._client, body["response_url"], private=False)
                return Sharing(self._scorer, order, outbox, channel)
            case Action.CHANGE:
                state = FormState(origin=origin, ticket=action["value"])
                return Changing(self._scorer, order, state, self._client, body["trigger_id"])
            case Action.FORM:
                return Commanding(self._scorer, order, origin, self._client, body["trigger_id"])
            case Action.HOME:
                return self._home(origin.user, order.language)

    def _home(self, user: str, language: str) -> Job:
        return Redrawing("home", lambda: self._client.views_publish(user_id=user, view=home_view(language)))


def _ticket_of_message(message: Payload) -> Ticket:
    text, files = text_of(message), files_of(message)
    # A screenshot beside a table or typed numbers is only an illustration.
    tables: Sequence[SlackFile] = [file for file in files if not file.is_media]
    return Ticket(text=text, files=tuple(file.id for file in (tables if tables or re.search(r"\d", text) else files)))


def _ticket_of(action: Payload) -> Ticket:
    if "value" in action:
        return Ticket.unpack(action["value"])
    return Ticket.unpack(action["block_id"][1:]).changed(unpack_changes(action["selected_option"]["value"]))
