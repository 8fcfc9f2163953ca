"""A whole reply as one Slack message that stays within Slack's limits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from bot.render.blocks.controls import Action, question, ticket_button, toolbar
from bot.render.blocks.elements import Block, actions, divider, header, line, note, paragraph, rich_text, span, weight
from bot.render.blocks.parts import MOST_ROWS, GridStyle, part_blocks
from bot.render.blocks.plain import escaped, fenced, notification
from bot.render.blocks.ticket import Ticket
from bot.reply.parts import Ask, Bullets, Grid, Measures, Reply
from bot.request.parser import spell
from bot.request.request import Request
from bot.wording.catalogue import Words

MOST_BLOCKS = 50
MOST_WEIGHT = 10_000


@dataclass(frozen=True)
class _Squeeze:
    first_grid: GridStyle = "compact"
    other_grids: GridStyle = "compact"
    most_rows: int = MOST_ROWS


# Tried in order until the reply fits. Looks give way before any row does.
_SQUEEZES = (
    _Squeeze("table", "readable"),
    _Squeeze("table"),
    *(_Squeeze(most_rows=rows) for rows in (MOST_ROWS, 60, 40, 30, 20, 10, 5)),
)


@dataclass(frozen=True)
class Message:
    text: str  # for notifications
    blocks: list[Block]
    plain: str  # sent alone if Slack refuses the blocks

    @property
    def payload(self) -> dict[str, Any]:
        return {"text": self.text, "blocks": self.blocks}


def message(reply: Reply, ticket: Ticket, *, shareable: bool = False, retry: bool = False) -> Message:
    """The reply with its controls, each of which carries the ticket."""
    words = Words(reply.language)
    footer = toolbar(reply, ticket, words, shareable=shareable) if reply.kind != "refusal" else []
    if retry and (again := ticket_button(words("slack.buttons.retry"), Action.RETRY, ticket)):
        footer.append(actions([again]))
    return Message(notification(reply), _fitted(reply, ticket, footer, words), fenced(reply))


def shared_message(reply: Reply, user: str) -> Message:
    """The reply for a whole channel. It has no controls, so nothing in it leads back to a private file or request."""
    words = Words(reply.language)
    reply = replace(reply, parts=[part for part in reply.parts if not isinstance(part, Ask)])
    shared_by = words("slack.shared_by") + " "
    credit = rich_text(line(span(shared_by, "italic"), {"type": "user", "user_id": user}))
    byline = f"{shared_by}<@{user}>\n"
    return Message(byline + notification(reply), _fitted(reply, Ticket(), [credit], words), byline + fenced(reply))


def status_message(text: str) -> Message:
    return Message(escaped(text), [paragraph(text)], escaped(text))


def preview(reply: Reply, request: Request | None, *, everything: bool = False) -> dict[str, Any]:
    """What a slash command would be sent."""
    return message(reply, Ticket(text=spell(request) if request else "", more=everything), shareable=True).payload


def _fitted(reply: Reply, ticket: Ticket, footer: list[Block], words: Words) -> list[Block]:
    title = [header(reply.title)] if reply.title else []
    for squeeze in _SQUEEZES:
        groups = list(_groups(reply, ticket, words, squeeze))
        if _fits(blocks := [*title, *(block for group in groups for block in group), *footer]):
            return blocks
    footer = [note(words("slack.parts_cut")), *footer]
    kept = title
    for group in groups:
        if _fits([*kept, *group, *footer]):
            kept += group
    return [*kept, *footer]


def _groups(reply: Reply, ticket: Ticket, words: Words, squeeze: _Squeeze) -> Iterator[list[Block]]:
    """Each part's blocks."""
    style, follows_list = squeeze.first_grid, False
    for part in reply.parts:
        if isinstance(part, Ask):
            blocks = question(part, ticket, words)
        else:
            blocks = part_blocks(part, words, most_rows=squeeze.most_rows, style=style)
        is_list = isinstance(part, Measures | Bullets | Grid) and any(block["type"] == "rich_text" for block in blocks)
        yield [divider(), *blocks] if is_list and follows_list else blocks  # or two lists would read as one
        follows_list = is_list
        if isinstance(part, Grid):
            style = squeeze.other_grids


def _fits(blocks: list[Block]) -> bool:
    return len(blocks) <= MOST_BLOCKS and weight(blocks) <= MOST_WEIGHT
