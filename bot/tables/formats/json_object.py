"""The layouts in which one JSON object holds a whole table, among them those of pandas' to_json()."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import polars as pl

from bot.errors import InputError
from bot.tables.formats import records
from bot.tables.formats.sheets import Sheet, check_area, check_size, column_id
from metrics.records import replace

MOST_FIELDS = 50  # an object with more plain values maps ids to labels
SHORTEST_CELL = 2  # in bytes, with its comma

_Named = tuple[str, list[Any]]  # a column's name and values


def load(document: Any, size: int) -> Sheet:
    if not isinstance(document, dict):
        raise InputError("broken_json")
    names: list[str] = []
    columns: list[pl.Series] = []
    for name, values in _layout(document, size):
        for field, cells in _flat(name, values, size):
            names.append(field)
            columns.append(_series(cells).alias(column_id(len(columns))))
            _check(len(cells), len(columns), size)
    frame = pl.DataFrame(columns)
    sheet = records.sheet_of(frame.lazy(), frame.height)
    return replace(sheet, top=[names])  # names may repeat, which a frame's may not


def _layout(document: dict[str, Any], size: int) -> Iterable[_Named]:
    lists = {name: value for name, value in document.items() if isinstance(value, list)}
    objects = sum(isinstance(value, dict) for value in document.values())
    if lists:
        return _of_lists(lists)
    if objects == len(document):
        return _of_objects(document, size)
    if not objects and len(document) > MOST_FIELDS:
        return [("id", list(document)), ("label", list(document.values()))]
    return [("", [document])]  # a single record


def _of_lists(lists: dict[str, list[Any]]) -> Iterator[_Named]:
    """Rows under `data` beside their `columns`; or else the longest lists are the columns."""
    if {"columns", "data"} <= lists.keys() and all(isinstance(row, list) for row in lists["data"]):
        for i, name in enumerate(lists["columns"]):
            yield str(name), [row[i] if i < len(row) else None for row in lists["data"]]
    else:
        longest = max(map(len, lists.values()))
        yield from ((name, values) for name, values in lists.items() if len(values) == longest)


def _of_objects(document: dict[str, dict[str, Any]], size: int) -> Iterator[_Named]:
    """An object for each row, or one for each column. The rows' keys are the numbered ones, or else the many."""
    inner = _keys(list(document.values()))
    if all(map(str.isdecimal, document)) or (len(document) > len(inner) and not all(map(str.isdecimal, inner))):
        yield "", list(document.values())
    else:
        _check(len(inner), len(document), size)
        yield from ((name, list(map(by_row.get, inner))) for name, by_row in document.items())


def _flat(name: str, values: list[Any], size: int) -> Iterator[_Named]:
    """A column for the plain values, and one for each field of the objects."""
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {list} and set(map(type, chain.from_iterable(filter(None, values)))) == {dict}:
        for place in records.places_read(_keys([each[0] for each in values if each])):
            yield from _flat(f"{name}[{place}]", [each[place] if each else None for each in values], size)
    elif dict in kinds:
        if kinds != {dict}:
            yield name, [None if type(each) is dict else each for each in values]
        yield from _fields(name, [each if type(each) is dict else {} for each in values], size)
    else:
        yield name, values


def _fields(name: str, objects: list[dict[str, Any]], size: int) -> Iterator[_Named]:
    keys = _keys(objects)
    _check(len(objects), len(keys), size)
    for key in keys:
        yield from _flat(records.joined(name, key), [each.get(key) for each in objects], size)


def _keys(objects: list[dict[str, Any]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(objects)))


def _check(rows: int, columns: int, size: int) -> None:
    check_size(rows=rows, columns=columns)
    check_area(rows * columns, filled=min(rows * columns, size // SHORTEST_CELL))


def _series(cells: list[Any]) -> pl.Series:
    """Text wherever types are mixed, so that 1, "1" and true may share a column."""
    kinds = set(map(type, cells)) - {type(None)}
    if kinds == {float}:
        return pl.Series(cells, dtype=pl.Float64)
    if kinds == {int} and max(map(abs, filter(None, cells)), default=0) < 2**63:
        return pl.Series(cells, dtype=pl.Int64)
    texts = cells if kinds == {str} else list(map(_as_text, cells))
    try:
        return pl.Series(texts, dtype=pl.String)
    except UnicodeEncodeError:  # half an emoji, left where a text was cut short
        return pl.Series([each and each.encode(errors="replace").decode() for each in texts], dtype=pl.String)


def _as_text(cell: Any) -> str | None:
    if cell is None or type(cell) is str:
        return cell
    return repr(cell) if type(cell) in (int, float) else json.dumps(cell, ensure_ascii=False)
