"""What a caller passed, as paths and frames, with the columns that the keywords name."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from bot.errors import InputError
from bot.python.batches import check_one_case_an_item
from bot.python.columns import as_series, is_a
from bot.python.frames import as_frame
from bot.reading import Frame

UNNAMED = "data"


def gather(
    data: Sequence[object], roles: Mapping[str, object], *, multilabel: bool
) -> tuple[list[str | Frame], dict[str, str]]:
    """The tables, and the options that give columns their roles. Arrays are added to the one frame, or make one."""
    tables = list(_tables(data))
    columns = {option: value for option, value in roles.items() if isinstance(value, str)}
    added: dict[str, pl.Series] = {}
    for option in (option for option in roles if option not in columns):
        own = _arrays(option, roles[option], added, multilabel=multilabel)
        added |= own
        columns[option] = ",".join(own)
    if added:
        _check_fit(tables, added, roles)
        tables = tables or [(UNNAMED, pl.DataFrame(added))]
    return [_source(name, table, added) for name, table in tables], columns


def _tables(data: Sequence[object]) -> Iterator[tuple[str, Any]]:
    """A dict holds tables by name, or else the columns of one."""
    several = [each for given in data for each in _unpacked(given)]
    for number, each in enumerate(several, 1):
        name = f"{UNNAMED} {number}" if len(several) > 1 else UNNAMED
        if isinstance(each, Mapping) and each and all(map(_is_frame, each.values())):
            yield from ((str(title), _collected(frame)) for title, frame in each.items())
        elif isinstance(each, Mapping):
            columns = {str(title): _column(str(title), values) for title, values in each.items()}
            _check_lengths({title: len(column) for title, column in columns.items()})
            _check_order(list(each.values()))
            yield name, pl.DataFrame(columns)
        elif _is_path(each) or _is_frame(each):
            yield name, _collected(each)
        else:
            raise InputError("not_a_table", kind=type(each).__name__)


def _unpacked(given: object) -> Sequence[object]:
    """A list of frames or paths is several tables, and a list of records is one. A list of labels is neither."""
    if not (isinstance(given, list | tuple) and given):
        return [given]
    if all(_is_frame(each) or _names_a_file(each) for each in given):
        return given
    if all(isinstance(each, Mapping) for each in given):
        titles = dict.fromkeys(title for record in given for title in record)
        return [{title: [record.get(title) for record in given] for title in titles}]
    return [given]


def _names_a_file(value: object) -> bool:
    return isinstance(value, os.PathLike) or (isinstance(value, str) and ("." in value or "/" in value))


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _is_frame(value: object) -> bool:
    is_arrow = hasattr(value, "__arrow_c_stream__") and (hasattr(value, "schema") or hasattr(value, "columns"))
    return isinstance(value, pl.DataFrame | pl.LazyFrame) or is_a(value, "pandas", "DataFrame") or is_arrow


def _collected(table: Any) -> Any:
    """A path, or a frame of pandas, pyarrow or Polars. A lazy frame is run once, since rows are read several times."""
    if isinstance(table, pl.LazyFrame):
        return table.collect()
    is_known = _is_path(table) or is_a(table, "pandas", "DataFrame") or is_a(table, "pyarrow", "Table")
    return table if is_known else pl.DataFrame(table)


def _source(name: str, table: Any, added: Mapping[str, pl.Series]) -> str | Frame:
    if _is_path(table):
        return str(Path(table).expanduser())
    if not len(table):
        raise InputError("empty_data")
    return as_frame(name, table, added)


def _arrays(option: str, given: Any, before: Mapping[str, pl.Series], *, multilabel: bool) -> dict[str, pl.Series]:
    """The columns that one keyword gives, by their names."""
    if _is_frame(given):
        frame = _collected(given)
        titles = frame.column_names if is_a(frame, "pyarrow", "Table") else list(frame.columns)
        given = frame[titles[0]] if len(titles) == 1 else {title: frame[title] for title in titles}
    if isinstance(given, Mapping) and (option == "actual" or not given):
        raise InputError("not_one_column", name=option)
    found: dict[str, pl.Series] = {}
    for title, values in given.items() if isinstance(given, Mapping) else [(option, given)]:
        name = str(title).replace(",", " ")  # options list their columns with commas
        name = f"{name}_{option}" if name in before else name
        column = _column(name, values)
        if option == "actual" and (column.dtype.is_nested() or column.dtype == pl.String):
            check_one_case_an_item(values, multilabel=multilabel)
        found |= _spread(name, column, before.get("actual")) if option == "score" else {name: column}
    return found


def _spread(name: str, scores: pl.Series, actual: pl.Series | None) -> dict[str, pl.Series]:
    """A column for each class, where it is known which score is whose. Others the reader matches, or asks about.

    That is so for classes numbered from 0, and for two in scikit-learn's sorted order, whose reverse is plain to see.
    """
    if not isinstance(scores.dtype, pl.Array):
        return {name: scores}
    labels = [] if actual is None or actual.dtype.is_nested() else sorted(actual.drop_nulls().unique().to_list())
    if labels == list(range(scores.dtype.size)):
        return {f"{name}_{place}": scores.arr.get(place) for place in range(len(labels))}
    if len(labels) == scores.dtype.size == 2:
        return {f"{name}_{label}".replace(",", " "): scores.arr.get(place) for place, label in enumerate(labels)}
    if scores.dtype.size == 2 and actual is None:
        raise InputError("scores_without_classes")
    return {name: scores}


def _column(name: str, values: object) -> pl.Series:
    if (column := as_series(values)) is None:
        raise InputError("not_a_column", name=name, kind=type(values).__name__)
    return column.arr.first() if isinstance(column.dtype, pl.Array) and column.dtype.size == 1 else column


def _check_fit(tables: Sequence[tuple[str, Any]], added: Mapping[str, pl.Series], roles: Mapping[str, object]) -> None:
    if len(tables) > 1 or any(_is_path(table) for _, table in tables):
        raise InputError("arrays_and_files")
    if not tables and ("actual" not in roles or len(roles) == 1):
        raise InputError("arrays_missing", name="predicted" if "actual" in roles else "actual")
    _check_lengths({name: len(each) for name, each in (*tables, *added.items())})
    given = [each for role in roles.values() for each in (role.values() if isinstance(role, Mapping) else [role])]
    _check_order([*(table for _, table in tables), *given])


def _check_lengths(lengths: Mapping[str, int]) -> None:
    first = next(iter(lengths), "")
    if odd := next((name for name, length in lengths.items() if length != lengths[first]), None):
        raise InputError("unequal_lengths", name=first, length=lengths[first], other=odd, other_length=lengths[odd])


def _check_order(given: Sequence[Any]) -> None:
    """Rows are paired by position. Where pandas would pair the same rows differently, either could be meant."""
    distinct: list[Any] = []
    for index in (each.index for each in given if is_a(each, "pandas", "Series", "DataFrame")):
        if any(map(index.equals, distinct)):
            continue
        if any(_pair_rows_otherwise(index, other) for other in distinct):
            raise InputError("rows_in_another_order")
        distinct.append(index)


def _pair_rows_otherwise(index: Any, other: Any) -> bool:
    """Of two unequal indexes. One that only numbers its rows may be new, and share some labels by chance."""
    shared = index.isin(other)
    if shared.all() and other.isin(index).all():
        return True
    numbering = sys.modules["pandas"].RangeIndex(len(index))
    return bool(shared.any()) and not (index.equals(numbering) or other.equals(numbering))
