"""A whole reply as one Slack message that stays within Slack's limits."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from bot.render.blocks.controls import Action, follow_up_control, question, ticket_button, toolbar
from bot.render.blocks.elements import Block, actions, divider, header, line, note, paragraph, rich_text, span, weight
from bot.render.blocks.parts import MOST_ROWS, GridStyle, part_blocks
from bot.render.blocks.plain import escaped, fenced, notification
from bot.render.blocks.ticket import Ticket
from bot.reply.parts import Ask, Bullets, Grid, Measures, Part, Reply, Text
from bot.request.parser import spell
from bot.request.request import Request
from bot.wording.catalogue import Words
from metrics.records import Struct, replace

MOST_BLOCKS = 50
MOST_WEIGHT = 10_000


class _Squeeze(Struct, frozen=True):
    first_grid: GridStyle = "compact"
    other_grids: GridStyle = "compact"
    most_rows: int = MOST_ROWS


# Tried in order until the reply fits. Looks give way before any row does.
_FEWER_ROWS = tuple(_Squeeze(most_rows=rows) for rows in (MOST_ROWS, 60, 40, 30, 20, 10, 5))
_WITH_TABLE = (_Squeeze("table", "readable"), _Squeeze("table"), *_FEWER_ROWS)
_WITHOUT_TABLE = (_Squeeze("readable", "readable"), *_FEWER_ROWS)


class Message(Struct, frozen=True):
    text: str  # for notifications
    blocks: list[Block]
    without_table: Callable[[], list[Block]]  # and without a box; laid out only if it is needed
    plain: Callable[[], str]  # likewise

    @property
    def payload(self) -> dict[str, Any]:
        return {"text": self.text, "blocks": self.blocks}

    def forms(self) -> Iterator[dict[str, Any]]:
        """What to send, in order, for as long as Slack refuses the blocks. Only the last form has no controls."""
        yield {**self.payload, "mrkdwn": False}
        if any(block["type"] in ("table", "input") for block in self.blocks):
            yield {"text": self.text, "blocks": self.without_table(), "mrkdwn": False}
        yield {"text": self.plain(), "blocks": []}


def message(
    reply: Reply, ticket: Ticket, *, shareable: bool = False, retry: bool = False, box: bool = False
) -> Message:
    """The reply with its controls, each of which carries the ticket. `box` adds one for a follow-up in words."""
    words, ticket = Words(reply.language), ticket.model_copy(update={"kind": reply.kind})

    def footer(plainly: bool) -> list[Block]:
        last = follow_up_control(ticket, words, inline=not plainly) if box else []
        openers = [block for block in last if block["type"] == "actions"]
        blocks = toolbar(reply, ticket, words, shareable=shareable, others=openers) if reply.kind != "refusal" else []
        if retry and (again := ticket_button(words("slack.buttons.retry"), Action.RETRY, ticket)):
            blocks.append(actions([again]))
        return blocks + last

    return _message(reply, ticket, footer, words)


def shared_message(reply: Reply, user: str | None = None) -> Message:
    """The reply for a whole channel. It has no rows, and no controls that lead back to a private file or request."""
    words = Words(reply.language)
    no_rows = Text(words("slack.rows_left_out"), "note")
    parts = [no_rows if _holds_rows(part) else part for part in reply.parts if not isinstance(part, Ask)]
    reply = replace(reply, parts=parts)
    if user is None:
        return _message(reply, Ticket(), lambda _: [], words)
    shared_by = words("slack.shared_by") + " "
    credit = rich_text(line(span(shared_by, "italic"), {"type": "user", "user_id": user}))
    return _message(reply, Ticket(), lambda _: [credit], words, byline=f"{shared_by}<@{user}>\n")


def without_rows(reply: Reply) -> Reply:
    return replace(reply, parts=[part for part in reply.parts if not _holds_rows(part)])


def _holds_rows(part: Part) -> bool:
    return isinstance(part, Grid) and part.holds_rows


def status_message(text: str) -> Message:
    blocks = [paragraph(text)]
    return Message(escaped(text), blocks, lambda: blocks, lambda: escaped(text))


def preview(reply: Reply, request: Request | None, *, everything: bool = False) -> dict[str, Any]:
    """What a slash command would be sent."""
    ticket = Ticket(text=spell(request) if request else "", more=everything)
    return message(reply, ticket, shareable=True, box=request is not None and request.action == "score").payload


def _message(
    reply: Reply, ticket: Ticket, footer: Callable[[bool], list[Block]], words: Words, byline: str = ""
) -> Message:
    def fit(plainly: bool) -> list[Block]:
        return _fitted(reply, ticket, footer(plainly), words, _WITHOUT_TABLE if plainly else _WITH_TABLE)

    return Message(byline + notification(reply), fit(False), partial(fit, True), lambda: byline + fenced(reply))


def _fitted(
    reply: Reply, ticket: Ticket, footer: list[Block], words: Words, squeezes: Sequence[_Squeeze]
) -> list[Block]:
    title = [header(reply.title)] if reply.title else []
    for squeeze in squeezes:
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
