"""What the words after `by=` mean in one table. A column of that very name always wins."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from bot.errors import InputError, Question
from bot.limits import MAX_CROSSED
from bot.request import options
from bot.request.request import TableOptions
from bot.tables import dates, numbers
from bot.tables.date_spellings import WORDS
from bot.tables.grouping.crossing import Crossing, Facet
from bot.tables.grouping.files import FILE, FilePeriods
from bot.tables.grouping.periods import LENGTHS, Periods
from bot.tables.grouping.ranges import Ranges
from bot.tables.layout.table import Table
from bot.tables.names import vocabulary
from bot.tables.plan import Plan
from bot.tables.profiles import Column, find, named, without
from bot.tables.roles import structure
from bot.tables.roles.decision import NONE
from metrics.results.trend import Length

MOST_VALUES_APART = 12
MOST_DATES_APART = 60
_EACH = ("each", "tiap")
_CODES = vocabulary("structure", "id", "cluster", "fold", "repeat", "maybe_repeat", "task") | frozenset(
    WORDS["columns"]["codes"].split()
)


@dataclass(frozen=True)
class Term:
    """One of the things that `by=` names."""

    typed: str
    column: Column
    is_time: bool = False
    length: Length | None = None
    ends: str = ""  # as in age:30|50, or age:each


@dataclass(frozen=True)
class By:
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
        # The same cases, scored again in each period, pass for stacked models.
        times = [term.column for term in self.terms if term.is_time]
        doubts = tuple(doubt for doubt in plan.doubts if doubt.column not in times)
        plan = replace(plan, stack=tuple(without(plan.stack, times)), doubts=doubts)
        terms = [term for term in self.terms if term.column not in plan.stack]  # each of those is scored apart anyway
        if [(term.column.name, term.is_time) for term in terms] == [(FILE, True)]:
            return replace(plan, grouping=FilePeriods(terms[0].column))
        match facets := [self._facet(term, plan) for term in terms]:
            case []:
                return plan
            case [Column() as column]:
                return replace(plan, group=column)
            case [Periods() as periods]:
                return replace(plan, grouping=periods)
        if plan.split and plan.split.column in facets and not plan.split.wanted:
            plan = replace(plan, split=replace(plan.split, is_pooled=True))
        return replace(plan, group=None, grouping=Crossing(facets, [term.typed for term in terms]))

    def _facet(self, term: Term, plan: Plan) -> Facet:
        column = term.column
        if term.is_time:
            return Periods(dates.read(column, self.asked.dates, self.table), term.length)
        if term.ends in _EACH or not (term.ends or _is_quantity(column)):
            return column
        rows = self.table.rows.filter(True, *(each.holds(pl.col(each.column.id)) for each in plan.filters))
        return Ranges.of(column, rows, self.table.length, _ends(term))


def _term(typed: str, columns: Sequence[Column], asked: TableOptions) -> Term:
    column, meant = _column_called(columns, typed), dates.meaning("lengths", typed)
    if meant and (column is None or asked.time not in (None, NONE)):  # time= says that periods are meant
        length = next((each for each in LENGTHS if each == meant), None)
        return Term(typed, _time_column(columns, asked, length), is_time=True, length=length)
    name, _, ends = typed.rpartition(":")
    if column is None and name and (column := find(columns, name)):
        return Term(typed, column, ends=ends.lower())
    column = named(columns, "by", [typed])[0]
    if len(column.distinct) > MOST_DATES_APART and dates.time_columns([column]):
        return Term(typed, column, is_time=True, length=next((each for each in LENGTHS if each == meant), None))
    return Term(typed, column)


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
    if ends.has_nulls() or not ends.is_finite().all() or len(ends) > MOST_DATES_APART:
        raise InputError("bad_range_ends", value=term.ends, example=options.write("by", f"{column.name}:30|50"))
    return ends.to_list()


def _time_column(columns: Sequence[Column], asked: TableOptions, length: Length | None) -> Column:
    """Files in a row are the periods themselves, unless a length was asked for and they have dates to measure it."""
    if asked.time:
        found = [] if asked.time.lower() == NONE else named(columns, "time", [asked.time])
    else:
        found = _likeliest(dates.time_columns([column for column in columns if column.name != FILE]))
    if columns[-1].name == FILE and not (length and found):
        return columns[-1]
    if not (found or asked.time):
        found = [column for column in columns if column.hint.says_only(vocabulary("structure", "time"))][:1]
    if not found:
        raise InputError("no_time_column", known=[column.name for column in columns])
    if len(found) > 1:
        samples = {column.name: column.examples[:1] for column in found}
        raise Question("which_time", option="time", choices=list(samples), samples=samples)
    if not dates.holds_dates(column := found[0]):
        has_few = 0 < len(column.distinct) <= MOST_DATES_APART
        example = {"example": options.write("by", column.name)} if has_few else {}
        raise InputError("unreadable_dates", name=column.name, known=column.examples, **example)
    return column


def _likeliest(found: Sequence[Column]) -> list[Column]:
    """Whole dates before a month or a year alone, and a name that says only "date" before one such as due_date."""
    if len(found) < 2:
        return list(found)
    fineness = [LENGTHS.index(dates.Dates(column, None).finest) for column in found]
    finest = [column for column, own in zip(found, fineness, strict=True) if own == min(fineness)]
    plain = [column for column in finest if column.hint.says_only(dates.TIME)] or finest
    return list({tuple(value[:10] for value in column.values): column for column in reversed(plain)}.values())[::-1]
