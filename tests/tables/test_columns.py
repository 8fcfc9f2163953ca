"""Which column is what, in the shapes that tools write."""

import json

import pytest
from pytest import approx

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
    opposite,
    roles,
    scored_rows,
    stop,
    table,
    value,
)

CONFIDENCE = [round(max(chance, 1 - chance), 6) for chance in CHANCE]
TRUTH, GUESS = named(ACTUAL, "no", "yes"), named(PREDICTED, "no", "yes")


@pytest.mark.parametrize(
    ("actual", "predicted"),
    [
        ("actual", "predicted"),
        ("y_true", "y_pred"),
        ("y_test", "y_hat"),
        ("label", "prediction"),
        ("True Label", "PREDICTED  LABEL"),
        ("trueLabel", "predLabel"),
        ("truth", ".pred_class"),
        ("obs", "pred"),
        ("gold", "output"),
        ("target", "y_pred_model"),
        ("expected", "detected"),
        ("ground_truth", "model_answer"),
        ("correct_answer", "llm_response"),
        ("aktual", "prediksi"),
        ("nilai_asli", "hasil prediksi"),
        ("status_sebenarnya", "status_prediksi"),
        ("churn", "Prediction (churn)"),
        ("churn", "predicted_churn"),
        ("Survived", "prediction_label"),
        ("true_label", "label"),
        ("label", "score"),
        ("result", "prediction"),
        ("Label", "Scored Labels"),
        ("actual", "xgboost"),
    ],
)
@pytest.mark.parametrize("truth_first", [True, False])
def test_usual_names(score, actual, predicted, truth_first):
    columns = [("id", range(10)), (actual, ACTUAL), (predicted, PREDICTED)]
    assert counts(score(table(dict(columns if truth_first else columns[::-1])))) == COUNTS


@pytest.mark.parametrize(
    "columns",
    [
        {"y_true": ACTUAL, "y_score": CHANCE},
        {"y": ACTUAL, "p": CHANCE},
        {"actual": ACTUAL, "predicted": CHANCE},
        {"churn": ACTUAL, "probability": CHANCE},
        {"y_true": ACTUAL, "y_pred": PREDICTED, "y_prob": CHANCE},
        {"label": ACTUAL, "prob_1": CHANCE, "prob_0": opposite(CHANCE)},
        {"label": ACTUAL, "prob_0": opposite(CHANCE)},
        {"predict": PREDICTED, "p0": opposite(CHANCE), "p1": CHANCE, "response": ACTUAL},
        {"x": ACTUAL, "P (x=0)": opposite(CHANCE), "P (x=1)": CHANCE, "Prediction (x)": PREDICTED},
        {".pred_no": opposite(CHANCE), ".pred_yes": CHANCE, ".pred_class": GUESS, "truth": TRUTH},
        {"obs": TRUTH, "yes": CHANCE, "no": opposite(CHANCE)},
        {"actual": named(ACTUAL, "not spam", "spam"), "prob_not_spam": opposite(CHANCE)},
        {"actual": named(ACTUAL, False, True), "prob_false": opposite(CHANCE), "prob_true": CHANCE},
        {"Purchase": ACTUAL, "prediction_label": PREDICTED, "prediction_score": CONFIDENCE},
        {"true_label": ACTUAL, "label": named(PREDICTED, "LABEL_0", "LABEL_1"), "score": CONFIDENCE},
        {"actual": TRUTH, "predicted": GUESS, "confidence": [f"{c:.0%}" for c in CONFIDENCE]},
        {
            "inst#": range(10),
            "actual": named(ACTUAL, "2:no", "1:yes"),
            "predicted": named(PREDICTED, "2:no", "1:yes"),
            "error": named([a != p for a, p in zip(ACTUAL, PREDICTED, strict=True)], "", "+"),
            "prediction": CONFIDENCE,
        },
        {
            "label": ACTUAL,
            "rawPrediction": [f'"[{5 - 10 * c:.2f},{10 * c - 5:.2f}]"' for c in CHANCE],
            "probability": [f'"[{1 - c:.2f},{c}]"' for c in CHANCE],
            "prediction": [float(p) for p in PREDICTED],
        },
        {"y": ACTUAL, "pred": PREDICTED, "prob": [f"tensor({c})" for c in CHANCE]},
        {
            "y": ACTUAL,
            "pred": PREDICTED,
            "credit_score": [600, 610, 640, 700, 520, 690, 710, 500, 650, 560],
            "prob": CHANCE,
        },
    ],
    ids=lambda columns: ",".join(columns),
)
def test_scores_are_matched_to_their_class(score, columns):
    reply = score(table(columns))
    assert (counts(reply), value(reply, "roc_auc"), len(reply["models"])) == (COUNTS, approx(AUC), 1)


