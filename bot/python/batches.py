"""Batches, and sequences such as a sentence's tags, which would otherwise be scored as rows of several labels."""

from itertools import islice
from typing import Any

import numpy as np

ITEMS_LOOKED_AT = 200
SMALLEST_BATCH = 8
MOST_WITH_REPEATS = 0.1  # the share of sets in which a label may be written twice by mistake


def holds_batches(truth: Any) -> bool:
    """Whether each item may be many cases. A set repeats no label, and rows of 0 and 1 are equally long."""
    if not hasattr(truth, "__iter__") or not _is_sequence(next(iter(truth), None)):
        return False
    is_list = isinstance(truth, list | tuple)
    items = [*islice(truth, ITEMS_LOOKED_AT), *(truth[-1:] if is_list else ())]  # the last batch is the short one
    rows = [
        each if isinstance(each, list | tuple) else np.asarray(each).tolist() for each in filter(_is_sequence, items)
    ]
    cells = [cell for row in rows for cell in row]
    if any(map(_is_sequence, cells)):
        return True
    width = len(rows[0])
    if all(len(row) == width for row in rows) and all(map(_is_share, cells)):
        is_one_hot = all(np.isclose(sum(row), 1) for row in rows)
        came_in_pieces = is_list and (hasattr(items[0], "__array__") or width > len(truth))
        return came_in_pieces and width >= SMALLEST_BATCH and not is_one_hot
    return sum(len({*map(str, row)}) < len(row) for row in rows) > MOST_WITH_REPEATS * len(rows)


def _is_sequence(value: object) -> bool:
    return isinstance(value, list | tuple) or (hasattr(value, "__array__") and np.asarray(value).ndim > 0)


def _is_share(cell: object) -> bool:
    return isinstance(cell, int | float | np.integer | np.floating | np.bool_) and 0 <= float(cell) <= 1
