"""Time by=auto beside pysubgroup, on wide files and on long ones; and list= beside the plain run.

Run: python -m benchmarks.rows_speed [--peer PYTHON] [--only search wide long list wide-list] [--seed N]

pysubgroup needs an older NumPy, so --peer is the Python of another environment, with pysubgroup==0.9.0 installed.
"""

import argparse
import json
import resource
import secrets
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.process import CONFUSION, once

PYSUBGROUP = """
import sys, pandas as pd, pysubgroup as ps
frame = pd.read_csv(sys.argv[1])
frame["wrong"] = frame.pop("actual") != frame.pop("predicted")
space = ps.create_selectors(frame, ignore=["wrong"])
target = ps.BinaryTarget("wrong", True)
task = ps.SubgroupDiscoveryTask(frame, target, space, result_set_size=3, depth=2, qf=ps.WRAccQF())
print(ps.Apriori().execute(task).to_descriptions()[0][1])
"""


def made_up(rows, columns, random):
    """Half of the columns are words and half numbers. It misses 65% on Android from 18:00, and 15% elsewhere."""
    platform, hour = random.choice(3, rows, p=[0.28, 0.42, 0.3]), random.integers(24, size=rows)
    found = {"platform": pl.Series(["android", "ios", "web"]).gather(platform), "hour": hour}
    for i in range(columns - 2):
        words = pl.Series([f"kind {letter}" for letter in "abcdefghijkl"[: 4 + i % 9]])
        found[f"x{i}"] = random.lognormal(3, 1, rows).round(2) if i % 2 else words.sample(rows, with_replacement=True)
    actual = random.random(rows) < 0.2
    is_wrong = random.random(rows) < np.where(actual, np.where((platform == 0) & (hour >= 18), 0.65, 0.15), 0.05)
    return pl.DataFrame(found | {"actual": actual.astype(np.int8), "predicted": (actual ^ is_wrong).astype(np.int8)})


def measured(name, *command):
    """The fastest of three runs. Processor time is given too, since other work on the machine hardly moves it."""

    def run():
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        found = once(*command)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return found.seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, found

    seconds, busy, runs = zip(*(run() for _ in range(3)), strict=True)
    peak = max(each.megabytes for each in runs)
    print(f"| {name} | {min(seconds):.2f} s | {min(busy):.2f} s | {peak:.0f} MB |", flush=True)
    return runs[0].printed


def search(path, rows, columns, random, peer=None):
    made_up(rows, columns, random).write_csv(path)
    printed = measured(f"`by=auto`, {rows:,} rows, {columns} columns", CONFUSION, path, "by=auto", "--json")
    first = json.loads(printed)["models"][0]["slices"][0]
    assert [each["column"] for each in first["conditions"]] == ["platform", "hour"], first
    if peer:
        measured("pysubgroup at depth 2, the same file", peer, "-c", PYSUBGROUP, path)


def lists(path, random, rows=10**7):
    labels = made_up(rows, 2, random).with_row_index("id")
    scores = labels.with_columns(score=(pl.col("predicted") + random.random(rows)) / 2).drop("predicted")
    for name, frame in {"labels": labels, "scores": scores}.items():
        frame.write_csv(path, float_precision=6)
        measured(f"{rows:,} {name}, plain", CONFUSION, path)
        for kind in ("mistakes", "flagged"):
            measured(f"`list={kind}`, with its CSV", CONFUSION, path, f"list={kind}", "--out", path.with_stem("out"))


def wide_list(path, random, rows=10**7):
    made_up(rows, 12, random).write_csv(path)
    measured(f"{rows:,} labels with 12 other columns, plain", CONFUSION, path)
    measured("`list=mistakes`, with its CSV", CONFUSION, path, "list=mistakes", "--out", path.with_stem("out"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer")
    parser.add_argument("--only", nargs="+", default=["search", "wide", "long", "list", "wide-list"])
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    flags = parser.parse_args()
    random = np.random.default_rng(flags.seed)
    print(f"Seed {flags.seed}\n\n| Work | Clock | Processor | Memory |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.csv")
        jobs = {
            "search": lambda: search(path, 10**6, 12, random, flags.peer),
            "wide": lambda: search(path, 10**5, 500, random),
            "long": lambda: search(path, 5 * 10**6, 12, random),
            "list": lambda: lists(path, random),
            "wide-list": lambda: wide_list(path, random),
        }
        for name in flags.only:
            jobs[name]()


if __name__ == "__main__":
    main()
