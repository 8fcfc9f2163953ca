"""Cells of an xlsx sheet that lie far from its table.

The workbook reader sets memory aside for the whole rectangle around a sheet's cells, so one slip of the hand in a far
corner costs gigabytes. The size that a sheet states for itself may be wrong or absent, and is not used.
"""

import re
import shutil
from array import array
from collections.abc import Iterator, Sequence
from functools import reduce
from pathlib import Path, PurePosixPath
from string import ascii_uppercase, digits
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

import numpy as np
import polars as pl
from numpy.typing import NDArray

from bot.limits import MAX_SHEET_CELLS, MEGABYTE
from bot.tables.formats.sheets import check_area, check_size
from metrics.records import Struct

FAR_ROWS = 1000
FAR_COLUMNS = 20
MOST_IN_A_STRAY_GROUP = 20
SMALLEST_CELL_BYTES = 15
_PLAIN_CELL = rb'<c r="([A-Z]{1,3})\d+"[^>/]*>'
_CELL_WITHOUT_PLAIN_PLACE = r'<c(?:[^ a-zA-Z]| [^r]| r[^=]| r=[^"]| r="[A-Z]*[^A-Z0-9])|<[a-zA-Z0-9_.-]+:c[^a-zA-Z]'
_LONG_NUMBER = r"<v>[^<]*(?:\.[0-9]{10}|[0-9][eE])|<v "


class Stray(Struct, frozen=True):
    place: str
    content: range  # bytes of the sheet's XML


class Survey(Struct, frozen=True):
    strays: Sequence[Stray] = ()
    has_long_numbers: bool = True  # with over nine decimals


def sheet_parts(archive: ZipFile) -> dict[str, str]:
    """Where in the archive each sheet is, by name. Nothing, if it is a workbook of another kind."""
    stored = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    if "xl/workbook.xml" not in stored:
        return {}
    links = ElementTree.fromstring(archive.read(stored["xl/_rels/workbook.xml.rels"]))
    targets = {link.get("Id"): link.get("Target", "").lower().lstrip("/").removeprefix("xl/") for link in links}
    return {
        sheet.get("name", ""): stored.get(str(PurePosixPath("xl", targets.get(value, ""))), "")
        for sheet in ElementTree.fromstring(archive.read(stored["xl/workbook.xml"])).iterfind(".//{*}sheet")
        for attribute, value in sheet.items()
        if attribute.endswith("}id")
    }


def survey(path: Path, part: str) -> Survey:
    """Most sheets are plainly compact, which a search shows much sooner than a parse."""
    with ZipFile(path) as archive:
        with archive.open(part) as xml:
            is_compact, has_long_numbers = _search(xml, archive.getinfo(part).file_size)
        if is_compact:
            return Survey((), has_long_numbers)
        with archive.open(part) as xml:
            return Survey(_strays(_filled_cells(xml)))


def copy_without(strays: Sequence[Stray], path: Path, part: str, copy: Path) -> None:
    with ZipFile(path) as archive, ZipFile(copy, "w") as rewritten:
        for name in archive.namelist():
            with archive.open(name) as source, rewritten.open(name, "w") as target:
                for stray in strays if name == part else ():
                    while piece := source.read(min(stray.content.start - source.tell(), MEGABYTE)):
                        target.write(piece)
                    source.seek(stray.content.stop)
                shutil.copyfileobj(source, target)


def _search(xml: IO[bytes], size: int) -> tuple[bool, bool]:
    """Whether all cells lie in a rectangle that the sheet could about fill, and whether any number is long."""
    outside, has_long_numbers = "", False
    for piece in _pieces(xml):
        outside = outside or _outside_pattern(piece, size)
        written = pl.Series([piece.decode("latin-1")])
        if written.str.contains(outside).item():
            return False, True
        has_long_numbers = has_long_numbers or written.str.contains(_LONG_NUMBER).item()
    return True, has_long_numbers


