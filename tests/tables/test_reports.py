"""scikit-learn's classification_report, checked against scikit-learn itself."""

import json
import random

import pytest
from sklearn.metrics import classification_report

from bot.request.parser import parse
from tests.tables.printed import cells, notes, read, refusal, results

NAMES = ["ham", "junk mail", "other", "rest"]
SMALL, LARGE = [[30, 2], [7, 41]], [[7031, 139], [204, 3203]]


def report(matrix, **settings):
    pairs = [(a, p) for a, row in enumerate(matrix) for p, count in enumerate(row) for _ in range(count)]
    settings = {"labels": range(len(matrix)), "target_names": NAMES[: len(matrix)], "zero_division": 0} | settings
    return classification_report(*zip(*pairs, strict=True), **settings)


def saved(matrix):
    """The rows of DataFrame(report).T."""
    entries = report(matrix, output_dict=True)
    lines = [[name, *(each.values() if name != "accuracy" else [each] * 4)] for name, each in entries.items()]
    return [["", "precision", "recall", "f1-score", "support"], *lines]


def csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize("seed", range(60))
def test_no_recovered_count_is_ever_wrong(write, seed):
    dice = random.Random(seed)
    size, scale = dice.choice([2, 2, 3, 4]), dice.choice([3, 20, 200])
    matrix = [
        [
            dice.randint(1, 5 * scale) if a == p and a % 2 == 0 else dice.choice([0, dice.randint(0, scale)])
            for p in range(size)
        ]
        for a in range(size)
    ]
    found = read(write(report(matrix, digits=dice.choice([2, 2, 4]), zero_division=dice.choice([0, 1]))))
    assert "report_unfit" not in notes(found)
    if found.cells is not None:
        assert results(found) == {(): cells(NAMES[:size], matrix)}
        return
    for i, line in enumerate(found.summaries["model"].classes):
        assert line.rows == sum(matrix[i])
        assert line.hits in (None, matrix[i][i])
        assert line.flagged in (None, sum(row[i] for row in matrix))


@pytest.mark.parametrize(
    "content",
    [
        report(LARGE, digits=4),
        json.dumps(report(LARGE, output_dict=True)),
        str(report(LARGE, output_dict=True)),
        csv(saved(LARGE)),
        csv(zip(*saved(LARGE), strict=True)),
        f"{report(LARGE)}\n{LARGE}",
        f"Confusion matrix\n7031 204\n139 3203\n\n{report(LARGE)}",
    ],
    ids=["digits", "JSON", "dictionary", "CSV", "CSV on its side", "matrix below", "turned matrix above"],
)
def test_counts_come_from_enough_digits_or_from_a_matrix(write, content):
    assert results(read(write(content))) == {(): cells(NAMES[:2], LARGE)}


def test_a_report_saved_without_its_index(write):
    assert results(read(write(csv(row[1:] for row in saved(SMALL))))) == {(): cells("01", SMALL)}


def test_three_classes_are_settled_only_if_one_has_a_part_in_every_mistake(write):
    settled, open_ = [[9, 1, 0], [2, 8, 3], [0, 1, 7]], [[9, 1, 0], [0, 8, 1], [1, 0, 7]]
    assert results(read(write(report(settled)))) == {(): cells(NAMES[:3], settled)}
    classes = read(write(report(open_))).summaries["model"].classes
    assert [(each.hits, each.flagged) for each in classes] == [(9, 10), (8, 9), (7, 8)]


def test_rounded_reports_give_the_held_out_section(write):
    found = read(write(f"Training set\n{report(SMALL)}\nTest set\n{report(LARGE)}"))
    assert (found.cells, found.summaries["model"].accuracy) == (None, 0.97)
    assert notes(found) == ["printed_test", "report_rounded"]


def test_a_counted_model_stands_beside_a_rounded_one(write):
    found = read(write(f"svm\n{report(SMALL)}\nknn\n{report(LARGE)}"))
    assert {name: each.classes[1].hits for name, each in found.summaries.items()} == {"svm": 41, "knn": None}


def test_figures_that_no_counts_give_are_not_passed_off(write):
    assert notes(read(write(report(SMALL).replace("0.81", "0.61")))) == ["report_unfit"]


def test_reports_with_no_matrix_behind_them_are_refused(write):
    three = [[9, 1, 0], [2, 8, 3], [0, 1, 7]]
    assert refusal(write(report(three, labels=[0, 1], target_names=NAMES[:2]))) == "report_not_one_label"
    cut = "\n".join(line for line in report(three).split("\n") if "other" not in line)
    assert refusal(write(cut)) == "report_incomplete"
    assert refusal(write(f"{report(SMALL)}\n{LARGE}")) == "several_matrices"


def test_a_table_of_models_is_no_report(write):
    assert read(write("model,precision,recall,f1,support\nsvm,0.9,0.8,0.85,50\nknn,0.7,0.8,0.75,50\n")) is None


@pytest.mark.parametrize(
    "message",
    ["spam {report}", "{report}\nspam", "spam\n```\n{report}```\n```\n{matrix}\n```", "spam\n{report}\n{matrix}"],
)
def test_a_pasted_report(write, message):
    request = parse(message.format(report=report(SMALL), matrix=SMALL), "en")
    assert (request.words, request.typed) == ("spam", ())
    assert results(read(write(request.pasted))) == {(): cells(NAMES[:2], SMALL)}


def test_a_report_on_sets_of_labels_is_named_as_one(write):
    truth, guess = [[1, 1], [0, 1], [1, 0]], [[1, 0], [0, 1], [1, 1]]
    assert refusal(write(classification_report(truth, guess))) == "report_of_label_sets"


@pytest.mark.parametrize(
    "text",
    [
        "Results\n=======\nXGBoost\n  On 120 subjects:\n    AUC: 0.74\n    Accuracy: 0.725\n    F1: 0.75\n",
        '{"accuracy": 0.9, "f1": 0.8}',
    ],
)
def test_a_log_of_scores_alone_is_named_as_one(write, text):
    assert refusal(write(text)) == "already_scored"


def test_a_tag_in_brackets_leaves_no_stray_bracket_in_a_name(write):
    found = read(write(f"[ML] SVM\n{report(LARGE)}\n[DL] BERT\n{report(SMALL)}"))
    assert list(found.summaries) == ["ML SVM", "DL BERT"]
