"""One accepted request, from its acknowledgement to its answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from bot.errors import InputError
from bot.render.blocks import Ticket
from bot.request.language import language_of
from bot.slack.delivery.responder import Responder
from bot.slack.inbound.files import SlackFile
from bot.slack.inbound.origin import Origin
from bot.wording.catalogue import Words

# Characters that parse in a few milliseconds. A thread that parses holds the interpreter's lock, which
# acknowledgements, the health check and signals all need, so anything longer goes to a worker process.
SHORT_TEXT = 2_000


def is_short(ticket: Ticket) -> bool:
    return len(ticket.text) + sum(map(len, ticket.changes.values())) <= SHORT_TEXT


@dataclass(eq=False)
class Job:
    kind: str  # for the log
    origin: Origin
    responder: Responder
    language: str  # the best guess so far, since a failure can come at any point
    ticket: Ticket = field(default_factory=Ticket)
    attached: Sequence[SlackFile] = ()  # the files of the message that asks
    sends_charts: bool = True
    # Set by a job that ends in a form or the Home tab. It posts no message, for a failure or for progress.
    fail_in_view: Callable[[InputError], object] | None = None

    def set_ticket(self, ticket: Ticket) -> None:
        self.ticket = ticket
        self.language = language_of(ticket.text[:SHORT_TEXT], self.language)

    def set_progress(self, status: Callable[[Words], str]) -> None:
        """`status` is called only if the job turns out to be slow."""
        if not self.fail_in_view:
            self.responder.set_progress(lambda: status(Words(self.language)))

    def fail(self, error: InputError) -> None:
        """Tell the owner, unless they have had an answer already."""
        if self.fail_in_view:
            self.fail_in_view(error)
        else:
            self.responder.fail(error, self.language, self.ticket)
