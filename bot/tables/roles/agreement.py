"""How two columns go together in the sample, whatever they are called."""

from collections import Counter
from itertools import pairwise

import numpy as np

from bot.tables.columns.profiles import FEW_VALUES, Column

SOME, CLOSE, MODEL_LIKE = 0.2, 0.35, 0.7  # of Cohen's kappa, or twice the AUC above chance
RANKS_WELL, RANKS_AS_A_MODEL = 0.7, 0.9  # AUC
ROWS_TO_RULE_OUT_LUCK = 30
NO_REAL_MARGIN = 0.05  # of a score's range
MOST_BANDS = 5


def rules_out_luck(column: Column) -> bool:
    return len(column.values) >= ROWS_TO_RULE_OUT_LUCK


def ranking(score: Column, classes: Column) -> float:
    """The AUC for two classes, whichever way the score runs. It is 0.5 where there is none."""
    auc = score.auc_for(classes) if len(classes.counts) == 2 else None
    return 0.5 if auc is None else max(auc, 1 - auc)


def association(column: Column, predictions: Column) -> float:
    """How far the predictions help to guess as many classes under other names (Goodman and Kruskal's lambda).

    Lambda stays near 0 where one class is rare, so two classes may also show it by their correlation.
    """
    if len(column.counts) != len(predictions.counts) or len(column.counts) < 2:
        return 0.0
    commonest: dict[str | None, int] = {}
    for (guess, _), rows in Counter(zip(predictions.keys, column.keys, strict=True)).most_common():
        commonest.setdefault(guess, rows)
    blind = max(column.counts.values())
    gain = (sum(commonest.values()) - blind) / max(len(column.keys) - blind, 1)
    if len(column.counts) > 2 or not rules_out_luck(column):
        return gain
    first, second = (np.array(each.keys) == next(iter(each.counts)) for each in (column, predictions))
    return max(gain, abs(np.corrcoef(first, second)[0, 1])) if first.std() and second.std() else gain


def goes_with(column: Column, predictions: Column) -> bool:
    return association(column, predictions) >= SOME


def is_in_other_words(column: Column, other: Column) -> bool:
    """As a class's names are beside its codes."""
    return len(column.counts) > 1 and column.copies(other) and not column.fits(other)


def gives_same_numbers(first: Column, second: Column) -> bool:
    return first.equals(second) or is_in_other_words(first, second)


def could_be_confidence(score: Column) -> bool:
    return score.is_chance and score.has_fractions and bool(np.nanmin(score.numbers) >= 0.5)


def comes_from(column: Column, score: Column) -> bool:
    """Whether a column may be the score's own labels: its bands, or the class that a confidence is about."""
    return is_cut_from(column, score) or (rules_out_luck(column) and could_be_confidence(score))


def is_cut_from(column: Column, score: Column) -> bool:
    """Whether each class is a band of the score, with a clean cut between close rows."""
    is_fine = score.has_fractions if score.is_chance else len(score.counts) > FEW_VALUES
    if not (is_fine and rules_out_luck(column) and 1 < len(column.counts) <= MOST_BANDS):
        return False
    known, keys = np.isfinite(score.numbers), np.array(column.keys)
    bands = (score.numbers[known & (keys == key)] for key in column.counts)
    ends = sorted((float(band.min()), float(band.max())) for band in bands if len(band))
    if len(ends) < 2:
        return False
    gaps = [low - high for (_, high), (low, _) in pairwise(ends)]
    span = 1 if score.is_chance else ends[-1][1] - ends[0][0]
    # A score that was rounded after the cut has the same value on both sides of it.
    return all(0 <= gap < NO_REAL_MARGIN * span for gap in gaps)
