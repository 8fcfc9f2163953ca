"""Several results: stacked in one table, with gaps, or spread over files that are joined by id."""

import json

import pytest

from tests.samples import (
    ACTUAL,
    AUC,
    CHANCE,
    COUNTS,
    PREDICTED,
    counts,
    model_names,
    named,
    notes,
    scored_rows,
    stop,
    table,
    value,
)
from tests.tables.test_formats import rows_of, workbook

IDS = [f"c{i}" for i in range(10)]
PERFECT = (5, 0, 0, 5)


def stacked(name, values, **more):
    columns = {name: [each for each in values for _ in range(10)], "y_true": ACTUAL * 2, "y_pred": PREDICTED + ACTUAL}
    return table(columns | more)


@pytest.mark.parametrize(
    ("name", "values", "more", "paired"),
    [
        ("model", ["old", "new"], {}, False),
        ("who", ["lr", "xgboost"], {}, False),
        ("Algorithm", ["a", "b"], {"id": IDS * 2}, True),
        ("model_name", ["a", "b"], {"patient_id": IDS * 2}, True),
        ("wflow_id", ["a", "b"], {"id": IDS * 2}, True),
        ("mtry", ["2", "5"], {"sample_id": IDS * 2}, True),
    ],
)
def test_stacked_models_are_rivals(score, name, values, more, paired):
    reply = score(stacked(name, values, **more))
    assert (model_names(reply), counts(reply, 0), counts(reply, 1)) == (values, COUNTS, PERFECT)
    assert (reply["comparisons"][0]["paired"], reply["rows"]["used"]) == (paired, 20)


def test_stacked_models_pair_as_their_columns_would(score):
    wide = score(table({"y_true": ACTUAL, "prob_a": CHANCE, "prob_b": CHANCE[2:] + CHANCE[:2]}))
    second = {"id": IDS[::-1], "y_true": ACTUAL[::-1], "prob": (CHANCE[2:] + CHANCE[:2])[::-1]}
    first = {"id": IDS, "y_true": ACTUAL, "prob": CHANCE}
    long = score(table({"model": ["prob_a"] * 10 + ["prob_b"] * 10} | {key: first[key] + second[key] for key in first}))
    assert long["comparisons"] == [pytest.approx(each) for each in wide["comparisons"]]


def test_a_stack_is_never_worded_as_groups_and_can_be_filtered_or_pooled(score):
    content = stacked("model", ["old", "new"])
    assert [model["groups"] for model in score(content, "by=model")["models"]] == [None, None]
    assert counts(score(content, "model=old")) == COUNTS
    assert counts(score(content, "model=none")) == (9, 2, 1, 8)


def test_the_same_cases_under_an_unknown_name_are_a_stack(score):
    truth = [1, 1, 0, 1, 0, 0, 0, 1, 0, 1, 1, 1, 0, 0, 1, 0, 0, 0, 0, 1]
    columns = {"wer": ["x"] * 20 + ["y"] * 20, "y_true": truth * 2, "y_pred": truth + truth[::-1]}
    assert model_names(score(table(columns))) == ["x", "y"]


def test_a_make_of_car_is_asked_about(score):
    content = table({"model": ["Golf", "Clio"] * 4 + ["Golf"] * 2, "y_true": ACTUAL, "y_pred": PREDICTED})
    assert score(content)["question"]["choices"] == ["model", "none"]


def test_tasks_are_not_compared_and_keep_their_own_classes(score):
    columns = {"task": ["spam"] * 10 + ["topic"] * 6, "y_true": [*ACTUAL, *"aabbcc"], "y_pred": [*PREDICTED, *"aabbca"]}
    reply = score(table(columns))
    assert (counts(reply), reply["models"][1]["classes"], reply["comparisons"]) == (COUNTS, ["a", "b", "c"], [])


def test_subjects_under_several_outcomes_are_asked_about_but_not_under_visits(score):
    columns = {"patient": IDS * 2, "y_true": ACTUAL + ACTUAL[::-1], "y_pred": PREDICTED * 2}
    content = table(columns | {"gene": ["kras"] * 10 + ["egfr"] * 10})
    assert (stop(score(content)), score(content, "model=gene")["comparisons"]) == ("model?", [])
    assert score(table(columns | {"visit": ["first"] * 10 + ["last"] * 10}))["models"][0]["sampling"]["subjects"] == 10


