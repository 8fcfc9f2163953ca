"""Matrices that were already counted."""

import pytest

from tests.samples import COUNTS, counts, stop, table, value
from tests.tables.printed import refusal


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
        "Aktual,Ya,Tidak,Jml\nYa,4,1,5\nTidak,2,3,5\nJml,6,4,10\n",
        "actual,no,yes,support,recall\nno,3,2,5,0.6\nyes,1,4,5,0.8\n",
        "Aktual,Prediksi,\n,Positif,Negatif\nPositif,4,1\nNegatif,2,3\n",
        "Predicted (columns) / Actual (rows),Yes,No\nYes,4,1\nNo,2,3\n",
        "Actual →,Yes,No\nYes,4,2\nNo,1,3\n",
        ",true No,true Yes,class precision\npred. No,3,1,75%\npred. Yes,2,4,67%\nclass recall,60%,80%,\n",
        "Metric,Value\nTrue Positives,4\nFalse Positives,2\nFalse Negatives,1\nTrue Negatives,3\n",
        "model,TN,FP,FN,TP\nforest,3,2,1,4\n",
        "Aktual,Prediksi,Jumlah,Keterangan\n1,1,4,TP\n0,1,2,FP\n1,0,1,FN\n0,0,3,TN\n",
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


@pytest.mark.parametrize("header", ["id,actual,predicted,count", ",actual,predicted,0"])
def test_a_column_that_may_be_counts_is_asked_about(score, header):
    content = header + "\n1,1,1,4\n2,0,1,2\n3,1,0,1\n4,0,0,3\n"
    assert [score(content, f"count={choice}")["rows"]["used"] for choice in score(content)["question"]["choices"]] == [
        10,
        4,
    ]


def test_a_class_called_all_is_no_total(score):
    assert score("actual,ALL,AML,CLL\nALL,20,2,1\nAML,3,15,2\nCLL,1,1,10\n")["rows"]["used"] == 55


def test_counts_with_thousands(score):
    assert counts(score("aktual;prediksi;jumlah\n1;1;1.200\n0;1;2\n1;0;1\n0;0;3.000.000\n")) == (1200, 2, 1, 3_000_000)


def test_two_pasted_spreadsheet_rows_are_a_matrix(ask):
    assert stop(ask("3\t2\n1\t4")) == "rows?"
    assert counts(ask("3\t2\n1\t4", "rows=actual")) == COUNTS


def test_counts_that_are_not_whole_or_would_overflow_are_refused(score):
    assert stop(score("actual,predicted,w\n1,1,2.5\n0,0,-1\n", "count=w")) == "count_not_whole"
    assert stop(score((",".join([str(10**15)] * 100) + "\n") * 100, "rows=actual")) == "count_too_large"


def test_counts_by_score_are_asked_about_and_give_procs_wfns_figures(score):
    cases = {"actual": [0] * 6 + [1] * 5, "score": [1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5]}
    content = table(cases | {"count": [37, 20, 3, 8, 4, 0, 2, 12, 1, 8, 18]})
    assert stop(score(content)) == "count?"
    reply = score(content, "count=count")
    assert (reply["rows"]["used"], value(reply, "roc_auc")) == (113, pytest.approx(0.8236788618))


def test_counts_by_score_have_a_limit(score):
    assert (
        stop(score("actual,score,count\n0,.2,9000000\n1,.2,5\n0,.8,7\n1,.8,9000000\n", "count=count"))
        == "too_many_counted_scores"
    )


def test_a_size_beside_each_rows_own_score_is_a_feature(score):
    assert score("actual,score,size\n1,.9,4\n0,.6,2\n1,.4,7\n0,.1,3\n")["rows"]["used"] == 4


@pytest.mark.parametrize(("classes", "rows"), [(4, 4), (2_100, 70)])
def test_a_matrix_with_too_many_classes_is_refused_as_such(write, monkeypatch, classes, rows):
    if classes == rows:
        monkeypatch.setattr("bot.tables.layout.matrices.MAX_CLASSES", 3)
    header = "actual," + ",".join(f"c{i}" for i in range(classes))
    assert refusal(write("\n".join([header, *(f"c{i}" + ",2" * classes for i in range(rows))]))) == "matrix_too_large"


def test_a_symmetric_matrix_needs_no_question(score):
    assert counts(score("30,2\n2,40\n")) == (40, 2, 2, 30)


def test_reports_one_under_another_are_told_apart_by_their_column(score):
    lines = ["lr,0,0.75,0.6,0.667,5", "lr,1,0.667,0.8,0.727,5", "rf,0,1.00,1.00,1.00,5", "rf,1,1.00,1.00,1.00,5"]
    reply = score("model,label,precision,recall,f1_score,support\n" + "\n".join(lines))
    assert (counts(reply, 0), counts(reply, 1)) == (COUNTS, (5, 0, 0, 5))


def test_rates_by_model_are_already_scored(score):
    content = "model,precision,recall,actual_rate,pred_rate\na,0.7,0.6,0.38,0.31\nb,0.6,0.5,0.38,0.35\n"
    assert stop(score(content)) == "already_scored"


@pytest.mark.parametrize("bad", ["NaN", "#DIV/0!", "about 90"])
def test_a_bad_cell_of_a_matrix_is_named(score, bad):
    reply = score(f"actual/predicted,cat,dog\ncat,{bad},30\ndog,25,900\n")
    assert (stop(reply), bad in reply["error"]["message"]) == ("matrix_not_counts", True)