@pytest.mark.parametrize("columns", [{"p1": CHANCE}, {"predicted": PREDICTED, "probability": CHANCE}])
def test_the_other_class_as_positive_turns_the_score_round(score, columns):
    reply = score(table({"actual": ACTUAL, **columns}), "positive=0")
    assert (counts(reply), value(reply, "roc_auc")) == (COUNTS[::-1], approx(AUC))
    assert "other class" in notes(reply)


def test_two_logits_give_their_difference(score):
    shift = [9, -4, 3, 0, -7, 8, 1, 5, -2, 6]
    logits = {"logit_0": [s + 0.5 for s in shift], "logit_1": [s + c for s, c in zip(shift, CHANCE, strict=True)]}
    assert value(score(table({"label": ACTUAL, **logits})), "roc_auc") == approx(AUC)


def test_logits_are_cut_at_zero(score):
    reply = score(table({"label": ACTUAL, "logit": [round(8 * chance - 4, 2) for chance in CHANCE]}))
    assert (counts(reply), reply["models"][0]["threshold"]["value"]) == (COUNTS, 0)


def test_numbered_models_are_not_classes(score):
    reply = score(table({"y": ACTUAL, "prob_0": CHANCE, "prob_1": CHANCE, "prob_2": CHANCE}))
    assert [value(reply, "roc_auc", i) for i in range(3)] == approx([AUC] * 3)


def test_each_model_gets_its_own_scores(score):
    columns = {
        "y": ACTUAL,
        "rf_pred": PREDICTED,
        "svm_pred": ACTUAL,
        "svm_prob": named(ACTUAL, 0.1, 0.9),
        "rf_prob": CHANCE,
    }
    reply = score(table(columns))
    assert [(m["name"], m["metrics"]["roc_auc"]["value"]) for m in reply["models"]] == [
        ("rf_pred", AUC),
        ("svm_pred", 1),
    ]


def test_a_feature_called_score_is_not_the_models(score):
    reply = score(table({"y": ACTUAL, "pred": PREDICTED, "exam_score": [60, 61, 64, 70, 52, 69, 71, 50, 65, 56]}))
    assert "roc_auc" not in reply["models"][0]["metrics"]


def test_deciles_get_a_cut_from_the_data(score):
    reply = score(table({"actual": ACTUAL, "decile": [round(c * 10) for c in CHANCE]}))
    assert reply["models"][0]["threshold"]["value"] == 3
    assert "brier" not in reply["models"][0]["metrics"]


def test_naming_one_model_column_stops_all_guessing(score):
    reply = score(table({"y": ACTUAL, "pred": PREDICTED, "pred2": ACTUAL, "prob": CHANCE}), "predicted=pred")
    assert (len(reply["models"]), reply["reading"]["scores"]) == (1, [])


@pytest.mark.parametrize(
    "options", [("actual=2", "predicted=1"), ("actual=Col B", "predicted=col_a"), ("actual=COLB", "predicted=col a")]
)
def test_columns_by_name_or_number(score, options):
    assert counts(score(table({"col a": PREDICTED, "col b": ACTUAL}), *options)) == COUNTS


