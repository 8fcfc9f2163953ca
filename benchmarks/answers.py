"""What reading an LLM's answers costs, when no two are alike.

Run: python -m benchmarks.answers
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks import process

ROWS = 1_000_000
WHY = "the summary of ticket {row} keeps to what the source says, and there is no doubt about its dates or its names"
STYLES = (
    "{label}, because " + WHY + ".",
    "Reading both, " + WHY + ".\n\n**Answer:** {label}",
    '```json\n{"reason": "' + WHY + '", "verdict": "{label}"}\n```',
    "<think>Perhaps " + WHY + ".</think>\n{label}",
)


def main() -> None:
    random = np.random.default_rng(0)
    truth, is_right = random.random(ROWS) < 0.5, random.random(ROWS) < 0.82
    words = pl.Series(["No", "Yes"])
    frame = pl.DataFrame(
        {
            "label": words.gather(truth.astype(int)),
            "said": words.gather((truth == is_right).astype(int)),
            "style": pl.Series(STYLES).gather(random.integers(len(STYLES), size=ROWS)),
        }
    ).with_row_index("row")
    answer = pl.col("style").str.splitn("{row}", 2).struct
    answer = pl.concat_str(answer[0], "row", answer[1])
    answer = (
        pl.when(pl.col("said") == "Yes")
        .then(answer.str.replace("{label}", "Yes", literal=True))
        .otherwise(answer.str.replace("{label}", "No", literal=True))
    )
    log = pl.concat_list(pl.struct(message=pl.struct(content=answer)))
    with tempfile.TemporaryDirectory() as folder:
        frame.select("label", response=answer).write_csv(table := Path(folder) / "answers.csv")
        frame.select("label", choices=log).write_ndjson(lines := Path(folder) / "log.jsonl")
        print("| 1M distinct answers | File, MB | Seconds | Memory, MB |\n|---|---|---|---|")
        for path in (table, lines):
            run = process.typical(sys.executable, "-m", "bot", path, "--json")
            assert json.loads(run.printed)["models"][0]["metrics"]["accuracy"]["value"] == is_right.mean()
            print(f"| {path.name} | {path.stat().st_size / 2**20:.0f} | {run.seconds:.1f} | {run.megabytes:.0f} |")


if __name__ == "__main__":
    main()
