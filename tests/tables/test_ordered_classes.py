import numpy as np
import pytest
from sklearn import metrics as sk

from tests.tables.outputs import csv, notes, values

GRADES = np.array(["none at all", "mild", "moderate", "severe", "fatal"])
ORDER = f'order="{",".join(GRADES)}"'
TRUTH = np.random.default_rng(0).choice([0, 1, 3, 4], 200)
GUESS = (TRUTH + np.random.default_rng(1).choice([-1, 0, 1, 3], 200, p=[0.05, 0.6, 0.3, 0.05])).clip(0, 4)
GUESS[GUESS == 2] = 3  # a grade that neither side uses keeps its step


def expected(weights=None):
    given = {"sample_weight": weights}
    found = {
        f"{way}_kappa": sk.cohen_kappa_score(TRUTH, GUESS, labels=range(5), weights=way, **given)
        for way in ("linear", "quadratic")
    }
    return found | {
        "mean_absolute_error": sk.mean_absolute_error(TRUTH, GUESS, **given),
        "within_one": np.average(abs(TRUTH - GUESS) <= 1, weights=weights),
        "mean_signed_error": np.average(GUESS - TRUTH, weights=weights),
    }


def graded(reply):
    return pytest.approx({key: values(reply)[key] for key in expected()})


def test_words_follow_the_order_given(score):
    weights = np.random.default_rng(0).uniform(1, 4, 200)
    table = csv(actual=GRADES[TRUTH], predicted=GRADES[GUESS], w=weights)
    reply = score(table, ORDER, "weight=none")
    assert (reply["advice"]["lead"], reply["models"][0]["classes"]) == ("quadratic_kappa", list(GRADES))
    assert (graded(reply), reply["models"][0]["grading"]["runs"]) == (expected(), "high")
    assert graded(score(table, ORDER, "weight=w")) == expected(weights)


def test_words_are_never_ordered_by_the_alphabet(score):
    table = csv(actual=GRADES[TRUTH], predicted=GRADES[GUESS])
    assert "quadratic_kappa" not in values(score(table))
    assert score(table, "metric=qwk")["error"]["code"] == "metric_needs_order"
    assert "“fatal”" in score(table, 'order="none at all,mild,severe"')["error"]["message"]
    assert score(table, "order=mild,severe,mild")["error"]["code"] == "bad_order"
    assert "order= does not apply" in notes(score(table, ORDER, "positive=fatal"))


@pytest.mark.parametrize(("start", "step"), [(1, 1), (-2, 1), (3, 0.5), (10, 10)])
def test_numbers_are_offered_their_own_order(said, score, write, start, step):
    table = csv(actual=start + step * TRUTH, predicted=start + step * GUESS)
    offer = f"order={','.join(f'{start + step * at:g}' for at in range(5))}"
    assert offer in said(write(table)).replace('"', "")
    assert (graded(score(table)), score(table)["advice"]["lead"]) == (expected(), "accuracy")
    assert graded(score(table, offer)) == expected()


def test_an_answer_that_is_no_grade_is_the_furthest_miss(score):
    table = csv(actual=["low", "mid", "high"] * 10, predicted=["low", "mid", "high"] * 9 + ["other", "other", "high"])
    reply = score(table, "order=low,mid,high")
    assert (values(reply)["within_one"], reply["models"][0]["grading"]["off_scale"]) == (pytest.approx(28 / 30), 2)


def test_a_typed_matrix(ask):
    matrix = str(sk.confusion_matrix(TRUTH, GUESS, labels=range(5)).tolist())
    assert graded(ask(matrix, ORDER)) == expected()
    assert values(ask(matrix, "order=4,3,2,1,0"))["mean_signed_error"] == pytest.approx(
        -expected()["mean_signed_error"]
    )
    assert ask(matrix, "order=a,b,c")["error"]["code"] == "order_unlike_matrix"


def test_near_misses_beat_far_ones_at_equal_accuracy(score):
    far = np.where(GUESS == TRUTH, TRUTH, 4 - TRUTH)
    table = csv(actual=GRADES[TRUTH], pred_far=GRADES[far], pred_near=GRADES[GUESS], side=["e", "w"] * 100)
    for metric in ("quadratic_kappa", "within_one", "mae"):
        (pair,) = score(table, ORDER, f"metric={metric}")["comparisons"]
        assert (pair["winner"], pair["paired"]) == ("pred_near", True)
    reply = score(table, ORDER, "require=mae:0.6,qwk:0.7", "by=side")
    assert reply["verdict"]["models"] == {"pred_near": "passes", "pred_far": "cannot_tell"}
    assert reply["models"][1]["groups"][0]["metrics"]["within_one"]["value"] == (abs(TRUTH - GUESS) <= 1)[::2].mean()


def test_grades_with_a_unit_are_paired_so_that_the_numbers_stay(score):
    content = "actual,predicted\n" + "1,1 star\n2,2 stars\n3,3 stars\n3,2 stars\n" * 5
    assert score(content)["question"]["choices"][0] == "1 star:1,2 stars:2,3 stars:3"
