"""Sorting scores while keeping track of their rows, several times faster than `np.argsort`."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import current_thread
from typing import TypeVar

import numpy as np

from metrics.inference.sample import Numbers
from metrics.tally import Floats, Ints

Job = TypeVar("Job")
Result = TypeVar("Result")

ROWS_WORTH_A_THREAD = 200_000
BAND = 1 << 17
PIECE = 1 << 16  # small enough for the processor's cache
_ALREADY_IN_A_PAIR = "side by side"
_ALL_BUT_SIGN = np.int64(2**63 - 1)


def side_by_side(work: Callable[[Job], Result], jobs: Sequence[Job], rows: int) -> list[Result]:
    """Two at a time where the rows are many: NumPy sorts and gathers without the GIL."""
    if rows < ROWS_WORTH_A_THREAD or current_thread().name.startswith(_ALREADY_IN_A_PAIR):
        return list(map(work, jobs))
    with ThreadPoolExecutor(2, _ALREADY_IN_A_PAIR) as pool:
        return list(pool.map(work, jobs))


def places_in(ordered: Floats, rising: Floats, out: Ints) -> None:
    """As `np.searchsorted`. Since the values rise, each piece of them is looked for only in its own stretch."""
    bounds = [*np.searchsorted(ordered, rising[::PIECE]).tolist(), len(ordered)]

    def search(piece: int) -> None:
        own, (low, high) = slice(piece * PIECE, (piece + 1) * PIECE), bounds[piece : piece + 2]
        out[own] = low + np.searchsorted(ordered[low:high], rising[own])

    side_by_side(search, range(len(bounds) - 1), len(rising))


def sort_rows(scores: Floats, rows: Ints, beside: Sequence[Numbers] = ()) -> list[Numbers]:
    """These rows in rising order of score, then their scores, then their values in each column `beside`."""
    columns = [scores.astype(np.float64, copy=False), *beside]
    return _gathered(*_sorted_keys(columns[0], rows), columns)


def sort_in_bands(scores: Floats, rows: Ints | None, beside: Sequence[Numbers] = ()) -> Iterator[list[Numbers]]:
    """As `sort_rows`, a band of scores at a time, to save memory. Equal scores are in one band. None is every row."""
    columns = [scores.astype(np.float64, copy=False), *beside]
    keys, row_bits = _sorted_keys(columns[0], rows)
    ends = np.searchsorted(keys, keys[BAND::BAND] | row_bits, side="right")
    return (_gathered(band, row_bits, columns) for band in np.split(keys, ends) if len(band))


def _sorted_keys(scores: Floats, rows: Ints | None) -> tuple[Ints, np.int64]:
    """Each row's number replaces the last bits of its score, so that one plain sort of integers carries both.

    Returns them with the mask of those bits.
    """
    row_bits = np.int64((1 << len(scores).bit_length()) - 1)
    keys = np.empty(len(scores if rows is None else rows), dtype=np.int64)
    for start in range(0, len(keys), PIECE):
        end = min(start + PIECE, len(keys))
        piece = np.arange(start, end) if rows is None else rows[start:end]
        bits = (scores.take(piece, mode="clip") + 0.0).view(np.int64)  # the sum turns -0.0 into 0.0
        bits ^= (bits >> 63) & _ALL_BUT_SIGN  # the bits of a negative number rise as it falls
        np.bitwise_or(bits & ~row_bits, piece, out=keys[start:end])
    keys.sort()
    return keys, row_bits


def _gathered(keys: Ints, row_bits: np.int64, columns: Sequence[Numbers]) -> list[Numbers]:
    order = keys & row_bits
    # Every place is in range, and "clip" is the mode that spends least on checking.
    gathered = side_by_side(lambda column: column.take(order, mode="clip"), columns, len(keys))

    # Scores that differ only in the replaced bits may be out of order, so their runs are sorted again.
    ordered = gathered[0]
    runs = np.unique(keys[:-1][ordered[1:] < ordered[:-1]] & ~row_bits)
    starts, ends = np.searchsorted(keys, runs), np.searchsorted(keys, runs | row_bits, side="right")
    lengths = ends - starts
    places = np.repeat(ends - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
    mended = places[np.argsort(ordered[places], kind="stable")]
    for column in (order, *gathered):
        column[places] = column[mended]
    return [order, *gathered]
