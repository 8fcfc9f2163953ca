"""A reply as text alone: for notifications, and for when Slack refuses the blocks."""

import html

from rich.cells import cell_len

from bot.render.blocks.elements import clip
from bot.reply.parts import Ask, Bullets, Choice, Grid, Measures, Part, Reply, Text

LONGEST_MESSAGE = 4_000  # chat.update refuses more
LONGEST_NOTIFICATION = 300


def escaped(text: str, longest: int = LONGEST_MESSAGE) -> str:
    return clip(html.escape(text, quote=False), longest)


def notification(reply: Reply) -> str:
    opening = next((part.text for part in reply.parts if isinstance(part, Text | Ask)), "")
    return escaped(clip(f"{reply.title}\n{opening}".strip(), LONGEST_NOTIFICATION))


def fenced(reply: Reply) -> str:
    """The whole reply in one code block, where columns line up and mrkdwn does not apply."""
    text = "\n\n".join([reply.title, *map(_as_text, reply.parts)]).replace("`", "ˋ")
    return f"```\n{escaped(text, LONGEST_MESSAGE - 100)}\n```"  # with room for a line that says who shared it


def aligned(grid: Grid) -> str:
    rows = [grid.header, *grid.rows]
    widths = [max(cell_len(row[column]) for row in rows) for column in range(len(grid.header))]

    def padded(cell: str, column: int) -> str:
        gap = " " * (widths[column] - cell_len(cell))
        return gap + cell if column and grid.numeric else cell + gap

    return "\n".join("  ".join(padded(cell, column) for column, cell in enumerate(row)).rstrip() for row in rows)


def as_typed(choice: Choice) -> str:
    return f"{choice.label}: {choice.typed}"


def _as_text(part: Part) -> str:
    match part:
        case Text():
            return part.text
        case Bullets():
            return "\n".join(f"• {item}" for item in part.items)
        case Grid():
            return aligned(part)
        case Measures():
            return "\n".join(
                "  ".join(filter(None, (row.name, row.value, row.interval, row.meaning))) for row in part.rows
            )
        case Ask():
            return "\n".join([part.text, *map(as_typed, part.choices)])
