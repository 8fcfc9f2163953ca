"""Prediction files for the Slack benchmarks."""

from pathlib import Path

import numpy as np
import polars as pl


def write_predictions(folder: Path, rows: int, *, scores: bool) -> Path:
    random = np.random.default_rng(rows)
    actual = random.random(rows) < 0.2
    score = 1 / (1 + np.exp(-random.normal(np.where(actual, 1.0, -1.5))))
    table = pl.DataFrame({"actual": actual.astype(np.int8), "predicted": (score >= 0.5).astype(np.int8)})
    path = folder / f"{rows}-{'scores' if scores else 'labels'}.csv"
    (table.with_columns(score=score.round(6)) if scores else table).write_csv(path)
    return path
