"""Made-up predictions, and the files that hold them."""

import gzip
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

MODELS = ("forest", "svm", "knn", "tree", "mlp")
LABELS = ("y_true", "y_pred")
SCORES = (*LABELS, "forest_prob")
YEAR_2026 = (1_767_225_600, 1_798_761_600)  # in Unix seconds
WHY = "the summary of ticket {} keeps to what the source says, and there is no doubt about its dates or its names"
RIGHT_IN_100 = 82
ANSWER_STYLES = (  # what stands before the reason, and after it
    ("LABEL, because ", "."),
    ("Reading both, ", ".\n\n**Answer:** LABEL"),
    ('```json\n{"reason": "', '", "verdict": "LABEL"}\n```'),
    ("<think>Perhaps ", ".</think>\nLABEL"),
)


@dataclass
class Data:
    """The same seed gives the same rows. A file is written when it is first needed."""

    rows: int
    seed: int
    folder: Path

    def random(self) -> np.random.Generator:
        return np.random.default_rng([self.seed, self.rows])

    @cached_property
    def predictions(self) -> pl.DataFrame:
        random, count = self.random(), self.rows
        actual = random.random(count) < random.uniform(0.15, 0.35)
        signal = 1.6 * actual + random.normal(size=count) * 0.8 - 1.3
        chances = {name: 1 / (1 + np.exp(-signal - random.normal(size=count) * 0.6)) for name in MODELS}
        kind, grade = random.integers(100, size=count), random.integers(1, 6, size=count)
        return pl.DataFrame(
            {
                "y_true": actual.astype(np.int8),
                "y_pred": (chances["forest"] >= 0.5).astype(np.int8),
                **{f"{name}_prob": chance.round(8) for name, chance in chances.items()},
                "true_kind": kind,
                "pred_kind": np.where(random.random(count) < 0.8, kind, random.integers(100, size=count)),
                "true_grade": grade,
                "pred_grade": (grade + random.normal(size=count) * 0.7).round().clip(1, 5).astype(np.int8),
                "region": pl.Series([f"zone {letter}" for letter in "ABCDEFGHIJKL"]).gather(random.choice(12, count)),
                "id": np.arange(count),
                "customer_id": random.integers(max(count // 40, 30), size=count),
                "split": pl.Series(["train", "test"]).gather((random.random(count) < 0.3).astype(int)),
                "sample_weight": (random.gamma(2, size=count) + 0.1).round(3),
                "fold": random.integers(5, size=count),
                "time": np.sort(random.integers(*YEAR_2026, size=count)),
            }
        )

    def path(self, file: "File") -> Path:
        path = self.folder / str(self.rows) / file.name
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            (file.write or WRITERS[path.suffix])(file.table(self), path)
            os.sync()  # or the disk would still be busy with it during a timed run
        return path


Table = Callable[[Data], pl.DataFrame]


@dataclass(frozen=True)
class File:
    name: str
    table: Table
    write: Callable[[pl.DataFrame, Path], object] | None = None  # by default, as its name's ending says


def columns(*chosen: str | pl.Expr) -> Table:
    return lambda data: data.predictions.select(*chosen)


def dated(pattern: str) -> Table:
    return columns(*LABELS, pl.from_epoch("time").dt.to_string(pattern))


def stacked(data: Data) -> pl.DataFrame:
    half = data.predictions.head(data.rows // 2)
    return pl.concat(half.select("id", "y_true", model=pl.lit(name), prob=f"{name}_prob") for name in MODELS[:2])


def shuffled_predictions(data: Data) -> pl.DataFrame:
    return data.predictions.select("id", "y_pred").sample(fraction=1, shuffle=True, seed=data.seed)


def with_weak_spot(data: Data, width: int) -> pl.DataFrame:
    """Half of the columns are words and half numbers. It misses 65% on Android from 18:00, and 15% elsewhere."""
    random, rows = data.random(), data.rows
    platform, hour = random.choice(3, rows, p=[0.28, 0.42, 0.3]), random.integers(24, size=rows)
    found = {"platform": pl.Series(["android", "ios", "web"]).gather(platform), "hour": hour}
    for i in range(width - 2):
        words = pl.Series([f"kind {letter}" for letter in "abcdefghijkl"[: 4 + i % 9]])
        is_numeric = i % 2 == 1
        found[f"x{i}"] = (
            random.lognormal(3, 1, rows).round(2) if is_numeric else words.gather(random.choice(len(words), rows))
        )
    actual = random.random(rows) < 0.2
    is_wrong = random.random(rows) < np.where(actual, np.where((platform == 0) & (hour >= 18), 0.65, 0.15), 0.05)
    return pl.DataFrame(found | {"y_true": actual.astype(np.int8), "y_pred": (actual ^ is_wrong).astype(np.int8)})


def class_chances(data: Data, classes: int, *, as_list: bool = False) -> pl.DataFrame:
    random = data.random()
    truth = random.integers(classes, size=data.rows)
    logits = random.standard_normal((data.rows, classes), dtype=np.float32)
    logits[np.arange(data.rows), truth] += 3
    chances = np.exp(1.5 * logits)
    chances /= chances.sum(axis=1, keepdims=True)
    if as_list:
        return pl.DataFrame({"label": truth, "probs": pl.Series(chances).arr.to_list()})
    frame = pl.DataFrame(chances, [f"prob_c{i}" for i in range(classes)])
    return frame.select(("c" + pl.Series(truth).cast(pl.String)).alias("label"), pl.all())


def label_sets(data: Data, labels: int, *, as_columns: bool = False) -> pl.DataFrame:
    random, shape, names = data.random(), (data.rows, labels), [f"tag{i}" for i in range(labels)]
    truth = random.random(shape, dtype=np.float32) < 0.7 / np.arange(1, labels + 1)
    guess = truth ^ (random.random(shape, dtype=np.float32) < 0.5 / labels)
    sides = {"true": pl.DataFrame(truth, names), "pred": pl.DataFrame(guess, names)}
    if as_columns:
        found = [each.cast(pl.Int8).alias(f"{side}_{each.name}") for side, marks in sides.items() for each in marks]
    else:
        joined = pl.concat_str([pl.when(name).then(pl.lit(name)) for name in names], separator="|", ignore_nulls=True)
        found = [marks.select(joined.alias(f"{side}_labels")).to_series() for side, marks in sides.items()]
    return pl.DataFrame(found).with_row_index("id")


def llm_answers(data: Data, *, nested: bool = False) -> pl.DataFrame:
    """No two answers are alike. Those of `RIGHT_IN_100` rows in each hundred are right."""
    random, words = data.random(), pl.Series(["No", "Yes"])
    truth, is_right = random.random(data.rows) < 0.5, np.arange(data.rows) % 100 < RIGHT_IN_100
    wording = 2 * random.integers(len(ANSWER_STYLES), size=data.rows) + (truth == is_right)
    before, after = (
        pl.Series([part.replace("LABEL", word) for part in parts for word in words]).gather(wording)
        for parts in zip(*ANSWER_STYLES, strict=True)
    )
    answer = pl.concat_str(before, pl.format(WHY, pl.int_range(data.rows)), after)
    said = {"choices": pl.concat_list(pl.struct(message=pl.struct(content=answer)))} if nested else {"response": answer}
    return pl.select(label=words.gather(truth.astype(int)), **said)


def write_chances(frame: pl.DataFrame, path: Path) -> None:
    in_brackets = "[" + pl.col(pl.List(pl.Float32)).cast(pl.List(pl.String)).list.join(", ") + "]"
    frame.with_columns(in_brackets.name.keep()).write_csv(path, float_precision=6)


def write_untidily(frame: pl.DataFrame, path: Path) -> None:
    """As Excel saves it in Indonesia, with a title, a total, blanks and mixed spellings."""
    row = pl.int_range(pl.len())
    spelt = (
        pl.when(row % 1000 == 7)
        .then(None)
        .when(row % 3 == 0)
        .then(pl.format("{},0", "y_true"))
        .otherwise(pl.col("y_true").cast(pl.String))
    )
    with path.open("wb") as file:
        file.write("\ufeffHasil uji model;;\r\n\r\n".encode())
        frame.select(spelt.alias("Y True"), "y_pred", "forest_prob").write_csv(
            file, separator=";", decimal_comma=True, line_terminator="\r\n"
        )
        file.write(b"Total;;\r\n")


def write_gzip(frame: pl.DataFrame, path: Path) -> None:
    plain = path.with_suffix(".plain")
    frame.write_csv(plain)
    with plain.open("rb") as source, gzip.open(path, "wb", compresslevel=1) as target:
        shutil.copyfileobj(source, target)
    plain.unlink()


WRITERS = {
    ".csv": pl.DataFrame.write_csv,
    ".gz": write_gzip,
    ".jsonl": pl.DataFrame.write_ndjson,
    ".parquet": pl.DataFrame.write_parquet,
    ".xlsx": pl.DataFrame.write_excel,
}
