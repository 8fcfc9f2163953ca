"""Which rows are scored, and how much each counts: splits, filters, weights, counts, subjects and folds."""

import shlex

import pytest
from pytest import approx

from tests.samples import (
    ACTUAL,
    CHANCE,
    COUNTS,
    PREDICTED,
    counts,
    findings,
    interval,
    notes,
    roles,
    stop,
    table,
    value,
)

LABELS = {"y_true": ACTUAL, "y_pred": PREDICTED}


def trained_then_tested(name, training, test):
    return table({name: [training] * 60 + [test] * 10, "y_true": ACTUAL * 7, "y_pred": ACTUAL * 6 + PREDICTED})


@pytest.mark.parametrize(
    "split",
    [
        ("split", "train", "test"),
        ("Set", "Training", "Validation"),
        ("dataset", "train", "holdout"),
        ("jenis data", "data latih", "data uji"),
        ("is_train", True, False),
        ("is_test", 0, 1),
        ("train", "yes", "no"),
        ("is_valid", False, True),
        ("split", "train", "march"),
        ("used_for_training", 1, 0),
        ("sample type", "in-sample", "out-of-sample"),
    ],
    ids=str,
)
def test_only_held_out_rows_are_scored(score, split):
    reply = score(trained_then_tested(*split))
    assert (counts(reply), reply["rows"], roles(reply)[split[0]]) == (COUNTS, {"used": 10, "left_out": 60}, "split")
    assert "better_in_training" in findings(reply)
    assert score(trained_then_tested(*split), "split=all")["rows"] == {"used": 70, "left_out": 0}
    assert score(trained_then_tested(*split), "split=train")["rows"] == {"used": 60, "left_out": 10}


def test_the_split_is_said_above_the_matrix(said, write):
    reply = said(write(trained_then_tested("split", "train", "test")))
    assert reply.index("Scored the 10 rows marked “test”") < reply.index("(TP)")


def test_test_rows_come_before_validation_rows_unless_they_have_no_truth(score):
    columns = {"split": ["train"] * 10 + ["val"] * 10 + ["test"] * 10, "y_pred": ACTUAL + PREDICTED + ACTUAL}
    assert value(score(table(columns | {"y_true": ACTUAL * 3})), "accuracy") == 1
    assert counts(score(table(columns | {"y_true": ACTUAL * 2 + [""] * 10}))) == COUNTS


@pytest.mark.parametrize("sides", [("A", "B"), ("test", "external test")])
def test_a_split_with_no_clear_side_is_asked_about(score, sides):
    content = trained_then_tested("split", *sides)
    used = [score(content, f"split={choice}")["rows"]["used"] for choice in score(content)["question"]["choices"]]
    assert sorted(used) == [10, 60, 70]


@pytest.mark.parametrize("feature", [("arm", "control", "test"), ("mode", "train", "bus"), ("test", 0, 1)], ids=str)
def test_a_feature_with_such_words_is_no_split(score, feature):
    assert score(trained_then_tested(*feature))["rows"]["used"] == 70


@pytest.mark.parametrize("flag", [("training", 1, 0), ("is_valid", 1, 0)], ids=str)
def test_a_flag_that_may_be_a_feature_is_asked_about(score, flag):
    assert stop(score(trained_then_tested(*flag))) == "split?"


def test_test_rows_with_a_placeholder_give_way_to_validation_rows(score):
    assert (
        counts(score(table({"split": ["val"] * 10 + ["test"] * 10, "y": ACTUAL + [-1] * 10, "pred": PREDICTED * 2})))
        == COUNTS
    )


def test_training_rows_alone_are_scored_with_a_warning(score):
    assert "marks as training rows" in notes(score(table({"split": ["train"] * 10, **LABELS})))


