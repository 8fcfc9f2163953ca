"""The request that a button or menu carries, so that any replica can answer any click.

Tickets live on in old Slack messages: every release must open every version that was ever posted.
"""

import base64
import json
import zlib
from collections.abc import Mapping
from typing import Literal, Self

from pydantic import BaseModel, TypeAdapter

from bot.limits import MEGABYTE

BUTTON_ROOM = 2_000
BLOCK_ID_ROOM = 255
OPTION_ROOM = 150

_COMPRESSED = "z"
# Slack rewrites these three, and emoji, in some fields. As JSON escapes they come back as they went.
_MARKUP_AS_ESCAPES = {ord(character): f"\\u{ord(character):04x}" for character in "&<>"}
_CHANGES = TypeAdapter(dict[str, str])


class Ticket(BaseModel, frozen=True):
    v: Literal[1] = 1
    text: str = ""
    files: tuple[str, ...] = ()  # Slack's file ids
    more: bool = False
    changes: dict[str, str] = {}
    kind: str = "report"  # of the reply that carries it
    asked_by: str = ""  # who named its files, on a question or refusal that others can click or follow up
    asked_in: str = ""  # the conversation and a signature, on an answer that had to go to a direct message

    def changed(self, changes: Mapping[str, str]) -> Self:
        return self.model_copy(update={"changes": {**self.changes, **changes}})

    def pack(self, room: int = BUTTON_ROOM) -> str | None:
        """The ticket in at most `room` characters, or None if it cannot be made to fit."""
        packed = _inert_json({"v": self.v, **self.model_dump(exclude_defaults=True)})
        if len(packed) > BLOCK_ID_ROOM:
            compressed = _COMPRESSED + base64.urlsafe_b64encode(zlib.compress(packed.encode())).decode()
            packed = min(packed, compressed, key=len)
        return packed if len(packed) <= room else None

    @classmethod
    def unpack(cls, packed: str) -> Self:
        """Raises ValueError for a ticket that is damaged or comes from a later release."""
        if packed.startswith(_COMPRESSED):
            try:
                packed = zlib.decompressobj().decompress(base64.urlsafe_b64decode(packed[1:]), MEGABYTE).decode()
            except zlib.error as error:
                raise ValueError("damaged ticket") from error
        return cls.model_validate(json.loads(packed))


def pack_changes(changes: Mapping[str, str]) -> str | None:
    """The value of a menu's option, or None if it is too long. The menu's ticket is stored beside it."""
    packed = _inert_json(dict(changes))
    return packed if len(packed) <= OPTION_ROOM else None


def unpack_changes(packed: str) -> dict[str, str]:
    return _CHANGES.validate_json(packed)


def _inert_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":")).translate(_MARKUP_AS_ESCAPES)
