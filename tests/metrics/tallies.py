"""Tallies for tests, and the figures of a report in a form that can be compared."""

import numpy as np

from metrics.records import replace
from metrics.tally import Dimension, Model, Weights


def noisy_scores(actual, random, apart=1.5):
    return 1 / (1 + np.exp(apart / 2 - actual * apart - random.normal(size=len(actual))))


def noisy_labels(actual, random, right=0.7):
    return np.where(random.random(len(actual)) < right, actual, random.integers(actual.max() + 1, size=len(actual)))


def as_cells(tally):
    """A tally of single rows, with like rows gathered into cells as a file's are."""
    columns = [tally.actual, *(each.codes for each in tally.dimensions.values())]
    columns += [column for m in tally.models for column in (m.predicted, m.covers) if column is not None]
    _, first, cell, size = np.unique(
        np.column_stack(columns), axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    order = np.argsort(cell, kind="stable")

    def pick(column, places):
        return None if column is None else column[places]

    weights = tally.weights and Weights(
        np.bincount(cell, tally.weights.total), np.bincount(cell, tally.weights.squares), tally.weights.by_row[order]
    )
    return replace(
        tally,
        actual=tally.actual[first],
        size=size,
        models=[
            Model(m.name, pick(m.predicted, first), pick(m.scores, order), pick(m.covers, first)) for m in tally.models
        ],
        dimensions={name: Dimension(each.codes[first], each.names) for name, each in tally.dimensions.items()},
        weights=weights,
    )


def figures(report):
    """Every rate, interval and test."""
    found = {}
    for model in report.models:
        for part in [model, *(model.groups or ()), *(model.per_class or ()), *(model.folds or ())]:
            for key, each in part.metrics.items():
                found |= {(model.name, part.name, key, end): getattr(each, end) for end in ("value", "low", "high")}
    for pair in report.comparisons:
        found |= {(pair.a, pair.b, pair.metric, end): getattr(pair, end) for end in ("difference", "low", "high", "p")}
    return {key: value for key, value in found.items() if not key[2].startswith("lr_")}
