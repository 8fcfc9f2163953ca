"""What handing the least sure cases to a person would buy. Half of the rows choose the cut, and the rest score it."""

import math
from typing import Any, NamedTuple

import numpy as np

from metrics.goal import Goal
from metrics.inference import means
from metrics.inference.intervals import Z, wilson
from metrics.inference.sample import Sample, one_each, sum_by
from metrics.measures.ranking import Ranking
from metrics.results.outputs import Deferral, Handover
from metrics.tally import POSITIVE, SUBJECT, Bools, Floats, Ints, Model, Tally

SHARES_TRIED = np.arange(95, 15, -5) / 100
SHARES_LISTED = (0.9, 0.7, 0.5)
FEWEST_CASES = 60
FEWEST_MISTAKES = 10
MOST_CHANCES = 50_000  # so that a plain two-class file pays next to nothing for this


class _Half(NamedTuple):
    kind: Ints  # for each cell, twice the number of cuts that it passes, and one more if it is right
    sample: Sample

    @property
    def passed(self) -> Ints:
        return self.kind // 2

    @property
    def is_right(self) -> Bools:
        right: Bools = self.kind % 2 == 1
        return right

    def is_divided_by(self, cut: int) -> bool:
        is_decided = self.passed > cut
        return bool(is_decided.any() and not is_decided.all())


class _Above(NamedTuple):
    """The weight of the rows that pass a cut, and of the right ones among them."""

    decided: float
    right: float

    @property
    def wrong(self) -> float:
        return self.decided - self.right


def of_model(tally: Tally, model: Model, ranking: Ranking | None, cut: float | None, goal: Goal) -> Deferral | None:
    """`cut` is where the scores were cut, if the model's own labels do not stand."""
    if tally.repeats > 1 and SUBJECT not in tally.dimensions:  # nothing says which rows are one case, to hold them out
        return None
    target = goal.require.get("accuracy")
    if cut is None and model.confidence is not None and model.predicted is not None:
        return of(model.confidence, tally.by_row(model.predicted == tally.actual), Sample.by_row(tally), target)
    if ranking and tally.two_class and ranking.are_probabilities and _takes_the_likelier(tally, model, cut):
        return _of_chances(ranking, target)
    return None


def _takes_the_likelier(tally: Tally, model: Model, cut: float | None) -> bool:
    if cut is not None or model.predicted is None or model.scores is None:
        return cut == 0.5
    differs = tally.by_row(model.predicted == POSITIVE) != (model.scores >= 0.5)
    return bool((model.scores[differs] == 0.5).all())


def of(confidence: Floats, is_right: Bools, sample: Sample, target: float | None) -> Deferral | None:
    """None where the rows are too few to halve, or all equally sure. `sample` has a cell for each row."""
    cuts = _cuts(confidence)
    if not len(cuts) or sample.worth(sample.rows > 0) < FEWEST_CASES or sample.worth(~is_right) < FEWEST_MISTAKES:
        return None
    passed = np.zeros(len(confidence), dtype=np.uint8)
    for cut in cuts:  # with so few cuts, faster than a search for each row
        passed += confidence >= cut
    choosing, scoring = _halves((2 * passed + is_right).astype(np.intp), sample, 2 * len(cuts) + 2)
    everything, at_each = _totals(choosing, len(cuts))
    usable = [at for at, above in enumerate(at_each) if above.decided and scoring.is_divided_by(at)]
    if not usable or scoring.is_right.all():
        return None

    def gain(at: int) -> float:
        """Rises with how far the share of mistakes handed over exceeds that of right answers."""
        return at_each[at].right * everything.wrong - at_each[at].wrong * everything.right

    def nearest_to(share: float) -> int:
        return min(usable, key=lambda at: abs(at_each[at].decided / everything.decided - share))

    meeting = [at for at in usable if target and _surely(at_each[at], choosing.sample) >= target]
    best = meeting[0] if meeting else max(usable, key=gain)
    others = sorted(set(map(nearest_to, SHARES_LISTED)) - {best})
    return Deferral(
        rows=int(scoring.sample.rows.sum()),
        accuracy=means.share(scoring.is_right, scoring.sample).estimate,
        helps=_rises(choosing),
        target=target if meeting else None,
        unmet=None if meeting else target,
        chosen=_handover(cuts, best, scoring),
        others=[_handover(cuts, at, scoring) for at in others],
    )


