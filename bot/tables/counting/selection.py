"""Which rows are scored. Every other row is left out with a note that counts it."""

from collections.abc import Callable, Mapping, Sequence

import polars as pl

from bot.errors import InputError
from bot.reading import Note
from bot.request.request import TableOptions
from bot.tables.columns import splits
from bot.tables.columns.profiles import Column
from bot.tables.columns.splits import Kind
from bot.tables.counting import awaited, cleaning, filters, header_repeats, label_sets
from bot.tables.counting import cells as frame
from bot.tables.counting.cells import (
    ACTUAL,
    BLANK_ROW,
    NEGATIVE_WEIGHT,
    NO_WEIGHT,
    SIZE,
    SPLIT,
    WEIGHT,
    ZERO_WEIGHT,
    Cells,
    sizes,
)
from bot.tables.counting.label_sets import BETWEEN, IN_BRACKETS
from bot.tables.formats.sheets import OVERFLOW
from bot.tables.layout.table import Table, blank_rows
from bot.tables.plan import ModelColumns, Plan, Split
from bot.tables.roles.decision import ask
from bot.tables.values import labels
from metrics.records import Struct, replace

MOST_RAGGED = 0.1


class Selection(Struct, frozen=True):
    cells: Cells
    models: tuple[ModelColumns, ...]  # the plan's, less any scores that were set aside
    training: pl.DataFrame | None


def select(scanned: pl.DataFrame, plan: Plan, asked: TableOptions, table: Table) -> Selection:
    cells = _data_rows(Cells(scanned), plan)
    if plan.has_sets:
        cells = _without_blank_lines(cells, plan, table)
    else:
        cells = _without_empty_rows(cells, _sides(plan), lambda: 0 if plan.count else blank_rows(table))
    cells = cleaned(_filtered(cells, plan), plan, asked)
    cells, training = _held_out(cells, plan, plan.split) if plan.split else (cells, None)
    cells = cells.leaving_out(pl.col(ACTUAL) == "", Note("no_label", {"name": plan.actual.name}))
    cells = _without_odd_class(cells if plan.has_sets else _ignoring(cells, asked.ignore), plan, asked.positive)
    cells, models = _judged(cells, plan.models)
    if plan.weight:
        cells = _weighed(cells, plan.weight.name)
    if cells.frame.is_empty():
        raise InputError("no_usable_rows")
    return Selection(cells, models, None if training is None else _complete(training, models))


def cleaned(cells: Cells, plan: Plan, asked: TableOptions) -> Cells:
    if plan.has_sets:
        return label_sets.clean(cells, _sides(plan), asked)
    guesses = {frame.guess(i, j): c for i, model in enumerate(plan.models) for j, c in enumerate(model.guesses)}
    headers = {name: column.name for name, column in (_sides(plan) | guesses).items()}
    cells = cleaning.clean(cells, headers, () if plan.renamed_columns else asked.rename)
    return awaited.blanked(cells, headers.keys() - {ACTUAL}, asked.positive) if asked.seeks_new_rows else cells


def _sides(plan: Plan) -> dict[str, Column]:
    predicted = {frame.predicted(i): model.predicted for i, model in enumerate(plan.models) if model.predicted}
    return {ACTUAL: plan.actual, **predicted}


def _data_rows(cells: Cells, plan: Plan) -> Cells:
    """Without slipped rows and repeats of the header."""
    if (ragged := cells.count(pl.col(OVERFLOW))) > max(1, MOST_RAGGED * cells.rows):
        raise InputError("ragged_rows", rows=ragged)
    cells = cells.leaving_out(pl.col(OVERFLOW), Note("ragged_rows"))
    is_header = header_repeats.among(cells, plan, _sides(plan))
    if repeats := cells.count(is_header):
        return cells.keeping(~is_header).noting(Note("header_repeats", {"lines": repeats}))
    return cells


def _without_empty_rows(cells: Cells, columns: Mapping[str, Column], blank_lines: Callable[[], int]) -> Cells:
    is_empty = pl.all_horizontal(pl.col(name).str.strip_chars() == "" for name in columns)
    if not (empty := cells.count(is_empty)):
        return cells
    rows = empty - blank_lines()
    cells = replace(cells.keeping(~is_empty), left_out=cells.left_out + rows)
    return cells.noting(Note("no_label", {"rows": rows, "name": columns[ACTUAL].name})) if rows else cells


