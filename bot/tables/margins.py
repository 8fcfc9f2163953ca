"""Lines at either end of a table that are not data: more header rows above, and totals or remarks below."""

import re
from collections import Counter

from bot.tables import labels, names
from bot.tables.names import Role
from bot.tables.sheets import Row

LONGEST_FOOTER = 30
MOST_EXTRA_HEADER_ROWS = 3
ROWS_TO_KNOW_THE_LABELS = 10
_RULE = re.compile(r"[-+=:|_`]{3,}")


def is_rule(row: Row) -> bool:
    return any(row) and all(_RULE.fullmatch(cell) for cell in row if cell)


class Margins:
    """Judges a row against the sample's closed columns, those in which most values recur."""

    def __init__(self, sample: list[Row]) -> None:
        self._sample = sample
        self._columns = [Counter(filter(None, column)) for column in zip(*sample, strict=True)]
        self._known = {
            i: {labels.key(value) for value, count in counts.items() if count > 1}
            for i, counts in enumerate(self._columns)
            if counts and 2 * sum(count for count in counts.values() if count > 1) > counts.total()
        }

    def continues_header(self) -> bool:
        """Whether the first row holds more names, as under a merged cell."""
        row = self._sample[0]
        cells = [cell for cell in row if cell]
        if len(self._sample) < 3 or not cells or any(labels.is_number(labels.bare(cell)) for cell in cells):
            return False
        roles = {names.hint(cell).role for cell in cells if len(labels.words(cell)) <= 2} - {Role.OTHER}
        return len(roles) > 1 or (bool(self._known) and self._is_foreign(row) and len(set(cells)) > 1)

    def rows_above(self) -> int:
        """Rows of types, units or column numbers: none of the table's labels, and unlike each other too."""
        found = 0
        for at, row in enumerate(self._sample[:MOST_EXTRA_HEADER_ROWS]):
            if not self._is_foreign(row):
                break
            odd = self._odd_labels(row)
            if len(self._sample) >= ROWS_TO_KNOW_THE_LABELS and len(set(odd.values())) > 1 and self._is_tidy(odd):
                found = at + 1
        return found

    def rows_below(self) -> int:
        """Trailing lines that hold none of the labels above them, and that start as a total or a remark does."""
        start, end = len(self._sample), len(self._sample)
        while start > max(1, end - LONGEST_FOOTER) and (
            self._is_foreign(row := self._sample[start - 1]) or self._is_total(row)
        ):
            start -= 1
        opening = next((at for at in range(start, end) if self._opens_footer(at)), end)
        # A small table of results below a gap may have the labels as its header, but leaves other cells blank.
        if 2 < opening < end and not any(self._sample[opening - 2]) and self._is_sparser(opening - 1):
            opening -= 1
        return end - opening

    def _is_sparser(self, at: int) -> bool:
        return any(first and not cell for first, cell in zip(self._sample[0], self._sample[at], strict=True))

    def _opens_footer(self, at: int) -> bool:
        row = self._sample[at]
        cells = [cell for cell in row if cell]
        if all(labels.could_be_missing(labels.key(cell)) for cell in cells):
            return False
        is_remark = len(cells) == 1 and " " in row[0] and not self._is_prose(0)
        is_summary = (first := self._first_if_unique(row)) and names.is_summary(first) and bool(self._known)
        if is_remark or is_summary or self._is_total(row) or is_rule(row):
            return True
        after_only_gap = not any(self._sample[at - 1]) and all(map(any, self._sample[: max(at - 3, 0)]))
        if after_only_gap and self._known and len(set(cells)) == len(cells):
            return True
        return len(self._sample) >= ROWS_TO_KNOW_THE_LABELS and self._holds_figures(self._odd_labels(row))

    def _holds_figures(self, odd: dict[int, str]) -> bool:
        """Sums or rates, under columns of words or of small class numbers. A lone 0.5 may be a tie."""
        figures = [key for i, key in odd.items() if labels.is_number(key) and not self._is_next_class(key, i)]
        return self._is_tidy(odd) and (
            len(figures) > 1 or any(map(str.isdecimal, figures)) or 0 < len(figures) < len(odd)
        )

    def _is_next_class(self, key: str, column: int) -> bool:
        known = [float(each) for each in self._known[column] if labels.is_number(each)]
        return bool(known) and not labels.is_fraction(key) and min(known) - 1 <= float(key) <= 2 * max(known)

    def _odd_labels(self, row: Row) -> dict[int, str]:
        keys = {i: labels.key(row[i]) for i in self._known}
        return {i: key for i, key in keys.items() if not labels.could_be_missing(key)}

    def _is_tidy(self, columns: dict[int, str]) -> bool:
        """Whether these columns have few classes, so that a new one would be a surprise."""
        return all(len(self._known[i]) <= ROWS_TO_KNOW_THE_LABELS for i in columns)

    def _is_foreign(self, row: Row) -> bool:
        return not any(labels.key(row[i]) in known for i, known in self._known.items())

    def _is_total(self, row: Row) -> bool:
        return self._first_if_unique(row).lower().strip(" :") in names.TOTAL

    def _first_if_unique(self, row: Row) -> str:
        at = next((i for i, cell in enumerate(row) if cell), 0)
        return row[at] if self._columns[at][row[at]] == 1 and row.count(row[at]) == 1 else ""

    def _is_prose(self, column: int) -> bool:
        values = self._columns[column]
        return column not in self._known and 2 * sum(" " in value for value in values) > len(values)
