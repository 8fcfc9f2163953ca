"""Counted rows. A cell is one combination of labels, with its size and, as lists, what is kept of each row."""

from typing import Self

import polars as pl

from bot.reading import Note
from metrics.records import Struct, field, replace

# The frame's columns go by role, so that the cells of any two tables line up.
ACTUAL, SIZE, SPLIT, WEIGHT, ID = "actual", "size", "split", "weight", "id"
BLANK_ROW, HEADER_ROW = "blank row", "header row"
NO_WEIGHT, ZERO_WEIGHT, NEGATIVE_WEIGHT = "no weight", "zero weight", "negative weight"


def predicted(model: int) -> str:
    return f"model {model}: predicted"


def guess(model: int, rank: int) -> str:
    return f"model {model}: {rank} later predicted"


def score(model: int, column: int) -> str:
    """The lines on which the rows' scores are stored."""
    return f"model {model}: score {column}"


def place(model: int) -> str:
    """Where each row stands in its table. It goes with the table's first model, and so is kept apart in a pairing."""
    return f"model {model}: place"


def unreadable(model: int) -> str:
    return f"model {model}: unreadable"


def covered(model: int) -> str:
    return f"model {model}: covered"


def stacked(column: int) -> str:
    return f"stack {column}"


def twin(column: int) -> str:
    return f"twin {column}"


def filtered(condition: int) -> str:
    return f"filtered {condition}"


class Cells(Struct, frozen=True):
    """The cells that are still in, and an account of those that are not."""

    frame: pl.DataFrame
    notes: tuple[Note, ...] = ()
    left_out: int = 0
    spelling: dict[str, str] = field(default_factory=dict)  # how to show each class key

    @property
    def rows(self) -> int:
        return rows_in(self.frame)

    def count(self, where: pl.Expr) -> int:
        return int(self.frame.select(pl.col(SIZE).filter(where).sum()).item())

    def noting(self, *notes: Note) -> Self:
        return replace(self, notes=(*self.notes, *notes))

    def keeping(self, wanted: pl.Expr) -> Self:
        """For lines that were never rows of data."""
        return replace(self, frame=self.frame.filter(wanted))

    def leaving_out(self, unwanted: pl.Expr, note: Note) -> Self:
        """The note is made only if rows go, and is told how many."""
        if not (rows := self.count(unwanted)):
            return self
        left = replace(self.keeping(~unwanted), left_out=self.left_out + rows)
        return left.noting(Note(note.code, {**note.values, "rows": rows}))


def rows_in(frame: pl.DataFrame) -> int:
    return int(frame[SIZE].sum())


def sizes(frame: pl.DataFrame, column: str) -> dict[str, int]:
    return dict(frame.select(column, SIZE).group_by(column).agg(pl.col(SIZE).sum()).iter_rows())
