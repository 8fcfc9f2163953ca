"""The jobs that end in a message: answering a request, and sharing the answer."""

from dataclasses import replace

from bot.errors import InputError
from bot.render.blocks import shared_message
from bot.reply.parts import Reply, Text
from bot.request.request import Request
from bot.slack.desk import Job
from bot.slack.failures import SlackFailure
from bot.slack.outbox import Outbox
from bot.slack.places import Place
from bot.slack.scorer import Order, Scorer
from bot.slack.worker_tasks import Scored
from bot.wording.catalogue import Words


class Answering(Job):
    """`charts_sent` says that the ticket, without its changes, has had its charts already."""

    def __init__(self, kind: str, scorer: Scorer, order: Order, outbox: Outbox, *, charts_sent: bool = False) -> None:
        super().__init__(kind)
        self._scorer = scorer
        self._order = order
        self._outbox = outbox
        self._charts_sent = charts_sent

    def run(self) -> str:
        try:
            outcome = self._respond(self._scorer.read(self._order))
        except InputError as error:
            outcome = f"{self._outbox.fail(error, self._order.language, self._order.ticket)}:{error.code}"
        return f"{outcome} delivered=no" if self._outbox.undelivered else outcome

    def abandon(self, failure: SlackFailure) -> None:
        self._outbox.fail(failure, self._order.language, self._order.ticket)

    def _respond(self, request: Request) -> str:
        answered = self._answer(request)
        reply, ticket = answered.reply, self._order.settled(request)
        has_nothing_to_score = request.action == "score" and not (request.has_numbers or ticket.files)
        if has_nothing_to_score and self.kind in ("mention", "shortcut"):
            reply = _with_note(reply, "slack.no_file_came")
        elif reply.kind == "guide" and (has_nothing_to_score or request.action == "help"):
            reply = _with_note(reply, "slack.how_to_send_a_file")
        self._outbox.answer(reply, ticket)
        is_news = not self._charts_sent or ticket.text != self._order.ticket.text
        if answered.charts and is_news and not self._outbox.undelivered:
            return f"{reply.kind} charts={self._send_charts(answered)}"
        return reply.kind

    def _answer(self, request: Request) -> Scored:
        if not self._scorer.reads_tables(self._order, request):
            return self._scorer.answer(self._order, request)
        with self._outbox.progress(self._order.progress):
            return self._scorer.answer(self._order, request)

    def _send_charts(self, answered: Scored) -> str:
        try:
            pictures = self._scorer.draw(self._order.user, answered.charts)
        except (InputError, TimeoutError) as error:
            return error.code if isinstance(error, InputError) else "too_slow"
        return self._outbox.send_pictures(pictures, Words(self._order.language)("slack.charts_caption"))


class Sharing(Answering):
    """Post a private answer to its conversation, and take the Share button off the private one."""

    def __init__(self, scorer: Scorer, order: Order, outbox: Outbox, channel: Place) -> None:
        super().__init__("share", scorer, order, outbox)
        self._channel = channel

    def _respond(self, request: Request) -> str:
        reply = self._answer(request).reply
        shared = self._channel.show(shared_message(reply, self._order.user))
        noted = _with_note(reply, "slack.shared" if shared else "slack.not_shared")
        self._outbox.answer(noted, self._order.ticket, shareable=not shared)
        return "shared" if shared else "not_shared"


class Refusing(Answering):
    """For a request that is known to fail before any work is done."""

    def __init__(self, kind: str, scorer: Scorer, order: Order, outbox: Outbox, failure: SlackFailure) -> None:
        super().__init__(kind, scorer, order, outbox)
        self._failure = failure

    def _respond(self, request: Request) -> str:
        raise self._failure


def _with_note(reply: Reply, key: str) -> Reply:
    return replace(reply, parts=[*reply.parts, Text(Words(reply.language)(key), "note")])
