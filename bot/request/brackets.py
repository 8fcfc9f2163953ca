"""A matrix in brackets, as Python, NumPy, PyTorch or JSON writes it."""

import re
from itertools import chain

from bot.errors import InputError
from bot.limits import MAX_CLASSES
from bot.request.request import Square
from bot.request.whole_numbers import matrix_counts

MATRIX = re.compile(r"\[\s*+(\[[^\]\[]*+\](?>(?:[\s,]*+(?:\.\.\.[\s,]*+)?\[[^\]\[]*+\])*))[\s,]*+\]")


def cells(inside: str) -> list[list[str]]:
    """The rows in the group of `MATRIX`."""
    return [row.replace(",", " ").split() for row in re.findall(r"\[([^\]]*+)\]", inside)]


def square(rows: list[list[str]]) -> Square:
    if rows and min(len(rows), len(rows[0])) > MAX_CLASSES:
        raise InputError("matrix_too_large", most=MAX_CLASSES)
    if any("..." in row for row in rows):
        raise InputError("matrix_cut_short")
    if len(rows) < 2 or any(len(row) != len(rows) for row in rows):
        raise InputError("matrix_not_square")
    count = matrix_counts(dict.fromkeys(chain.from_iterable(rows)))
    return tuple(tuple(map(count.__getitem__, row)) for row in rows)
