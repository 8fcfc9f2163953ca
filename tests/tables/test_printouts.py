"""Matrices as tools print them, in logs and in JSON. Every fixture holds 30, 2 in its first row and 7, 41 below."""

import json

import pytest

from bot.request.parser import parse, spell
from bot.tables.layout import counted
from tests.tables.printed import cells, notes, read, refusal, results

SQUARE, OTHER = [[30, 2], [7, 41]], [[20, 12], [8, 40]]
WORDS, DIGITS, SPACED = ("no", "yes"), ("0", "1"), ("not ill", "very ill")

CARET = """Confusion Matrix and Statistics

          Reference
Prediction no yes
       no  30   7
       yes  2  41

               Accuracy : 0.8875
                 95% CI : (0.7972, 0.9472)
            Sensitivity : 0.9375

       'Positive' Class : no
"""
WEKA = """=== {} ===

Correctly Classified Instances          71               88.75   %
Total Number of Instances               80

=== Detailed Accuracy By Class ===

  TP Rate  FP Rate  Precision  Recall   Class
  0.938    0.146    0.811      0.938    no

=== Confusion Matrix ===

  a  b   <-- classified as
 {}  {} |  a = no
  {} {} |  b = yes

"""
RAPIDMINER = "ConfusionMatrix:\nTrue:\tno\tyes\nno:\t30\t7\nyes:\t2\t41\n"
CROSS_TABLE = """   Cell Contents
|-------------------------|
|                       N |
|           N / Row Total |
|-------------------------|

Total Observations in Table:  80

             | knn_pred
 test_labels |        no |       yes | Row Total |
-------------|-----------|-----------|-----------|
          no |        30 |         2 |        32 |
             |     0.938 |     0.062 |     0.400 |
-------------|-----------|-----------|-----------|
         yes |         7 |        41 |        48 |
             |     0.146 |     0.854 |     0.600 |
-------------|-----------|-----------|-----------|
Column Total |        37 |        43 |        80 |
-------------|-----------|-----------|-----------|
"""
ONE_RESULT = {
    "caret": (CARET, WORDS),
    "caret, knitted": ("".join(f"## {line}\n" for line in CARET.splitlines()), WORDS),
    "caret on a bare table": ("Confusion Matrix and Statistics\n\nfit  0  1\n  0 30  7\n  1  2 41\n", DIGITS),
    "Weka": (WEKA.format("Summary", 30, 2, 7, 41), WORDS),
    "RapidMiner": (f"accuracy: 88.75%\n{RAPIDMINER}recall: 85.42% (positive class: yes)\n{RAPIDMINER}", WORDS),
    "CrossTable": (CROSS_TABLE, WORDS),
    "R table": ("> table(pred, y)\n     y\npred  no yes\n  no  30   7\n  yes  2  41\n", WORDS),
    "R table, one title": ("   predicted\n     0  1\n  0 30  2\n  1  7 41\n", DIGITS),
    "R table, spaced": (
        "Result\n          Truth\nPrediction not ill very ill\n  not ill  30 7\n  very ill 2 41\n",
        SPACED,
    ),
    "randomForest": (
        "Confusion matrix:\n    no yes class.error\nno  30   2   0.0625000\nyes  7  41   0.1458333\n",
        WORDS,
    ),
    "crosstab": (
        "Done.\n\nPredicted   0   1  All\nchurn\n0          30   2   32\n1   7  41   48\nAll  37  43   80\n",
        DIGITS,
    ),
    "H2O in R": (
        "Confusion Matrix (vertical: actual; across: predicted) for F1-optimal threshold:\n"
        "        0  1    Error   Rate\n0      30  2 0.062500  =2/32\n1       7 41 0.145833  =7/48\n"
        "Totals 37 43 0.112500  =9/80\n",
        DIGITS,
    ),
    "H2O in Python": (
        "Confusion Matrix (Act/Pred) for max f1 @ threshold = 0.41:\n       no    yes    Error    Rate\n"
        "-----  ---  ---  -------  ----\nno     30   2   0.0625   (2.0/32.0)\nyes    7   41   0.1458   (7.0/48.0)\n"
        "Total  37  43  0.1125   (9.0/80.0)\n",
        WORDS,
    ),
    "arrow": ("Predicted -->   1    0\n------------------\n  Actual 1 |  41    7\n  Actual 0 |   2   30\n", DIGITS),
    "boxes": (
        "┌────┬────┬────┐\n│ │ Pred 0 │ Pred 1 │\n├────┼────┼────┤\n│ True 0 │ 30 │ 2 │\n│ True 1 │ 7 │ 41 │\n└───┘\n",
        DIGITS,
    ),
    "side title": (
        "Scores\n\n             Predicted\n             no  yes\nActual  no   [30  2]\n        yes  [7  41]\n",
        WORDS,
    ),
    "caption": ("Confusion matrix (rows = predicted, columns = true)\n30 7\n2 41\n\nF1: 0.9\n", DIGITS),
    "named cells": ("Run\n\n  Pred no  Pred yes\nTrue no  30 (TN)  2 (FP)\nTrue yes  7 (FN)  41 (TP)\n", WORDS),
    "captioned": ("Confusion matrix (rows=predicted, cols=true):\n[[30 7]\n [2 41]]", DIGITS),
    "NumPy": ("[[30  2]\n [ 7 41]]", DIGITS),
    "log": (
        "".join(f"2025-03-01 10:00:0{i},120 - run - INFO - Epoch {i}, loss 0.{i}\n" for i in range(9))
        + "2025-03-01 10:01:00,000 - run - INFO - Confusion matrix: [[30  2]\n"
        "2025-03-01 10:01:00,001 - run - INFO -  [ 7 41]]\nNormalised matrix: [[0.94 0.06] [0.15 0.85]]\n",
        DIGITS,
    ),
    "named in a log": ("Finished.\nTrue Positives: 41\nFalse Positives: 2\nTN = 30, FN = 7\n", DIGITS),
    "JSON": (json.dumps({"labels": WORDS, "scores": {"f1": 0.9, "confusion_matrix": SQUARE}}), WORDS),
    "JSON by name": (json.dumps({"confusion_matrix": {"tn": 30, "fp": 2, "fn": 7, "true_positives": 41}}), DIGITS),
    "dictionary": (str({"cm": SQUARE, "classes": list(WORDS)}), WORDS),
}


