"""At most three weak spots, each more than chance among everything that was looked at."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from metrics.analyses import privacy
from metrics.analyses.slices.counting import Candidate, Cases, Contrast, Counter
from metrics.analyses.slices.features import Feature
from metrics.analyses.slices.testing import Design, blind_spot
from metrics.goal import Goal
from metrics.inference.intervals import ALPHA
from metrics.inference.sample import Sample
from metrics.outcomes import Outcomes
from metrics.records import Struct
from metrics.results.slices import MOST_PAIRED, Blind, Mistake, Slice
from metrics.tally import SUBJECT, Bools, Dimension, Tally

MOST_SPOTS = 3
MOST_TESTED = 25  # candidates in a round, each on columns of its own
LEAST_OF_THE_FIRST = 0.1  # of its excess mistakes. Less is most often just its edge.
HURT_BY: dict[str, Mistake] = {
    **dict.fromkeys(("recall", "fnr", "npv"), "fnr"),
    **dict.fromkeys(("precision", "specificity", "fpr"), "fpr"),
}


class Found(Struct, frozen=True):
    slices: list[Slice]
    metrics: list[Mistake]  # those with enough cases to search
    paired: list[str]
    blind: Blind | None


def weak_spots(outcomes: Outcomes, features: Sequence[Feature], lead: str, goal: Goal) -> Found:
    """The mistakes that hurt the lead metric come first. If the user named that metric, no others are looked for."""
    tally, hurts = outcomes.row_by_row, HURT_BY.get(lead)
    among = _at_risk(tally, only=hurts if goal.lead and not goal.lead_is_usual else None)
    every = Cases(features, outcomes.is_wrong, Sample.of(tally), None if tally.two_class else outcomes.classes)
    metrics = [each for each in among if features and np.count_nonzero(among[each]) >= 2 * every.fewest]
    metrics.sort(key=lambda each: each != hurts)
    prices = dict(zip(("fnr", "fpr"), goal.cost or (), strict=False))
    ranked, paired, blind = [], set(), None
    for metric in metrics:
        first = _Round(every.only(among[metric]), ALPHA / len(metrics))
        paired |= set(first.paired)
        for excess, candidate in _one_after_another(first):
            if described := _described(every, tally, among[metric], candidate, metric):
                ranked.append((metric != hurts and not prices, -excess * prices.get(metric, 1), described))
        if metric == metrics[0]:
            blind = blind_spot(first.cases, metric, min(first.levels))
    slices = [described for *_, described in sorted(ranked, key=lambda each: each[:2])][:MOST_SPOTS]
    return Found(slices, metrics, [features[place].name for place in sorted(paired)], None if slices else blind)


def _at_risk(tally: Tally, only: Mistake | None) -> dict[Mistake, Bools]:
    """For each kind of mistake, the rows in which it could happen."""
    if not tally.two_class:
        return {"error_rate": np.ones(tally.rows, dtype=bool)}
    among: dict[Mistake, Bools] = {"fnr": tally.is_positive, "fpr": ~tally.is_positive}
    return {only: among[only]} if only else among


class _Round:
    """Bonferroni's correction: half of the level is shared among the single conditions, and half among the pairs."""

    def __init__(self, cases: Cases, alpha: float) -> None:
        self.cases, self.alpha = cases, alpha
        self._counter, self._design = Counter(cases), Design(cases)
        self._usable = [place for place in range(len(cases.features)) if self._counter.candidates(place)]

    @cached_property
    def levels(self) -> tuple[float, float]:
        """Every pair counts, searched or not, since the mistakes themselves choose which columns are paired."""
        sizes = list(map(self._counter.candidates, self._usable))
        singles, pairs = max(sum(sizes), 1), (sum(sizes) ** 2 - sum(each**2 for each in sizes)) // 2
        return (self.alpha / 2 / singles, self.alpha / 2 / pairs) if pairs else (self.alpha / singles,) * 2

    @cached_property
    def paired(self) -> list[int]:
        merit = {each.terms[0][0]: each.merit for each in self._singles}
        return sorted(self._usable, key=lambda place: -merit.get(place, -math.inf))[:MOST_PAIRED]

    @cached_property
    def _singles(self) -> list[Candidate]:
        return [each for place in self._usable for each in self._counter.best(place)]

    def best(self) -> Candidate | None:
        """A pair beats its parent only by more than the price of there being so many more pairs."""
        found = list(self._singles)
        for at, place in enumerate(self.paired[:-1]):
            found += self._counter.best(place, self.paired[at + 1 :])
        likeliest = sorted(found, key=self._priced, reverse=True)[:MOST_TESTED]
        # G is within a few units of the price at the level of the test, so a candidate far below cannot pass.
        tested = [self._tested(each) for each in likeliest if self._priced(each) > -15]
        best = max(filter(None, tested), key=self._priced, default=None)
        return best and self._with_finer_ends(best)

    def _priced(self, candidate: Candidate) -> float:
        return candidate.merit + 2 * math.log(self.levels[len(candidate.terms) - 1])

    def _tested(self, candidate: Candidate) -> Candidate | None:
        """With the merit that is left once the sampling is allowed for, or None if it could be chance."""
        inside = _inside(self.cases, candidate)
        contrast = self._design.contrast(inside)
        level = self.levels[len(candidate.terms) - 1]
        if self._design.p_value(inside, contrast) > level or not _are_crowds(self.cases, inside):
            return None
        lost = Contrast.of(self.cases.within(inside), self.cases.total).deviance - contrast.deviance
        return candidate._replace(merit=candidate.merit - float(lost))

    def _with_finer_ends(self, passed: Candidate) -> Candidate:
        first, *second = (place for place, _ in passed.terms)
        finer = map(self._tested, Counter(self.cases, every_range=True).best(first, second))
        return max([passed, *filter(None, finer)], key=self._priced)


