"""A solution and its submissions that each have a column for every label, under the same names."""

from collections.abc import Sequence

from bot.tables.columns import names
from bot.tables.columns.names import Hint, Role, vocabulary
from bot.tables.columns.profiles import Column
from bot.tables.roles.indicators import FEWEST_LABELS, is_yes_or_no
from bot.tables.roles.structure import is_id
from bot.tables.sources import Source
from metrics.records import replace

_TRUTH_FILES, _PREDICTION_FILES = vocabulary("files", "truth"), vocabulary("files", "predictions")


def with_roles(files: Sequence[Source]) -> list[Source]:
    """The files with those columns marked as truths or predictions, or nothing if they are not of this kind."""
    truths = [each for each in files if not any(column.has_fractions for column in _answers(each))]
    if len(truths) > 1:
        said = {each.name: set(names.words_of(each.name)) for each in truths}
        truths = [each for each in truths if said[each.name] & _TRUTH_FILES and not said[each.name] & _PREDICTION_FILES]
    if len(truths) != 1:
        return []
    labels = {column.name for column in truths[0].columns if is_yes_or_no(column) and column.hint.role is Role.OTHER}
    given = [{column.name for column in _answers(each)} for each in files if each is not truths[0]]
    if any(len(own) < FEWEST_LABELS or not own <= labels for own in given):
        return []
    return [_marked(each, given[0], Role.ACTUAL if each is truths[0] else Role.PREDICTED) for each in files]


def _answers(file: Source) -> list[Column]:
    return [column for column in file.columns if not is_id(column)]


def _marked(file: Source, labels: set[str], role: Role) -> Source:
    columns = [replace(c, hint=Hint(role, c.hint.words)) if c.name in labels else c for c in file.columns]
    return replace(file, columns=columns)
