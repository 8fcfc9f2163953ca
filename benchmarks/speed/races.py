"""The race table: a feature beside a peer's script, or beside the same rows asked in a plainer way."""

import json
import math
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

import polars as pl

from benchmarks import process
from benchmarks.process import Run, Runs
from benchmarks.speed.doors import Case, Job, in_python, require, terminal
from benchmarks.speed.features import FEATURES, has
from metrics.report import ModelReport

PEERS = Path(__file__).with_name("peers.py")
# pysubgroup needs an older NumPy than we do, so it runs in an environment of its own, which `make bench` sets up.
PYSUBGROUP_PYTHON = os.environ.get("PYSUBGROUP_PYTHON", sys.executable)
FRAME_KINDS = {
    "Polars": lambda frame: frame,
    "pandas": pl.DataFrame.to_pandas,
    "pandas object": lambda frame: frame.to_pandas().astype(object),
    "Arrow": pl.DataFrame.to_arrow,
}


@dataclass(frozen=True)
class Race:
    feature: str
    rows: int
    against: str
    rival: Callable[[Case], Job]
    ours: Callable[[Case], Job] = terminal
    door: str = "terminal"
    rounds: int = 3  # at least


@dataclass(frozen=True)
class Result:
    ours: Runs
    rival: Runs

    @property
    def ratios(self) -> list[float]:
        """How many times faster we were in each round."""
        return [theirs.seconds / mine.seconds for mine, theirs in zip(self.ours.each, self.rival.each, strict=True)]

    @property
    def times_faster(self) -> float:
        return median(self.ratios)


def peer(script: str, tolerance: float = 1e-9, python: object = sys.executable) -> Callable[[Case], Job]:
    def job(case: Case) -> Run:
        run = process.once(python, PEERS, script, *case.paths)
        for values, model in zip(json.loads(run.printed), case.expected.models, strict=True):
            for key, value in values.items():
                require(_agrees(key, value, model, tolerance), f"The {key} of {script} is {value}, unlike ours")
        return run

    return lambda case: lambda: job(case)


def _agrees(key: str, value: float | list[str], model: ModelReport, tolerance: float) -> bool:
    if key == "weak_spot":  # on few rows we name none, where the peer always names one
        return not model.slices or set(value) <= {each.column for each in model.slices[0].conditions}
    return math.isclose(value, model.metrics[key].value, abs_tol=tolerance)


def plainly(text: str) -> Callable[[Case], Job]:
    """The same files, with the feature turned off."""

    def job(case: Case) -> Job:
        return terminal(Case.checked(replace(case.feature, text=text, was_done=has("counts"), output=""), case.data))

    return job


def on_frame(kind: str) -> Callable[[Case], Job]:
    return lambda case: in_python(case, [FRAME_KINDS[kind](frame) for frame in case.frames()])


def on_parquet(case: Case) -> Job:
    (frame,), path = case.frames(), case.data.folder / "frame.parquet"
    frame.write_parquet(path)
    return in_python(case, [path])


SKLEARN, RAPIDSTATS, ONE_CUT = "scikit-learn", "Polars + rapidstats", "Polars + rapidstats, at one cut"
PLAIN = "the plain run"
FRAMES_RACED = [
    *(("scores", kind) for kind in ("Polars", "pandas", "Arrow")),
    *(("word labels", kind) for kind in ("pandas", "pandas object")),
]
RACES = [
    Race("four counts", 0, SKLEARN, peer("sklearn_counts"), rounds=7),
    Race("counts in a story", 0, SKLEARN, peer("sklearn_counts"), rounds=7),
    Race("weak spots, 12 columns", 10**6, "pysubgroup", peer("pysubgroup", python=PYSUBGROUP_PYTHON), rounds=2),
    # Rounding leaves a few ties among the chances, which scikit-learn breaks by the order of the classes.
    Race("10 class probabilities", 10**6, f"Polars + {SKLEARN}", peer("sklearn_chances", 1e-4)),
    Race("label sets", 10**6, f"Polars + {SKLEARN}", peer("sklearn_sets"), rounds=1),
    Race("word labels", 10**6, f"pandas + {SKLEARN}", peer("sklearn_words"), rounds=1),
    # A bootstrap's mean is not the exact value.
    Race("scores", 10**6, "rapidstats, 100 bootstrap draws", peer("rapidstats_bootstrap", 5e-3), rounds=1),
    Race("labels", 10**7, RAPIDSTATS, peer("rapidstats_labels"), rounds=7),
    Race("labels", 10**7, f"pandas + {SKLEARN}", peer("sklearn_booleans"), rounds=5),
    Race("labels", 10**7, "a bare Polars count", peer("bare_scan")),
    Race("scores", 10**7, RAPIDSTATS, peer("rapidstats_scores", 1e-6), rounds=5),
    Race("scores", 10**7, ONE_CUT, peer("rapidstats_scores_at_one_cut", 1e-6)),
    Race("five models", 10**7, RAPIDSTATS, peer("rapidstats_scores", 1e-6), rounds=2),
    Race("five models", 10**7, ONE_CUT, peer("rapidstats_scores_at_one_cut", 1e-6), rounds=1),
    Race("join", 10**7, "a bare Polars join", peer("bare_join")),
    Race("weak spots, 12 columns", 10**6, PLAIN, plainly(""), rounds=2),
    Race("five tuned models", 10**6, PLAIN, plainly("fraud"), rounds=2),
    Race("filter", 10**7, PLAIN, plainly("fraud"), rounds=2),
    Race("split", 10**7, PLAIN, plainly("fraud split=all"), rounds=2),
    Race("weights", 10**7, PLAIN, plainly("fraud weight=none"), rounds=2),
    *(Race(name, 10**7, PLAIN, plainly(""), rounds=2) for name in FEATURES if name.startswith("trend")),
    *(Race(name, 10**7, PLAIN, plainly("fraud"), rounds=2) for name in FEATURES if name.startswith("list")),
    Race("HTML report", 10**3, PLAIN, plainly("fraud")),
    Race("HTML report", 10**7, PLAIN, plainly("fraud"), rounds=2),
    *(
        Race(name, 10**7, f"the {kind} frame as Parquet", on_parquet, on_frame(kind), "ask", rounds=5)
        for name, kind in FRAMES_RACED
    ),
]
