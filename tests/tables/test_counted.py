"""Matrices that were already counted."""

import pytest

from tests.samples import COUNTS, counts, stop


@pytest.mark.parametrize(
    "content",
    [
        ",Predicted 0,Predicted 1\nActual 0,3,2\nActual 1,1,4\n",
        ",pred_yes,pred_no\ntrue_yes,4,1\ntrue_no,2,3\n",
        ",Actual Yes,Actual No\nPredicted Yes,4,2\nPredicted No,1,3\n",
        ";Prediksi Tidak DO;Prediksi DO\nAktual DO;1;4\nAktual Tidak DO;3;2\n",
        "actual,0,1\n0,3,2\n1,1,4\n",
        ",Predicted 0,Predicted 1,Remark\nActual 0,3,2,ok\nActual 1,1,4,\n",
        "Actual \\ Predicted,0,1,Total\n0,3,2,5\n1,1,4,5\nTotal,4,6,10\n",
        "Predicted  0  1  All\nActual\n0  3  2  5\n1  1  4  5\nAll  4  6  10\n",
        "          Reference\nPrediction yes no\n       yes   4  2\n       no    1  3\n",
        ",,Predicted,\n,,no,yes\nActual,no,3,2\n,yes,1,4\n",
        "Confusion matrix\n\n,Predicted 0,Predicted 1\nActual 0,3.0,2.0\nActual 1,1.0,4.0\n",
        "Predicted 0,Predicted 1\n3,2\n1,4\n",
        "actual,predicted,count\n1,1,4\n0,1,2\n1,0,1\n0,0,3\n",
        '"","Prediction","Reference","Freq"\n"1","no","no",3\n"2","yes","no",2\n"3","no","yes",1\n"4","yes","yes",4\n',
    ],
)
def test_named_axes_need_no_question(score, content):
    assert counts(score(content)) == COUNTS


@pytest.mark.parametrize(
    "content",
    [
        "3,2\n1,4\n",
        "0,1\n3,2\n1,4\n",
        "3.000000000000000000e+00 2.000000000000000000e+00\n1.000000000000000000e+00 4.000000000000000000e+00\n",
        ",0,1\n0,3,2\n1,1,4\n",
        "no,3,2\nyes,1,4\n",
        "3,2,5\n1,4,5\n4,6,10\n",
        "Predicted,0,1\n0,3,2\n1,1,4\n",
    ],
)
def test_unnamed_axes_are_asked_about(score, content):
    assert stop(score(content)) == "rows?"
    assert counts(score(content, "rows=actual")) == COUNTS
    assert counts(score(content, "rows=predicted")) == (4, 1, 2, 3)


def test_a_class_that_was_never_predicted_may_lack_a_column(score):
    assert score("actual,a,b\na,5,1\nb,2,6\nc,1,3\n")["models"][0]["matrix"] == [[5, 1, 0], [2, 6, 0], [1, 3, 0]]


def test_rates_and_stacked_matrices_are_refused(score):
    assert stop(score(",a,b\na,0.9,0.1\nb,0.2,0.8\n")) == "matrix_not_counts"
    assert stop(score(",a,b\na,9,1\nb,2,8\na,7,3\nb,1,9\n")) == "several_matrices"


@pytest.mark.parametrize(
    "content",
    [
        "actual,predicted\n2,3\n3,2\n",
        "text,label,a_pred,b_pred\nx,0,1,0\ny,0,1,0\nz,1,2,1\nw,2,1,2\n",
        ",actual,predicted\n0,2,2\n1,3,2\n",
    ],
)
def test_a_few_rows_are_not_a_matrix(score, content):
    reply = score(content, "positive=2")
    assert reply["rows"]["used"] == content.count("\n") - 1


def test_a_feature_called_count_is_no_weight(score):
    assert score("id,actual,predicted,count\n1,1,1,4\n2,0,1,2\n3,1,0,1\n4,0,0,3\n")["rows"]["used"] == 4
