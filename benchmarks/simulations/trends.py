"""How often a trend raises a false alarm, and how often it finds a real change.

Run: python -m benchmarks.simulations.trends [false_alarms] [changes]
"""

import sys
import zlib
from collections.abc import Callable

import numpy as np

from metrics.analyses import trend
from metrics.records import Struct, replace
from metrics.results.trend import PERIOD, Trend
from metrics.tally import Tally

RUNS, POWER_RUNS = 300, 200
PERIODS_DRAWN = 3600  # at least, so that a world of few periods gets more runs

Level = Callable[[np.ndarray], np.ndarray | float]  # of each row's period


def step(at: int, before: float, after: float, until: int = 10**6) -> Level:
    return lambda period: np.where((period >= at) & (period < until), after, before)


class World(Struct, frozen=True):
    name: str
    periods: int = 12
    rows: int = 500  # in a period
    base_rate: Level = lambda _: 0.2
    recall: Level = lambda _: 0.85
    fpr: Level = lambda _: 0.05
    weighted: bool = False
    each: int = 1  # rows a subject, on average
    stay: int = 1  # periods over which a subject's rows spread
    classes: int = 2

    def draw(self, random: np.random.Generator) -> Trend:
        """Subjects keep their class, and a row repeats its subject's result 7 times in 10."""
        count = self.periods * self.rows // self.each
        subject = np.repeat(np.arange(count), random.geometric(1 / self.each, count))
        first = random.integers(1 - self.stay, self.periods, count)
        period = np.clip(first[subject] + random.integers(self.stay, size=len(subject)), 0, self.periods - 1)
        is_first_class = (random.random(count) < self.base_rate(first))[subject]
        luck = np.where(random.random(len(subject)) < 0.7, random.random(count)[subject], random.random(len(subject)))
        is_right = luck < np.where(is_first_class, self.recall(period), 1 - self.fpr(period))
        actual = np.where(is_first_class, 0, random.integers(1, self.classes, count)[subject])
        tally = Tally.from_rows(
            actual,
            predicted={"model": np.where(is_right, actual, (actual + 1) % self.classes)},
            positive=0 if self.classes == 2 else None,
            weights=random.lognormal(size=len(subject)) if self.weighted else None,
            subjects=subject if self.each > 1 else None,
        )
        timeline = trend.Timeline(period, [str(each) for each in range(self.periods)])
        return trend.report(
            replace(tally, dimensions={**tally.dimensions, PERIOD: timeline}), tally.models[0].predicted
        )

    def runs(self, count: int) -> list[Trend]:
        random = np.random.default_rng(zlib.crc32(self.name.encode()))
        return [self.draw(random) for _ in range(count)]


STEADY = (
    World("2 periods of 5,000 rows", periods=2, rows=5000),
    World("4 periods of 2,000 rows", periods=4, rows=2000),
    World("12 periods of 500 rows"),
    World("12 periods of 40 rows", rows=40),
    World("52 periods of 200 rows", periods=52, rows=200),
    World("2% positive", base_rate=lambda _: 0.02, rows=1000),
    World("weights", weighted=True),
    World("subjects, each in one period", each=10),
    World("subjects, each over 4 periods", each=10, stay=4),
    World("few subjects, each over 4 periods", each=100, stay=4),
    World("weights and subjects", weighted=True, each=10, stay=4),
    World("5 classes", classes=5),
    World("5 classes, weights and subjects", classes=5, weighted=True, each=10, stay=4),
)
ONLY_THE_MIX = (
    World("base rate from 20% to 5%", base_rate=step(6, 0.2, 0.05)),
    World("a hard class of 5 from 10% to 50%", base_rate=step(6, 0.1, 0.5), recall=lambda _: 0.5, classes=5),
)
CHANGED = (
    (World("recall from 85% to 70% halfway", recall=step(6, 0.85, 0.7)), 6),
    (World("recall from 85% to 65% in the last period", recall=step(11, 0.85, 0.65)), 11),
    (World("recall at 60% for one period", recall=step(5, 0.85, 0.6, until=6)), 5),
    (World("false positives from 5% to 9% halfway", fpr=step(6, 0.05, 0.09)), 6),
    (World("recall from 85% to 60% halfway, weights", recall=step(6, 0.85, 0.6), weighted=True), 6),
    (World("recall from 85% to 55% halfway, subjects", recall=step(6, 0.85, 0.55), each=10, stay=4), 6),
    (World("one class of 5 from 85% to 70% halfway", recall=step(6, 0.85, 0.7), classes=5), 6),
)


def false_alarms() -> None:
    print("| Nothing changes in the model | Says it changed | Says the mix changed | Either |\n|---|---|---|---|")
    for world in (*STEADY, *ONLY_THE_MIX):
        said = np.array(
            [(bool(each.change), bool(each.shift)) for each in world.runs(max(RUNS, PERIODS_DRAWN // world.periods))]
        )
        print(f"| {world.name} | {said[:, 0].mean():.1%} | {said[:, 1].mean():.1%} | {said.any(axis=1).mean():.1%} |")


def changes() -> None:
    print("| 12 periods of 500 rows | Found | At the right period | Within its stated range |\n|---|---|---|---|")
    for world, at in CHANGED:
        found = [each.change for each in world.runs(POWER_RUNS) if each.change]
        exact = np.mean([int(each.at) == at for each in found])
        within = np.mean([int(each.earliest) <= at <= int(each.latest) for each in found])
        print(f"| {world.name} | {len(found) / POWER_RUNS:.0%} | {exact:.0%} | {within:.0%} |")


if __name__ == "__main__":
    for study in sys.argv[1:] or ("false_alarms", "changes"):
        globals()[study]()
