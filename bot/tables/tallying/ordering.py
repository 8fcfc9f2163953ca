"""The order of the classes. It comes from the user or from numbers, and never from the alphabet."""

import math
from collections.abc import Mapping, Sequence
from decimal import Decimal

import numpy as np

from bot.errors import InputError
from bot.request import options
from bot.tables.values import labels
from metrics.outputs import Scale
from metrics.tally import Tally

MOST_STEPS = 25  # more numbers than this are seldom grades
MOST_LISTED = 30


def keys_of(order: Sequence[str], truth: Mapping[str, str]) -> list[str]:
    """`truth` has the spelling of each class that occurs, by key. A grade that never occurs keeps its step."""
    keys = list(map(labels.key, order))
    if len(set(keys)) < len(keys) or len(keys) < 3:
        raise InputError("bad_order")
    if lacking := sorted((truth[key] for key in truth.keys() - set(keys)), key=labels.natural_order):
        raise InputError(
            "order_lacks_class", labels=lacking, example=options.write("ignore", ",".join(lacking[:MOST_LISTED]))
        )
    return keys


def stated(names: Sequence[str], steps: int) -> Scale:
    """For classes that are listed in their order, followed by any answers that are no grade."""
    places = np.arange(len(names), dtype=float)
    return Scale(np.where(places < steps, places, np.nan), names[:steps])


def of_numbers(names: Sequence[str], known: int) -> Scale | None:
    """For numbered classes that fill at least half of an even scale. The first `known` occur in the truth."""
    keys = list(map(labels.key, names))
    if not (2 < known <= MOST_STEPS and all(map(labels.is_number, keys[:known]))):
        return None
    numbers = {key: Decimal(key) for key in keys[:known]}
    lowest, highest = min(numbers.values()), max(numbers.values())
    unit = Decimal(10) ** min(int(each.as_tuple().exponent) for each in numbers.values())
    common = unit * math.gcd(*(int((each - lowest) / unit) for each in numbers.values()))
    step = next((each for each in (unit, common) if (highest - lowest) / each < min(2 * known, MOST_STEPS)), None)
    if step is None:
        return None
    # A prediction just past the ends of the truth is still a grade.
    places = [(Decimal(key) - lowest) / step if labels.is_number(key) else None for key in keys]
    levels = [int(at) if at is not None and abs(at) < MOST_STEPS and not at % 1 else math.nan for at in places]
    steps = range(int(np.nanmin(levels)), int(np.nanmax(levels)) + 1)
    return Scale(np.array(levels, dtype=float), [labels.key(str(lowest + at * step)) for at in steps], is_stated=False)


def of_matrix(rows: Sequence[Sequence[int]], order: Sequence[str]) -> Tally:
    """A typed matrix has no names, so `order` either names its rows from the top, or rearranges their numbers."""
    names = [str(place) for place in range(len(rows))]
    if not order:
        return Tally.from_matrix(rows, names, scale=of_numbers(names, len(names)))
    keys = keys_of(order, {})
    if len(keys) != len(rows):
        raise InputError("order_unlike_matrix", classes=len(rows), example=options.write("order", ",".join(names)))
    places = list(map(int, keys)) if set(keys) == set(names) else range(len(rows))
    return Tally.from_matrix(np.array(rows)[np.ix_(places, places)], order, scale=stated(order, len(order)))
