"""A grid of cells that holds a matrix already counted, with or without class names, axis names and totals."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

from bot.errors import InputError
from bot.limits import MAX_CLASSES
from bot.request.whole_numbers import matrix_counts, whole, wholes
from bot.tables.formats.sheets import Row
from bot.tables.layout import axes
from bot.tables.values import labels
from metrics.records import Struct, replace

MOST_HEADER_ROWS = 4
MOST_LABEL_COLUMNS = 3
TOTAL = re.compile(r"(?i)_*(?:(?:grand|row|col\w*) )?(?:totals?|sum|jumlah)(?: \w+)?_*")
SAYS_MATRIX = re.compile(r"confusion|\bmatri(?:x|ks|z|ce)\b|conf[ _]?mat|\bcm\b", re.IGNORECASE)
GLOSS = re.compile(r"\((?:[TF][PN]| ?[\d.]{1,9} ?%)\)")  # after a count: its name or its share
_ZERO = frozenset(("", "-", "–", "."))


class Matrix(Struct, frozen=True):
    down: Sequence[str]  # the class of each row
    across: Sequence[str]  # the class of each column
    counts: Sequence[Sequence[int]]
    rows_are: str | None = None  # "actual" or "predicted", where known
    is_named: bool = True  # False where the classes are only numbered by their place

    @classmethod
    def numbered(cls, counts: Sequence[Sequence[int]], rows_are: str | None) -> "Matrix":
        classes = [str(i) for i in range(len(counts))]
        return cls(classes, classes, counts, rows_are, is_named=False)

    @property
    def is_symmetric(self) -> bool:
        turned = list(zip(*self.counts, strict=True))
        return list(self.down) == list(self.across) and list(map(tuple, self.counts)) == turned

    def named(self, classes: Sequence[str]) -> "Matrix":
        return replace(self, down=classes, across=classes, is_named=True)


class _Outline(Struct, frozen=True):
    """Where a labelled matrix may lie in a grid."""

    header: Row
    side: int  # the column of class names
    rows: list[Row]
    columns: list[int]

    @property
    def down(self) -> list[str]:
        return [row[self.side] for row in self.rows]

    @property
    def across(self) -> list[str]:
        return [self.header[i] for i in self.columns]

    @property
    def cells(self) -> list[list[str]]:
        return [[row[i] for i in self.columns] for row in self.rows]


def find(rows: list[Row]) -> Matrix | None:
    grid = trimmed([list(map(_without_gloss, row)) if ")" in "".join(row) else row for row in rows])
    return labelled(grid) or _unlabelled(grid)


def stacked(rows: list[Row]) -> dict[str, Matrix]:
    """Matrices one under another, by their titles or the names in a first column. Empty unless all are read."""
    grid = trimmed(rows)
    if not grid or len(grid[0]) < 3:
        return {}
    parts = _under_titles(grid) or _by_first_column(grid)
    found = {name: matrix for name, part in parts.items() if (matrix := labelled(part))}
    return found if len(found) == len(parts) > 1 else {}


def _under_titles(grid: list[Row]) -> dict[str, list[Row]]:
    starts = [at for at, row in enumerate(grid) if row[0] and not any(row[1:])]
    parts = {grid[start][0]: grid[start + 1 : end] for start, end in pairwise([*starts, len(grid)])}
    return parts if starts[:1] == [0] and len(parts) == len(starts) else {}


def _by_first_column(grid: list[Row]) -> dict[str, list[Row]]:
    parts: dict[str, list[Row]] = {}
    for name, *rest in grid[1:]:
        parts.setdefault(name, [grid[0][1:]]).append(rest)
    return parts if all(len({row[0] for row in part[1:]}) == len(part) - 1 for part in parts.values()) else {}


def refuse_if_too_large(top: list[Row]) -> None:
    """The first rows are enough to know a matrix with too many classes: they are named as its first columns are."""
    if len(top) < 3 or min(len(top[0]), len(top[1])) <= MAX_CLASSES + 1:
        return
    down = [_class_of(row[0]) for row in top[1:] if row]
    along = [_class_of(cell) for cell in top[0][1:] if not TOTAL.fullmatch(cell)]
    if len(along) > MAX_CLASSES + 1 and down[:MAX_CLASSES] == along[: min(len(down), MAX_CLASSES)]:
        raise InputError("matrix_too_large", most=MAX_CLASSES)


def trimmed(top: list[Row]) -> list[Row]:
    """A rectangle, without ruled lines or empty rows and columns."""
    rows = [row for row in top if any(cell.strip("-+=:|`") for cell in row)]
    width = max(map(len, rows), default=0)
    if rows and len(rows[0]) == width - 1 > 1:  # a header one cell short has left out the corner
        rows[0] = ["", *rows[0]]
    rows = [[*row, *[""] * (width - len(row))] for row in rows]
    used = [i for i in range(width) if any(row[i] for row in rows)]
    return rows if len(used) == width else [[row[i] for i in used] for row in rows]


def labelled(grid: list[Row]) -> Matrix | None:
    """Tries each cell near the top left as the corner between the two runs of class names."""
    for at, header in enumerate(grid[:MOST_HEADER_ROWS]):
        for side in range(min(MOST_LABEL_COLUMNS, len(header) - 1)):
            if at and not _could_be_header(grid, at, side):
                continue
            outline = _without_sums(_without_rates(_outline(grid, at, side)))
            if _is_matrix(outline):
                (down_axis, down), (across_axis, across) = axes.split(outline.down), axes.split(outline.across)
                rows_are = down_axis or axes.opposite(across_axis) or _axis_by_titles(grid, at, outline)
                return Matrix(down, across, _counts(outline.cells, len(set(down))), rows_are)
    return None


def _could_be_header(grid: list[Row], at: int, side: int) -> bool:
    """Below a full line, a row that starts with anything but an axis's name is data."""
    is_under_titles = all(sum(map(bool, row)) == 1 for row in grid[:at])
    return is_under_titles or all(not cell or axes.WORD.search(cell) for cell in grid[at][: side + 1])


