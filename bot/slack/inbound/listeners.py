"""Each thing that Slack can send, acknowledged and handed to a thread.

A listener reads a few fields of its payload. It never waits on the network, and parses nothing but a short form.
"""

import re
from collections.abc import Callable, Hashable
from functools import partial

from slack_bolt import Ack, App, BoltContext, BoltResponse
from slack_sdk import WebClient

from bot.render.blocks.controls import Action
from bot.request.language import language_of
from bot.slack.delivery.responder import Responder
from bot.slack.failures import PassingFailure, in_one_paragraph
from bot.slack.handlers import Handlers
from bot.slack.inbound.history import History, Identity
from bot.slack.inbound.messages import Payload, is_from_a_person, says_the_same
from bot.slack.inbound.origin import Origin
from bot.slack.inbound.recent_keys import RecentKeys
from bot.slack.job import SHORT_TEXT, Job
from bot.slack.manifest import SHORTCUT
from bot.slack.runtime.job_threads import JobThreads
from bot.slack.runtime.logs import log, trace
from bot.slack.views.forms import CHANGE_FORM, FOLLOW_UP_FORM, START_FORM, USE_CASE_PICKED, FormState
from bot.slack.views.submission import Submission

REDELIVERY_SECONDS = 30 * 60  # Slack's last ordinary retry comes after about six minutes
DOUBLE_CLICK_SECONDS = 10


class Listeners:
    def __init__(self, client: WebClient, handlers: Handlers, threads: JobThreads, language: str) -> None:
        self._client = client
        self._handlers = handlers
        self._threads = threads
        self._language = language
        self._messages = RecentKeys(REDELIVERY_SECONDS)
        self._clicks = RecentKeys(DOUBLE_CLICK_SECONDS)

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
        app.view(re.compile(f"^({START_FORM}|{CHANGE_FORM}|{FOLLOW_UP_FORM})$"))(self.on_submit)
        app.error(self.on_error)

    def on_command(self, ack: Ack, command: Payload) -> None:
        text = command.get("text", "")
        handle = partial(self._handlers.command, text=text, trigger_id=command["trigger_id"])
        try:
            self._start("command", Origin.of_command(command), handle)
        except PassingFailure as failure:
            log.info("request kind=command outcome=refusal:%s ms=0", failure.code)
            ack(in_one_paragraph(failure, language_of(text[:SHORT_TEXT], self._language)))
        else:
            ack()

    def on_mention(self, event: Payload, context: BoltContext) -> None:
        self._on_message("mention", event, event["channel"], context)

    def on_direct_message(self, event: Payload, context: BoltContext) -> None:
        if event.get("channel_type") != "im":
            return
        message = event
        if event.get("subtype") == "message_changed":
            message = event["message"]
            # A link preview or a new reply changes a message too.
            if "edited" not in message or says_the_same(message, event.get("previous_message", {})):
                return
        self._on_message("direct", message, event["channel"], context)

    def on_home_opened(self, event: Payload) -> None:
        if event.get("tab") == "home":
            self._start("home", Origin(user=event["user"]), self._handlers.home)

    def on_shortcut(self, ack: Ack, shortcut: Payload) -> None:
        handle = partial(self._handlers.shortcut, message=shortcut["message"])
        self._start("shortcut", Origin.of_shortcut(shortcut), handle)
        ack()

    def on_click(self, ack: Ack, body: Payload, action: Payload) -> None:
        origin = Origin.of_click(body)
        click = _click_key(origin, body, action)
        handle = partial(self._handlers.click, action=action, trigger_id=body.get("trigger_id", ""))
        if action["action_id"].startswith(Action.SHARE):
            with self._clicks.first_time(click) as is_new:
                if is_new:
                    self._start("share", origin, partial(self._run_click, click, handle))
        else:
            self._start("click", origin, partial(self._run_click_with_uploads_once, click, handle))
        ack()

    def on_use_case_picked(self, ack: Ack, body: Payload, action: Payload) -> None:
        view = body["view"]
        handle = partial(self._handlers.use_case_picked, view=view, action=action)
        self._start("advice", FormState.of(view).origin, handle)
        ack()

    def on_submit(self, ack: Ack, view: Payload) -> None:
        submission = Submission(view)
        if errors := submission.errors(self._language):
            ack(response_action="errors", errors=errors)
        else:
            self._start("form", submission.origin, partial(self._handlers.form, submission=submission))
            ack()

    def on_error(self, error: Exception) -> BoltResponse:
        """With no acknowledgement, Slack delivers an event again and shows a warning beside a click."""
        if isinstance(error, PassingFailure):
            log.info("request kind=any outcome=not_accepted:%s ms=0", error.code)
            return BoltResponse(status=503)
        log.error("bug kind=listener\n%s", trace(error))
        return BoltResponse(status=500)

    def _on_message(self, kind: str, message: Payload, conversation: str, context: BoltContext) -> None:
        if not is_from_a_person(message):
            return
        with self._messages.first_time((conversation, message["ts"], message.get("edited", {}).get("ts"))) as is_new:
            if is_new:
                direct, identity = kind == "direct", Identity(str(context.bot_id), str(context.bot_user_id))
                history = History(self._client, identity, conversation, direct=direct)
                handle = partial(self._handlers.message, message=message, history=history)
                self._start(kind, Origin.of_message(message, conversation, direct=direct), handle)

    def _run_click_with_uploads_once(self, click: Hashable, handle: Callable[[Job], str], job: Job) -> str:
        """A repeated click rewrites the same message, which is harmless, and may be meant: More, Less, More."""
        with self._clicks.first_time(click) as is_new:
            job.is_repeat = not is_new
            return self._run_click(click, handle, job)

    def _run_click(self, click: Hashable, handle: Callable[[Job], str], job: Job) -> str:
        outcome = handle(job)
        if job.was_refused:
            self._clicks.forget(click)
        return outcome

    def _start(self, kind: str, origin: Origin, handle: Callable[[Job], str]) -> None:
        self._threads.start(Job(kind, origin, Responder(self._client, origin), self._language), handle)


def _click_key(origin: Origin, body: Payload, action: Payload) -> Hashable:
    """The same for a second click on one control, by anyone. A report may be private, so each person gets their own."""
    message = origin.conversation or origin.user, body.get("container", {}).get("message_ts")
    kind = action["action_id"].partition(":")[0]
    value = action.get("value") or str(action.get("selected_option"))
    return message, kind, hash(value), origin.user if kind == Action.REPORT else None
