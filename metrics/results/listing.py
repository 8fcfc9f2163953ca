"""How many rows of one kind were listed. The rows themselves are never part of a report."""

from typing import Literal

from metrics.values import Frozen

Listed = Literal["mistakes", "misses", "false_alarms", "flagged"]


class Listing(Frozen):
    kind: Listed
    total: int
