"""How the ROC AUCs of several models on the same rows vary together (DeLong, DeLong and Clarke-Pearson).

Every model needs a number for every row at once, so those are kept small, and all else is worked out in pieces.
"""

from typing import NamedTuple

import numpy as np

from metrics.analyses.folds import Folds
from metrics.inference.sample import Numbers, Sample, sum_by
from metrics.measures import areas
from metrics.measures.ranking import Ranking, Side
from metrics.measures.sorting import PIECE, side_by_side, sort_in_bands
from metrics.tally import Bools, Floats, Ints, Tally


class Spread(NamedTuple):
    covariance: Floats  # between every two models, over independent rows
    by_subject: Floats | None  # a line for each model: how far each subject moves its AUC


def spread(tally: Tally, aucs: list[float]) -> Spread:
    """With folds, `aucs` are means over them. The figures of a model without scores on every row mean nothing."""
    sample, folds = Sample.by_row(tally), Folds.of(tally)
    averaged = folds.to_average() if folds else []
    fold_of_cell = np.zeros(len(tally.size), dtype=np.int16)
    parts: list[Ints | None] = [None]
    if folds and averaged:
        by_fold = folds.rows()
        fold_of_cell, parts = folds.codes.astype(np.int16), [by_fold[fold] for fold in averaged]

    beneath = np.zeros((len(tally.models), tally.rows), dtype=np.uint32 if sample.weights is None else np.float64)

    def place(i: int) -> None:
        model = tally.models[i]
        if model.scores is not None and model.covers is None:
            for among in parts:
                _place_rows(model.scores, tally.row_is_positive, sample.weights, among, beneath[i])

    side_by_side(place, range(len(beneath)), tally.rows)

    side_of_cell = 2 * fold_of_cell + ~tally.is_positive
    start, step, reach = _scales(Sample.of(tally), side_of_cell, averaged or [0])
    side_of_row = tally.by_row(side_of_cell)
    subjects = 0 if sample.subjects is None else int(sample.subjects.max()) + 1
    covariance, by_subject = np.zeros((len(beneath), len(beneath))), np.zeros((len(beneath), subjects))
    length = max(PIECE, subjects)
    for first in range(0, tally.rows, length):
        rows = slice(first, first + length)
        side = side_of_row[rows].astype(np.intp)
        moves = beneath[:, rows] * step[side]
        moves += start[side]
        moves -= np.array(aucs)[:, None]
        moves *= reach[side] * sample.amounts[rows]
        covariance += moves @ moves.T
        if sample.subjects is not None:
            by_subject += [sum_by(sample.subjects[rows], own, subjects) for own in moves]
    return Spread(sample.repeats * covariance, by_subject if subjects else None)


def _scales(cells: Sample, side_of_cell: Ints, folds: list[int]) -> tuple[Floats, Floats, Floats]:
    """For each class of each fold: a row's placement is `start + step * beneath`, and moves the mean AUC by `reach`."""
    count = int(side_of_cell.max()) // 2 + 1
    sides = cells.merged(side_of_cell, 2 * count)
    totals, squares = (each.reshape(count, 2)[folds].astype(float) for each in (sides.amounts, sides.squares))
    start, step, reach = np.zeros((3, count, 2))
    start[:, 1] = 1  # a negative is rightly ranked against the positives that are not beneath it
    step[folds] = np.array([0.5, -0.5]) / totals[:, ::-1]
    for side, size in enumerate((totals**2 / squares).sum(axis=0)):
        reach[folds, side] = areas.reach(size, len(folds)) / totals[:, side]
    return start.ravel(), step.ravel(), reach.ravel()


def _place_rows(
    scores: Floats, is_positive: Bools, weights: Floats | None, among: Ints | None, beneath: Numbers
) -> None:
    """Sets `beneath` to twice the weight of the other class under each row. Doubled, the half of a tie is whole."""
    beside = [is_positive] if weights is None else [is_positive, weights]
    passed = np.zeros(2)  # the weight of each class in the earlier bands
    for rows, ordered, positive, *weighed in sort_in_bands(scores, among, beside):
        positives, negatives = (
            Side(ordered[own], weighed[0][own] if weighed else None, rows=rows[own])
            for own in (np.flatnonzero(positive), np.flatnonzero(~positive))
        )
        band = Ranking(positives, negatives)
        for side, within, earlier in zip(band.sides, band.beneath(), passed[::-1], strict=True):
            beneath[side.rows] = (2 * (within + earlier)).astype(beneath.dtype)
        passed += [positives.total, negatives.total]
