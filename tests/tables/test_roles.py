"""Columns whose names mislead, or say nothing, until they are weighed against their values."""

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

from tests.samples import counts, model_names, named, notes, roles, scored_rows, stop, table, value

ROWS = 200
TRUTH, CHANCE = scored_rows(ROWS)
CHANCE = CHANCE.round(5)
GUESS = (CHANCE >= 0.5).astype(int)
COUNTS = tuple(int(((a == TRUTH) & (b == GUESS)).sum()) for a, b in [(1, 1), (0, 1), (1, 0), (0, 0)])
AUC = roc_auc_score(TRUTH, CHANCE)
OTHER_TRUTH, OTHER_CHANCE = scored_rows(ROWS, seed=1)
NOISE = np.random.default_rng(2).normal(size=(4, ROWS)).round(4)


def is_the_one_model(reply):
    return (len(reply["models"]), counts(reply), value(reply, "roc_auc")) == (1, COUNTS, approx(AUC))


@pytest.mark.parametrize("options", [[], ["actual=y_bill_wrong"]])
@pytest.mark.parametrize(
    "beside",
    [
        {"top_causes_bill_wrong": ["age|plan", "plan|city", "city", "age|city"] * 50},
        {"has_high_confidence": [0] * ROWS},
        {"lives_in_high_risk_area": OTHER_TRUTH},
        {"oof_p_will_call": OTHER_CHANCE},
    ],
)
def test_a_score_named_after_the_truth_is_not_displaced(score, beside, options):
    assert is_the_one_model(score(table({"y_bill_wrong": TRUTH, "oof_p_bill_wrong": CHANCE, **beside}), *options))


@pytest.mark.parametrize("labels", [{}, {"churn_pred": GUESS}])
def test_a_score_under_another_name_is_a_rival_only_if_it_ranks_the_truth(score, labels):
    columns = {"churn": TRUTH, "churn_prob": CHANCE, **labels}
    reply = score(table(columns | {"upsell_prob": OTHER_CHANCE}))
    assert is_the_one_model(reply)
    assert "Not scored: “upsell_prob”" in notes(reply)
    assert len(score(table(columns | {"new_prob": (3 * CHANCE + OTHER_CHANCE) / 4}))["models"]) == 2


def test_fractions_among_features_and_copies_of_a_score_are_not_offered_as_models(score):
    features = {"area": 50 * NOISE[0], "depth": 9 * NOISE[1], "mass": 7 * NOISE[2]}
    fraction = (0.15 * TRUTH + 0.85 * OTHER_CHANCE).round(4)
    model = {"label": TRUTH, "rf_pred": GUESS, "rf_score": CHANCE, "roundness": fraction}
    reply = score(table(model | features | {"raw_score": CHANCE}))
    assert (is_the_one_model(reply), "Not scored" in notes(reply)) == (True, False)
    assert "Not scored: “roundness”" in notes(score(table(model)))
    assert "Not scored: “acme”" in notes(score(table(model | features | {"acme": (TRUTH + OTHER_CHANCE) / 2})))


@pytest.mark.parametrize(
    ("truth", "yes", "no", "positive"),
    [
        (("false", "true"), "true_logit", "false_logit", "true"),
        ((0, 1), "logit_true", "logit_false", "1"),
        (("fake", "real"), "real_logit", "fake_logit", "real"),
        (("ham", "spam"), "logit_spam", "logit_ham", "spam"),
    ],
)
@pytest.mark.parametrize("beside", ["nothing", "labels", "confidence"])
def test_both_logits_are_read_even_of_a_class_called_true(score, truth, yes, no, positive, beside):
    columns = {"label": named(TRUTH, *truth), yes: np.log(CHANCE / (1 - CHANCE)) + NOISE[0], no: NOISE[0]}
    columns |= {} if beside == "nothing" else {"predicted": named(GUESS, *truth)}
    columns |= {"confidence": np.maximum(CHANCE, 1 - CHANCE)} if beside == "confidence" else {}
    reply = score(table(columns), f"positive={positive}")
    assert (is_the_one_model(reply), "Not scored" in notes(reply)) == (True, False)


def test_a_true_score_beside_another_is_still_the_truth(score):
    assert counts(score(table({"true_score": TRUTH, "predicted_score": GUESS}))) == COUNTS


