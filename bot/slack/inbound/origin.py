"""Where a request came from, which decides who sees its answer and which files it may read."""

from typing import Self

from pydantic import BaseModel

from bot.slack.inbound.messages import Payload


class Origin(BaseModel, frozen=True):
    """With nothing but a user, the answer goes to their direct messages. A form stores one while it is open."""

    user: str
    conversation: str | None = None
    thread_ts: str | None = None
    is_public: bool = False  # everyone in the conversation sees the request, and so may see its answer
    response_url: str | None = None
    clicked: bool = False  # the answer takes the place of the message that was clicked

    @property
    def is_direct(self) -> bool:
        """Whether the answer goes to the asker's direct messages. The bot can post in nobody else's."""
        return self.conversation is None or (self.is_public and self.conversation.startswith("D"))

    @classmethod
    def of_command(cls, command: Payload) -> Self:
        return cls(user=command["user_id"], conversation=command["channel_id"], response_url=command["response_url"])

    @classmethod
    def of_message(cls, message: Payload, conversation: str, *, direct: bool) -> Self:
        thread_ts = message.get("thread_ts") or (None if direct else message["ts"])
        return cls(user=message["user"], conversation=conversation, thread_ts=thread_ts, is_public=True)

    @classmethod
    def of_shortcut(cls, shortcut: Payload) -> Self:
        message = shortcut["message"]
        # The head of a thread sits in the channel, where a private reply inside the thread would go unseen.
        is_head = message.get("thread_ts") == message.get("ts")
        return cls(
            user=shortcut["user"]["id"],
            conversation=shortcut["channel"]["id"],
            thread_ts=None if is_head else message.get("thread_ts"),
            response_url=shortcut["response_url"],
        )

    @classmethod
    def of_click(cls, body: Payload) -> Self:
        container = body.get("container", {})
        return cls(
            user=body["user"]["id"],
            conversation=container.get("channel_id"),
            thread_ts=container.get("thread_ts") or body.get("message", {}).get("thread_ts"),
            is_public=container.get("is_ephemeral") is False,  # anything not known to be public is private
            response_url=body.get("response_url"),
            clicked="response_url" in body,  # the Home tab has no message to replace
        )
