"""Bars, baselines, and what is said about costs and trades."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.metrics import average_precision_score

from benchmarks.simulations import verdicts
from benchmarks.simulations.verdicts import Rows
from metrics import Counts, Cut, Goal, Rates, Report, evaluate
from metrics.measures.definitions import METRICS
from metrics.tally import Tally
from metrics.values import Cells


def counts(*cells):
    return Counts.of(Cells(*cells))


def recall_of(hits, positives):
    return counts(hits, 10, positives - hits, 90)


def judged(evidence, rivals=True, **require):
    return evaluate(evidence, Goal(require=require), rivals=rivals).verdict


@pytest.mark.parametrize(
    ("hits", "positives", "outcome"),
    [
        (96, 100, "passes"),
        (95, 100, "cannot_tell"),
        (85, 100, "cannot_tell"),
        (84, 100, "fails"),
        (29, 29, "passes"),
        (28, 28, "cannot_tell"),
    ],
)
def test_a_floor_and_the_same_bar_as_a_ceiling(hits, positives, outcome):
    evidence = recall_of(hits, positives)
    assert judged(evidence, recall=0.9).outcome == judged(evidence, fnr=0.1).outcome == outcome


def test_no_bar_is_invented():
    assert evaluate(recall_of(96, 100), Goal(use_case="dropout", lead="recall")).verdict is None


def test_more_cases_are_the_fewest_that_settle_it():
    (check,) = judged(recall_of(10, 10), recall=0.9).checks
    assert (check.more_cases, check.cases_of) == (19, "positive")
    assert judged(recall_of(90, 100), recall=0.9).checks[0].more_cases is None


def test_failing_is_corrected_for_the_bars_and_passing_is_not():
    assert judged(counts(84, 10, 16, 90), recall=0.9, specificity=0.9).outcome == "cannot_tell"
    assert judged(counts(84, 50, 16, 50), recall=0.9, specificity=0.9).checks[0].outcome == "fails"
    assert judged(counts(96, 4, 4, 96), recall=0.9, specificity=0.9).outcome == "passes"


def test_the_best_of_several_needs_more_to_pass():
    others = {name: recall_of(88, 100) for name in "bcd"}
    assert judged({"a": recall_of(96, 100), **others}, recall=0.9).outcome == "cannot_tell"
    found = judged({**others, "a": recall_of(99, 100)}, recall=0.9)
    assert (found.outcome, found.model, found.models["b"]) == ("passes", "a", "cannot_tell")


def test_one_rival_is_enough_but_every_task_counts():
    both = {"good": recall_of(100, 100), "poor": recall_of(50, 100)}
    assert judged(both, recall=0.9).outcome == "passes"
    tasks = judged(both, rivals=False, recall=0.9)
    assert (tasks.outcome, tasks.model) == ("fails", "poor")


def test_a_bar_is_judged_at_the_real_base_rate():
    evidence, bar = counts(450, 10, 50, 490), {"precision": 0.9}
    assert evaluate(evidence, Goal(require=bar)).verdict.outcome == "passes"
    assert evaluate(evidence, Goal(require=bar, prevalence=0.01)).verdict.outcome == "fails"


def test_average_precision_is_judged_at_the_real_base_rate():
    tally = Rows(3000, 0.5).draw(np.random.default_rng(0), 1.8, as_chances=True)
    (check,) = evaluate(tally, Goal(require={"average_precision": 0.8}, prevalence=0.05)).verdict.checks
    actual = tally.is_positive
    weights = np.where(actual, 0.05 / actual.sum(), 0.95 / (~actual).sum())
    assert check.value == approx(average_precision_score(actual, tally.models[0].scores, sample_weight=weights))
    assert check.outcome == "fails"


def test_rows_of_one_subject_do_not_count_as_many():
    rows = {"predicted": {"m": np.arange(200) >= 10}, "positive": True}
    assert judged(Tally.from_rows([True] * 200, **rows), recall=0.9).outcome == "passes"
    (check,) = judged(Tally.from_rows([True] * 200, **rows, subjects=np.arange(200) // 10), recall=0.9).checks
    assert (check.outcome, check.cases_of) == ("cannot_tell", "subject")


def test_what_has_no_interval_cannot_be_told():
    assert judged(Rates(sensitivity=0.99, specificity=0.99), recall=0.9).checks[0].reason == "no_interval"
    assert judged(counts(0, 0, 50, 50), precision=0.9).checks[0].reason == "nothing_flagged"
    assert judged(counts(90, 0, 10, 1000), lr_plus=10).outcome == "passes"


def test_a_bar_moves_no_cut_and_a_tuned_cut_does_not_pass_on_its_own_rows():
    tally = Rows(600).draw(np.random.default_rng(0), 1.8, as_chances=True)
    assert evaluate(tally, Goal(require={"recall": 0.95})).models[0].threshold.value == 0.5
    tally = Tally.from_rows([1] * 29 + [0] * 50, scores={"m": np.arange(79.0)[::-1]}, positive=1)
    report = evaluate(tally, Goal(require={"recall": 0.9}, cut=Cut(min_recall=1)))
    assert report.models[0].metrics["recall"].value == 1
    assert (report.verdict.outcome, report.verdict.checks[0].held_out) == ("cannot_tell", True)


@pytest.mark.parametrize(("hits", "outcome"), [(9000, "passes"), (8800, "cannot_tell"), (8600, "fails")])
@pytest.mark.parametrize("lead", ["recall", "fnr"])
def test_against_a_baseline(hits, outcome, lead):
    evidence = {"new": recall_of(hits, 10_000), "old": recall_of(9000, 10_000)}
    (check,) = evaluate(evidence, Goal(lead=lead, baseline="old")).verdict.checks
    assert (check.model, check.outcome, check.value) == ("new", outcome, approx(hits / 10_000 - 0.9))


@pytest.mark.parametrize("lead", ["recall", "f1", "accuracy", "roc_auc"])
@pytest.mark.parametrize(("rows", "outcome"), [(110, "cannot_tell"), (2000, "passes")])
def test_agreeing_on_a_few_rows_is_not_being_as_good(lead, rows, outcome):
    actual = np.arange(rows) % 2
    scores = 0.2 + 0.6 * (actual ^ (np.arange(rows) % 5 == 0))
    tally = Tally.from_rows(actual, scores={"old": scores, "new": scores}, positive=1)
    assert evaluate(tally, Goal(lead=lead, baseline="old")).verdict.outcome == outcome


any_counts = st.tuples(*[st.integers(0, 4) | st.integers(0, 10**15)] * 4).filter(lambda c: c[0] + c[2] and c[1] + c[3])


@given(any_counts, any_counts, st.sampled_from(list(METRICS)), st.sampled_from([None, 1e-6, 0.3]))
def test_any_counts_get_a_verdict_that_is_valid_json(old, new, key, prevalence):
    goal = Goal(lead=key, require={key: 0.7}, baseline="old", prevalence=prevalence, cost=(3, 1))
    report = evaluate({"old": counts(*old), "new": counts(*new)}, goal)
    assert Report.model_validate_json(report.model_dump_json()).verdict == report.verdict


def test_fifty_negatives_cannot_show_what_is_cheapest_at_a_low_base_rate():
    goal = Goal(prevalence=0.01, cost=(1, 10))
    assert evaluate(counts(45, 0, 5, 50), goal).models[0].costs.cheapest == "cannot_tell"
    assert evaluate(counts(45, 0, 5, 50_000), goal).models[0].costs.cheapest == "model"


def test_break_even_needs_enough_cases():
    assert not evaluate(counts(1, 0, 0, 1)).models[0].break_even.sure
    found = evaluate(counts(80, 10, 20, 90)).models[0].break_even
    assert found.low < found.sure_low < found.sure_high < found.high


def test_a_winners_trade_is_stated():
    evidence = {"A": counts(9000, 2500, 1000, 7500), "B": counts(8900, 100, 1100, 9900)}
    (pair,) = evaluate(evidence, Goal(lead="recall", partner="specificity")).comparisons
    assert (pair.winner, pair.trade.metric, pair.trade.times) == ("A", "fpr", approx(25))


def test_three_false_alarms_against_none_decide_nothing():
    report = evaluate({"A": counts(7, 3, 3, 7), "B": counts(6, 0, 4, 10)}, Goal(lead="recall"))
    assert (report.advice.set_aside, report.comparisons[0].winner, report.comparisons[0].trade) == ([], None, None)


def test_twenty_against_ten_is_lopsided():
    assert evaluate(counts(90, 20, 10, 80)).advice.basis == "lopsided"


@pytest.mark.parametrize(
    ("study", "claim", "sample", "power"),
    [
        ("bars_on_counts", "passes: four counts", "recall, 1,000 rows, 5% positive", 0.2),
        ("several_bars", "passes: any of five models", "500 rows", 0.8),
        ("tuned_winners", "winner: `min-recall=95%`", "170 rows", 0.2),
        ("promises", "a safe cut: `min-precision=80%`", "2,000 rows", 0.8),
        ("costs", "a range that pays off", "20 rows", 0.1),
    ],
)
def test_a_slice_of_the_simulations(study, claim, sample, power):
    setting = next(each for each in getattr(verdicts, study)() if (each.claim, each.sample) == (claim, sample))
    assert setting.rate(setting.false, 80) <= 0.1
    assert setting.rate(setting.true, 20) >= power
