"""Taking the measurements, and saying each as it comes."""

import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

from benchmarks.process import in_turns
from benchmarks.slack_door import SlackDoor
from benchmarks.speed import doors
from benchmarks.speed.data import Data
from benchmarks.speed.doors import Case, Job
from benchmarks.speed.features import FEATURES
from benchmarks.speed.races import Race, Result
from benchmarks.speed.targets import Figures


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
