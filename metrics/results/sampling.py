"""What weights, subjects, folds and training rows add to a result."""

from pydantic import Field

from metrics.results.parts import PartReport
from metrics.values import Estimate, Frozen, Sizes


class FoldReport(PartReport):
    repeat: str | None = None


class FoldSpread(Frozen):
    """A metric over the folds in which it is defined."""

    folds: int
    mean: float
    sd: float
    lowest: float
    highest: float


class CrossValidation(Frozen):
    folds: int  # over all repeats
    repeats: int
    auc_folds: int  # how many folds ROC AUC and average precision are averaged over; 0 if they are pooled
    spread: dict[str, FoldSpread]  # empty where folds are too small to have results of their own


class Sampling(Frozen):
    """Why rows are not simply independent cases."""

    weighted: bool
    repeats: int
    subjects: int | None
    sizes: Sizes | None = Field(default=None, exclude=True)
    units: dict[str, int] = Field(default={}, exclude=True)  # the subjects, or else the cases, behind each of the sizes


class Training(Frozen):
    rows: int
    metric: str
    result: Estimate
