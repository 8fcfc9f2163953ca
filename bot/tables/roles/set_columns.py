"""Columns whose cells each hold several labels, as a list or as delimited text."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import polars as pl

from bot.errors import InputError
from bot.tables.columns import names
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import MOSTLY, Column
from bot.tables.counting import label_sets
from bot.tables.counting.label_sets import IN_BRACKETS
from bot.tables.plan import ModelColumns, Plan
from bot.tables.roles.decision import NONE
from bot.tables.roles.many_outputs import MOST_GUESSES, RANK
from bot.tables.values import labels
from metrics.records import replace

SEPARATORS = ("|", ";", ",", " ")
LONGEST_LABEL = 80
FEWEST_SPACED = 3
LEAST_SEVERAL = 0.15
MOST_REPEATING = 0.2
_LIST = re.compile(rf"(?s){label_sets.LIST_OPENS}.*{label_sets.LIST_CLOSES}|\(.*,.*\)|\(\)|\{{[^:]*\}}|set\(\)")
_PART = re.compile(r"""[^][(){}|;,'"]+""")
_NAMED = (Role.ACTUAL, Role.LABEL, Role.PREDICTED, Role.OUTPUT)
_OUTPUTS = (Role.PREDICTED, Role.OUTPUT)
_SPACE = ("space", "spasi")
_TAGS = names.vocabulary("roles", "tags")


def as_sets(columns: Sequence[Column], named_by_user: Iterable[Column], asked: str | None) -> dict[Column, Column]:
    """For each column of sets, a stand-in with one label a row, which can be weighed for a role like any other."""
    chosen = set(named_by_user)
    possible = [
        c for c in columns if c in chosen or c.hint.role in _NAMED or c.hint.says(_TAGS | RANK) or len(columns) <= 3
    ]
    written = {column: column.distinct | column.seen_later for column in possible}
    written = {column: own for column, own in written.items() if (own and not column.has_fractions) or _are_lists(own)}
    if asked:
        stated = " " if asked.lower() in _SPACE else asked
        holding = (c for c, own in written.items() if asked.lower() != NONE and any(stated in cell for cell in own))
        return {column: _stand_in(column, stated) for column in holding}
    found = {column: _stand_in(column, separator) for column, separator in _separators(written).items()}
    return {c: sets for c, sets in found.items() if c in chosen or not _ranks_something_else(c, sets, columns)}


def _ranks_something_else(column: Column, sets: Column, columns: Sequence[Column]) -> bool:
    """A name such as top_reasons means ranked guesses only if another column has any of those labels."""
    if column.hint.role in _NAMED or not column.hint.says(RANK):
        return False
    others = (each for each in columns if each is not column and not each.has_fractions)
    parts = {labels.key(part) for each in others for cell in each.distinct for part in (cell, *_PART.findall(cell))}
    return parts.isdisjoint(sets.counts)


def _separators(written: dict[Column, frozenset[str]]) -> dict[Column, str]:
    separators = {column: IN_BRACKETS for column, own in written.items() if _are_lists(own)}
    texts = {column: own for column, own in written.items() if column not in separators and _are_short(own)}
    for separator in SEPARATORS:
        if holding := [c for c, own in texts.items() if c not in separators and any(separator in x for x in own)]:
            # A part may stand alone only on the other side, so columns that share labels are judged together.
            separators |= {c: separator for c in holding if _recombine(_with_kin(c, texts, separator), separator)}
    if all(column.hint.role in _OUTPUTS for column in separators):  # a model that hedges now and then gives no sets
        return {c: each for c, each in separators.items() if each == IN_BRACKETS or _often_holds(c, each)}
    return separators


def _often_holds(column: Column, separator: str) -> bool:
    return sum(separator in cell for cell in column.values) >= LEAST_SEVERAL * len(column.values)


def with_sets(plan: Plan) -> Plan:
    """Beside one true label a row, lists that are all equally long are ranked guesses. Otherwise every side is sets."""
    if plan.actual.separator:
        _refuse_sequences(plan.actual.sources[0], plan.actual.separator)
    models = plan.models if plan.actual.separator else tuple(map(_ranked, plan.models))
    if len(models) > 1:  # a label beside its own ranking is one model
        firsts = [model.columns[0] for model in models if model.guesses]
        models = tuple(m for m in models if m.guesses or m.scores or not any(map(m.columns[0].equals, firsts)))
    plan = replace(plan, models=models)
    return (
        replace(plan, models=tuple(ModelColumns(m.predicted) for m in models if m.predicted)) if plan.has_sets else plan
    )


def _refuse_sequences(truth: Column, separator: str) -> None:
    """A tag for each word, say. As sets they would lose their order, and look perfect."""
    several = [each for each in _split(truth.values, separator) if len(each) > 1]
    if sum(len(set(each)) < len(each) for each in several) > MOST_REPEATING * len(several):
        raise InputError("label_sequences", name=truth.name)


def _ranked(model: ModelColumns) -> ModelColumns:
    column = model.predicted
    if not (column and column.separator):
        return model
    source = column.sources[0]
    lists = _split(source.values, column.separator)
    (length, rows), *_ = Counter(map(len, filter(None, lists))).most_common(1) or [(0, 0)]
    if length < 2 or not (rows >= MOSTLY * sum(map(bool, source.values)) or column.hint.says(RANK)):
        return model
    items = label_sets.items(pl.col(source.id).cast(pl.String), column.separator)
    first, *later = (
        Column.made_from(
            [source],
            source.name,
            f"guess {rank}",
            items.list.get(rank, null_on_oob=True).str.strip_chars().str.strip_chars("'\""),
            values=["".join(each[rank : rank + 1]) for each in lists],
        )
        for rank in range(min(max(map(len, lists)), MOST_GUESSES))
    )
    return replace(model, predicted=first, guesses=tuple(later))


def _split(cells: Sequence[str], separator: str) -> list[list[str]]:
    found = pl.select(label_sets.items(pl.lit(pl.Series(cells, dtype=pl.String)), separator)).to_series().to_list()
    return [[item.strip() for item in each if item.strip()] for each in found]


def _stand_in(column: Column, separator: str) -> Column:
    """Each row's commonest label, and so the same one wherever the sets agree."""
    lists = [list(map(labels.bare, each)) for each in _split(column.values, separator)]
    times = Counter(item for each in lists for item in each)
    values = [max(sorted(each), key=times.__getitem__, default="") for each in lists]
    hint = column.hint
    if hint.role in (Role.OTHER, Role.DERIVED) and hint.says(_TAGS | RANK):
        hint = replace(hint, role=Role.PREDICTED if hint.says(RANK) else Role.LABEL)
    found = Column.made_from([column], column.name, "sets", pl.col(column.id), values=values)
    return replace(found, hint=hint, separator=separator, seen_later=frozenset(times))


def _are_lists(written: frozenset[str]) -> bool:
    """Lists of labels, and not one label in brackets, nor scores, nor records."""
    lists = [each for each in written if not labels.could_be_missing(each.lower())]
    if not lists or sum(bool(_LIST.fullmatch(each)) for each in lists) < MOSTLY * len(lists):
        return False
    items = _split(lists, IN_BRACKETS)
    distinct = {item for each in items for item in each}
    is_figures = any(labels.is_fraction(labels.key(item)) or item.startswith(("{", ":")) for item in distinct)
    return not is_figures and _are_short(distinct) and any(len(each) != 1 for each in items) and not _are_ranges(items)


def _are_ranges(lists: list[list[str]]) -> bool:
    """As [0, 10] and [11, 20] are, each of which is one class."""
    if not all(len(each) == 2 and all(re.fullmatch(r"-?\d{1,18}", end) for end in each) for each in lists):
        return False
    ends = [end for each in sorted((int(low), int(high)) for low, high in lists) for end in each]
    return ends == sorted(ends)


def _are_short(written: Iterable[str]) -> bool:
    """Labels, and not sentences."""
    parts = [part for each in written for part in re.split("[|;,]", each)]
    return sum(len(part) > LONGEST_LABEL or part.endswith((".", "!", "?")) for part in parts) <= (1 - MOSTLY) * len(
        parts
    )


def _with_kin(column: Column, texts: dict[Column, frozenset[str]], separator: str) -> set[tuple[str, ...]]:
    def parted(written: frozenset[str]) -> set[tuple[str, ...]]:
        return {tuple(filter(None, (part.strip().casefold() for part in each.split(separator)))) for each in written}

    own = parted(texts[column])
    parts = {part for each in own for part in each}
    others = (parted(written) for other, written in texts.items() if other is not column)
    kin = (each for each in others if 2 * sum(not parts.isdisjoint(cell) for cell in each) > len(each))
    return own.union(*kin)


def _recombine(cells: set[tuple[str, ...]], separator: str) -> bool:
    """Labels turn up alone, in other company and in other places. The parts of "Fever, mild" keep to theirs."""
    several = [cell for cell in cells if len(cell) > 1]
    alone = {cell[0] for cell in cells if len(cell) == 1}
    times = Counter(part for cell in cells for part in set(cell))
    if separator in "|;":
        return any(times[part] > 1 for cell in several for part in cell) and not _is_a_tree(several, alone)
    if all(map(_is_a_half_grade, several)):
        return False
    explained = [cell for cell in several if all(times[part] > 1 for part in cell) and len(set(cell)) == len(cell)]
    is_enough = len(explained) >= (max(MOSTLY * len(several), FEWEST_SPACED) if separator == " " else len(several) / 2)
    are_free = any(alone.issuperset(cell) for cell in explained)
    return is_enough and (are_free or (separator == "," and _change_places(explained)))


def _is_a_half_grade(cell: tuple[str, ...]) -> bool:
    """Written with a decimal comma."""
    return len(cell) == 2 and cell[0].isdecimal() and cell[1] in ("0", "5")


def _change_places(several: list[tuple[str, ...]]) -> bool:
    return not {cell[0] for cell in several}.isdisjoint(part for cell in several for part in cell[1:])


def _is_a_tree(several: list[tuple[str, ...]], alone: set[str]) -> bool:
    """As in "Animal|Cat": every class is a path of one length, and each part keeps to its level."""
    return not alone and len(set(map(len, several))) == 1 and not _change_places(several)