def test_a_name_and_its_number_are_one_truth_and_one_model(score):
    columns = {
        "true_id": ACTUAL,
        "true_name": named(ACTUAL, "ham", "spam"),
        "pred_id": PREDICTED,
        "pred_name": named(PREDICTED, "ham", "spam"),
    }
    reply = score(table(columns), "spam")
    assert (counts(reply), len(reply["models"])) == (COUNTS, 1)


def test_the_truth_is_the_copy_in_the_predictions_words(score):
    assert counts(score(table({"label_name": named(ACTUAL, "a", "b"), "label": ACTUAL, "pred": PREDICTED}))) == COUNTS


@pytest.mark.parametrize(
    ("columns", "outcome"),
    [
        ({"label": ACTUAL, "target": ACTUAL}, "no_prediction"),
        ({"y_true": ACTUAL, "gold": ACTUAL}, "no_prediction"),
        ({"label": ACTUAL, "label_text": named(ACTUAL, "ham", "spam")}, "no_prediction"),
        ({"label": ACTUAL, "target": PREDICTED}, "actual?"),
        ({"risk_band": TRUTH, "value_band": GUESS}, "no_truth_or_model"),
        ({"shuffled": ACTUAL, "F1_Score": CHANCE, "method": TRUTH}, "no_truth_or_model"),
        ({"glmnet_label": PREDICTED * 4, "glmnet_prob": CONFIDENCE * 4}, "unsure_truth"),
        ({"label_x": ACTUAL, "label_y": PREDICTED}, "actual?"),
        ({"id": range(10), "prediction": PREDICTED, "probability": CHANCE}, "no_truth"),
        ({"is_member": [0, 0, 1, 1, 0, 1, 1, 0, 1, 0], "prediction": PREDICTED}, "unsure_truth"),
        ({"member": ACTUAL, "senior": ACTUAL[::-1], "prediction": PREDICTED}, "actual?"),
        ({"a": ACTUAL, "b": PREDICTED}, "actual?"),
        ({"actual": [c * 90.3 for c in CHANCE], "predicted": [c * 85.1 for c in CHANCE]}, "regression"),
        ({"actual": [3, 4, 5, 6, 5, 4, 3, 6, 7, 5], "predicted": [c * 7.3 for c in CHANCE]}, "regression"),
        ({"actual": [1, 2, 3, 2, 1, 3, 3, 2, 1, 2], "predicted": [c * 3.3 for c in CHANCE]}, "regression"),
        ({"actual": range(100, 4000, 130), "predicted": range(107, 4007, 130)}, "regression"),
        ({"actual": [f"u{i}" for i in range(30)], "predicted": [0, 1] * 15}, "identifiers"),
    ],
)
def test_what_cannot_be_known_is_not_guessed(score, columns, outcome):
    assert stop(score(table(columns))) == outcome


def test_a_label_cut_from_the_score_is_not_taken_for_the_truth(score):
    actual, chance = scored_rows(200)
    label = (chance >= 0.5).astype(int)
    assert stop(score(table({"label": label, "probability": chance}))) == "truth_from_model"
    reply = score(table({"Purchase": actual, "Label": label, "Score": [max(c, 1 - c) for c in chance]}))
    assert (reply["reading"]["actual"], reply["reading"]["predicted"]) == ("Purchase", ["Label"])


def test_a_missing_column_names_those_there_are(score):
    error = score(table({"label": ACTUAL, "pred": PREDICTED}), "actual=lable")["error"]
    assert (error["code"], error["example"]) == ("no_such_column", 'actual="label"')


def test_chances_that_only_appear_far_down_are_still_scores(score):
    rows = ["0,0"] * 1500 + ["0,0.25", "1,0.75", "1,0.4"] + ["1,1"] * 1500
    reply = score("actual,predicted\n" + "\n".join(rows))
    assert (counts(reply), value(reply, "roc_auc")) == ((1501, 0, 1, 1501), 1)


