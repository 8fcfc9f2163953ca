"""Whether a column's cells hold several labels each, and what parts them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import polars as pl

from bot.tables.columns.names import Role
from bot.tables.columns.profiles import MOSTLY, Column
from bot.tables.counting import label_sets
from bot.tables.counting.label_sets import IN_BRACKETS
from bot.tables.values import labels

SEPARATORS = ("|", ";", ",", " ")
LONGEST_LABEL = 80
FEWEST_SPACED = 3
LEAST_SEVERAL = 0.15
_LIST = re.compile(rf"(?s){label_sets.LIST_OPENS}.*{label_sets.LIST_CLOSES}|\(.*,.*\)|\(\)|\{{[^:]*\}}|set\(\)")
_OUTPUTS = (Role.PREDICTED, Role.OUTPUT)


def of(written: dict[Column, frozenset[str]]) -> dict[Column, str]:
    """`written` has each column's distinct cells. Those that hold no sets are left out."""
    separators = {column: IN_BRACKETS for column, own in written.items() if are_lists(own)}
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


def split(cells: Sequence[str], separator: str) -> list[list[str]]:
    found = pl.select(label_sets.items(pl.lit(pl.Series(cells, dtype=pl.String)), separator)).to_series().to_list()
    return [[item.strip() for item in each if item.strip()] for each in found]


def are_lists(written: frozenset[str]) -> bool:
    """Lists of labels, and not one label in brackets, nor scores, nor records."""
    lists = [each for each in written if not labels.could_be_missing(each.lower())]
    if not lists or sum(bool(_LIST.fullmatch(each)) for each in lists) < MOSTLY * len(lists):
        return False
    items = split(lists, IN_BRACKETS)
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
    sentences = sum(len(part) > LONGEST_LABEL or part.endswith((".", "!", "?")) for part in parts)
    return sentences <= (1 - MOSTLY) * len(parts)


def _with_kin(column: Column, texts: dict[Column, frozenset[str]], separator: str) -> set[tuple[str, ...]]:
    """Its cells as parts, with those of any column that mostly uses the same parts."""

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
