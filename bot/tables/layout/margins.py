"""Lines at either end of a table that are not data: more header rows above, and totals or remarks below.

A rare class looks unusual too, so being unusual is never enough: the line must be of another kind, or be a sum.
"""

import re
from collections import Counter
from functools import cache

from bot.tables.columns import names
from bot.tables.columns.names import Role
from bot.tables.formats.sheets import Row
from bot.tables.values import labels

LONGEST_FOOTER = 30
MOST_EXTRA_HEADER_ROWS = 3
ROWS_TO_TRUST_A_SUM = 8
LONGEST_SET = 200
_COLUMN_TYPE = re.compile(r"\(\d+\)|discrete|continuous|string|class|meta")  # a report's numbering, or Orange's types
_BETWEEN_LABELS = re.compile(r"[|;,\s\[\]]+")
_RULE = re.compile(r"[-+=:|_`]{3,}")


def is_rule(row: Row) -> bool:
    return any(row) and all(_RULE.fullmatch(cell) for cell in row if cell)


class Margins:
    """Judges a row against the sample's closed columns, those in which most values recur."""

    def __init__(self, sample: list[Row], *, is_whole: bool) -> None:
        self._sample, self._is_whole = sample, is_whole
        self._columns = [Counter(filter(None, column)) for column in zip(*sample, strict=True)]
        self._closed = [
            i
            for i, counts in enumerate(self._columns)
            if counts and 2 * sum(count for count in counts.values() if count > 1) > counts.total()
        ]
        self._key = cache(labels.key)
        self._holds_figures = cache(self._is_mostly_figures)
        self._recurring_parts = cache(self._parts_that_recur)
        self._known = {self._key(value) for i in self._closed for value, count in self._columns[i].items() if count > 1}

    def continues_header(self) -> bool:
        """Whether the first row holds more names, as under a merged cell."""
        row = self._sample[0]
        cells = [cell for cell in row if cell]
        if len(self._sample) < 3 or len(set(cells)) < 2 or any(labels.is_number(labels.bare(cell)) for cell in cells):
            return False
        roles = {names.hint(cell).role for cell in cells if len(labels.words(cell)) <= 2} - {Role.OTHER}
        has_gap = any(not row[i] for i in self._closed)
        return self._has_other_kind(row) or (self._is_foreign(row) and (has_gap or len(roles) > 1))

    def rows_above(self) -> int:
        """Rows of types, units or column numbers."""
        found = 0
        for at, row in enumerate(self._sample[:MOST_EXTRA_HEADER_ROWS]):
            cells = [cell for cell in row if cell]
            if not self._is_foreign(row) or any(map(_is_figure, cells)):
                break
            are_types = all(map(_COLUMN_TYPE.fullmatch, cells))
            are_units = self._has_other_kind(row) and not any(map(_is_missing, cells))
            is_one_class = len(cells) > len(set(cells)) == 1  # such as K,K among grades
            if (are_types or are_units) and not is_one_class:
                found = at + 1
        return found

    def rows_below(self) -> int:
        """Trailing lines that hold none of the labels above them, and that start as a total or a remark does."""
        start, end = len(self._sample), len(self._sample)
        while start > max(1, end - LONGEST_FOOTER) and (
            self._is_foreign(self._sample[start - 1]) or self._is_total(start - 1)
        ):
            start -= 1
        opening = next((at for at in range(start, end) if self._opens_footer(at)), end)
        # A small table of results below a gap may have the labels as its header, but leaves other cells blank.
        if 2 < opening < end and self._is_sparse_after_gap(opening - 1):
            opening -= 1
        return end - opening

    def _opens_footer(self, at: int) -> bool:
        row = self._sample[at]
        if all(map(_is_missing, set(row))):
            return False
        return (
            is_rule(row)
            or self._is_total(at)
            or self._is_sparse_after_gap(at)
            or self._is_remark(row)
            or (sum(map(bool, row)) > 1 and (self._is_statistic(row) or self._holds_sums(at, least=3)))
        )

    def _is_remark(self, row: Row) -> bool:
        first, *rest = filter(None, row)
        if not rest:
            return (" " in row[0] and not self._is_prose(0)) or names.is_summary(first)
        has_no_label = bool(self._closed) and not any(row[i] for i in self._closed)
        return names.is_summary(first) and (first.endswith(":") or has_no_label)

    def _is_statistic(self, row: Row) -> bool:
        """A figure where labels are words, a figure with a name, or means where labels are whole numbers."""
        first, *rest = filter(None, row)
        closed = [row[i] for i in self._closed if row[i]]
        # A class such as 3 may stand among words, and then both the truth and the prediction say it.
        is_lone = len(set(closed)) == len(closed)
        figure_among_words = is_lone and any(_is_figure(row[i]) and not self._holds_figures(i) for i in self._closed)
        named_figure = self._has_other_kind(row) and any(map(_is_figure, rest)) and not _is_figure(first)
        are_means = len(closed) > 1 and all(labels.is_fraction(labels.key(cell)) for cell in closed)
        whole_classes = not any(map(labels.is_fraction, self._known))
        return figure_among_words or named_figure or (are_means and whole_classes)

    def _is_total(self, at: int) -> bool:
        row = self._sample[at]
        first = next(filter(None, row), "")
        is_named = (
            first.lower().strip(" :") in names.TOTAL
            and self._columns[row.index(first)][first] == 1
            and row.count(first) == 1
        )
        if not is_named:
            return False
        has_figures = any(_is_figure(row[i]) and labels.key(row[i]) not in self._known for i in self._closed)
        has_gap = not all(row[i] for i in self._closed)
        return has_gap or has_figures or self._has_other_kind(row) or self._holds_sums(at, least=1)

    def _holds_sums(self, at: int, *, least: int) -> bool:
        """Whether the closed columns' figures are their sums. A sample's sum can only fall short of the file's."""
        row = self._sample[at]
        columns = [i for i in self._closed if _is_figure(row[i])]
        for i in columns:
            above = sum(_number(value) * count for value, count in self._columns[i].items()) - _number(row[i])
            if above < least or _number(row[i]) < above or (self._is_whole and _number(row[i]) > above):
                return False
        return bool(columns) and (least == 1 or at >= ROWS_TO_TRUST_A_SUM)

    def _is_sparse_after_gap(self, at: int) -> bool:
        is_only_gap = not any(self._sample[at - 1]) and all(map(any, self._sample[: max(at - 3, 0)]))
        return is_only_gap and any(
            first and not cell for first, cell in zip(self._sample[0], self._sample[at], strict=True)
        )

    def _is_foreign(self, row: Row) -> bool:
        is_known = any(self._key(row[i]) in self._known for i in self._closed)
        return not (is_known or any(cell and self._is_a_set(i, cell) for i, cell in enumerate(row)))

    def _is_a_set(self, column: int, cell: str) -> bool:
        """Where cells hold several labels, a new set of known ones is nothing strange."""
        recurring = self._recurring_parts(column)
        return bool(recurring) and recurring.issuperset(_parts(cell))

    def _parts_that_recur(self, column: int) -> set[str]:
        cells = self._columns[column]
        if not any(map(_BETWEEN_LABELS.search, cells)) or max(map(len, cells)) > LONGEST_SET:
            return set()
        times = Counter(part for cell in cells for part in _parts(cell))
        return {part for part, count in times.items() if count > 1} if 2 * len(times) <= times.total() else set()

    def _has_other_kind(self, row: Row) -> bool:
        """Whether the row has a word in a column of figures."""
        words = {cell for cell in set(row) if not (_is_missing(cell) or _is_figure(cell))}
        return any(cell in words and self._holds_figures(i) for i, cell in enumerate(row))

    def _is_mostly_figures(self, column: int) -> bool:
        commonest = self._columns[column].most_common(MOST_EXTRA_HEADER_ROWS * 3)
        return 2 * sum(count for value, count in commonest if _is_figure(value)) > sum(count for _, count in commonest)

    def _is_prose(self, column: int) -> bool:
        values = self._columns[column]
        return column not in self._closed and 2 * sum(" " in value for value in values) > len(values)


def _parts(cell: str) -> set[str]:
    return set(_BETWEEN_LABELS.split(cell)) - {""}


def _is_figure(cell: str) -> bool:
    return labels.is_number(labels.key(cell.strip("*%")))


def _is_missing(cell: str) -> bool:
    return labels.could_be_missing(labels.key(cell))


def _number(cell: str) -> float:
    return float(labels.key(cell.strip("*%"))) if _is_figure(cell) else 0.0
