"""Levels of risk, such as High, Medium and Low, which a model may give in place of a score."""

from collections.abc import Mapping
from statistics import mean

import numpy as np

from bot.tables.columns.names import vocabulary
from bot.tables.columns.profiles import Column
from bot.tables.values import labels
from metrics.records import replace

MOST_SPELLINGS = 20
_RANKS = {"lowest": -2, "low": -1, "middle": 0, "high": 1, "highest": 2}
_RANK_OF = {word: rank for entry, rank in _RANKS.items() for word in vocabulary("levels", entry)}
_UNKNOWN = vocabulary("cells", "not_known")
_VERY = vocabulary("levels", "very")


def highest_first(spelling: Mapping[str, str]) -> list[str]:
    """The keys of these labels' levels. Empty unless there are several, and any other label says "unknown"."""
    ranks = {key: _rank(label) for key, label in spelling.items()}
    key_at = {rank: key for key, rank in ranks.items() if rank is not None}
    are_all_levels = spelling.keys() - set(key_at.values()) <= _UNKNOWN
    return [key_at[rank] for rank in sorted(key_at, reverse=True)] if are_all_levels and len(key_at) > 1 else []


def holds_levels(column: Column) -> bool:
    return bool(_levels_in(column))


def as_score(column: Column) -> Column:
    """With a number for each sampled row that rises with its level, to weigh other columns against."""
    height = {key: -1.0 - place for place, key in enumerate(_levels_in(column))}
    values = [value if key in height else "" for value, key in zip(column.values, column.keys, strict=True)]
    return replace(column, values=values, figures=np.array([height.get(key or "", np.nan) for key in column.keys]))


def _levels_in(column: Column) -> list[str]:
    if len(column.distinct) > MOST_SPELLINGS:
        return []
    return highest_first({key: label for label, key in labels.keys_in(column.distinct).items() if key})


def _rank(label: str) -> float | None:
    """Medium-high lies between its two words, and very high a little beyond high."""
    words = labels.words(label)
    ranks = [_RANK_OF[word] for word in words if word in _RANK_OF]
    return mean(ranks) * (1 if _VERY.isdisjoint(words) else 1.5) if ranks else None
