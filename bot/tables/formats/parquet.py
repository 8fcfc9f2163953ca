"""Parquet, whose footer says how much each column holds before any of it is read."""

import io
import struct
from collections import Counter
from pathlib import Path

import polars as pl

from bot.errors import InputError
from bot.limits import MEGABYTE
from bot.tables.formats import records
from bot.tables.formats.sheets import Sheet, check_size

SAMPLED_BYTES = 64 * MEGABYTE  # shared among the columns
LIGHT_CELL_BYTES = 100  # a column of cells no longer than this is sampled however many there are
VALUE_BYTES = 8
# The few fields of the footer that are needed, numbered as in the Parquet format's parquet.thrift.
_FOOTER = """
struct Column { 3: list<string> path, 5: i64 values, 6: i64 unpacked_bytes }
struct Chunk { 3: Column column }
struct RowGroup { 1: list<Chunk> chunks, 3: i64 rows }
struct Footer { 4: list<RowGroup> groups }
"""


def load(path: Path) -> Sheet:
    frame = pl.scan_parquet(path, glob=False, hive_partitioning=False)
    dtypes, length = frame.collect_schema().dtypes(), frame.select(pl.len()).collect().item()
    check_size(rows=length, columns=len(dtypes))
    of_any_size = sum(not (dtype.is_numeric() or dtype.is_temporal() or dtype == pl.Boolean) for dtype in dtypes)
    return records.sheet_of(frame, length, _heavy(path, SAMPLED_BYTES // of_any_size) if of_any_size else ())


def _heavy(path: Path, allowance: int) -> set[str]:
    """Columns such as documents and embeddings. Pages are unpacked whole, so even a few of their rows cost much."""
    excess: Counter[tuple[str, ...]] = Counter()
    for column, size, rows in _chunks(path):
        excess[column] += max(size - LIGHT_CELL_BYTES * rows, 0)
    heavy = [column for column, size in excess.items() if size > allowance]
    # A list's path goes on below its own name, as in embedding.list.element.
    return {".".join(column[:depth]) for column in heavy for depth in range(1, len(column) + 1)}


def _chunks(path: Path) -> list[tuple[tuple[str, ...], int, int]]:
    """The path, unpacked size and rows of each column in each row group."""
    from thriftpy2 import load_fp
    from thriftpy2.protocol.compact import TCompactProtocol
    from thriftpy2.thrift import TException

    footer = load_fp(io.StringIO(_FOOTER), "parquet_thrift").Footer()
    with path.open("rb") as file:
        file.seek(-8, io.SEEK_END)
        file.seek(-8 - int.from_bytes(file.read(4), "little"), io.SEEK_END)
        try:
            TCompactProtocol(file).read_struct(footer)  # type: ignore[no-untyped-call]
            return [
                (tuple(column.path), max(column.unpacked_bytes, VALUE_BYTES * column.values), int(group.rows))
                for group in footer.groups
                for column in (chunk.column for chunk in group.chunks)
            ]
        except (TException, struct.error, AttributeError, LookupError, TypeError, ValueError):
            raise InputError("damaged_file") from None
