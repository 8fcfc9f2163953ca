"""CSV and its kin: commas, semicolons, tabs, pipes or spaces."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import polars as pl

from bot.errors import InputError
from bot.limits import MAX_LINE_MB, MEGABYTE
from bot.tables.formats.sheets import OVERFLOW, TOP_ROWS, Row, Sheet, column_id, top_length

SEPARATORS = ",;\t| "
SNIFFED_CHARACTERS = 8_000
_SPACED_FIELD = r'"[^"]*"|\S+'


def load(path: Path) -> Sheet:
    with path.open(encoding="utf-8", newline="\n") as file:
        separator, quote = _dialect(list(islice(file, TOP_ROWS)))
        file.seek(0)
        parsed = _parse(file, separator, quote)
        found = list(islice(parsed, TOP_ROWS))
        wanted = top_length(max(len(row) for row, _ in found))
        found += islice(parsed, wanted - len(found))

    def below(skip: int, width: int) -> pl.LazyFrame:
        lines, names = found[skip - 1][1] if skip else 0, [*map(column_id, range(width)), OVERFLOW]
        if separator == " ":  # columns lined up with runs of spaces, which a CSV parser would count one by one
            fields = pl.scan_lines(path, glob=False).slice(lines).select(pl.col("line").str.extract_all(_SPACED_FIELD))
            return fields.select(pl.first().list.get(i, null_on_oob=True).alias(name) for i, name in enumerate(names))
        return pl.scan_csv(
            path,
            has_header=False,
            separator=separator,
            quote_char=quote,
            skip_lines=lines,
            schema=dict.fromkeys(names, pl.String),
            missing_columns="insert",
            extra_columns="ignore",
            truncate_ragged_lines=True,
            glob=False,
        )

    return Sheet([row for row, _ in found], len(found) < wanted, below)


def _dialect(lines: list[str]) -> tuple[str, str | None]:
    if stated := re.fullmatch(rf'"?sep=([{SEPARATORS}])"?[,;\t]*\s*', lines[0], re.IGNORECASE):
        return stated[1], '"'
    head = "".join(line.rstrip("\r\n")[: SNIFFED_CHARACTERS // 2] + "\n" for line in lines if line.strip())
    head = head[: head.rfind("\n", 0, SNIFFED_CHARACTERS) + 1]
    # A separator is on most lines, and spaces separate only where nothing else does.
    usual = [each for each in SEPARATORS[:-1] if 2 * sum(each in line for line in head.splitlines()) > head.count("\n")]
    separator = usual[0] if len(usual) == 1 else _most_table_like(head, usual or list(SEPARATORS))
    # Quotes that never open a field are inches or speech, not quoting.
    stray_quotes = '"' in head and not re.search(rf'(?m)(?:^|[{separator}]) *"', head)
    return separator, None if stray_quotes else '"'


def _most_table_like(head: str, separators: list[str]) -> str:
    from clevercsv import Detector  # its import takes as long as reading five million rows

    found = Detector().detect(head.replace("\0", ""), delimiters=separators)
    return (found and found.delimiter) or separators[0]


def _parse(lines: Iterator[str], separator: str, quote: str | None) -> Iterator[tuple[Row, int]]:
    """Each row, with the number of the line that it ends on."""
    if separator == " ":
        for number, line in enumerate(lines, 1):
            yield [field.strip('"') for field in re.findall(_SPACED_FIELD, line)], number
        return
    csv.field_size_limit(MAX_LINE_MB * MEGABYTE)
    reader = csv.reader(lines, delimiter=separator, quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE)
    try:
        for row in reader:
            yield [cell.strip() for cell in row], reader.line_num
    except csv.Error:
        raise InputError("broken_quotes") from None
