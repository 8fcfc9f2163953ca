"""One accepted request, from its acknowledgement to its answer."""

from collections.abc import Callable, Sequence

from bot.errors import InputError
from bot.render.blocks import Ticket
from bot.reply.parts import Reply, Text
from bot.request.language import language_of
from bot.request.parser import spell
from bot.request.request import Request
from bot.slack.delivery.responder import Responder
from bot.slack.failures import PassingFailure, SlackFailure, reply_to_failure
from bot.slack.inbound.files import SlackFile
from bot.slack.inbound.origin import Origin
from bot.wording.catalogue import Words
from metrics.records import Struct, field, replace

# Characters that parse in a few milliseconds. A thread that parses holds the interpreter's lock, which
# acknowledgements, the health check and signals all need, so anything longer goes to a worker process.
SHORT_TEXT = 500


def is_short(*tickets: Ticket) -> bool:
    return sum(len(ticket.text) + sum(map(len, ticket.changes.values())) for ticket in tickets) <= SHORT_TEXT


class Job(Struct, eq=False):
    kind: str  # for the log
    origin: Origin
    responder: Responder
    language: str  # the best guess so far, since a failure can come at any point
    ticket: Ticket = field(default_factory=Ticket)
    attached: Sequence[SlackFile] = ()  # the files of the message that asks
    request: Request | None = None  # once the ticket is parsed
    sends_charts: bool = True
    sends_rows: bool = True
    is_repeat: bool = False  # of a click, whose uploads the first one has made
    was_refused: bool = False  # an upload or a share, so a second click is a new try
    awaits_context: bool = False  # the ticket holds only a follow-up's own words so far
    is_typed_in_box: bool = False
    warning: str = ""  # the key of a sentence that opens the reply, whatever that turns out to be
    # Set by a job that ends in a form or the Home tab. It posts no message, for a failure or for progress.
    fail_in_view: Callable[[InputError], object] | None = None
    _ticket_as_sent: Ticket | None = None

    @property
    def can_follow_up(self) -> bool:
        """Whether a follow-up could build on this request, as it cannot on help or thanks."""
        return self.request is not None and (self.request.action == "score" or bool(self.ticket.files))

    def set_ticket(self, ticket: Ticket) -> None:
        self.ticket = ticket
        self._ticket_as_sent = self._ticket_as_sent or ticket
        self.language = language_of(ticket.text[:SHORT_TEXT], self.language)

    def set_progress(self, status: Callable[[Words], str]) -> None:
        """`status` is called only if the job turns out to be slow."""
        if not self.fail_in_view:
            self.responder.set_progress(lambda: status(Words(self.language)))

    def fail(self, error: InputError) -> None:
        """Tell the owner, unless they have had an answer already."""
        if self.fail_in_view:
            self.fail_in_view(error)
            return
        ticket = self.ticket
        can_follow_up = self.can_follow_up and not isinstance(error, SlackFailure)
        if self.request and can_follow_up:
            ticket = ticket.model_copy(update={"text": spell(self.request), "changes": {}})
        self.responder.fail(
            self.with_warning(reply_to_failure(error, self.language)),
            ticket,
            clicked_ticket=(self._ticket_as_sent or ticket).model_copy(update={"changes": {}}),
            can_follow_up=can_follow_up,
            retry=isinstance(error, PassingFailure) and not self.awaits_context,
        )

    def with_warning(self, reply: Reply) -> Reply:
        opening = [Text(Words(reply.language)(self.warning))] if self.warning else []
        return replace(reply, parts=[*opening, *reply.parts])
