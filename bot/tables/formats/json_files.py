"""JSON of any layout: a record on each line, an array of records, or one object that holds a whole table."""

import re
from pathlib import Path

from bot.errors import InputError
from bot.limits import MAX_JSON_DEPTH, MAX_LINE_MB, MEGABYTE
from bot.tables.formats import json_lines, json_object, json_values, text
from bot.tables.formats.sheets import Sheet


def looks_like_json(start: bytes) -> bool:
    return re.match(rb'(?:(?:```|//|#).*\n)?\s*(?:\[\s*)?\{\s*"', start) is not None


def load(path: Path, scratch: Path) -> Sheet:
    with path.open(encoding="utf-8") as file:
        start = file.read(text.PIECE).lstrip()
        if start.startswith("{"):
            start += file.readline(MAX_LINE_MB * MEGABYTE) + file.read(1024)
    first, _, rest = start.partition("\n")
    if start.startswith("{") and rest.strip() and json_values.starts_with_a_value(first):
        return json_lines.load(path, scratch)
    if start.startswith("["):
        path = _one_record_a_line(path, scratch)
        with path.open("rb") as file:
            if file.readline() and file.read(1):
                return json_lines.load(path, scratch)
    return json_object.load(json_values.parse(path.read_text(encoding="utf-8")), path.stat().st_size)


def _one_record_a_line(path: Path, scratch: Path) -> Path:
    """An array as JSON Lines, which can be read a piece at a time. The records themselves are checked later."""
    copy, pattern = text.scratch_file(scratch), _record_or_rest()
    with path.open(encoding="utf-8") as source, copy.open("w", encoding="utf-8", newline="\n") as target:
        rest = "," + source.read(text.PIECE).lstrip().removeprefix("[")
        while True:
            more = source.read(max(MEGABYTE, len(rest)))
            *found, last = pattern.findall((rest + more).replace("\n", " ") + " ")
            target.write("\n".join([record for record, _ in found] + [""]))
            rest = last[1][:-1]
            following = rest.lstrip().removeprefix(",").lstrip()
            if not found and following.startswith("{") and json_values.starts_with_a_value(following):
                # The pattern passed over a whole record, which is then too deep or lacks its comma.
                raise json_values.too_deep() if rest.lstrip().startswith(",") else InputError("broken_json")
            if not (more or found):
                break
    if rest.strip() != "]":
        raise InputError("broken_json")
    return copy


def _record_or_rest() -> re.Pattern[str]:
    """A comma and an object whose braces pair up within the limit on depth, or else all the text that is left."""
    nested = ""
    for _ in range(MAX_JSON_DEPTH):
        nested = rf'|\{{(?>(?:[^"{{}}]++|"[^"\\]*+(?>(?:\\.[^"\\]*+)*)"{nested})*)\}}'
    return re.compile(rf"\s*+,\s*+({nested[1:]})|(.+)", re.DOTALL)
