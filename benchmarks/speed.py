"""Time every feature through every interface, and against peers on the same files.

Run: python -m benchmarks.speed [--rows 1000 100000] [--seed N] [--only peers terminal slack python]
"""

import argparse
import json
import math
import secrets
import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median

import polars as pl

from benchmarks.data import FEATURES, MODELS
from benchmarks.process import CONFUSION, once, timed, typical
from benchmarks.slack_door import SlackDoor
from metrics import Counts, Cut, Goal, evaluate
from metrics.tally import Tally

PEERS = Path(__file__).with_name("peers.py")
COUNTS = "4 2 1 3 dropout"
# Rows, our feature, the peer, and how far its values may lie from ours. A bootstrap's mean is not the exact value.
RACES = [
    (0, "four counts", "counts", 1e-9),
    (10**6, "word labels", "sklearn_words", 1e-9),
    (10**6, "scores", "rapidstats_bootstrap", 1e-3),
    (10**7, "labels", "bare_scan", 1e-9),
    (10**7, "labels", "rapidstats_labels", 1e-9),
    (10**7, "labels", "sklearn_booleans", 1e-9),
    (10**7, "scores", "rapidstats_scores", 1e-6),
    (10**7, "join", "bare_join", 1e-9),
]


def race(folder, rows):
    for _, name, peer, tolerance in (each for each in RACES if each[0] == rows):
        files = FEATURES[name].paths(folder) if rows else []
        ours = (CONFUSION, *files, FEATURES[name].text if rows else COUNTS)
        values = json.loads(once(*ours, "--json").printed)["models"][0]["metrics"]
        mine, theirs = typical(*ours, repeats=7), typical(sys.executable, PEERS, peer, *files, repeats=5)
        for key, value in json.loads(theirs.printed).items():
            assert math.isclose(value, values[key]["value"], abs_tol=tolerance), (peer, key, value, values[key])
        cells = [f"{run.seconds:.2f} s, {run.megabytes:.0f} MB" for run in (theirs, mine)]
        yield f"| {name} | {rows:,} | {peer} | {' | '.join(cells)} | {theirs.seconds / mine.seconds:.1f} |"


def terminal(folder, features):
    for name, feature in features.items():
        run = typical(CONFUSION, *feature.paths(folder), *feature.text.split())
        without = feature.turned_off and typical(CONFUSION, *feature.paths(folder), *feature.turned_off.split())
        ratio = f" ({run.seconds / without.seconds:.1f}x)" if without else ""
        yield name, f"{run.seconds:.2f} s, {run.megabytes:.0f} MB{ratio}"
    run = typical(CONFUSION, folder / "scores.csv", "fraud", "--charts", folder / "charts")
    yield "scores and five charts", f"{run.seconds:.2f} s, {run.megabytes:.0f} MB"


def slack(folder, features):
    with SlackDoor() as door:
        door.upload("", folder / "labels.csv")
        yield "four counts", f"{median(door.command(COUNTS) for _ in range(50)) * 1000:.1f} ms"
        for name, feature in features.items():
            yield name, f"{median(door.upload(feature.text, *feature.paths(folder)) for _ in range(3)):.2f} s"


def python(folder, _):
    column = {each.name: each.to_numpy() for each in pl.read_parquet(folder / "arrays.parquet")}
    fraud = Goal(use_case="fraud", lead="recall")
    labelled = {"actual": column["y_true"], "predicted": {"forest": column["y_pred"]}, "positive": 1}
    scored = labelled | {"scores": {"forest": column["forest_prob"]}}
    jobs = {
        "labels": (labelled, fraud),
        "scores": (scored, fraud),
        "100 classes": ({"actual": column["true_kind"], "predicted": {"model": column["pred_kind"]}}, None),
        "tuned cut": (scored, Goal(lead="recall", cut=Cut(min_recall=0.9))),
        "five models": (
            labelled | {"predicted": None, "scores": {name: column[f"{name}_prob"] for name in MODELS}},
            fraud,
        ),
        "groups": (scored | {"groups": column["region"]}, fraud),
        "weights": (scored | {"weights": column["sample_weight"]}, fraud),
        "subjects": (scored | {"subjects": column["customer_id"]}, fraud),
        "folds": (scored | {"folds": column["fold"]}, fraud),
    }
    work = {"four counts": lambda: evaluate(Counts(tp=4, fp=2, fn=1, tn=3), fraud)}
    work |= {
        name: partial(lambda rows, goal: evaluate(Tally.from_rows(**rows), goal), *job) for name, job in jobs.items()
    }
    for name, each in work.items():
        yield name, f"{median(timed(each) for _ in range(3)) * 1000:,.1f} ms"


DOORS = {"terminal": terminal, "slack": slack, "python": python}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[10**3, 10**5, 10**6, 10**7])
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="fresh data unless given")
    parser.add_argument("--only", nargs="+", choices=["peers", *DOORS], default=["peers", *DOORS])
    asked = parser.parse_args()
    races = list(race(None, 0)) if "peers" in asked.only else []
    tables = {door: defaultdict(dict) for door in DOORS if door in asked.only}
    for rows in asked.rows:
        with tempfile.TemporaryDirectory() as name:
            once(sys.executable, "-m", "benchmarks.data", name, rows, asked.seed)
            features = {name: feature for name, feature in FEATURES.items() if rows <= feature.most_rows}
            races += race(Path(name), rows) if "peers" in asked.only else []
            for door, table in tables.items():
                for feature, figure in DOORS[door](Path(name), features):
                    table[feature][rows] = figure

    print(
        f"Seed {asked.seed}\n\n| Work | Rows | Peer | Peer's run | Ours | Times faster |\n{'|---' * 6}|",
        *races,
        sep="\n",
    )
    for door, table in tables.items():
        print(
            f"\n| {door} | {' | '.join(f'{rows:,} rows' for rows in asked.rows)} |\n{'|---' * (len(asked.rows) + 1)}|"
        )
        for feature, figures in table.items():
            print(f"| {feature} | {' | '.join(figures.get(rows, '–') for rows in asked.rows)} |")


if __name__ == "__main__":
    main()
