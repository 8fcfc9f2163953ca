"""Matrices lined up with spaces, tabs or bars, as R, pandas, Weka and people print them."""

import re
from collections.abc import Iterator, Sequence

from bot.errors import InputError
from bot.limits import MAX_CLASSES
from bot.request.tools import tool_in
from bot.tables.formats.sheets import Row
from bot.tables.layout import axes
from bot.tables.layout import matrices as grids
from bot.tables.layout.matrices import GLOSS, SAYS_MATRIX, Matrix
from bot.tables.layout.printouts.found import Found
from bot.tables.layout.printouts.lines import is_rule
from bot.tables.layout.sections import by_habit, check_number
from metrics.records import Struct, replace

LINES_ABOVE = 5
MOST_RUNS_TRIED = 300
MOST_CLASSES_WITHOUT_A_COLUMN = 30
MOST_WORDS_IN_A_CLASS = 6
_FIGURE = re.compile(r"-?\d[\d.,]*+(?:e[-+]\d+)?%?|\.\.\.")
_SPACING = str.maketrans("|[]", "   ")
_WEKA_ROW = re.compile(r"([\d\s.]++)\|\s++[a-z]{1,3} = (.+)")
_MARGINS_OF_TWO_WORDS = ("Row Total", "class precision")


class _Run(Struct, frozen=True):
    """Lines that follow each other and end in figures. A header of numbered classes may be the first of them."""

    start: int
    end: int
    rows: list[Row]  # a label, which may be empty, and then the figures
    above: list[int]  # the nearest lines of text over them, the nearest last


class _Grid(Struct, frozen=True):
    start: int
    end: int
    head: list[Row]  # the header, and any line for the rows' title under it
    body: list[Row]
    title: str  # the line over the header


def matrices(lines: list[str], refusals: list[InputError]) -> list[Found]:
    runs = [run for run in _runs(lines) if _could_be_matrix(run)]
    if len(runs) > MOST_RUNS_TRIED:  # a long log, in which only what is called a matrix is worth trying
        runs = [run for run in runs if any(SAYS_MATRIX.search(lines[i]) for i in run.above)]
        check_number(runs)
    found: list[Found] = []
    at = 0
    while at < len(runs):
        run, context = runs[at], "".join(f"{lines[i]}\n" for i in [*runs[at].above, runs[at].start])
        try:
            one, used = _read(lines, runs, at, context)
        except InputError as error:
            one, used = None, 1
            if SAYS_MATRIX.search(context) or axes.WORD.search(context) or run.end - run.start + 1 >= len(lines):
                refusals.append(error)
        found += [one] if one else []
        check_number(found)
        at += used
    return found


def _could_be_matrix(run: _Run) -> bool:
    """A run far longer than it is wide is a table, unless no class repeats, as in one part of a wide matrix."""
    if len(run.rows) <= len(run.rows[-1]) + MOST_CLASSES_WITHOUT_A_COLUMN:
        return True
    classes = {row[0] or row[1] for row in run.rows[1:]}
    return len(classes) == len(run.rows) - 1 <= MAX_CLASSES


def _read(lines: list[str], runs: list[_Run], at: int, context: str) -> tuple[Found | None, int]:
    """The matrix that starts with this run, if any, and how many runs it takes up."""
    run = runs[at]
    if _WEKA_ROW.fullmatch(lines[run.start]):
        matrix = grids.find(run.rows)
        start = run.above[-1] if run.above else run.start
        return (_found(start, run.end, matrix, context) if matrix else None), 1
    for grid in _grids(lines, run):
        grid, used = _with_wrapped_columns(grid, lines, runs, at)
        if "..." in grid.head[0] and SAYS_MATRIX.search(context):
            raise InputError("matrix_cut_short")
        if matrix := grids.labelled(
            [[*[""] * (len(grid.head[0]) - 1), grid.title.strip(" \t|()")], *grid.head, *grid.body]
        ):
            _refuse_unread_row(matrix, lines, grid)
            return _found(_first_line(grid, lines), grid.end, _with_r_titles(matrix, grid), context), used
    # Nothing but its heading shows that a bare square is a matrix.
    is_announced = run.above and any(SAYS_MATRIX.search(lines[i]) for i in run.above[-2:])
    matrix = grids.find(run.rows) if is_announced and not _has_loose_header(lines, run) else None
    return (_found(run.start, run.end, matrix, context) if matrix else None), 1


