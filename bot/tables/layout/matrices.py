"""A sheet that holds a matrix already counted, with or without class names, axis names and totals."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from bot.errors import InputError, Question
from bot.limits import MAX_COUNT
from bot.reading import Reading
from bot.tables import labels, names
from bot.tables.formats.sheets import Row

MOST_HEADER_ROWS = 4
MOST_LABEL_COLUMNS = 3
_AXIS_WORD = re.compile(rf"(?i)(?<![^\W_])(?:{'|'.join(sorted(names.ACTUAL | names.PREDICTED))})(?![^\W\d_])")
_TOTAL = re.compile(r"(?i)_*(?:(?:grand|row|col\w*) )?(?:totals?|sum|jumlah)(?: \w+)?_*")
_NONE = ("", "-", "–", ".")


@dataclass(frozen=True)
class Found:
    row_labels: list[str]
    column_labels: list[str]
    cells: list[list[str]]
    row_axis: str | None  # "actual" or "predicted", where the sheet says which


def read(top: list[Row], rows_are: str | None, reading: Reading) -> list[tuple[str, str, int]] | None:
    """Each cell as (actual, predicted, rows), or None if this is no matrix."""
    grid = _trimmed(top)
    found = _four_counts(grid) or _labelled(grid) or _unlabelled(grid)
    if found is None:
        return None
    counts = [[_count(cell) for cell in row] for row in found.cells]
    axis = rows_are or found.row_axis
    if axis is None:
        raise Question("which_axis", option="rows", choices=["actual", "predicted"])
    reading.note(f"matrix_{axis}_rows")
    reading.alternatives["rows"] = ["actual", "predicted"]
    cells = [
        (down, across, count) if axis == "actual" else (across, down, count)
        for down, row in zip(found.row_labels, counts, strict=True)
        for across, count in zip(found.column_labels, row, strict=True)
        if count
    ]
    if not cells:
        raise InputError("all_zero")
    return cells


def _trimmed(top: list[Row]) -> list[Row]:
    rows = [row for row in top if any(cell.strip("-+=:|`") for cell in row)]
    if rows and rows[0][0].startswith("[["):  # as NumPy prints it
        rows = [[bare for cell in row if (bare := cell.strip("[], "))] for row in rows]
    width = max(map(len, rows), default=0)
    # A header one cell short has left out the corner.
    rows = [
        ["", *row] if i == 0 and len(row) == width - 1 > 1 else [*row] + [""] * (width - len(row))
        for i, row in enumerate(rows)
    ]
    used = [i for i in range(width) if any(row[i] for row in rows)]
    return [[row[i] for i in used] for row in rows]


def _four_counts(grid: list[Row]) -> Found | None:
    """TP, FP, FN and TN by name, along a row or down a column."""
    for lines in (grid, list(zip(*grid, strict=True))):
        named = dict(zip(map(_initials, lines[0]), lines[1], strict=True)) if lines[1:] else {}
        if {"tp", "fp", "fn", "tn"} <= named.keys() and _are_counts([[named[key] for key in ("tp", "fp", "fn", "tn")]]):
            if len(lines) > 2:
                raise InputError("several_matrices")
            return Found(["1", "0"], ["1", "0"], [[named["tp"], named["fn"]], [named["fp"], named["tn"]]], "actual")
    return None


def _initials(cell: str) -> str:
    found = re.match(r"(?i)(t)(?:rue)?[ _-]?([pn])(?:os|eg|s?$)|(f)(?:alse)?[ _-]?([pn])(?:os|eg|s?$)", cell)
    return "".join(found.groups("")).lower() if found else cell


def _labelled(grid: list[Row]) -> Found | None:
    """Class names down one column, and the same names along one row."""
    for at, header in enumerate(grid[:MOST_HEADER_ROWS]):
        for side in range(min(MOST_LABEL_COLUMNS, len(header) - 1)):
            # Below the first line, a row that starts with a value is data.
            could_be_header = at == 0 or all(not cell or _AXIS_WORD.search(cell) for cell in header[: side + 1])
            if could_be_header and (found := _with_corner_at(grid, at, side)):
                return found
    return None


def _with_corner_at(grid: list[Row], at: int, side: int) -> Found | None:
    header = grid[at]
    across = [i for i in range(side + 1, len(header)) if header[i] and not _TOTAL.fullmatch(header[i])]
    if len(with_axis := [i for i in across if _AXIS_WORD.search(header[i])]) > 1:
        across = with_axis
    rows = [
        row for row in grid[at + 1 :] if row[side] and any(row[i] for i in across) and not _TOTAL.fullmatch(row[side])
    ]
    rows, across = _without_margins(rows, across, header, side)
    if len(rows) < 2 or not across:
        return None
    cells = [[row[i] for i in across] for row in rows]
    down_axis, down = _split_axis([row[side] for row in rows])
    across_axis, along = _split_axis([header[i] for i in across])
    down_keys, along_keys = set(map(labels.key, down)), set(map(labels.key, along))
    if "" in down_keys | along_keys or len(along_keys) < len(along) or labels.key(header[side]) in down_keys:
        return None
    if len(down_keys) < len(down):
        if along_keys <= down_keys and len(down_keys - along_keys) <= 1 < len(across) and _are_counts(cells):
            raise InputError("several_matrices")
        return None
    if not (down_axis and across_axis and down_axis != across_axis):
        # A class that was never predicted may have no column, but most classes stand on both sides.
        alike = len(across) > 1 and len(down_keys ^ along_keys) <= len(down_keys & along_keys)
        # Under a name in the corner, fractions are each class's chance, beside a truth column.
        is_table = (header[side] or down_keys != along_keys) and not _exceeds_one(cells)
        if not alike or is_table or not all(_is_number(cell) or cell in _NONE for row in cells for cell in row):
            return None
    first = grid.index(rows[0])
    beside = [cell for row in grid[max(at - 1, 0) : first] for cell in row[: side + 1]] + list(rows[0][:side])
    corner = next((cell for cell in reversed(beside) if cell), "")
    above = [cell for row in grid[max(at - 1, 0) : at] for cell in row[side + 1 :] if cell] or [
        cell for row in grid[max(at - 1, 0) : at] for cell in row if cell != corner
    ]
    axis = down_axis or _opposite(across_axis) or _corner_axis(corner, above, own_row=first - 1 > at)
    return Found(down, along, [["0" if cell in _NONE else cell for cell in row] for row in cells], axis)


def _without_margins(rows: list[Row], across: list[int], header: Row, side: int) -> tuple[list[Row], list[int]]:
    """Sums and rates are known by their values, whatever they are called."""

    def class_of(cell: str) -> str:
        return labels.key(_without_axis(cell) or cell)

    down, along = {class_of(row[side]) for row in rows}, {class_of(header[i]) for i in across}
    shared = [i for i in across if class_of(header[i]) in down]
    if len(shared) > 1:
        rows = [
            row for row in rows if class_of(row[side]) in along or all(labels.whole(row[i]) is not None for i in shared)
        ]
        across = [i for i in across if i in shared or all(labels.whole(row[i]) is not None for row in rows)]
    if len(rows) > 2 and _ends_in_sum([[row[i] for row in rows] for i in across]):
        rows = rows[:-1]
    is_a_class = across and class_of(header[across[-1]]) in {class_of(row[side]) for row in rows}
    if len(across) > 2 and not is_a_class and _ends_in_sum([[row[i] for i in across] for row in rows]):
        across = across[:-1]
    return rows, across


def _unlabelled(grid: list[Row]) -> Found | None:
    """A bare square of numbers, perhaps with class names along one side only."""
    if len(grid) < 2 or len(grid[0]) < 2:
        return None
    axis: str | None = None
    cells = [list(row) for row in grid]
    classes: list[str] | None = None
    if len(grid) == len(grid[0]) + 1:
        across_axis, classes = _split_axis(cells.pop(0))
        axis = _opposite(across_axis)
        if any(
            names.hint(name).role is not names.Role.OTHER for name in classes if not name.lower().startswith("class")
        ):
            return None
    elif len(grid) + 1 == len(grid[0]):
        axis, classes = _split_axis([row.pop(0) for row in cells])
    elif len(grid) != len(grid[0]):
        return None
    if not _are_counts(cells):
        return None
    if len(cells) > 2 and _ends_in_sum([*cells, *zip(*cells, strict=True)]):
        cells = [row[:-1] for row in cells[:-1]]
    classes = (classes or [str(i) for i in range(len(cells))])[: len(cells)]
    return Found(classes, classes, cells, axis) if len(set(filter(None, classes))) == len(cells) else None


def _ends_in_sum(lines: Iterable[Row]) -> bool:
    counts = ([labels.whole(cell) for cell in line] for line in lines)
    return all(sum(count or 0 for count in line[:-1]) == line[-1] for line in counts)


def _split_axis(cells: Row) -> tuple[str | None, list[str]]:
    """`Actual cat`, `Actual dog` to the axis and the class names."""
    words = [_AXIS_WORD.search(cell) for cell in cells]
    if not all(words) or len({word[0].lower() for word in words if word}) > 1:
        return None, list(cells)
    return _axis_of(cells[0]), list(map(_without_axis, cells))


def _without_axis(cell: str) -> str:
    return _AXIS_WORD.sub("", cell, count=1).strip(" _:=()." if " -" in cell else " _:=().-")


def _axis_of(text: str) -> str | None:
    word = _AXIS_WORD.search(text)
    return word and ("actual" if word[0].lower() in names.ACTUAL else "predicted")


def _corner_axis(corner: str, above: list[str], *, own_row: bool) -> str | None:
    for part in re.split(r"[/\\]|(?<=[↓→)])\s", corner):
        if (axis := _axis_of(part)) and (marker := re.search(r"(?i)(↓|\brows?\b|baris)|→|\bcol|kolom", part)):
            return axis if marker[1] else _opposite(axis)
    down = None if corner.endswith(":") else _axis_of(corner)
    across = next((_axis_of(cell) for cell in above if _axis_of(cell) and len(labels.words(cell)) <= 2), None)
    # People also write a lone "Predicted" in the corner for the columns, so that needs a second sign.
    if down == "predicted" and not (own_row or across == "actual" or len(_AXIS_WORD.findall(corner)) > 1):
        return None
    return down or _opposite(across)


def _opposite(axis: str | None) -> str | None:
    return axis and ("actual" if axis == "predicted" else "predicted")


def _is_number(cell: str) -> bool:
    return labels.whole(cell) is not None or labels.is_number(labels.key(cell.removesuffix("%")))


def _are_counts(cells: list[list[str]]) -> bool:
    """Whole numbers, and not just the zeros and ones of labels."""
    return all(labels.whole(cell) is not None for row in cells for cell in row) and _exceeds_one(cells)


def _exceeds_one(cells: list[list[str]]) -> bool:
    return any((labels.whole(cell) or 0) > 1 for row in cells for cell in row)


def _count(cell: str) -> int:
    count = labels.whole(cell)
    if count is None:
        raise InputError("matrix_not_counts", value=cell)
    if count > MAX_COUNT:
        raise InputError("count_too_large", most=MAX_COUNT)
    return count
