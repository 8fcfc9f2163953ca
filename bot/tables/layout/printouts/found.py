"""A result and where it stands among the lines of a printout."""

from bot.tables.layout.sections import Section
from metrics.records import Struct


class Found(Struct, frozen=True):
    start: int
    end: int  # the first line after it
    section: Section
