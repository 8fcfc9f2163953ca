"""A result and where it stands among the lines of a printout."""

from dataclasses import dataclass

from bot.tables.layout.sections import Section


@dataclass(frozen=True)
class Found:
    start: int
    end: int  # the first line after it
    section: Section
