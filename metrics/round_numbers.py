"""Ends of ranges that people would choose."""

import math
from decimal import Decimal


def roundest(low: float, middle: float, high: float) -> float:
    """The number from `low` to `high` with the fewest digits, and of those the nearest to `middle`."""
    largest = math.ceil(math.log10(max(abs(low), abs(high), 1e-300)))
    for power in range(largest, largest - 15, -1):
        for step in (Decimal(10) ** power, Decimal(10) ** power / 2):
            below = math.floor(Decimal(repr(middle)) / step) * step
            if near := [each for each in (float(below), float(below + step)) if low <= each <= high]:
                return min(near, key=lambda each: abs(each - middle))
    return middle