def test_a_rare_class_missing_from_the_sample_still_finds_its_score(score):
    rows = ["legit,0.2,0.8"] * 1500 + ["fraud,0.9,0.1"] + ["legit,0.1,0.9"] * 1500
    reply = score("actual,prob_fraud,prob_legit\n" + "\n".join(rows), "fraud")
    assert (counts(reply), len(reply["models"])) == ((1, 0, 0, 3000), 1)


def test_one_class_of_many_uses_its_own_score(score):
    rows = "truth,pred,a,b,c\na,a,.7,.2,.1\nb,b,.1,.6,.3\nc,b,.1,.5,.4\nc,c,.2,.1,.7\na,a,.8,.1,.1\nb,b,.2,.7,.1\n"
    reply = score(rows, "positive=c")
    assert (counts(reply), value(reply, "roc_auc"), reply["reading"]["scores"]) == ((1, 0, 1, 4), 1, ["c"])


FEATURE = [0, 0, 1, 1, 0, 1, 1, 0, 1, 0]


@pytest.mark.parametrize(
    "columns",
    [
        {"gold_member": FEATURE, "label": ACTUAL, "prediction": PREDICTED},
        {"has_real_estate": FEATURE, "target": ACTUAL, "prediction": PREDICTED},
        {"label": ACTUAL, "pred": PREDICTED, "true_positive": [a * p for a, p in zip(ACTUAL, PREDICTED, strict=True)]},
        {"EstimatedSalary": range(19_000, 49_000, 3000), "Purchased": ACTUAL, "y_pred": PREDICTED},
        {"class": named(FEATURE, "First", "Third"), "survived": ACTUAL, "pred": PREDICTED},
        {"actual_on_time": ACTUAL, "predicted_on_time": PREDICTED},
        {"has_error": ACTUAL, "predicted_error": PREDICTED},
        {"target": ACTUAL, "output": PREDICTED, "score": [int(a == p) for a, p in zip(ACTUAL, PREDICTED, strict=True)]},
        {"label": ACTUAL, "pred": PREDICTED, "attendance_score": [0.6, 0.7, 0.9, 0.55, 0.8, 0.75, 0.6, 0.9, 0.65, 0.7]},
        {"label": ACTUAL, "pred": PREDICTED, "rain_probability": [0.6, 0.1, 0.9, 0.5, 0.2, 0.7, 0.3, 0.9, 0.6, 0.2]},
    ],
    ids=lambda columns: ",".join(columns),
)
def test_a_feature_with_a_telling_name_is_not_taken_for_a_role(score, columns):
    reply = score(table(columns))
    assert (counts(reply), len(reply["models"]), reply["reading"]["scores"]) == (COUNTS, 1, [])


@pytest.mark.parametrize(
    "columns",
    [
        {"label": ACTUAL, "pred": PREDICTED, "prob_ham": opposite(CHANCE), "prob_spam": CHANCE},
        {"no_show": ACTUAL, "no_show_prob": CHANCE},
        {"label": ACTUAL, "efficientnet_b0_prob": CHANCE},
        {"is_spam": ACTUAL, "prob_not_spam": opposite(CHANCE)},
        {"label": ACTUAL, "pred": PREDICTED, "confidence": [round(100 * each) for each in CONFIDENCE]},
        {"label": ACTUAL, "logits": [f'"[{shift},{shift + chance:.2f}]"' for shift, chance in enumerate(CHANCE)]},
        {"Churn": TRUTH, "Churn_No_scores": opposite(CHANCE), "Churn_Yes_scores": CHANCE},
    ],
    ids=lambda columns: ",".join(columns),
)
def test_awkward_score_names(score, columns):
    reply = score(table(columns))
    assert (value(reply, "roc_auc"), len(reply["models"])) == (approx(AUC), 1)