def _outside_pattern(start: bytes, size: int) -> str:
    """Matches a filled cell well beyond the columns that the sheet starts with, or too far down for its size."""
    used = sorted({_column_number(letters.decode()) for letters in set(re.findall(_PLAIN_CELL, start))})
    width = max((each for each in used if each <= len(used) + FAR_COLUMNS), default=1)
    height = min(size // SMALLEST_CELL_BYTES + FAR_ROWS * width, MAX_SHEET_CELLS) // width
    columns, rows = _above(_letters(width + 2), ascii_uppercase), _above(str(height), digits)
    return f'<c r="(?:(?:{columns})[0-9]+|[A-Z]+(?:{rows}))"(?:[^>]*[^>/])?>|{_CELL_WITHOUT_PLAIN_PLACE}'


def _pieces(xml: IO[bytes]) -> Iterator[bytes]:
    """Cut before a tag, so that no tag is parted from its attributes or its text."""
    rest = b""
    while more := xml.read(max(MEGABYTE // 4, len(rest))):
        piece, mark, rest = (rest + more).rpartition(b"<")
        rest = mark + rest
        yield piece
    yield rest


def _above(limit: str, alphabet: str) -> str:
    """A pattern for the numerals that are greater than `limit`."""
    symbol = f"[{alphabet}]"
    greater = [
        f"{limit[:i]}[{higher}]{symbol}{{{len(limit) - i - 1}}}"
        for i, each in enumerate(limit)
        if (higher := alphabet.partition(each)[2])
    ]
    return "|".join([f"{symbol}{{{len(limit) + 1},}}", *greater])


def _filled_cells(xml: IO[bytes]) -> NDArray[np.int64]:
    """The row and column of each cell that holds something, and the bytes at which that starts and stops."""
    parser, found = expat.ParserCreate(), array("q")
    row = column = start = 0

    def opened(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, start
        match tag.rpartition(":")[2]:
            case "c":
                row, column = _position(attributes["r"]) if "r" in attributes else (row, column + 1)
                start = 0
            case "v" | "is":
                start = start or parser.CurrentByteIndex
            case "row":
                row, column = int(attributes.get("r", row + 1)), 0

    def closed(tag: str) -> None:
        if start and (tag == "c" or tag.endswith(":c")):
            found.extend((row, column, start, parser.CurrentByteIndex))

    parser.StartElementHandler, parser.EndElementHandler = opened, closed
    parser.ParseFile(xml)
    return np.frombuffer(found, np.int64).reshape(-1, 4)


def _strays(cells: NDArray[np.int64]) -> list[Stray]:
    if not len(cells):
        return []
    is_stray = _are_apart(cells[:, 0], FAR_ROWS) | _are_apart(cells[:, 1], FAR_COLUMNS)
    if len(kept := cells[~is_stray]):
        height, width = (int(np.ptp(kept[:, axis])) + 1 for axis in (0, 1))
        check_size(columns=width)
        check_area(height * width, filled=len(kept))
    return [
        Stray(f"{_letters(column)}{row}", range(start, stop)) for row, column, start, stop in cells[is_stray].tolist()
    ]


def _are_apart(positions: NDArray[np.int64], gap: int) -> NDArray[np.bool_]:
    """Which cells are in a small group, with a wide gap between it and the largest."""
    used = np.unique(positions)
    group = np.searchsorted(used[1:][np.diff(used) > gap], positions, side="right")
    sizes = np.bincount(group)
    apart: NDArray[np.bool_] = (sizes[group] <= MOST_IN_A_STRAY_GROUP) & (group != sizes.argmax())
    return apart


def _position(place: str) -> tuple[int, int]:
    letters = place.rstrip(digits)
    return int(place[len(letters) :]), _column_number(letters)


def _column_number(letters: str) -> int:
    return reduce(lambda total, letter: total * 26 + ord(letter) - 64, letters.upper(), 0)


def _letters(column: int) -> str:
    before, last = divmod(column - 1, 26)
    return (_letters(before) if before else "") + ascii_uppercase[last]
