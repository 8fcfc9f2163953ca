"""Rows that have a model's output and no outcome yet: the rest of a scored table, or a table with no truth at all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from bot.errors import InputError
from bot.reading import Note
from bot.request.request import Condition, TableOptions
from bot.tables import cells, cleaning, filters, labels, names, positives
from bot.tables.cells import ACTUAL, SIZE, SPLIT, Cells
from bot.tables.formats.sheets import OVERFLOW, column_id
from bot.tables.judged import Judged
from bot.tables.names import Role
from bot.tables.orientation import Target, orient
from bot.tables.plan import ModelColumns, Plan, Scores
from bot.tables.positives import Wanted
from bot.tables.profiles import Column, named, without
from bot.tables.roles import structure
from bot.tables.roles.decision import ask
from bot.tables.roles.given import Given
from bot.tables.scan import scan
from bot.tables.sources import Source
from metrics.analyses.listing import Unjudged
from metrics.outcomes import Outcomes
from metrics.tally import POSITIVE, Bools, Floats, Ints

_AGAINST = frozenset({"0", "false", *positives.NEGATIVE_WORDS, *positives.NEGATIONS})


@dataclass(frozen=True)
class Unlabelled:
    places: Ints
    output: Unjudged
    columns: ModelColumns
    notes: tuple[Note, ...] = ()


def beside(judged: Judged, known: Outcomes, asked: TableOptions) -> Unlabelled | None:
    """Those that pass the same filters, with their scores read just as the scored rows' were."""
    table, plan, at, target = judged.table, judged.table.plan, judged.position, judged.classes.target
    if table.scanned is None or not table.cells.left_out or target is None:
        return None
    headers = {ACTUAL: plan.actual.name}
    headers |= {cells.predicted(i): each.predicted.name for i, each in enumerate(plan.models) if each.predicted}
    rows = _passing(table.scanned, plan).filter(pl.col(ACTUAL).str.strip_chars() != plan.actual.name)
    rows = cleaning.clean(Cells(rows), headers, asked.rename).frame
    rows = rows.filter(pl.col(ACTUAL).is_in(["", *(cleaning.PLACEHOLDERS - judged.classes.known.keys())]))
    if plan.split and plan.split.wanted:
        rows = rows.filter(filters.is_one_of(pl.col(SPLIT), plan.split.wanted))
    for key in map(cells.stacked, range(len(plan.stack))):
        rows = rows.filter(filters.is_one_of(pl.col(key), [judged.part.frame[key][0]]))
    columns = judged.columns if known.scores is not None else ModelColumns(judged.columns.predicted)
    places, written, flagged = _output(rows, at, columns, target.key)
    if not len(places):
        return None
    if columns.scores is None or known.scores is None:
        return Unlabelled(places, Unjudged(None, flagged), columns)

    # Turned together with the scored rows, since the truth may be what shows which way the scores run.
    own = judged.part.frame.filter(cells.covered(at))
    _, old, old_flagged = _output(own, at, columns, target.key)
    is_target = np.repeat((own[ACTUAL] == target.key).to_numpy(), own[SIZE])
    both = [np.concatenate(pair) for pair in zip(old, written, strict=True)]
    every_flag = None if flagged is None or old_flagged is None else np.concatenate([old_flagged, flagged])
    found = orient(columns.scores, both, target, every_flag, np.pad(is_target, (0, len(places))))
    assert found is not None
    earlier, positive = found.values[: len(is_target)], known.scores[known.actual == POSITIVE]
    if not np.isclose(earlier.sum(), known.scores.sum()) or not np.isclose(earlier[is_target].sum(), positive.sum()):
        raise InputError("scores_change_scale", name=found.name, example=filters.blank_example(plan.actual))
    return Unlabelled(places, Unjudged(found.values[len(is_target) :], flagged, found.default_cut), columns)


def alone(source: Source, asked: TableOptions, wanted: Wanted) -> Unlabelled | None:
    """Every row of a table with no outcomes. None if it has no model's output either."""
    given = Given.of(source.columns, asked)
    conditions = [*given.filters]
    if given.split:
        column = named(source.columns, "where", ["split"])[0]
        conditions.append(filters.Filter(column, Condition(column.name, ":", given.split)))
    for each in conditions:
        filters.check(each, source.table)
    for column in filter(structure.names_models, without(source.columns, (each.column for each in conditions))):
        ask("which_to_list", column.name, sorted(column.distinct))
    columns, target = _model(source.columns, asked, wanted)
    if not columns.columns:
        return None
    nothing = Column(len(source.table.rows.collect_schema()), "", (), names.hint(""), np.empty(0))
    table = replace(source.table, rows=source.table.rows.with_columns(pl.lit("").alias(column_id(nothing.index))))
    plan = Plan(nothing, (columns,), tuple(conditions))
    rows = _passing(scan(table, plan, None, with_ids=False, with_places=True).frame, plan)
    notes = [Note("filtered", {"conditions": list(map(str, conditions)), "kept": cells.rows_in(rows)})]
    if columns.predicted:
        keys = labels.keys_in(rows[cells.predicted(0)].unique())
        rows = rows.with_columns(pl.col(cells.predicted(0)).replace_strict(keys, default=""))
    places, written, flagged = _output(rows, 0, columns, target.key)
    if not len(places):
        return None
    found = columns.scores and orient(columns.scores, written, target, flagged, np.zeros(len(places), dtype=bool))
    output = Unjudged(found.values, flagged, found.default_cut) if found else Unjudged(None, flagged)
    return Unlabelled(places, output, columns, (*(notes if conditions else ()), *(found.notes if found else ())))