def test_classes_that_differ_only_in_signs_find_their_scores(score):
    reply = score(
        table({"class": named(ACTUAL, "<=50K", ">50K"), "<=50K": opposite(CHANCE), ">50K": CHANCE}), "positive=>50K"
    )
    assert (counts(reply), len(reply["models"])) == (COUNTS, 1)


def test_scores_that_cannot_be_placed_are_asked_about(score):
    assert stop(score(table({"y": ACTUAL, "prob_benign": opposite(CHANCE), "prob_malignant": CHANCE}))) == "score?"
    features = {"credit_score": range(600, 700, 10), "region": [*named(FEATURE, "north", "south")[:-1], "west"]}
    assert stop(score(table({"target": ACTUAL, **features}))) == "unsure_prediction"


def test_a_named_confidence_brings_its_predictions(score):
    reply = score(table({"y": ACTUAL, "pred": PREDICTED, "confidence": CONFIDENCE}), "score=confidence")
    assert (counts(reply), value(reply, "roc_auc")) == (COUNTS, approx(AUC))


def test_no_model_is_dropped_in_silence(score):
    reply = score(table({"Actual": ACTUAL, "SVM": PREDICTED, "AdaBoost": [*ACTUAL[:-1], 1]}))
    assert [model["name"] for model in reply["models"]] == ["SVM", "AdaBoost"]
    assert model_names(score(table({"y": ACTUAL, "y_pred": PREDICTED, "baseline": FEATURE}))) == ["y_pred", "baseline"]
    reply = score(table({"y": ACTUAL, "y_pred": PREDICTED, "vendor": [*ACTUAL[:-1], 1], "city": "aabbccddee"}))
    assert "Not scored: “vendor”" in notes(reply)
    assert "Not scored: “ML Model”" in notes(score(table({"actual": TRUTH, "LLM": GUESS, "ML Model": FEATURE})))


def test_labels_and_scores_of_two_models_stay_apart(score):
    reply = score(
        table({"y": ACTUAL, "pred_rule": FEATURE, "prob_net": CHANCE}), "predicted=pred_rule", "score=prob_net"
    )
    assert [model["name"] for model in reply["models"]] == ["pred_rule", "prob_net"]


def test_out_of_fold_columns_are_each_a_model(score):
    columns = {"target": ACTUAL, "oof_lr": CHANCE, "oof_cb": CHANCE[::-1], "oof_mine": CHANCE}
    assert model_names(score(table(columns))) == ["oof_lr", "oof_cb", "oof_mine"]


def test_unnamed_look_alikes_are_asked_about_and_can_all_be_models(score):
    content = table({"actual": ACTUAL, "alpha": PREDICTED, "beta": [*ACTUAL[:-1], 1], "city": "aabbccddee"})
    assert model_names(score(content, f"predicted={score(content)['question']['choices'][-1]}")) == ["beta", "alpha"]


@pytest.mark.parametrize(
    "columns",
    [
        {"status": FEATURE, "status_aktual": ACTUAL, "status_prediksi": PREDICTED},
        {"label": ACTUAL, "senior": [*PREDICTED[:-1], 1], "prediction": PREDICTED},
        {"真实标签": ACTUAL, "预测标签": PREDICTED},
        {"Valeur réelle": ACTUAL, "Prédiction": PREDICTED},
        {"actual": TRUTH, "ennuste": GUESS, "ikä": range(30, 40)},
        {"totuus": TRUTH, "predicted": GUESS, "ikä": range(30, 40)},
        {"doc.meta.label": ACTUAL, "doc.is_gold": FEATURE, "match.prediction": PREDICTED},
        {"label": ACTUAL, "output_label": PREDICTED, "output_score": CONFIDENCE},
        {"Sentimen": TRUTH, "Hasil Klasifikasi": GUESS},
        {"churn": ACTUAL, "pred": PREDICTED, "churn_last_month": [*ACTUAL[:-1], 1]},
        {"truth": ACTUAL, "top_1": PREDICTED, "top_2": [1 - each for each in PREDICTED]},
    ],
    ids=lambda columns: ",".join(columns),
)
def test_the_pair_is_found_without_a_question(score, columns):
    reply = score(table(columns))
    assert (counts(reply), len(reply["models"])) == (COUNTS, 1)


