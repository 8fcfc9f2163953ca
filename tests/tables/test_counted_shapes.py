"""The many ways of writing the same two results: 30, 2, 7, 41 and 20, 12, 8, 40."""

import json

import pytest
from sklearn.metrics import classification_report

from tests.tables.printed import cells, notes, read, refusal, results

SQUARE, OTHER = [[30, 2], [7, 41]], [[20, 12], [8, 40]]
FIRST, SECOND, IN_WORDS = cells("01", SQUARE), cells("01", OTHER), cells(("no", "yes"), SQUARE)
FOUR, OTHER_FOUR = {"tn": 30, "fp": 2, "fn": 7, "tp": 41}, {"tn": 20, "fp": 12, "fn": 8, "tp": 40}
CASES = [key.upper() for key, count in FOUR.items() for _ in range(count)]


def long_lines(model, counts):
    return "".join(f"{model},{key},{count},{count / 80}\n" for key, count in counts.items())


@pytest.mark.parametrize(
    "text",
    [
        "Run 3\n\nTrue Negatives   30\nFalse Positives  2\nFalse Negatives  7\nTrue Positives   41\ndone",
        "True Negatives (kept): 30\nFalse Positives (false alarms): 2\nFalse Negatives (missed): 7\n**TP**: 41\n",
        "Benar Positif: 41\nSalah Positif: 2\nFalse Negatif: 7\nTrue Negatif: 30\n",
        "Accuracy: 0.89\n(tn, fp, fn, tp) = (30, 2, 7, 41)\n",
        "Confusion matrix [[TP FP] [FN TN]]:\n[[41  2]\n [ 7 30]]\n",
        "Confusion matrix\n[[TP, FN],\n [FP, TN]]\n[[41  7]\n [ 2 30]]\n",
        "Rows = predicted\nColumns = actual\n\n[[30  7]\n [ 2 41]]\n",
        "[[30  7]\n [ 2 41]]\n(rows are predicted and columns are actual)\n",
        "Confusion matrix (labels=[1, 0]):\n[[41 7]\n [2 30]]\n",
        "Accuracy: 0.89\nF1: 0.9\nAUC: 0.93\nConfusion matrix (rows=actual):\n30,2\n7,41\n",
        "done\n{'tp': np.int64(41), 'fp': np.int64(2), 'fn': np.int64(7), 'tn': np.int64(30)}\n",
        f"Cost matrix:\n[[0 5]\n [9 0]]\nConfusion matrix:\n{SQUARE}\nNormalized:\n[[94 6]\n [15 85]]\n",
        json.dumps({"format": "[[TP, FP], [FN, TN]]", "confusion_matrix": [[41, 2], [7, 30]]}),
        json.dumps({"report": classification_report([0] * 32 + [1] * 48, [0] * 30 + [1] * 2 + [0] * 7 + [1] * 41)}),
        "Target column: true_label\n\n[[30  2]\n [ 7 41]]\n",
        "0\t1\tError\tRate\n0\t0\t30.0\t2.0\t0.0625\t(2.0/32.0)\n1\t1\t7.0\t41.0\t0.1458\t(7.0/48.0)\n"
        "2\tTotal\t37.0\t43.0\t0.1125\t(9.0/80.0)\n",
        json.dumps({"accuracy": 0.89, "confusion_matrix": "[[30  2]\n [ 7 41]]"}),
        json.dumps({"true_positive_hit": 41, "true_negative_ok": 30, "false_positive_x": 2, "false_negative_y": 7}),
        json.dumps(FOUR | {f"cost_{key}": 5 for key in FOUR}),
        "id,result\n" + "".join(f"{i},{key}\n" for i, key in enumerate(CASES)),
    ],
)
def test_one_numbered_result(write, text):
    assert results(read(write(text))) == {(): FIRST}


