"""Facts about the four cells as linear equations, solved in whole numbers."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from bot.request.counts import ORDER
from bot.request.sentences.outcomes import Cells

Row = tuple[int, ...]  # a coefficient for each cell, then the right-hand side


def count_of(cells: Cells, count: int) -> Row:
    return (*(int(cell in cells) for cell in ORDER), count)


def share_of(part: Cells, whole: Cells, share: float) -> Row:
    ratio = Fraction(share).limit_denominator(10**6)
    return (*((cell in part) * ratio.denominator - (cell in whole) * ratio.numerator for cell in ORDER), 0)


class System:
    """Equations in row echelon form."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._pivots: dict[int, Row] = {}
        self.is_consistent = True
        for row in rows:
            left = self._reduced(row)
            column = next((at for at in range(len(ORDER)) if left[at]), None)
            if column is None:
                self.is_consistent &= not left[-1]
            else:
                self._pivots[column] = left

    @property
    def rank(self) -> int:
        return len(self._pivots)

    def value(self, cells: Cells) -> Fraction | None:
        """How many cases are in these cells, if the facts settle it."""
        left = self._reduced((*count_of(cells, 0), 1))
        return None if any(left[: len(ORDER)]) else Fraction(-left[-2], left[-1])

    def _reduced(self, row: Sequence[int]) -> Row:
        """An extra last entry is only scaled, so that it records by how much the row was."""
        for column, pivot in self._pivots.items():
            if factor := row[column]:
                row = [own * pivot[column] - other * factor for own, other in zip(row, (*pivot, 0), strict=False)]
        return tuple(row)
