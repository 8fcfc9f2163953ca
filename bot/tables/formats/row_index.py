"""Where the rows of a delimited file start, found without parsing it."""

from bisect import bisect_left
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bot.errors import InputError
from bot.limits import MAX_LINE_MB, MEGABYTE
from bot.tables.formats.sheets import check_size
from metrics.records import Struct

PIECE = 1 << 18
_QUOTE, _LINE_FEED = b'"\n'


class _Mark(Struct, frozen=True):
    offset: int
    rows_before: int
    quotes_before: int


class RowIndex(Struct, frozen=True):
    path: Path
    is_quoted: bool
    length: int
    marks: list[_Mark]
    has_breaks: bool  # within some cell, so that not every line is a row

    def offset_of(self, row: int) -> int:
        if not row:
            return 0
        mark = self.marks[bisect_left(self.marks, row, key=lambda mark: mark.rows_before) - 1]
        with self.path.open("rb") as file:
            file.seek(mark.offset)
            piece = file.read(PIECE) + file.readline()
        ends = _row_ends(piece, _quotes(piece if self.is_quoted else b""), mark.quotes_before)
        return mark.offset + int(ends[row - mark.rows_before - 1]) + 1


def index_rows(path: Path, separator: str | None) -> RowIndex | None:
    """None if some quotation mark is not at the edge of a cell. Without a separator, every line is a row."""
    marks, rows, quotes, is_ended, has_breaks = [], 0, 0, True, False
    with path.open("rb") as file:
        while piece := file.read(PIECE):
            if len(rest := file.readline(MAX_LINE_MB * MEGABYTE)) == MAX_LINE_MB * MEGABYTE:
                raise InputError("line_too_long", most=MAX_LINE_MB)
            piece += rest
            marks.append(_Mark(file.tell() - len(piece), rows, quotes))
            places = _quotes(piece if separator else b"")
            if separator and len(places) and not _are_at_edges(piece, places, quotes, separator):
                return None
            rows += (count := _row_count(piece, places, quotes))
            has_breaks |= bool(len(places) or quotes % 2) and count < piece.count(b"\n")
            quotes += len(places)
            is_ended = piece.endswith(b"\n")
            check_size(rows=rows - 1)
    return None if quotes % 2 else RowIndex(path, bool(separator), rows + (not is_ended), marks, has_breaks)


def _quotes(piece: bytes) -> NDArray[np.intp]:
    return np.flatnonzero(np.frombuffer(piece if _QUOTE in piece else b"", np.uint8) == _QUOTE)


def _row_count(piece: bytes, quotes: NDArray[np.intp], quotes_before: int) -> int:
    if len(quotes) or quotes_before % 2:
        return len(_row_ends(piece, quotes, quotes_before))
    return int(np.count_nonzero(np.frombuffer(piece, np.uint8) == _LINE_FEED))


def _row_ends(piece: bytes, quotes: NDArray[np.intp], quotes_before: int) -> NDArray[np.intp]:
    """A line feed ends a row if an even number of quotation marks comes before it."""
    line_ends = np.flatnonzero(np.frombuffer(piece, np.uint8) == _LINE_FEED)
    ends: NDArray[np.intp] = line_ends[(np.searchsorted(quotes, line_ends) + quotes_before) & 1 == 0]
    return ends


def _are_at_edges(piece: bytes, quotes: NDArray[np.intp], quotes_before: int, separator: str) -> bool:
    """Marks take turns to open and to close. A doubled one closes the cell and opens it again."""
    opening, closing = quotes[quotes_before % 2 :: 2], quotes[1 - quotes_before % 2 :: 2]
    characters = np.frombuffer(piece, np.uint8)
    # At either end of the piece, clipping makes a mark its own neighbour.
    neighbours = characters.take(np.concatenate([opening - 1, closing + 1]), mode="clip")
    return not neighbours.tobytes().translate(None, f'{separator}"\r\n'.encode())
