"""A reply in words, before any surface lays it out. Every string is plain text, never markup."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Text:
    """A paragraph. A note is small print, and code is something to type."""

    text: str
    style: Literal["plain", "heading", "note", "code"] = "plain"


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Grid:
    """A table whose first column names the rows."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: bool = True
    holds_rows: bool = False  # the file's own rows, which go only where the file is already visible


@dataclass(frozen=True)
class Measure:
    name: str
    value: str
    interval: str
    meaning: str
    leads: bool = False


@dataclass(frozen=True)
class Measures:
    rows: Sequence[Measure]


@dataclass(frozen=True)
class Choice:
    """One click: the options to set on the request, where an empty value removes an option."""

    label: str
    changes: Mapping[str, str]


@dataclass(frozen=True)
class Ask:
    """A question with a button for each answer."""

    text: str
    choices: Sequence[Choice]


@dataclass(frozen=True)
class Control:
    """A menu that changes one thing about the request."""

    name: str
    label: str
    choices: Sequence[Choice]
    selected: int | None = None


@dataclass(frozen=True)
class BarQuestion:
    """Its answer, out of 100, is the bar for this metric."""

    metric: str
    text: str


Part = Text | Bullets | Grid | Measures | Ask


@dataclass(frozen=True)
class Reply:
    kind: Literal["report", "listing", "guide", "question", "refusal"]
    language: str
    title: str
    parts: Sequence[Part]
    controls: Sequence[Control] = ()
    has_more: bool = False
    takes_costs: bool = False  # whether cost= and prevalence= apply
    steps: Sequence[Choice] = ()  # the likeliest first, since a surface may have room for only some
    bar: Sequence[BarQuestion] = ()  # what "Is it good enough?" asks; empty once there is a bar
