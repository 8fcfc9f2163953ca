"""A solution and its submissions that each have a column for every label, under the same names."""

from collections.abc import Sequence

from bot.tables.columns import names
from bot.tables.columns.names import Hint, Role
from bot.tables.columns.profiles import Column
from bot.tables.joining.joined_columns import PREDICTION_FILES, TRUTH_FILES
from bot.tables.roles.indicators import FEWEST_LABELS, is_yes_or_no
from bot.tables.roles.structure import is_id
from bot.tables.sources import Source
from metrics.records import replace


def with_roles(files: Sequence[Source]) -> list[Source]:
    """The files with those columns marked as truths or predictions, or nothing if they are not of this kind."""
    if (solution := _solution(files)) is None:
        return []
    labels = {column.name for column in solution.columns if is_yes_or_no(column) and column.hint.role is Role.OTHER}
    given = [{column.name for column in _answers(each)} for each in files if each is not solution]
    if any(len(own) < FEWEST_LABELS or not own <= labels for own in given):
        return []
    return [_marked(each, given[0], Role.ACTUAL if each is solution else Role.PREDICTED) for each in files]


def _solution(files: Sequence[Source]) -> Source | None:
    """The one file without fractions or, of several, the one that is named as the truth."""
    found = [each for each in files if not any(column.has_fractions for column in _answers(each))]
    if len(found) > 1:
        found = [each for each in found if _is_named_as_truth(each)]
    return found[0] if len(found) == 1 else None


def _is_named_as_truth(file: Source) -> bool:
    said = set(names.words_of(file.name))
    return bool(said & TRUTH_FILES) and not said & PREDICTION_FILES


def _answers(file: Source) -> list[Column]:
    return [column for column in file.columns if not is_id(column)]


def _marked(file: Source, labels: set[str], role: Role) -> Source:
    columns = [replace(c, hint=Hint(role, c.hint.words)) if c.name in labels else c for c in file.columns]
    return replace(file, columns=columns)
