"""Which columns say that a row of one file is the same case as a row of another."""

from collections.abc import Sequence

from bot.request.request import TableOptions
from bot.tables.columns import names
from bot.tables.columns.names import Role, vocabulary
from bot.tables.columns.profiles import Column, find
from bot.tables.roles import structure
from bot.tables.roles.decision import NONE, ask
from bot.tables.sources import Source

MOSTLY_DISTINCT = 0.9
MOST_COLUMNS_TRIED = 30

Key = list[list[Column]]  # for each file, its columns
_Across = list[Column]  # one column of each file

_POSITION = vocabulary("structure", "position")


def find_key(sources: Sequence[Source], asked: TableOptions) -> Key | None:
    """As the user named it; else a shared column, or several; else ids under different names."""
    if asked.id:
        found = [[c for name in asked.id.split(",") if (c := find(each.columns, name))] for each in sources]
        return found if len(set(map(len, found))) == 1 and found[0] and asked.id.lower() != NONE else None
    shared = shared_columns(sources)
    return _single(shared) or _compound(sources, shared) or _differently_named(sources) or _recurring(shared)


def shared_columns(sources: Sequence[Source]) -> list[_Across]:
    """Those under one name in every file that could describe a case. A count of the rows is only their position."""
    by_name = [{names.squash(c.name): c for c in each.columns if _describes_case(c)} for each in sources]
    shared = [[each[name] for each in by_name] for name in sorted(by_name[0]) if all(name in each for each in by_name)]
    return [each for each in shared if not all(map(_is_position, each))][:MOST_COLUMNS_TRIED]


def _single(shared: list[_Across]) -> Key | None:
    """An id before any other column. Where two would match other rows, a mere numbering gives way, or it asks."""
    unique = [each for each in shared if any(_are_distinct([column]) for column in each)]
    if not unique:
        return None
    best, *others = sorted(unique, key=lambda each: (not structure.is_case_id(each[0]), not structure.is_id(each[0])))
    if rivals := [each for each in others if _match_other_rows(best, each)]:
        rivals = rivals if all(column.is_numbering for column in best) else [best, *rivals]
        ask("which_id", "id", [each[0].name for each in rivals])
        best = rivals[0]
    return [[column] for column in best]


def _compound(sources: Sequence[Source], shared: list[_Across]) -> Key | None:
    """The fewest shared columns that together tell rows apart, ids and times first, leaving something to score."""
    ordered = sorted(shared, key=lambda each: (not structure.is_id(each[0]), not each[0].hint.says(structure.TIME)))
    for size in range(2, min(len(ordered) + 1, *(len(each.columns) for each in sources))):
        key = [list(columns) for columns in zip(*ordered[:size], strict=True)]
        if any(map(_are_distinct, key)):
            return key
    return None


def _differently_named(sources: Sequence[Source]) -> Key | None:
    """Each file's only id, or in a file with none, the only column that has another's ids."""
    unique = [[c for c in each.columns if _could_be_id(c)][:MOST_COLUMNS_TRIED] for each in sources]
    own = [list(filter(structure.is_id, columns)) for columns in unique]
    known = {value for columns in own for column in columns for value in column.distinct}
    for place, columns in enumerate(unique):
        own[place] = own[place] or [each for each in columns if 2 * len(each.distinct & known) > len(each.distinct)]
    if not all(own):
        return None
    most = max(own, key=len)
    fixed = [each[0].name for each in own if each is not most]
    ask("which_id", "id", [",".join([column.name, *fixed]) for column in most])
    return [columns[:1] for columns in own]


def _recurring(shared: list[_Across]) -> Key | None:
    """A shared id with duplicates in every file, which the join then reports."""
    return next(([[column] for column in each] for each in shared if all(map(structure.is_id, each))), None)


def _describes_case(column: Column) -> bool:
    is_plain = column.hint.role is Role.OTHER or column.hint.says(structure.TIME)
    return structure.is_id(column) or (is_plain and not (column.has_fractions or structure.is_bookkeeping(column)))


def _is_position(column: Column) -> bool:
    return column.is_numbering and (column.name.startswith("#") or set(column.hint.own) <= _POSITION)


def _could_be_id(column: Column) -> bool:
    return _describes_case(column) and not _is_position(column) and _are_distinct([column])


def _are_distinct(columns: Sequence[Column]) -> bool:
    rows = list(zip(*(column.values for column in columns), strict=True))
    return len(set(rows)) >= MOSTLY_DISTINCT * len(rows)


def _match_other_rows(key: _Across, other: _Across) -> bool:
    """Whether most sampled rows that `key` matches in the first two files differ in `other`, which has them too."""
    first, second = (dict(zip(a.values, b.values, strict=True)) for a, b in zip(key[:2], other[:2], strict=True))
    differing = [first[each] != second[each] for each in first.keys() & second.keys()]
    return 2 * sum(differing) > len(differing) and not other[0].distinct.isdisjoint(other[1].distinct)
