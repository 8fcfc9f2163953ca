"""A reply for a terminal: lines that fit its width, each in one style. No text is ever read as markup."""

import os
import re
import shutil
import sys
from collections.abc import Container, Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells  # rich's console would add a tenth to a short run

from bot.render.choices import to_type
from bot.reply.parts import Ask, Bullets, Grid, Measures, Part, Reply, Text
from bot.reply.screen import what_to_type
from bot.wording.catalogue import Words
from bot.wording.user_text import printable

WIDEST = 100
NARROWEST = 28  # holds the longest number, indented; a narrower terminal wraps the lines itself
GAP = 2
INDENT = "  "
_ANSI_CODES = {"heading": 1, "note": 2, "code": 36}  # bold, dim and cyan
_WORD = re.compile(r"(\s*)(\S+)")

Row = Sequence[str]
Line = tuple[str, str]  # its text, and its style
_BLANK: Line = ("", "plain")


def show(reply: Reply, *, to_stderr: bool = False) -> None:
    stream = sys.stderr if to_stderr else sys.stdout
    width = min(max(shutil.get_terminal_size((WIDEST, 0)).columns, NARROWEST), WIDEST)
    has_styles = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    lines = (_styled(text, style) if has_styles else text for text, style in _lines(reply, width))
    stream.write("".join(f"{line}\n" for line in lines))


def as_text(reply: Reply) -> str:
    return "\n".join(text for text, _ in _lines(reply, WIDEST)).rstrip("\n")


def _styled(text: str, style: str) -> str:
    return f"\x1b[{_ANSI_CODES[style]}m{text}\x1b[0m" if style in _ANSI_CODES else text


def _lines(reply: Reply, width: int) -> Iterator[Line]:
    say = Words(reply.language)
    yield from _paragraph(reply.title, width, "heading")
    needs_gap = False
    for part in reply.parts:
        if needs_gap:
            yield _BLANK
        yield from _part(part, say, width)
        needs_gap = not (isinstance(part, Text) and part.introduces)
    if buttons := what_to_type(reply):
        yield from _paragraph(buttons, width, "code")


def _part(part: Part, say: Words, width: int) -> Iterator[Line]:
    match part:
        case Text(text, style):
            yield from _paragraph(text, width, style, INDENT if style == "code" else "")
        case Bullets(items):
            for item in items:
                yield from _row(["•", item], [1, width - 2], gap=1)
        case Grid():
            yield from _grid(part, width)
        case Measures():
            yield from _measures(part, width)
        case Ask(text, choices):
            yield from _paragraph(f"{text} {say('reply.ask.type')}", width)
            typed = to_type(choices, say)
            for option, label in typed.options:
                yield from _paragraph(f"{option}  ({label})" if label else option, width, "code", INDENT)
            if typed.others:
                yield from _paragraph(typed.others, width)


def _paragraph(text: str, width: int, style: str = "plain", indent: str = "") -> list[Line]:
    return [((indent + line).rstrip(), style) for line in _wrapped(text, width - len(indent))]


def _wrapped(text: str, width: int) -> list[str]:
    """As textwrap would, but by the cells that characters take, since a label may be in Chinese."""
    lines = []
    for given in text.split("\n"):
        line = ""
        for space, word in _WORD.findall(printable(given).rstrip()):
            if cell_len(line + space + word) <= width:
                line += space + word
                continue
            if line:
                lines.append(line)
            *full_lines, line = chop_cells(word, width)
            lines += full_lines
        lines.append(line)
    return lines


def _row(
    cells: Row, widths: Sequence[int], style: str = "plain", gap: int = GAP, right: Container[int] = ()
) -> list[Line]:
    """A cell that is wider than its column goes on below. `right` holds the columns that are aligned that way."""

    def padded(column: int, text: str) -> str:
        padding = " " * (widths[column] - cell_len(text))
        return padding + text if column in right else text + padding

    lines = zip_longest(*map(_wrapped, cells, widths), fillvalue="")
    return [((" " * gap).join(map(padded, range(len(cells)), line)).rstrip(), style) for line in lines]


def _grid(grid: Grid, width: int) -> Iterator[Line]:
    """Columns that do not fit go on below, beside the row names again."""
    columns = list(zip(grid.header, *grid.rows, strict=True))
    most, least = list(map(_longest_cell, columns)), list(map(_longest_word, columns))
    if grid.numeric:  # a number stays on one line with its interval
        least[1:] = most[1:]
    for number, shown in enumerate(_side_by_side(least, width)):
        if number:
            yield _BLANK
        widths = _fitted([most[at] for at in shown], [least[at] for at in shown], width)
        right = range(1, len(shown)) if grid.numeric else ()
        yield from _row([grid.header[at] for at in shown], widths, "heading", right=right)
        for row in grid.rows:
            yield from _row([row[at] for at in shown], widths, right=right)


def _side_by_side(widths: Sequence[int], room: int) -> list[list[int]]:
    """The columns of each table. Every table has the first, and at least one more."""
    tables = [[0]]
    for column in range(1, len(widths)):
        if len(tables[-1]) > 1 and _span([widths[at] for at in (*tables[-1], column)]) > room:
            tables.append([0])
        tables[-1].append(column)
    return tables


def _measures(measures: Measures, width: int) -> Iterator[Line]:
    """What a score means stands beside it, or under it where that would leave too little room."""
    figures = [
        (f"{'>' if row.leads else ' '} {row.name}", row.value, row.interval and f"({row.interval})")
        for row in measures.rows
    ]
    meanings = [row.meaning for row in measures.rows]
    widths = list(map(_longest_cell, zip(*figures, strict=True)))
    room = width - _span(widths) - GAP
    is_beside = room >= max(_longest_word(meanings), min(_longest_cell(meanings), NARROWEST))
    for row, own in zip(measures.rows, figures, strict=True):
        style = "heading" if row.leads else "plain"
        if is_beside:
            yield from _row([*own, row.meaning], [*widths, room], style, right=[1])
            continue
        yield from _paragraph(" ".join(own), width, style)
        if row.meaning:
            yield from _paragraph(row.meaning, width, style, 2 * INDENT)


def _fitted(widths: list[int], least: list[int], room: int) -> list[int]:
    """Narrows the widest columns first, and none so far that a number would break."""
    widths = [min(width, max(room, floor)) for width, floor in zip(widths, least, strict=True)]
    while _span(widths) > room and (loose := [i for i, width in enumerate(widths) if width > least[i]]):
        widths[max(loose, key=widths.__getitem__)] -= 1
    return widths


def _span(widths: Sequence[int]) -> int:
    return sum(widths) + GAP * (len(widths) - 1)


def _longest_cell(column: Row) -> int:
    return max(1, *(cell_len(printable(cell)) for cell in column))


def _longest_word(column: Row) -> int:
    return min(_longest_cell([word for cell in column for word in cell.split()] or [""]), NARROWEST)
