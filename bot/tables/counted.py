"""A sheet that holds a matrix already counted, with or without class names, axis names and totals."""

import re
from dataclasses import dataclass

from bot.errors import InputError, Question
from bot.limits import MAX_COUNT
from bot.reading import Reading
from bot.tables import labels, names
from bot.tables.sheets import Row

MOST_HEADER_ROWS = 4
MOST_LABEL_COLUMNS = 3
_AXIS_WORD = re.compile(rf"(?i)(?<![^\W_])(?:{'|'.join(sorted(names.ACTUAL | names.PREDICTED))})(?![^\W\d_])")
# H2O and R's randomForest add columns of error rates. In lower case, "error" may be a class.
_TOTAL = re.compile(r"(?i:_*(?:(?:grand|row|col\w*) )?(?:totals?|all|sum|jumlah)(?: \w+)?_*)|class\.error|Error|Rate")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[,. ]\d{3}){1,5}", re.ASCII)


@dataclass(frozen=True)
class Found:
    row_labels: list[str]
    column_labels: list[str]
    cells: list[list[str]]
    row_axis: str | None  # "actual" or "predicted", where the sheet says which


def read(top: list[Row], rows_are: str | None, reading: Reading) -> list[tuple[str, str, int]] | None:
    """Each cell as (actual, predicted, rows), or None if this is no matrix."""
    grid = _trimmed(top)
    found = _labelled(grid) or _unlabelled(grid)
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
    rows = [row for row in top if any(cell.strip("-+=:|") for cell in row)]
    width = max(map(len, rows), default=0)
    # A header one cell short has left out the corner.
    rows = [
        ["", *row] if i == 0 and len(row) == width - 1 > 1 else [*row] + [""] * (width - len(row))
        for i, row in enumerate(rows)
    ]
    used = [i for i in range(width) if any(row[i] for row in rows)]
    return [[row[i] for i in used] for row in rows]


def _labelled(grid: list[Row]) -> Found | None:
    """Class names down one column, and the same names along one row."""
    for at, header in enumerate(grid[:MOST_HEADER_ROWS]):
        # Only titles and axis names stand above a matrix's header.
        if all(len(set(row) - {""}) < len(set(header) - {""}) for row in grid[:at]):
            for side in range(min(MOST_LABEL_COLUMNS, len(header) - 1)):
                if found := _with_corner_at(grid, at, side):
                    return found
    return None


def _with_corner_at(grid: list[Row], at: int, side: int) -> Found | None:
    header = grid[at]
    across = [i for i in range(side + 1, len(header)) if header[i] and not _is_total(header[i])]
    if len(with_axis := [i for i in across if _AXIS_WORD.search(header[i])]) > 1:
        across = with_axis
    body = [row for row in grid[at + 1 :] if any(row[i] for i in across) and sum(map(bool, row)) > 1]
    rows = [row for row in body if not _is_total(row[side]) and not _is_total(row[0])]
    if len(rows) < 2:
        return None
    cells = [[row[i] for i in across] for row in rows]
    down_axis, down = _split_axis([row[side] for row in rows])
    across_axis, along = _split_axis([header[i] for i in across])
    down_keys, along_keys = set(map(labels.key, down)), set(map(labels.key, along))
    if "" in down_keys | along_keys or len(along_keys) < len(along) or labels.key(header[side]) in down_keys:
        return None
    if len(down_keys) < len(down):
        if down_keys == along_keys and _are_counts(cells):
            raise InputError("several_matrices")
        return None
    if not (down_axis and across_axis and down_axis != across_axis):
        # A class that was never predicted may have no column, but most classes stand on both sides.
        alike = len(across) > 1 and len(down_keys ^ along_keys) <= len(down_keys & along_keys)
        # Under a name in the corner, fractions are each class's chance, beside a truth column.
        is_table = (header[side] or down_keys != along_keys) and not _exceeds_one(cells)
        if not alike or is_table or not all(_is_number(cell) for row in cells for cell in row):
            return None
    first = grid.index(rows[0])
    corner = [cell for cell in (*grid[first - 1][: side + 1], *rows[0][:side]) if cell][-1:]
    above = [cell for row in grid[max(at - 1, 0) : at] for cell in row]
    axis = down_axis or _opposite(across_axis) or _corner_axis(corner, above, own_row=first - 1 > at)
    return Found(down, along, cells, axis)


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
    if len(cells) > 2 and _ends_in_totals(cells):
        cells = [row[:-1] for row in cells[:-1]]
    classes = (classes or [str(i) for i in range(len(cells))])[: len(cells)]
    return Found(classes, classes, cells, axis) if len(set(filter(None, classes))) == len(cells) else None


def _ends_in_totals(cells: list[list[str]]) -> bool:
    counts = [[_count(cell) for cell in row] for row in cells]
    return all(sum(line[:-1]) == line[-1] for line in (*counts, *zip(*counts, strict=True)))


def _split_axis(cells: Row) -> tuple[str | None, list[str]]:
    """`Actual cat`, `Actual dog` to the axis and the class names."""
    words = [_AXIS_WORD.search(cell) for cell in cells]
    if not all(words) or len({word[0].lower() for word in words if word}) > 1:
        return None, list(cells)
    return _axis_of(cells[0]), [
        _AXIS_WORD.sub("", cell, count=1).strip(" _:=()-" if " -" not in cell else " _:=()") for cell in cells
    ]


def _axis_of(text: str) -> str | None:
    word = _AXIS_WORD.search(text)
    return word and ("actual" if word[0].lower() in names.ACTUAL else "predicted")


def _corner_axis(corner: list[str], above: list[str], *, own_row: bool) -> str | None:
    def named(cells: list[str]) -> str | None:
        return next((_axis_of(cell) for cell in cells if _axis_of(cell) and len(labels.words(cell)) <= 2), None)

    down, across = _axis_of(corner[0]) if corner else None, named(above)
    # People also write a lone "Predicted" in the corner for the columns, so that needs a second sign.
    if down == "predicted" and not (own_row or across == "actual" or len(_AXIS_WORD.findall(corner[0])) > 1):
        return None
    return down or _opposite(across)


def _opposite(axis: str | None) -> str | None:
    return axis and ("actual" if axis == "predicted" else "predicted")


def _is_total(cell: str) -> bool:
    return _TOTAL.fullmatch(cell) is not None


def _whole(cell: str) -> int | None:
    """Also as NumPy saves a count, 4.000000e+00, and as a spreadsheet shows one, 1,200."""
    text = labels.bare(cell)
    digits = re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else "" if text.isalpha() else labels.key(text)
    return int(digits) if labels.is_number(digits) and digits.isdecimal() else None


def _is_number(cell: str) -> bool:
    return _whole(cell) is not None or labels.is_number(labels.key(cell.removesuffix("%")))


def _are_counts(cells: list[list[str]]) -> bool:
    """Whole numbers, and not just the zeros and ones of labels."""
    return all(_whole(cell) is not None for row in cells for cell in row) and _exceeds_one(cells)


def _exceeds_one(cells: list[list[str]]) -> bool:
    return any((_whole(cell) or 0) > 1 for row in cells for cell in row)


def _count(cell: str) -> int:
    count = _whole(cell)
    if count is None:
        raise InputError("matrix_not_counts", value=cell)
    if count > MAX_COUNT:
        raise InputError("count_too_large", most=MAX_COUNT)
    return count
