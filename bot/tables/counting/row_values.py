"""What the one pass takes from each row, as Polars expressions under their names in the frame of cells."""

from typing import Self

import polars as pl

from bot.tables.columns.profiles import Column
from bot.tables.counting import cells
from bot.tables.counting.cells import ACTUAL, ID, NEGATIVE_WEIGHT, NO_WEIGHT, SPLIT, WEIGHT, ZERO_WEIGHT
from bot.tables.formats.sheets import OVERFLOW, column_id
from bot.tables.layout.table import Table, as_name
from bot.tables.plan import Plan
from bot.tables.values import ids, labels, numbers
from metrics.records import Struct
from metrics.tally import FOLD, GROUP, HEAVIEST, REPEAT, SUBJECT


class RowValues(Struct, frozen=True):
    labels: dict[str, Column]  # these and `derived` tell cells apart
    derived: dict[str, pl.Expr]
    scores: dict[str, pl.Expr]
    listed: dict[str, pl.Expr]  # what else a cell keeps for each of its rows
    flags: dict[str, pl.Expr]  # reasons why a row may not count; they may use the scores and what is listed

    @classmethod
    def of(cls, table: Table, plan: Plan, *, with_ids: bool, with_places: bool) -> Self:
        return cls(
            labels=_labels(plan),
            derived={GROUP: plan.grouping.key} if plan.grouping else {},
            scores=_scores(table, plan),
            listed=_listed(table, plan, with_ids=with_ids, with_places=with_places),
            flags=_line_flags(table, plan) | _score_flags(plan) | _weight_flags(plan) | _filter_flags(plan),
        )

    @property
    def are_only_labels(self) -> bool:
        """Whether nothing is kept row by row."""
        return not (self.scores or self.listed)

    @property
    def columns_used(self) -> set[str]:
        expressions = self.derived | self.scores | self.listed | self.flags
        roots = {name for each in expressions.values() for name in each.meta.root_names()}
        return roots | {column.id for column in self.labels.values()}

    def added_to(self, rows: pl.DataFrame) -> pl.DataFrame:
        written = {name: pl.col(column.id) for name, column in self.labels.items()}
        return rows.with_columns(**written, **self.derived, **self.scores, **self.listed).with_columns(**self.flags)


def _labels(plan: Plan) -> dict[str, Column]:
    found = {
        ACTUAL: plan.actual,
        **{cells.predicted(i): model.predicted for i, model in enumerate(plan.models)},
        **{cells.guess(i, j): each for i, model in enumerate(plan.models) for j, each in enumerate(model.guesses)},
        **{cells.twin(i): column for i, column in enumerate(plan.twins)},
        **{cells.stacked(i): column for i, column in enumerate(plan.stack)},
        SPLIT: plan.split.column if plan.split else None,
        GROUP: plan.group,
        FOLD: plan.fold,
        REPEAT: plan.repeat,
    }
    return {name: column for name, column in found.items() if column}


def _number(table: Table, column: Column) -> pl.Expr:
    dtype = table.rows.collect_schema()[column.id]
    if isinstance(dtype, pl.Array):
        return pl.col(column.id)
    if dtype.is_numeric():
        return pl.col(column.id).cast(pl.Float64)
    return numbers.parse(pl.col(column.id).cast(pl.String), logit_pairs=column.holds_logit_pairs)


def _scores(table: Table, plan: Plan) -> dict[str, pl.Expr]:
    return {
        cells.score(i, j): _number(table, column)
        for i, model in enumerate(plan.models)
        for j, column in enumerate(model.score_columns)
    }


def _listed(table: Table, plan: Plan, *, with_ids: bool, with_places: bool) -> dict[str, pl.Expr]:
    found = {}
    if plan.weight:
        found[WEIGHT] = _number(table, plan.weight)
    if plan.subject:
        found[SUBJECT] = ids.key(pl.col(plan.subject.id))
    if plan.id and with_ids and not plan.count:
        found[ID] = ids.key(pl.col(plan.id.id))
    if with_places:
        found[cells.place(0)] = pl.col(cells.place(0))
    return found


def _line_flags(table: Table, plan: Plan) -> dict[str, pl.Expr]:
    found = {OVERFLOW: table.has_slipped}
    if plan.has_sets and table.has_lines:  # there a row with no labels counts, and a blank line does not
        first, *others = (pl.col(column_id(at)).cast(pl.String) for at in range(len(table.names)))
        found[cells.BLANK_ROW] = pl.all_horizontal(
            (own == "").fill_null(True) for own in (first.str.strip_chars(), *others)
        )
    if telling := _telling_a_header(plan):
        has_names = pl.all_horizontal(as_name(pl.col(each.id)) == each.name for each in telling)
        found[cells.HEADER_ROW] = has_names.fill_null(value=False)
    return found


def _telling_a_header(plan: Plan) -> list[Column]:
    """The columns whose names mark a repeat of the header, where the cells would not show it."""
    truth = plan.actual.in_file[0]
    if any(each.sources for each in plan.actual.sources):  # a truth made from an array cannot show a header's words
        return [truth]
    # Under names such as 0 and 1, a header has scores that can be read.
    numbered = [each for column in plan.score_columns for each in column.in_file if _is_named_by_a_number(each)]
    return [truth, numbered[0]] if numbered and not _is_named_by_a_number(truth) else []


def _is_named_by_a_number(column: Column) -> bool:
    return labels.is_number(labels.key(column.name))


def _score_flags(plan: Plan) -> dict[str, pl.Expr]:
    found = {}
    for i, model in enumerate(plan.models):
        if model.scores and model.scores.labels:
            found[cells.unreadable(i)] = pl.col(cells.score(i, 0)).is_null()
        elif model.scores:
            scores = [(pl.col(cells.score(i, j)), column) for j, column in enumerate(model.score_columns)]
            codes = [_is_code(score) for score, column in scores if column.is_plain_chance]
            found[cells.unreadable(i)] = pl.any_horizontal(*(_is_no_number(score) for score, _ in scores), *codes)
    return found


def _weight_flags(plan: Plan) -> dict[str, pl.Expr]:
    if not plan.weight:
        return {}
    weight = pl.col(WEIGHT).fill_null(1)
    return {
        NO_WEIGHT: _is_no_number(pl.col(WEIGHT)) | (weight >= HEAVIEST),
        ZERO_WEIGHT: weight.is_between(0, 1 / HEAVIEST),
        NEGATIVE_WEIGHT: weight < 0,
    }


def _filter_flags(plan: Plan) -> dict[str, pl.Expr]:
    return {cells.filtered(i): ~each.holds(pl.col(each.column.id)) for i, each in enumerate(plan.filters)}


def _is_no_number(figure: pl.Expr) -> pl.Expr:
    return figure.is_finite().not_().fill_null(value=True)


def _is_code(chance: pl.Expr) -> pl.Expr:
    """A whole number that no chance can be, such as -1 or 999, stands for a missing one."""
    return ~chance.is_between(0, 1) & (chance == chance.floor())