def test_two_truths_that_agree_need_no_question_until_they_part(score):
    rows = ["1,1,1", "0,0,1", "0,0,0"] * 4000
    assert counts(score("label,target,pred\n" + "\n".join(rows))) == (4000, 4000, 0, 4000)
    rows[3217] = "0,1,1"
    assert stop(score("label,target,pred\n" + "\n".join(rows))) == "actual?"


def test_a_test_suite_that_passes_needs_no_question(score):
    assert value(score(table({"expected": TRUTH, "actual": TRUTH})), "accuracy") == 1


def test_every_column_has_a_role(score):
    columns = {"id": range(10), "split": ["test"] * 10, "age": range(30, 50, 2), "y": ACTUAL, "pred": PREDICTED}
    assert roles(score(table(columns | {"prob": CHANCE, "g": FEATURE}), "by=g")) == {
        "id": "id",
        "split": "split",
        "age": "feature",
        "y": "actual",
        "pred": "predicted",
        "prob": "score",
        "g": "group",
    }


def test_each_target_is_scored_against_its_own_prediction(score):
    columns = {"toxic_true": ACTUAL, "toxic_pred": PREDICTED, "insult_true": FEATURE, "insult_pred": FEATURE}
    assert score(table(columns), "actual=toxic_true")["reading"]["predicted"] == ["toxic_pred"]


def test_actual_beside_expected_can_be_the_prediction(score):
    assert counts(score(table({"expected": ACTUAL, "actual": PREDICTED}), "actual=expected")) == COUNTS


def test_a_many_class_label_beside_its_score_is_the_prediction(score):
    reply = score("species,Label,Score\na,a,.9\nb,b,.8\nc,b,.45\nc,c,.7\na,a,.6\nb,b,.9\n")
    assert (reply["reading"]["actual"], value(reply, "accuracy")) == ("species", approx(5 / 6))


def test_extra_predicted_classes_are_not_scores(score):
    assert value(score("y_true,y_pred\n" + "0,0\n1,1\n" * 30 + "1,2\n1,3\n1,4\n" * 6), "accuracy") == approx(60 / 78)


def test_an_unnamed_column_is_the_truth_only_if_the_score_follows_it(score):
    _, chance = scored_rows(200)
    for column, code in ((chance >= 0.3, "truth_from_model"), ([0, 1] * 100, "no_truth")):
        assert stop(score(table({"flag": list(map(int, column)), "probability": chance}))) == code


def test_chances_numbered_from_zero_are_not_matched_to_classes_from_one(score):
    columns = {"y_true": named(ACTUAL, 1, 2), "prob_0": opposite(CHANCE), "prob_1": CHANCE}
    assert stop(score(table(columns), "positive=2")) == "score?"
    assert value(score(table(columns | {"y_pred": named(PREDICTED, 1, 2)}), "positive=2"), "roc_auc") == approx(AUC)


RIGHT = [int(a == p) for a, p in zip(ACTUAL, PREDICTED, strict=True)]


@pytest.mark.parametrize(
    "columns",
    [
        {"y_true": ACTUAL, "prob": CHANCE, "result": RIGHT},
        {"y_true": ACTUAL, "y_pred": PREDICTED, "prob": CHANCE, "Prediction_Result": named(RIGHT, "Wrong", "Correct")},
        {"y_true": ACTUAL, "y_pred": PREDICTED, "score": CHANCE[3:] + CHANCE[:3], "probability": CHANCE},
        {"label_benar": ACTUAL, "label_prediksi": PREDICTED, "prob_benign": opposite(CHANCE)},
    ],
    ids=lambda columns: ",".join(columns),
)
def test_look_alikes_beside_the_model(score, columns):
    reply = score(table(columns))
    assert (counts(reply), value(reply, "roc_auc"), len(reply["models"])) == (COUNTS, approx(AUC), 1)


