"""The rows of a list, and the columns of them that a reply shows."""

import numpy as np
import polars as pl

from bot.errors import Question
from bot.listed import MOST_SHOWN, ListedRows
from bot.request.request import Request
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column
from bot.tables.plan import Plan
from bot.tables.roles import structure
from bot.tables.rows import new_rows, unlabelled, written
from bot.tables.rows.judged import Judged
from bot.tables.rows.unlabelled import Unlabelled
from bot.tables.sources import Source
from metrics.analyses import listing
from metrics.goal import Goal
from metrics.outcomes import Outcomes
from metrics.records import replace
from metrics.results.listing import Listed, Listing
from metrics.tally import Floats, Ints

TELLING_COLUMNS = 5


def of_judged(kind: Listed, request: Request, judged: Judged, outcomes: Outcomes, goal: Goal, name: str) -> ListedRows:
    """Whoever asks who is flagged means the rows with no outcome yet, if the table has a cohort of them."""
    source = judged.table.source
    if kind != "mistakes" and not judged.tally.two_class:
        raise Question("which_to_find", option="positive", choices=list(judged.classes.known.values()))
    new = unlabelled.beside(judged, request.table) if kind == "flagged" else None
    came_apart = any(note.code == new_rows.NOTE for note in source.notes)
    if new and (came_apart or listing.is_cohort(len(new.places), judged.tally.rows, goal)):
        return to_contact(new, source, judged.table.plan, goal, outcomes, name)
    rows = listing.rows_of(kind, outcomes)
    order = listing.confidence(outcomes, rows)
    passed_over = len(new.places) if new else 0
    found = Listing(kind=kind, total=len(rows), model=name, is_ranked=order is not None, passed_over=passed_over)
    frame = written.lines(source.table, judged.places[rows], order)
    return _with_results(found, frame, judged, outcomes, rows[_first_lines(judged.places[rows], order)])


def to_contact(
    new: Unlabelled, source: Source, plan: Plan | None, goal: Goal, known: Outcomes | None, name: str | None
) -> ListedRows:
    rows, about = listing.to_contact(new.output, goal, known)
    places, scores = new.places[rows], None if new.output.scores is None else new.output.scores[rows]
    found = Listing(kind="flagged", total=len(rows), model=name, no_outcome=about, is_ranked=scores is not None)
    frame = written.lines(source.table, places, scores)
    return _shown(found, frame, source, plan, new.columns.columns, places[_first_lines(places, scores)])


def _with_results(found: Listing, frame: pl.DataFrame, judged: Judged, outcomes: Outcomes, first: Ints) -> ListedRows:
    """A score for each class is too much to show, so the `first` rows get the answer and its chance instead."""
    source, plan = judged.table.source, judged.table.plan
    predicted, class_scores = judged.columns.predicted, judged.tally.models[0].class_scores
    has_only_scores = class_scores and predicted and predicted.sources
    results = [plan.actual] if has_only_scores else [plan.actual, *judged.columns.columns]
    listed = _shown(found, frame, source, plan, results, judged.places[first])
    if has_only_scores:
        listed = replace(listed, answers=tuple(judged.tally.classes[each] for each in outcomes.predicted[first]))
    if class_scores and class_scores.are_chances and outcomes.confidence is not None:
        listed = replace(listed, chances=tuple(outcomes.confidence[first].tolist()))
    return listed


def _first_lines(places: Ints, confidence: Floats | None) -> Ints:
    """Which of these rows a reply shows, in the order of `written.lines`."""
    _, lines = np.unique(places, return_index=True)
    return (lines if confidence is None else lines[np.argsort(-confidence[lines], kind="stable")])[:MOST_SHOWN]


def _shown(
    found: Listing, frame: pl.DataFrame, source: Source, plan: Plan | None, results: list[Column], first_places: Ints
) -> ListedRows:
    """A reply shows what names a row, then its result, and with any room left its first other columns."""
    naming = [plan.id] if plan and plan.id else list(filter(structure.is_id, source.columns))
    named_by = next((each.name for each in naming if each.name in frame.columns), None)
    shown = dict.fromkeys([named_by or frame.columns[0], *_telling(source, plan, results)])
    telling = tuple(name for name in shown if name in frame.columns)[:TELLING_COLUMNS]
    # Where files were put one under another, a place is no row of any one of them.
    numbers = () if named_by or source.table.has_several_files else tuple((first_places + 1).tolist())
    return ListedRows(found, frame, telling, named_by, numbers)


def _telling(source: Source, plan: Plan | None, results: list[Column]) -> list[str]:
    playing = {column for _, column in plan.roles()} if plan else set()
    others = [each for each in source.columns if each not in playing and each.hint.role is Role.OTHER]
    results = [each for each in results if len(each.in_file) <= 2]  # the first few of many classes' chances say little
    return [each.name for column in (*results, *others) for each in column.in_file]
