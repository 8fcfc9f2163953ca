"""What shows that a table's lines are counts of cases, and that its other columns tell results apart."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from bot.request.whole_numbers import whole
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import MOSTLY, Column, without
from bot.tables.roles.clues.structure import StructureClues
from bot.tables.roles.structure import is_count

MOST_COLUMNS_OF_A_GRID = 6


class CountClues:
    def __init__(self, table: StructureClues, count: Column | None = None) -> None:
        self.table, self.count = table, count
        self._outcomes = list(zip(*(column.keys for column in (table.actual, *table.outputs)), strict=True))
        self._others = [column for column in table.free if not column.name.startswith("#")]

    def candidates(self, free: Sequence[Column]) -> list[Column]:
        is_narrow = len(self._others) <= MOST_COLUMNS_OF_A_GRID
        return [column for column in free if (is_narrow or is_count(column)) and _holds_counts(column)]

    def lists_each_outcome_once(self, count: Column) -> bool:
        """In all, or within each block of lines that agree on the other columns."""
        if any(column.has_fractions or column.hint.role is Role.SCORE for column in self.table.outputs):
            return False
        return self._blocks(count) > 0

    def is_beside_full_cross(self, count: Column) -> bool:
        """Whether each block has a line for every pair of classes, which rows of cases have only by luck."""
        lines = self._blocks(count) * len(self.table.actual.counts) ** 2
        return len(self.table.outputs) == 1 and lines == len(self._outcomes) > 1 and not count.is_numbering

    def lists_all_outcomes_alike(self) -> bool:
        """Rows of cases fall mostly on the right answers. Lines of counts name every pair of classes about as often."""
        lines = Counter(self._outcomes)
        is_full = len(lines) == len(self.table.actual.counts) ** 2 > 1
        return is_full and min(lines.values()) >= MOSTLY * max(lines.values()) > 1

    def has_rows_of_cases(self) -> bool:
        ids = (column for column in self.table.ids if column in self._others)
        return any(map(_differs_in_each_line, ids)) or any(column.is_numbering for column in self._others)

    def has_a_score_a_line(self) -> bool:
        return any(each.has_fractions and _differs_in_each_line(each) for each in self.table.outputs)

    def counts_same_cases(self, column: Column) -> bool:
        """Whether each value has as many cases of each class, as the thresholds of one model do."""
        assert self.count
        totals: dict[str, Counter[str | None]] = defaultdict(Counter)
        for value, truth, cases in zip(column.values, self.table.actual.keys, self.count.values, strict=True):
            totals[value][truth] += whole(cases) or 0
        first, *others = totals.values()
        return bool(others) and all(each == first for each in others)

    def _blocks(self, count: Column) -> int:
        """How many blocks list each outcome once, or 0. Fractions may mark blocks, or be each line's share."""
        if len(set(self._outcomes)) == len(self._outcomes):
            return 1
        others = [column for column in without(self._others, [count]) if not is_count(column)]
        for marks in (others, [column for column in others if not column.has_fractions]):
            if not marks:
                continue
            block_of_line = list(zip(*(column.values for column in marks), strict=True))
            lines, blocks = len(block_of_line), len(set(block_of_line))
            if len(set(zip(block_of_line, self._outcomes, strict=True))) == lines and lines >= 2 * blocks:
                return blocks
        return 0


def _differs_in_each_line(column: Column) -> bool:
    return len(column.distinct) == len(column.values)


def _holds_counts(column: Column) -> bool:
    """Mostly whole numbers, since the odd bad one must be refused and not turn the column into a feature."""
    counts = [whole(value) for value in column.distinct]
    good = [count for count in counts if count is not None]
    return len(good) >= min(MOSTLY * len(counts), len(counts) - 1) and any(count > 1 for count in good)