def _without_blank_lines(cells: Cells, plan: Plan, table: Table) -> Cells:
    """Where the sets are all that a table holds, a line of bare separators is a row that has no labels."""
    if BLANK_ROW not in cells.frame.columns or not (blank := cells.count(pl.col(BLANK_ROW))):
        return cells
    filled = cells.keeping(~pl.col(BLANK_ROW))
    sides = _sides(plan).values()
    is_all = len(table.names) == len(sides) and not any(each.separator in (BETWEEN, IN_BRACKETS) for each in sides)
    if not is_all or (rows := blank - table.empty_lines()) <= 0:
        return filled
    kept = cells.frame.filter(BLANK_ROW).select(pl.exclude(pl.List(pl.UInt32)).first(), *_places(cells.frame, rows))
    kept = kept.with_columns(pl.lit(rows, pl.Int64).alias(SIZE))
    return replace(filled, frame=pl.concat([filled.frame, kept], how="diagonal"))


def _places(cells: pl.DataFrame, rows: int) -> list[pl.Expr]:
    return [pl.col(name).explode().head(rows).implode() for name in cells.columns if name == frame.place(0)]


def _filtered(cells: Cells, plan: Plan) -> Cells:
    if not plan.filters:
        return cells
    fails = pl.any_horizontal(frame.filtered(i) for i in range(len(plan.filters)))
    kept, conditions = cells.count(~fails), list(map(str, plan.filters))
    if not kept:
        first = plan.filters[0].column
        raise InputError(
            "filters_exclude_all",
            conditions=conditions,
            name=first.name,
            known=first.examples,
            example=filters.example(first),
        )
    return cells.leaving_out(fails, Note("filtered", {"conditions": conditions, "kept": kept}))


def _held_out(cells: Cells, plan: Plan, split: Split) -> tuple[Cells, pl.DataFrame | None]:
    """The rows that test the model, and those that trained it."""
    name, side = split.column.name, pl.col(SPLIT)
    cells = replace(cells, frame=cells.frame.with_columns(side.str.strip_chars()))
    has_output = pl.any_horizontal(_has_output(i, model) for i, model in enumerate(plan.models))
    has_outcomes = (~pl.col(ACTUAL).is_in(["", *cleaning.PLACEHOLDERS])).any().over(SPLIT)
    usable = cells.frame.filter(pl.col(ACTUAL) != "", has_outcomes, has_output)
    kinds = {value: splits.kind_of(value, split.column) for value in labels.commonest_first(sizes(usable, SPLIT))}
    if split.is_pooled or not kinds:
        has_training = Kind.TRAINING in kinds.values() and len(kinds) > 1
        return cells.noting(Note("split_pooled", {"name": name})) if has_training else cells, None
    chosen = _sides_asked(split, kinds) if split.wanted else _best_side(name, kinds)
    is_scored = side.is_in(chosen)
    if plan.stack and not split.wanted:  # a model or task with no rows on that side is scored on its next best
        rank = side.replace_strict({value: int(kind) for value, kind in kinds.items()}, default=None)
        is_scored = (rank == rank.min().over(map(frame.stacked, range(len(plan.stack))))).fill_null(value=False)
        chosen = sorted(cells.frame.filter(is_scored)[SPLIT].unique())
    values = {"name": name, "values": chosen, "kept": cells.count(is_scored)}
    trained = [value for value, kind in kinds.items() if kind is Kind.TRAINING]
    if set(trained) & set(chosen):
        return cells.leaving_out(~is_scored, Note("held_out", values)).noting(Note("only_training", values)), None
    training = usable.filter(side.is_in(trained))
    return cells.leaving_out(~is_scored, Note("held_out", values)), None if training.is_empty() else training


def _sides_asked(split: Split, kinds: dict[str, Kind]) -> list[str]:
    """By their values or, as split=test is in a column of flags, by their kind."""
    chosen = []
    for wanted in split.wanted:
        kind = splits.kind_of(wanted, split.column)
        alike = [value for value in kinds if kinds[value] is kind is not Kind.OTHER]
        if not (found := filters.matching(list(kinds), [wanted]) or alike):
            raise filters.no_such_value(split.column, wanted, list(kinds))
        chosen += found
    return chosen


def _best_side(name: str, kinds: dict[str, Kind]) -> list[str]:
    best = [value for value, kind in kinds.items() if kind == min(kinds.values())]
    sides = {value.casefold(): value for value in reversed(best)}
    is_one_side = len(set(map(labels.key, best))) == 1 or min(kinds.values()) is Kind.TRAINING
    if not is_one_side:
        ask("which_split", "split", [*sorted(sides.values()), "|".join(sorted(sides.values()))], name=name)
    return best