PEOPLE = table(
    LABELS
    | {
        "Region": ["North", "north ", "South", "East"] * 2 + ["East", ""],
        "age": [20, 25, 30, 35, 40, 45, 50, 55, 60, ""],
        "vip": [True, False] * 5,
        "day": [f"2026-03-{day:02} 18:00" for day in range(1, 11)],
        "release": ["1.1"] * 7 + ["1.10"] * 3,
    }
)


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        ("region=north", 4),
        ("where=region:north|south", 6),
        ("where=region!=east", 7),
        ("where=age>=40", 5),
        ("age<40", 4),
        ("where=age>=40,region:north|south", 3),
        ("vip=1", 5),
        ("where=day<=2026-03-04", 4),
        ("release=1.1", 7),
    ],
)
def test_filters(score, condition, kept):
    assert score(PEOPLE, condition)["rows"] == {"used": kept, "left_out": 10 - kept}


@pytest.mark.parametrize(
    ("condition", "code", "says"),
    [
        ("region=west", "no_such_value", "“East”, “North”"),
        ("region=north|sooth", "no_such_value", "“sooth”"),
        ("where=age>99", "filters_exclude_all", "age > 99"),
        ("where=region>4", "cannot_compare", "numbers"),
        ("regoin=north", "no_column_to_filter", "“Region”"),
        ("split=test", "no_split", "training"),
        ("treshold=0.3", "mistyped_option", "threshold="),
    ],
)
def test_a_bad_filter_names_the_cause(score, condition, code, says):
    error = score(PEOPLE, condition)["error"]
    assert error["code"] == code
    assert says in error["message"]
    assert code == "mistyped_option" or "models" in score(PEOPLE, *shlex.split(error["example"]))


WEIGHTS = [0.5, 3, 1, 2.5, 1, 1, 1, 4, 6, 1]


@pytest.mark.parametrize("name", ["sample_weight", "Case Weights", "bobot_sampel", "case_wts", "inv_prob_weight"])
def test_weights(score, name):
    reply = score(table(LABELS | {"prob": CHANCE, name: WEIGHTS}))
    assert (value(reply, "precision"), value(reply, "recall")) == approx((3.5 / 9, 3.5 / 9.5))
    assert reply["rows"]["used"] == 10
    assert counts(score(table(LABELS | {name: WEIGHTS}), "weight=none")) == COUNTS


def test_a_bare_weight_may_be_kilograms(score):
    content = table(LABELS | {"weight": range(60, 90, 3)})
    assert score(content)["question"]["choices"] == ["weight", "none"]
    reply = score(table(LABELS | {"weight": range(60, 90, 3), "height": range(160, 190, 3)}))
    assert (counts(reply), "Rows are not weighted" in notes(reply)) == (COUNTS, True)
    assert counts(score(table(LABELS | {"weight": [1] * 10}))) == COUNTS


def far_down(header, usual, odd):
    rows = [f"1,1,{usual}", f"0,1,{usual}", f"0,0,{usual}1"] * 4000
    rows[3217] = f"1,1,{odd}"
    return f"actual,predicted,{header}\n" + "\n".join(rows)


def test_a_code_for_no_score_does_not_rescale_the_chances(score):
    for code in (99, -999):
        reply = score(far_down("prob", 0.7, code), "score=prob")
        assert (reply["rows"]["left_out"], reply["models"][0]["threshold"]["value"]) == (1, 0.5)


def test_columns_that_are_filled_only_beyond_the_sample(score):
    rows = [f"{i % 2},1," for i in range(12_000)]
    rows[3210:3220] = [f"{actual},1,{guess}" for actual, guess in zip(ACTUAL, PREDICTED, strict=True)]
    assert counts(score("actual,pred_a,pred_b\n" + "\n".join(rows)), 1) == COUNTS


def test_bad_weights_far_down(score):
    assert stop(score(far_down("sample_weight", 2, -1))) == "negative_weight"
    for odd in ("", "n/a", "inf", 0):
        assert score(far_down("sample_weight", 2, odd))["rows"] == {"used": 11_999, "left_out": 1}


