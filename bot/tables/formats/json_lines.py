"""JSON Lines. Polars reads the rows, but must be told every key first, and crashes on deep nesting.

Parsing each line to learn those would be slow. So a pattern passes the lines that hold nothing new, and only the
others are parsed.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from bot.errors import InputError
from bot.limits import MAX_JSON_DEPTH, MEGABYTE
from bot.tables.formats import json_values, records, text
from bot.tables.formats.sheets import Sheet, check_size
from metrics.records import Struct, field

LINES_PARSED_FIRST = 100
LONGEST_PATTERN = 200_000
WIDE = 200  # columns
MOST_ITEM_KEYS = 30
LEVELS_MATCHED = 5  # within a list; a line that goes deeper is parsed
PIECE = 4 * MEGABYTE
_OWN_VALUE = ""  # the key for a plain value, where other records have an object
_NOT_BLANK = r"[^ \t\r]"
_SPACE = r"[ \t\r]*"
_STRING = r'"(?:[^"\\]|\\.)*"'
_NUMBER = r"[-+.0-9eE]+|null"


class _Shape(Struct):
    """What the records hold under one key."""

    keys: dict[str, "_Shape"] = field(default_factory=dict)
    kinds: set[type] = field(default_factory=set)
    has_fractions: bool = False
    item: "_Shape | None" = None  # the two ends of its lists, in the lines that were parsed

    def learn(self, value: Any) -> None:
        if value is not None:
            self.kinds.add(type(value))
        if type(value) is dict:
            for key, inner in value.items():
                if key not in self.keys:
                    self.keys[key] = _Shape()
                    check_size(columns=len(self.keys))
                self.keys[key].learn(inner)
        elif type(value) is list and value:
            self.item = self.item or _Shape()
            for end in (value[0], value[-1]) if len(self.item.keys) <= MOST_ITEM_KEYS else ():
                self.item.learn(end)
        elif type(value) is float and not value.is_integer():
            self.has_fractions = True

    @property
    def is_mixed(self) -> bool:
        return dict in self.kinds and len(self.kinds) > 1

    @property
    def is_score(self) -> bool:
        return self.has_fractions and self.kinds <= {int, float}

    def walk(self) -> Iterator["_Shape"]:
        yield self
        for inner in self.keys.values():
            yield from inner.walk()

    def lists(self, name: str = "", path: str = "$") -> Iterator[tuple[str, dict[str, str]]]:
        """Each column that holds lists of objects, with the name and the JSON path of every field inside."""
        for inner, *place in self._inner(name, path):
            yield from inner.lists(*place)
        if self._has_objects:
            yield name, dict(self._paths(name, path))

    @property
    def _has_objects(self) -> bool:
        is_list = self.kinds == {list}
        return bool(is_list and self.item and self.item.kinds == {dict} and len(self.item.keys) <= MOST_ITEM_KEYS)

    def _paths(self, name: str, path: str) -> Iterator[tuple[str, str]]:
        if self.item and self._has_objects:
            for place in records.places_read(self.item.keys):
                yield from self.item._paths(f"{name}[{place}]", f"{path}[{place}]")
        elif not self.keys:
            yield name, path
        for inner, *where in self._inner(name, path):
            yield from inner._paths(*where)

    def _inner(self, name: str, path: str) -> Iterator[tuple["_Shape", str, str]]:
        for key, inner in self.keys.items():
            if key and not set(key) & set("'\"\\"):  # which a path cannot spell
                yield inner, records.joined(name, key), f"{path}['{key}']"

    def width(self) -> int:
        return sum(not each.keys for each in self.walk())

    def dtype(self) -> pl.DataType:
        """Mostly text, so that 1, "1" and true may share a column."""
        if self.keys:
            return pl.Struct(self.schema())
        return pl.Float64() if self.is_score else pl.String()

    def schema(self) -> dict[str, pl.DataType]:
        own = {_OWN_VALUE: pl.String()} if self.is_mixed else {}
        return {key: inner.dtype() for key, inner in self.keys.items()} | own

    def pattern(self, depth: int = 1) -> str:
        """Matches only values that teach nothing new and that Polars can read as they are. NaN is not among them."""
        if dict not in self.kinds:
            others = f"|true|false|{_STRING}" if self.kinds - {int, float} else ""
            lists = self._lists_pattern(depth) if list in self.kinds else ""
            return _NUMBER + others + lists if self.kinds else "null"
        alike: dict[str, list[str]] = {}
        for key, inner in self.keys.items():
            spellings = sorted({json.dumps(key), json.dumps(key, ensure_ascii=False)})
            alike.setdefault(inner.pattern(depth + 1), []).extend(map(pl.escape_regex, spellings))
        pairs = "|".join(f"(?:{'|'.join(keys)}){_SPACE}:{_SPACE}(?:{value})" for value, keys in alike.items())
        return rf"\{{(?:{_SPACE}(?:{pairs}){_SPACE},?)*\}}" + ("|null" if depth > 1 else "")

    def _lists_pattern(self, depth: int) -> str:
        """The fields of a list's first object become columns, so a new one there is something to learn."""
        levels = min(MAX_JSON_DEPTH - depth, LEVELS_MATCHED)
        if self.item is None:
            return rf"|\[{_SPACE}\]"
        items = _inside_brackets(levels)
        if self._has_objects:
            items = f"{_SPACE}(?:(?:{self.item.pattern(depth + 1)}){_SPACE}(?:,{items})?)?"
        return rf"|\[{items}\]"

    def conform(self, value: Any) -> Any:
        if type(value) is dict:
            return {key: self.keys[key].conform(inner) for key, inner in value.items()}
        return {_OWN_VALUE: value} if self.keys and value is not None else value


