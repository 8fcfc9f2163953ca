"""Turning a model's score columns into one score that rises with the positive class.

Names and the model's own predictions decide this. Scores that merely run against the truth stay reversed.
"""

from collections.abc import Sequence

import numpy as np

from bot.errors import InputError
from bot.reading import Note
from bot.tables.columns import names
from bot.tables.columns.profiles import Column
from bot.tables.plan import Scores
from metrics.records import Struct, replace
from metrics.tally import Bools, Floats

LEAST_TOP_PERCENT = 2  # a chance that overshoots to 1.02 is no percentage
MOST_STRAYS = 0.05  # scores over 1, for each between a half and 1
_LOGITS = frozenset({"logit", "logits"})


class Target(Struct, frozen=True):
    """The class that scores must rise with."""

    key: str
    is_binary: bool
    usual: str | None  # the class that convention makes positive


class Oriented(Struct, frozen=True):
    values: Floats
    name: str
    notes: tuple[Note, ...] = ()
    default_cut: float | None = None  # 0 for logits


def orient(
    scores: Scores, columns: Sequence[Floats], target: Target, flagged: Bools | None, is_target: Bools
) -> Oriented | None:
    """None where the scores say nothing about this class. `flagged` is the model's own prediction for each row."""
    target = replace(target, usual=scores.usual or target.usual)
    classes = _classes(scores, columns, target, flagged)
    place = classes.index(target.key) if target.key in classes else 0
    column, about = scores.columns[place], classes[place]
    if not _is_about_target(scores, about, target, has_labels=flagged is not None):
        if flagged is None:
            raise InputError("no_score_for_class", name=column.name, label=about)
        return None
    if about == target.key and len(columns) == 2 and target.is_binary and _are_logits(columns, column.hint):
        note = Note("score_is_difference", {"name": column.name, "other": scores.columns[1 - place].name})
        return Oriented(columns[place] - columns[1 - place], column.name, (note,), default_cut=0.0)
    return _turned(column, columns[place], about, target, flagged, is_target)


def _classes(scores: Scores, columns: Sequence[Floats], target: Target, flagged: Bools | None) -> Sequence[str | None]:
    """A pair that went by labels which have since been paired with the truth's is placed again by the predictions."""
    if target.key in scores.classes or flagged is None or not (target.is_binary and len(columns) == 2):
        return scores.classes
    return (None, target.key) if _mostly_below(columns[0], flagged) else (target.key, None)


def _turned(
    column: Column, written: Floats, about: str | None, target: Target, flagged: Bools | None, is_target: Bools
) -> Oriented:
    """One column, which is about the target, about the other class, or about whichever class was predicted."""
    named = {"name": column.name}
    values, is_chance, was_percent = _as_chances(written, column.hint)
    notes = [Note("score_is_percent", named)] if was_percent else []
    if about is None and flagged is not None and is_chance and _is_confidence(values, flagged, column.hint):
        turned = np.where(flagged, values, _complement(values))
        return Oriented(turned, column.name, (*notes, Note("score_is_confidence", named)))
    is_reversed = _falls(values, target, flagged, is_target, column.hint) if about is None else about != target.key
    if is_reversed:
        values = _complement(values) if is_chance else -values
        notes.append(Note("score_is_other_class", named))
    are_logits = column.holds_logit_pairs or (column.hint.says(_LOGITS) and not is_chance)
    return Oriented(values, column.name, tuple(notes), default_cut=0.0 if are_logits and target.is_binary else None)


def is_confidence(scores: Scores) -> bool:
    """Among many classes, whether a score beside the predictions says how sure each is. A risk score does not."""
    hint = scores.columns[0].hint
    is_named = hint.says(names.CONFIDENCE | names.CHANCE | names.PREDICTED) or hint.is_plain or "top" in hint.words
    return scores.classes == (None,) and (scores.named_by_user or (is_named and not hint.says(names.ACTUAL)))


def _are_logits(pair: Sequence[Floats], hint: names.Hint) -> bool:
    """By name, or by going below 0. One of two logits says little alone, unless the other is only its negative."""
    first, second = pair
    return hint.says(_LOGITS) or bool((first < 0).any() and (second < 0).any() and not np.allclose(first, -second))


def _is_about_target(scores: Scores, about: str | None, target: Target, *, has_labels: bool) -> bool:
    """Among many classes, a score beside the predictions is only confidence in whichever one was predicted."""
    return target.is_binary or about == target.key or (about is None and (scores.named_by_user or not has_labels))


def _as_chances(values: Floats, hint: names.Hint) -> tuple[Floats, bool, bool]:
    """The values, whether they run from 0 to 1, and whether they did so from 0 to 100."""
    lowest, highest = values.min(), values.max()
    fits_percent = lowest >= 0 and LEAST_TOP_PERCENT <= highest <= 100
    if fits_percent and hint.says(names.CHANCE | names.CONFIDENCE) and not _stops_at_one(values):
        return np.round(values / 100, 15), True, True
    return values, bool(lowest >= 0 and highest <= 1), False


def _stops_at_one(values: Floats) -> bool:
    """But for a few strays. Percentages may be mostly small, yet nothing makes them end at 1."""
    above = np.count_nonzero(values > 1)
    just_under = np.count_nonzero(values > 0.5) - above
    return bool(above <= MOST_STRAYS * just_under)


def _falls(values: Floats, target: Target, flagged: Bools | None, is_target: Bools, hint: names.Hint) -> bool:
    """Whether a score that names no class is about the other one."""
    if target.key == target.usual:
        return flagged is not None and not hint.is_plain and _all_below(values, flagged)
    if flagged is not None and 0 < np.count_nonzero(flagged) < len(flagged):
        return _mostly_below(values, flagged)
    # A plain score is usually that of class 1. If the user looks for class 0, either may be meant, and the rows say.
    return target.is_binary and target.usual is not None and hint.is_plain and _mostly_below(values, is_target)


def _complement(chances: Floats) -> Floats:
    # Unrounded, 1 - 0.9 falls just short of a cut at 0.1.
    return np.round(1 - chances, 15)


def _mostly_below(values: Floats, lower: Bools) -> bool:
    return bool(lower.any() and not lower.all() and values.mean(where=lower) < values.mean(where=~lower))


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
        return by_name or not flagged.any() or not _all_below(values, ~flagged)
    if not (hint.says(names.CONFIDENCE) and flagged.any()):
        return False
    # A stated confidence, as from a language model, can be low for either answer.
    return not (_all_below(values, ~flagged) or _all_below(values, flagged))
