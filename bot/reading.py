"""Files going into the table reader, and the account of how they were read that comes out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bot.errors import InputError
from bot.limits import MEGABYTE

# Class and group names that the reader makes up, which replies translate.
REST = "(rest)"
BLANK = "(blank)"


@dataclass(frozen=True)
class Upload:
    name: str
    path: Path


@dataclass(frozen=True)
class Uploads:
    files: Sequence[Upload]
    scratch: Path  # the only place for temporary files, so that whoever owns it can clear up after a killed job
    max_bytes: int
    progress: Callable[[int], None] | None = None  # told the rows read so far

    def too_large(self) -> InputError:
        return InputError("file_too_large", most=self.max_bytes / MEGABYTE)


@dataclass(frozen=True)
class Note:
    """One thing that was assumed, merged or left out. Its words live in each language's reading folder."""

    code: str
    values: Mapping[str, object] = field(default_factory=dict)


@dataclass
class Reading:
    notes: list[Note] = field(default_factory=list)
    actual: str | None = None
    predicted: list[str] = field(default_factory=list)
    scores: list[str] = field(default_factory=list)
    positive: str | None = None
    is_pasted: bool = False
    used: int = 0
    left_out: int = 0
    # What else each option could have been, for correcting a guess with a click.
    alternatives: dict[str, list[str]] = field(default_factory=dict)

    def note(self, code: str, /, **values: object) -> None:
        self.notes.append(Note(code, values))

    def leave_out(self, code: str, rows: int, /, **values: object) -> None:
        if rows:
            self.left_out += rows
            self.note(code, rows=rows, **values)
