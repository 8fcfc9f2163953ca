"""The rows in which one kind of mistake can happen, and every candidate's two-by-two table from one count of cells."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from metrics.analyses.groups import RATIO_THAT_MATTERS
from metrics.analyses.slices.features import Feature, Span
from metrics.inference.sample import Numbers, Sample
from metrics.records import Struct, replace
from metrics.tally import Bools, Floats, Ints

FEWEST_CASES = 30
SECOND_END = 4.0  # what a range must gain in G by having two ends


class Sums(NamedTuple):
    """Over the rows of one candidate, or arrays of them for many."""

    rows: Numbers
    weight: Numbers
    wrong: Numbers
    squares: Numbers
    expected: Numbers  # the mistakes, if each row had its class's own rate
    variance: Numbers


class Contrast(NamedTuple):
    """The rate of mistakes inside and outside, each with the independent cases that it is worth."""

    inside: Numbers
    size: Numbers
    rest: Numbers
    rest_size: Numbers

    @classmethod
    def of(cls, own: Sums, every: Sums) -> "Contrast":
        """Among many classes, the rest is as it would be with the same mix of classes.

        Its size then gives the variance of the Mantel-Haenszel test, or more. With one class it is the plain table.
        """
        inside, others = own.wrong / own.weight, every.weight - own.weight
        share = np.clip(own.variance / every.variance, 1e-12, 1 - 1e-12)
        rest = np.clip((own.expected / own.weight - share * inside) / (1 - share), 0, 1)
        rest_size = others * own.weight / np.maximum(every.squares - own.squares, 1e-300) * (1 - share) / share
        return cls(inside, own.weight**2 / own.squares, rest, rest_size)

    @property
    def matters(self) -> Bools:
        """With millions of rows any gap is significant, so it must also be large enough to act on."""
        more_wrong = self.inside > RATIO_THAT_MATTERS * self.rest
        fewer_right = 1 - self.rest > RATIO_THAT_MATTERS * (1 - self.inside)
        return np.asarray(more_wrong | fewer_right)

    @property
    def deviance(self) -> Floats:
        """The likelihood-ratio statistic G."""
        pooled = (self.inside * self.size + self.rest * self.rest_size) / (self.size + self.rest_size)
        return 2 * (self.size * _divergence(self.inside, pooled) + self.rest_size * _divergence(self.rest, pooled))


def _divergence(rate: Numbers, base: Numbers) -> Floats:
    rate, base = (np.clip(each, 1e-12, 1 - 1e-12) for each in (rate, base))
    found: Floats = rate * np.log(rate / base) + (1 - rate) * np.log((1 - rate) / (1 - base))
    return found


class Cases(Struct, frozen=True, dict=True):
    features: Sequence[Feature]
    is_wrong: Bools
    sample: Sample  # a cell for each row
    classes: Ints | None = None  # where there are several

    def only(self, kept: Bools) -> Self:
        rows = np.flatnonzero(kept)
        return replace(
            self,
            features=[replace(each, codes=each.codes[rows]) for each in self.features],
            is_wrong=self.is_wrong[rows],
            sample=self.sample.only(rows),
            classes=None if self.classes is None else self.classes[rows],
        )

    @property
    def fewest(self) -> int:
        return FEWEST_CASES * self.sample.repeats

    @cached_property
    def weights(self) -> Floats:
        return np.ones(len(self.is_wrong)) if self.sample.weights is None else self.sample.weights

    @cached_property
    def rate(self) -> float:
        return float(np.average(self.is_wrong, weights=self.sample.weights))

    @cached_property
    def usual(self) -> Floats:
        """For each row, the rate of mistakes in its class."""
        if self.classes is None:
            return np.broadcast_to(self.rate, len(self.is_wrong))
        wrong, every = (np.bincount(self.classes, each) for each in (self.weights * self.is_wrong, self.weights))
        rates: Floats = wrong[self.classes] / every[self.classes]
        return rates

    @cached_property
    def total(self) -> Sums:
        return Sums(*(each[0] for each in self.sums(self.is_wrong.astype(np.intp), 1)))

    @cached_property
    def _by_class(self) -> tuple[Floats, Floats]:
        return self.weights * self.usual, self.weights * self.usual * (1 - self.usual)

    def sums(self, index: Ints, cells: int) -> Sums:
        """`index` is twice each row's cell, plus one if it is wrong."""

        def by_result(amounts: Floats | None) -> Numbers:
            return np.bincount(index, amounts, 2 * cells).reshape(cells, 2)

        counted = by_result(None)
        weighed = counted if self.sample.weights is None else by_result(self.sample.weights)
        rows, weight = counted.sum(axis=1, dtype=float), weighed.sum(axis=1, dtype=float)
        squares = rows if self.sample.weights is None else by_result(self.sample.squares).sum(axis=1)
        if self.classes is None:
            return Sums(rows, weight, weighed[:, 1], squares, weight * self.rate, weight)
        return Sums(rows, weight, weighed[:, 1], squares, *(by_result(each).sum(axis=1) for each in self._by_class))

    def within(self, inside: Bools) -> Sums:
        return Sums(*(each[1] for each in self.sums(inside * 2 + self.is_wrong, 2)))