def _outline(grid: list[Row], at: int, side: int) -> _Outline:
    """The named rows and columns, but for totals. Where some columns name their axis, the others are remarks."""
    header = grid[at]
    columns = [i for i in range(side + 1, len(header)) if header[i] and not TOTAL.fullmatch(header[i])]
    if len(with_axis := [i for i in columns if axes.WORD.search(header[i])]) > 1:
        columns = with_axis
    named = (row for row in grid[at + 1 :] if row[side] and not TOTAL.fullmatch(row[side]))
    return _Outline(header, side, [row for row in named if any(row[i] for i in columns)], columns)


def _without_rates(outline: _Outline) -> _Outline:
    """A row or column that has no namesake on the other side stays only if it holds counts."""
    down, across = set(map(_class_of, outline.down)), set(map(_class_of, outline.across))
    shared = {i for i in outline.columns if _class_of(outline.header[i]) in down}
    if len(shared) < 2:
        return outline
    rows = [row for row in outline.rows if _class_of(row[outline.side]) in across or _whole(row[i] for i in shared)]
    columns = [i for i in outline.columns if i in shared or _whole(row[i] for row in rows)]
    return replace(outline, rows=rows, columns=columns)


def _without_sums(outline: _Outline) -> _Outline:
    """A last row or column that adds up the others is a total, whatever its name. A class must add up both ways."""
    rows, columns = outline.rows, outline.columns
    if not rows or not columns:
        return outline
    row_is_sum = len(rows) > 2 and _end_in_sums([row[i] for row in rows] for i in columns)
    column_is_sum = len(columns) > 2 and _end_in_sums([row[i] for i in columns] for row in rows)
    if _class_of(outline.down[-1]) == _class_of(outline.across[-1]) and row_is_sum != column_is_sum:
        return outline
    return replace(outline, rows=rows[:-1] if row_is_sum else rows, columns=columns[:-1] if column_is_sum else columns)


def _is_matrix(outline: _Outline) -> bool:
    """Each class stands once on a side, and either both sides name their axis or they name much the same classes."""
    if len(outline.rows) < 2 or not outline.columns:
        return False
    (down_axis, down), (across_axis, across) = axes.split(outline.down), axes.split(outline.across)
    down_keys, across_keys = set(map(labels.key, down)), set(map(labels.key, across))
    corner = outline.header[outline.side]
    if "" in down_keys | across_keys or len(across_keys) < len(across) or labels.key(corner) in down_keys:
        return False
    if len(down_keys) < len(down):
        _refuse_stacked(outline, down_keys, across_keys)
        return False
    if down_axis and across_axis and down_axis != across_axis:
        return len(across) > 1 or across_keys <= down_keys  # a lone unknown column is a title
    # A class that was never predicted may have no column.
    if len(across) < 2 or len(down_keys ^ across_keys) > len(down_keys & across_keys):
        return False
    _check_size(len(down_keys))
    return _holds_cases(outline.cells, could_be_predictions=bool(corner) or down_keys != across_keys)


def _refuse_stacked(outline: _Outline, down: set[str], across: set[str]) -> None:
    """Counts whose classes, with at most one more, recur down the side are several matrices."""
    if across <= down and len(down - across) <= 1 < len(across) and _are_counts(outline.cells):
        raise InputError("several_matrices")


