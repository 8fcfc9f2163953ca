"""What a person sent, with Slack's own encoding undone."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from typing import Any

from bot.errors import InputError
from bot.limits import MAX_TEXT_CHARACTERS
from bot.render.blocks import Ticket
from bot.slack.inbound.files import SlackFile

Payload = Mapping[str, Any]

# Only the tokens that Slack writes: a command's text may hold a bare `<=50K` and `>50K`.
_TOKEN = re.compile(
    r"<(?P<target>[@#][A-Z0-9]+|![a-z][^<>|\s]*|(?:https?|tel|mailto):[^<>|]*)(?:\|(?P<label>[^<>]*))?>"
)
_PREVIEW_MARKS = ("from_url", "original_url", "app_unfurl_url", "is_app_unfurl", "is_msg_unfurl")
_SENT_BY_A_PERSON = (None, "file_share", "thread_broadcast")
_SLACK_ITSELF = (None, "USLACKBOT", "USLACK")


def is_from_a_person(message: Payload) -> bool:
    is_typed = message.get("subtype") in _SENT_BY_A_PERSON
    return is_typed and not message.get("bot_id") and message.get("user") not in _SLACK_ITSELF


def ticket_of(message: Payload) -> Ticket:
    text, files = text_of(message), files_of(message)
    tables = [file for file in files if not file.is_media]
    if tables or re.search(r"\d", text):  # a screenshot beside a table or typed numbers is only an illustration
        files = tables
    return Ticket(text=text, files=tuple(file.id for file in files))


def decode(text: str) -> str:
    return _TOKEN.sub(_as_typed, text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()


def text_of(message: Payload) -> str:
    """A message's text, followed by any pasted spreadsheet cells as a code block."""
    tables = map(_fenced, _tables(message))
    return "\n".join([decode(message.get("text") or ""), *tables]).strip()


def says_the_same(message: Payload, other: Payload) -> bool:
    return message.get("text") == other.get("text") and _tables(message) == _tables(other)


def attached_files(message: Payload) -> list[SlackFile]:
    return [SlackFile.model_validate(file) for file in message.get("files") or ()]


def files_of(message: Payload) -> list[SlackFile]:
    """Every file that the message points to. Whether the sender may read it is not settled here."""
    files = attached_files(message)
    for forwarded in message.get("attachments") or ():
        files += attached_files(forwarded)
    if not files:  # some mentions name their file only inside the text's blocks
        files = [SlackFile(id=file["file_id"]) for file in _find("file", message.get("blocks")) if "file_id" in file]
    return list({file.id: file for file in files}.values())


def _tables(message: Payload) -> list[Payload]:
    pasted = [attachment for attachment in message.get("attachments") or () if not _is_link_preview(attachment)]
    return list(_find("table", [message.get("blocks"), pasted]))


def _is_link_preview(attachment: Payload) -> bool:
    """A forwarded message has the marks of a preview too, but the sender chose to send it."""
    return any(attachment.get(mark) for mark in _PREVIEW_MARKS) and not attachment.get("is_share")


def _as_typed(token: re.Match[str]) -> str:
    if token["target"][0] in "@#!":
        return " "
    return token["label"] or re.sub("^(tel|mailto):", "", token["target"])


def _find(kind: str, node: object) -> Iterator[Payload]:
    if isinstance(node, dict) and node.get("type") == kind:
        yield node
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _find(kind, child)


def _fenced(table: Payload) -> str:
    rows = [[" ".join(_cell_text(cell).split()) for cell in row] for row in table.get("rows", [])]
    width = max(map(len, rows), default=0)
    if width * len(rows) > MAX_TEXT_CHARACTERS:  # padding ragged rows multiplies their size
        raise InputError("text_too_long", most=MAX_TEXT_CHARACTERS)
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(row + [""] * (width - len(row)) for row in rows)
    return f"```\n{text.getvalue().replace('```', '')}```"


def _cell_text(cell: Payload | None) -> str:
    if not cell:
        return ""
    if "elements" in cell:
        return ("" if cell.get("type") == "rich_text_section" else " ").join(map(_cell_text, cell["elements"]))
    # A number's value comes before its text, which may be rounded. An emoji has only a name.
    return next((str(cell[key]) for key in ("value", "text", "url", "name") if cell.get(key) is not None), "")
