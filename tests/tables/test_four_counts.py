"""Tables with TP, FP, FN and TN on each line."""

import pytest

from tests.tables.printed import cells, notes, read, refusal, results

FIRST, SECOND = cells("01", [[3, 2], [1, 4]]), cells("01", [[7, 0], [5, 6]])


@pytest.mark.parametrize(
    ("header", "first", "second", "wanted"),
    [
        ("Model,accuracy", "svm,0.7", "knn,0.72", {"Model": ["svm", "knn"]}),
        ("fold,f1", "1,1", "2,1", {"fold": ["1", "2"]}),
        ("set", "Training", "Test", {"split": ["train", "test"]}),
        ("threshold", "0.3", "0.5", {"model": ["threshold 0.3", "threshold 0.5"], "threshold": ["0.3", "0.5"]}),
        ("model,site", "svm,a", "svm,b", {"model": ["svm a", "svm b"], "site": ["a", "b"]}),
        ("auc", "0.8", "0.9", {"model": ["#1", "#2"]}),
    ],
)
def test_lines_are_always_told_apart(write, header, first, second, wanted):
    found = read(write(f"{header},TN,FP,FN,TP\n{first},3,2,1,4\n{second},7,0,5,6\n"))
    assert found.cells.columns[3:] == list(wanted)
    assert results(found) == dict(zip(zip(*wanted.values(), strict=True), [FIRST, SECOND], strict=True))


def test_models_across_the_top(write):
    found = read(write(",svm,knn\nTN,3,7\nFP,2,0\nFN,1,5\nTP,4,6\nrecall,0.8,0.55\n"))
    assert {place[0]: each for place, each in results(found).items()} == {"svm": FIRST, "knn": SECOND}


def test_a_long_table_is_read_to_its_end_without_its_mean(write):
    found = read(write("fold,tn,fp,fn,tp\n" + "".join(f"{i},3,2,1,4\n" for i in range(150)) + "mean,3,2,1,4\n"))
    assert (found.cells["count"].sum(), notes(found)) == (1500, ["four_counts", "summary_lines"])


def test_a_bad_count_is_refused_however_far_down(write):
    assert refusal(write("fold,tn,fp,fn,tp\n" + "1,3,2,1,4\n" * 150 + "2,3,-2,1,4\n")) == "negative_count"


@pytest.mark.parametrize(
    "content",
    ["y,guess,tp,fp,fn,tn\n1,1,1,0,0,0\n0,1,0,1,0,0\n", "actual,predicted,tp,fp,fn,tn\n1,1,1,0,0,0\n1,1,2,0,0,0\n"],
)
def test_flags_and_running_totals_beside_predictions_are_no_results(write, content):
    assert read(write(content)) is None
