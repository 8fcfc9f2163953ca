"""What the words after `by=` mean in one table. A column of that very name always wins."""

import re
from collections.abc import Sequence
from typing import Self

import polars as pl

from bot.errors import InputError
from bot.limits import MAX_CROSSED
from bot.request import options
from bot.request.request import TableOptions
from bot.tables.columns import dates
from bot.tables.columns.names import vocabulary
from bot.tables.columns.profiles import Column, find, named, without
from bot.tables.grouping import time_column
from bot.tables.grouping.crossing import Crossing, Facet
from bot.tables.grouping.files import FILE, FilePeriods
from bot.tables.grouping.numbered import NumberedPeriods
from bot.tables.grouping.periods import LENGTHS, Periods
from bot.tables.grouping.ranges import Ranges
from bot.tables.layout.table import Table
from bot.tables.plan import Plan
from bot.tables.roles import structure
from bot.tables.roles.decision import NONE
from bot.tables.values import numbers
from bot.tables.values.date_spellings import WORDS
from metrics.records import Struct, replace
from metrics.results.trend import Length

MOST_VALUES_APART = 12
MOST_ENDS = 50
_EACH = ("each", "tiap")
_CODES = vocabulary("structure", "id", "cluster", "fold", "repeat", "maybe_repeat", "task") | frozenset(
    WORDS["columns"]["codes"].split()
)


class Term(Struct, frozen=True):
    """One of the things that `by=` names."""

    typed: str
    column: Column
    is_time: bool = False
    length: Length | None = None
    ends: str = ""  # as in age:30|50, or age:each


class By(Struct, frozen=True):
    terms: Sequence[Term]
    table: Table
    columns: Sequence[Column]  # those that may take a role
    asked: TableOptions  # for the planner, which knows only of one column of groups and one of times

    @classmethod
    def of(cls, table: Table, columns: Sequence[Column], asked: TableOptions) -> Self:
        whole = asked.by or ""
        typed = list(dict.fromkeys(filter(None, map(str.strip, whole.split(",")))))
        if not typed or _column_called(columns, whole):
            typed = [whole]
        if len(typed) > MAX_CROSSED:
            raise InputError("too_many_to_cross", most=MAX_CROSSED, example=options.write("by", ",".join(typed[:2])))
        terms = [_term(each, columns, asked) for each in typed]
        group = next((term.column.name for term in terms if not term.is_time), None)
        time = next((term.column.name for term in terms if term.is_time), asked.time)
        free = [column for column in columns if column.name != FILE or FILE in (group, time)]
        return cls(terms, table, free, replace(asked, by=group, time=time))

    def added_to(self, plan: Plan) -> Plan:
        outputs = [plan.actual, *plan.predicted, *plan.score_columns]
        if used := next((term.column for term in self.terms if term.column in outputs), None):
            raise InputError("by_is_used", name=used.name)
        plan = self._without_periods_as_models(plan)
        terms = [term for term in self.terms if term.column not in plan.stack]  # each of those is scored apart anyway
        if len(terms) == 1 and terms[0].is_time and (undated := _without_dates(terms[0])):
            return replace(plan, grouping=undated)
        match facets := [self._facet(term, plan) for term in terms]:
            case []:
                return plan
            case [Column() as column]:
                return replace(plan, group=column)
            case [Periods() as periods]:
                return replace(plan, grouping=periods, time=periods.dates.column)
        if plan.split and plan.split.column in facets and not plan.split.wanted:
            plan = replace(plan, split=replace(plan.split, is_pooled=True))
        return replace(plan, group=None, grouping=Crossing(facets, [term.typed for term in terms]))

    def _without_periods_as_models(self, plan: Plan) -> Plan:
        """The same cases, scored again in each period, pass for stacked models."""
        times = [term.column for term in self.terms if term.is_time]
        doubts = tuple(doubt for doubt in plan.doubts if doubt.column not in times)
        return replace(plan, stack=tuple(without(plan.stack, times)), doubts=doubts)

    def _facet(self, term: Term, plan: Plan) -> Facet:
        column = term.column
        if term.is_time and not _without_dates(term):
            return Periods(
                dates.read(time_column.with_its_parts(column, self.columns), self.asked.dates, self.table), term.length
            )
        if term.is_time or term.ends in _EACH or not (term.ends or _is_quantity(column)):
            return column
        rows = self.table.rows.filter(True, *(each.holds(pl.col(each.column.id)) for each in plan.filters))
        return Ranges.of(column, rows, self.table.length, _ends(term))


def _term(typed: str, columns: Sequence[Column], asked: TableOptions) -> Term:
    column, meant = _column_called(columns, typed), dates.meaning("lengths", typed)
    length = next((each for each in LENGTHS if each == meant), None)
    if meant and (column is None or asked.time not in (None, NONE)):  # time= says that periods are meant
        return Term(typed, time_column.chosen(columns, asked, length), is_time=True, length=length)
    name, _, ends = typed.rpartition(":")
    if column is None and name and (column := find(columns, name)):
        return Term(typed, column, ends=ends.lower())
    column = named(columns, "by", [typed])[0]
    if len(column.distinct) > time_column.MOST_DATES_APART and dates.time_columns([column]):
        return Term(typed, column, is_time=True, length=length)
    return Term(typed, column)


def _without_dates(term: Term) -> FilePeriods | NumberedPeriods | None:
    if term.column.name == FILE:
        return FilePeriods(term.column)
    is_numbered = time_column.is_numbered(term.column, term.length)
    return NumberedPeriods(term.column, time_column.length_named(term.column)) if is_numbered else None


def _column_called(columns: Sequence[Column], typed: str) -> Column | None:
    """A header may hold a comma or a colon itself. Then it must be typed exactly, or age:30 would find age_30."""
    column = find(columns, typed)
    return column if column and set(typed) & {",", ":"} <= set(column.name) else None


def _is_quantity(column: Column) -> bool:
    """As opposed to numbers that only name things, as those of stores, postcodes and weeks do."""
    if not column.is_numeric or len(column.distinct) <= MOST_VALUES_APART:
        return False
    is_named = set(column.hint.own[-1:]) & _CODES or dates.meaning("lengths", "".join(column.hint.own))
    is_padded = any(re.match(r"0\d", value) for value in column.distinct)
    return column.has_fractions or not (is_named or is_padded or structure.is_id(column))


def _ends(term: Term) -> list[float]:
    column = term.column
    typed = pl.Series(term.ends.split("|") if term.ends else [], dtype=pl.String)
    ends = pl.select(numbers.parse(pl.lit(typed))).to_series()
    if not column.is_numeric:
        raise InputError("not_numbers", name=column.name, example=options.write("by", column.name))
    if ends.has_nulls() or not ends.is_finite().all() or len(ends) > MOST_ENDS:
        raise InputError("bad_range_ends", value=term.ends, example=options.write("by", f"{column.name}:30|50"))
    return ends.to_list()