@pytest.mark.parametrize("name", ONE_RESULT)
def test_one_printed_result(write, name):
    text, classes = ONE_RESULT[name]
    assert results(read(write(text))) == {(): cells(classes, SQUARE)}


@pytest.mark.parametrize(
    "name", [name for name in ONE_RESULT if name not in ("NumPy", "named in a log", "JSON by name", "named cells")]
)
@pytest.mark.parametrize("message", ["churn cost=5\n{}", "churn ```{}``` cost=5", "churn\n{}\ncost=5"])
def test_a_pasted_printout_is_set_aside_whole(write, name, message):
    text, classes = ONE_RESULT[name]
    request = parse(message.format(text), "en")
    assert (request.cost, request.typed) == ((5, 1), ())
    assert not any(map(str.isdecimal, request.words))
    assert "churn" in request.words
    assert results(read(write(request.pasted))) == {(): cells(classes, SQUARE)}
    assert parse(spell(request), "en").pasted == request.pasted


@pytest.mark.parametrize(("name", "positive"), [("caret", "no"), ("RapidMiner", "yes"), ("Weka", None)])
def test_a_stated_positive_class(write, name, positive):
    assert read(write(ONE_RESULT[name][0])).positive == positive


def test_a_bracketed_matrix_is_scikit_learns_unless_told_otherwise(write):
    path = write("[[30  7]\n [ 2 41]]")
    assert notes(read(path)) == ["matrix_actual_rows", "matrix_convention"]
    assert results(read(path, "predicted")) == {(): cells(DIGITS, SQUARE)}


def test_a_matrix_printed_in_parts_is_joined(write):
    text = "Confusion matrix\n    a  b  \\\na   5  1\nb   2  6\nc   0  3\n\n    c\na   4\nb   0\nc   9\n"
    found = read(write(text), "actual")
    assert results(found) == {(): cells("abc", [[5, 1, 4], [2, 6, 0], [0, 3, 9]])}


def test_a_class_on_one_side_only_is_noted(write):
    assert "matrix_one_sided" in notes(read(write("Run\n\nactual a b c\na 5 1 2\nb 2 6 0\n")))


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("Train:\n{0}\nTest:\n{1}", ("train",), ("test",)),
        ("Train accuracy: 0.89\n{0}\nValidation accuracy: 0.75\n{1}", ("train",), ("validation",)),
        ("== Data latih ==\nTest size: 0.2\n{0}\n== Data uji ==\nTrain accuracy: 0.9\n{1}", ("train",), ("test",)),
        ("Fold 1/2\n{0}\nFold 2/2\n{1}", ("1",), ("2",)),
        ("## Random Forest\nConfusion matrix:\n{0}\n## C4.5\nConfusion matrix:\n{1}", ("Random Forest",), ("C4.5",)),
        ("Training SVM...\nAccuracy: 0.9\n{0}\nTraining KNN...\nAccuracy: 0.8\n{1}", ("SVM",), ("KNN",)),
        ("Model: a\nLoading\n{0}\nModel: b\nSaving\n{1}", ("a",), ("b",)),
        ("Threshold: 0.3\n{0}\nThreshold: 0.5\n{1}", ("Threshold: 0.3",), ("Threshold: 0.5",)),
        ('{{"train_cm": {0}, "test_cm": {1}}}', ("train",), ("test",)),
        ('{{"runs": {{"svm": {{"cm": {0}}}, "knn": {{"cm": {1}}}}}}}', ("svm",), ("knn",)),
        ('{{"folds": [{{"cm": {0}}}, {{"cm": {1}}}]}}', ("1",), ("2",)),
        ('{{"model": "a", "cm": {0}}}\n{{"model": "b", "cm": {1}}}\n', ("a",), ("b",)),
    ],
)
def test_results_are_told_apart_by_their_headings(write, text, first, second):
    found = read(write(text.format(SQUARE, OTHER)))
    assert results(found) == {first: cells(DIGITS, SQUARE), second: cells(DIGITS, OTHER)}


