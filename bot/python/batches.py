"""Batches, and sequences such as a sentence's tags, which would otherwise be scored as rows of several labels."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np

from bot.errors import InputError

ITEMS_LOOKED_AT = 200
SMALLEST_BATCH = 8
MANY_ITEMS = 20  # so many sets of one size are no coincidence
MOST_WITH_REPEATS = 0.1  # the share of sets in which a label may be written twice by mistake
UNLIKE_BY_CHANCE = 1e-6

Rows = Sequence[Sequence[Any]]


def check_one_case_an_item(truth: Any, *, multilabel: bool) -> None:
    """Refuses what must be batches, and asks about what may be, unless the caller has said that it is `multilabel`."""
    rows = _rows_looked_at(truth)
    if not rows:
        return
    if any(_is_sequence(cell) for row in rows for cell in row):
        raise InputError("in_batches")
    if _are_indicators(rows):
        is_unclear = _indicators_may_be_batches(rows, truth)
    elif _repeat_labels(rows):
        raise InputError("in_batches")
    else:
        is_unclear = _are_cut_to_one_size(rows)
    if is_unclear and not multilabel:
        raise InputError("batches_or_labels", width=len(rows[0]))


def _rows_looked_at(truth: Any) -> Rows:
    """The first items, and the last, since that is the short batch. Empty if the items are single values."""
    if not hasattr(truth, "__iter__") or not _is_sequence(next(iter(truth), None)):
        return []
    items = list(islice(truth, ITEMS_LOOKED_AT))
    if isinstance(truth, list | tuple) and len(truth) > ITEMS_LOOKED_AT:
        items.append(truth[-1])
    return [
        each if isinstance(each, list | tuple) else np.asarray(each).tolist() for each in filter(_is_sequence, items)
    ]


def _are_indicators(rows: Rows) -> bool:
    """Whether the rows are equally long, and hold nothing but numbers from 0 to 1."""
    return all(len(row) == len(rows[0]) and all(map(_is_share, row)) for row in rows)


def _indicators_may_be_batches(rows: Rows, truth: Any) -> bool:
    """A narrow 2-D array is taken for labels, as scikit-learn takes it. A loop over batches leaves a list of arrays."""
    table = np.array(rows, dtype=float)
    is_one_hot = np.allclose(table.sum(axis=1), 1)
    width = table.shape[1]
    if is_one_hot or width < 2:
        return False
    came_from_a_loop = isinstance(truth, list | tuple) and hasattr(truth[0], "__array__")
    if width < SMALLEST_BATCH:
        return came_from_a_loop and _columns_are_alike(table)
    return came_from_a_loop or width > len(truth) or _columns_are_alike(table)


def _columns_are_alike(table: Any) -> bool:
    """Some labels are commoner than others, while every place in a batch is as often 1. By Pearson's chi-square."""
    from scipy.special import chdtrc

    height, width = table.shape
    share = table.mean()
    if share in (0, 1):
        return True
    chi_square = height * ((table.mean(axis=0) - share) ** 2).sum() / (share * (1 - share))
    return bool(chdtrc(width - 1, chi_square) > UNLIKE_BY_CHANCE)


def _repeat_labels(rows: Rows) -> bool:
    with_repeats = sum(len(set(map(str, row))) < len(row) for row in rows)
    return with_repeats > MOST_WITH_REPEATS * len(rows)


def _are_cut_to_one_size(rows: Rows) -> bool:
    """Batches of many classes seldom repeat one, but all except the last are equally long, and sets are not."""
    width = len(rows[0])
    is_even = all(len(row) == width for row in rows[:-1]) and len(rows[-1]) <= width
    return is_even and (width >= SMALLEST_BATCH or (width > 1 and len(rows) >= MANY_ITEMS))


def _is_sequence(value: object) -> bool:
    return isinstance(value, list | tuple) or (hasattr(value, "__array__") and np.asarray(value).ndim > 0)


def _is_share(cell: object) -> bool:
    return isinstance(cell, int | float | np.integer | np.floating | np.bool_) and 0 <= float(cell) <= 1
