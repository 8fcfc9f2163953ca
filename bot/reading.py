"""Files going into the table reader, and the account of how they were read that comes out."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from bot.errors import InputError
from bot.limits import MEGABYTE
from metrics.records import Struct, field

if TYPE_CHECKING:
    import polars as pl

# Class and group names that the reader makes up, which replies translate.
REST = "(rest)"
BLANK = "(blank)"
REFUSED, UNREADABLE = "(refused)", "(unreadable)"  # an LLM's answers that state no label


class Upload(Struct, frozen=True):
    name: str
    path: Path


class Frame(Struct, frozen=True):
    """Rows that are already in memory, and stay there."""

    name: str
    rows: "pl.LazyFrame"
    length: int
    part: "Callable[[int, int], pl.LazyFrame] | None" = None  # a cheaper way to slice the rows


Content = Path | str | Frame  # a string is the text of a pasted table


class Uploads(Struct, frozen=True):
    files: Sequence[Upload | Frame]
    scratch: Path  # the only place for temporary files, so that whoever owns it can clear up after a killed job
    max_bytes: int
    progress: Callable[[int], None] | None = None  # told the rows read so far

    def too_large(self) -> InputError:
        return InputError("file_too_large", most=self.max_bytes / MEGABYTE)


class Note(Struct, frozen=True):
    """One thing that was assumed, merged or left out. Its words live in each language's reading folder."""

    code: str
    values: Mapping[str, object] = field(default_factory=dict)


class Reading(Struct, frozen=True):
    notes: tuple[Note, ...] = ()
    actual: str | None = None
    predicted: tuple[str, ...] = ()
    scores: tuple[str, ...] = ()
    positive: str | None = None
    columns: tuple[tuple[str, str], ...] = ()  # every column's name and role
    is_pasted: bool = False
    used: int = 0
    left_out: int = 0
    # What else each option could have been, for correcting a guess with a click.
    alternatives: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # Options that would change the answer and that only the user can decide, each with its value.
    offers: tuple[tuple[str, str], ...] = ()

    @property
    def unanswered(self) -> float:
        """The share of rows that were left out only because no model had an answer for them."""
        blanks = (note.values for note in self.notes if note.code in ("no_label", "no_score"))
        rows = sum(cast(int, each["rows"]) for each in blanks if each["name"] != self.actual)
        return rows and rows / (rows + self.used)