def _refuse_unread_row(matrix: Matrix, lines: list[str], grid: _Grid) -> None:
    """A class may lack a row, but not while a line beside the rows starts with its name."""
    nearby = [f"{axes.without_word(line.strip(' |')[:200])} " for line in lines[grid.start + 1 : grid.end + 2]]
    for name in sorted(set(matrix.across) - set(matrix.down)):
        if any(line.startswith((f"{name} ", f"{name}\t", f"{name}:")) for line in nearby):
            raise InputError("matrix_row_unread", name=name)


def _found(start: int, end: int, matrix: Matrix, context: str) -> Found:
    """The matrix's own words say what its rows are, or else a caption, or else the habit of its tool."""
    above = context.split("\n")
    stated = next(filter(None, map(axes.rows_by_caption, above)), None) or axes.rows_by_lines(above)
    return Found(start, end, by_habit(replace(matrix, rows_are=matrix.rows_are or stated), tool_in(context)))


def _runs(lines: list[str]) -> Iterator[_Run]:
    """A line with one figure, such as `Fold 2`, never joins a run of lines with more."""
    places, rows, above = list[int](), list[Row](), list[int]()
    for at, line in enumerate([*lines, ""]):
        if is_rule(line) or (rows and _holds_only_rates(line)):
            continue
        row = _row(line)
        if rows and (not row or (len(row) == 2) != (len(rows[-1]) == 2)):
            if len(rows) > 1:
                yield _Run(places[0], places[-1] + 1, _with_numbered_labels(rows), above[-LINES_ABOVE:])
                above = []
            else:
                above += places
            places, rows = [], []
        if row:
            places.append(at)
            rows.append(row)
        elif line:
            above.append(at)


def _row(line: str) -> Row | None:
    """A line that ends in figures, at least one of them beside a label or another figure."""
    if not line or not (line[-1] in "0123456789|]%)." or "|" in line):
        return None
    if weka := _WEKA_ROW.fullmatch(line):
        return [weka[2], *weka[1].split()]
    words = GLOSS.sub("", line).translate(_SPACING).replace("**", "").replace(", ", " ").split()
    first = len(words)
    while first and (words[first - 1].isdecimal() or _FIGURE.fullmatch(words[first - 1])):
        first -= 1
    is_measurement = len(words) - first == 1 and not words[-1].isdecimal()
    if first == len(words) or len(words) < 2 or first > MOST_WORDS_IN_A_CLASS or is_measurement:
        return None
    return [" ".join(words[:first]).strip(':"'), *words[first:]]


def _holds_only_rates(line: str) -> bool:
    """CrossTable puts several lines of shares under each line of counts, with nothing in the first cell."""
    return (
        line.lstrip().startswith("|") and "." in line and bool(re.fullmatch(r"(?>(?:[\s|]++|-?\d++\.\d++%?)+)", line))
    )


def _with_numbered_labels(rows: list[Row]) -> list[Row]:
    """Where neighbours have the same label, such as `Class`, the first figure is the rest of it."""
    labels = ["", *(row[0] for row in rows), ""]
    return [
        [f"{row[0]} {row[1]}", *row[2:]] if row[0] and row[0] in (labels[at], labels[at + 2]) else row
        for at, row in enumerate(rows)
    ]


def _grids(lines: list[str], run: _Run) -> Iterator[_Grid]:
    """Each way to read a header: the run's own first line, the line over it, or the one over a title for the rows."""
    places = [*run.above, run.start]
    for back in range(1, min(len(places), 3) + 1):
        body = _squared(run.rows[1:] if back == 1 else run.rows)
        if len(body) < 2 or len(body[0]) < 3:
            continue
        at, width = places[-back], len(body[0])
        title = lines[places[-back - 1]] if back < len(places) else ""
        rows_title = [["", lines[places[-2]].strip(" \t|"), *[""] * (width - 2)]] if back == 3 else []
        for names in _headers(lines[at], [row[1] for row in body]):
            if len(names) >= width - 2:
                header = ["", " ".join(names[: 2 - width]), *names[2 - width :]]
                yield _Grid(at, run.end, [header, *rows_title], body, title)


