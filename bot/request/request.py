"""What the user asked for, after parsing and before any file is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from metrics import Counts, Cut, Rates
from metrics.results.listing import Listed

Square = tuple[tuple[int, ...], ...]
Operator = Literal[":", "!=", ">", ">=", "<", "<="]


@dataclass(frozen=True)
class Condition:
    """Keeps the rows whose `column` is one of `values` (":"), is none of them ("!="), or compares so with the one."""

    column: str
    operator: Operator
    values: tuple[str, ...]
    bare: bool = False  # typed without `where=`, so it may be a mistyped option


@dataclass(frozen=True)
class TableOptions:
    """What the user said about reading a table. Whatever is unset is worked out from the table."""

    actual: str | None = None
    predicted: tuple[str, ...] = ()
    score: tuple[str, ...] = ()
    by: str | None = None
    count: str | None = None
    sheet: str | None = None
    positive: str | None = None
    rename: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    rows: str | None = None
    weight: str | None = None
    subject: str | None = None
    fold: str | None = None
    model: str | None = None
    time: str | None = None
    dates: str | None = None  # which part of 01/02/2026 comes first
    id: str | None = None
    where: tuple[Condition, ...] = ()
    order: tuple[str, ...] = ()  # the classes, from the lowest
    separator: str | None = None  # between the labels of one cell
    label_cut: float | None = None  # threshold=, for a table with a score for each of a row's labels
    keeps_rows: bool = False  # they are to be listed or searched, so each one's place and columns are needed


@dataclass(frozen=True)
class Request:
    language: str
    action: Literal["score", "help", "explain"] = "score"
    words: str = ""  # what is left once numbers and options are taken out
    use: str | None = None
    typed: tuple[Counts | Square | Rates, ...] = ()
    names: tuple[str, ...] = ()  # of the typed results, if each was given one
    loose_numbers: tuple[str, ...] = ()  # numbers that do not make four counts
    pasted: str | None = None
    table: TableOptions = field(default_factory=TableOptions)
    cut: Cut = field(default_factory=Cut)
    cost: tuple[float, float] | None = None
    prevalence: float | None = None
    metric: str | None = None
    require: Mapping[str, float] = field(default_factory=dict)
    baseline: str | None = None
    margin: float | None = None
    show: Literal["working", "charts"] | None = None
    searches: bool = False  # by=auto
    listed: Listed | None = None
    top_k: int | None = None
    options: Mapping[str, str] = field(default_factory=dict)  # as typed, by their names in the grammar

    @property
    def has_numbers(self) -> bool:
        return bool(self.typed or self.loose_numbers or self.pasted)
