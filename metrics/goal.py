"""What the classifier is for, as far as the arithmetic needs to know."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, field_validator, model_validator

from metrics.measures.definitions import MEASURES, RANKABLE
from metrics.values import Frozen, Share

USUAL_MARGIN = 0.02
USUAL_TARGETS = {
    "recall": (0.5, 0.8, 0.9, 0.95),
    "precision": (0.8, 0.9, 0.95, 0.99),
    "specificity": (0.9, 0.95, 0.99, 0.999),
}


class Cut(Frozen):
    """Where to cut scores. A row is flagged when its score is at or above the cut."""

    threshold: float | Literal["best"] | None = None
    is_percent: bool = Field(default=False, exclude=True)  # `threshold` was typed as 50%, and is held as 0.5
    top: PositiveInt | None = None
    top_share: Share | None = None  # as `top`, by share of the rows
    min_recall: Share | None = None
    min_precision: Share | None = None
    min_specificity: Share | None = None

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        if sum(map(bool, (self.threshold not in (None, "best"), self.top, self.top_share, self.targets))) > 1:
            raise ValueError("give a threshold, or top, or minimum targets, but only one of those")
        return self

    @property
    def targets(self) -> dict[str, float]:
        wanted = {"recall": self.min_recall, "precision": self.min_precision, "specificity": self.min_specificity}
        return {key: target for key, target in wanted.items() if target is not None}

    @property
    def is_set(self) -> bool:
        return self.threshold is not None or bool(self.top or self.top_share or self.targets)


class Goal(Frozen):
    use_case: str | None = None
    lead: str | None = None
    partner: str | None = None
    lead_is_usual: bool = False  # the lead comes with the use case, and was not asked for by name
    cost: tuple[PositiveFloat, PositiveFloat] | None = None  # of one miss, of one false alarm
    prevalence: Annotated[float, Field(gt=0, lt=1)] | None = None
    confirm_positives: bool = False  # positives are rarer in real use than in a validation sample
    cut: Cut = Field(default_factory=Cut)
    top_k: PositiveInt | None = None  # the truth counts if it is among this many likeliest classes
    require: dict[str, float] = Field(default_factory=dict)  # floors, or ceilings where lower is better
    baseline: str | None = None  # the model that the others must be no worse than
    margin: Share = USUAL_MARGIN  # how much worse than the baseline still counts as no worse

    @property
    def has_bar(self) -> bool:
        return bool(self.require) or self.baseline is not None

    @field_validator("require")
    @classmethod
    def _known_bars(cls, bars: dict[str, float]) -> dict[str, float]:
        for key, target in bars.items():
            if key not in RANKABLE:
                raise ValueError(f"{key} must be one of {', '.join(RANKABLE)}")
            lowest, highest = MEASURES[key].span
            if not lowest < target < highest:
                raise ValueError(f"{key} must be above {lowest:g} and below {highest:g}")
        return bars

    @field_validator("lead", "partner")
    @classmethod
    def _known_metric(cls, key: str | None) -> str | None:
        if key is not None and key not in RANKABLE:
            raise ValueError(f"must be one of {', '.join(RANKABLE)}")
        return key


class UnfitGoalError(ValueError):
    """The goal asks for something that the data cannot give. `code` says what."""

    def __init__(self, code: str, **values: object) -> None:
        super().__init__(code)
        self.code = code
        self.values = values
