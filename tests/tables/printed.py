"""Reading what is already counted, without the rest of the table reader."""

from bot.errors import InputError
from bot.tables.formats import delimited
from bot.tables.layout import counted


def read(path, rows_are=None):
    return counted.from_text(path, rows_are) or counted.from_sheet(delimited.load(path, path.parent), rows_are)


def refusal(path):
    try:
        return read(path)
    except InputError as error:
        return error.code


def results(found):
    """Each result's cells as {(actual, predicted): count}, by whatever tells the results apart."""
    by_place = {}
    for actual, predicted, count, *place in found.cells.iter_rows():
        by_place.setdefault(tuple(place), {})[actual, predicted] = count
    return by_place


def cells(classes, matrix):
    return {
        (a, p): count
        for a, row in zip(classes, matrix, strict=True)
        for p, count in zip(classes, row, strict=True)
        if count
    }


def notes(found):
    return [note.code for note in found.notes]