def _holds_cases(cells: Sequence[Row], *, could_be_predictions: bool) -> bool:
    """Beside a named column of labels, fractions are each class's chance in a table of predictions."""
    values = _distinct(cells) - _ZERO
    if not all(map(_is_number, values)):  # among counts, one bad cell is refused by name and does not hide the matrix
        return sum(not _is_number(cell) for cell in chain(*cells) if cell not in _ZERO) == 1 and _exceeds_one(values)
    return not could_be_predictions or _exceeds_one(values)


def _axis_by_titles(grid: list[Row], at: int, outline: _Outline) -> str | None:
    """What the rows are, from the words in and around the corner."""
    side, first = outline.side, grid.index(outline.rows[0])
    corner = _last(outline.header[: side + 1])
    above = grid[at - 1] if at else ()
    own_title = _last(chain(*(row[: side + 1] for row in grid[at + 1 : first]), *(r[:side] for r in outline.rows)))
    captions = [corner, *filter(None, above)]
    if stated := next(filter(None, map(axes.rows_by_caption, captions)), None) or axes.rows_by_lines(captions):
        return stated
    title = next((cell for cell in reversed(above) if axes.is_title(cell)), "")
    if own_title:  # the rows have a title of their own, so the corner's is for the columns, as pandas prints it
        return axes.rows_by_titles(own_title, title or corner)
    if title and above.index(title) <= side and not corner:  # the corner is merged with the cell above it
        return axes.rows_by_corner(title, _last(above[side + 1 :]))
    return axes.rows_by_corner(corner or _last(above[: side + 1]), title)


def _unlabelled(grid: list[Row]) -> Matrix | None:
    """A square of counts, perhaps with class names along one side only."""
    if len(grid) < 2 or len(grid[0]) < 2 or abs(len(grid) - len(grid[0])) > 1:
        return None
    rows_are, classes, cells = None, None, grid
    if len(grid) > len(grid[0]):
        across_axis, classes = axes.split(grid[0])
        rows_are, cells = axes.opposite(across_axis), grid[1:]
        if any(map(axes.is_column_name, classes)):
            return None
    elif len(grid) < len(grid[0]):
        rows_are, classes = axes.split([row[0] for row in grid])
        cells = [row[1:] for row in grid]
    if not _are_counts(cells) or (classes and len(set(filter(None, classes))) < len(classes)):
        return None
    if len(cells) > 2 and _end_in_sums(cells) and _end_in_sums(zip(*cells, strict=True)):
        cells = [row[:-1] for row in cells[:-1]]
    matrix = Matrix.numbered(_counts(cells, len(cells)), rows_are)
    return matrix.named(classes[: len(cells)]) if classes else matrix


def _counts(cells: Sequence[Row], classes: int) -> list[list[int]]:
    _check_size(classes)
    try:
        count = matrix_counts([cell for cell in dict.fromkeys(chain(*cells)) if cell not in _ZERO])
    except InputError as error:
        if error.code in ("count_not_whole", "negative_count"):
            raise InputError("matrix_not_counts", **error.values) from None
        raise
    count |= dict.fromkeys(_ZERO, 0)
    return [list(map(count.__getitem__, row)) for row in cells]


def _check_size(classes: int) -> None:
    if classes > MAX_CLASSES:
        raise InputError("matrix_too_large", most=MAX_CLASSES)


def _without_gloss(cell: str) -> str:
    count = GLOSS.sub("", cell).strip()
    return count if count.isdecimal() else cell


def _class_of(label: str) -> str:
    return labels.key(axes.without_word(label[: axes.LONGEST_CAPTION]) or label)


def _last(cells: Iterable[str]) -> str:
    return next(filter(None, reversed(list(cells))), "")


def _distinct(cells: Sequence[Row]) -> set[str]:
    return set(chain.from_iterable(cells))


def _end_in_sums(lines: Iterable[Row]) -> bool:
    return all(sum(whole(cell) or 0 for cell in line[:-1]) == whole(line[-1]) for line in lines)


def _whole(cells: Iterable[str]) -> bool:
    return all(whole(cell) is not None for cell in cells)


def _is_number(cell: str) -> bool:
    return whole(cell) is not None or labels.is_number(labels.key(cell.removesuffix("%")))


def _are_counts(cells: Sequence[Row]) -> bool:
    """Whole numbers, and not just the zeros and ones of labels."""
    values = _distinct(cells)
    return _whole(values) and _exceeds_one(values)


def _exceeds_one(values: set[str]) -> bool:
    return any((count or 0) > 1 for count in wholes(values).values())
