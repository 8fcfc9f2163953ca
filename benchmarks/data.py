"""Made-up prediction files, one for each feature."""

import gzip
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

MODELS = ("forest", "svm", "knn", "tree", "mlp")
SENTENCE = '"Thanks for your note, which reached us on Monday; we will write back once the committee has met."'


def rows(count: int, seed: int) -> pl.DataFrame:
    random = np.random.default_rng(seed)
    actual = random.random(count) < random.uniform(0.15, 0.35)
    signal = 1.6 * actual + random.normal(size=count) * 0.8 - 1.3
    chances = {name: 1 / (1 + np.exp(-signal - random.normal(size=count) * 0.6)) for name in MODELS}
    kind = random.integers(100, size=count)
    return pl.DataFrame(
        {
            "y_true": actual.astype(np.int8),
            "y_pred": (chances["forest"] >= 0.5).astype(np.int8),
            **{f"{name}_prob": chance.round(8) for name, chance in chances.items()},
            "true_kind": kind,
            "pred_kind": np.where(random.random(count) < 0.8, kind, random.integers(100, size=count)),
            "region": random.integers(12, size=count),
            "id": np.arange(count),
            "customer_id": random.integers(max(count // 40, 30), size=count),
            "split": pl.Series(["train", "test"]).gather((random.random(count) < 0.3).astype(int)),
            "sample_weight": random.gamma(2, size=count).round(3) + 0.1,
            "fold": random.integers(5, size=count),
        }
    )


LABELS = ("y_true", "y_pred")
SCORES = (*LABELS, "forest_prob")


def csv(*columns: str | pl.Expr, **options: object) -> Callable[[pl.DataFrame, Path], None]:
    return lambda frame, path: frame.select(*columns).write_csv(path, **options)


def untidy(frame: pl.DataFrame, path: Path) -> None:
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


def zipped(frame: pl.DataFrame, path: Path) -> None:
    plain = path.with_suffix(".plain")
    csv(*SCORES)(frame, plain)
    with plain.open("rb") as source, gzip.open(path, "wb", compresslevel=1) as target:
        shutil.copyfileobj(source, target)
    plain.unlink()


def stacked(frame: pl.DataFrame, path: Path) -> None:
    half = frame.head(frame.height // 2)
    blocks = (half.select("id", "y_true", model=pl.lit(name), prob=f"{name}_prob") for name in MODELS[:2])
    pl.concat(blocks).write_csv(path)


def truth_apart(frame: pl.DataFrame, path: Path) -> None:
    """The predictions go in a second file, in another order."""
    frame.select("id", "y_true").write_csv(path)
    frame.select("id", "y_pred").sample(fraction=1, shuffle=True, seed=0).write_csv(path.with_name("predictions.csv"))


@dataclass(frozen=True)
class Feature:
    file: str
    write: Callable[[pl.DataFrame, Path], object]
    text: str = ""
    most_rows: int = 10**7
    second_file: str = ""
    turned_off: str = ""  # the same request without the feature, to time it against

    def paths(self, folder: Path) -> list[Path]:
        return [folder / name for name in (self.file, self.second_file) if name]


FEATURES = {
    "labels": Feature("labels.csv", csv(*LABELS)),
    "word labels": Feature("words.csv", csv(pl.col(*LABELS).replace_strict({0: "ham", 1: "spam"}))),
    "scores": Feature("scores.csv", csv(*SCORES), "fraud"),
    "100 classes": Feature("classes.csv", csv("true_kind", "pred_kind")),
    "tuned cut": Feature("scores.csv", csv(*SCORES), "fraud min-recall=90%"),
    "five models": Feature("models.csv", csv("y_true", "^.*_prob$"), "fraud"),
    "five tuned models": Feature("models.csv", csv("y_true", "^.*_prob$"), "fraud min-recall=90%", turned_off="fraud"),
    "groups": Feature("groups.csv", csv(*SCORES, "region"), "fraud by=region"),
    "filter": Feature("groups.csv", csv(*SCORES, "region"), "fraud where=region:1|2|3|4|5|6", turned_off="fraud"),
    "split": Feature("split.csv", csv(*SCORES, "split"), "fraud", turned_off="fraud split=all"),
    "weights": Feature("weights.csv", csv(*SCORES, "sample_weight"), "fraud", turned_off="fraud weight=none"),
    "subjects": Feature("subjects.csv", csv(*SCORES, "customer_id"), "fraud", turned_off="fraud subject=none"),
    "folds": Feature("folds.csv", csv(*SCORES, "fold"), "fraud", turned_off="fraud fold=none"),
    "stacked models": Feature("stacked.csv", stacked, "fraud"),
    "join": Feature("truth.csv", truth_apart, "fraud", second_file="predictions.csv"),
    "untidy CSV": Feature("untidy.csv", untidy, "fraud"),
    "wide, long text": Feature(
        "wide.csv",
        csv(*(pl.lit(SENTENCE).alias(f"text_{i}") for i in range(5)), *SCORES, quote_style="never"),
        "fraud",
        10**6,
    ),
    "gzip": Feature("scores.csv.gz", zipped, "fraud"),
    "xlsx": Feature("scores.xlsx", lambda frame, path: frame.select(SCORES).write_excel(path), "fraud", 10**6),
    "Parquet": Feature("scores.parquet", lambda frame, path: frame.select(SCORES).write_parquet(path), "fraud"),
    "JSON Lines": Feature("scores.jsonl", lambda frame, path: frame.select(SCORES).write_ndjson(path), "fraud"),
}


def write_all(folder: Path, count: int, seed: int) -> None:
    frame = rows(count, seed)
    frame.write_parquet(folder / "arrays.parquet")
    for feature in FEATURES.values():
        if count <= feature.most_rows and not (folder / feature.file).exists():
            feature.write(frame, folder / feature.file)


if __name__ == "__main__":
    import sys

    write_all(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
