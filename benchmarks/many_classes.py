"""Time class probabilities and label sets as whole processes, against Polars with scikit-learn on the same files.

Run: python -m benchmarks.many_classes [--seed N] [--only WORDS]
"""

import argparse
import json
import math
import secrets
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.process import CONFUSION, once, typical


def chances(path, random, rows, classes, *, as_list=False):
    truth = random.integers(classes, size=rows)
    logits = random.standard_normal((rows, classes), dtype=np.float32)
    logits[np.arange(rows), truth] += 3
    weights = np.exp(1.5 * logits)
    weights /= weights.sum(axis=1, keepdims=True)
    if as_list:
        frame = pl.DataFrame({"label": truth, "probs": pl.Series(weights).arr.to_list()})
    else:
        frame = pl.DataFrame(weights, [f"prob_c{i}" for i in range(classes)])
        frame = frame.select(("c" + pl.Series(truth).cast(pl.String)).alias("label"), pl.all())
    if path.suffix == ".parquet":
        frame.write_parquet(path)
    else:
        in_brackets = pl.col(pl.List(pl.Float32)).cast(pl.List(pl.String)).list.join(", ")
        frame.with_columns(("[" + in_brackets + "]").name.keep()).write_csv(path, float_precision=6)


def sets(path, random, rows, labels, *, as_columns=False):
    truth = random.random((rows, labels), dtype=np.float32) < 0.7 / np.arange(1, labels + 1)
    guess = truth ^ (random.random((rows, labels), dtype=np.float32) < 0.5 / labels)
    sides = {
        side: pl.DataFrame(marks, [f"tag{i}" for i in range(labels)])
        for side, marks in (("true", truth), ("pred", guess))
    }
    if as_columns:
        columns = [each.cast(pl.Int8).alias(f"{side}_{each.name}") for side, marks in sides.items() for each in marks]
    else:
        marked = [pl.when(f"tag{i}").then(pl.lit(f"tag{i}")) for i in range(labels)]
        joined = pl.concat_str(marked, separator="|", ignore_nulls=True)
        columns = [marks.select(joined.alias(f"{side}_labels")).to_series() for side, marks in sides.items()]
    pl.DataFrame(columns).with_row_index("id").write_csv(path, quote_style="never")


PEERS = Path(__file__).with_name("many_classes_peers.py")
# The file, how to make it, the request, and the peer.
WORK = {
    "1M rows of 10 chances": ("ten.csv", partial(chances, rows=10**6, classes=10), "top-k=3", "chances"),
    "the same in one list": ("list.csv", partial(chances, rows=10**6, classes=10, as_list=True), "", None),
    "50,000 rows of 1,000 chances": ("wide.csv", partial(chances, rows=50_000, classes=1000), "", None),
    "the same as a Parquet list": ("l.parquet", partial(chances, rows=50_000, classes=1000, as_list=True), "", None),
    "1M sets of 100 labels": ("sets.csv", partial(sets, rows=10**6, labels=100), "", "sets"),
    "1M rows of 20 label pairs": ("pairs.csv", partial(sets, rows=10**6, labels=20, as_columns=True), "", None),
}


def line(name, folder, seed):
    file, make, request, peer = WORK[name]
    make(path := folder / file, np.random.default_rng(seed))
    ours = (CONFUSION, path, *request.split())
    runs = [typical(*ours)]
    if peer:
        runs.append(typical(sys.executable, PEERS, peer, path))
        values = json.loads(once(*ours, "--json").printed)["models"][0]["metrics"]
        for key, value in json.loads(runs[1].printed).items():
            # Rounding leaves a few ties, which scikit-learn breaks by the order of the classes.
            assert math.isclose(value, values[key]["value"], abs_tol=1e-4), (key, value, values[key])
    path.unlink()
    cells = [f"{run.seconds:.2f} s, {run.megabytes:.0f} MB" for run in runs]
    return " | ".join(["", name, *cells, *([f"{runs[1].seconds / runs[0].seconds:.1f}"] if peer else "––"), ""]).strip()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="fresh data unless given")
    parser.add_argument("--only", default="", help="the lines whose name holds these words")
    asked = parser.parse_args()
    print(f"Seed {asked.seed}\n\n| Work | Ours | Peer | Times faster |\n{'|---' * 4}|")
    with tempfile.TemporaryDirectory() as folder:
        for name in (name for name in WORK if asked.only in name):
            print(line(name, Path(folder), asked.seed), flush=True)


if __name__ == "__main__":
    main()
