"""A reply in words, before any surface lays it out. Every string is plain text, never markup."""

from collections.abc import Mapping, Sequence
from typing import Literal, Self

from bot.request import options
from metrics.records import Struct


class Text(Struct, frozen=True):
    """A paragraph. A note is small print, and code is something to type."""

    text: str
    style: Literal["plain", "heading", "note", "code"] = "plain"

    @property
    def introduces(self) -> bool:
        """A line that ends in a colon belongs with what is under it."""
        return self.text.endswith(":")


class Bullets(Struct, frozen=True):
    items: Sequence[str]


class Grid(Struct, frozen=True):
    """A table whose first column names the rows."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: bool = True
    holds_rows: bool = False  # the file's own rows, which go only where the file is already visible

    @classmethod
    def of_columns(cls, columns: Mapping[str, Sequence[str]]) -> Self:
        return cls(list(columns), list(zip(*columns.values(), strict=True)))


class Measure(Struct, frozen=True):
    name: str
    value: str
    interval: str
    meaning: str
    leads: bool = False


class Measures(Struct, frozen=True):
    rows: Sequence[Measure]


class Choice(Struct, frozen=True):
    """One click: the options to set on the request, where an empty value removes an option."""

    label: str
    changes: Mapping[str, str]

    @property
    def typed(self) -> str:
        """What to type in place of the click."""
        return " ".join(options.write(name, value) for name, value in self.changes.items() if value)


class Ask(Struct, frozen=True):
    """A question with a button for each answer."""

    text: str
    choices: Sequence[Choice]


class Control(Struct, frozen=True):
    """A menu that changes one thing about the request."""

    name: str
    label: str
    choices: Sequence[Choice]
    selected: int | None = None


class BarQuestion(Struct, frozen=True):
    """Its answer, out of 100, is the bar for this metric."""

    metric: str
    text: str


Part = Text | Bullets | Grid | Measures | Ask


def paragraph(sentences: Sequence[str]) -> list[Part]:
    """Nothing if there are no sentences."""
    return [Text(" ".join(sentences))] if sentences else []


def note(text: str) -> list[Part]:
    """Small print, or nothing if there is nothing to say."""
    return [Text(text, "note")] if text else []


class Reply(Struct, frozen=True):
    kind: Literal["report", "listing", "guide", "question", "refusal"]
    language: str
    title: str
    parts: Sequence[Part]
    controls: Sequence[Control] = ()
    has_more: bool = False
    takes_costs: bool = False  # whether cost= and prevalence= apply
    steps: Sequence[Choice] = ()  # the likeliest first, since a surface may have room for only some
    bar: Sequence[BarQuestion] = ()  # what "Is it good enough?" asks; empty once there is a bar
