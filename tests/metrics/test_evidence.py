"""Models with gaps, training rows, two classes with no positive, tasks, and printed summaries."""

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics as sklearn

from metrics import ClassSummary, Counts, Goal, Report, Summary, evaluate
from metrics.goal import UnfitGoalError
from metrics.records import replace
from metrics.tally import Tally
from tests.metrics.tallies import as_cells, figures, noisy_labels, noisy_scores

RANDOM = np.random.default_rng(4)
ROWS = np.arange(600)
ACTUAL = ROWS % 3 == 0
SCORES = {name: noisy_scores(ACTUAL, RANDOM) for name in "ab"}
CLASSES = RANDOM.choice(3, 600, p=[0.6, 0.3, 0.1])
GUESSES = noisy_labels(CLASSES, RANDOM)


def with_gaps(tally, **covers):
    return as_cells(replace(tally, models=[replace(each, covers=covers.get(each.name)) for each in tally.models]))


def scored(rows=ROWS, names="ab"):
    return Tally.from_rows(ACTUAL[rows], scores={name: SCORES[name][rows] for name in names}, positive=True)


@pytest.mark.parametrize("goal", [Goal(), Goal(lead="f1"), Goal(lead="precision", prevalence=0.05)])
def test_each_model_is_scored_on_its_rows_and_each_pair_on_theirs(goal):
    report = evaluate(with_gaps(scored(), a=ROWS < 400, b=ROWS >= 100), goal)
    assert [model.rows for model in report.models] == [400, 500]
    assert report.rows.used == 600
    assert report.models[1].metrics == evaluate(scored(ROWS[100:], "b"), goal).models[0].metrics
    for pair, shared in zip(report.comparisons, evaluate(scored(ROWS[100:400]), goal).comparisons, strict=True):
        assert (pair.rows, pair.difference, pair.p) == (300, approx(shared.difference), approx(shared.p))


def test_easier_rows_do_not_rank_a_model_first():
    is_easy = ROWS < 300
    labels = {"choosy": ACTUAL ^ (ROWS % 10 == 1), "whole": ACTUAL ^ (~is_easy & (ROWS % 2 == 0))}
    tally = with_gaps(Tally.from_rows(ACTUAL, predicted=labels, positive=True), choosy=is_easy)
    report = evaluate(tally, Goal(lead="accuracy"))
    assert report.advice.standings["choosy"].value > report.advice.standings["whole"].value
    assert (report.advice.ranking[0], report.comparisons[0].winner) == ("whole", "whole")


def test_a_model_that_saw_only_negatives_cannot_win():
    labels = {"silent": np.zeros(600, dtype=bool), "whole": SCORES["a"] > 0.5}
    report = evaluate(with_gaps(Tally.from_rows(ACTUAL, predicted=labels, positive=True), silent=~ACTUAL))
    assert (report.advice.ranking[0], report.comparisons[0].winner) == ("whole", None)
    assert report.advice.basis != "one_class"


def test_models_that_share_no_rows_are_separate_samples():
    pair = evaluate(with_gaps(scored(), a=ROWS < 300, b=ROWS >= 300)).comparisons[0]
    assert (pair.paired, pair.rows) == (False, None)


def test_shared_rows_of_one_class_decide_nothing():
    tally = with_gaps(scored(), a=(ROWS < 300) | ACTUAL, b=(ROWS >= 300) | ACTUAL)
    pair = evaluate(tally, Goal(lead="precision", prevalence=0.1)).comparisons[0]
    assert (pair.winner, pair.reason) == (None, "no_negatives")


@pytest.mark.parametrize(("apart", "rows", "warns"), [(6, 600, True), (1.5, 600, False), (6, 6, False)])
def test_better_in_training(apart, rows, warns):
    scores = noisy_scores(ACTUAL, np.random.default_rng(0), apart)
    training = Tally.from_rows(ACTUAL[:rows], scores={"a": scores[:rows]}, positive=True)
    report = evaluate(replace(scored(names="a"), training=as_cells(training)))
    assert any(each.code == "better_in_training" for each in report.advice.findings) == warns
    assert report.models[0].training.result.value == approx(
        sklearn.balanced_accuracy_score(ACTUAL[:rows], scores[:rows] >= 0.5)
    )
    assert report.rows.used == 600


