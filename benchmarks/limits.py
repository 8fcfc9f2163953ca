"""Small files that could take gigabytes, and large ones that should not. Each runs with its memory capped.

Run: python -m benchmarks.limits [WORD]   (only the trials whose names hold the word)
"""

import gzip
import json
import sys
import tempfile
from pathlib import Path

import polars as pl
import xlsxwriter

from benchmarks.process import once

CAP_BYTES = 4 * 2**30
CAP_SECONDS = 60
# Any exit status will do here, since the outcome is read from what was printed.
_CAPPED = f"""
import resource, signal, sys
resource.setrlimit(resource.RLIMIT_DATA, ({CAP_BYTES}, {CAP_BYTES}))
signal.alarm({CAP_SECONDS})
from bot.cli import main
main()
"""
RECORD = {"actual": 1, "predicted": 1}


def labels(rows: int) -> pl.LazyFrame:
    row = pl.int_range(rows, dtype=pl.UInt32)
    return pl.select(actual=row % 2 == 0, predicted=row % 4 < 2, eager=False)


def long_text(path: Path, dtype: object = pl.String) -> None:
    text = pl.Series(["x" * 2_000_000]).cast(dtype).gather([0] * 2000)
    labels(2000).with_columns(text=text).collect().write_parquet(path, statistics=False)


def distinct_texts(path: Path) -> None:
    text = pl.int_range(pl.len()).cast(pl.String) + "x" * 500_000
    labels(2000).with_columns(text=text).collect().write_parquet(path, statistics=False, data_page_size=2**30)


def many_rows(path: Path) -> None:
    pl.concat([labels(10**6).collect().lazy()] * 300).sink_parquet(path)


def stray_cell(path: Path, rows: int = 10) -> None:
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, list(RECORD))
        for i in range(1, rows + 1):
            sheet.write_row(i, 0, [i % 2, i % 3 % 2])
        sheet.write("XFD1048576", "x")


def nested(depth: int) -> str:
    return '{"actual": 1, "predicted": 1, "extra": ' + '{"a": ' * depth + "1" + "}" * (depth + 1)


def with_own_keys(count: int) -> list[dict]:
    return [{"actual": i % 2, "predicted": i % 3 % 2, f"key{i}": 1} for i in range(count)]


def scores(rows: int) -> pl.DataFrame:
    return labels(rows).cast(pl.Int8).with_columns(score=pl.int_range(rows).hash() % 10**8 / 10**8).collect()


def by_column(path: Path) -> None:
    path.write_text(json.dumps({column.name: dict(enumerate(column)) for column in scores(500_000)}))


def long_gzip(path: Path) -> None:
    with gzip.open(path, "wb", compresslevel=1) as file:
        for _ in range(32):
            file.write(b"1,1\n" * 2**24)


def short_rows(path: Path) -> None:
    path.write_text("actual,predicted," + ",".join(f"x{i}" for i in range(4990)) + "\n" + "1,1\n0,1\n\n" * 10_000)


TRIALS = {
    "Parquet, one long text in every row": long_text,
    "Parquet, one long category in every row": lambda path: long_text(path, pl.Categorical),
    "Parquet, 1 GB of different texts": distinct_texts,
    "Parquet, 300 million rows": many_rows,
    "xlsx, 10 rows and a far cell": stray_cell,
    "xlsx, 200,000 rows and a far cell": lambda path: stray_cell(path, 200_000),
    "JSON array, 300 deep": lambda path: path.write_text(f"[{nested(300)}, {nested(300)}]"),
    "JSON Lines, 900 deep": lambda path: path.write_text(f"{nested(900)}\n" * 2),
    "JSON array, 20,000 keys": lambda path: path.write_text(json.dumps(with_own_keys(20_000))),
    "JSON Lines, 20,000 keys": lambda path: path.write_text("\n".join(map(json.dumps, with_own_keys(20_000)))),
    "JSON Lines, 4,000 keys": lambda path: path.write_text("\n".join(map(json.dumps, with_own_keys(4000) * 10))),
    "JSON array, 3.8 million records": lambda path: scores(3_800_000).write_json(path),
    "JSON by column, on one line": by_column,
    "CSV, a wide header over short rows": short_rows,
    "gzip, 2 GB unpacked": long_gzip,
    "gzip, 2 GB in 32 parts": lambda path: path.write_bytes(gzip.compress(b"1,1\n" * 2**24) * 32),
}


def outcome(path: Path) -> str:
    try:
        run = once(sys.executable, "-c", _CAPPED, path, "--json")
        reply = json.loads(run.printed)
    except (RuntimeError, ValueError):
        return "crashed, or ran into the cap | |"
    said = f"{reply['rows']['used']:,} rows" if "models" in reply else (reply.get("error") or reply["question"])["code"]
    return f"{said} | {run.seconds:.1f} s | {run.megabytes:,.0f} MB"


if __name__ == "__main__":
    print("| File | Size | Outcome | Time | Memory |\n|---|---|---|---|---|")
    for name, write in TRIALS.items():
        if "".join(sys.argv[1:]) in name:
            with tempfile.TemporaryDirectory() as folder:
                write(path := Path(folder, "trial"))
                print(f"| {name} | {path.stat().st_size / 1024:,.0f} KB | {outcome(path)} |", flush=True)