def test_a_model_in_the_middle_of_a_long_file(score):
    blocks = [
        f"{name},1,1\n{name},0,{flag}\n" * rows for name, flag, rows in [("lr", 0, 9000), ("rf", 1, 9), ("lr", 0, 4000)]
    ]
    reply = score("model,y_true,y_pred\n" + "".join(blocks))
    assert (model_names(reply), counts(reply, 1)) == (["lr", "rf"], (9, 9, 0, 0))


def test_each_model_is_scored_on_its_own_rows(score):
    gappy = {"svm_pred": ACTUAL[:4] + [""] * 6, "svm_prob": [0.9, 0.1, 0.8, 0.2] + [""] * 6}
    reply = score(table({"y": ACTUAL, "rf_pred": PREDICTED, "rf_prob": CHANCE, **gappy}))
    assert (counts(reply, 0), counts(reply, 1), reply["rows"]) == (COUNTS, (2, 0, 0, 2), {"used": 10, "left_out": 0})
    assert [value(reply, "roc_auc", model) for model in (0, 1)] == [AUC, 1]


@pytest.fixture
def files(ask, write):
    def call(*options, **contents):
        return ask(*(write(table(columns), f"{name}.csv") for name, columns in contents.items()), *options)

    return call


TRUTH = {"id": IDS, "label": ACTUAL}
BACKWARDS = {"id": IDS[::-1], "prediction": PREDICTED[::-1]}


@pytest.mark.parametrize(
    "contents",
    [
        {"a": TRUTH, "b": BACKWARDS},
        {"b": BACKWARDS, "a": TRUTH},
        {
            "submission": {"PassengerId": IDS, "Survived": PREDICTED},
            "solution": {"PassengerId": IDS, "Survived": ACTUAL},
        },
        {"a": {"id": IDS, "target": CHANCE}, "b": {"id": IDS, "target": ACTUAL}},
        {"a": {"id": range(10), "label": ACTUAL}, "b": {"sample_id": [f"{i}.0" for i in range(10)], "pred": PREDICTED}},
        {"a": {"text": IDS, "label": ACTUAL}, "b": {"text": IDS[::-1], "pred": PREDICTED[::-1]}},
    ],
    ids=range(6),
)
def test_truth_and_predictions_are_joined_by_id(files, contents):
    reply = files(**contents)
    assert (counts(reply), reply["rows"], len(reply["models"])) == (COUNTS, {"used": 10, "left_out": 0}, 1)


def test_files_that_say_the_same_about_themselves_are_asked_about(files):
    contents = {"a": TRUTH, "b": {"id": IDS, "label": PREDICTED}}
    assert counts(files(f"actual={files(**contents)['question']['choices'][0]}", **contents)) == COUNTS


def test_unmatched_and_duplicate_ids_are_counted(files):
    truth = {"id": [*IDS, "c0", "x", "y", "y"], "label": [*ACTUAL, 1, 1, 0, 1]}
    reply = files(a=truth, b={"id": [*IDS, "y", "z"], "pred": [*PREDICTED, 1, 1]})
    assert (counts(reply), reply["rows"]) == (COUNTS, {"used": 10, "left_out": 6})
    for said in ("1 row of “a.csv” with a duplicate id and the same", "2 rows of “a.csv” with a duplicate id and diff"):
        assert said in notes(reply)
    assert "2 rows of “b.csv” with an id that no other file has" in notes(reply)


@pytest.mark.parametrize("index", ["age", ""])
def test_rows_are_never_matched_by_position(files, index):
    first = range(10) if index == "" else [30, 30, 41, 41, 41, 52, 52, 52, 63, 63]
    assert stop(files(a={index: first, "label": ACTUAL}, b={index: first, "pred": PREDICTED})) == "join_needs_id"


def test_ids_that_never_meet_are_shown(files):
    assert stop(files(a=TRUTH, b={"id": [f"{each}.png" for each in IDS], "pred": PREDICTED})) == "ids_do_not_match"


def test_one_truth_for_several_files_or_a_stack(files):
    reply = files(truth=TRUTH, old=BACKWARDS, new={"id": IDS[:8], "prediction": ACTUAL[:8]})
    assert (counts(reply, 0), counts(reply, 1), reply["comparisons"][0]["paired"]) == (COUNTS, (4, 0, 0, 4), True)
    reply = files(truth=TRUTH, runs={"model": ["a"] * 10 + ["b"] * 10, "id": IDS * 2, "pred": PREDICTED + ACTUAL})
    assert (counts(reply, 0), counts(reply, 1), reply["comparisons"][0]["paired"]) == (COUNTS, PERFECT, True)


