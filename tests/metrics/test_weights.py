"""Sampling weights, through every number."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics as sklearn

from metrics import Cut, Goal, evaluate
from metrics.inference.sample import Sample
from metrics.measures.ranking import Ranking
from metrics.measures.sorting import places_in, sort_rows
from metrics.tally import Tally
from tests.metrics.tallies import as_cells, figures, noisy_labels, noisy_scores

RANDOM = np.random.default_rng(1)
ACTUAL = RANDOM.random(400) < 0.35
SCORES = {name: noisy_scores(ACTUAL, RANDOM).round(2).clip(0.01, 0.99) for name in "ab"}
WEIGHTS = RANDOM.lognormal(size=400)
GROUPS = np.arange(400) % 3
CLASSES = RANDOM.integers(4, size=400)
GUESSES = {name: noisy_labels(CLASSES, RANDOM) for name in "ab"}
GOALS = [Goal(lead="f1"), Goal(prevalence=0.02), Goal(cut=Cut(min_recall=0.8)), Goal(cut=Cut(top=30), lead="precision")]


def scored(weights):
    return Tally.from_rows(ACTUAL, scores=SCORES, positive=True, weights=weights, groups=GROUPS)


def classified(weights):
    return Tally.from_rows(CLASSES, predicted=GUESSES, weights=weights, groups=GROUPS)


def test_kishs_size():
    tally = Tally.from_rows([1, 1, 1], predicted={"m": [1, 1, 0]}, positive=1, weights=[1, 1, 6])
    model = evaluate(tally).models[0]
    recall = model.metrics["recall"]
    assert (recall.value, model.sizes.positives, recall.low, recall.high) == approx(
        (0.25, 1.684, 0.023, 0.825), abs=1e-3
    )
    assert (model.counts.tp, model.counts.fn, model.rows) == (2, 6, 3)


def test_two_classes_agree_with_scikit_learn():
    model, scores = evaluate(scored(WEIGHTS)).models[0], SCORES["a"]
    of_labels = {
        "accuracy": sklearn.accuracy_score,
        "precision": sklearn.precision_score,
        "recall": sklearn.recall_score,
        "f1": sklearn.f1_score,
        "mcc": sklearn.matthews_corrcoef,
        "kappa": sklearn.cohen_kappa_score,
    }
    of_scores = {
        "roc_auc": sklearn.roc_auc_score,
        "average_precision": sklearn.average_precision_score,
        "brier": sklearn.brier_score_loss,
        "log_loss": sklearn.log_loss,
    }
    for oracles, given_ in ((of_labels, scores >= 0.5), (of_scores, scores)):
        for key, oracle in oracles.items():
            assert model.metrics[key].value == approx(oracle(ACTUAL, given_, sample_weight=WEIGHTS)), key
    matrix = sklearn.confusion_matrix(ACTUAL, scores >= 0.5, labels=[True, False], sample_weight=WEIGHTS)
    assert np.array(model.matrix) == approx(matrix)
    top = scores >= 0.9
    assert model.calibration.bins[-1].happened.value == approx(np.average(ACTUAL[top], weights=WEIGHTS[top]))
    assert model.calibration.bins[-1].said == approx(np.average(scores[top], weights=WEIGHTS[top]))


def test_many_classes_agree_with_scikit_learn():
    model, given_ = evaluate(classified(WEIGHTS)).models[0], {"y_true": CLASSES, "y_pred": GUESSES["a"]}
    for average in ("macro", "weighted"):
        expected = sklearn.precision_recall_fscore_support(**given_, average=average, sample_weight=WEIGHTS)[:3]
        assert [model.metrics[f"{average}_{key}"].value for key in ("precision", "recall", "f1")] == approx(expected)
    assert model.metrics["mcc"].value == approx(sklearn.matthews_corrcoef(**given_, sample_weight=WEIGHTS))
    by_class = sklearn.precision_score(**given_, average=None, sample_weight=WEIGHTS)
    assert [each.metrics["precision"].value for each in model.per_class] == approx(by_class)
    assert [each.rows for each in model.per_class] == np.bincount(CLASSES).tolist()


@pytest.mark.parametrize(("tally", "goal"), [*((scored, goal) for goal in GOALS), (classified, Goal(lead="macro_f1"))])
def test_only_the_proportions_of_weights_matter(tally, goal):
    plain = evaluate(tally(None), goal)
    assert evaluate(tally(np.full(400, 0.3)), goal) == plain
    assert figures(evaluate(tally(WEIGHTS * 1e6), goal)) == approx(figures(evaluate(tally(WEIGHTS), goal)), abs=2e-3)
    nearly_equal = evaluate(tally(1 + WEIGHTS / 5000), goal)
    assert nearly_equal.models[0].is_weighted
    if not goal.cut.targets:  # which a hair's weight can tip to the next cut
        assert figures(nearly_equal) == approx(figures(plain), abs=0.02)


@pytest.mark.parametrize("goal", GOALS[:2])
def test_cells_of_many_rows_give_what_single_rows_do(goal):
    assert figures(evaluate(as_cells(scored(WEIGHTS)), goal)) == approx(
        figures(evaluate(scored(WEIGHTS), goal)), abs=2e-3
    )


def test_the_cheapest_cut_is_the_cheapest_by_weight():
    scores = SCORES["a"]
    costs = [WEIGHTS @ np.where(ACTUAL, 3 * (scores < cut), scores >= cut) for cut in np.unique(scores)]
    assert evaluate(scored(WEIGHTS), Goal(cost=(3, 1))).models[0].costs.model == approx(min(costs))


def test_top_counts_rows_and_not_weight():
    threshold = evaluate(scored(WEIGHTS * 100), Goal(cut=Cut(top=30))).models[0].threshold
    assert 20 < threshold.flagged == (SCORES["a"] >= threshold.value).sum() <= 30


def test_heavy_negatives_that_raised_no_alarm_still_leave_doubt():
    actual = np.arange(200) < 100
    tally = Tally.from_rows(actual, predicted={"m": actual}, positive=True, weights=np.where(actual, 1, 50))
    assert evaluate(tally).models[0].metrics["precision"].low < 0.5


def test_one_heavy_row_makes_no_winner():
    labels = {"a": np.ones(50, dtype=int), "b": np.arange(50).clip(0, 1)}
    tally = Tally.from_rows(labels["a"], predicted=labels, positive=1, weights=[40] + [1] * 49)
    assert evaluate(tally, Goal(lead="recall")).comparisons[0].p > 0.3


def test_the_variance_of_auc_by_its_definition():
    scores, (w, v) = SCORES["a"], (WEIGHTS[ACTUAL], WEIGHTS[~ACTUAL])
    wins = (np.sign(scores[ACTUAL, None] - scores[~ACTUAL]) + 1) / 2
    placements, auc = (wins @ v / v.sum(), w @ wins / w.sum()), w @ wins @ v / w.sum() / v.sum()
    variance = sum(x**2 @ (p - auc) ** 2 / (x.sum() ** 2 - x @ x) for x, p in zip((w, v), placements, strict=True))
    assert Ranking.of(scores, ACTUAL, Sample.by_row(scored(WEIGHTS))).auc_and_variance == approx((auc, variance))


@given(st.lists(st.tuples(st.sampled_from([-2.5, -0.0, 0.0, 1e-300, 0.3, 1.0]), st.integers(0, 99)), max_size=60))
def test_the_packed_sort_is_exact_to_the_last_bit(drawn):
    scores = np.array([(np.float64(near).view(np.int64) + step).view(np.float64) for near, step in drawn], dtype=float)
    rows = np.arange(0, len(scores), 2)
    order, ordered, doubled = sort_rows(scores, rows, [2 * scores])
    assert ordered.tolist() == sorted(scores[rows]) == scores[order].tolist() == (doubled / 2).tolist()
    assert sorted(order) == rows.tolist()


@given(st.lists(st.integers(0, 9), max_size=30), st.lists(st.integers(-1, 10), max_size=30))
def test_a_search_in_pieces_finds_the_same_places(among, wanted):
    among, wanted = np.sort(among), np.sort(wanted)
    with patch("metrics.measures.sorting.PIECE", 4):
        places = np.empty(len(wanted), dtype=np.intp)
        places_in(among, wanted, out=places)
        assert places.tolist() == np.searchsorted(among, wanted).tolist()


@pytest.mark.parametrize("weights", [[1, 0], [1, -1], [1, float("nan")], [1, float("inf")], [1]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(ValueError, match="above zero"):
        Tally.from_rows([1, 0], predicted={"m": [1, 0]}, positive=1, weights=weights)


@pytest.mark.parametrize("gappy", [[1, None], ["1", None], [1, float("nan")], ["1", float("nan")]])
def test_a_missing_label_is_no_negative(gappy):
    whole = [gappy[0]] * 2
    for actual, predicted in ((gappy, whole), (whole, gappy)):
        with pytest.raises(ValueError, match="missing value"):
            Tally.from_rows(actual, predicted={"m": predicted}, positive=gappy[0])
