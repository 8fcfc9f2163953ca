"""A reply for a terminal. Everything goes through rich's `Text`, so nothing is read as markup."""

import shutil
from collections.abc import Container, Iterator, Sequence

from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text as Plain

from bot.render.choices import to_type
from bot.reply.parts import Ask, Bullets, Grid, Measures, Part, Reply, Text
from bot.reply.screen import what_to_type
from bot.wording.catalogue import Words
from bot.wording.user_text import printable

WIDEST = 100
NARROWEST = 28  # holds the longest number, indented; a narrower terminal wraps the lines itself
GAP = 2
_STYLES = {"plain": "", "heading": "bold", "note": "dim", "code": "cyan"}


def show(reply: Reply, *, to_stderr: bool = False) -> None:
    width = min(max(shutil.get_terminal_size((WIDEST, 0)).columns, NARROWEST), WIDEST)
    console = Console(width=width, stderr=to_stderr)
    console.file.write(_laid_out(reply, console))


def as_text(reply: Reply) -> str:
    """With no colours, and the same in a notebook as anywhere else."""
    return _laid_out(reply, Console(width=WIDEST, color_system=None, force_jupyter=False)).rstrip("\n")


def _laid_out(reply: Reply, console: Console) -> str:
    with console.capture() as captured:
        console.print(_plain(reply.title, "bold"))
        previous: Part | None = None
        for part in reply.parts:
            if previous and not (isinstance(previous, Text) and previous.text.endswith(":")):
                console.print()
            for each in _renderables(part, Words(reply.language), console.width):
                console.print(each, crop=False)
            previous = part
        if buttons := what_to_type(reply):
            console.print(_plain(buttons, "cyan"))
    return "".join(f"{line.rstrip()}\n" for line in captured.get().splitlines())


def _plain(text: str, style: str = "") -> Plain:
    return Plain("\n".join(map(printable, text.split("\n"))), style)


def _renderables(part: Part, say: Words, width: int) -> Iterator[RenderableType]:
    match part:
        case Text(text, style):
            yield Padding.indent(_plain(text, _STYLES[style]), 2 if style == "code" else 0)
        case Bullets(items):
            yield _table([[_plain("•"), _plain(item)] for item in items], [1, width - 2], gap=1)
        case Grid():
            yield from _grid(part, width)
        case Measures():
            yield from _measures(part, width)
        case Ask(text, choices):
            yield _plain(f"{text} {say('reply.ask.type')}")
            typed = to_type(choices, say)
            for option, label in typed.options:
                yield _plain(f"  {option}", "cyan") + _plain(label and f"  ({label})", "default")
            if typed.others:
                yield _plain(typed.others)


def _grid(grid: Grid, width: int) -> Iterator[RenderableType]:
    """Columns that do not fit go on below, beside the row names again."""
    cells = [[_plain(cell, "bold") for cell in grid.header], *([_plain(cell) for cell in row] for row in grid.rows)]
    columns = list(zip(*cells, strict=True))
    least = [_longest_word(column) for column in columns]
    if grid.numeric:
        least[1:] = map(_longest_cell, columns[1:])
    blocks = [[0]]
    for i in range(1, len(columns)):
        if len(blocks[-1]) > 1 and _span([least[j] for j in (*blocks[-1], i)]) > width:
            blocks.append([0])
        blocks[-1].append(i)
    for block in blocks:
        if block is not blocks[0]:
            yield Plain()
        widths = _fitted([_longest_cell(columns[i]) for i in block], [least[i] for i in block], width)
        right = range(1, len(block)) if grid.numeric else ()
        yield _table([[row[i] for i in block] for row in cells], widths, right=right)


def _measures(measures: Measures, width: int) -> Iterator[RenderableType]:
    lines = [
        [
            _plain(cell, "bold" if row.leads else "")
            for cell in (
                f"{'>' if row.leads else ' '} {row.name}",
                row.value,
                row.interval and f"({row.interval})",
                row.meaning,
            )
        ]
        for row in measures.rows
    ]
    *figures, meanings = zip(*lines, strict=True)
    widths = [_longest_cell(column) for column in figures]
    room = width - _span(widths) - GAP
    if room >= max(_longest_word(meanings), min(_longest_cell(meanings), NARROWEST)):
        yield _table(lines, [*widths, room], right=[1])
        return
    for *said, meaning in lines:
        yield Plain(" ").join(said)
        if meaning:
            yield _table([[Plain(), meaning]], [2, width - 2 - GAP])


def _fitted(widths: list[int], least: list[int], room: int) -> list[int]:
    """Narrows the widest columns first, and none so far that a number would break."""
    widths = [min(width, max(room, floor)) for width, floor in zip(widths, least, strict=True)]
    while _span(widths) > room and (loose := [i for i, width in enumerate(widths) if width > least[i]]):
        widths[max(loose, key=widths.__getitem__)] -= 1
    return widths


def _span(widths: Sequence[int], gap: int = GAP) -> int:
    return sum(widths) + gap * (len(widths) - 1)


def _longest_cell(column: Sequence[Plain]) -> int:
    return max(1, *(cell.cell_len for cell in column))


def _longest_word(column: Sequence[Plain]) -> int:
    return min(max((cell_len(word) for cell in column for word in cell.plain.split()), default=1), NARROWEST)


def _table(rows: list[list[Plain]], widths: list[int], *, gap: int = GAP, right: Container[int] = ()) -> Table:
    table = Table.grid(padding=(0, gap))
    table.width = _span(widths, gap)
    for index, width in enumerate(widths):
        table.add_column(width=width, justify="right" if index in right else "left", overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table
