"""Cross-validation."""

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import average_precision_score, recall_score, roc_auc_score

from metrics import Cut, Goal, evaluate
from metrics.inference.corrected_t import corrected_t
from metrics.records import replace
from metrics.tally import FOLD, REPEAT, Dimension, Model, Tally
from tests.metrics.tallies import as_cells, figures, noisy_labels, noisy_scores

RANDOM = np.random.default_rng(3)
ACTUAL = RANDOM.random(200) < 0.4
SCORES = {name: noisy_scores(ACTUAL, RANDOM) for name in "ab"}
FOLDS = np.arange(200) % 5


def folded(folds=FOLDS, scores=SCORES):
    return Tally.from_rows(ACTUAL, scores=scores, positive=True, folds=folds)


def by_fold(caught, names="01234"):
    """A line of counts for each fold, with 100 rows of each class."""
    size = np.array([[tp, 10, 100 - tp, 90] for tp in caught]).ravel()
    folds = {FOLD: Dimension(np.repeat(np.arange(5), 4), list(names))}
    return Tally(["p", "n"], True, np.tile([0, 1], 10), size, [Model("m", np.tile([0, 0, 1, 1], 5))], folds)


def test_counts_are_pooled_and_areas_averaged():
    scores = SCORES["a"] / (1 + FOLDS / 5)
    model = evaluate(as_cells(folded(scores={"m": scores}))).models[0]
    assert model.metrics["recall"].value == approx(recall_score(ACTUAL, scores >= 0.5))
    for key, oracle in (("roc_auc", roc_auc_score), ("average_precision", average_precision_score)):
        each_fold = [oracle(ACTUAL[i::5], scores[i::5]) for i in range(5)]
        assert [fold.metrics[key].value for fold in model.folds] == approx(each_fold)
        assert model.metrics[key].value == approx(np.mean(each_fold))
        assert model.cross_validation.spread[key].sd == approx(np.std(each_fold, ddof=1))
    assert sum(fold.counts.tp for fold in model.folds) == model.counts.tp


def test_the_scale_of_each_fold_changes_no_comparison_of_auc():
    shifted = {name: scores / (1 + FOLDS) for name, scores in SCORES.items()}
    before, after = (evaluate(folded(scores=scores)).comparisons[0] for scores in (SCORES, shifted))
    assert (after.metric, after.difference, after.p) == ("roc_auc", approx(before.difference), approx(before.p))


@pytest.mark.parametrize("goal", [Goal(lead="f1"), Goal(lead="recall"), Goal(cut=Cut(top=40)), None])
def test_repeats_add_no_cases(goal):
    def tally(times):
        rows = np.tile(np.arange(200), times)
        if goal is None:
            classes = np.arange(200) % 3
            guesses = {name: noisy_labels(classes, np.random.default_rng(ord(name)))[rows] for name in "ab"}
            found = Tally.from_rows(classes[rows], predicted=guesses, folds=FOLDS[rows])
        else:
            scores = {name: each[rows] for name, each in SCORES.items()}
            found = Tally.from_rows(ACTUAL[rows], scores=scores, positive=True, folds=FOLDS[rows])
        repeats = Dimension(np.repeat(np.arange(times), 200), list("xyz")[:times])
        return replace(found, dimensions={**found.dimensions, REPEAT: repeats})

    once, thrice = evaluate(tally(1), goal), evaluate(tally(3), goal)
    assert figures(thrice) == approx(figures(once), abs=5e-3)
    assert thrice.models[0].matrix == once.models[0].matrix
    assert (thrice.rows.used, len(thrice.models[0].folds), thrice.models[0].folds[-1].repeat) == (600, 15, "z")


def test_leave_one_out_is_pooled():
    report = evaluate(folded(np.arange(200)))
    model, plain = report.models[0], evaluate(folded(None))
    assert (model.metrics, report.comparisons) == (plain.models[0].metrics, plain.comparisons)
    assert (model.cross_validation.spread, model.cross_validation.auc_folds, len(model.folds)) == ({}, 0, 200)


def test_a_fold_with_one_class_has_no_auc():
    model = evaluate(folded(np.where((FOLDS == 0) & ACTUAL, 1, FOLDS))).models[0]
    assert model.folds[0].metrics["roc_auc"].reason == "no_positives"
    assert model.cross_validation.auc_folds == model.cross_validation.spread["recall"].folds == 4
    assert model.metrics["roc_auc"].value == approx(model.cross_validation.spread["roc_auc"].mean)


def test_nadeau_and_bengios_corrected_t():
    assert corrected_t([0.02, 0.03, 0.01, 0.04, 0], 5)[1] == approx(0.132, abs=5e-4)
    evidence = {"a": by_fold([82, 73, 91, 64, 80]), "b": by_fold([80, 70, 90, 60, 80])}
    pair = evaluate(evidence, Goal(lead="recall")).comparisons[0]
    assert (pair.paired_by, pair.difference, pair.p) == ("folds", approx(0.02), approx(0.132, abs=5e-4))


@pytest.mark.parametrize("other", [by_fold([80, 70, 90, 60, 80], "abcde"), by_fold([81, 72, 90, 63, 79])])
def test_other_folds_or_no_spread_are_compared_as_separate_samples(other):
    pair = evaluate({"a": by_fold([82, 73, 91, 64, 80]), "b": other}, Goal(lead="recall")).comparisons[0]
    assert (pair.paired, pair.winner) == (False, None)


def test_average_precision_allows_for_the_lift_of_tiny_folds():
    random, actual = np.random.default_rng(0), np.arange(120) // 20 < 2
    tallies = (
        Tally.from_rows(actual, scores={"m": random.random(120)}, positive=True, folds=np.arange(120) % 20)
        for _ in range(40)
    )
    found = [evaluate(each).models[0].metrics["average_precision"] for each in tallies]
    assert np.mean([each.value for each in found]) > 0.5
    assert np.mean([each.low <= 1 / 3 for each in found]) >= 0.9
