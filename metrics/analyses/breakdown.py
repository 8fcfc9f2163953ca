"""The same results for each part of a tally, be it a group or a fold."""

from typing import Any

import numpy as np

from metrics import from_outputs
from metrics.inference.effective_sizes import Tables, kinds
from metrics.inference.sample import Sample
from metrics.measures.definitions import estimates
from metrics.tally import POSITIVE, Ints, Tally
from metrics.values import Cells, counts_of

MANY_CLASS_KEYS = ("accuracy", "macro_precision", "macro_recall", "macro_f1", "weighted_f1", "mcc", "kappa")

Part = dict[str, Any]  # the fields that the reports of a group and of a fold share


def parts(
    tally: Tally, sample: Sample, predicted: Ints, codes: Ints, count: int, keys: tuple[str, ...] = MANY_CLASS_KEYS
) -> list[Part]:
    """`codes` gives each cell's part. `keys` are the metrics wanted of many classes, where no part may be empty."""
    if not tally.two_class:
        return [
            from_outputs.of_part(tally, tally.actual[cells], predicted[cells], sample.only(cells), keys)
            for cells in members(codes, count)
        ]
    tables = Tables.of(sample, kinds(tally.is_positive, predicted == POSITIVE), codes, count)
    cells = map(Cells._make, tables.cells.tolist())
    sizes = [None] * count if sample.is_plain else tables.sizes()
    return [
        {"rows": rows, "counts": counts_of(each), "sizes": size, "metrics": estimates(each, sizes=size)}
        if rows
        else {"rows": 0, "sizes": None, "metrics": {}}
        for rows, each, size in zip(tables.rows.sum(axis=1).tolist(), cells, sizes, strict=True)
    ]


def members(codes: Ints, count: int) -> list[Ints]:
    """The places that hold each code."""
    return np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes, minlength=count))[:-1])