def _of_chances(ranking: Ranking, target: float | None) -> Deferral | None:
    """The confidence is the likelier class's chance. Of very many rows, every n-th in order of score is used."""
    every = slice(None, None, sum(map(len, ranking.sides)) // MOST_CHANCES + 1)

    def column(name: str) -> Any:
        sides = [getattr(side, name) for side in ranking.sides]
        return None if sides[0] is None else np.concatenate([each[every] for each in sides])

    chances = column("scores")
    is_positive = np.arange(len(chances)) < len(ranking.positives.scores[every])
    sample = Sample(one_each(len(chances)), column("weights"), None, column("subjects"), ranking.repeats)
    found = of(np.maximum(chances, 1 - chances).round(12), (chances >= 0.5) == is_positive, sample, target)
    return found and found.model_copy(update={"is_from_chances": True})


def _cuts(confidence: Floats) -> Floats:
    """Round numbers that let through about 95%, 90% and so on. No label has a say in them."""
    ordered = np.sort(confidence)
    places = ((1 - SHARES_TRIED) * len(ordered)).round().astype(int).clip(max=len(ordered) - 1)
    slack = len(ordered) // 100
    found = []
    for place in places.tolist():
        at = float(ordered[place])
        below = max(int(np.searchsorted(ordered, at)) - slack - 1, 0)
        rounded = (math.floor(at * 10**digits + 1e-9) / 10**digits for digits in range(1, 13))
        found.append(next((each for each in rounded if ordered[below] < each <= at), at))
    # Where the surest answers share one figure, that figure is worth trying however few rows it lets through.
    surest = ordered[-max(5 * slack, 2) :]
    if len(surest) > 1 and surest[0] == surest[-1]:
        found.append(surest[-1])
    return np.unique([cut for cut in found if cut > ordered[0]])


def _halves(kind: Ints, sample: Sample, kinds: int) -> list[_Half]:
    """At random, with each subject on one side. The order of the rows decides nothing."""
    rows = np.bincount(kind, minlength=kinds)
    random = np.random.default_rng(rows)  # one fixed seed would tilt every file's halves the same way
    if sample.subjects is None and sample.weights is None:
        first = random.binomial(rows, 0.5)
        return [_Half(np.flatnonzero(half), Sample(half[half > 0])) for half in (first, rows - first)]
    if sample.subjects is not None:
        chooses = (random.permutation(int(sample.subjects.max()) + 1) % 2 == 0)[sample.subjects]
    else:
        chooses = np.empty(len(kind), dtype=bool)
        chooses[np.lexsort((sample.amounts, kind))] = random.random(len(kind)) < 0.5
    return [_Half(kind[side], sample.only(side)) for side in (chooses, ~chooses)]


def _rises(half: _Half) -> bool:
    """Whether surer rows are right more often, beyond chance. It looks at no one cut, so choosing one costs nothing."""
    sample = half.sample
    step, is_right = (each - np.average(each, weights=sample.amounts) for each in (half.passed, half.is_right))
    together = step * is_right / sample.amounts.sum()
    return float(together @ sample.amounts) > Z * math.sqrt(sample.variance(together * sample.repeats))


def _totals(half: _Half, cuts: int) -> tuple[_Above, list[_Above]]:
    """With no cut, and at each."""
    by_step = sum_by(half.kind, half.sample.amounts, 2 * cuts + 2).reshape(-1, 2)
    from_each_step_up = by_step[::-1].cumsum(axis=0)[::-1]
    everything, *at_each = (_Above(wrong + right, right) for wrong, right in from_each_step_up.tolist())
    return everything, at_each


def _surely(above: _Above, sample: Sample) -> float:
    """The low end of the accuracy on the rows that pass."""
    size = sample.worth(sample.rows > 0) * above.decided / float(sample.amounts.sum())
    return wilson(min(above.right / above.decided, 1) * size, size)[0]


def _handover(cuts: Floats, at: int, half: _Half) -> Handover:
    is_decided, is_right, sample = half.passed > at, half.is_right, half.sample
    return Handover(
        confidence=cuts[at],
        decided=means.share(is_decided, sample).estimate,
        accuracy=means.share(is_right[is_decided], sample.only(is_decided)).estimate,
        mistakes_handed_over=float(np.average(~is_decided[~is_right], weights=sample.amounts[~is_right])),
    )
