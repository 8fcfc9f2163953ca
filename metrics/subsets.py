"""Tallies made from tallies: some of the cells, or the labels that a cut gives."""

import numpy as np

from metrics.inference.sample import distinct
from metrics.measures.ranking import Ranking
from metrics.records import replace
from metrics.tally import SUBJECT, Bools, Ints, Model, Tally, Weights


def covered(tally: Tally, models: list[Model]) -> Tally | None:
    """These models alone, on the cells that all of them judged. None if there are no such cells."""
    gaps = [model.covers for model in models if model.covers is not None]
    kept = np.logical_and.reduce(gaps) if gaps else None
    if kept is None or kept.all():
        return simplified(replace(tally, models=[replace(model, covers=None) for model in models]))
    if not kept.any():
        return None
    return simplified(of_cells(tally, [replace(model, covers=None) for model in models], np.flatnonzero(kept)))


def of_cells(tally: Tally, models: list[Model], cells: Ints) -> Tally:
    """These models alone, on these cells."""
    size, weights, has_rows = tally.size[cells], tally.weights, any(model.has_rows for model in models)
    rows = cells
    if has_rows and tally.rows != len(tally.size):
        rows_skipped = np.cumsum(tally.size)[cells] - np.cumsum(size)  # before each of these cells
        rows = np.repeat(rows_skipped, size) + np.arange(size.sum())
    if weights:
        by_row = weights.by_row[rows] if has_rows and weights.by_row is not None else None
        weights = Weights(weights.total[cells], weights.squares[cells], by_row)
    return _of_cells(tally, cells, size, [model.only(cells, rows) for model in models], weights)


def simplified(tally: Tally) -> Tally:
    """Without weights that are all equal, or subjects that never recur: neither changes a result."""
    if tally.weights and _are_all_equal(tally.weights, tally.rows):
        tally = replace(tally, weights=None)
    if (subjects := tally.dimensions.get(SUBJECT)) and distinct(subjects.codes) == tally.rows:
        tally = replace(tally, dimensions={name: each for name, each in tally.dimensions.items() if name != SUBJECT})
    return tally


def _are_all_equal(weights: Weights, rows: int) -> bool:
    """Only then is the mean of their squares no more than the square of their mean."""
    return bool(weights.squares.sum() * rows <= weights.total.sum() ** 2 * (1 + 1e-9))


def labelled(tally: Tally, model: Model, threshold: float | None) -> tuple[Tally, Ints]:
    """The model's own labels, or else cells split into the rows on either side of a cut, with the label of each."""
    if threshold is None or model.scores is None:
        assert model.predicted is not None
        return tally, model.predicted
    flagged = model.scores >= threshold
    if tally.rows == len(tally.size):
        return tally, (~flagged).view(np.int8)
    above = tally.by_cell(flagged, np.int64)
    size = np.concatenate((above, tally.size - above))
    kept = np.flatnonzero(size)
    weights = None
    if (by_row := tally.row_weights) is not None:
        sums = []
        for side in (flagged, ~flagged):
            part = by_row * side
            sums.append((tally.by_cell(part, np.float64), tally.by_cell(np.square(part, out=part), np.float64)))
        total, squares = np.concatenate(sums, axis=1)[:, kept]
        weights = Weights(total, squares)
    predicted, cells = np.divmod(kept, len(tally.size))
    return _of_cells(tally, cells, size[kept], [], weights), predicted


def labelled_by_rank(tally: Tally, ranking: Ranking, threshold: float) -> tuple[Tally, Ints]:
    """As `labelled`, for a tally with no dimensions, whose four cells need no pass over the rows."""
    sample = ranking.between([threshold])
    kept = np.flatnonzero(sample.rows)
    sample = sample.only(kept)
    actual, is_flagged = np.divmod(kept, 2)
    weights = None if sample.weights is None else Weights(sample.weights, sample.squares)
    return replace(tally, actual=actual, size=sample.rows, models=[], weights=weights), 1 - is_flagged


def _of_cells(tally: Tally, cells: Ints | Bools, size: Ints, models: list[Model], weights: Weights | None) -> Tally:
    dimensions = {name: replace(each, codes=each.codes[cells]) for name, each in tally.dimensions.items()}
    return replace(tally, actual=tally.actual[cells], size=size, models=models, dimensions=dimensions, weights=weights)
