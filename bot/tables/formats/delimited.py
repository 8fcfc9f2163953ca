"""CSV and its kin: commas, semicolons, tabs, pipes or spaces."""

import csv
import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import islice, tee
from pathlib import Path

import polars as pl

from bot.errors import InputError
from bot.tables.formats import dialect, text
from bot.tables.formats.row_index import RowIndex, index_rows
from bot.tables.formats.sheets import LONGEST_SAMPLED, OVERFLOW, TOP_ROWS, Row, Sheet, column_id, top_length
from metrics.records import Struct, replace


def load(path: Path, scratch: Path) -> Sheet:
    with path.open(encoding="utf-8", newline="\n") as file:
        head = file.read(dialect.SNIFFED_CHARACTERS)
    separator = dialect.separator_of(head)
    try:
        if dialect.quotes_its_words(head, separator):
            path = _without_bare_na(path, separator, scratch)
        index = _index(path, separator, scratch)
    except csv.Error:
        index = None
    if index is None:
        raise InputError("broken_quotes")
    rows = _Rows(index, separator)
    top = rows.first()
    sheet = Sheet(top, len(top) >= index.length, rows.below, index.length, rows.sample, empty_lines=rows.empty_lines)
    is_line_by_line = separator != " " and not index.has_breaks
    return replace(sheet, picked=rows.picked, distinct=rows.distinct) if is_line_by_line else sheet


def _index(path: Path, separator: str, scratch: Path) -> RowIndex | None:
    if separator == " ":
        return index_rows(path, None)
    if index := index_rows(path, separator):
        return index
    if _has_quoted_cells(path, separator):
        return index_rows(_requoted(path, separator, scratch), separator)
    return index_rows(path, None)


def _has_quoted_cells(path: Path, separator: str) -> bool:
    """Marks that never open a cell are inches or speech."""
    openings = [f'{before}"'.encode() for before in (separator, f"{separator} ", "\n", "\n ", "  ")]
    pieces = (b"\n" + piece for piece in text.pieces(path))
    return any(each in piece for piece in pieces for each in openings)


class _Rows(Struct, frozen=True):
    index: RowIndex
    separator: str

    def first(self) -> list[Row]:
        with self._from(0) as rows:
            top = list(islice(rows, TOP_ROWS))
            return top + list(islice(rows, top_length(max(map(len, top))) - len(top)))

    def sample(self, positions: range, width: int) -> list[Row]:
        with self._from(positions.start) as rows:
            cut = [[cell[:LONGEST_SAMPLED] for cell in row[: width + 1]] for row in islice(rows, len(positions))]
        return [row + [""] * (width + 1 - len(row)) for row in cut]

    def below(self, skip: int, width: int) -> pl.LazyFrame:
        path, names = self.index.path, [*map(column_id, range(width)), OVERFLOW]
        if self.separator == " ":
            lines = pl.scan_lines(path, glob=False).slice(skip)
            fields = lines.select(pl.col("line").str.extract_all(dialect.SPACED_FIELD))
            return fields.select(
                pl.first().list.get(i, null_on_oob=True).str.strip_chars('"').alias(name)
                for i, name in enumerate(names)
            )
        with path.open("rb") as file:
            lines_above = file.read(self.index.offset_of(min(skip, self.index.length - 1))).count(b"\n")
        return self._parsed(path, lines_above, names)

    def picked(self, skip: int, width: int, is_wanted: pl.Series) -> pl.DataFrame:
        """Where each row is a line, only the wanted ones need to be split into cells."""
        lines = pl.scan_lines(self.index.path, glob=False).slice(skip, len(is_wanted)).with_row_index()
        wanted = lines.filter(pl.col("index").map_batches(is_wanted.gather, pl.Boolean, is_elementwise=True))
        return self._split(wanted, width)

    def distinct(self, skip: int, width: int, length: int) -> tuple[pl.DataFrame, pl.Series]:
        """Where each row is a line, equal lines can be counted before any is split into cells."""
        lines = pl.scan_lines(self.index.path, glob=False).slice(skip, length)
        counted = lines.group_by("line").len().sort("line").collect()
        return self._split(counted.lazy(), width), counted["len"]

    def _split(self, lines: pl.LazyFrame, width: int) -> pl.DataFrame:
        written = BytesIO()
        # Ending each in a separator keeps a blank line a row. Under a header, none is read as the start of a file.
        lines.select(pl.col("line") + self.separator).sink_csv(written, quote_style="never")
        return self._parsed(written.getvalue(), 1, [*map(column_id, range(width)), OVERFLOW]).collect()

    def _parsed(self, source: Path | bytes, lines_above: int, names: list[str]) -> pl.LazyFrame:
        return pl.scan_csv(
            source,
            has_header=False,
            separator=self.separator,
            quote_char='"' if self.index.is_quoted else None,
            skip_lines=lines_above,
            schema=dict.fromkeys(names, pl.String),
            missing_columns="insert",
            extra_columns="ignore",
            truncate_ragged_lines=True,
            glob=False,
        )

    def empty_lines(self) -> int:
        is_empty = pl.first().str.strip_chars(" \r") == ""
        lines = pl.scan_lines(self.index.path, glob=False)
        return int(lines.select((is_empty & (~is_empty).cum_max()).sum()).collect().item())

    @contextmanager
    def _from(self, row: int) -> Iterator[Iterator[Row]]:
        with self.index.path.open("rb") as file:
            file.seek(self.index.offset_of(row))
            # Polars takes a lone carriage return for part of a cell, and the csv module for an error.
            lines = (line.decode().replace("\r", " ") if b"\r" in line[:-2] else line.decode() for line in file)
            try:
                yield ([cell.strip() for cell in row] for row in dialect.cells(lines, self.separator))
            except csv.Error:
                raise InputError("broken_quotes") from None


def _requoted(path: Path, separator: str, scratch: Path) -> Path:
    """A copy with standard quoting. Polars takes every mark for quoting, be it an inch mark or one after a space."""
    copy = text.scratch_file(scratch)
    with path.open(encoding="utf-8") as source, copy.open("w", encoding="utf-8", newline="") as target:
        lines, again = tee(source)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        writer, done = csv.writer(target, delimiter=separator, lineterminator="\n"), 0
        for row in reader:
            written, done = list(islice(again, reader.line_num - done)), reader.line_num
            if len(written) > 1:  # a cell of several lines must close properly, or it may have swallowed rows
                next(csv.reader(written, delimiter=separator, skipinitialspace=True, strict=True))
            writer.writerow(row)
    return copy


def _without_bare_na(path: Path, separator: str, scratch: Path) -> Path:
    """Polars cannot tell NA from "NA", which may be North America."""
    edge = re.escape(separator).encode() + rb"\r\n"
    bare = re.compile(rb"NA(?<![^%b]NA)(?![^%b])" % (edge, edge))
    if not any(map(bare.search, text.pieces(path))):
        return path
    blank = b'""'  # not nothing, since a run of spaces is one separator
    copy, is_inside = text.scratch_file(scratch), False
    with copy.open("wb") as target:
        for piece in text.pieces(path):
            parts = piece.split(b'"')
            if outside := parts[is_inside::2]:  # every other part, joined so that one search serves them all
                marked = bare.sub(b"\xff", b'"'.join(outside))  # a byte that UTF-8 never uses
                parts[is_inside::2] = marked.split(b'"')
            target.write(b'"'.join(parts).replace(b"\xff", blank))
            is_inside ^= len(parts) % 2 == 0
    return copy