@pytest.mark.parametrize("positive", ["1", "cat"])
def test_either_twin_of_the_truth_can_name_the_positive_class(score, positive):
    columns = {"True_Label": ACTUAL, "Predicted_Label": PREDICTED}
    columns |= {"True_Name": named(ACTUAL, "dog", "cat"), "Predicted_Name": named(PREDICTED, "dog", "cat")}
    assert counts(score(table(columns), f"positive={positive}")) == COUNTS


def test_the_one_outcome_among_descriptions_is_the_truth(score):
    bands = ["High" if chance > 0.7 else "Medium" if chance > 0.25 else "Low" for chance in CHANCE]
    columns = {
        "decile": [round(10 * chance) for chance in CHANCE],
        "score_text": bands,
        "sex": named(FEATURE, "F", "M"),
    }
    assert score(table(columns | {"reoffended": ACTUAL}))["reading"]["actual"] == "reoffended"


def test_training_predictions_are_not_scored_against_the_test_truth(score):
    columns = {"y_train": FEATURE, "y_train_pred": FEATURE, "y_test": ACTUAL, "y_test_pred": PREDICTED}
    assert model_names(score(table(columns))) == ["y_test_pred"]


def test_raw_and_calibrated_outputs_are_two_models(score):
    columns = {"y_true": ACTUAL, "y_raw": CHANCE, "y_cal": CHANCE, "y_pred_raw": PREDICTED, "y_pred_cal": PREDICTED}
    assert model_names(score(table(columns))) == ["y_pred_raw", "y_pred_cal"]


def test_of_twin_truths_the_one_that_most_models_use(score):
    columns = {"true_label": ACTUAL, "true_name": TRUTH, "a_pred": FEATURE, "b_pred": PREDICTED, "b_pred_name": GUESS}
    assert model_names(score(table(columns))) == ["a_pred", "b_pred"]


def test_a_models_name_gives_the_truth_away(score):
    assert counts(score(table({"answer": TRUTH, "model_answer": GUESS, "is_correct": RIGHT}))) == COUNTS


def test_data_with_no_model_lacks_predictions(score):
    assert (
        stop(score(table({"age": range(30, 60, 3), "sex": FEATURE, "pain": "abcabcabca", "target": ACTUAL})))
        == "no_prediction"
    )


def test_an_object_around_every_field_is_no_hint(score):
    records = [{"actual": {"code": a}, "predicted": {"code": p}} for a, p in zip(ACTUAL, PREDICTED, strict=True)]
    assert counts(score(json.dumps({"predictions": records}))) == COUNTS


def test_whole_quantities_are_regression_unless_named(score):
    ages = [20 + i % 40 for i in range(400)]
    content = table({"actual": ages, "predicted": [age + i % 7 - 3 for i, age in enumerate(ages)]})
    assert (stop(score(content)), score(content, "predicted=predicted")["rows"]["used"]) == ("whole_quantities", 400)
    assert score(table({"actual": ages, "predicted": [20 + i * 17 % 40 for i in range(400)]}))["rows"]["used"] == 400


def test_a_table_of_results_is_not_scored(score):
    assert stop(score("method,hit rate\nknn,0.79\nsvm,0.88\n")) == "no_truth_or_model"