@pytest.mark.parametrize(
    "text",
    [
        "Confusion Matrix\nAktual \\ Prediksi\n      no  yes\n no   30    2\n yes   7   41\n",
        "Confusion matrix (predicted x true)\n      no  yes\n no   30    7\n yes   2   41\n",
        "Confusion matrix (rows=true cols=pred)\n      no  yes\n no   30    2\n yes   7   41\n",
        "Labels: ['no', 'yes']\nConfusion Matrix:\n[[30  2]\n [ 7 41]]\n",
        "no\tyes\tError\tRate\n30\t2\t0.0625\t2 / 32\n7\t41\t0.1458\t7 / 48\n37\t43\t0.1125\t9 / 80\n",
        "A miss: we predicted no by mistake\n\n  Predicted no  Predicted yes\nActual no  30  2\nActual yes  7  41\n",
        "actual,no,yes\nno,30 (TN),2 (FP)\nyes,7 (14.6%),41 (85.4%)\n",
        json.dumps({"true_no": {"pred_no": 30, "pred_yes": 2}, "true_yes": {"pred_no": 7, "pred_yes": 41}}),
        "Accuracy: 0.89\nF1: 0.9\nAUC: 0.93\nConfusion matrix:\nactual,no,yes\nno,30,2\nyes,7,41\n",
        json.dumps({"index": ["true no", "true yes"], "columns": ["pred no", "pred yes"], "data": SQUARE}),
        json.dumps({"labels": ["no", "yes"], "data": SQUARE}),
    ],
)
def test_one_result_with_named_classes(write, text):
    assert results(read(write(text))) == {(): IN_WORDS}


@pytest.mark.parametrize(
    "text",
    [
        "model,outcome,count,share\n" + long_lines("svm", FOUR) + long_lines("knn", OTHER_FOUR),
        "model,metric,value,share\nsvm,f1,0.9,\n" + long_lines("svm", FOUR) + long_lines("knn", OTHER_FOUR),
        "model,test_tn,test_fp,test_fn,test_tp\nsvm,30,2,7,41\nknn,20,12,8,40\n",
        f'model,recall,confusion_matrix\nsvm,0.85,"{SQUARE}"\nknn,0.83,"{OTHER}"\n',
        "model,actual,pred_0,pred_1\nsvm,0,30,2\nsvm,1,7,41\nknn,0,20,12\nknn,1,8,40\n",
        "All done.\n\nModel  TN  FP  FN  TP  Acc\nsvm    30   2   7  41  0.89\nknn    20  12   8  40  0.75\n",
        "svm\nactual,0,1\n0,30,2\n1,7,41\n\nknn\nactual,0,1\n0,20,12\n1,8,40\n",
        f"{SQUARE}\nsvm\n\n{OTHER}\nknn\n",
        f"Loading\n{SQUARE}\nModel: svm\n{OTHER}\nModel: knn",
        f"svm\n{SQUARE}\nSaved\n\nknn\n{OTHER}\nFinished\n",
        json.dumps({"svm": SQUARE, "knn": OTHER}),
        json.dumps([{"model": "svm", **FOUR}, {"model": "knn", **OTHER_FOUR}]),
    ],
)
def test_two_named_models(write, text):
    assert {place[0]: each for place, each in results(read(write(text))).items()} == {"svm": FIRST, "knn": SECOND}


@pytest.mark.parametrize(
    "text",
    [
        "Epoch 9\ntn: 30 - fp: 2 - fn: 7 - tp: 41 - val_tn: 20 - val_fp: 12 - val_fn: 8 - val_tp: 40\n",
        f"{SQUARE}\nTrain accuracy: 0.89\n\n{OTHER}\nTest accuracy: 0.75\n",
        json.dumps({f"train_{key}": FOUR[key] for key in FOUR} | {f"{key}_test": OTHER_FOUR[key] for key in FOUR}),
    ],
)
def test_splits_below_results_or_in_the_names_of_counts(write, text):
    held_out = "validation" if "val_" in text else "test"
    assert results(read(write(text))) == {("train",): FIRST, (held_out,): SECOND}


