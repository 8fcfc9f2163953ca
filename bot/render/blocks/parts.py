"""A reply's paragraphs, lists, tables and scores as blocks."""

from collections.abc import Sequence
from itertools import groupby
from typing import Literal

from rich.cells import cell_len

from bot.render.blocks.elements import Block, bulleted, clip, code, line, note, paragraph, rich_text, span
from bot.render.blocks.plain import aligned
from bot.reply.parts import Bullets, Grid, Measure, Measures, Text
from bot.wording.catalogue import Words

MOST_ROWS = 99
MOST_COLUMNS = 20
LONGEST_CELL = 150
MOST_VALUES_IN_A_SENTENCE = 7
PHONE_CHARACTERS = 36  # a wider code block wraps on a phone, and its columns are lost


GridStyle = Literal["table", "readable", "compact"]


def part_blocks(
    part: Text | Bullets | Grid | Measures, words: Words, *, most_rows: int = MOST_ROWS, style: GridStyle = "readable"
) -> list[Block]:
    """Only one grid in a message may be a table, and none in a form or on the Home tab."""
    if isinstance(part, Text):
        return [_text(part)]
    total = len(part.items if isinstance(part, Bullets) else part.rows)
    if not total:
        return []
    match part:
        case Bullets():
            blocks = [bulleted([line(span(item)) for item in part.items[:most_rows]])]
        case Measures():
            blocks = [_measures(part.rows[:most_rows])]
        case Grid():
            blocks = [_grid(_trimmed(part, most_rows), style)]
            if len(part.header) > MOST_COLUMNS:
                blocks.append(note(words("slack.columns_cut", shown=MOST_COLUMNS, total=len(part.header))))
    if total > most_rows:
        blocks.append(note(words("slack.rows_cut", shown=most_rows, total=total)))
    return blocks


def _text(text: Text) -> Block:
    match text.style:
        case "heading":
            return rich_text(line(span(text.text, "bold")))
        case "note":
            return note(text.text)
        case "code":
            return code(text.text)
        case "plain":
            return paragraph(text.text)


def _measures(rows: Sequence[Measure]) -> Block:
    """One line a score, which wraps well at any width. The lead is set off as a quotation."""
    lines = []
    for leads, together in groupby(rows, key=lambda row: row.leads):
        spans: list[Block] = []
        for row in together:
            rest = (f" ({row.interval})" if row.interval else "") + (f" · {row.meaning}" if row.meaning else "")
            # Sections that follow each other can be drawn on one line, so the breaks are written out.
            spans += [span("\n" * bool(spans) + f"{row.name} {row.value}", "bold"), span(rest)]
        lines.append(line(*spans, kind="quote" if leads else "section"))
    return rich_text(*lines)


def _trimmed(grid: Grid, most_rows: int) -> Grid:
    header, *rows = (
        [clip(cell, LONGEST_CELL) for cell in row[:MOST_COLUMNS]] for row in [grid.header, *grid.rows[:most_rows]]
    )
    return Grid(header, rows, grid.numeric)


def _table(grid: Grid) -> Block:
    values = {"align": "right"} if grid.numeric else {"is_wrapped": True}
    return {
        "type": "table",
        "column_settings": [{"is_wrapped": True}] + [values] * (len(grid.header) - 1),
        "rows": [[{"type": "raw_text", "text": cell} for cell in row] for row in [grid.header, *grid.rows]],
    }


def _grid(grid: Grid, style: GridStyle) -> Block:
    if style == "table":
        return _table(grid)
    columns = aligned(grid)
    fits_a_phone = max(map(cell_len, columns.split("\n"))) <= PHONE_CHARACTERS
    if fits_a_phone or style == "compact" or len(grid.header) > MOST_VALUES_IN_A_SENTENCE + 1:
        return code(columns)
    return bulleted([_row_as_sentence(grid.header, row) for row in grid.rows])


def _row_as_sentence(header: Sequence[str], row: Sequence[str]) -> Block:
    values = " · ".join(
        f"{name} {cell}".strip() for name, cell in zip(header[1:], row[1:], strict=True) if cell.strip()
    )
    return line(span(row[0], "bold"), span(f"  {values}"))