def load(path: Path, scratch: Path) -> Sheet:
    shape, length, has_nan = _Shape(), 0, False
    for lines in _lines(path):
        for part in [lines] if length else [lines[:LINES_PARSED_FIRST], lines[LINES_PARSED_FIRST:]]:
            for line in part.filter(~_are_known(part, shape)):
                shape.learn(json_values.parse(line))
                has_nan = has_nan or "NaN" in line or "Infinity" in line
        length += len(lines)
        check_size(rows=length, columns=shape.width())
    if shape.kinds != {dict}:
        raise InputError("broken_json")
    if has_nan or any(each.is_mixed for each in shape.walk()):
        path = _conformed(path, shape, scratch)
    schema, inside = shape.schema(), dict(shape.lists())
    whole = pl.scan_lines(path, name=records.LINE, glob=False).filter(pl.first().str.contains(_NOT_BLANK))

    def beside(fields: pl.LazyFrame, lines: pl.LazyFrame) -> pl.LazyFrame:
        return pl.concat([fields, lines], how="horizontal") if inside else fields

    def some(start: int, count: int) -> pl.LazyFrame:
        """To slice the file, Polars would fill every column for thousands of lines around these."""
        chosen = whole.slice(start, count).collect()
        return beside(pl.scan_ndjson("\n".join(chosen.to_series()).encode(), schema=schema), chosen.lazy())

    with path.open("rb") as file:  # not the path, since this reader takes run[1].json for a pattern
        frame = beside(pl.scan_ndjson(file, schema=schema), whole)
    return records.sheet_of(frame, length, part=some if inside or shape.width() > WIDE else None, inside=inside)


def _lines(path: Path) -> Iterator[pl.Series]:
    for piece in text.pieces(path, PIECE):
        lines = pl.read_lines(piece).to_series()
        yield lines.filter(lines.str.contains(_NOT_BLANK))


def _are_known(lines: pl.Series, shape: _Shape) -> pl.Series:
    pattern = f"^{_SPACE}(?:{shape.pattern()}){_SPACE}$"
    if dict not in shape.kinds or len(pattern) > LONGEST_PATTERN:
        return lines.is_null()
    return lines.str.contains(pattern)


def _inside_brackets(levels: int) -> str:
    """Anything, up to a depth. Whether the brackets are of matching kinds is left to Polars."""
    nested = rf"|[\[{{]{_inside_brackets(levels - 1)}[\]}}]" if levels > 0 else ""
    return rf'(?:[^"\[\]{{}}NI]|{_STRING}{nested})*'


def _conformed(path: Path, shape: _Shape, scratch: Path) -> Path:
    """A copy with null for NaN, and with an object wherever some other record has one."""
    copy = text.scratch_file(scratch)
    with copy.open("w", encoding="utf-8", newline="\n") as target:
        for lines in _lines(path):
            for line, is_known in zip(lines, _are_known(lines, shape), strict=True):
                target.write((line if is_known else json.dumps(shape.conform(json_values.parse(line)))) + "\n")
    return copy
