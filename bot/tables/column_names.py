"""What a sentence can name in the uploads: their columns, and the values of those that have few."""

from contextlib import suppress

from bot.errors import InputError
from bot.limits import MAX_GROUPS
from bot.request.sentences.message import ColumnNames
from bot.tables.columns import dates
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column
from bot.tables.formats import files
from bot.tables.planning import Opened
from bot.tables.roles.structure import holds_model_names, is_id, names_models
from bot.tables.values import labels
from metrics.records import replace


def in_uploads(opened: Opened) -> list[ColumnNames]:
    """A sheet that cannot be read has none. Reading it in earnest will say why."""
    found: dict[str, ColumnNames] = {}
    for load in (load for sheets in opened.values() for load in sheets.values()):
        with suppress(InputError), files.named_failures():
            for column in _described(list(load().columns)):
                known = found.setdefault(column.name, column)
                found[column.name] = replace(known, values=sorted({*known.values, *column.values}))
    return list(found.values())


def _described(columns: list[Column]) -> list[ColumnNames]:
    truths = [each for each in columns if each.hint.role is Role.ACTUAL]
    truths = truths or [each for each in columns if each.hint.role is Role.LABEL]
    classes = {word for each in truths for value in _few_values(each) for word in labels.words(value)}
    times = dates.time_columns(columns)
    return [_names_of(column, truths, classes, is_time=column in times) for column in columns]


def _names_of(column: Column, truths: list[Column], classes: set[str], *, is_time: bool) -> ColumnNames:
    is_model = column not in truths and _is_a_models(column, truths)
    is_score = (
        column.is_numeric and (column.hint.role is Role.SCORE or column.has_fractions) and not column.holds_labels
    )
    return ColumnNames(
        column.name,
        values=[] if is_id(column) else _few_values(column),
        own_words=[word for word in column.hint.rest if not (is_model and word in classes)],
        is_truth=column in truths,
        is_model=is_model,
        is_score=is_model and is_score,
        is_numeric=column.is_numeric and not is_id(column),
        is_time=is_time,
        names_models=not is_model and (names_models(column) or holds_model_names(column)),
    )


def _is_a_models(column: Column, truths: list[Column]) -> bool:
    if column.hint.role is Role.OUTPUT:  # a column called "model" that holds the names of models is one to filter on
        return column.is_numeric or any(map(column.fits, truths))
    shares_classes = any(each.has_words and column.distinct <= each.distinct for each in truths)
    return shares_classes or column.hint.role in (Role.PREDICTED, Role.SCORE)


def _few_values(column: Column) -> list[str]:
    return sorted(column.distinct) if len(column.distinct) <= MAX_GROUPS and not column.has_fractions else []
