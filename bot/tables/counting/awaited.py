"""Words in a column of outcomes that say there is none yet, for whoever asks who to contact."""

from collections.abc import Iterable, Sequence

import polars as pl

from bot.reading import Note
from bot.tables.columns.names import Role, vocabulary
from bot.tables.columns.profiles import Column
from bot.tables.counting.cells import ACTUAL, Cells, sizes
from bot.tables.values import labels
from metrics.records import replace

_NOT_KNOWN, _STUDYING, _GRADUATED = (vocabulary("cells", entry) for entry in ("not_known", "studying", "graduated"))
OUTCOME_NAMES = vocabulary("roles", "outcome")


def among(classes: Iterable[str]) -> set[str]:
    """Two real classes must remain. Beside dropouts alone, the enrolled are those who stayed."""
    keys = set(classes) - {""}
    found = keys & (_NOT_KNOWN | _STUDYING if keys & _GRADUATED else _NOT_KNOWN)
    return found if len(keys - found) >= 2 else set()


def blanked(cells: Cells, answers: Iterable[str], positive: str | None) -> Cells:
    """A word that a model answers with, in one of the columns `answers`, or that is looked for, stays a class."""
    used = {key for name in answers for key in cells.frame[name].unique()} | {labels.key(positive or "")}
    if not (found := sorted(among(sizes(cells.frame, ACTUAL)) - used)):
        return cells
    frame = cells.frame.with_columns(pl.col(ACTUAL).replace(found, ""))
    return replace(cells, frame=frame).noting(Note("not_known_yet", {"labels": [cells.spelling[k] for k in found]}))


def is_shown_by(column: Column, cells: Cells) -> bool:
    """Whether a column that was only guessed as the truth is named like an outcome, and some rows still lack it."""
    has_gaps = any(note.code == "no_label" and note.values["name"] == column.name for note in cells.notes)
    return has_gaps and column.hint.says(OUTCOME_NAMES)


def is_study_status(classes: Iterable[str]) -> bool:
    return not among(classes).isdisjoint(_STUDYING)


def study_status(columns: Sequence[Column]) -> str | None:
    """The one column that tells graduates from dropouts and from those still enrolled, unless a truth is named."""
    if any(each.hint.role is Role.ACTUAL for each in columns):
        return None
    own = [each for each in columns if each.hint.role in (Role.OTHER, Role.LABEL) and each.could_be_labels]
    found = [each.name for each in own if is_study_status(each.counts)]
    return found[0] if len(found) == 1 else None
