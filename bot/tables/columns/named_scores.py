"""Cells that give each class's score with its name: {'cat': 0.7, …}, or Hugging Face's [{'label': …, 'score': …}]."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl

from bot.limits import MAX_CLASSES
from bot.tables.columns import number_lists
from bot.tables.columns.names import Role
from bot.tables.columns.number_lists import FEWEST
from bot.tables.columns.profiles import MOSTLY, Column
from bot.tables.counting import label_sets
from bot.tables.layout.table import Table
from metrics.records import replace

_SCORE = r"\s*:\s*(?:np\.\w+\()?([-+]?[\d.]+(?:[eE][-+]?\d+)?)"
_NAME = r"""('[^']+'|"[^"]+"|\d+)"""
_LIST_OF_NAMES = re.compile(r"""\[(?:['"]|[^\W\d])""")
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


def beside_their_names(array: Column, columns: Sequence[Column], table: Table) -> Column | None:
    """A zero-shot pipeline lists each row's scores from the highest, and in another column their classes."""
    if array.hint.role is not Role.SCORE:
        return None
    width, is_sorted = array.figures.shape[1], not (array.figures[:, :-1] < array.figures[:, 1:]).any()
    for column in (each for each in columns if _LIST_OF_NAMES.match(next(filter(None, each.values), ""))):
        listed = pl.Series(number_lists.uncut(column, table), dtype=pl.String)
        names = tuple(sorted(_names_in(listed).explode().drop_nulls().unique()))
        # Beside a ranking that varies, scores that are not sorted keep an order of their own.
        if len(names) != width or not (is_sorted or len(column.distinct) == 1):
            continue
        read, figures = partial(_rearranged, names=names), np.full_like(array.figures, np.nan)
        sampled = pl.DataFrame({"listed": listed, "scores": array.figures[: len(listed)]})
        figures[: len(listed)] = read(sampled.to_struct()).to_numpy()
        if number_lists.complete(figures).sum() >= MOSTLY * len(listed.filter(listed != "")):
            both = pl.struct(listed=pl.col(column.id).cast(pl.String), scores=array.made)
            made = both.map_batches(read, pl.Array(pl.Float64, width), is_elementwise=True)
            found = Column.made_from([*array.sources, column], array.name, "array", made, figures=figures)
            return replace(found, headings=names)
    return None


def _names_in(cells: pl.Series) -> pl.Series:
    items = label_sets.items(pl.lit(cells), label_sets.IN_BRACKETS)
    return pl.select(items.list.eval(pl.element().str.strip_chars(" '\""))).to_series()


def _rearranged(rows: pl.Series, names: Sequence[str]) -> pl.Series:
    items, width = _names_in(rows.struct["listed"]), len(names)
    figures = np.full((len(rows), width + 1), np.nan)  # the last column takes any other name
    if len(whole := (items.list.len() == width).arg_true().to_numpy()):
        places = items.gather(whole).explode().replace_strict(names, range(width), default=width)
        figures[whole[:, None], places.to_numpy().reshape(-1, width)] = rows.struct["scores"].to_numpy()[whole]
    return number_lists.as_array(np.ascontiguousarray(figures[:, :-1]))


def _read(cells: pl.Series, pattern: str, names: Sequence[str]) -> pl.Series:
    pair = pl.col("pair").str.extract_groups(pattern).struct
    place = pair[0].str.strip_chars("'\"").replace_strict(names, range(len(names)), default=None)
    pairs = cells.str.extract_all(pattern).to_frame("pair").with_row_index().explode("pair")
    found = pairs.select("index", place=place, score=pair[1].cast(pl.Float64, strict=False)).drop_nulls()
    figures = np.full((len(cells), len(names)), np.nan)
    figures[found["index"].to_numpy(), found["place"].to_numpy()] = found["score"].to_numpy()
    return number_lists.as_array(figures)
