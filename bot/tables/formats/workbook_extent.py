"""How far the sheets of an ods or xlsb workbook reach, checked before memory is set aside for them."""

import struct
from typing import IO
from xml.parsers import expat
from zipfile import ZipFile

from bot.tables.formats.sheets import check_area

_XLSB_DIMENSION = b"\x94\x01\x10"  # the record's type and length
SMALLEST_XLSB_CELL = 10  # bytes


def check(archive: ZipFile) -> None:
    for part in archive.infolist():
        if part.filename == "content.xml":
            with archive.open(part) as xml:
                _check_ods(xml)
        elif part.filename.startswith("xl/worksheets/") and part.filename.endswith(".bin"):
            with archive.open(part) as records:
                _check_xlsb(records.read(1024), part.file_size)


def _check_xlsb(start: bytes, size: int) -> None:
    if len(stated := start.partition(_XLSB_DIMENSION)[2][:16]) == 16:
        top, bottom, left, right = struct.unpack("<4I", stated)
        area = (bottom - top + 1) * (right - left + 1)
        check_area(area, filled=min(area, size // SMALLEST_XLSB_CELL))


def _check_ods(xml: IO[bytes]) -> None:
    """One element stands for any number of like rows or cells, so a small file can span a whole sheet."""
    rows = columns = width = filled = 0

    def opened(tag: str, attributes: dict[str, str]) -> None:
        nonlocal rows, columns, width, filled
        if tag == "table:table-cell":
            columns += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                width, filled = max(width, columns), filled + 1
                check_area(rows * width, filled=filled)
        elif tag == "table:table-row":
            rows, columns = rows + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag == "table:table":
            rows = width = filled = 0

    parser = expat.ParserCreate()
    parser.StartElementHandler = opened
    parser.ParseFile(xml)
