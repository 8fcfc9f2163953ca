"""Several rows from each subject."""

import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm, t
from statsmodels.api import OLS
from statsmodels.stats.proportion import proportion_confint

from metrics import Cut, Goal, evaluate
from metrics.tally import Tally
from tests.metrics.tallies import as_cells, figures, noisy_labels, noisy_scores

RANDOM = np.random.default_rng(2)
ACTUAL = RANDOM.random(60) < 0.4
SCORES = {name: noisy_scores(ACTUAL, RANDOM) for name in "ab"}
CLASSES = RANDOM.integers(3, size=60)
GUESSES = {name: noisy_labels(CLASSES, RANDOM) for name in "ab"}
WEIGHTS = RANDOM.lognormal(0, 0.5, 60)


def copied(times, *, known=True, weights=None, many=False):
    """Each of 60 subjects, with the same row several times."""
    rows = np.repeat(np.arange(60), times)
    shared = {"subjects": rows if known else None, "groups": rows % 2}
    shared["weights"] = None if weights is None else weights[rows]
    if many:
        return Tally.from_rows(CLASSES[rows], predicted={n: each[rows] for n, each in GUESSES.items()}, **shared)
    return Tally.from_rows(ACTUAL[rows], scores={n: each[rows] for n, each in SCORES.items()}, positive=True, **shared)


def recall_of(hits, **more):
    caught = np.concatenate([np.arange(10) < each for each in hits])
    subjects = np.repeat(np.arange(len(hits)), 10)
    tally = Tally.from_rows(
        np.ones(len(caught), bool), predicted={"m": caught}, positive=True, subjects=subjects, **more
    )
    return evaluate(tally).models[0].metrics["recall"], caught, subjects


def test_korn_and_graubards_interval():
    recall, *_ = recall_of([9, 10, 4, 8, 10, 7, 10, 6])
    assert (recall.value, recall.low, recall.high) == approx((0.8, 0.572, 0.923), abs=5e-4)


def test_the_variance_is_statsmodels_clustered_one():
    recall, caught, subjects = recall_of([9, 10, 2, 8, 10, 7, 10, 3, 5, 10])
    error = OLS(caught * 1.0, np.ones(100)).fit(cov_type="cluster", cov_kwds={"groups": subjects}).bse[0]
    size = 0.74 * 0.26 / error**2 * (norm.ppf(0.975) / t.ppf(0.975, 9)) ** 2
    assert (recall.low, recall.high) == approx(proportion_confint(0.74 * size, size, method="wilson"))


def test_with_no_spread_each_subject_counts_once():
    assert recall_of([10] * 8)[0].low == approx(proportion_confint(8, 8, method="wilson")[0])


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize(("many", "lead"), [(False, "f1"), (False, "recall"), (True, "macro_f1"), (True, "accuracy")])
def test_copies_of_a_row_add_nothing_and_widen_everything(weights, many, lead):
    once, known, unknown = (
        figures(evaluate(copied(times, known=known, weights=weights, many=many), Goal(lead=lead)))
        for times, known in ((1, True), (20, True), (20, False))
    )
    for (*place, end), value in known.items():
        if end == "low" and value is not None:
            width, alone, naive = (each[*place, "high"] - each[*place, "low"] for each in (known, once, unknown))
            assert width > 1.5 * naive, place
            assert width > 0.5 * alone, place


@pytest.mark.parametrize("many", [False, True])
def test_cells_of_many_rows_give_what_single_rows_do(many):
    tally = copied(RANDOM.integers(1, 5, 60), weights=WEIGHTS, many=many)
    assert figures(evaluate(as_cells(tally))) == approx(figures(evaluate(tally)))


def test_each_class_gets_the_interval_that_it_would_as_the_positive_one():
    rows = np.arange(60)
    given = {"predicted": {"m": GUESSES["a"]}, "subjects": rows // 3, "weights": WEIGHTS}
    for i, each in enumerate(evaluate(Tally.from_rows(CLASSES, **given)).models[0].per_class):
        alone = evaluate(Tally.from_rows(CLASSES, positive=i, **given)).models[0].metrics
        for key, found in each.metrics.items():
            assert (found.low, found.high) == approx((alone[key].low, alone[key].high))


def test_auc_sums_influence_by_subject():
    subjects = np.repeat(np.arange(60), 3)
    actual, scores = ACTUAL[subjects], SCORES["a"][subjects] + RANDOM.normal(0, 0.02, 180)
    wins = scores[actual, None] > scores[~actual]
    auc, influence = wins.mean(), np.zeros(180)
    for side, placed in ((actual, wins.mean(axis=1)), (~actual, wins.mean(axis=0))):
        influence[side] = (placed - auc) / np.sqrt(side.sum() * (side.sum() - 1))
    error = np.sqrt(60 / 59 * (np.bincount(subjects, influence) ** 2).sum())
    low = 1 / (1 + (1 - auc) / auc * np.exp(t.ppf(0.975, 59) * error / auc / (1 - auc)))
    tally = Tally.from_rows(actual, scores={"m": scores}, positive=True, subjects=subjects)
    assert evaluate(tally).models[0].metrics["roc_auc"].low == approx(low)


def test_too_few_rows_counts_subjects():
    found = evaluate(copied(40), Goal(lead="recall")).advice.findings
    values = next(each.values for each in found if each.code == "too_few_rows")
    assert (values["unit"], values["of"], values["rows"]) == ("subjects", "positives", ACTUAL.sum())


def test_copies_make_no_gap_between_groups_and_no_winner():
    naive, known = (evaluate(copied(100, known=known), Goal(lead="accuracy")) for known in (False, True))
    assert any(each.code == "group_gap" for each in naive.advice.findings)
    assert not any(each.code == "group_gap" for each in known.advice.findings)
    assert any(pair.winner for pair in naive.comparisons)
    assert not any(pair.winner for pair in known.comparisons)


def test_a_tuned_cut_is_checked_on_other_subjects():
    goal = Goal(cut=Cut(min_recall=1))
    naive, known = (evaluate(copied(40, known=known), goal).models[0].threshold for known in (False, True))
    assert known.held_out["recall"].value < naive.held_out["recall"].value == 1


def test_a_few_large_subjects_leave_few_degrees_of_freedom():
    subjects = np.repeat(np.arange(24), [40] * 4 + [1] * 20)
    caught = np.concatenate([np.arange(40) < hits for hits in (36, 20, 30, 38)] + [np.arange(20) < 15])
    tally = Tally.from_rows(np.ones(180, bool), predicted={"m": caught}, positive=True, subjects=subjects)
    error = OLS(caught * 1.0, np.ones(180)).fit(cov_type="cluster", cov_kwds={"groups": subjects}).bse[0]
    assert evaluate(tally).models[0].metrics["recall"].width > 1.2 * 2 * t.ppf(0.975, 23) * error
