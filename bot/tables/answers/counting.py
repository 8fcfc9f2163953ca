"""How many answers were read, refused or unreadable."""

from collections.abc import Iterable, Iterator

import polars as pl

from bot.reading import REFUSED, UNREADABLE, Note
from bot.tables.counting import cells as frame
from bot.tables.counting.cells import Cells
from bot.tables.plan import Plan
from metrics.records import replace

READ = "\ue000"  # starts a label that was read out of a longer answer, until the cells are cleaned
STATED = "stated"  # the kind of column that holds such labels


def unmarked(cells: Cells, columns: Iterable[str]) -> Cells:
    """The mark becomes a flag of its own, which stays with the rows that are scored."""
    marked = [name for name in columns if cells.frame[name].str.starts_with(READ).any()]
    flags = [pl.col(name).str.starts_with(READ).alias(f"{name} {STATED}") for name in marked]
    return replace(cells, frame=cells.frame.with_columns(*flags, pl.col(marked).str.strip_prefix(READ)))


def with_counts(notes: Iterable[Note], plan: Plan, cells: Cells) -> list[Note]:
    """Answers with no label get a note of their own, in place of the one on labels that the truth never uses."""
    others = [note for note in notes if note.code != "strays" or not _are_unread(note.values["labels"])]
    return [*_counts(plan, cells), *others]


def _are_unread(found: object) -> bool:
    return isinstance(found, list) and set(found) <= {REFUSED, UNREADABLE}


def _counts(plan: Plan, cells: Cells) -> Iterator[Note]:
    for place, model in enumerate(plan.models):
        if not (model.predicted and model.predicted.id.endswith(STATED)):
            continue
        label, flag = pl.col(frame.predicted(place)), f"{frame.predicted(place)} {STATED}"
        refused, unreadable = cells.count(label == REFUSED), cells.count(label == UNREADABLE)
        name, answers = model.predicted.name, cells.count(label != "")
        read = cells.count(pl.col(flag)) if flag in cells.frame else 0
        if read:
            values = {"name": name, "read": read, "answers": answers, "bare": answers - read - refused - unreadable}
            yield Note("answers_read_beside_bare" if values["bare"] else "answers_read", values)
        if refused or unreadable:
            yield Note("answers_unread", {"name": name, "refused": refused, "unreadable": unreadable})
