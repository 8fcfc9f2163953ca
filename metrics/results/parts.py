"""The results for one part of the rows: a group, a fold or a period."""

from pydantic import Field

from metrics.values import Amounts, Counts, Estimate, Frozen, Sizes


class PartReport(Frozen):
    name: str
    rows: int
    counts: Counts | Amounts | None = None
    metrics: dict[str, Estimate]
    sizes: Sizes | None = Field(default=None, exclude=True)
    share_sizes: dict[str, float] = Field(default={}, exclude=True)  # as in a model's report


class GroupReport(PartReport):
    pooled: int = 0  # how many small groups were put together to make this one
    joined: int = 0  # how many others are counted in its figures, so that theirs cannot be found by subtraction
    rounded: bool = False  # its counts are withheld, and so its rates are rounded
    tested: dict[str, tuple[float, int]] = Field(default={}, exclude=True, repr=False)  # each share, and its size
