"""Block Kit's small pieces. None is mrkdwn, so no text can become a ping, a link or a style."""

import json
import re
from collections.abc import Sequence
from typing import Any

from bot.wording.user_text import printable, shorten

Block = dict[str, Any]

LONGEST_TEXT = 3_000
LONGEST_HEADER = 150
LONGEST_LABEL = 75

_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f]")


def inert(text: str) -> str:
    """The text with its line breaks, and with nothing that drives a terminal or reorders the numbers beside it."""
    return "\n".join(map(printable, _DIRECTION_MARKS.sub("", text).split("\n")))


def clip(text: str, longest: int = LONGEST_TEXT) -> str:
    """Slack refuses a whole message for one text that is empty or too long."""
    return inert(text if len(text) <= longest else text[: longest - 1] + "…") or " "


def plain_text(text: str, longest: int = LONGEST_TEXT) -> Block:
    return {"type": "plain_text", "text": clip(text, longest), "emoji": False}


def label(text: str) -> Block:
    return plain_text(shorten(text, LONGEST_LABEL))


def header(text: str) -> Block:
    return {"type": "header", "text": plain_text(text, LONGEST_HEADER)}


def paragraph(text: str) -> Block:
    return {"type": "section", "text": plain_text(text)}


def note(text: str) -> Block:
    return {"type": "context", "elements": [plain_text(text)]}


def span(text: str, *styles: str) -> Block:
    styled = {"style": dict.fromkeys(styles, True)} if styles else {}
    return {"type": "text", "text": clip(text), **styled}


def line(*spans: Block, kind: str = "section") -> Block:
    return {"type": f"rich_text_{kind}", "elements": list(spans)}


def rich_text(*lines: Block) -> Block:
    return {"type": "rich_text", "elements": list(lines)}


def bulleted(lines: Sequence[Block]) -> Block:
    return rich_text({"type": "rich_text_list", "style": "bullet", "elements": list(lines)})


def code(text: str) -> Block:
    """Not clipped, since half a table would pass for a whole one. A message's total weight bounds it."""
    return rich_text(line({"type": "text", "text": inert(text) or " "}, kind="preformatted"))


def divider() -> Block:
    return {"type": "divider"}


def button(text: str, action_id: str, value: str) -> Block:
    return {"type": "button", "text": label(text), "action_id": action_id, "value": value}


def actions(elements: Sequence[Block]) -> Block:
    return {"type": "actions", "elements": list(elements)}


def weight(blocks: object) -> int:
    """Characters of JSON, the strictest reading of Slack's undocumented limit on a message."""
    return len(json.dumps(blocks, ensure_ascii=False, separators=(",", ":")))
