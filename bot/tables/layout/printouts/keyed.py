"""Results in JSON, or in a dictionary as Python prints it, each with the keys that lead to it."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from bot.errors import InputError
from bot.limits import MAX_CLASSES
from bot.request import brackets
from bot.request.tools import REPORT_HEADER
from bot.tables.layout import axes, count_names, matrices, reports
from bot.tables.layout.matrices import Matrix
from bot.tables.layout.printouts import text as printed
from bot.tables.layout.sections import Section, check_number
from metrics.records import replace

DEEPEST = 8
_MATRIX_KEY = re.compile(r"confusion|conf_?mat|(?<![a-z])cm(?![a-z])|^matri(?:x|ks)$", re.IGNORECASE)
_CLASSES_KEY = re.compile(r"(?:\w*_)?(?:labels|classes|(?:class|label|target)_?(?:names|order))", re.IGNORECASE)
_CELLS_KEY = re.compile(r"data|values|counts", re.IGNORECASE)
_NAMING_KEY = re.compile(r"name|model(?:[_ ]?name)?|classifier|algorithm|method|split|set|dataset|class", re.IGNORECASE)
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


def holds_matrix(key: str, text: str) -> bool:
    return bool(text.startswith("[") and _MATRIX_KEY.search(key) and brackets.MATRIX.fullmatch(text))


def sections(parsed: object) -> list[Section]:
    refusals: list[InputError] = []  # a matrix of shares is no fault if the counts are there as well
    found: list[Section] = []
    for section in _walk({"confusion": parsed} if _is_only_squares(parsed) else parsed, (), (), refusals):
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
    try:
        if section := _as_matrix(node, keys, classes):
            yield section
            return
    except InputError as error:
        if error.code not in ("count_not_whole", "matrix_not_counts", "matrix_not_square"):
            raise
        refusals.append(error)
    if isinstance(node, str) and REPORT_HEADER.match(node.lstrip()):
        yield from (replace(each, headings=keys) for each in printed.sections(node))
    elif isinstance(node, dict):
        yield from _in_object(node, keys, classes, refusals)
    elif isinstance(node, list) and node and isinstance(node[0], dict | list) and not _is_grid(node):
        for number, item in enumerate(node, 1):
            yield from _walk(item, (*keys, *_item_keys(item, number, keys)), classes, refusals)


def _as_matrix(node: object, keys: Keys, classes: Keys) -> Section | None:
    """Lists or their text under a matrix's key or beside their classes, or objects keyed by class both ways."""
    key, is_announced = keys[-1] if keys else "", any(map(_MATRIX_KEY.search, keys))
    if isinstance(node, str) and holds_matrix(key, node):
        return _matrix(brackets.cells(node[1:-1]), keys, classes)
    if isinstance(node, dict):
        is_keyed = is_announced or all(map(axes.WORD.search, node))
        matrix = _saved_by_pandas(node) or (_keyed_by_class(node) if is_keyed else None)
        return Section(matrix, keys) if matrix else None
    if not (isinstance(node, list) and node and _is_grid(node)):
        return None
    is_beside_classes = len(classes) == len(node) == len(node[0]) and _CELLS_KEY.fullmatch(key)
    return _matrix(node, keys, classes) if is_announced or is_beside_classes else None


def _saved_by_pandas(node: dict[str, object]) -> Matrix | None:
    """As `orient="split"` writes a frame, if its labels say which way it runs."""
    index, columns, rows = node.get("index"), node.get("columns"), node.get("data")
    if not (isinstance(index, list) and isinstance(columns, list) and isinstance(rows, list) and _is_grid(rows)):
        return None
    if len(index) != len(rows) or len(rows) > 2 * len(columns) or any(len(row) != len(columns) for row in rows):
        return None
    grid = [["", *columns], *([name, *row] for name, row in zip(index, rows, strict=True))]
    matrix = matrices.labelled([list(map(str, row)) for row in grid])
    return matrix if matrix and matrix.rows_are else None


def _keyed_by_class(node: dict[str, object]) -> Matrix | None:
    """The outer keys are taken as rows. A pair that never occurred may be left out."""
    rows = {name: row for name, row in node.items() if isinstance(row, dict)}
    if not 1 < len(rows) == len(node) <= MAX_CLASSES:
        return None
    if not all(isinstance(cell, str) for row in rows.values() for cell in row.values()):
        return None
    across = list(dict.fromkeys(name for row in rows.values() for name in row))
    if len(across) > 2 * len(rows):
        return None
    body = [[name, *(row.get(each, "0") for each in across)] for name, row in rows.items()]
    return matrices.labelled([["", *across], *body])


def _is_only_squares(parsed: object) -> bool:
    """An object that holds squares of one size and nothing else names a matrix with each key."""
    if not isinstance(parsed, dict) or not all(isinstance(each, list) and _is_grid(each) for each in parsed.values()):
        return False
    return len({len(side) for grid in parsed.values() for side in (grid, *grid)}) == 1


def _in_object(node: dict[str, object], keys: Keys, classes: Keys, refusals: list[InputError]) -> Iterator[Section]:
    if report := reports.from_mapping(node, keys[-1] if keys else ""):
        yield Section(report, keys)
    texts = {name: value for name, value in node.items() if isinstance(value, str)}
    if not any(map(_PER_CLASS_KEY.search, keys)):
        yield from _named_counts(texts, keys)
    said = (axes.rows_by_caption(f"{name} {value}") for name, value in texts.items())
    rows_are, classes = next(filter(None, said), None), _listed_classes(node) or classes
    legend = count_names.legend_in(text for text in texts.values() if "[" in text)
    for name, value in node.items():
        for section in _walk(value, (*keys, name), classes, refusals):
            yield _as_stated(section, rows_are, legend)


def _named_counts(texts: dict[str, str], keys: Keys) -> Iterator[Section]:
    for shared, fields in count_names.sets_in(list(texts)).items():
        if matrix := count_names.matrix_of({key: texts[field] for key, field in fields.items()}):
            yield Section(matrix, (*keys, shared), has_axes=False)


def _listed_classes(node: dict[str, object]) -> Keys:
    lists = (value for name, value in node.items() if isinstance(value, list) and _CLASSES_KEY.fullmatch(name))
    return next((tuple(map(str, each)) for each in lists if _are_names(each)), ())


def _as_stated(section: Section, rows_are: str | None, legend: Sequence[str]) -> Section:
    """What an object says of its matrices outweighs the convention."""
    if not (section.convention and isinstance(section.content, Matrix)):
        return section
    if matrix := count_names.by_legend(section.content.counts, legend):
        return Section(matrix, section.headings, has_axes=False)
    return Section(replace(section.content, rows_are=rows_are), section.headings) if rows_are else section


def _item_keys(item: object, number: int, keys: Keys) -> Keys:
    """An item of a list is known by its own name or fold. Failing that, a list of folds is numbered."""
    fields = [(name, value) for name, value in item.items() if isinstance(value, str)] if isinstance(item, dict) else []
    own = [value for name, value in fields if _NAMING_KEY.fullmatch(name)]
    own += [f"{name} {value}" for name, value in fields if _NUMBERING_KEY.fullmatch(name)]
    return tuple(own) or (f"fold {number}" if keys and "fold" in keys[-1].lower() else "",)


def _matrix(grid: Sequence[Sequence[object]], keys: Keys, classes: Keys) -> Section:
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
