"""In a table with several truths, which outputs are about one that is not being scored."""

from collections.abc import Sequence

from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column
from bot.tables.roles.clues.outputs import is_named_like_truth, is_named_output


def about_other_targets(free: Sequence[Column], actual: Column) -> set[Column]:
    """Outputs whose names hold that of another truth and not that of this one, and those truths themselves."""
    own = set(actual.hint.rest)
    outputs = [c for c in free if is_named_output(c) and c.hint.rest and not (own and own <= set(c.hint.rest))]
    if not outputs:
        return set()
    marked, rivals = _marked_truths(free, actual), _rival_targets(free, actual)
    targets = {column.hint.target for column in rivals}
    about_them = {c for c in outputs if c.hint.target in targets or any(words <= set(c.hint.rest) for words in marked)}
    return about_them | {column for column in rivals if column.hint.marks_a_target}


def _marked_truths(free: Sequence[Column], actual: Column) -> list[set[str]]:
    """What the names of the other truths say besides their role."""
    named = (column for column in free if is_named_like_truth(column) and column.hint.rest)
    return [set(column.hint.rest) for column in named if not (column.has_fractions or column.copies(actual))]


def _rival_targets(free: Sequence[Column], actual: Column) -> list[Column]:
    """Columns that outputs are named after. They count only where the truth has its own, as joy has joy_pred."""
    targets = {column.hint.target for column in free if is_named_output(column)} - {""}
    if actual.hint.target not in targets:
        return []
    return [c for c in free if c.hint.target in targets and (c.hint.role is Role.OTHER or c.hint.marks_a_target)]