class Candidate(NamedTuple):
    merit: float
    terms: tuple[tuple[int, Span], ...]  # the place of each feature, and the span of its codes


class Counter:
    """Finds the best candidate on a feature, or on two. One count of their cells serves all that they can make."""

    def __init__(self, cases: Cases, *, every_range: bool = False) -> None:
        self._cases, self._every_range = cases, every_range
        self._spans: dict[int, tuple[Ints, Floats, Floats]] = {}

    def candidates(self, place: int) -> int:
        return len(self._spans_of(place)[0])

    def best(self, first: int, seconds: Sequence[int] = ()) -> list[Candidate]:
        """On `first` alone, or on it together with each of the others."""
        cases, own = self._cases, self._cases.features[first]
        start = own.codes.astype(np.intp) * 2 + cases.is_wrong
        if not seconds:
            return self._best_of(cases.sums(start, own.width), (first,))
        found, index = [], np.empty_like(start)
        for second in seconds:
            other = cases.features[second]
            np.multiply(other.codes, 2 * own.width, out=index, dtype=np.intp)
            found += self._best_of(
                cases.sums(np.add(index, start, out=index), other.width * own.width), (second, first)
            )
        return found

    def _spans_of(self, place: int) -> tuple[Ints, Floats, Floats]:
        """Those with enough rows on both sides, a line of ones and zeros for each, and the price of a second end."""
        if place not in self._spans:
            feature, fewest = self._cases.features[place], self._cases.fewest
            spans, codes = feature.spans(every_range=self._every_range).T, np.arange(feature.width)
            members = (codes >= spans[:, :1]) & (codes < spans[:, 1:])
            rows = members @ np.bincount(feature.codes, minlength=feature.width)
            kept = (rows >= fewest) & (rows <= len(feature.codes) - fewest)
            self._spans[place] = spans[kept], members[kept].astype(float), SECOND_END * feature.is_band(*spans[kept].T)
        return self._spans[place]

    def _best_of(self, cells: Sums, places: tuple[int, ...]) -> list[Candidate]:
        spans, members, prices = zip(*map(self._spans_of, places), strict=True)
        sums = members[0] @ np.stack(cells).reshape(len(cells), members[0].shape[1], -1)
        sums = (sums @ members[1].T if len(places) == 2 else sums).reshape(len(cells), -1)
        own = Sums(*sums)
        kept = np.flatnonzero((own.rows >= self._cases.fewest) & (own.wrong > own.expected * (1 + 1e-9)))
        contrast = Contrast.of(Sums(*sums[:, kept]), self._cases.total)
        matters = np.flatnonzero(contrast.matters)
        kept, contrast = kept[matters], Contrast(*(each[matters] for each in contrast))
        if not len(kept):
            return []
        chosen = np.unravel_index(kept, [len(each) for each in spans])
        merit = contrast.deviance - sum(price[at] for price, at in zip(prices, chosen, strict=True))
        best = merit.argmax()
        terms = ((place, tuple(each[at[best]].tolist())) for place, each, at in zip(places, spans, chosen, strict=True))
        return [Candidate(float(merit[best]), tuple(sorted(terms)))]