def test_a_key_of_two_columns(files):
    key = {"shop": [1] * 5 + [2] * 5, "week": [1, 2, 3, 4, 5] * 2}
    for options in ([], ["id=shop,week"]):
        assert counts(files(*options, a=key | {"label": ACTUAL}, b=key | {"pred": PREDICTED})) == COUNTS


@pytest.mark.parametrize("counter", ["Unnamed: 0", "index", "id"])
def test_a_real_key_beats_a_count_of_the_rows(files, counter):
    truth = {counter: range(10), "sku": IDS, "label": ACTUAL}
    assert counts(files(a=truth, b={counter: range(10), "sku": IDS[::-1], "pred": PREDICTED[::-1]})) == COUNTS


def test_one_truth_for_a_patients_several_scans(files):
    scans = {"patient": IDS * 2, "image": range(100, 120), "pred": PREDICTED * 2}
    reply = files(a={"patient": IDS, "label": ACTUAL}, b=scans)
    assert (counts(reply), reply["models"][0]["sampling"]["subjects"]) == ((8, 4, 2, 6), 10)


def test_shards_are_one_model(files):
    parts = {f"part{at}": {"id": IDS[at : at + 5], "pred": PREDICTED[at : at + 5]} for at in (0, 5)}
    reply = files(gold=TRUTH, **parts)
    assert (counts(reply), len(reply["models"])) == (COUNTS, 1)


def test_a_training_file_is_no_rival(files):
    reply = files(train_preds=TRUTH | {"pred": ACTUAL}, test_preds=TRUTH | {"pred": PREDICTED})
    assert (counts(reply), len(reply["models"]), "Not scored: “train_preds.csv”" in notes(reply)) == (COUNTS, 1, True)


def test_objects_that_map_ids_to_labels(ask, write):
    names = {"gold.json": ACTUAL, "predictions.json": PREDICTED}
    paths = [write(json.dumps({f"d{i}": each[i % 10] for i in range(100)}), name) for name, each in names.items()]
    assert counts(ask(*paths)) == (40, 20, 10, 30)


def test_stacked_margins(score):
    margins = [round(8 * chance - 4, 1) for chance in CHANCE]
    assert model_names(score(table({"model": ["a"] * 10 + ["b"] * 10, "y": ACTUAL * 2, "score": margins * 2}))) == [
        "a",
        "b",
    ]


def test_two_models_files_are_compared_row_by_row_only_on_the_same_cases(files):
    old = TRUTH | {"pred": PREDICTED}
    reply = files(old=old, new={"id": IDS[::-1], "label": ACTUAL[::-1], "pred": ACTUAL[::-1]})
    assert (model_names(reply), counts(reply, 1), reply["comparisons"][0]["paired"]) == (
        ["old.csv", "new.csv"],
        PERFECT,
        True,
    )
    for other in (
        {"id": IDS, "label": ACTUAL[::-1]},
        {"id": range(10), "label": ACTUAL},
        {"label": ACTUAL},
        TRUTH | {"sample_weight": CHANCE},
    ):
        assert not files(old=old, new=other | {"pred": PREDICTED})["comparisons"][0]["paired"]


def test_counts_at_several_thresholds_are_never_added_up(score):
    columns = {"threshold": [0.3] * 4 + [0.5] * 4, "actual": [1, 0, 1, 0] * 2, "predicted": [1, 1, 0, 0] * 2}
    reply = score(table(columns | {"count": [5, 4, 0, 1, 4, 2, 1, 3]}))
    assert (model_names(reply), counts(reply, 1)) == (["0.3", "0.5"], COUNTS)


def test_sheets_are_models_if_they_share_a_truth_and_the_test_sheet_beats_the_training_one(score):
    weak, perfect = (rows_of({"id": IDS, "actual": ACTUAL, "predicted": each}) for each in (PREDICTED, ACTUAL))
    reply = score(workbook(knn=weak, svm=perfect))
    assert (model_names(reply), counts(reply, 1), reply["comparisons"][0]["paired"]) == (["knn", "svm"], PERFECT, True)
    reply = score(workbook(train=perfect, test=weak))
    assert (counts(reply), len(reply["models"])) == (COUNTS, 1)


