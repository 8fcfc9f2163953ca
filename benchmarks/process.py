"""Timing a whole process or a call, once or in turns with others."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import TypeVar

Result = TypeVar("Result")

MOST_ROUNDS = 11
CONFUSION = str(Path(sys.executable).with_name("confusion"))
# Python starts a tiny parent for each run, because a child inherits the peak memory of the process that forks it.
_LAUNCH = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024, status, file=sys.stderr)
"""
# An installed program has its bytecode cached, and NumPy picks its own kernels.
# Importing Polars here sets its allocator's options, which a user's shell would not have.
_UNSET = ("PYTHONDONTWRITEBYTECODE", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "_RJEM_MALLOC_CONF")


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float = 0  # known only for a whole process
    printed: str = ""
    bytes_written: int = 0


@dataclass(frozen=True)
class Runs:
    each: Sequence[Run]

    @property
    def seconds(self) -> float:
        return median(run.seconds for run in self.each)

    @property
    def megabytes(self) -> float:
        return max(run.megabytes for run in self.each)

    def __str__(self) -> str:
        taken = f"{self.seconds * 1000:.3g} ms" if self.seconds < 0.1 else f"{self.seconds:.2f} s"
        return f"{taken}, {self.megabytes:,.0f} MB" if self.megabytes else taken


def once(*command: object) -> Run:
    environment = {name: value for name, value in os.environ.items() if name not in _UNSET}
    done = subprocess.run(
        [sys.executable, "-S", "-c", _LAUNCH, *map(str, command)],
        capture_output=True,
        text=True,
        env=environment,
        check=True,
    )
    seconds, megabytes, status = map(float, done.stderr.splitlines()[-1].split())
    if status:
        raise RuntimeError(f"{command} failed:\n{done.stdout}{done.stderr}")
    return Run(seconds, megabytes, done.stdout)


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def in_turns(jobs: Sequence[Callable[[], Run]], least_rounds: int, seconds: float) -> list[Runs]:
    """The jobs take turns, so that a busy spell slows all alike. More rounds follow for as long as `seconds` allows."""
    started, rounds = time.perf_counter(), []
    while len(rounds) < MOST_ROUNDS:
        rounds.append([job() for job in jobs])
        after_another = (time.perf_counter() - started) / len(rounds) * (len(rounds) + 1)
        if len(rounds) >= least_rounds and after_another > seconds:
            break
    return [Runs(each) for each in zip(*rounds, strict=True)]