@pytest.mark.parametrize(("odd", "code"), [(-3, "negative_count"), (2.5, "count_not_whole"), ("", "count_missing")])
def test_bad_counts_far_down(score, odd, code):
    assert stop(score(far_down("n", 2, odd), "count=n")) == code


def test_a_dash_among_counts_is_zero(score):
    assert counts(score("actual,predicted,n\n1,1,40\n0,1,-\n1,0,3\n0,0,57\n")) == (40, 0, 3, 57)


def test_counts_for_each_day_need_no_question(score):
    cells = [(1, 1, 40), (0, 1, 2), (1, 0, 3), (0, 0, 955)]
    lines = [
        f"2026-{1 + day // 28:02}-{1 + day % 28:02},{a},{p},{n},{n / 1000}" for day in range(60) for a, p, n in cells
    ]
    assert counts(score("date,actual,predicted,count,share\n" + "\n".join(lines))) == (2400, 120, 180, 57_300)


@pytest.mark.parametrize("name", ["patient_id", "Customer", "NIM", "id"])
def test_repeated_subjects_widen_the_interval(score, name):
    hits = [9, 10, 4, 8, 10, 7, 10, 6]
    columns = {name: [f"s{i}" for i in range(8) for _ in range(10)], "actual": [1] * 80}
    content = table(columns | {"predicted": [int(row < count) for count in hits for row in range(10)]})
    assert interval(score(content), "recall") == approx((0.572, 0.923), abs=1e-3)
    assert interval(score(content, "subject=none"), "recall") == approx((0.700, 0.873), abs=1e-3)


def test_subjects_that_recur_only_beyond_the_sample(score):
    rows = [f"u{(i * 7919) % 30_011},{i % 2},{int(i % 3 > 0)}" for i in range(60_000)]
    assert roles(score("user_id,actual,predicted\n" + "\n".join(rows)))["user_id"] == "subject"


def test_a_few_recurring_codes_are_mentioned_and_not_used(score):
    reply = score(table(LABELS | {"shop_id": [1, 1, 1, 2, 2, 2, 3, 3, 3, 3]}))
    assert (roles(reply)["shop_id"] != "subject", "“shop_id” recurs" in notes(reply)) == (True, True)


@pytest.mark.parametrize("fold", [("fold", range(3)), ("Resample", ["Fold1", "Fold2", "Fold3"]), ("split", range(3))])
def test_folds(score, fold):
    name, values = fold
    columns = {name: [each for each in values for _ in range(10)], "y_true": ACTUAL * 3}
    content = table(columns | {"y_pred": PREDICTED + ACTUAL + PREDICTED})
    assert [each["metrics"]["accuracy"]["value"] for each in score(content)["models"][0]["folds"]] == [0.7, 1, 0.7]
    assert score(content, "fold=none")["models"][0]["folds"] is None


def test_a_folds_number_is_a_filter(score):
    content = table({"fold": [0] * 10 + [1] * 10, "y_true": ACTUAL * 2, "y_pred": ACTUAL + PREDICTED})
    assert counts(score(content, "fold=1")) == COUNTS


@pytest.mark.parametrize(
    "repeats",
    [
        {"seed": [1] * 10 + [2] * 10 + [3] * 10},
        {"rowIndex": [*range(10)] * 3, "Resample": [f"Fold{i // 5}.Rep{rep}" for rep in range(3) for i in range(10)]},
    ],
    ids=lambda columns: ",".join(columns),
)
def test_repeats_add_no_cases(score, repeats):
    reply = score(table({"obs": ACTUAL * 3, "pred": PREDICTED * 3, **repeats}))
    assert interval(reply, "recall") == approx(interval(score(table(LABELS)), "recall"))


def test_a_weight_too_large_to_square_is_left_out_and_the_others_still_count(score):
    found = score("actual,predicted,sample_weight\n" + "1,1,3\n1,0,1\n0,0,1\n" * 5 + "0,1,1e308\n")
    assert (found["rows"]["left_out"], found["models"][0]["metrics"]["recall"]["value"]) == (1, pytest.approx(0.75))