def _passing(scanned: pl.DataFrame, plan: Plan) -> pl.DataFrame:
    return scanned.filter(~pl.any_horizontal(OVERFLOW, *map(cells.filtered, range(len(plan.filters)))))


def _output(
    rows: pl.DataFrame, at: int, columns: ModelColumns, positive: str
) -> tuple[Ints, list[Floats], Bools | None]:
    """The places, score columns and flags of the rows on which the model has all of its output."""
    label = pl.col(cells.predicted(at))
    rows = rows.filter(label != "") if columns.predicted else rows
    rows = rows.filter(~pl.col(cells.unreadable(at))) if columns.scores else rows
    lists = [cells.place(0), *(cells.score(at, j) for j in range(len(columns.score_columns)))]
    places, *scores = (rows[name].explode().drop_nulls().to_numpy() for name in lists)
    flagged = (
        np.repeat(rows.select(label == positive).to_series().to_numpy(), rows[SIZE]) if columns.predicted else None
    )
    return places, scores, flagged


def _model(columns: Sequence[Column], asked: TableOptions, wanted: Wanted) -> tuple[ModelColumns, Target]:
    """With no truth to try them against, a model's columns are known by their names."""
    typed = [*named(columns, "predicted", asked.predicted), *named(columns, "score", asked.score)]
    outputs = typed or [each for each in columns if each.counts and each.hint.role in (Role.PREDICTED, Role.SCORE)]
    outputs = outputs or [each for each in columns if each.is_chance and each.has_fractions]
    scored = [each for each in outputs if each.is_numeric and (each.has_fractions or not _is_prediction(each))]
    guesses = [each for each in without(outputs, scored) if typed or _is_prediction(each)]
    ask("which_to_list", "predicted", [each.name for each in guesses])
    predicted = next(iter(guesses), None)
    target = _target(predicted, wanted) if predicted else Target(labels.key(wanted.asked or "1"), True, "1")
    if predicted and not typed:  # beside labels, a score that is no chance is more likely a feature
        scored = [each for each in scored if each.hint.is_plain or each.is_chance]
    sought = {target.key, *map(labels.key, () if wanted.asked else wanted.likely or ())}
    scored = [each for each in scored if each.is_chance] or scored
    about_it = [each for each in scored if _mentions(each, sought) and not _is_about_other(each, sought, wanted)]
    ask("which_to_list", "score", [each.name for each in about_it or scored])
    if (column := next(iter(about_it or scored), None)) is None:
        return ModelColumns(predicted), target
    about = "other" if _is_about_other(column, sought, wanted) else target.key if about_it else None
    return ModelColumns(predicted, Scores((column,), (about,), (), named_by_user=bool(typed))), target


def _is_prediction(column: Column) -> bool:
    is_yes_or_no = set(column.counts) <= {"0", "1"}
    return is_yes_or_no or (column.hint.role is Role.PREDICTED and column.could_be_labels)


def _target(predicted: Column, wanted: Wanted) -> Target:
    classes = {key: value for value, key in labels.keys_in(predicted.distinct).items() if key}
    chosen = positives.choose(classes, replace(wanted, is_needed=True), predicted.name)
    if chosen is None:
        positives.ask_which(classes)
    return Target(chosen[0] if chosen else min(classes), len(classes) <= 2, positives.by_convention(classes))


def _mentions(column: Column, classes: set[str]) -> bool:
    return any(labels.key(word) in classes for word in column.hint.words) or "".join(column.hint.rest) in classes


def _is_about_other(column: Column, sought: set[str], wanted: Wanted) -> bool:
    """As prob_0 is, and prob_graduate where the use is dropout. A plain score is about class 1."""
    if _mentions(column, sought):
        return column.hint.says(frozenset(positives.NEGATIONS) - sought)
    is_good_news = bool(wanted.asked or wanted.likely) and column.hint.says(positives.ALL_IS_WELL)
    return (column.hint.says(_AGAINST) or is_good_news) != bool(sought & _AGAINST)
