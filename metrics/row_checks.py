"""What `Tally.from_rows` refuses. Each of these would otherwise give a wrong count in silence, or an obscure error."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Column = NDArray[Any]


def by_model(given: Mapping[str, ArrayLike] | None, argument: str) -> Mapping[str, ArrayLike]:
    if not (given is None or isinstance(given, Mapping)):
        raise ValueError(
            f'{argument} takes each model by name: Tally.from_rows(y, {argument}={{"model": values}}). '
            "For plain arrays, call bot.ask(actual=y, predicted=p, score=s)"
        )
    return given or {}


def complete(values: ArrayLike, what: str) -> Column:
    """A column with no gaps: compared with the positive class, a gap would pass for a negative."""
    column = np.asarray(values)
    if column.dtype.kind == "O":
        has_gap = any(map(_is_missing, set(column.ravel().tolist())))
    elif column.dtype.kind == "U" and isinstance(values, list | tuple):  # NumPy turns a NaN among words into "nan"
        has_gap = (column == "nan").any() and any(map(_is_missing, values))
    else:
        has_gap = column.dtype.kind in "fmM" and np.isnan(column).any()
    if has_gap:
        raise ValueError(f"{what} hold a missing value (None or NaN): leave those rows out, or fill them in")
    return column


def check(truth: Column, labels: list[Column], scores: list[Column], positive: object, others: list[Column]) -> None:
    shapes = [column.shape for column in (*labels, *scores, *others)]
    if not (labels or scores) or truth.ndim != 1 or not truth.size or set(shapes) != {truth.shape}:
        raise ValueError("give actual labels, and predicted labels or scores, all of one length")
    if any(column.dtype.kind == "f" and not np.isfinite(column).all() for column in (truth, *labels, *scores)):
        raise ValueError("labels and scores must not be NaN or infinite")
    if any(column.dtype.kind == "f" and (column % 1).any() for column in (truth, *labels)):
        raise ValueError("labels must not be fractions: pass probabilities as scores")
    if any(isinstance(column[0], str) != isinstance(truth[0], str) for column in labels):
        raise ValueError("actual and predicted labels must both be text, or both be numbers")
    if scores and positive is None:
        raise ValueError("scores need the positive class")
    if positive is not None and not any((column == positive).any() for column in (truth, *labels)):
        raise ValueError("the positive class is not among the labels")


def _is_missing(value: object) -> bool:
    # NaN is unequal to itself, and pandas' NA is neither equal nor unequal.
    is_itself = value == value
    return value is None or not (isinstance(is_itself, bool | np.bool_) and is_itself)