def test_two_classes_with_no_positive_are_both_scored():
    report = evaluate(as_cells(replace(scored(), two_class=False)))
    found, scores = report.models[0].metrics, SCORES["a"]
    assert (report.advice.lead, report.advice.basis) == ("macro_f1", "no_positive")
    assert found["macro_f1"].value == approx(sklearn.f1_score(ACTUAL, scores >= 0.5, average="macro"))
    assert found["roc_auc"].value == approx(sklearn.roc_auc_score(ACTUAL, scores))
    assert found["brier"].value == approx(sklearn.brier_score_loss(ACTUAL, scores))
    assert [(pair.metric, pair.paired) for pair in report.comparisons] == [("macro_f1", True), ("roc_auc", True)]
    assert "average_precision" not in found


def test_margins_with_no_positive_have_no_cut():
    tally = Tally.from_rows(ACTUAL, scores={"m": SCORES["a"] * 9}, positive=True)
    with pytest.raises(UnfitGoalError, match="needs_two_classes"):
        evaluate(replace(tally, two_class=False))


def test_tasks_are_not_compared():
    many = Tally.from_rows(CLASSES, predicted={"m": GUESSES})
    report = evaluate({"x": scored(names="a"), "y": many, "z": Counts(tp=1, fp=9, fn=9, tn=1)}, rivals=False)
    assert (report.comparisons, report.advice.ranking, next(iter(report.advice.tasks))) == ([], ["x", "y", "z"], "z")
    assert report.advice.tasks["y"].key == "macro_f1"
    assert report.of_task("y").models[0].metrics == evaluate(many).models[0].metrics


def test_a_report_is_read_back_from_its_json():
    tally = Tally.from_rows(CLASSES, predicted={"m": GUESSES}, weights=ROWS + 1, folds=ROWS % 3)
    written = evaluate(tally).model_dump_json()
    assert Report.model_validate_json(written).model_dump_json() == written


def printed(*, hits, flagged, times=1, guesses=GUESSES):
    matrix = sklearn.confusion_matrix(CLASSES, guesses) * times
    scores = np.round(sklearn.precision_recall_fscore_support(CLASSES, guesses)[:3], 2).T
    classes = [
        ClassSummary(
            name=str(i),
            rows=matrix[i].sum(),
            **dict(zip(("precision", "recall", "f1"), scores[i], strict=True)),
            hits=matrix[i, i] if hits else None,
            flagged=matrix[:, i].sum() if flagged else None,
        )
        for i in range(3)
    ]
    return Summary(classes=classes, accuracy=round(np.mean(guesses == CLASSES), 2))


@pytest.mark.parametrize("seed", range(5))
def test_margins_give_exact_scores_and_no_narrower_intervals(seed):
    guesses = noisy_labels(CLASSES, np.random.default_rng(seed), right=seed / 5)
    report = evaluate(printed(hits=True, flagged=True, guesses=guesses))
    found, whole = figures(report), figures(evaluate(Tally.from_rows(CLASSES, predicted={"model": guesses})))
    assert (report.models[0].matrix, report.models[0].as_printed, report.rows.used) == (None, [], 600)
    for place, value in whole.items():
        outwards = (found[place] - value) * (-1 if place[-1] == "low" else 1)
        assert -1e-9 < outwards < (1e-9 if place[-1] == "value" else 0.02), place


@pytest.mark.parametrize("hits", [True, False])
def test_printed_figures_get_only_the_intervals_that_supports_justify(hits):
    model = evaluate(printed(hits=hits, flagged=False, times=10_000)).models[0]
    with_interval = {key for key, found in model.metrics.items() if found.low is not None}
    assert with_interval == {"accuracy", "macro_recall", "weighted_recall"}
    assert model.metrics["macro_f1"].value == approx(sklearn.f1_score(CLASSES, GUESSES, average="macro"), abs=0.005)
    for each, recall in zip(model.per_class, sklearn.recall_score(CLASSES, GUESSES, average=None), strict=True):
        assert each.metrics["recall"].low < recall < each.metrics["recall"].high
    assert ("accuracy" in model.as_printed) != hits


@pytest.mark.parametrize(("lead", "winner"), [("accuracy", "tally"), ("macro_f1", None)])
def test_a_summary_is_tested_only_where_it_has_an_interval(lead, winner):
    evidence = {
        "report": printed(hits=False, flagged=False),
        "tally": Tally.from_rows(CLASSES, predicted={"m": CLASSES}),
    }
    pair = evaluate(evidence, Goal(lead=lead)).comparisons[0]
    assert (pair.winner, pair.paired, pair.p is None) == (winner, False, winner is None)
