"""What a table with no outcomes can still give: who is flagged."""

from bot.errors import InputError, Question
from bot.listed import Contacts, asks_only_who_is_flagged
from bot.request import options
from bot.request.request import Request
from bot.second_look import lists
from bot.tables.columns.classrooms import holds_classrooms
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column, find
from bot.tables.counting import awaited, filters
from bot.tables.formats import files
from bot.tables.joining.sides import looks_like_output
from bot.tables.planning import Opened, loaders_in, plan_of
from bot.tables.rows import unlabelled
from bot.tables.sources import Source
from bot.tables.tallying.positives import Wanted
from metrics.goal import Goal

_NO_SURE_TRUTH = ("no_truth", "unsure_truth", "truth_from_model", "which_actual")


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
        rows = lists.to_contact(new, source, None, Goal(cut=request.cut), None, None)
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
