"""Sorting scores while keeping track of their rows, several times faster than `np.argsort`."""

import numpy as np

from metrics.tally import Floats, Ints

_ALL_BUT_SIGN = np.int64(2**63 - 1)


def sort_rows(scores: Floats, rows: Ints) -> tuple[Floats, Ints]:
    """The scores of these rows in rising order, and the rows in that order.

    Each row's number replaces the last bits of its score, so that one plain sort of integers carries both.
    """
    row_bits = np.int64((1 << len(scores).bit_length()) - 1)
    scores = scores.astype(np.float64, copy=False)
    keys = scores.take(rows).view(np.int64)
    if len(keys) and keys.min() < 0:  # the bits of a negative number rise as it falls
        keys ^= (keys >> 63) & _ALL_BUT_SIGN
    keys &= ~row_bits
    keys |= rows
    keys.sort()
    order = keys & row_bits
    ordered = scores.take(order)

    # Scores that differ only in the replaced bits may be out of order, so their runs are sorted again.
    runs = np.unique(keys[:-1][ordered[1:] < ordered[:-1]] & ~row_bits)
    starts, ends = np.searchsorted(keys, runs), np.searchsorted(keys, runs | row_bits, side="right")
    lengths = ends - starts
    places = np.repeat(ends - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
    mended = places[np.argsort(ordered[places], kind="stable")]
    ordered[places], order[places] = ordered[mended], order[mended]
    return ordered, order