CROSS = {"actual": [1, 0, 1, 0] * 2, "predicted": [1, 1, 0, 0] * 2}


def test_counts_under_any_name_are_never_taken_for_eight_cases(score):
    columns = CROSS | {"model": ["a"] * 4 + ["b"] * 4}
    assert counts(score(table(columns | {"Value": [*COUNTS, 9, 1, 2, 8]}))) == COUNTS
    assert stop(score(table(columns | {"anzahl": [*COUNTS, 9, 1, 2, 8]}))) == "count?"


def test_blocks_of_counts_are_added_up_only_if_they_are_groups_of_cases(score):
    columns, halves = CROSS | {"n": [*COUNTS, 9, 1, 2, 8]}, ["x"] * 4 + ["y"] * 4
    assert stop(score(table(columns | {"rule": halves}))) == "model?"
    reply = score(table(columns | {"region": halves}))
    assert (counts(reply), "pooled over “region”" in notes(reply)) == ((13, 3, 3, 11), True)


def two_models(rows):
    actual, chance = scored_rows(rows)
    return [{"actual": actual, "predicted": (chance >= cut).astype(int)} for cut in (0.5, 0.2)]


@pytest.mark.parametrize("rows", [60, 20_000])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_the_same_cases_under_a_second_header_are_a_second_model(score, rows, mark):
    first, second = ({"id": range(rows), **each} for each in two_models(rows))
    reply = score(mark + table(first) + "\n" + mark + table(second))
    assert (counts(reply, 0), counts(reply, 1)) == (counts(score(table(first))), counts(score(table(second))))
    assert (reply["comparisons"][0]["paired"], reply["rows"]) == (True, {"used": 2 * rows, "left_out": 0})


def test_a_title_over_the_second_table_belongs_to_neither(score):
    first, second = map(table, two_models(60))
    reply = score(f"Model A\n{first}\nModel B\n{second}")
    assert (counts(reply, 0), counts(reply, 1)) == (counts(score(first)), counts(score(second)))


def test_other_cases_under_a_second_header_are_pooled_openly_and_can_be_taken_apart(score):
    first, second = two_models(60)[0], {"actual": ACTUAL, "predicted": PREDICTED}
    content = table(first) + table(second)
    pooled = score(content)
    assert (sum(counts(pooled)), "pooled over “(table)”" in notes(pooled)) == (70, True)
    assert counts(score(content, "model=(table)"), 1) == counts(score(content, "where=(table):#2")) == COUNTS


def test_tasks_under_an_unknown_name_are_known_by_their_classes(score):
    truth, guess = (named(each, "ham", "spam") + named(each, "neg", "pos") for each in (ACTUAL, PREDICTED))
    reply = score(table({"suite": ["mail"] * 10 + ["mood"] * 10, "actual": truth, "predicted": guess}))
    assert (model_names(reply), counts(reply, 0), counts(reply, 1)) == (["mail", "mood"], COUNTS, COUNTS)


def test_a_category_whose_classes_the_model_mixes_up_is_no_task(score):
    truth = named(ACTUAL, "cat", "dog") + named(ACTUAL, "oak", "elm")
    guess = [*named(PREDICTED, "cat", "dog"), *named(PREDICTED, "oak", "elm")[:-1], "cat"]
    assert len(score(table({"kind": ["pet"] * 10 + ["tree"] * 10, "actual": truth, "predicted": guess}))["models"]) == 1


@pytest.mark.parametrize(("name", "is_said"), [("head", True), ("region", False)])
def test_rows_in_blocks_under_an_unknown_name_are_pooled_openly(score, name, is_said):
    reply = score(table({name: ["toxic"] * 50 + ["insult"] * 40, **two_models(90)[0]}))
    assert (sum(counts(reply)), f"pooled over “{name}”" in notes(reply)) == (90, is_said)


@pytest.mark.parametrize(("shift", "is_joined"), [(0, True), (1, False)])
def test_files_are_joined_only_if_their_shared_features_agree(ask, write, shift, is_joined):
    actual, chance = scored_rows(60)
    ages = [20 + 7 * i % 31 for i in range(61)]
    truth = write(table({"id": range(60), "age": ages[:60], "actual": actual}), "a.csv")
    scores = write(table({"id": range(60), "age": ages[shift : shift + 60], "prob": chance}), "b.csv")
    assert ask(truth, scores).get("error", {}).get("code") == (None if is_joined else "ids_of_other_cases")