def test_a_models_heading_holds_for_its_splits(write):
    found = read(write("".join(f"# {model}\nTrain\n{SQUARE}\nTest\n{OTHER}\n" for model in ("svm", "knn"))))
    assert list(results(found)) == [("svm", "train"), ("svm", "test"), ("knn", "train"), ("knn", "test")]


def test_a_total_is_no_fold(write):
    found = read(write(f"Fold 1\n{SQUARE}\nFold 2\n{OTHER}\nOverall\n[[50, 14], [15, 81]]\n"))
    assert found.cells.columns[3:] == ["model"]


def test_wekas_training_and_cross_validation_sections(write):
    text = WEKA.format("Error on training data", 30, 2, 7, 41) + WEKA.format(
        "Stratified cross-validation", 20, 12, 8, 40
    )
    assert results(read(write(text))) == {("train",): cells(WORDS, SQUARE), ("validation",): cells(WORDS, OTHER)}


def test_training_results_alone_are_named_as_such(write):
    assert "printed_training" in notes(read(write(WEKA.format("Evaluation on training set", 30, 2, 7, 41))))
    assert "printed_training" not in notes(read(write(f"Training accuracy: 0.99\n{SQUARE}")))


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Confusion matrix:\n[[0.9 0.1]\n [0.2 0.8]]\n", "count_not_whole"),
        ("Confusion matrix:\n[[5 0 ... 1]\n ...\n [0 1 ... 7]]\n", "matrix_cut_short"),
        ("Run\n\nactual a b c\na 5 1 2\nb 2 6 0\nc 1 1 9 (weak)\n", "matrix_row_unread"),
        ("Reference model\n   a b\na 5 1\nb 2 6\n", "which_axis"),
        ("Done\n\ncol_0  0  1\nrow_0\n0  30  2\n1  7  41\n", "which_axis"),
        ("".join(f"Epoch {i}\n[[{i}, 2], [3, 4]]\n" for i in range(300)), "too_many_results"),
    ],
)
def test_what_cannot_be_read_names_its_cause(write, text, code):
    assert refusal(write(text)) == code


@pytest.mark.parametrize(
    "text",
    [
        'text,actual,predicted\n"see [[30, 2], [7, 41]]",1,0\nprecision recall f1-score support,0,0\n',
        f'text,actual,predicted\n"{CARET}",1,0\nb,0,0\nc,1,1\n',
        "id\tbox\tactual\tpredicted\n1\t[[30, 2], [7, 41]]\t1\t0\n2\t[[3, 2], [7, 4]]\t1\t1\n",
        "id box actual predicted\n1 [[30,2],[7,41]] 1 0\n2 [[3,2],[7,4]] 1 1\n",
        "actual predicted\n2 3\n3 2\n\n2 2\n3 3\n",
        "label p0 p1\n0 0.9 0.1\n1 0.2 0.8\n",
        '{"actual": 1, "predicted": 0, "box": [[30, 2], [7, 41]], "tp": 0, "fp": 0, "fn": 1, "tn": 0}\n' * 2,
        '{"actual": [1, 0, 1], "predicted": [1, 0, 0]}',
        '{"a":' * 5000,
    ],
)
def test_a_table_of_predictions_is_never_taken_for_a_printout(write, text):
    assert counted.from_text(write(text), None) is None


def test_a_printout_has_a_size_limit(write, monkeypatch):
    monkeypatch.setattr(counted, "MAX_PRINTOUT_MB", 0)
    assert refusal(write(CARET)) == "printout_too_large"


def test_headings_with_a_number_need_no_blank_line(write):
    text = "Fold 1\nactual 0 1\n0 30 2\n1 7 41\nRows: 80\nFold 2\nactual 0 1\n0 20 12\n1 8 40\n"
    assert results(read(write(text))) == {("1",): cells(DIGITS, SQUARE), ("2",): cells(DIGITS, OTHER)}


def test_words_around_a_pasted_markdown_table_stay_out_of_it():
    table = "| id | actual | predicted |\n|---|---|---|\n| 1 | 1 | 0 |\n| 2 | 0 | 0 |"
    assert parse(f"spam\n{table}\nthanks", "en").pasted == table