@pytest.mark.parametrize("options", [[], ["positive=high"]])
@pytest.mark.parametrize(
    ("points", "cuts"), [(100 * CHANCE, [50]), ((100 * CHANCE).round(), [40]), (CHANCE, [0.2, 0.5])]
)
def test_the_bands_of_a_score_are_not_its_truth(score, points, cuts, options):
    bands = np.array(["low", "high", "urgent"])[np.digitize(points, cuts)]
    content = table({"age": 40 + NOISE[0], "risk_score": points, "category": bands})
    assert stop(score(content, *options)) == "truth_from_model"
    assert "models" in score(content, "actual=category", "positive=low")


def test_a_truth_may_be_cut_from_a_mark_beside_the_model_s_chances(score):
    marks = np.where(TRUTH, 60 + 40 * OTHER_CHANCE, 60 - 50 * OTHER_CHANCE).round(1)
    assert is_the_one_model(score(table({"label": TRUTH, "exam_score": marks, "probability": CHANCE})))


def test_a_refusal_names_the_score_that_a_label_was_cut_from(score):
    assert "“label” follows from “prob”" in score(table({"label": GUESS, "prob": CHANCE}))["error"]["message"]


def test_a_question_says_that_the_truth_was_a_guess(score):
    content = table({"kind": named(TRUTH, "oak", "elm"), "score": CHANCE})
    assert "I took “kind” for the truth" in score(content)["question"]["message"]
    assert "I took" not in score(content, "actual=kind")["question"]["message"]


@pytest.mark.parametrize("written", ["{} months", "{}kg", "${}", "Rp {}"])
def test_amounts_with_a_unit_are_quantities(score, written):
    terms = np.resize([3, 6, 12, 24], ROWS)
    few, fine = ([written.format(each) for each in side] for side in (terms, (terms + NOISE[0] ** 2).round(2)))
    for actual, predicted in [(few, terms + NOISE[1]), (few, [6.15] * ROWS), (few, fine), (fine, few)]:
        assert stop(score(table({"actual": actual, "predicted": predicted}))) == "regression"
    assert value(score(table({"actual": few, "predicted": few})), "accuracy") == 1


@pytest.mark.parametrize("name", ["Klasifikasi", "classification", "output"])
def test_an_answer_in_words_is_found_beside_a_truth_in_codes(score, name):
    content = table({"screen_binary": TRUTH, "gender": OTHER_TRUTH, name: named(GUESS, "well", "ill")})
    assert "“screen_binary”" in score(content)["error"]["message"]
    likeliest = score(content, "actual=screen_binary")["question"]["choices"][0]
    assert likeliest == "0:well,1:ill"
    assert counts(score(content, "actual=screen_binary", f"rename={likeliest}", "positive=ill")) == COUNTS


def test_a_prediction_s_own_code_is_not_its_truth(score):
    reply = score(table({"code": GUESS, "gender": OTHER_TRUTH, "classification": named(GUESS, "well", "ill")}))
    assert stop(reply) == "truth_from_model"
    assert "“code” follows from “classification”" in reply["error"]["message"]


@pytest.mark.parametrize(
    ("truth", "guess"), [("{}", "{} NoBG"), ("{}", "pred_{}"), ("{}_v2", "{}"), ("Leaf_{}", "leaf_{}_crop")]
)
def test_words_that_all_labels_share_do_not_part_them(score, truth, guess):
    sides = [
        [form.format(each) for each in named(side, "oak", "oak ill")] for form, side in ((truth, TRUTH), (guess, GUESS))
    ]
    content = table({"actual": sides[0], "predicted": sides[1], "prob_a": 1 - CHANCE, "prob_b": CHANCE})
    reply = score(content, f'positive="{truth.format("oak ill")}"')
    assert (is_the_one_model(reply), "and the other labels likewise" in notes(reply)) == (True, True)


@pytest.mark.parametrize(
    ("truth", "guess"),
    [(("cat", "dog"), ("not cat", "not dog")), ((0, 1), ("cluster_0", "cluster_1")), (("a x", "b x"), ("a y", "b y"))],
)
def test_shared_words_that_may_change_the_meaning_are_asked_about(score, truth, guess):
    assert stop(score(table({"actual": named(TRUTH, *truth), "predicted": named(GUESS, *guess)}))) == "rename?"


