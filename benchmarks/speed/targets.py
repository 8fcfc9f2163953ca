"""The speed that the product is held to, judged on one run's figures."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from statistics import median

from benchmarks.process import Runs
from benchmarks.speed.features import FEATURES
from benchmarks.speed.races import FRAMES_RACED, PLAIN, RAPIDSTATS, SKLEARN, Result

M = 10**6


@dataclass
class Figures:
    """A target whose figure is not here raises KeyError, and was not run."""

    timings: dict[tuple[str, int, str], Runs] = field(default_factory=dict)  # by feature, rows and door
    races: dict[tuple[str, int, str], Result] = field(default_factory=dict)  # by feature, rows and rival


@dataclass(frozen=True)
class Target:
    work: str
    wanted: str  # with a place for the limit or the figure
    limit: float
    measure: Callable[[Figures], float]
    is_floor: bool = False

    def row(self, figures: Figures) -> tuple[str, str, str, str]:
        wanted = f"{'at least' if self.is_floor else 'at most'} {self.wanted.format(f'{self.limit:,g}')}"
        try:
            figure = self.measure(figures)
        except KeyError:
            return self.work, wanted, "–", "not run"
        is_met = figure >= self.limit if self.is_floor else figure <= self.limit
        return self.work, wanted, f"{figure:,.{2 if figure < 20 else 0}f}", "met" if is_met else "**missed**"


def _work(feature: str, rows: int) -> str:
    return f"{feature}, {rows:,} rows" if rows else feature


def faster(feature: str, rows: int, rival: str, times: float) -> Target:
    wanted = f"{{}} × the speed of {rival}"
    return Target(_work(feature, rows), wanted, times, lambda run: run.races[feature, rows, rival].times_faster, True)


def always_faster(feature: str, rows: int, rival: str, times: float) -> Target:
    wanted = f"{{}} × the speed of {rival}, in the worst round"
    return Target(_work(feature, rows), wanted, times, lambda run: min(run.races[feature, rows, rival].ratios), True)


def costs(feature: str, rows: int, times: float, rival: str = PLAIN) -> Target:
    wanted = f"{{}} × the time of {rival}"
    return Target(_work(feature, rows), wanted, times, lambda run: 1 / run.races[feature, rows, rival].times_faster)


def seconds(feature: str, rows: int, most: float, door: str = "terminal") -> Target:
    return Target(f"{_work(feature, rows)}, {door}", "{} s", most, lambda run: run.timings[feature, rows, door].seconds)


def milliseconds(feature: str, rows: int, most: float, door: str) -> Target:
    work = f"{_work(feature, rows)}, {door}"
    return Target(work, "{} ms", most, lambda run: 1000 * run.timings[feature, rows, door].seconds)


def memory(feature: str, rows: int, most: float) -> Target:
    return Target(_work(feature, rows), "{} MB", most, lambda run: run.timings[feature, rows, "terminal"].megabytes)


def grows_linearly(feature: str) -> Target:
    def growth(run: Figures) -> float:
        return run.timings[feature, 5 * M, "terminal"].seconds / run.timings[feature, M, "terminal"].seconds

    return Target(_work(feature, 5 * M), "{} × the time of 1,000,000 rows", 5, growth)


def report(rows: int) -> Iterator[Target]:
    def added_seconds(run: Figures) -> float:
        race = run.races["HTML report", rows, PLAIN]
        return median(ours.seconds - plain.seconds for ours, plain in zip(race.ours.each, race.rival.each, strict=True))

    def size(run: Figures) -> float:
        return run.timings["HTML report", rows, "terminal"].each[0].bytes_written / 1000

    yield Target(_work("HTML report", rows), "{} s more than the plain run", 1.5, added_seconds)
    yield Target(_work("HTML report", rows), "{} kB", 1000, size)


def _named(start: str) -> list[str]:
    return [name for name in FEATURES if name.startswith(start)]


TARGETS = [
    faster("four counts", 0, SKLEARN, 5),
    faster("counts in a story", 0, SKLEARN, 5),
    memory("four counts", 0, 100),
    faster("labels", 10 * M, RAPIDSTATS, 1),
    always_faster("labels", 10 * M, f"pandas + {SKLEARN}", 3),
    memory("labels", 10 * M, 500),
    faster("word labels", M, f"pandas + {SKLEARN}", 15),
    faster("scores", 10 * M, RAPIDSTATS, 2.5),
    memory("scores", 10 * M, 700),
    faster("scores", M, "rapidstats, 100 bootstrap draws", 10),
    faster("five models", 10 * M, RAPIDSTATS, 2),
    memory("five models", 10 * M, 1000),
    costs("five tuned models", M, 3),
    *(costs(name, 10 * M, 1.5) for name in ("filter", "split", "weights")),
    costs("join", 10 * M, 1.5, "a bare Polars join"),
    memory("join", 10 * M, 1500),
    milliseconds("scores", 100_000, 300, "slack"),
    *(milliseconds(name, 100_000, 200, "slack") for name in _named("follow-up")),
    faster("weak spots, 12 columns", M, "pysubgroup", 5),
    memory("weak spots, 12 columns", M, 700),
    grows_linearly("weak spots, 12 columns"),
    *(costs(name, 10 * M, 2) for name in _named("trend") + _named("list")),
    faster("10 class probabilities", M, f"Polars + {SKLEARN}", 4),
    memory("10 class probabilities", M, 700),
    seconds("1,000 class probabilities", 50_000, 10),
    *(seconds(name, M, 10) for name in _named("label sets")),
    *(faster(name, 10 * M, f"the {kind} frame as Parquet", 1) for name, kind in FRAMES_RACED),
    *(milliseconds(name, 1000, 30, "ask") for name in ("labels", "scores")),
    *report(1000),
    *report(10 * M),
]
