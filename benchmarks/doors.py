"""Time `bot.ask` against the same rows as Parquet, and time and weigh a report.

Run: python -m benchmarks.doors [--rows 1000 10000000] [--seed N] [--only ask report]
"""

import argparse
import secrets
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import polars as pl

from benchmarks import data
from benchmarks.process import CONFUSION, once, timed
from bot import ask

WORDS = pl.col(*data.LABELS).replace_strict({0: "ham", 1: "spam"}, return_dtype=pl.String)
UNUSED_TEXT = pl.format("message {}", "id").alias("subject_line")
TABLES = {
    "labels": data.LABELS,
    "scores": data.SCORES,
    "words and scores": (WORDS, "forest_prob"),
    "scores beside unused text": (*data.SCORES, UNUSED_TEXT),
}
REPORTS = {
    "scores": (data.SCORES, ["spam"]),
    "five models, groups": (("y_true", *(f"{name}_prob" for name in data.MODELS), "region"), ["spam", "by=region"]),
    "100 classes": (("true_kind", "pred_kind"), []),
}


def in_turns(jobs, repeats, clock):
    """Each job's median. They take turns, so that a busy spell slows all alike."""
    runs = [[clock(job) for job in jobs] for _ in range(repeats + 1)]
    return [median(times) for times in zip(*runs[1:], strict=True)]


def cpu(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def asking(rows, folder, clock):
    for name, columns in TABLES.items():
        frame, path = rows.select(*columns), folder / "rows.parquet"
        frame.write_parquet(path)
        in_pandas = frame.to_pandas()
        as_objects = in_pandas.astype(dict.fromkeys(in_pandas.select_dtypes("str"), object))
        inputs = [path, frame, in_pandas, as_objects, frame.to_arrow()]
        times = in_turns([partial(ask, "spam", each) for each in inputs], 3 if rows.height > 10**5 else 30, clock)
        yield f"| {name} | {rows.height:,} | {' | '.join(f'{1000 * each:,.0f} ms' for each in times)} |"


def reporting(rows, folder, clock):
    for name, (columns, words) in REPORTS.items():
        path, page = folder / "rows.csv", folder / "report.html"
        rows.select(*columns).write_csv(path)
        commands = [partial(once, CONFUSION, path, *words, *flags) for flags in ([], ["--report", page])]
        plain, with_report = in_turns(commands, 3, lambda command: command().seconds)
        (alone,) = in_turns([partial(ask(" ".join(words), path).save_report, page)], 3, clock)
        figures = f"{plain:.2f} s | {with_report:.2f} s | {alone:.2f} s | {page.stat().st_size / 1000:.0f} kB"
        yield f"| {name} | {rows.height:,} | {figures} |"


PARTS = {
    "ask": (asking, ["Columns", "Rows", "Parquet", "Polars", "pandas", "pandas, text as objects", "Arrow"]),
    "report": (reporting, ["File", "Rows", "Command", "With `--report`", "`save_report` alone", "Size"]),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[10**3, 10**7])
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="fresh data unless given")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--cpu", action="store_true", help="time calls in CPU seconds, for a busy machine")
    asked = parser.parse_args()
    print(f"Seed {asked.seed}")
    for measure, header in map(PARTS.get, asked.only):
        print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
        for count in asked.rows:
            with tempfile.TemporaryDirectory() as folder:
                for line in measure(data.rows(count, asked.seed), Path(folder), cpu if asked.cpu else timed):
                    print(line, flush=True)


if __name__ == "__main__":
    main()