def _ignoring(cells: Cells, unwanted: Sequence[str]) -> Cells:
    if len(unwanted) > 1 and labels.key(",".join(unwanted)) in cells.spelling:  # 0,5 is one label
        unwanted = [",".join(unwanted)]
    for label in (each for each in unwanted if each.lower() not in filters.BLANKS):
        if labels.key(label) not in cells.spelling and not labels.could_be_missing(labels.key(label)):
            known = sorted(cells.spelling.values(), key=labels.natural_order)
            raise InputError("no_such_label", value=label, known=known, last=known[-1])
        cells = cells.leaving_out(pl.col(ACTUAL) == labels.key(label), Note("ignored", {"label": label}))
    return cells


def _without_odd_class(cells: Cells, plan: Plan, positive: str | None) -> Cells:
    """A lone score tells 0 from 1, so a rare third outcome, such as a tie, is neither."""
    truth = sizes(cells.frame, ACTUAL) if not plan.predicted and positive is None else {}
    odd = min(truth, key=lambda key: (truth[key], key), default="2")
    names_classes = any(model.scores and model.scores.classes[0] for model in plan.models)
    if len(truth) != 3 or truth.keys() - {odd} != {"0", "1"} or odd == "2" or names_classes:
        return cells
    return cells.leaving_out(pl.col(ACTUAL) == odd, Note("third_class", {"label": cells.spelling[odd]}))


def _judged(cells: Cells, models: tuple[ModelColumns, ...]) -> tuple[Cells, tuple[ModelColumns, ...]]:
    """Marks the rows that each model judged, and leaves out those that none did."""
    kept = []
    for i, model in enumerate(models):
        # A score that nobody asked for must not cost the labels any rows, so one with gaps is set aside.
        is_optional = model.predicted and model.scores and not model.scores.named_by_user
        gaps = cells.count((pl.col(frame.predicted(i)) != "") & pl.col(frame.unreadable(i))) if is_optional else 0
        if gaps:
            cells = cells.noting(Note("score_set_aside", {"name": model.score_columns[0].name, "rows": gaps}))
        kept.append(replace(model, scores=None) if gaps else model)
    marks = {frame.covered(i): _has_output(i, model) for i, model in enumerate(kept)}
    cells = replace(cells, frame=cells.frame.with_columns(**marks))
    first, unjudged = kept[0], ~pl.any_horizontal(list(marks))
    if first.predicted and not (first.predicted.sources and first.scores):
        no_label = unjudged & (pl.col(frame.predicted(0)) == "")
        cells = cells.leaving_out(no_label, Note("no_label", {"name": first.predicted.name}))
    return cells.leaving_out(unjudged, Note("no_score", {"name": first.columns[-1].name})), tuple(kept)


def _has_output(place: int, model: ModelColumns) -> pl.Expr:
    has_label = [pl.col(frame.predicted(place)) != ""] if model.predicted else []
    needs_score = model.scores and (model.scores.named_by_user or not model.predicted)
    return pl.all_horizontal(*has_label, *([~pl.col(frame.unreadable(place))] if needs_score else []))


def _weighed(cells: Cells, name: str) -> Cells:
    if negative := cells.count(pl.col(NEGATIVE_WEIGHT)):
        lowest = cells.frame.select(pl.col(WEIGHT).list.min().min()).item()
        raise InputError("negative_weight", name=name, rows=negative, value=f"{lowest:g}")
    if cells.rows and cells.count(pl.col(NO_WEIGHT) | pl.col(ZERO_WEIGHT)) == cells.rows:
        raise InputError("no_weights", name=name)
    cells = cells.leaving_out(pl.col(NO_WEIGHT), Note("no_weight", {"name": name}))
    return cells.leaving_out(pl.col(ZERO_WEIGHT), Note("zero_weight", {"name": name}))


def _complete(training: pl.DataFrame, models: tuple[ModelColumns, ...]) -> pl.DataFrame | None:
    """The training rows that lack nothing."""
    faults = [frame.unreadable(i) for i, model in enumerate(models) if model.scores]
    faults += [name for name in (NO_WEIGHT, ZERO_WEIGHT, NEGATIVE_WEIGHT) if name in training.columns]
    marks = {frame.covered(i): _has_output(i, model) for i, model in enumerate(models)}
    found = training.with_columns(**marks).filter(*marks, *(~pl.col(name) for name in faults))
    return None if found.is_empty() else found
