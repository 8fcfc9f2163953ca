"""Which request and files a message builds on. What its words change is for `bot.request.conversation` to say.

The bot's last reply carries the request as it then stood. Messages since then are played again in order, since a reply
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


class Earlier(Struct, frozen=True):
    """A reply of the bot's, a request made to it, or an upload that was not meant for it."""

    kind: Literal["reply", "request", "upload"]
    ticket: Ticket


class Attempt(Struct, frozen=True):
    request: Request
    ticket: Ticket
    answered: Request | None = None  # the last request that got an answer from the same files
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


def attempts(earlier: Sequence[Earlier], ticket: Ticket, language: str) -> list[Attempt]:
    """The message's request. After a refusal that it may not have mended, also the same without what was refused."""
    replies = [number for number, step in enumerate(earlier) if step.kind == "reply"] or [0]
    first = _played(earlier[replies[-1] :], ticket, language)
    if len(replies) > 1 and earlier[replies[0]].ticket.kind != "refusal":
        with suppress(InputError):
            second = _played([earlier[replies[0]], *earlier[replies[-1] + 1 :]], ticket, language)
            # New data that was refused is never swapped for the old.
            has_no_other_data = _data_of(first) == _data_of(second) or not any(_data_of(first))
            if has_no_other_data and second.request != first.request:
                return [first, replace(second, leaves_out=True)]
    return [first]


def _data_of(attempt: Attempt) -> tuple[object, ...]:
    return attempt.ticket.files, attempt.request.typed, attempt.request.pasted


def _played(earlier: Sequence[Earlier], ticket: Ticket, language: str) -> Attempt:
    thread, corrections = _Thread(language), {}
    if any(step.kind == "request" for step in earlier):
        with suppress(InputError):
            corrections = dict(parse(ticket.text, language).options)
    for step in earlier:
        if step.kind == "upload":
            thread.add_upload(step.ticket)
        elif step.kind == "reply":
            thread.add_reply(step.ticket)
        else:
            thread.add_request(step.ticket, corrections)
    return thread.followed_by(ticket)


class _Thread:
    def __init__(self, language: str) -> None:
        self._language = language
        self._last: Attempt | None = None
        self._upload: Ticket | None = None  # posted since the last request, and not yet scored

    def add_upload(self, ticket: Ticket) -> None:
        self._last, self._upload = self._before_new_files(), ticket

    def add_reply(self, ticket: Ticket) -> None:
        try:
            request = parse(ticket.text, self._language)
        except InputError:
            self._leave_out(ticket)
        else:
            self._last = Attempt(request, ticket, None if ticket.kind in ("question", "refusal") else request)

    def add_request(self, ticket: Ticket, corrections: Mapping[str, str]) -> None:
        """One that cannot be read as it stands may be readable with the options of the newest message."""
        try:
            try:
                attempt = self.followed_by(ticket)
            except InputError:
                mended = spell(parse(ticket.text, self._language_of(ticket), corrections))
                attempt = self.followed_by(ticket.model_copy(update={"text": mended}))
        except InputError:
            self._leave_out(ticket)
        else:
            if attempt.request.action == "score" or attempt.ticket.files:  # thanks or help leave things as they were
                self._last, self._upload = attempt, None

    def followed_by(self, ticket: Ticket) -> Attempt:
        last, new = (self._before_new_files(), ticket) if ticket.files else (self._last, self._upload)
        language = self._language_of(ticket)
        if last:
            turn = follow_up(last.request, ticket.text, language, brings_files=new is not None)
        else:
            turn = Turn(parse(ticket.text, language), keeps_files=False)
        if new is self._upload and not _is_about_a_file(turn.request):
            new = None
        kept = last if turn.keeps_files else None
        sources = [each for each in (kept and kept.ticket, new) if each and each.files]
        joined = Ticket(
            text=spell(turn.request),
            files=tuple(dict.fromkeys(file for each in sources for file in each.files)),
            # With two names here, neither person's own files count unless they are shared in the conversation.
            asked_by=",".join(sorted({name for each in sources for name in each.asked_by.split(",") if name})),
            asked_in=kept.ticket.asked_in if kept else "",
        )
        if kept is None:
            return Attempt(turn.request, joined)
        return Attempt(turn.request, joined, None if new else kept.answered, kept.leaves_out)

    def _before_new_files(self) -> Attempt | None:
        """An upload that nobody asked about is what the next file would be compared with."""
        return self._files_alone(self._upload) if self._upload else self._last

    def _leave_out(self, ticket: Ticket) -> None:
        if ticket.files:
            self._last, self._upload = self._files_alone(ticket), None
        self._last = self._last and replace(self._last, leaves_out=True)

    def _files_alone(self, ticket: Ticket) -> Attempt:
        return Attempt(Request(self._language_of(ticket)), ticket)

    def _language_of(self, ticket: Ticket) -> str:
        return language_of(ticket.text, self._last.request.language if self._last else self._language)


def _is_about_a_file(request: Request) -> bool:
    return request.action in ("score", "explain") and not _holds_results(request)


def _holds_results(request: Request) -> bool:
    return bool(request.typed or request.pasted) or understanding.stands_alone(request)
