"""Labels that are equal as numbers and may be different codes, as 1.1 and 1.10 or 7 and 007 are."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

import polars as pl

from bot.errors import Question
from bot.reading import Note
from bot.tables.counting.cells import ACTUAL, Cells, sizes
from bot.tables.values import labels
from metrics.records import replace

FEWEST_ROWS = 3  # of a spelling that is no slip of the hand
_CODE = re.compile(r"\d+(?:\.\d*[1-9]\d*)?", re.ASCII)  # unlike 1.0, which is how a program writes 1


def settled(cells: Cells, headers: Mapping[str, str], renames: Sequence[str]) -> tuple[Cells, list[str]]:
    """Asks, if the truth often has both. The answer renames spellings and not classes, so it is carried out here.

    Returns the cells, and the rest of `renames`.
    """
    if not (doubtful := _doubtful(sizes(cells.frame, ACTUAL))):
        return cells, list(renames)
    pairs = {pair: pair.partition(":")[::2] for pair in renames}
    new_name = {old: new for old, new in pairs.values() if old in doubtful and new}
    if not new_name:
        apart = ",".join(f"{spelling}:#{spelling}" for spelling in doubtful)
        merged = ",".join(f"{spelling}:{usual}" for spelling, usual in doubtful.items())
        other, usual = next(iter(doubtful.items()))
        values = {"name": headers[ACTUAL], "first": usual, "second": other}
        raise Question("which_lookalikes", option="rename", choices=[apart, merged], **values)
    frame = cells.frame.with_columns(pl.col(list(headers)).str.strip_chars().replace(new_name))
    note = Note("renamed", {"name": headers[ACTUAL], "pairs": [f"{old} → {new}" for old, new in new_name.items()]})
    return replace(cells, frame=frame).noting(note), [pair for pair, (old, _) in pairs.items() if old not in new_name]


def _doubtful(rows: Mapping[str, int]) -> dict[str, str]:
    """Each longer spelling of a number, with the shortest one."""
    by_key = defaultdict(list)
    for spelling in sorted({raw.strip() for raw, size in rows.items() if size >= FEWEST_ROWS}):
        if _CODE.fullmatch(spelling):
            by_key[labels.key(spelling)].append(spelling)
    shortest_first = (sorted(spellings, key=len) for spellings in by_key.values())
    return {other: usual for usual, *others in shortest_first for other in others}
