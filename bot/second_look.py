"""A second look at the rows behind a report: to list some of them, or to search them for weak spots."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from bot.errors import InputError, Question
from bot.listed import MOST_SHOWN, Contacts, ListedRows, asks_only_who_is_flagged
from bot.request import options
from bot.request.request import Request
from bot.tables.columns.classrooms import holds_classrooms
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column, find
from bot.tables.counting import awaited, filters
from bot.tables.formats import files
from bot.tables.joining.sides import looks_like_output
from bot.tables.plan import Plan
from bot.tables.planning import Opened, loaders_in, plan_of
from bot.tables.reader import Result
from bot.tables.roles import structure
from bot.tables.rows import new_rows, unlabelled, written
from bot.tables.rows.features import features_of
from bot.tables.rows.judged import Judged, judged_by
from bot.tables.rows.unlabelled import Unlabelled
from bot.tables.sources import Source
from bot.tables.tallying.positives import Wanted
from metrics.analyses import causes, listing
from metrics.analyses.slices.derived import Echoes
from metrics.analyses.slices.search import weak_spots
from metrics.goal import Goal
from metrics.outcomes import Outcomes
from metrics.records import replace
from metrics.report import ModelReport, Report
from metrics.results.listing import Listed, Listing
from metrics.results.slices import Search
from metrics.tally import Floats, Ints

if TYPE_CHECKING:
    from metrics.evaluation import Evidence

TELLING_COLUMNS = 5
_NO_SURE_TRUTH = ("no_truth", "unsure_truth", "truth_from_model", "which_actual")


def at_rows(
    request: Request, evidence: "Mapping[str, Evidence]", results: Mapping[str, Result], report: Report
) -> tuple[Report, ListedRows | None]:
    """Both are about the model that the reply puts first, or the weakest task."""
    name = report.verdict.model if report.verdict and report.verdict.model else report.ranked[0].name
    name = next(iter(report.advice.tasks or [name]))
    model = next(each for each in report.models if each.name == name)
    if (judged := judged_by(name, evidence, results)) is None:
        if request.listed:
            raise InputError("list_needs_rows")
        return _with(report, model, slices=[], search=Search()), None
    outcomes, rows = Outcomes.of(judged.tally, model.threshold), None
    with files.named_failures():
        if request.searches:
            report = _searched(judged, outcomes, model, report)
        if request.listed:
            rows = _listed(request.listed, request, judged, outcomes, report.goal, name)
    return report.model_copy(update={"listing": rows and rows.listing}), rows


def without_outcomes(request: Request, error: InputError, opened: Opened, wanted: Wanted) -> Contacts | None:
    """The list that a request can still have, where `error` says that its one table has nothing to score."""
    loaders = loaders_in(opened)
    with files.named_failures():
        if len(loaders) != 1 or (source := loaders[0]()).counted:
            return None
        doubted = _doubted(error, source, request)
        if not asks_only_who_is_flagged(request):
            _refuse_without_outcomes(error, doubted, source, request)
            return None
        if isinstance(error, Question) and _is_worth_asking(error, doubted, request):
            return None
        if (new := unlabelled.alone(source, request.table, wanted)) is None:
            return None
        rows = _contacts(new, source, None, Goal(cut=request.cut), None, None)
    two_valued = (each.name for each in doubted if len(each.counts) - len(awaited.among(each.counts)) == 2)
    could_be_truth = next(two_valued, None)
    return Contacts(rows, source.name, new.columns.columns[-1].name, new.notes, could_be_truth)


def _refuse_without_outcomes(error: InputError, doubted: list[Column], source: Source, request: Request) -> None:
    """Says what the table can still give, where the error would only offer a feature as the truth."""
    has_only_a_model = error.code in _NO_SURE_TRUTH and any(map(looks_like_output, source.columns))
    if not has_only_a_model or any(_is_named_as_truth(c) or c.hint.says(awaited.OUTCOME_NAMES) for c in doubted):
        return
    example = ["list=flagged", *([options.write("top", top)] if (top := request.options.get("top")) else [])]
    if group := find(source.columns, request.table.by or ""):
        example.append(filters.example(group))
    raise InputError("list_needs_outcomes", example=" ".join(example))


def _is_named_as_truth(column: Column) -> bool:
    return column.hint.role in (Role.ACTUAL, Role.LABEL) and not holds_classrooms(column)


def _doubted(error: InputError, source: Source, request: Request) -> list[Column]:
    """The columns that were weighed as the truth."""
    if error.code == "which_positive":
        return [plan_of(source, source.columns, request.table).actual]
    if error.code == "unsure_truth":
        return [each for each in source.columns if each.name == error.values["name"]]
    choices = error.choices if isinstance(error, Question) else []
    return [column for name in choices if (column := find(source.columns, name))]


def _is_worth_asking(question: Question, doubted: list[Column], request: Request) -> bool:
    """Not if only features could be the truth, since no answer would lead to the list."""
    if question.code == "which_positive":
        return bool(request.table.actual) or not all(map(holds_classrooms, doubted))
    return any(map(_is_named_as_truth, doubted))


def _with(report: Report, model: ModelReport, **added: object) -> Report:
    models = [each.model_copy(update=added) if each is model else each for each in report.models]
    return report.model_copy(update={"models": models})


def _searched(judged: Judged, outcomes: Outcomes, model: ModelReport, report: Report) -> Report:
    lead = report.advice.tasks[model.name].key if report.advice.tasks else report.advice.lead
    features, skipped = features_of(judged)
    skipped |= {each.name: "derived" for each in filter(Echoes(outcomes).is_derived, features)}
    features = [each for each in features if each.name not in skipped]
    found = weak_spots(outcomes, features, lead, report.goal)
    search = Search(
        columns=[each.name for each in features],
        paired=found.paired,
        skipped=skipped,
        metrics=found.metrics,
        blind=found.blind,
        causes=causes.of_poor_score(outcomes, model, lead, report.goal),
    )
    return _with(report, model, slices=found.slices, search=search)


def _listed(kind: Listed, request: Request, judged: Judged, outcomes: Outcomes, goal: Goal, name: str) -> ListedRows:
    source, plan = judged.table.source, judged.table.plan
    if kind != "mistakes" and not judged.tally.two_class:
        raise Question("which_to_find", option="positive", choices=list(judged.classes.known.values()))
    new = unlabelled.beside(judged, request.table) if kind == "flagged" else None
    came_apart = any(note.code == new_rows.NOTE for note in source.notes)
    if new and (came_apart or listing.is_cohort(len(new.places), judged.tally.rows, goal)):
        return _contacts(new, source, plan, goal, outcomes, name)
    rows = listing.rows_of(kind, outcomes)
    order = listing.confidence(outcomes, rows)
    passed_over = len(new.places) if new else 0
    found = Listing(kind=kind, total=len(rows), model=name, is_ranked=order is not None, passed_over=passed_over)
    frame = written.lines(source.table, judged.places[rows], order)
    first = rows[_first_lines(judged.places[rows], order)]
    predicted, class_scores = judged.columns.predicted, judged.tally.models[0].class_scores
    has_only_scores = class_scores and predicted and predicted.sources
    listed = _shown(found, frame, source, plan, [plan.actual, *([] if has_only_scores else judged.columns.columns)])
    if has_only_scores:
        listed = replace(listed, answers=tuple(judged.tally.classes[each] for each in outcomes.predicted[first]))
    if class_scores and class_scores.are_chances and outcomes.confidence is not None:
        listed = replace(listed, chances=tuple(outcomes.confidence[first].tolist()))
    return _numbered(listed, judged.places[first], source)


def _first_lines(places: Ints, confidence: Floats | None) -> Ints:
    """Which of these rows a reply shows, in the order of `written.lines`."""
    _, lines = np.unique(places, return_index=True)
    return (lines if confidence is None else lines[np.argsort(-confidence[lines], kind="stable")])[:MOST_SHOWN]


def _numbered(listed: ListedRows, places: Ints, source: Source) -> ListedRows:
    """Where files were put one under another, a place is no row of any one of them."""
    if listed.id or source.table.has_several_files:
        return listed
    return replace(listed, numbers=tuple((places + 1).tolist()))


def _contacts(
    new: Unlabelled, source: Source, plan: Plan | None, goal: Goal, known: Outcomes | None, name: str | None
) -> ListedRows:
    rows, about = listing.to_contact(new.output, goal, known)
    scores = None if new.output.scores is None else new.output.scores[rows]
    found = Listing(kind="flagged", total=len(rows), model=name, no_outcome=about, is_ranked=scores is not None)
    places = new.places[rows]
    listed = _shown(found, written.lines(source.table, places, scores), source, plan, new.columns.columns)
    return _numbered(listed, places[_first_lines(places, scores)], source)


def _shown(found: Listing, frame: pl.DataFrame, source: Source, plan: Plan | None, results: list[Column]) -> ListedRows:
    """A reply shows what names a row, then its result, and with any room left its first other columns."""
    naming = [plan.id] if plan and plan.id else list(filter(structure.is_id, source.columns))
    playing = {column for _, column in plan.roles()} if plan else set()
    others = [each for each in source.columns if each not in playing and each.hint.role is Role.OTHER]
    named_by = next((each.name for each in naming if each.name in frame.columns), None)
    results = [each for each in results if len(each.in_file) <= 2]  # the first few of many classes' chances say little
    shown = [named_by or frame.columns[0], *(each.name for column in (*results, *others) for each in column.in_file)]
    telling = tuple(name for name in dict.fromkeys(shown) if name in frame.columns)
    return ListedRows(found, frame, telling[:TELLING_COLUMNS], named_by)
