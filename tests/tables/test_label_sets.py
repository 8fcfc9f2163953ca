import json

import numpy as np
import polars as pl
import pytest
from sklearn import metrics as sk

from tests.samples import table, value
from tests.tables.outputs import FEELINGS, columns, csv, listed, marks, notes, values

TRUTH, GUESS = marks()
SETS, GUESSED = listed(TRUTH), listed(GUESS, seed=1)
CHANCES = np.where(GUESS, 0.55, 0.05) + np.random.default_rng(0).random(GUESS.shape) * 0.4
NUMBERS = ["3", "10", "7", "21"]


def expected(truth=TRUTH, guess=GUESS, weights=None):
    found = {"exact_match": sk.accuracy_score(truth, guess, sample_weight=weights)}
    for average in ("micro", "macro", "weighted"):
        scores = sk.precision_recall_fscore_support(
            truth, guess, average=average, sample_weight=weights, zero_division=0
        )
        found |= {f"{average}_{key}": value for key, value in zip(("precision", "recall", "f1"), scores, strict=False)}
    return pytest.approx(found)


def both(write, truth=SETS, guess=GUESSED):
    return {"labels": list(map(write, truth)), "predicted": list(map(write, guess))}


LAYOUTS = {
    "pipes": both("|".join),
    "with an id": {"id": range(120), **both("; ".join)},
    "commas": both(", ".join),
    "spaces": both(" ".join, listed(TRUTH, NUMBERS), listed(GUESS, NUMBERS, seed=1)),
    "none for no labels": both(lambda each: ",".join(each) or "none"),
    "JSON lists": both(json.dumps),
    "Python lists": both(str),
    "Python sets": both(lambda each: str(set(each))),
    "tuples": both(lambda each: str(tuple(each))),
    "NumPy lists": both(lambda each: str(np.array(each))),
    "lists of numbers": both(lambda each: str(list(map(int, each))), listed(TRUTH, NUMBERS), listed(GUESS, NUMBERS)),
    "unlike sides": {"true_tags": list(map(str, SETS)), "pred_tags": ["|".join(each).upper() for each in GUESSED]},
    "called tags": {
        "text": [f"Post {i}, say." for i in range(120)],
        "tags": list(map("|".join, SETS)),
        "pred": list(map("|".join, GUESSED)),
    },
    "pairs": columns("{}", FEELINGS, TRUTH * 1) | columns("{}_pred", FEELINGS, GUESS * 1),
    "marked pairs": columns("true_{}", FEELINGS, TRUTH) | columns("pred_{}", FEELINGS[::-1], GUESS[:, ::-1]),
    "yes and no": columns("{}", FEELINGS, np.where(TRUTH, "Yes", "No")) | columns("predicted {}", FEELINGS, GUESS * 1),
    "pairs and chances": columns("{}", FEELINGS, TRUTH * 1)
    | columns("pred_{}", FEELINGS, GUESS * 1)
    | columns("prob_{}", FEELINGS, 1 - CHANCES),
    "chances": columns("{}", FEELINGS, TRUTH * 1) | columns("prob_{}", FEELINGS, CHANCES),
    "logits": columns("y_{}", range(4), TRUTH * 1) | columns("logit_{}", range(4), np.log(CHANCES / (1 - CHANCES))),
    "sets beside chances": {"labels": list(map("|".join, SETS)), **columns("prob_{}", FEELINGS, CHANCES)},
    "lists of true and false": {
        "y_true": list(map(str, TRUTH.tolist())),
        "y_pred": list(map(json.dumps, GUESS.tolist())),
    },
    "lists of 0 and 1": both(str, (TRUTH * 1).tolist(), (GUESS * 1).tolist()),
    "lists of 0 and 1, and of chances": both(str, (TRUTH * 1.0).tolist(), CHANCES.tolist()),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_scikit_learns_values(score, layout):
    reply = score(csv(**LAYOUTS[layout]))
    assert (len(reply["models"]), reply["rows"], reply["advice"]["lead"]) == (
        1,
        {"used": 120, "left_out": 0},
        "micro_f1",
    )
    assert values(reply) == expected()


@pytest.mark.parametrize("ending", ["parquet", "ndjson"])
def test_stored_lists_may_hold_commas(ask, tmp_path, ending):
    labels, path = ["joy, mild", *FEELINGS[1:]], tmp_path / f"sets.{ending}"
    getattr(pl.DataFrame(both(list, listed(TRUTH, labels), listed(GUESS, labels))), f"write_{ending}")(path)
    assert values(ask(path)) == expected()


def test_rows_with_no_labels_count_and_blank_lines_do_not(score):
    assert score("actual,predicted\na|b,b|a\n,\n\n,\na,\nb,b\n\n")["rows"] == {"used": 5, "left_out": 0}
    assert score("id,actual,predicted\n1,a|b,b|a\n2,,\n,,\n  \n3,a,\n4,b,b\n")["rows"] == {"used": 4, "left_out": 0}
    assert score('actual,predicted\n"[a,b]",[a]\n[],[]\n,[b]\n[b],[b]\n')["rows"] == {"used": 3, "left_out": 1}


def test_a_label_that_only_one_side_has(score):
    truth, guess = TRUTH & [True, True, True, False], GUESS & [True, True, False, True]
    assert values(score(csv(**both("|".join, listed(truth), listed(guess))))) == expected(truth, guess)


@pytest.mark.parametrize(
    "classes",
    [
        ["Fever, mild", "Fever, severe", "Cough, mild", "Cough, severe"],
        ["Carcinoma", "Carcinoma, NOS", "Lymphoma"],
        ["tench, Tinca tinca", "goldfish, Carassius auratus", "hen"],
        ["very good", "good", "bad", "very bad", "not good"],
        ["Animal|Cat", "Animal|Dog", "Plant|Oak"],
        ["1", "1,5", "2", "2,5", "5"],
        ["(0, 10]", "(10, 20]", "(20, 30]"],
        ["[0, 10]", "[11, 20]", "[21, 30]"],
        ["['cat']", "['dog']", "['owl']"],
    ],
)
def test_a_class_name_is_no_set(score, classes):
    truth = np.resize(classes, 60)
    reply = score(csv(actual=truth, predicted=[*truth[:50], *truth[49:59]]))
    assert (len(reply["models"][0]["classes"]), values(reply)["accuracy"]) == (len(classes), pytest.approx(5 / 6))


def test_a_rare_set_beyond_the_sample(score):
    truth = np.resize(["a", "b", "c"], 6000).astype(object)
    guess = truth.copy()
    truth[1100], guess[1100] = "a|b", "b|a"
    assert values(score(csv(actual=truth.tolist(), predicted=guess.tolist())))["exact_match"] == 1


def test_options_about_labels(score):
    table = csv(**LAYOUTS["pipes"])
    assert values(score(table, "ignore=joy")) == expected(TRUTH[:, 1:], GUESS[:, 1:])
    merged = [np.column_stack((side[:, :2], side[:, 2:].any(axis=1))) for side in (TRUTH, GUESS)]
    assert values(score(table, 'rename="deep fear:fear"')) == expected(*merged)
    assert values(score(table, "positive=fear"))["f1"] == pytest.approx(sk.f1_score(TRUTH[:, 2], GUESS[:, 2]))
    pairs = csv(**LAYOUTS["pairs"])
    assert values(score(pairs, "actual=joy"))["f1"] == pytest.approx(sk.f1_score(TRUTH[:, 0], GUESS[:, 0]))
    assert values(score(pairs, "actual=joy,anger")) == expected(TRUTH[:, :2], GUESS[:, :2])
    assert score(table, "metric=kappa")["error"]["code"] == "metric_needs_one_label"


def test_sides_in_different_words_are_refused(score):
    table = csv(**both("|".join, SETS, listed(GUESS, NUMBERS)))
    assert score(table)["error"]["code"] == "no_label_in_common"
    assert values(score(table, 'rename="3:joy,10:anger,7:fear,21:deep fear"')) == expected()


def test_weights_subjects_and_groups(score):
    weights = np.random.default_rng(0).uniform(1, 4, 120)
    table = csv(sample_weight=weights, user_id=np.arange(120) // 3, side=np.repeat(["e", "w"], 60), **LAYOUTS["pipes"])
    reply = score(table, "by=side")
    assert values(reply) == expected(weights=weights)
    east = reply["models"][0]["groups"][0]["metrics"]["micro_f1"]["value"]
    assert east == pytest.approx(sk.f1_score(TRUTH[:60], GUESS[:60], average="micro", sample_weight=weights[:60]))


@pytest.mark.parametrize("metric", ["exact_match", "micro_f1", "macro_f1"])
def test_models_are_compared_row_by_row(ask, write, metric):
    weak = marks(seed=5, flips=0.3)[1]
    pairs = columns("{}", FEELINGS, TRUTH * 1) | columns("{}_pred_old", FEELINGS, weak * 1)
    one_file = write(csv(**pairs, **columns("{}_pred_new", FEELINGS, GUESS * 1)))
    old, new = (
        write(csv(id=range(120), **both(str, SETS, listed(g))), f"{n}.csv") for n, g in (("old", weak), ("new", GUESS))
    )
    for files in ([one_file], [old, new]):
        (pair,) = ask(*files, f"metric={metric}")["comparisons"]
        assert pair["paired"]
        assert "new" in pair["winner"]


def test_the_reply_lists_the_weakest_label_first(said, score, write):
    table = csv(**LAYOUTS["pipes"])
    weakest = FEELINGS[sk.f1_score(TRUTH, GUESS, average=None).argmin()]
    assert f"Recall F1 {weakest} " in said(write(table))
    assert "parted by “|”" in notes(score(table))
    assert score(table, "require=f1:50%,accuracy:95%")["verdict"]["outcome"] == "fails"


def test_a_separator_of_ones_own_or_none(score):
    assert values(score(csv(**both("/".join)), "separator=/")) == expected()
    assert "accuracy" in values(score(csv(**LAYOUTS["pipes"]), "separator=none"))


def test_scores_are_cut_where_asked(score):
    assert values(score(csv(**LAYOUTS["chances"]), "threshold=0.3")) == expected(guess=CHANCES >= 0.3)
    assert score(csv(**LAYOUTS["pairs"]), "threshold=0.3")["error"]["code"] == "needs_two_classes"


@pytest.mark.parametrize("submitted", [CHANCES, GUESS * 1])
def test_a_solution_and_a_submission_with_the_same_columns(ask, write, submitted):
    solution = write(csv(id=range(120), **columns("{}", FEELINGS, TRUTH * 1)), "solution.csv")
    reply = ask(write(csv(id=range(119, -1, -1), **columns("{}", FEELINGS, submitted[::-1])), "mine.csv"), solution)
    assert (values(reply), set(reply["models"][0]["classes"])) == (expected(), set(FEELINGS))


def test_a_label_that_is_never_true_is_not_taken_for_a_wordy_answer(score):
    guess = [[*each, "something else entirely"] if at % 9 == 0 else each for at, each in enumerate(GUESSED)]
    extra = np.arange(120) % 9 == 0
    truth, marked = np.column_stack((TRUTH, extra & False)), np.column_stack((GUESS, extra))
    assert values(score(csv(**both(", ".join, SETS, guess)))) == expected(truth, marked)


def test_one_hedged_answer_makes_no_sets(score):
    truth = ["cat", "dog", "owl"] * 20
    assert "accuracy" in values(score(csv(actual=truth, predicted=["cat, dog", *truth[1:]])))


def test_a_slip_costs_its_row_and_a_lone_side_is_named(score):
    pairs = LAYOUTS["pairs"]
    assert values(score(csv(**pairs | {"joy": ["about 1", *map(str, pairs["joy"][1:])]}))) == expected(
        TRUTH[1:], GUESS[1:]
    )
    assert "Not scored: “fear”" in notes(score(csv(**{name: pairs[name] for name in pairs if name != "fear_pred"})))


def test_sequences_of_tags_are_refused(score):
    table = csv(**both(str, [["O", "B", "O"], ["B", "I", "O", "O"]] * 9, [["B", "O", "O"], ["I", "B", "O", "O"]] * 9))
    assert score(table)["error"]["code"] == "label_sequences"


def test_blanks_that_the_model_never_agrees_with_may_be_unlabelled(score):
    sets = ["joy|fear", "joy", "fear", "anger|joy", "anger"] * 2
    content = table({"id": range(20), "actual": sets + [""] * 10, "predicted": sets * 2})
    assert score(content)["question"]["choices"] == ["(blank)", "none"]
    assert [value(score(content, f"ignore={each}"), "exact_match") for each in ("(blank)", "none")] == [1, 0.5]
    agreed = table({"id": range(20), "actual": sets + [""] * 10, "predicted": sets + ["", "joy"] * 5})
    assert value(score(agreed), "exact_match") == 0.75


def test_a_header_that_repeats_among_columns_of_labels_is_no_row(score):
    part = table({"true_a": [1, 0, 1], "true_b": [1, 1, 0], "pred_a": [1, 0, 0], "pred_b": [1, 1, 0]})
    assert score(part + part)["rows"] == {"used": 6, "left_out": 0}
