"""Tables of counts, in which each line stands for many rows."""

from bot.errors import InputError, Question
from bot.tables import labels, names
from bot.tables.profiles import Column, named

NONE = "none"
MOST_LINES_TO_ASK = 200


def find(columns: list[Column], used: list[Column], scores: list[Column], asked: str | None) -> Column | None:
    """The column of counts. A feature can have the same name and look, so doubt leads to a question."""
    if asked:
        return None if asked.lower() == NONE else _checked(named(columns, "count", [asked])[0])
    if any(len(set(column.values)) == len(column.values) for column in scores):
        return None  # in a table of counts by score, scores recur, once for each class
    rest = [column for column in columns if column not in used and not column.name.startswith("#")]
    lines = list(zip(*(column.keys for column in used), strict=True))
    each_once = len(set(lines)) == len(lines)
    whole_numbers = [column for column in rest if _holds_counts(column)]
    by_name = [column for column in whole_numbers if names.is_count(column.name)]
    # With scores, most lines differ anyway, so that is no sign of counts.
    if by_name and each_once and not scores and not any(column.is_numbering for column in rest):
        return by_name[0]
    is_full_cross = each_once and len(lines) == len(used[0].counts) ** 2 > 1
    unnamed = [column for column in whole_numbers if is_full_cross and len(rest) == 1 and not column.is_numbering]
    could_be_grouped = len(lines) <= MOST_LINES_TO_ASK or all(c in whole_numbers or c.could_be_labels for c in rest)
    if doubtful := (by_name if could_be_grouped else []) or unnamed:
        raise Question("which_count", option="count", choices=[doubtful[0].name, NONE], name=doubtful[0].name)
    return None


def _checked(column: Column) -> Column:
    for value in column.values:
        if labels.whole(value) is None:
            raise InputError("count_not_whole", value=value)
    return column


def _holds_counts(column: Column) -> bool:
    counts = [labels.whole(value) for value in set(column.values)]
    return None not in counts and any((count or 0) > 1 for count in counts)
