"""How the ROC AUCs of several models on the same rows vary together (DeLong, DeLong and Clarke-Pearson).

Every model needs a number for every row at once, so those are kept small, and all else is worked out in pieces.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from metrics.analyses.folds import Folds
from metrics.inference.sample import Numbers, Sample, sum_by
from metrics.measures import areas
from metrics.measures.ranking import Ranking
from metrics.measures.sides import Side
from metrics.measures.sorting import PIECE, side_by_side, sort_in_bands
from metrics.tally import Bools, Floats, Ints, Tally


class Spread(NamedTuple):
    covariance: Floats  # between every two models, over independent rows
    by_subject: Floats | None  # a line for each model: how far each subject moves its AUC


class _Scales(NamedTuple):
    """For each class of each fold. A row's placement is `start + step * beneath`."""

    start: Floats
    step: Floats
    reach: Floats  # how far a placement's distance from the mean AUC moves it, for each unit of weight


def spread(tally: Tally, aucs: list[float]) -> Spread:
    """With folds, `aucs` are means over them. The figures of a model without scores on every row mean nothing."""
    folds = Folds.of(tally)
    parts: Sequence[Ints | None]
    if folds and (averaged := folds.to_average()):
        by_fold = folds.rows()
        parts, fold_of_cell = [by_fold[fold] for fold in averaged], folds.codes.astype(np.int16)
    else:
        averaged, parts, fold_of_cell = [0], [None], np.zeros(len(tally.size), dtype=np.int16)
    side_of_cell = 2 * fold_of_cell + ~tally.is_positive
    scales = _scales(Sample.of(tally), side_of_cell, averaged)
    return _added_up(_beneath(tally, parts), tally.by_row(side_of_cell), scales, np.array(aucs), Sample.by_row(tally))


def _added_up(beneath: Numbers, side_of_row: Ints, scales: _Scales, aucs: Floats, sample: Sample) -> Spread:
    models, subjects = len(aucs), 0 if sample.subjects is None else int(sample.subjects.max()) + 1
    covariance, by_subject = np.zeros((models, models)), np.zeros((models, subjects))
    length = max(PIECE, subjects)
    for first in range(0, len(side_of_row), length):
        rows = slice(first, first + length)
        side = side_of_row[rows].astype(np.intp)
        moves = beneath[:, rows] * scales.step[side]
        moves += scales.start[side]
        moves -= aucs[:, None]
        moves *= scales.reach[side] * sample.amounts[rows]
        covariance += moves @ moves.T
        if sample.subjects is not None:
            by_subject += [sum_by(sample.subjects[rows], own, subjects) for own in moves]
    return Spread(sample.repeats * covariance, by_subject if subjects else None)


def _scales(cells: Sample, side_of_cell: Ints, averaged: list[int]) -> _Scales:
    """A fold that is not averaged has no reach."""
    folds = int(side_of_cell.max()) // 2 + 1
    sides = cells.merged(side_of_cell, 2 * folds)
    totals, squares = (each.reshape(folds, 2)[averaged].astype(float) for each in (sides.amounts, sides.squares))
    start, step, reach = np.zeros((3, folds, 2))
    start[:, 1] = 1  # a negative is rightly ranked against the positives that are not beneath it
    step[averaged] = np.array([0.5, -0.5]) / totals[:, ::-1]
    for side, size in enumerate((totals**2 / squares).sum(axis=0)):
        reach[averaged, side] = areas.reach(size, len(averaged)) / totals[:, side]
    return _Scales(start.ravel(), step.ravel(), reach.ravel())


def _beneath(tally: Tally, parts: Sequence[Ints | None]) -> Numbers:
    """For each model and row, twice the weight of the other class that is under it in its part.

    A tie counts half. Doubled, that is a whole number unless there are weights, and fits in four bytes.
    """
    weights = tally.row_weights
    beneath = np.zeros((len(tally.models), tally.rows), dtype=np.uint32 if weights is None else np.float64)

    def place(i: int) -> None:
        model = tally.models[i]
        if model.scores is not None and model.covers is None:
            for among in parts:
                _place_rows(model.scores, tally.row_is_positive, weights, among, beneath[i])

    side_by_side(place, range(len(beneath)), tally.rows)
    return beneath


def _place_rows(
    scores: Floats, is_positive: Bools, weights: Floats | None, among: Ints | None, beneath: Numbers
) -> None:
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
