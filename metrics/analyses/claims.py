"""What a percentage with no counts behind it leaves open, worked out on a round number of cases."""

from collections.abc import Sequence

from metrics.inference.intervals import wilson
from metrics.measures.definitions import is_a_share
from metrics.records import Struct

CASES = 1_000
SMALL_SAMPLE = 100
SUPPOSED_PREVALENCE = 0.05
USUAL_RATE = 0.9


class Illustration(Struct, frozen=True):
    """A model that is right this often in each class."""

    positives: int
    caught: int
    false_alarms: int
    is_supposed: bool  # no base rate was stated
    cases: int = CASES

    @property
    def precision(self) -> float:
        return self.caught / max(self.caught + self.false_alarms, 1)

    @property
    def accuracy_of_nothing(self) -> float:
        """Of a model that flags no case at all."""
        return 1 - self.positives / self.cases


class Claims(Struct, frozen=True):
    key: str  # the metric that is claimed first
    values: Sequence[float]  # several, if models are being ranked
    illustration: Illustration | None
    range_if_small: tuple[float, float] | None  # of the highest value, had it come from a small sample


def examine(claims: Sequence[tuple[str, float]]) -> Claims:
    """Each claim is a metric's key, or "prevalence", with its value. At least one is a metric."""
    stated = dict(reversed(claims))
    key = next(key for key, _ in claims if key != "prevalence")
    values = [value for each, value in claims if each == key]
    right = next((stated[each] for each in ("accuracy", "recall", "specificity") if each in stated), None)
    illustration = None
    if right is not None and len(values) == 1 and "precision" not in stated:
        prevalence = stated.get("prevalence") or SUPPOSED_PREVALENCE
        cases = CASES * (100 if prevalence < 0.001 else 10 if prevalence < 0.01 or right > 0.98 else 1)
        positives = round(cases * prevalence)
        caught = round(positives * stated.get("recall", right))
        false_alarms = round((cases - positives) * (1 - stated.get("specificity", right)))
        illustration = Illustration(positives, caught, false_alarms, "prevalence" not in stated, cases)
    if_small = wilson(max(values) * SMALL_SAMPLE, SMALL_SAMPLE) if is_a_share(key) else None
    return Claims(key, values, illustration, if_small)


def ranges_by_size() -> dict[int, tuple[float, float]]:
    """The interval of a usual rate, from samples of several sizes."""
    return {cases: wilson(USUAL_RATE * cases, cases) for cases in (20, 50, 100, 400, 1_000)}
