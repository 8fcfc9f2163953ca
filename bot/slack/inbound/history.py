"""What came before a message in its thread, or in its direct messages. Slack is the only place that keeps it."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from typing import Any

from slack_sdk import WebClient
from slack_sdk.web import SlackResponse

from bot.errors import InputError
from bot.render.blocks import Ticket
from bot.render.blocks.controls import ticket_on
from bot.slack.api import CALL_ERRORS, error_code
from bot.slack.failures import SlackFailure
from bot.slack.inbound.messages import Payload, files_of, is_from_a_person, ticket_of
from bot.slack.replay import EarlierMessage
from metrics.records import Struct

THREAD_PAGE = 200  # the most that Slack recommends
DIRECT_PAGE = 40  # these come newest first, so one small page is usually enough
MOST_PAGES = 25
MOST_EARLIER_MESSAGES = 30


class Identity(Struct, frozen=True):
    bot_id: str
    user_id: str


class History:
    def __init__(self, client: WebClient, identity: Identity, conversation: str, *, direct: bool) -> None:
        self._client = client
        self._identity = identity
        self._conversation = conversation
        self._direct = direct

    def may_be_follow_up(self, message: Payload) -> bool:
        return self._direct or _is_in_a_thread(message)

    def before(self, message: Payload) -> list[EarlierMessage]:
        """Oldest first, from the bot's last reply that was no refusal. Raises SlackFailure if Slack will not say."""
        found: list[EarlierMessage] = []
        for each in self._going_back(message):
            found.append(each)
            if each.kind == "reply" and each.ticket.kind != "refusal":
                break
        return found[::-1]

    def other_files(self, message: Payload, files: Collection[str]) -> Ticket | None:
        """The latest answer or upload that has none of these files. None, too, if Slack will not say."""
        with suppress(SlackFailure):
            for each in self._going_back(message):
                is_usable = each.kind != "request" and each.ticket.kind != "refusal"
                if is_usable and each.ticket.files and set(files).isdisjoint(each.ticket.files):
                    return each.ticket
        return None

    def _going_back(self, message: Payload) -> Iterator[EarlierMessage]:
        earlier = (each for each in self._newest_first(message) if Decimal(each["ts"]) < Decimal(message["ts"]))
        return islice(filter(None, map(self._as_earlier, earlier)), MOST_EARLIER_MESSAGES)

    def _newest_first(self, message: Payload) -> Iterator[Payload]:
        if _is_in_a_thread(message):
            pages = self._pages(self._client.conversations_replies, message, ts=message["thread_ts"], limit=THREAD_PAGE)
            by_time = {Decimal(each["ts"]): each for each in pages}  # every page may repeat the thread's head
            return (by_time[time] for time in sorted(by_time, reverse=True))
        listed = self._pages(self._client.conversations_history, message, limit=DIRECT_PAGE)
        return (each for each in listed if not _is_in_a_thread(each))  # a reply can be sent to the top level too

    def _pages(self, method: Callable[..., SlackResponse], message: Payload, **which: Any) -> Iterator[Payload]:
        cursor = None
        for _ in range(MOST_PAGES):
            try:
                page = method(channel=self._conversation, latest=message["ts"], cursor=cursor, **which)
            except CALL_ERRORS as error:
                lacks_scope = error_code(error) == "missing_scope"
                raise SlackFailure("no_history_scope" if lacks_scope else "history_unavailable") from None
            yield from page["messages"]
            if not (cursor := (page["response_metadata"] or {}).get("next_cursor")):
                return
        if _is_in_a_thread(message):  # its pages come oldest first, so the last request is among those unread
            raise SlackFailure("thread_too_long")

    def _as_earlier(self, message: Payload) -> EarlierMessage | None:
        """Anyone can post blocks that look like the bot's, but only Slack writes a message's `bot_id`."""
        if message.get("bot_id") == self._identity.bot_id or message.get("user") == self._identity.user_id:
            ticket = ticket_on(message.get("blocks") or ())
            return EarlierMessage("reply", ticket) if ticket and ticket.kind != "guide" else None
        sender = message.get("user") or message.get("bot_id") or "unknown"
        is_for_the_bot = self._direct or re.search(f"<@{self._identity.user_id}[>|]", message.get("text") or "")
        if is_for_the_bot and is_from_a_person(message):
            with suppress(InputError):
                return EarlierMessage("request", ticket_of(message).model_copy(update={"asked_by": sender}))
        tables = tuple(file.id for file in files_of(message) if file.may_be_a_table)
        return EarlierMessage("upload", Ticket(files=tables, asked_by=sender)) if tables else None


def _is_in_a_thread(message: Payload) -> bool:
    return message.get("thread_ts") not in (None, message["ts"])
