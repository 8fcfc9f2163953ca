"""How one table is read: each column's role, and which rows count."""

from collections.abc import Iterable, Iterator

import polars as pl

from bot.reading import Note
from bot.tables.columns.profiles import Column
from bot.tables.counting.filters import Filter
from bot.tables.grouping.grouping import Grouping
from metrics.records import Struct, replace
from metrics.tally import Floats


class Scores(Struct, frozen=True):
    """One model's scores: a single column, or a column for each class."""

    columns: tuple[Column, ...]
    classes: tuple[str | None, ...]  # the key of the class that each column's name mentions
    stem: tuple[str, ...]  # the words that name the model
    named_by_user: bool
    siblings: tuple[Column, ...] = ()  # the other classes' columns, which are not read
    usual: str | None = None  # the class that convention made positive before the user renamed any
    labels: tuple[str, ...] = ()  # if the one column is an array, the class of each of its numbers
    keys: tuple[str, ...] = ()  # their keys, once the user's renaming is done
    values: tuple[Floats, ...] = ()  # after the full pass, each column's, on the lines that the cells list


class ModelColumns(Struct, frozen=True):
    predicted: Column | None = None
    scores: Scores | None = None
    guesses: tuple[Column, ...] = ()  # those ranked after the prediction

    @property
    def score_columns(self) -> tuple[Column, ...]:
        return self.scores.columns if self.scores else ()

    @property
    def columns(self) -> list[Column]:
        return [*filter(None, [self.predicted]), *self.score_columns]


class Split(Struct, frozen=True):
    column: Column
    wanted: tuple[str, ...] = ()  # the values to score; without any, the best held-out ones
    is_pooled: bool = False


class Doubt(Struct, frozen=True):
    """A column that was not used, though it could be what `option` names."""

    option: str
    column: Column


class Plan(Struct, frozen=True):
    actual: Column
    models: tuple[ModelColumns, ...]
    filters: tuple[Filter, ...] = ()
    split: Split | None = None
    stack: tuple[Column, ...] = ()  # together they say which model or task a row belongs to
    stacks_tasks: bool = False
    group: Column | None = None
    grouping: Grouping | None = None  # in place of `group`: periods, ranges or several columns
    fold: Column | None = None
    repeat: Column | None = None
    count: Column | None = None
    weight: Column | None = None
    subject: Column | None = None
    id: Column | None = None
    time: Column | None = None
    twins: tuple[Column, ...] = ()  # equal to the truth in the sample, which the full pass checks
    truth_is_guessed: bool = False  # no name gave it away
    doubts: tuple[Doubt, ...] = ()
    renamed_columns: bool = False  # rename= named the classes of score columns, and so no labels
    cuts_labels: bool = False  # a row's predicted labels are those whose scores reach a cut
    notes: tuple[Note, ...] = ()

    @property
    def predicted(self) -> list[Column]:
        return [model.predicted for model in self.models if model.predicted]

    @property
    def has_sets(self) -> bool:
        """Whether a row can have several labels."""
        return any(column.separator for column in (self.actual, *self.predicted))

    @property
    def score_columns(self) -> list[Column]:
        return [column for model in self.models for column in model.score_columns]

    def columns_as(self, *roles: str) -> list[Column]:
        return [column for role, column in self.roles() if role in roles]

    def unused(self, columns: Iterable[Column]) -> list[Column]:
        """Those that can still take a role. One that only filters, groups, names or dates the rows can."""
        taken = {column for role, column in self.roles() if role not in ("filter", "group", "id", "time")}
        return [column for column in columns if column not in taken]

    def doubting(self, option: str, columns: Iterable[Column]) -> "Plan":
        return replace(self, doubts=(*self.doubts, *(Doubt(option, column) for column in columns)))

    def with_made_columns(self, rows: pl.LazyFrame) -> pl.LazyFrame:
        """The table's rows, and after their own columns those that are worked out from them."""

        def sources_first(column: Column) -> Iterator[Column]:
            yield from (each for source in column.sources for each in sources_first(source))
            yield column

        for column in dict.fromkeys(each for _, used in self._roles() for each in sources_first(used)):
            rows = rows if column.made is None else rows.with_columns(column.made)
        return rows

    def roles(self) -> Iterator[tuple[str, Column]]:
        """Every column of the file that plays a part. One that plays two comes first with the weightier."""
        scored = {each for column in self.score_columns if column.sources for each in column.in_file}
        for role, column in self._roles():
            yield from (("score" if each in scored else role, each) for each in column.in_file)

    def _roles(self) -> Iterator[tuple[str, Column]]:
        yield "actual", self.actual
        yield from (("predicted", column) for column in self.predicted)
        yield from (("predicted", column) for model in self.models for column in model.guesses)
        for scores in (model.scores for model in self.models if model.scores):
            yield from (("score", column) for column in (*scores.columns, *scores.siblings))
        yield from (("task" if self.stacks_tasks else "model", column) for column in self.stack)
        if self.split:
            yield "split", self.split.column
        for role in ("count", "weight", "fold", "repeat", "subject", "group"):
            if column := getattr(self, role):
                yield role, column
        if self.grouping:
            yield from (("time" if each is self.time else "group", each) for each in self.grouping.columns)
        yield from (("filter", each.column) for each in self.filters)
        yield from ((role, column) for role, column in (("id", self.id), ("time", self.time)) if column)
