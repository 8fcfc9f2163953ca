"""Where a request came from, which decides who sees its answer."""

from typing import Self

from pydantic import BaseModel
from slack_sdk import WebClient

from bot.slack.access import Asker
from bot.slack.incoming import Payload
from bot.slack.outbox import Outbox
from bot.slack.places import Conversation, ResponseUrl


class Origin(BaseModel, frozen=True):
    """With nothing but a user, the answer goes to their direct messages. A form stores one while it is open."""

    user: str
    conversation: str | None = None
    response_url: str | None = None
    clicked: bool = False  # the answer takes the place of the message that was clicked
    channel: str | None = None  # set only when the request, and so its answer, is open to that conversation
    thread_ts: str | None = None

    @classmethod
    def of_message(cls, message: Payload, channel: str, *, direct: bool) -> Self:
        thread_ts = message.get("thread_ts") or (None if direct else message["ts"])
        return cls(user=message["user"], conversation=channel, channel=channel, thread_ts=thread_ts)

    @classmethod
    def of_click(cls, body: Payload) -> Self:
        container = body.get("container", {})
        # Anything not known to be public is private.
        is_public = container.get("is_ephemeral") is False
        return cls(
            user=body["user"]["id"],
            conversation=container.get("channel_id"),
            response_url=body.get("response_url"),
            clicked=True,
            channel=container.get("channel_id") if is_public else None,
            thread_ts=(container.get("thread_ts") or body.get("message", {}).get("thread_ts")) if is_public else None,
        )

    @property
    def asker(self) -> Asker:
        return Asker(self.user, self.conversation)

    def outbox(self, client: WebClient) -> Outbox:
        thread = (self.channel, self.thread_ts) if self.channel else None
        if not self.response_url:
            return Outbox(
                client, self.asker, Conversation(client, self.channel or self.user, self.thread_ts), thread=thread
            )
        place = ResponseUrl(client, self.response_url, private=not self.channel, replace=self.clicked)
        aside = ResponseUrl(client, self.response_url, private=True) if self.clicked else None
        return Outbox(client, self.asker, place, aside=aside, thread=thread)
