"""Results in JSON, or in a dictionary as Python prints it, each with the keys that lead to it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from bot.errors import InputError
from bot.request import brackets
from bot.tables.layout import axes, four_counts, reports
from bot.tables.layout.matrices import Matrix
from bot.tables.layout.sections import Section, check_number

DEEPEST = 8
_MATRIX_KEY = re.compile(r"confusion|conf_?mat|(?<![a-z])cm(?![a-z])|^matri(?:x|ks)$", re.IGNORECASE)
_CLASSES_KEY = re.compile(r"(?:\w*_)?(?:labels|classes|(?:class|label|target)_?(?:names|order))", re.IGNORECASE)
_NAMING_KEY = re.compile(r"name|model(?:_?name)?|classifier|algorithm|split|set|dataset", re.IGNORECASE)
_NUMBERING_KEY = re.compile(r"fold|epoch|threshold|seed|run", re.IGNORECASE)
_PER_CLASS_KEY = re.compile(r"(?:per|by)_?(?:class|label)", re.IGNORECASE)

Keys = tuple[str, ...]


def documents(text: str) -> object | None:
    """The parsed text, with numbers kept as they were written. None if it is neither JSON nor JSON Lines."""
    if not re.match(r"\s*+(?:\[\s*+)?\{", text):
        return None
    as_json = re.sub(r"np\.\w++\(([^()]*+)\)", r"\1", text.replace("'", '"')) if '"' not in text else text
    decoder = json.JSONDecoder(parse_float=str, parse_int=str)
    with suppress(ValueError, RecursionError):
        parsed: object = decoder.decode(as_json)
        return parsed
    with suppress(ValueError, RecursionError):
        return [decoder.decode(line) for line in as_json.split("\n") if line.strip()]
    return None


def sections(parsed: object) -> list[Section]:
    refusals: list[InputError] = []  # a matrix of shares is no fault if the counts are there as well
    found: list[Section] = []
    for section in _walk(parsed, (), (), refusals):
        found.append(section)
        check_number(found)
    if refusals and not found:
        raise refusals[0]
    # Named counts that a matrix holds too only repeat it.
    fuller = [each for each in found if each.has_axes]
    return [each for each in found if each.has_axes or not any(_repeats(each, other) for other in fuller)]


def _walk(node: object, keys: Keys, classes: Keys, refusals: list[InputError]) -> Iterator[Section]:
    if len(keys) > 2 * DEEPEST:
        return
    if isinstance(node, dict):
        yield from _in_object(node, keys, classes, refusals)
    elif isinstance(node, list) and node and isinstance(node[0], dict | list):
        if not _is_grid(node):
            for number, item in enumerate(node, 1):
                yield from _walk(item, (*keys, *_item_keys(item, number, keys)), classes, refusals)
        elif any(map(_MATRIX_KEY.search, keys)):
            try:
                yield _matrix(node, keys, classes)
            except InputError as error:
                if error.code not in ("count_not_whole", "matrix_not_counts", "matrix_not_square"):
                    raise
                refusals.append(error)


def _in_object(node: dict[str, object], keys: Keys, classes: Keys, refusals: list[InputError]) -> Iterator[Section]:
    if report := reports.from_mapping(node, keys[-1] if keys else ""):
        yield Section(report, keys)
    named = {
        key: str(value) for name, value in node.items() if isinstance(value, str) and (key := four_counts.key_of(name))
    }
    if (matrix := four_counts.matrix_of(named)) and not any(map(_PER_CLASS_KEY.search, keys)):
        yield Section(matrix, keys, has_axes=False)
    lists = (value for name, value in node.items() if isinstance(value, list) and _CLASSES_KEY.fullmatch(name))
    classes = next((tuple(map(str, each)) for each in lists if _are_names(each)), classes)
    said = (axes.rows_by_caption(f"{name} {value}") for name, value in node.items() if isinstance(value, str))
    rows_are = next(filter(None, said), None)
    for name, value in node.items():
        for section in _walk(value, (*keys, name), classes, refusals):
            if rows_are and section.convention and isinstance(section.content, Matrix):
                section = replace(section, content=replace(section.content, rows_are=rows_are), convention=None)
            yield section


def _item_keys(item: object, number: int, keys: Keys) -> Keys:
    """An item of a list is known by its own name or fold. Failing that, a list of folds is numbered."""
    fields = [(name, value) for name, value in item.items() if isinstance(value, str)] if isinstance(item, dict) else []
    own = [value for name, value in fields if _NAMING_KEY.fullmatch(name)]
    own += [f"{name} {value}" for name, value in fields if _NUMBERING_KEY.fullmatch(name)]
    return tuple(own) or (f"fold {number}" if keys and "fold" in keys[-1].lower() else "",)


def _matrix(grid: list[list[object]], keys: Keys, classes: Keys) -> Section:
    matrix = Matrix.numbered(brackets.square([list(map(str, row)) for row in grid]), "actual")
    return Section(matrix.named(classes) if len(classes) == len(grid) else matrix, keys, convention="scikit-learn")


def _is_grid(node: list[object]) -> bool:
    return all(isinstance(row, list) and row and not isinstance(row[0], dict | list) for row in node)


def _are_names(values: list[object]) -> bool:
    return all(isinstance(each, str | bool) for each in values) and len(set(values)) == len(values)


def _repeats(counts: Section, other: Section) -> bool:
    if not (isinstance(counts.content, Matrix) and isinstance(other.content, Matrix)):
        return False
    if len(other.content.down) != len(counts.content.down):
        return False
    cells = [sorted(count for row in each.counts for count in row) for each in (counts.content, other.content)]
    return cells[0] == cells[1]
