"""scikit-learn's classification_report, whether it was printed, saved through pandas or kept as a dictionary."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import chain, groupby

from bot.errors import InputError
from bot.limits import MAX_CLASSES
from bot.request import whole_numbers
from bot.tables.formats.sheets import Row
from bot.tables.layout.matrices import MOST_HEADER_ROWS
from metrics.records import Struct

FIELDS = ("precision", "recall", "f1", "support")
FLOAT_ERROR = 1e-12
_SHARE = re.compile(r"(\d{1,3}(?:[.,]\d{0,30})?(?:e-\d{1,2})?) ?(%?)")
_AVERAGE = re.compile(r"(accuracy)|(macro|micro|weighted|samples)[ _-]?(?:avg|average)\.?|avg ?/ ?total", re.IGNORECASE)
_CLASS_COLUMN = re.compile(r"class|label|categor|kelas", re.IGNORECASE)


class Figure(Struct, frozen=True):
    """A printed share, and how far rounding may have moved it."""

    value: float
    slack: float

    @property
    def low(self) -> float:
        return self.value - self.slack

    @property
    def high(self) -> float:
        return self.value + self.slack


class Line(Struct, frozen=True):
    name: str
    precision: Figure
    recall: Figure
    f1: Figure
    rows: int


class ClassReport(Struct, frozen=True):
    classes: tuple[Line, ...]
    accuracy: Figure | None = None
    macro: Line | None = None
    weighted: Line | None = None


def field_named(name: str) -> str | None:
    squashed = re.sub(r"[\W_]|score", "", name.lower())
    return squashed if squashed in FIELDS else None


def is_average(name: str) -> bool:
    return _AVERAGE.fullmatch(name) is not None


def from_rows(rows: Sequence[Row]) -> ClassReport | None:
    """Each row is a name, a precision, a recall, an F1 and a support. Accuracy stands in the place of F1."""
    if not (classes := _classes([row for row in rows if not is_average(row[0])])):
        return None
    by_kind = {_kind(row[0]): row for row in rows if is_average(row[0])}
    stated = _figures(by_kind.pop("accuracy")[3:4]) if "accuracy" in by_kind else None
    averages = {kind: found[0] for kind, row in by_kind.items() if (found := _lines([row]))}
    _check_averages(averages, sum(line.rows for line in classes))
    micro_f1 = averages["micro"].f1 if "micro" in averages else None  # which is the accuracy, with one label a row
    return ClassReport(
        tuple(classes), stated[0] if stated else micro_f1, averages.get("macro"), averages.get("weighted")
    )


def _classes(rows: Sequence[Row]) -> list[Line] | None:
    if len(rows) > MAX_CLASSES:
        raise InputError("matrix_too_large", most=MAX_CLASSES)
    if len(rows) < 2 or not (lines := _lines(rows)) or not any(line.rows for line in lines):
        return None
    if len({line.name for line in lines}) < len(lines):
        raise InputError("several_matrices")
    return lines


def _check_averages(averages: Mapping[str, Line], listed: int) -> None:
    """They show whether each row has one label, and whether every class is listed."""
    if "samples" in averages:
        raise InputError("report_of_label_sets")
    if "micro" in averages and averages["micro"].precision != averages["micro"].recall:
        raise InputError("report_not_one_label")
    for average in averages.values():
        if average.rows != listed:
            raise InputError("report_incomplete", listed=listed, total=average.rows)


def header_at(grid: Sequence[Row]) -> int | None:
    """The row that names a report's four fields."""
    fields = (set(map(field_named, row)) for row in grid[:MOST_HEADER_ROWS])
    return next((at for at, found in enumerate(fields) if found >= set(FIELDS)), None)


def blocks(header: Row, body: Sequence[Row]) -> dict[tuple[str, ...], list[Row]]:
    """Where classes recur, the reports that stand one under another, by the recurring values that mark each."""
    side = _side(header, body)
    if side is None or len({row[side] for row in body}) == len(body):
        return {(): list(body)}
    others = [i for i, name in enumerate(header) if i != side and not field_named(name)]
    runs = {i: len(list(groupby(row[i] for row in body))) for i in others}
    marks = [i for i in others if 1 < runs[i] <= len(body) / 2]
    found = defaultdict(list)
    for row in body:
        found[tuple(f"{header[i]} {row[i]}" if row[i].isdecimal() else row[i] for i in marks)].append(row)
    return found


def _side(header: Row, body: Sequence[Row]) -> int | None:
    """A table with a report's fields may as well list models, so it needs an average or a column called class."""
    others = [i for i, name in enumerate(header) if not field_named(name)]
    with_averages = (i for i in others if any(is_average(row[i]) for row in body))
    named = (i for i in others if _CLASS_COLUMN.match(header[i]) and "ifier" not in header[i])
    return next(chain(with_averages, named), None)


def from_grid(header: Row, body: Sequence[Row]) -> ClassReport | None:
    fields = list(map(field_named, header))
    figures = [[row[fields.index(field)] for field in FIELDS] for row in body]
    if (side := _side(header, body)) is not None:
        return from_rows([[row[side], *rest] for row, rest in zip(body, figures, strict=True)])
    # Saved without its index, it still has the accuracy in every field of the third row from the end.
    if len(body) < 5 or len(set(figures[-3])) > 1:
        return None
    names = [*map(str, range(len(body) - 3)), "accuracy", "macro avg", "weighted avg"]
    return from_rows([[name, *rest] for name, rest in zip(names, figures, strict=True)])


def from_mapping(entries: Mapping[str, object], key: str) -> ClassReport | None:
    """As `output_dict=True` gives it, with numbers as text. Without averages, its key must speak of classes."""
    rows = []
    for name, entry in entries.items():
        if isinstance(entry, dict):
            figures = {field_named(field): str(value) for field, value in entry.items()}
            if figures.keys() >= set(FIELDS):
                rows.append([name, *(figures[field] for field in FIELDS)])
        elif name == "accuracy":
            rows.append([name, "", "", str(entry), ""])
    lists_classes = any(is_average(row[0]) and row[1] for row in rows) or re.search(r"(?i)class(?!ifier)|label", key)
    return from_rows(rows) if lists_classes else None


def _kind(average: str) -> str:
    found = _AVERAGE.fullmatch(average)
    assert found
    return (found[1] or found[2] or "weighted").lower()


def _lines(rows: Sequence[Row]) -> list[Line] | None:
    figures = _figures([cell for row in rows for cell in row[1:4]])
    if not figures:
        return None
    support = whole_numbers.counts(row[4] for row in rows)
    triples = zip(rows, figures[0::3], figures[1::3], figures[2::3], strict=True)
    return [Line(row[0], precision, recall, f1, support[row[4]]) for row, precision, recall, f1 in triples]


def _figures(texts: Sequence[str]) -> list[Figure] | None:
    """Figures written together were rounded alike, though a program may have dropped the zeros of 0.90."""
    shares = []
    for text in texts:
        if not (found := _SHARE.fullmatch(text)):
            return None
        shares.append(Decimal(found[1].replace(",", ".")).scaleb(-2 if found[2] else 0))
    if max(shares) > 1:
        return None
    slack = 10.0 ** min(int(share.as_tuple().exponent) for share in shares) / 2 + FLOAT_ERROR
    return [Figure(float(share), slack) for share in shares]
