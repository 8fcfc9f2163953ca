"""Random tables, longer than the sample, against a plain count of the same rows."""

import random
from collections import Counter, defaultdict

import pytest
from pytest import approx

from tests.samples import table

CELLS = {(1, 1): "tp", (0, 1): "fp", (1, 0): "fn", (0, 0): "tn"}


def some_rows(dice):
    """Whatever is rare falls outside the sample as often as inside it."""
    length, rare = dice.choice([40, 2000, 2100, 5000, 9000]), dice.choice([0, 0.0004, 0.05])
    models = dice.choice([[None], [None], ["lr", "rf", "svm"]])
    parts = {name for name in ("split", "sample_weight", "region", "fold", "id") if dice.random() < 0.5}
    tested = sorted(dice.sample(range(length - 20), 2))
    cases = [
        {
            "id": f"r{i}",
            "y_true": "" if dice.random() < rare else dice.randrange(2),
            "split": "test" if tested[0] <= i < tested[1] + 20 else "train",
            "sample_weight": 0 if dice.random() < rare else dice.choice([0.5, 1, 3.25]),
            "region": dice.choice(["north", "north", "south"]),
            "fold": i % 3,
        }
        for i in range(length)
    ]
    rows = [
        {key: case[key] for key in ["y_true", *sorted(parts)]}
        | {"y_pred": "NA" if dice.random() < rare else dice.randrange(2)}
        | ({"model": model} if model else {})
        for model in models
        for case in cases
    ]
    return dice.sample(rows, len(rows)) if dice.random() < 0.3 else rows


def is_scored(row):
    is_whole = row["y_true"] != "" and row["y_pred"] != "NA" and row.get("sample_weight") != 0
    return is_whole and row.get("split", "test") == "test" and row.get("region", "north") == "north"


@pytest.mark.parametrize("seed", range(30))
def test_every_row_is_scored_or_left_out_whatever_the_order_of_columns(score, seed):
    dice = random.Random(seed)
    rows = some_rows(dice)
    expected = defaultdict(Counter)
    for row in filter(is_scored, rows):
        expected[row.get("model", "y_pred")][CELLS[row["y_true"], row["y_pred"]]] += row.get("sample_weight", 1)

    names = dice.sample(list(rows[0]), len(rows[0]))
    reply = score(table({name: [row[name] for row in rows] for name in names}), *["region=north"] * ("region" in names))
    used = sum(map(is_scored, rows))
    assert reply["rows"] == {"used": used, "left_out": len(rows) - used}
    assert [column["name"] for column in reply["reading"]["columns"]] == names
    for model in reply["models"]:
        cells = expected.pop(model["name"])
        assert model["metrics"]["accuracy"]["value"] == approx((cells["tp"] + cells["tn"]) / cells.total())
    assert not expected