@pytest.mark.parametrize("rooms", [["A", "B"], [7, 8, 9], ["X IPA 1", "XI IPS 2", "XII IPA 1", "X IPS 1"]])
@pytest.mark.parametrize("name", ["kelas", "class"])
def test_classrooms_beside_an_outcome_are_no_truth(score, name, rooms):
    actual, chance = scored_rows(120)
    reply = score(table({name: rooms * (120 // len(rooms)), "risk_score": chance, "dropout": actual}))
    assert (roles(reply)[name], roles(reply)["dropout"]) == ("feature", "actual")


def test_classes_that_are_coded_like_classrooms_stay_the_truth(score):
    actual, chance = scored_rows(120)
    reply = score(table({"class": named(actual, 2, 4), "status": ["new", "old"] * 60, "score": chance}), "positive=4")
    assert roles(reply)["class"] == "actual"


@pytest.mark.parametrize("name", ["risk_level", "predicted", "risk_class", "risiko"])
@pytest.mark.parametrize(
    "levels",
    [("Low", "Medium", "High"), ("Risiko rendah", "Risiko tinggi", "Sangat tinggi"), ("green", "amber", "red")],
)
def test_levels_of_risk_ask_which_count_as_flagged(score, name, levels):
    low, middle, high = levels
    risk = [high if chance >= 0.8 else middle if chance >= 0.5 else low for chance in CHANCE]
    content = table({"id": range(10), name: risk, "dropout": TRUTH})
    strict, loose = f"{high}:yes,{middle}:no,{low}:no", f"{high}:yes,{middle}:yes,{low}:no"
    assert score(content)["question"]["choices"] == [strict, loose]
    assert (counts(score(content, f"rename={strict}")), counts(score(content, f"rename={loose}"))) == (
        (2, 0, 3, 5),
        COUNTS,
    )


def test_levels_are_only_bands_beside_a_score_and_only_classes_beside_their_like(score):
    risk = ["high" if chance >= 0.8 else "medium" if chance >= 0.5 else "low" for chance in CHANCE]
    assert counts(score(table({"risk_level": risk, "risk_score": CHANCE, "actual": ACTUAL}))) == COUNTS
    assert value(score(table({"actual": risk, "predicted": risk})), "accuracy") == 1


@pytest.mark.parametrize("labels", [{}, {"predicted": named(PREDICTED, "ham", "spam")}])
@pytest.mark.parametrize("chances", [{"prob_spam": CHANCE}, {"prob_ham": opposite(CHANCE)}])
@pytest.mark.parametrize("options", [["rename=spam:1,ham:0"], ["rename=spam:junk,ham:fine", "positive=junk"]])
def test_a_score_follows_its_class_to_a_new_name(score, labels, chances, options):
    reply = score(table({"actual": named(ACTUAL, "ham", "spam"), **labels, **chances}), *options)
    assert (counts(reply), value(reply, "roc_auc")) == (COUNTS, approx(AUC))


@pytest.mark.parametrize(
    ("columns", "rename"),
    [
        ({"actual": ACTUAL, "prob_ham": opposite(CHANCE)}, "1:spam,0:ham"),
        ({"actual": named(ACTUAL, "ham", "spam"), "prob_0": opposite(CHANCE)}, "spam:1,ham:0"),
        ({"actual": named(ACTUAL, 1, 2), "predicted": PREDICTED, "prob_1": CHANCE}, "1:0,2:1"),
        ({"actual": ACTUAL, "predicted": named(PREDICTED, 1, 2), "prob_1": opposite(CHANCE)}, "1:0,2:1"),
        ({"actual": ACTUAL, "predicted": named(PREDICTED, 1, 0), "prob_1": opposite(CHANCE)}, "0:1,1:0"),
        ({"actual": named(ACTUAL, 1, 0), "score": opposite(CHANCE)}, "0:spam,1:ham"),
        ({"actual": named(ACTUAL, 1, 0), "predicted": named(PREDICTED, 1, 0), "score": opposite(CHANCE)}, "0:y,1:n"),
        ({"y": ACTUAL, "rf_pred": PREDICTED, "rf_prob_1": CHANCE, "svm_pred": named(ACTUAL, 1, 2)}, "1:0,2:1"),
    ],
)
def test_a_score_keeps_its_meaning_whichever_side_is_renamed(score, columns, rename):
    reply = score(table(columns), f"rename={rename}")
    assert (counts(reply), value(reply, "roc_auc")) == (COUNTS, approx(AUC))
