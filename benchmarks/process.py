"""Timing a whole process."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

CONFUSION = str(Path(sys.executable).with_name("confusion"))
# Python starts a tiny parent for each run, because a child inherits the peak memory of the process that forks it.
_LAUNCH = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024, status, file=sys.stderr)
"""
# An installed program has its bytecode cached, and NumPy picks its own kernels.
_UNSET = ("PYTHONDONTWRITEBYTECODE", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    printed: str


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


def typical(*command: object, repeats: int = 3) -> Run:
    runs = [once(*command) for _ in range(repeats)]
    return Run(median(run.seconds for run in runs), max(run.megabytes for run in runs), runs[0].printed)


def timed(work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
