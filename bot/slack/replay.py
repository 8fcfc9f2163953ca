"""Which request and files a message builds on. What its words change is for `bot.request.conversation` to say.

The bot's last reply carries the request as it then stood. Messages since then are replayed in order, since a reply
may still be on its way, or may have had no room to carry a pasted table.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Literal

from bot.errors import InputError
from bot.render.blocks import Ticket
from bot.request import understanding
from bot.request.conversation import Turn, follow_up
from bot.request.language import language_of
from bot.request.parser import parse, spell
from bot.request.request import Request
from metrics.records import Struct, replace


class EarlierMessage(Struct, frozen=True):
    """A reply of the bot's, a request made to it, or an upload that was not meant for it."""

    kind: Literal["reply", "request", "upload"]
    ticket: Ticket


class FullRequest(Struct, frozen=True):
    """A message together with the options and files that it keeps from its thread."""

    request: Request
    ticket: Ticket
    last_answered: Request | None = None  # the last request that got an answer from the same files
    leaves_out: bool = False  # an earlier message that could not be followed


def stands_alone(ticket: Ticket, language: str) -> bool:
    """Whether a message has its own data and, tried after a request like itself, takes nothing from that one."""
    try:
        own = parse(ticket.text, language)
        turn = follow_up(own, ticket.text, language, brings_files=bool(ticket.files))
    except InputError:
        return False
    return (bool(ticket.files) or _holds_results(own)) and turn == Turn(own, keeps_files=False)


def asks_to_compare(ticket: Ticket, language: str) -> bool:
    """Whether the same words, sent with a file, would have it compared with the one before."""
    return follow_up(Request(language), ticket.text, language, brings_files=True).keeps_files


def replay(earlier: Sequence[EarlierMessage], ticket: Ticket, language: str) -> tuple[FullRequest, FullRequest | None]:
    """The message's request. After a refusal that it may not have mended, also the same without what was refused.

    Of the replies in `earlier`, only the first can be anything but a refusal.
    """
    replies = [place for place, message in enumerate(earlier) if message.kind == "reply"]
    if not replies:
        return _replayed(earlier, ticket, language), None
    first_reply, last_reply = earlier[replies[0]], earlier[replies[-1]]
    since = earlier[replies[-1] + 1 :]
    full = _replayed([last_reply, *since], ticket, language)
    if len(replies) == 1 or first_reply.ticket.kind == "refusal":
        return full, None
    try:
        without_refused = _replayed([first_reply, *since], ticket, language)
    except InputError:
        return full, None
    # New data that was refused is never swapped for the old.
    has_other_data = any(_data_of(full)) and _data_of(full) != _data_of(without_refused)
    if has_other_data or without_refused.request == full.request:
        return full, None
    return full, replace(without_refused, leaves_out=True)


def _data_of(full: FullRequest) -> tuple[object, ...]:
    return full.ticket.files, full.request.typed, full.request.pasted


def _replayed(earlier: Sequence[EarlierMessage], ticket: Ticket, language: str) -> FullRequest:
    thread, corrections = _Thread(language), {}
    if any(message.kind == "request" for message in earlier):
        with suppress(InputError):
            corrections = dict(parse(ticket.text, language).options)
    for message in earlier:
        if message.kind == "upload":
            thread.add_upload(message.ticket)
        elif message.kind == "reply":
            thread.add_reply(message.ticket)
        else:
            thread.add_request(message.ticket, corrections)
    return thread.followed_by(ticket)


class _Thread:
    def __init__(self, language: str) -> None:
        self._language = language
        self._last: FullRequest | None = None
        self._upload: Ticket | None = None  # posted since the last request, and not yet scored

    def add_upload(self, ticket: Ticket) -> None:
        self._last, self._upload = self._before_new_files(), ticket

    def add_reply(self, ticket: Ticket) -> None:
        try:
            request = parse(ticket.text, self._language)
        except InputError:
            self._leave_out(ticket)
        else:
            self._last = FullRequest(request, ticket, None if ticket.kind in ("question", "refusal") else request)

    def add_request(self, ticket: Ticket, corrections: Mapping[str, str]) -> None:
        try:
            full = self._followed_by_corrected(ticket, corrections)
        except InputError:
            self._leave_out(ticket)
        else:
            if full.request.action == "score" or full.ticket.files:  # thanks or help leave things as they were
                self._last, self._upload = full, None

    def followed_by(self, ticket: Ticket) -> FullRequest:
        last = self._before_new_files() if ticket.files else self._last
        new_files = ticket if ticket.files else self._upload
        language = self._language_of(ticket)
        if last:
            turn = follow_up(last.request, ticket.text, language, brings_files=new_files is not None)
        else:
            turn = Turn(parse(ticket.text, language), keeps_files=False)
        if not ticket.files and not _is_about_a_file(turn.request):
            new_files = None  # an upload that happens to precede typed counts, or a call for help

        added = [new_files] if new_files else []
        if last is None or not turn.keeps_files:
            return FullRequest(turn.request, _ticket_for(turn.request, added))
        joined = _ticket_for(turn.request, [last.ticket, *added], asked_in=last.ticket.asked_in)
        return FullRequest(turn.request, joined, None if new_files else last.last_answered, last.leaves_out)

    def _followed_by_corrected(self, ticket: Ticket, corrections: Mapping[str, str]) -> FullRequest:
        """A request that cannot be read as it stands may be readable with the options of the newest message."""
        try:
            return self.followed_by(ticket)
        except InputError:
            corrected = spell(parse(ticket.text, self._language_of(ticket), corrections))
            return self.followed_by(ticket.model_copy(update={"text": corrected}))

    def _before_new_files(self) -> FullRequest | None:
        """An upload that nobody asked about is what the next file would be compared with."""
        return self._files_alone(self._upload) if self._upload else self._last

    def _leave_out(self, ticket: Ticket) -> None:
        if ticket.files:
            self._last, self._upload = self._files_alone(ticket), None
        if self._last:
            self._last = replace(self._last, leaves_out=True)

    def _files_alone(self, ticket: Ticket) -> FullRequest:
        return FullRequest(Request(self._language_of(ticket)), ticket)

    def _language_of(self, ticket: Ticket) -> str:
        return language_of(ticket.text, self._last.request.language if self._last else self._language)


def _ticket_for(request: Request, sources: Sequence[Ticket], asked_in: str = "") -> Ticket:
    """With the files of all the sources."""
    sources = [each for each in sources if each.files]
    files = dict.fromkeys(file for each in sources for file in each.files)
    # With two names here, neither person's own files count unless they are shared in the conversation.
    askers = {name for each in sources for name in each.asked_by.split(",") if name}
    return Ticket(text=spell(request), files=tuple(files), asked_by=",".join(sorted(askers)), asked_in=asked_in)


def _is_about_a_file(request: Request) -> bool:
    return request.action in ("score", "explain") and not _holds_results(request)


def _holds_results(request: Request) -> bool:
    return bool(request.typed or request.pasted) or understanding.stands_alone(request)