def _squared(rows: Sequence[Row]) -> list[Row]:
    """Rows of a title, a class and the figures. Totals are left out, and any other row of another length spoils it."""
    found: list[Row] = []
    for label, *figures in (row for row in rows if not grids.TOTAL.fullmatch(row[0]) and row[0] != "class recall"):
        found.append(["", label, *figures] if label else ["", *figures])
    titled = [at for at, row in enumerate(found) if axes.WORD.match(row[1]) and row[1].lower() != "true"]
    if len(titled) == 1:  # the rows' title stands beside one of them
        title, *name = found[titled[0]][1].split(maxsplit=1)
        found[titled[0]] = [title, *name, *found[titled[0]][2:]]
    return found if len(set(map(len, found))) == 1 else []


def _headers(line: str, classes: Sequence[str]) -> Iterator[list[str]]:
    """The line's names, split at wide gaps, and then at every space that is not inside a known name."""
    line = line.replace("**", "").removesuffix("\\")
    by_gaps = [name.strip(' "') for name in re.split(r"[|\t]| {2,}+", line) if name.strip()]
    yield by_gaps
    known = {*classes, *map(axes.without_word, classes), *_MARGINS_OF_TWO_WORDS}
    words, names, at = [word.strip('"') for word in line.translate(_SPACING).split()], list[str](), 0
    repeated_axis = len(axes.WORD.findall(line)) > 1
    while at < len(words):
        start = at + 1 if repeated_axis and axes.WORD.fullmatch(words[at].strip(":.")) else at
        lengths = range(MOST_WORDS_IN_A_CLASS, 1, -1)
        end = start + next((n for n in lengths if " ".join(words[start : start + n]) in known), 1)
        names.append(" ".join(words[at:end]))
        at = end
    if names != by_gaps:
        yield names


def _with_wrapped_columns(grid: _Grid, lines: list[str], runs: list[_Run], at: int) -> tuple[_Grid, int]:
    """R and pandas print a wide matrix in parts, each with the same rows under further columns."""
    classes, used = [row[1] for row in grid.body], 1
    wanted = {*classes, "All", "Sum", "class.error"}
    while at + used < len(runs) and not set(classes) <= set(grid.head[0]):
        parts = (
            part
            for part in _grids(lines, runs[at + used])
            if [row[1] for row in part.body] == classes and set(part.head[0][2:]) <= wanted - set(grid.head[0][2:])
        )
        if not (part := next(parts, None)):
            break
        head = [
            [*row, *(part.head[0][2:] if i == 0 else [""] * (len(part.head[0]) - 2))] for i, row in enumerate(grid.head)
        ]
        body: list[Row] = [[*left, *right[2:]] for left, right in zip(grid.body, part.body, strict=True)]
        grid, used = _Grid(grid.start, part.end, list(head), body, grid.title), used + 1
    return grid, used


def _has_r_title(grid: _Grid) -> bool:
    """R sets the name of the columns' variable in from the margin, over the header."""
    return bool(re.fullmatch(r"[ |]++[^\s:]++", grid.title)) and len(grid.head) == 1


def _with_r_titles(matrix: Matrix, grid: _Grid) -> Matrix:
    """Under such a title the corner surely names the rows."""
    if matrix.rows_are or not _has_r_title(grid):
        return matrix
    return replace(matrix, rows_are=axes.rows_by_titles(grid.head[0][1], grid.title))


def _first_line(grid: _Grid, lines: list[str]) -> int:
    """A title over the columns is part of the matrix, and no heading: `y_test` there names no split."""
    is_column_title = _has_r_title(grid) or axes.is_title(grid.title)
    return grid.start - 1 if is_column_title and lines[grid.start - 1] == grid.title else grid.start


def _has_loose_header(lines: list[str], run: _Run) -> bool:
    """Class names that matched nothing stand over the figures, so the first figure of each row may be a class too."""
    return not SAYS_MATRIX.search(lines[run.above[-1]]) and not any(row[0] for row in run.rows)
