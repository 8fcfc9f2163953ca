"""In a table with several truths, which outputs are about one that is not being scored."""

from collections.abc import Sequence

from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column
from bot.tables.roles.clues.outputs import is_named_like_truth, is_named_output


def about_other_targets(free: Sequence[Column], actual: Column) -> set[Column]:
    """Those whose names hold that of another truth, and not that of this one."""
    own = set(actual.hint.rest)
    outputs = [c for c in free if is_named_output(c) and c.hint.rest and not (own and own <= set(c.hint.rest))]
    if not outputs:
        return set()
    marked, unmarked = _marked_truths(free, actual), _unmarked_targets(free, actual)
    return {c for c in outputs if c.hint.target in unmarked or any(words <= set(c.hint.rest) for words in marked)}


def _marked_truths(free: Sequence[Column], actual: Column) -> list[set[str]]:
    """What the names of the other truths say besides their role."""
    named = (column for column in free if is_named_like_truth(column) and column.hint.rest)
    return [set(column.hint.rest) for column in named if not (column.has_fractions or column.copies(actual))]


def _unmarked_targets(free: Sequence[Column], actual: Column) -> set[str]:
    """Plain columns are rival targets only where the truth is named after its own, as joy is beside joy_pred."""
    targets = {column.hint.target for column in free if is_named_output(column)} - {""}
    if actual.hint.target not in targets:
        return set()
    return targets & {column.hint.target for column in free if column.hint.role is Role.OTHER}
