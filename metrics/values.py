"""The small values that everything else is made of."""

from typing import Annotated, Any, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, NonNegativeInt, model_validator

Share = Annotated[float, Field(ge=0, le=1)]


class Frozen(BaseModel):
    # Building a validator takes about a millisecond, so each waits until it is used.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Estimate(Frozen):
    """A value with its 95% interval, or no value and the code of the reason why."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    reason: str | None = None

    @classmethod
    def within(cls, value: float, ends: tuple[float, float]) -> Self:
        """An interval always contains its value, whatever smoothing or rounding did to its ends."""
        return cls(value=value, low=min(ends[0], value), high=max(ends[1], value))

    @property
    def width(self) -> float:
        return 0.0 if self.low is None or self.high is None else self.high - self.low


Metrics = dict[str, Estimate]


class Cells(NamedTuple):
    """The four cells for arithmetic: whole numbers, shares, or NumPy arrays of either."""

    tp: Any
    fp: Any
    fn: Any
    tn: Any

    @classmethod
    def from_margins(cls, *, tp: Any, positives: Any, flagged: Any, total: Any) -> Self:
        return cls(tp=tp, fp=flagged - tp, fn=positives - tp, tn=total - positives - flagged + tp)

    @property
    def positives(self) -> Any:
        return self.tp + self.fn

    @property
    def negatives(self) -> Any:
        return self.fp + self.tn

    @property
    def flagged(self) -> Any:
        return self.tp + self.fp

    @property
    def cleared(self) -> Any:
        return self.fn + self.tn

    @property
    def total(self) -> Any:
        return self.positives + self.negatives

    def at_prevalence(self, prevalence: float | None) -> "Cells":
        """The same total and error rates, with `prevalence` of it positive. Both classes must occur."""
        if prevalence is None:
            return self
        positive = prevalence * self.total / self.positives
        negative = (1 - prevalence) * self.total / self.negatives
        return Cells(tp=self.tp * positive, fp=self.fp * negative, fn=self.fn * positive, tn=self.tn * negative)


class Sizes(NamedTuple):
    """How many independent rows each share is worth. Weights, subjects and repeats make that fewer than its rows."""

    total: float  # behind accuracy
    positives: float  # behind recall
    negatives: float  # behind specificity
    flagged: float  # behind precision
    cleared: float  # behind NPV
    involved: float  # behind F1: all but the true negatives
    mix: float  # behind the share of positives
    # The correlations of recall with specificity, of recall with the mix, and of specificity with the mix.
    links: tuple[float, float, float] = (0.0, 0.0, 0.0)

    @classmethod
    def of(cls, c: Cells) -> Self:
        """Where every row is one independent case."""
        return cls(c.total, c.positives, c.negatives, c.flagged, c.cleared, c.tp + c.fp + c.fn, c.total)


class Counts(Frozen):
    """True positives, false positives, false negatives and true negatives."""

    tp: NonNegativeInt
    fp: NonNegativeInt
    fn: NonNegativeInt
    tn: NonNegativeInt

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not self.cells.total:
            raise ValueError("at least one count must be above zero")
        return self

    @classmethod
    def of(cls, cells: Cells) -> Self:
        return cls(tp=int(cells.tp), fp=int(cells.fp), fn=int(cells.fn), tn=int(cells.tn))

    @property
    def cells(self) -> Cells:
        return Cells(tp=self.tp, fp=self.fp, fn=self.fn, tn=self.tn)


class Amounts(Frozen):
    """The four cells where they are not numbers of rows: sums of weights, or averages over repeats."""

    tp: NonNegativeFloat
    fp: NonNegativeFloat
    fn: NonNegativeFloat
    tn: NonNegativeFloat

    @property
    def cells(self) -> Cells:
        return Cells(tp=self.tp, fp=self.fp, fn=self.fn, tn=self.tn)


def counts_of(cells: Cells) -> Counts | Amounts:
    return Amounts(**cells._asdict()) if isinstance(cells.total, float) else Counts.of(cells)


class Rates(Frozen):
    """A test known only by its rates. With no counts behind them, nothing gets an interval."""

    sensitivity: Share
    specificity: Share

    @property
    def cells(self) -> Cells:
        return Cells(tp=self.sensitivity, fp=1 - self.specificity, fn=1 - self.sensitivity, tn=self.specificity)


class ClassSummary(Frozen):
    """One line of a printed report. `hits` and `flagged` are given where the printed figures determine them."""

    name: str
    rows: NonNegativeInt
    precision: Share | None
    recall: Share | None
    f1: Share | None
    hits: NonNegativeInt | None = None
    flagged: NonNegativeInt | None = None

    @model_validator(mode="after")
    def _hits_fit(self) -> Self:
        if (self.hits or 0) > min(self.rows, self.rows if self.flagged is None else self.flagged):
            raise ValueError("hits cannot be more than the rows, or than those flagged")
        return self


class Summary(Frozen):
    """A printed report whose matrix cannot be recovered."""

    classes: list[ClassSummary]
    accuracy: Share | None = None

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not any(each.rows for each in self.classes):
            raise ValueError("at least one class must have rows")
        return self
