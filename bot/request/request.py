"""What the user asked for, after parsing and before any file is read."""

from collections.abc import Mapping
from typing import Literal

from bot.request.option_table import UNUSED
from metrics import Counts, Cut, Rates
from metrics.records import Struct, field
from metrics.results.listing import Listed

Square = tuple[tuple[int, ...], ...]
Typed = tuple[Counts | Square | Rates, ...]
Action = Literal["score", "help", "explain", "thanks"]
Shown = Literal["working", "charts"]
Operator = Literal[":", "!=", ">", ">=", "<", "<="]


class Condition(Struct, frozen=True):
    """Keeps the rows whose `column` is one of `values` (":"), is none of them ("!="), or compares so with the one."""

    column: str
    operator: Operator
    values: tuple[str, ...]
    bare: bool = False  # typed without `where=`, so it may be a mistyped option


class TableOptions(Struct, frozen=True):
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
    seeks_new_rows: bool = False  # who is flagged is asked, so rows with no outcome yet matter too


class Said(Struct, frozen=True):
    """One message of a conversation."""

    words: str
    options: Mapping[str, str]

    def adding(self, options: Mapping[str, str]) -> "Said":
        return Said(self.words, {**self.options, **options})

    def without(self, *names: str) -> "Said":
        return Said(self.words, {name: value for name, value in self.options.items() if name not in names})


class Understood(Struct, frozen=True):
    """What a request's sentences came to, besides options."""

    is_compiled: bool = False  # some options came from sentences, or from earlier messages
    is_rounded: bool = False  # the counts were worked out from percentages
    likeliest: tuple[Mapping[str, str], ...] = ()  # the options that unused clauses may have meant
    needs_a_file: bool = False  # one of them would have been used with a file
    wants_a_report: bool = False
    about: tuple[str, ...] = ()  # the metrics and terms that were asked about
    explains: bool = False  # their meaning was asked for
    claims: tuple[tuple[str, float], ...] = ()  # rates stated with no counts behind them
    asks_which_metric: bool = False
    asks_how_many: bool = False
    asks_for_help: bool = False


class Request(Struct, frozen=True):
    language: str
    action: Action = "score"
    words: str = ""  # what is left once counts and options are taken out; of the last message, if there are several
    use: str | None = None
    typed: Typed = ()
    names: tuple[str, ...] = ()  # of the typed results, if each was given one
    messages: tuple[Said, ...] = ()  # if it took more than one, until they are understood
    understood: Understood = field(default_factory=Understood)
    pasted: str | None = None
    table: TableOptions = field(default_factory=TableOptions)
    cut: Cut = field(default_factory=Cut)
    cost: tuple[float, float] | None = None
    prevalence: float | None = None
    metric: str | None = None
    require: Mapping[str, float] = field(default_factory=dict)
    baseline: str | None = None
    margin: float | None = None
    show: Shown | None = None
    searches: bool = False  # by=auto
    listed: Listed | None = None
    top_k: int | None = None
    options: Mapping[str, str] = field(default_factory=dict)  # as typed, by their names in the grammar

    @property
    def said(self) -> tuple[Said, ...]:
        """Its messages, of which there is at least one."""
        return self.messages or (Said(self.words, self.options),)

    @property
    def has_numbers(self) -> bool:
        return bool(self.typed or self.pasted) or any(map(str.isdecimal, self.words))

    @property
    def unused(self) -> list[str]:
        return list(filter(None, self.options.get(UNUSED, "").split(" | ")))