def _one_after_another(search: _Round) -> Iterator[tuple[float, Candidate]]:
    """Each is sought among the rows that the earlier ones left, so that none is another name for one before it."""
    whole, most = search.cases, 0.0
    for number in range(1, MOST_SPOTS + 1):
        if not 0 < search.cases.rate < 1 or (best := search.best()) is None:
            return
        inside = _inside(search.cases, best)
        own = search.cases.within(inside)
        contrast = Contrast.of(own, search.cases.total)
        excess = float(own.weight * (contrast.inside - contrast.rest))
        if excess < LEAST_OF_THE_FIRST * most:
            return
        most = max(most, excess)
        if 2 * own.rows >= np.count_nonzero(_inside(whole, best)):
            yield excess, best
        if number < MOST_SPOTS:
            search = _Round(search.cases.only(~inside), search.alpha)


def _inside(cases: Cases, candidate: Candidate) -> Bools:
    inside: Bools = np.logical_and.reduce([cases.features[place].holds(span) for place, span in candidate.terms])
    return inside


def _are_crowds(cases: Cases, inside: Bools) -> bool:
    if (subjects := cases.sample.subjects) is None:
        return True
    tally = Tally((), False, inside.view(np.int8), cases.sample.rows, [], {SUBJECT: Dimension(subjects)})
    return bool(privacy.is_crowd(tally, tally.actual, 2).all())


def _described(every: Cases, tally: Tally, among: Bools, candidate: Candidate, metric: Mistake) -> Slice | None:
    """On all of its rows, as a filter would select them. None if those are no worse than the rest."""
    inside = _inside(every, candidate)
    sides = [inside & among, ~inside & among]
    wrong = [float(every.weights @ (side & every.is_wrong)) for side in sides]
    value, rest = (each / float(every.weights @ side) for each, side in zip(wrong, sides, strict=True))
    if value <= rest:
        return None
    conditions = [every.features[place].condition(span) for place, span in candidate.terms]
    found = Slice(conditions=conditions, metric=metric, rows=int(np.count_nonzero(inside)), value=value, rest=rest)
    if tally.two_class and not privacy.Disclosure.of(tally, (~inside).view(np.int8), 2).whole.all():
        sizes = [np.count_nonzero(side) / tally.repeats for side in sides]
        rough = [privacy.rounded_share(*each).value for each in zip((value, rest), sizes, strict=True)]
        return found.model_copy(update=dict(zip(("value", "rest"), rough, strict=True)))
    counts = [int(np.count_nonzero(rows & every.is_wrong)) for rows in (sides[0], among)]
    return found.model_copy(update={"mistakes": counts[0], "all_mistakes": counts[1], "share": wrong[0] / sum(wrong)})
