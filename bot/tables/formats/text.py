"""Text files as Polars needs them: UTF-8, with line feeds."""

import shutil
from pathlib import Path
from uuid import uuid4

from charset_normalizer import from_bytes

from bot.errors import InputError
from bot.limits import MAX_LINE_MB, MEGABYTE

# What spreadsheets write. Labels are too unlike prose to judge by how they read, so the first that decodes is taken.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
PIECE = 1 << 16


def scratch_file(scratch: Path) -> Path:
    return scratch / uuid4().hex


def as_utf8(path: Path, scratch: Path) -> Path:
    sample = _sample(path)
    match = from_bytes(
        sample, steps=1, chunk_size=1, threshold=100, cp_isolation=ENCODINGS, preemptive_behaviour=False
    ).best()
    start = str(match)
    if match is None or start.count("\0") > max(1, len(start) // 100) or start.startswith("%PDF"):
        raise InputError("binary_file")
    if not start.strip():
        raise InputError("empty_file")
    is_utf8 = match.encoding in ("utf_8", "ascii")
    if is_utf8 and not match.bom and start.count("\r") == start.count("\r\n"):
        return path
    converted = scratch_file(scratch)
    try:
        with (
            path.open(encoding="utf-8-sig" if is_utf8 else match.encoding) as source,
            converted.open("w", encoding="utf-8", newline="\n") as target,
        ):
            shutil.copyfileobj(source, target, MEGABYTE)
    except UnicodeError:
        raise InputError("mixed_encoding") from None
    return converted


def _sample(path: Path) -> bytes:
    """Whole lines from the start, and from the first place that is not ASCII, however far down that is."""
    longest = MAX_LINE_MB * MEGABYTE
    sample = b""
    with path.open("rb") as file:
        while piece := file.read(PIECE):
            if not sample and piece.count(0) > len(piece) // 100:  # wide characters, so a line feed is no place to stop
                return piece
            rest = file.readline(longest)
            piece += rest
            if (
                len(rest) == longest
                and b"\r" not in rest
                and not piece.lstrip(b"\xef\xbb\xbf \n").startswith((b"[", b"{"))
            ):
                raise InputError("line_too_long", most=MAX_LINE_MB)
            if len(rest) == longest:  # cut at an ASCII byte, which is never inside a character
                piece = piece.rstrip(bytes(range(128, 256)))
            if not sample or (sample.isascii() and not piece.isascii()):
                sample += piece
    return sample
