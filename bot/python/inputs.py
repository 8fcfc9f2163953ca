"""What a caller passed, as paths and frames, with the columns that the keywords name."""

import os
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

from bot.errors import InputError
from bot.python.columns import as_series, is_a
from bot.python.frames import as_frame
from bot.reading import Frame

UNNAMED = "data"

Classes = Callable[[], list[object]]  # looked up only for scores that come by class


def gather(data: Sequence[object], roles: Mapping[str, object]) -> tuple[list[str | Frame], dict[str, str]]:
    """The tables, and the options that give columns their roles. Arrays are added to the one frame, or make one."""
    tables = list(_tables(data))
    columns = {option: value for option, value in roles.items() if isinstance(value, str)}
    added: dict[str, pl.Series] = {}
    classes = cache(lambda: _classes(added["actual"] if "actual" in added else _named(tables, columns.get("actual"))))
    for option in (option for option in roles if option not in columns):
        own = _arrays(option, roles[option], added, classes)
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
        name = f"{UNNAMED} {number}" if several[1:] else UNNAMED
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
    """A list of frames or paths. A list of labels is no such list."""
    if isinstance(given, list | tuple) and given and all(_is_frame(each) or _names_a_file(each) for each in given):
        return given
    return [given]


def _names_a_file(value: object) -> bool:
    return isinstance(value, os.PathLike) or (isinstance(value, str) and bool({".", "/"} & {*value}))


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


def _arrays(option: str, given: Any, taken: Container[str], classes: Classes) -> dict[str, pl.Series]:
    """The columns that one keyword gives, by their names."""
    if _is_frame(given):
        frame = _collected(given)
        given = {title: frame[title] for title in _titles(frame)}
        given = next(iter(given.values())) if len(given) == 1 else given
    if not isinstance(given, Mapping):
        return _spread(option, option, given, classes)
    if option == "actual" or not given:
        raise InputError("one_label_a_row", name=option)
    found: dict[str, pl.Series] = {}
    labels = set(map(str, classes())) if option == "score" else set()
    for title, values in given.items():
        name = str(title).replace(",", " ")  # options list their columns with commas
        name = f"score_{name}" if name in labels else f"{name}_{option}" if name in taken else name
        found |= _spread(option, name, values, classes)
    return found


def _spread(option: str, name: str, values: object, classes: Classes) -> dict[str, pl.Series]:
    """Scores with a column for each class stand in the sorted order of the classes, as in scikit-learn."""
    column = _column(name, values)
    if not isinstance(column.dtype, pl.Array):
        return {name: column}
    if column.dtype.size == 1:
        return {name: column.arr.first()}
    if option != "score":
        raise InputError("one_label_a_row", name=option)
    if len(classes()) != column.dtype.size or _sorts_two_ways(classes()):
        raise InputError("scores_without_classes", columns=column.dtype.size)
    return {f"{name}_{label}".replace(",", " "): column.arr.get(i) for i, label in enumerate(classes())}


def _named(tables: Sequence[tuple[str, Any]], name: str | None) -> pl.Series | None:
    frames = (table for _, table in tables if not _is_path(table))
    return next((as_series(frame[name]) for frame in frames if name in _titles(frame)), None)


def _titles(frame: Any) -> list[Any]:
    return list(frame.column_names if is_a(frame, "pyarrow", "Table") else frame.columns)


def _classes(actual: pl.Series | None) -> list[object]:
    labels = [] if actual is None else sorted(actual.drop_nulls().unique().to_list())
    return [int(label) if isinstance(label, float) and label.is_integer() else label for label in labels]


def _sorts_two_ways(classes: Sequence[object]) -> bool:
    """Numbers that came as text or as categories may have been sorted as either, and 10 then stands before 2."""
    try:
        numbers = [float(str(label)) for label in classes]
    except ValueError:
        return False
    return numbers != sorted(numbers)


def _column(name: str, values: object) -> pl.Series:
    if (column := as_series(values)) is None:
        raise InputError("not_a_column", name=name, kind=type(values).__name__)
    return column


def _check_fit(tables: Sequence[tuple[str, Any]], added: Mapping[str, pl.Series], roles: Mapping[str, object]) -> None:
    if tables[1:] or any(_is_path(table) for _, table in tables):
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
        if any(index.isin(other).all() and other.isin(index).all() for other in distinct):
            raise InputError("rows_in_another_order")
        distinct.append(index)
