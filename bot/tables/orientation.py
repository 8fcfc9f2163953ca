"""Turning a model's score columns into one score that rises with the positive class.

Only names and the model's own predictions decide this, never the truth: scores that run against it stay reversed.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from bot.errors import InputError
from bot.reading import Reading
from bot.tables import names
from bot.tables.formats.sheets import column_id
from bot.tables.score_columns import Scores
from metrics.tally import Bools, Floats


class Oriented(NamedTuple):
    values: Floats
    name: str
    was_confidence: bool = False


def towards_positive(
    cells: pl.DataFrame,
    scores: Scores,
    positive: str,
    flagged: Bools | None,
    reading: Reading,
    *,
    is_binary: bool,
    is_usual: bool,
) -> Oriented | None:
    """The scores and their column's name, or None where they say nothing about this class.

    `flagged` is the model's own prediction for each row. `is_usual` says that convention makes this class positive.
    """
    by_class = dict(zip(scores.classes, scores.columns, strict=True))
    column = by_class.get(positive) or scores.columns[0]
    # Among many classes, a score beside the predictions is only confidence in whichever one was predicted.
    is_usable = None in by_class and (scores.named_by_user or flagged is None)
    if not (is_binary or positive in by_class or is_usable):
        if flagged is None:
            raise InputError("no_score_for_class", name=column.name)
        return None
    values = _values(cells, column.index)
    lowest, highest = values.min(), values.max()
    if lowest >= 0 and 1 < highest <= 100 and column.hint.says(names.CHANCE | names.CONFIDENCE):
        reading.note("score_is_percent", name=column.name)
        values, highest = np.round(values / 100, 15), 1
    is_chance = bool(lowest >= 0 and highest <= 1)

    if positive in by_class:
        if len(by_class) == 2 and is_binary and column.hint.says(frozenset({"logit", "logits"})):
            other = next(each for each in scores.columns if each is not column)
            reading.note("score_is_difference", name=column.name, other=other.name)
            return Oriented(values - _values(cells, other.index), column.name)
        return Oriented(values, column.name)
    if None in by_class and flagged is not None and is_chance and _is_confidence(values, flagged, column.hint):
        reading.note("score_is_confidence", name=column.name)
        return Oriented(np.where(flagged, values, _complement(values)), column.name, was_confidence=True)
    falls = flagged is not None and not (is_usual and column.hint.is_plain) and _all_below(values, flagged)
    if None not in by_class or falls:
        reading.note("score_is_other_class", name=column.name)
        return Oriented(_complement(values) if is_chance else -values, column.name)
    return Oriented(values, column.name)


def _values(cells: pl.DataFrame, index: int) -> Floats:
    return cells[column_id(index)].explode().to_numpy()


def _complement(chances: Floats) -> Floats:
    # Unrounded, 1 - 0.9 falls just short of a cut at 0.1.
    return np.round(1 - chances, 15)


def _all_below(values: Floats, lower: Bools) -> bool:
    """Whether both kinds of row occur, and no marked row scores above an unmarked one."""
    if lower.all() or not lower.any():
        return False
    return bool(values.max(where=lower, initial=-np.inf) <= values.min(where=~lower, initial=np.inf))


def _is_confidence(values: Floats, flagged: Bools, hint: names.Hint) -> bool:
    """Confidence in the predicted class is high on both sides of the decision. A chance is high on one."""
    if flagged.all():
        return False
    by_name = hint.says(names.CONFIDENCE) or (hint.says(names.PREDICTED) and not hint.says(names.CHANCE))
    if values.min() >= 0.5:
        if not flagged.any():
            return True
        return by_name or not _all_below(values, ~flagged)
    # A stated confidence, as from a language model, can be low for either answer.
    separated = _all_below(values, ~flagged) or _all_below(values, flagged) or not flagged.any()
    return hint.says(names.CONFIDENCE) and not separated
