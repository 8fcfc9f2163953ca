"""Which of a sheet's first rows is the header, if any is."""

from collections import Counter
from functools import cache
from itertools import islice

from bot.errors import InputError
from bot.reading import Note
from bot.tables.columns import names
from bot.tables.columns.names import Role
from bot.tables.formats.sheets import LONGEST_SAMPLED, TOP_ROWS, Row
from bot.tables.layout.margins import is_rule
from bot.tables.values import labels
from metrics.records import Struct

LONGEST_PREAMBLE = 40
NOTES_ABOVE_A_CLEAR_HEADER = 5
LONGEST_NAME = 5  # words
_ID_NAMES = ("id", "no", "inst", "index", "row")
_TRUTHS, _GUESSES = {Role.ACTUAL, Role.LABEL}, {Role.PREDICTED, Role.SCORE}


class Header(Struct, frozen=True):
    names: list[str]  # none, if the table has no header
    skip: int  # the rows before the data
    width: int
    notes: tuple[Note, ...] = ()


def find_header(top: list[Row]) -> Header:
    start, is_header = _Top(top).start()
    titles = sum(1 for row in top[:start] if any(row) and not is_rule(row) and not row[0].startswith("sep="))
    notes = [Note("title_skipped", {"lines": titles})] if titles else []
    skip = start + 1 if is_header else start
    if skip < len(top) and is_rule(top[skip]):
        skip += 1
    body = [row for row in top[skip:] if _filled(row) >= 2]
    width = Counter(map(len, body)).most_common(1)[0][0] if body else len(top[start])
    if not is_header:
        return Header([], skip, width, (*notes, Note("no_header")))
    header = _lined_up([name[:LONGEST_SAMPLED] for name in top[start]], body, width)
    return Header(header, skip, len(header), tuple(notes))


def _lined_up(header: list[str], body: list[Row], width: int) -> list[str]:
    if header[0] == "#" and width == len(header) - 1:  # NumPy writes its header as a comment
        return header[1:]
    if width == len(header) + 1 and names.squash(header[0]) not in _ID_NAMES and _has_row_names(body):
        return ["", *header]  # R leaves the row names out of the header
    return header


def distinct_names(header: list[str], width: int) -> list[str]:
    """A column with no name goes by its number, and a repeated name gains it."""
    header = [labels.bare(name) if name[:1] in "\"'" else " ".join(name.split()) for name in header]
    header += [""] * (width - len(header))
    times = Counter(header)
    return [f"{name} #{i}".strip() if not name or times[name] > 1 else name for i, name in enumerate(header, 1)]


class _Top:
    """The first rows. A cell that recurs among them, such as True or real, is a label and not a name."""

    def __init__(self, rows: list[Row]) -> None:
        self._rows = rows
        of_several_cells = [i for i, row in enumerate(rows) if _filled(row) >= 2 and not is_rule(row)]
        self._candidates = of_several_cells[:LONGEST_PREAMBLE]
        self._rows_holding = Counter(cell for row in set(map(frozenset, rows)) for cell in row)
        self._is_number = cache(lambda cell: labels.is_number(labels.key(cell)))
        self._roles = cache(self._roles_named)

    def start(self) -> tuple[int, bool]:
        """The table's first row, and whether that is a header."""
        if not self._candidates:
            raise InputError("one_column")
        first_data = next(filter(self._is_data, self._candidates), None)
        best = max(self._possible_headers(first_data), key=self._merit, default=None)
        if best is None:
            return first_data or 0, False
        return best, not self._is_data_with_a_rare_label(best)

    def _possible_headers(self, first_data: int | None) -> list[int]:
        if first_data is None:
            return self._candidates
        above = [i for i in self._candidates if i < first_data]
        if not any(map(self._roles, above)):  # a line of notes can look like data
            above += filter(self._names_both_sides, self._candidates[len(above) :][:NOTES_ABOVE_A_CLEAR_HEADER])
        return [i for i in above if self._roles(i) or _filled(self._rows[i]) >= _filled(self._rows[first_data]) - 1]

    def _merit(self, at: int) -> tuple[bool, bool, int, int]:
        return self._names_both_sides(at), bool(self._roles(at)), _filled(self._rows[at]), -at

    def _is_data(self, at: int) -> bool:
        row = self._rows[at]
        if at == self._candidates[0]:
            are_unnamed = list(row) == ["", *map(str, range(len(row) - 1))]  # as pandas writes them
            if are_unnamed or self._words_over_figures(at) >= 2:  # such as classes, each over its scores
                return False
        return _filled(row) - len(self._possible_names(row)) >= 2 and not self._roles(at)

    def _is_data_with_a_rare_label(self, at: int) -> bool:
        """Whether one cell is of a piece with its column, and no other reads as a name or stands over figures."""
        row, columns = self._rows[at], self._columns_under(at)
        if not (columns and all(row)) or self._words_over_figures(at):
            return False
        if any(names.hint(cell).role is not Role.OTHER for cell in self._possible_names(row)):
            return False
        if list(row[1:]) == ["0"] and len(set(columns[0])) == len(columns[0]):
            return False  # pandas' name for an unnamed series, beside the name of its index
        return any(
            cell in column or labels.is_fraction(labels.key(cell)) for cell, column in zip(row, columns, strict=True)
        )

    def _columns_under(self, at: int) -> list[Row]:
        row = self._rows[at]
        below = (each for each in islice(self._rows, at + 1, at + TOP_ROWS) if len(each) == len(row) and each != row)
        return list(zip(*below, strict=True))

    def _words_over_figures(self, at: int) -> int:
        return sum(
            not (self._is_number(cell) or labels.could_be_missing(labels.key(cell)))
            and 2 * sum(map(self._is_number, column)) > len(column)
            for cell, column in zip(self._rows[at], self._columns_under(at), strict=False)
        )

    def _names_both_sides(self, at: int) -> bool:
        return bool(self._roles(at) & _TRUTHS and self._roles(at) & _GUESSES)

    def _roles_named(self, at: int) -> set[Role]:
        hints = [names.hint(cell) for cell in self._possible_names(self._rows[at]) if "/" not in cell]
        return {hint.role for hint in hints if len(hint.words) <= LONGEST_NAME} & (_TRUTHS | _GUESSES)

    def _possible_names(self, row: Row) -> list[str]:
        once = (cell for cell, times in Counter(row).items() if cell and times == 1)
        return [cell for cell in once if self._rows_holding[cell] == 1 and not self._is_number(cell)]


def _has_row_names(body: list[Row]) -> bool:
    firsts = [row[0] for row in body]
    numbered = all(first.isdecimal() for first in firsts) and firsts not in (["0", "1"], ["1", "0"])
    return len(set(firsts)) == len(firsts) and any(row[-1] for row in body) and (numbered or len(firsts) > 5)


def _filled(row: Row) -> int:
    return sum(map(bool, row))
