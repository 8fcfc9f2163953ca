"""What arrives already counted: a matrix, a table of TP, FP, FN and TN, or what a tool printed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from bot.reading import Note, Reading
from bot.tables.formats.sheets import Sheet
from bot.tables.layout import matrices
from metrics.values import Summary


@dataclass(frozen=True)
class Counted:
    # actual, predicted and count, then any text columns that tell results apart. None where there are only summaries.
    cells: pl.DataFrame | None
    summaries: Mapping[str, Summary] = field(default_factory=dict)
    positive: str | None = None  # a class that the tool itself states
    notes: tuple[Note, ...] = ()
    has_axes: bool = False  # whether `rows=` applies


def from_sheet(sheet: Sheet, rows_are: str | None) -> Counted | None:
    reading = Reading()
    if not sheet.is_whole or not (cells := matrices.read(sheet.top, rows_are, reading)):
        return None
    frame = pl.DataFrame(cells, schema={"actual": pl.String, "predicted": pl.String, "count": pl.Int64}, orient="row")
    return Counted(frame, notes=tuple(reading.notes), has_axes=True)


def from_text(path: Path, rows_are: str | None) -> Counted | None:
    """Printouts are not read yet, so every text goes on to be read as a sheet."""
    return None
