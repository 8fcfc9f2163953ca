"""The common ground on which two models are compared."""

from collections.abc import Callable
from typing import NamedTuple

from metrics.inference.intervals import Ends
from metrics.measures.definitions import Metric
from metrics.report import ModelReport

Test = tuple[Ends, float]  # the interval of a difference, and its p-value
Retuned = Callable[[Metric, float], Ends | None]


class Meeting(NamedTuple):
    """Two models on the rows that both judged, with their paired test; or each on its own rows, with none."""

    first: ModelReport
    second: ModelReport
    test: Callable[[str, Metric | None], Test | None] | None = None
    # For separate samples: the interval around each one's value, if its cut was tuned, with the cut chosen afresh.
    retuned: tuple[Retuned | None, Retuned | None] = (None, None)


Meet = Callable[[int, int], Meeting]  # by the places of two models in a report, the earlier first
