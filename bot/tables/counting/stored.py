"""Scores are most of a large table, so they are stored once, outside the frame. Cells list their rows' lines there."""

import numpy as np
import polars as pl

from metrics.tally import Bools, Floats, Ints

PIECE = 8192  # the memory for larger pieces would be handed back to the system and asked for again each time


class Store:
    """One column of scores, filled batch by batch. With a score for each class, a line holds several."""

    def __init__(self, expected_lines: int, dtype: pl.DataType) -> None:
        self._width = dtype.shape if isinstance(dtype, pl.Array) else ()
        self._room, self._used = self._room_for(expected_lines), 0

    def add(self, scores: pl.Series, order: Ints) -> None:
        end = self._used + len(order)
        if end > len(self._room):
            earlier, self._room = self.values, self._room_for(2 * end)
            self._room[: self._used] = earlier
        added, target = scores.to_numpy(), self._room[self._used : end]
        for start in range(0, len(order), PIECE):
            target[start : start + PIECE] = added.take(order[start : start + PIECE], axis=0)
        self._used = end

    @property
    def values(self) -> Floats:
        """Read-only, since tallies share them."""
        values = self._room[: self._used]
        values.flags.writeable = False
        return values

    def _room_for(self, lines: int) -> Floats:
        return np.empty((lines, *self._width), order="F")  # each class is ranked on its own


def on_lines(values: Floats, lists: pl.Series, judged: Bools | None = None) -> Floats:
    """The scores of these cells' rows, with zeros for any row that was not `judged`."""
    lines = lists.explode()
    if judged is None and len(lines) == len(values) and lines.is_sorted():
        return values  # no row was left out or moved, so nothing is copied
    found = values.T.take(lines.fill_null(0).to_numpy(), axis=-1).T
    if judged is not None:
        found[~judged] = 0
    return found
