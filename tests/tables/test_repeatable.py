"""Rows are dealt into folds and halves by a seed, so the same file must always give them in the same order."""

import numpy as np
import pytest

from tests.samples import scored_rows, table

ROWS = 600


def tied_scores_with_weights(seed):
    actual, scores = scored_rows(ROWS)
    random = np.random.default_rng(0)
    noise = np.random.default_rng(seed).uniform(0.5, 1, ROWS)
    return table(
        {
            "id": range(ROWS),
            "actual": actual,
            "score": (scores * noise).round(1),
            "weight": random.integers(1, 9, ROWS),
            "fold": random.integers(5, size=ROWS),
        }
    )


@pytest.mark.parametrize("models", [1, 2])
def test_a_tuned_cut_is_scored_the_same_on_every_run(ask, write, models):
    files = [write(tied_scores_with_weights(seed), f"model_{seed}.csv") for seed in range(models)]
    first, *later = (ask(*files, "weight=weight", "fold=fold", "min-recall=80%") for _ in range(3))
    assert [bool(each["threshold"]["held_out"]) for each in first["models"]] == [True] * models
    assert later == [first, first]
