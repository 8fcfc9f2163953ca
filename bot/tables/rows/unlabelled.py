"""Rows that have a model's output and no outcome yet: the rest of a scored table, or a table with no truth at all."""

import numpy as np
import polars as pl

from bot.errors import InputError
from bot.reading import REST, Note
from bot.request.request import Condition, TableOptions
from bot.tables.columns.profiles import Column, named, without
from bot.tables.counting import cells, cleaning, filters, selection
from bot.tables.counting.cells import ACTUAL, SIZE, SPLIT, Cells
from bot.tables.counting.parts import Part
from bot.tables.counting.scan import scan
from bot.tables.formats.sheets import OVERFLOW
from bot.tables.layout.table import blank_rows
from bot.tables.plan import ModelColumns, Plan
from bot.tables.roles import structure
from bot.tables.roles.decision import ask
from bot.tables.roles.given import Given
from bot.tables.rows.judged import Judged
from bot.tables.rows.named_model import model_among
from bot.tables.sources import Source
from bot.tables.tallying import tallies
from bot.tables.tallying.classes import Classes
from bot.tables.tallying.positives import Wanted
from bot.tables.values import labels
from metrics.analyses.listing import Unjudged
from metrics.records import Struct, replace
from metrics.tally import POSITIVE, Floats, Ints


class Unlabelled(Struct, frozen=True):
    places: Ints
    output: Unjudged
    columns: ModelColumns
    notes: tuple[Note, ...] = ()


def beside(judged: Judged, asked: TableOptions) -> Unlabelled | None:
    """Those that pass the same filters, with their scores read just as the scored rows' were."""
    table, plan, scores = judged.table, judged.table.plan, judged.tally.models[0].scores
    if table.scanned is None or not table.cells.left_out:
        return None
    rows = _passing(table.scanned, plan).filter(pl.col(ACTUAL).str.strip_chars() != plan.actual.name)
    rows = selection.cleaned(Cells(rows), plan, asked).frame
    rows = rows.filter(pl.col(ACTUAL).is_in(["", *(cleaning.PLACEHOLDERS - judged.classes.known.keys())]))
    if plan.split and plan.split.wanted:
        rows = rows.filter(filters.is_one_of(pl.col(SPLIT), plan.split.wanted))
    for key in map(cells.stacked, range(len(plan.stack))):
        rows = rows.filter(filters.is_one_of(pl.col(key), [judged.part.frame[key][0]]))
    predicted = judged.columns.predicted
    if predicted and scores is not None and (rows[cells.predicted(judged.position)] == "").all():
        predicted = None  # the new rows were scored, but not yet cut
    columns = ModelColumns(predicted, None if scores is None else judged.columns.scores)
    new, old = (_of_model(each, judged.position, columns) for each in (rows, judged.part.frame))
    if new.is_empty():
        return None
    found, earlier = _read(new.with_columns(pl.lit("").alias(ACTUAL)), old, columns, judged.classes, plan)
    if scores is not None and not np.isclose(earlier.sum(), scores.sum()):
        raise InputError("scores_change_scale", name=columns.columns[-1].name, example=filters.blanks(plan.actual))
    return found


def alone(source: Source, asked: TableOptions, wanted: Wanted) -> Unlabelled | None:
    """Every row of a table with no outcomes. None if it has no model's output either."""
    conditions = _filters(source, asked)
    columns, target = model_among(source.columns, asked, wanted)
    if not columns.columns:
        return None
    nothing = Column.made_from(columns.columns, "", "no truth", pl.lit(""))
    plan = Plan(nothing, (columns,), conditions)
    table = replace(source.table, rows=plan.with_made_columns(source.table.rows))
    scanned = scan(table, plan, None, with_ids=False, with_places=True)
    rows, columns = _passing(scanned.frame, plan), scanned.with_scores(plan).models[0]
    kept = cells.rows_in(rows)
    filtered = {"conditions": list(map(str, conditions)), "kept": kept, "rows": cells.rows_in(scanned.frame) - kept}
    if columns.predicted:
        keys = labels.keys_in(rows[cells.predicted(0)].unique())
        rows = rows.with_columns(pl.col(cells.predicted(0)).replace_strict(keys, default="", return_dtype=pl.String))
    if (new := _of_model(rows, 0, columns)).is_empty():
        return None
    classes = Classes({}, {target.key: POSITIVE}, [target.key, REST], target.key, target, ())
    found, _ = _read(new, new.clear(), columns, classes, plan)
    notes = [Note("filtered" if conditions else "ragged_rows", filtered)] if filtered["rows"] else []
    if (lacking := kept - len(found.places)) and (lacking := lacking - blank_rows(source.table)) > 0:
        notes.append(Note("no_score", {"name": columns.columns[-1].name, "rows": lacking}))
    return replace(found, notes=(*notes, *found.notes))


def _filters(source: Source, asked: TableOptions) -> tuple[filters.Filter, ...]:
    """The user's, which must leave one model's rows."""
    given = Given.of(source.columns, asked)
    found = [*given.filters]
    if given.split:
        column = named(source.columns, "where", ["split"])[0]
        found.append(filters.Filter(column, Condition(column.name, ":", given.split)))
    for each in found:
        filters.check(each, source.table)
    for column in filter(structure.names_models, without(source.columns, (each.column for each in found))):
        ask("which_to_list", column.name, sorted(column.distinct))
    return tuple(found)


def _passing(scanned: pl.DataFrame, plan: Plan) -> pl.DataFrame:
    return scanned.filter(~pl.any_horizontal(OVERFLOW, *map(cells.filtered, range(len(plan.filters)))))


def _of_model(rows: pl.DataFrame, at: int, columns: ModelColumns) -> pl.DataFrame:
    """The cells on which it has all of its output, as if it were the table's only model."""
    rows = rows.filter(pl.col(cells.predicted(at)) != "") if columns.predicted else rows
    rows = rows.filter(~pl.col(cells.unreadable(at))) if columns.scores else rows
    own = {cells.score(0, j): cells.score(at, j) for j in range(len(columns.score_columns))}
    own |= {cells.predicted(0): cells.predicted(at)} if columns.predicted else {}
    return rows.select(ACTUAL, SIZE, cells.place(0), pl.lit(value=True).alias(cells.covered(0)), **own)


def _read(
    new: pl.DataFrame, old: pl.DataFrame, columns: ModelColumns, classes: Classes, plan: Plan
) -> tuple[Unlabelled, Floats]:
    """The new rows' output, and the old rows' scores. Read together, as the truth may show which way they run."""
    rows = pl.concat([old, new])
    guessed = set(rows[cells.predicted(0)].unique()) if columns.predicted else set()
    code = dict.fromkeys(["", *guessed], POSITIVE + 1) | dict(classes.code)
    every_label = replace(classes, code=code, known={key: key for key in code})
    built = tallies.build(Part("", rows, (columns,), {}), every_label, plan)
    model, first = built.tally.models[0], cells.rows_in(old)
    flagged = None if model.predicted is None else built.tally.by_row(model.predicted == POSITIVE)[first:]
    output = Unjudged(None if model.scores is None else model.scores[first:], flagged, model.default_cut)
    found = Unlabelled(new[cells.place(0)].explode().to_numpy(), output, columns, built.notes)
    return found, np.empty(0) if model.scores is None else model.scores[:first]
