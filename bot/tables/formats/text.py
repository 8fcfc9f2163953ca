"""Text files as Polars needs them: UTF-8, with line feeds."""

import codecs
import shutil
from collections.abc import Iterator
from pathlib import Path
from uuid import uuid4

from bot.errors import InputError
from bot.limits import MEGABYTE

# A few labels are little to go on, and each further code page makes the common ones more often mistaken.
CODE_PAGES = ["cp1252", "cp1251", "cp932", "latin_1"]
WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
PIECE = 1 << 16


def scratch_file(scratch: Path) -> Path:
    return scratch / uuid4().hex


def pieces(path: Path, size: int = MEGABYTE) -> Iterator[bytes]:
    """A file in runs of whole lines."""
    with path.open("rb") as file:
        while piece := file.read(size) + file.readline():
            yield piece


def as_utf8(path: Path, scratch: Path) -> Path:
    other, is_mixed = _first_piece_not_in_utf8(path)
    # In a file that is mostly UTF-8, the stray bytes are nearly always in free text, which plays no part.
    encoding, errors = (_detect(other), "strict") if other and not is_mixed else ("utf-8", "replace")
    with path.open(encoding=encoding, errors=errors, newline="") as file:
        start = file.read(PIECE)
    if _has_many_zeros(start.count("\0"), len(start)) or start.startswith("%PDF"):
        raise InputError("binary_file")
    if not start.lstrip("\ufeff").strip():
        raise InputError("empty_file")
    has_mark = start.startswith("\ufeff")
    has_lone_returns = start.count("\r", 0, -1) > start.count("\r\n")
    if not (other or has_mark or has_lone_returns):
        return path
    converted = scratch_file(scratch)
    with (
        path.open(encoding=encoding, errors=errors) as source,
        converted.open("w", encoding="utf-8", newline="\n") as target,
    ):
        if has_mark:
            source.read(1)
        shutil.copyfileobj(source, target, MEGABYTE)
    return converted


def _has_many_zeros(zeros: int, length: int) -> bool:
    return zeros > max(1, length // 100)


def _first_piece_not_in_utf8(path: Path) -> tuple[bytes | None, bool]:
    """And whether accents in UTF-8 came before it."""
    decoder, has_accents = codecs.getincrementaldecoder("utf-8")(), False
    with path.open("rb") as file:
        start = file.read(PIECE)
        if _has_many_zeros(start.count(0), len(start)):  # wide characters are valid UTF-8 too
            return start, False
        file.seek(0)
        while piece := file.read(PIECE) + file.readline(PIECE):
            try:
                has_accents |= not decoder.decode(piece).isascii()
            except UnicodeDecodeError as error:
                line = piece.rfind(b"\n", 0, error.start) + 1
                return piece[line:], has_accents or not piece[:line].isascii()
    return None, False


def _detect(piece: bytes) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(
        piece, cp_isolation=CODE_PAGES + (WIDE if 0 in piece else []), threshold=100, preemptive_behaviour=False
    ).best()
    if match is None:
        raise InputError("binary_file")
    return "cp1252" if "cp1252" in match.could_be_from_charset else match.encoding  # the commonest wins a tie
