"""Figures for each class, from counts that do not settle a whole matrix."""

import re
from collections.abc import Mapping

import polars as pl

from bot.tables.layout.count_names import CELLS
from metrics.values import ClassSummary, Summary

_CLASS = re.compile(r"(?:class|kelas|label|category)(?: ?[:=] ?| )", re.IGNORECASE)
_SAYS_CLASS = re.compile(r"class(?!ifier)|kelas|label|categor", re.IGNORECASE)


def summary(totals: Mapping[str, tuple[int, int, int]]) -> Summary:
    """From each class's hits, its rows, and the rows flagged as it."""
    classes = [
        ClassSummary(
            name=name,
            rows=rows,
            precision=hits / flagged if flagged else None,
            recall=hits / rows if rows else None,
            f1=2 * hits / (rows + flagged) if rows + flagged else None,
            hits=hits,
            flagged=flagged,
        )
        for name, (hits, rows, flagged) in totals.items()
    ]
    all_hits, all_rows, _ = map(sum, zip(*totals.values(), strict=True))
    return Summary(classes=classes, accuracy=all_hits / all_rows)


def against_the_rest(cells: pl.DataFrame) -> Summary | None:
    """Sets of four counts are one model's classes if they share out the same rows, both as truth and as predictions.

    Models on the same rows could do that by chance, so sets with equally many positives must be called classes.
    """
    if "model" not in cells.columns or not set(cells["actual"]) | set(cells["predicted"]) <= set(CELLS["fn"]):
        return None
    if cells.select("model", "actual", "predicted").is_duplicated().any():  # splits or folds, which are not added up
        return None
    count, is_actual, is_flagged = pl.col("count"), pl.col("actual") == "1", pl.col("predicted") == "1"
    sets = cells.group_by("model", maintain_order=True).agg(
        hits=count.filter(is_actual & is_flagged).sum(),
        rows=count.filter(is_actual).sum(),
        flagged=count.filter(is_flagged).sum(),
        total=count.sum(),
    )
    if len(sets) < 3 or len({sets["rows"].sum(), sets["flagged"].sum(), *sets["total"]}) > 1:
        return None
    if sets["rows"].n_unique() == 1 and not any(map(_SAYS_CLASS.search, [*cells.columns, sets["model"][0]])):
        return None
    return summary({_without_title(name): (hits, rows, flagged) for name, hits, rows, flagged, _ in sets.iter_rows()})


def _without_title(name: str) -> str:
    return name[found.end() :] if (found := _CLASS.match(name)) else name
