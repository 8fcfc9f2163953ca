"""Time every feature through every door and against peers, on fresh data, and judge the targets.

Each result goes to standard error as it comes, and the tables go to standard output at the end, or on Ctrl-C.
"""

import argparse
import os
import platform
import secrets
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from benchmarks.process import in_turns
from benchmarks.slack_door import SlackDoor
from benchmarks.speed import doors
from benchmarks.speed.data import Data
from benchmarks.speed.doors import Case, Job
from benchmarks.speed.features import DOORS, FEATURES, USUAL_ROWS
from benchmarks.speed.races import RACES, Race, Result
from benchmarks.speed.targets import TARGETS, Figures


class Session:
    """What one run has made and measured so far."""

    def __init__(self, seed: int, seconds: float, stack: ExitStack) -> None:
        self.seed, self.seconds, self._stack = seed, seconds, stack
        self.figures = Figures()
        self.failures: list[str] = []
        self._folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self._data: dict[int, Data] = {}
        self._cases: dict[tuple[str, int], Case] = {}
        self._started = time.monotonic()

    def race(self, race: Race) -> None:
        with self._step(f"{race.feature}, {race.rows:,} rows, against {race.against}") as say:
            case = self._case(race.feature, race.rows)
            result = Result(*in_turns([race.ours(case), race.rival(case)], race.rounds, self.seconds))
            self.figures.races[race.feature, race.rows, race.against] = result
            self.figures.timings.setdefault((race.feature, race.rows, race.door), result.ours)
            say(f"{result.ours} beside {result.rival}: {result.times_faster:.2f} times as fast")

    def time(self, feature: str, rows: int, door: str) -> None:
        if (feature, rows, door) in self.figures.timings:
            return
        with self._step(f"{feature}, {rows:,} rows, {door}") as say:
            (runs,) = in_turns([self._job(self._case(feature, rows), door)], 1, self.seconds)
            self.figures.timings[feature, rows, door] = runs
            say(f"{runs}, in {len(runs.each)} runs")

    def _job(self, case: Case, door: str) -> Job:
        if door == "slack":
            return doors.slack(case, self._slack.bot)
        return {"terminal": doors.terminal, "ask": doors.in_python, "metrics": doors.in_metrics}[door](case)

    @cached_property
    def _slack(self) -> SlackDoor:
        return self._stack.enter_context(SlackDoor())

    def _case(self, feature: str, rows: int) -> Case:
        data = self._data.setdefault(rows, Data(rows, self.seed, self._folder))
        if (feature, rows) not in self._cases:
            self._cases[feature, rows] = Case.checked(FEATURES[feature], data)
        return self._cases[feature, rows]

    @contextmanager
    def _step(self, name: str) -> Iterator[Callable[[str], None]]:
        """A failure is reported and leaves a gap, so that it does not cost the rest of a long run."""

        def say(result: str) -> None:
            print(f"{(time.monotonic() - self._started) / 60:4.1f} min  {name}: {result}", file=sys.stderr)

        try:
            yield say
        except Exception:
            self.failures.append(name)
            say(f"FAILED\n{traceback.format_exc()}")


def table(heading: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, cells))} |" for cells in (header, *rows)]
    return "\n".join([f"### {heading}\n", lines[0], f"{'|---' * len(header)}|", *lines[1:]])


def race_rows(figures: Figures) -> Iterator[Sequence[object]]:
    for (feature, rows, rival), race in figures.races.items():
        ratios = f"{race.times_faster:.2f}", f"{min(race.ratios):.2f}", len(race.ratios)
        yield feature, f"{rows:,}" if rows else "–", rival, race.rival, race.ours, *ratios


def feature_rows(
    figures: Figures, features: Sequence[str], columns: Sequence[tuple[str, int]]
) -> Iterator[Sequence[object]]:
    largest = max(rows for _, rows in columns)
    for name in features:
        most = FEATURES[name].most_rows
        cells = [figures.timings.get((name, min(rows, most), door), "–") for door, rows in columns]
        yield f"{name} (up to {most:,} rows)" if 0 < most < largest else name, *cells


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=["races", *DOORS], default=["races", *DOORS])
    parser.add_argument("--features", nargs="+", default=[""], metavar="WORDS", help="those whose names hold these")
    parser.add_argument("--rows", type=int, nargs="+", help="for every door; no race is run on more than the largest")
    parser.add_argument("--seconds", type=float, default=2, help="how long to go on repeating each measurement")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="fresh data unless given")
    asked = parser.parse_args()
    asked.features = [name for name in FEATURES if any(words in name for words in asked.features)]
    if not asked.features:
        parser.error(f"no such feature. Choose from: {'; '.join(FEATURES)}")
    return asked


def main() -> int:
    asked = arguments()
    races = [race for race in RACES if race.feature in asked.features and "races" in asked.only]
    columns = [(door, rows) for door in DOORS if door in asked.only for rows in asked.rows or USUAL_ROWS[door]]
    with ExitStack() as stack:
        session = Session(asked.seed, asked.seconds, stack)
        try:
            for race in races:
                session.race(replace(race, rows=min(race.rows, max(asked.rows or [race.rows]))))
            for door, rows in sorted(columns, key=lambda column: column[1]):  # the quick ones first
                for name in (name for name in asked.features if door in FEATURES[name].doors):
                    session.time(name, min(rows, FEATURES[name].most_rows), door)
        except KeyboardInterrupt:
            session.failures.append("everything after an interruption")

    figures = session.figures
    print(f"Seed {asked.seed}, Python {platform.python_version()}, {os.cpu_count()} cores.\n")
    print(
        table("Targets", ["Work", "Target", "Measured", "Outcome"], (each.row(figures) for each in TARGETS)), end="\n\n"
    )
    if races:
        header = ["Work", "Rows", "Against", "Its run", "Ours", "Times as fast", "Worst round", "Rounds"]
        print(table("Races", header, race_rows(figures)), end="\n\n")
    if columns:
        header = ["Feature", *(f"{door}, {rows:,}" for door, rows in columns)]
        print(table("Features, by door and rows", header, feature_rows(figures, asked.features, columns)))
    for name in session.failures:
        print(f"\nFailed: {name}")
    return 1 if session.failures else 0


if __name__ == "__main__":
    sys.exit(main())