@pytest.mark.parametrize(
    "outputs", [{"judge_label": GUESS}, {"judge_label": GUESS, "claude_label": TRUTH}, {"rf": GUESS, "svm": TRUTH}]
)
def test_a_column_of_the_models_that_were_judged_does_not_split_the_rows(score, outputs):
    content = table({"model": ["gpt", "llama"] * 100, "human_label": TRUTH, **outputs})
    reply = score(content)
    assert (model_names(reply), counts(reply), roles(reply)["model"]) == (list(outputs), COUNTS, "feature")
    assert "pooled over “model”" in notes(reply)
    assert len(score(content, "model=model")["models"]) == 2 * len(outputs)


def test_judges_of_the_same_cases_are_still_rivals(score):
    columns = {"model": ["gpt"] * ROWS + ["llama"] * ROWS, "human_label": [*TRUTH] * 2, "judge_label": [*GUESS, *TRUTH]}
    assert model_names(score(table(columns))) == ["gpt", "llama"]


def test_rivals_share_their_labels_and_a_question_names_whose_rows_differ(score):
    columns = {"model": ["old"] * 4 + ["new"] * 4, "actual": "aabbaacc"}
    assert model_names(score(table(columns | {"predicted": "aaacaacc"}))) == ["old", "new"]
    assert score(table(columns | {"predicted": "aabbxxyy"}))["question"]["message"].startswith("In the rows of “new”")


@pytest.mark.filterwarnings("error")
def test_scores_too_far_apart_to_subtract_are_still_weighed(score):
    points = [1e308, -1e308, *(100 * CHANCE[2:])]
    assert "models" in score(table({"label": TRUTH, "score": points}))


@pytest.mark.parametrize(("own", "other"), [("late", "lost"), ("address_wrong", "phone_wrong")])
def test_another_target_is_neither_a_model_nor_scored_by_its_own(score, own, other):
    content = table({f"y_{own}": TRUTH, f"p_{own}": CHANCE, f"y_{other}": OTHER_TRUTH, f"p_{other}": OTHER_CHANCE})
    assert is_the_one_model(score(content, f"actual=y_{own}"))


@pytest.mark.parametrize("kinds", [4, 50])
def test_a_prediction_of_something_else_gives_way_to_a_score_of_the_truth(score, kinds):
    columns = {"label": TRUTH, "predicted_topic": [f"topic{row % kinds}" for row in range(ROWS)]}
    reply = score(table(columns | {"prob": CHANCE}))
    assert (is_the_one_model(reply), "Not scored: “predicted_topic”" in notes(reply)) == (True, True)
    assert stop(score(table(columns | {"score": np.maximum(CHANCE, 1 - CHANCE)}))) == "rename?"


def test_predictions_that_the_user_renames_are_the_model_s(score):
    moods = np.array(["calm", "tense", "angry"])[np.digitize(CHANCE, [0.5, 0.8])]
    reply = score(table({"label": TRUTH, "predicted": moods, "prob": CHANCE}), "rename=calm:0,tense:1,angry:1")
    assert (is_the_one_model(reply), model_names(reply)) == (True, ["predicted"])


@pytest.mark.parametrize("heads", [["prob_ash", "prob_elm", "prob_oak"], ["p0", "p1", "p2"]])
def test_class_scores_stay_with_labels_that_were_paired(score, heads):
    trees, truth = np.array(["ash", "elm", "oak"]), np.arange(ROWS) % 3
    chances = np.exp(NOISE[:3].T + 2 * np.eye(3)[truth])
    chances /= chances.sum(axis=1, keepdims=True)
    columns = {"actual": trees[truth], "predicted": [f"{each}_v2" for each in trees[chances.argmax(axis=1)]]}
    reply = score(table(columns | dict(zip(heads, chances.T, strict=True))))
    assert value(reply, "roc_auc") == approx(roc_auc_score(truth, chances, multi_class="ovr"))


def test_many_amounts_beside_whole_numbers_are_quantities(score):
    days = np.arange(ROWS) % 40
    assert stop(score(table({"actual": [f"{each} days" for each in days], "predicted": days[::-1]}))) == "regression"