@pytest.mark.parametrize(
    "text", [f"{SQUARE}\n{SQUARE}\n{OTHER}\n{OTHER}\n", json.dumps({"confusion_matrices": [SQUARE, OTHER]})]
)
def test_unnamed_results_are_numbered_and_repeats_count_once(write, text):
    found = read(write(text))
    assert results(found) == {("#1",): FIRST, ("#2",): SECOND}
    assert "results_numbered" in notes(found)


def test_counts_under_a_heading_that_says_normalized_are_kept(write):
    assert results(read(write(f"raw\n{SQUARE}\nnormalized\n{OTHER}\n"))) == {("raw",): FIRST, ("normalized",): SECOND}


def test_commas_between_spaced_counts_group_thousands(write):
    found = read(write("Done\nF1: 0.9\nAUC: 0.9\nConfusion matrix (rows=actual)\n2 1,200\n7 4,100\n"))
    assert results(found) == {(): cells("01", [[2, 1200], [7, 4100]])}


def test_matrices_of_different_sizes_are_tasks(write):
    found = read(write(f"mood\n{SQUARE}\ntopic\n[[5, 1, 0], [1, 6, 2], [0, 1, 9]]\n"))
    assert found.cells.columns[3:] == ["task"]


def test_outcomes_are_counted_to_the_end_and_by_split(score):
    lines = [f"{split},{key}" for split in ("train", "test") for key in CASES * 30]
    report = score("\n".join(["split,outcome", *lines, "test,unsure"]))
    assert report["models"][0]["counts"] == {key: 30 * count for key, count in FOUR.items()}


@pytest.mark.parametrize("header", ["actual,predicted", "label,svm", "churn,probability"])
def test_outcomes_beside_predictions_are_left_to_the_table_reader(write, header):
    assert read(write(f"{header},outcome\n1,1,TP\n1,1,TP\n0,1,FP\n0,0,TN\n")) is None


def test_a_single_column_is_no_stack_of_matrices(write):
    assert read(write("Total\na\nb\na\n")) is None


def test_alerts_labelled_tp_or_fp_are_classes(write):
    assert read(write("analyst,bot\nTP,TP\nFP,TP\nFP,FP\nTP,TP\n")) is None


def test_a_sentence_about_training_is_no_heading(write):
    text = f"If this score is close to the one on the training data, the rules hold.\n{SQUARE}"
    assert "printed_training" not in notes(read(write(text)))


def test_four_counts_for_each_class_are_one_model(write):
    (summary,) = read(write("class,tp,fp,fn,tn\na,5,1,1,18\nb,6,2,3,14\nc,9,2,1,13\n")).summaries.values()
    assert summary.accuracy == 20 / 25
    assert [(each.name, each.rows, each.flagged) for each in summary.classes] == [
        ("a", 6, 6),
        ("b", 9, 8),
        ("c", 10, 11),
    ]


def test_classes_are_not_added_up_over_splits(write):
    lines = [f"{split},{line}" for split in ("train", "test") for line in ("a,5,1,1,18", "b,6,2,3,14", "c,9,2,1,13")]
    assert len(results(read(write("\n".join(["split,class,tp,fp,fn,tn", *lines]))))) == 6


def test_three_models_on_a_third_of_positives_stay_models(write):
    assert len(results(read(write("model,tp,fp,fn,tn\na,8,2,2,18\nb,7,3,3,17\nc,9,1,1,19\n")))) == 3


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("class,tp,fp,fn\ncar,10,2,1\nbus,8,1,3\n", "no_true_negatives"),
        (json.dumps({"confusion": {"no": {"no": 30, "yes": 2}, "yes": {"no": 7, "yes": 41}}}), "which_axis"),
        ("Actual vs Predicted\n\n     no yes\nno   30   2\nyes   7  41\n", "which_axis"),
    ],
)
def test_what_is_not_settled_is_not_guessed(write, text, code):
    assert refusal(write(text)) == code
