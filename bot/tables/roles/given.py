"""The user's options about a table's structure, matched to its columns."""

from collections.abc import Mapping, Sequence
from typing import Self

from bot.errors import InputError
from bot.request import bars, options
from bot.request.request import Condition, TableOptions
from bot.tables.columns import names
from bot.tables.columns.profiles import Column, find, named
from bot.tables.counting import filters
from bot.tables.counting.filters import Filter
from bot.tables.roles.decision import NONE
from bot.wording.near_misses import closest
from metrics.records import Struct

ROLES = ("count", "weight", "subject", "fold", "model", "time", "id")


class Given(Struct, frozen=True):
    roles: Mapping[str, list[Column]]  # by option; an empty list turns the guess off
    group: Column | None
    filters: tuple[Filter, ...]
    split: tuple[str, ...]  # from split=, which finds the column of splits whatever it is called

    @classmethod
    def of(cls, columns: Sequence[Column], asked: TableOptions) -> Self:
        roles, conditions = {}, list(asked.where)
        for option in ROLES:
            typed = getattr(asked, option)
            if typed and _names_a_value(columns, option, typed):
                conditions.append(Condition(option, ":", tuple(typed.split("|"))))
            elif typed:
                roles[option] = [] if typed.lower() == NONE else named(columns, option, typed.split(","))
        about_split = [each for each in conditions if each.column.lower() == "split" and each.operator == ":"]
        found = [Filter(_column_of(columns, each), each, asked.dates) for each in conditions if each not in about_split]
        group = named(columns, "by", [asked.by])[0] if asked.by else None
        return cls(roles, group, tuple(found), tuple(value for each in about_split for value in each.values))

    def first(self, option: str, *, guess: Column | None = None) -> Column | None:
        """The column that this option names. Without the option, the guess stands."""
        return next(iter(self.roles[option]), None) if option in self.roles else guess

    @property
    def columns(self) -> list[Column]:
        return [*(column for columns in self.roles.values() for column in columns), *filter(None, [self.group])]


def _names_a_value(columns: Sequence[Column], option: str, typed: str) -> bool:
    """`model=forest` and `fold=3` are filters where a column has the option's name and the value is no column's."""
    namesake = next((column for column in columns if names.squash(column.name) == option), None)
    if namesake is None or typed.lower() == NONE:
        return False
    if typed.isdecimal():
        return option == "fold" or bool(filters.matching(list(namesake.distinct), [typed]))
    return not any(find(columns, name) for name in (typed, *typed.split(",")))


def _column_of(columns: Sequence[Column], condition: Condition) -> Column:
    if column := find(columns, condition.column):
        return column
    known = [column.name for column in columns]
    if bars.may_be_bar(condition):
        raise bars.NoSuchColumnError(condition.column)
    if condition.bare and closest(condition.column, [*options.NAMES, *known]) in set(options.NAMES) - set(known):
        raise options.unknown(condition.column)
    nearest = find(columns, closest(condition.column, known) or known[0]) or columns[0]
    raise InputError("no_column_to_filter", name=condition.column, known=known, example=filters.example(nearest))
