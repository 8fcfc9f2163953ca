"""Cells that give each class's score with its name: {'cat': 0.7, …}, or Hugging Face's [{'label': …, 'score': …}]."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl

from bot.limits import MAX_CLASSES
from bot.tables import number_lists
from bot.tables.layout.table import Table
from bot.tables.number_lists import FEWEST
from bot.tables.profiles import MOSTLY, Column

_SCORE = r"\s*:\s*(?:np\.\w+\()?([-+]?[\d.]+(?:[eE][-+]?\d+)?)"
_NAME = r"""('[^']+'|"[^"]+"|\d+)"""
_BY_OPENING = {
    "{": _NAME + _SCORE,
    "[{": rf"""['"](?:label|class|name)['"]\s*:\s*{_NAME}\s*,\s*['"](?:score|prob\w*|confidence)['"]{_SCORE}""",
}


def in_one_column(column: Column, table: Table) -> Column | None:
    """None unless nearly every cell scores the same classes."""
    first = next(filter(None, column.values), "")
    pattern = next((own for opening, own in _BY_OPENING.items() if first.startswith(opening)), None)
    if pattern is None or len(re.findall(pattern, first)) < FEWEST:
        return None
    cells = number_lists.uncut(column, table)
    pairs = (pair for cell in cells[: number_lists.ROWS_FETCHED] for pair in re.findall(pattern, cell))
    names = tuple(dict.fromkeys(name.strip("'\"") for name, _ in pairs))
    if not FEWEST <= len(names) <= MAX_CLASSES:
        return None
    found = number_lists.made_by(partial(_read, pattern=pattern, names=names), column, column.id, cells, names)
    return found if number_lists.complete(found.figures).sum() >= MOSTLY * sum(map(bool, cells)) else None


def _read(cells: pl.Series, pattern: str, names: Sequence[str]) -> pl.Series:
    pair = pl.col("pair").str.extract_groups(pattern).struct
    place = pair[0].str.strip_chars("'\"").replace_strict(names, range(len(names)), default=None)
    pairs = cells.str.extract_all(pattern).to_frame("pair").with_row_index().explode("pair")
    found = pairs.select("index", place=place, score=pair[1].cast(pl.Float64, strict=False)).drop_nulls()
    figures = np.full((len(cells), len(names)), np.nan)
    figures[found["index"].to_numpy(), found["place"].to_numpy()] = found["score"].to_numpy()
    return number_lists.as_array(figures)
