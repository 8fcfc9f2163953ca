"""A reply for a terminal. Everything goes through rich's `Text`, so nothing is read as markup."""

import shlex
import shutil
from collections.abc import Iterator

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text as Plain

from bot.reply.parts import Ask, Bullets, Grid, Measures, Part, Reply, Text
from bot.wording.catalogue import Words
from bot.wording.user_text import printable

WIDEST = 100
CHOICES_LISTED = 20
_STYLES = {"plain": "", "heading": "bold", "note": "dim", "code": "cyan"}


def show(reply: Reply, *, to_stderr: bool = False) -> None:
    width = min(shutil.get_terminal_size((WIDEST, 0)).columns, WIDEST)
    console = Console(width=width, stderr=to_stderr)
    with console.capture() as captured:
        console.print(_plain(reply.title, "bold"))
        previous: Part | None = None
        for part in reply.parts:
            if previous and not (isinstance(previous, Text) and previous.text.endswith(":")):
                console.print()
            for each in _renderables(part, Words(reply.language)):
                # A wide matrix runs past the edge, since squeezing it would break up its numbers.
                is_figures = isinstance(part, Grid) and part.numeric
                console.print(each, crop=not is_figures)
            previous = part
    console.file.write("".join(f"{line.rstrip()}\n" for line in captured.get().splitlines()))


def _plain(text: str, style: str = "") -> Plain:
    return Plain("\n".join(map(printable, text.split("\n"))), style)


def _renderables(part: Part, say: Words) -> Iterator[RenderableType]:
    match part:
        case Text(text, style):
            yield Padding.indent(_plain(text, _STYLES[style]), 2 if style == "code" else 0)
        case Bullets(items):
            yield _table([[_plain("•"), _plain(item)] for item in items], gap=1)
        case Grid(header, rows, numeric):
            cells = [[_plain(cell, "bold") for cell in header], *([_plain(cell) for cell in row] for row in rows)]
            table = _table(cells, right=range(1, len(header)) if numeric else ())
            if numeric:
                table.width = sum(max(cell.cell_len for cell in column) + 2 for column in zip(*cells, strict=True)) - 2
            yield table
        case Measures(rows):
            lines = [
                (
                    (">" if row.leads else " ") + f" {row.name}",
                    row.value,
                    row.interval and f"({row.interval})",
                    row.meaning,
                )
                for row in rows
            ]
            table = _table(
                [[_plain(cell, "bold" * row.leads) for cell in line] for row, line in zip(rows, lines, strict=True)],
                right=[1],
            )
            for column in table.columns[:-1]:
                column.no_wrap = True
            yield table
        case Ask(text, choices):
            yield _plain(f"{text} {say('reply.ask.type')}")
            for choice in choices[:CHOICES_LISTED]:
                option = " ".join(f"{name}={shlex.quote(value)}" for name, value in choice.changes.items())
                label = "" if choice.label in choice.changes.values() else f"  ({choice.label})"
                yield _plain(f"  {option}", "cyan") + _plain(label, "default")
            if len(choices) > CHOICES_LISTED:
                yield _plain(say("reply.ask.others", count=len(choices) - CHOICES_LISTED))


def _table(rows: list[list[Plain]], *, gap: int = 2, right: range | list[int] | tuple[()] = ()) -> Table:
    table = Table.grid(padding=(0, gap))
    for index in range(len(rows[0])):
        table.add_column(justify="right" if index in right else "left", overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table
