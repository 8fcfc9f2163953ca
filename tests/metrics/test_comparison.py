import gc

import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm
from statsmodels.stats.multitest import multipletests

from metrics import Counts, Cut, Goal, evaluate
from metrics.inference.paired import kosinski, mcnemar
from metrics.inference.same_rows import SameRows
from metrics.records import replace
from metrics.tally import Tally
from tests.metrics.tallies import figures
from tests.samples import scored_rows


def same_rows(positives, negatives, **goal):
    """From the rows flagged by both, the first only, the second only and neither."""
    sizes = [*positives, *negatives]
    predicted = {"a": np.repeat([1, 1, 0, 0] * 2, sizes), "b": np.repeat([1, 0, 1, 0] * 2, sizes)}
    return evaluate(Tally.from_rows(np.repeat([1] * 4 + [0] * 4, sizes), predicted=predicted, positive=1), Goal(**goal))


def test_separate_tables_as_in_newcombe_1998():
    tables = {"a": Counts(tp=56, fp=9, fn=14, tn=90), "b": Counts(tp=48, fp=9, fn=32, tn=90)}
    (found,) = evaluate(tables, Goal(lead="recall")).comparisons
    assert (found.low, found.high) == approx((0.0524, 0.3339), abs=1e-4)
    assert (found.paired, found.winner) == (False, "a")


def test_mcnemar_as_in_contingencytables():
    (found,) = same_rows((59, 6, 16, 80), (1, 0, 0, 99), lead="recall").comparisons
    assert (found.p, found.difference, found.low, found.high) == approx((0.034690, -0.0621, -0.1186, -0.0046), abs=5e-5)
    assert (found.paired, found.winner) == (True, "b")
    assert mcnemar((5, 0, 0, 5))[1] == 1


def test_kosinski_as_in_dtcompair():
    cells = (319, 78, 22, 32), (31, 53, 22, 155)
    assert kosinski(*cells) == approx((5.465887, 0.019391), abs=1e-6)
    (found,) = same_rows(*cells, lead="precision").comparisons
    assert (found.difference, found.p) == approx((0.825364 - 0.865482, 0.019391), abs=2e-6)


def test_paired_delong_matches_its_definition():
    actual, first = scored_rows(200)
    scores = {"a": first.round(1), "b": (first + np.random.default_rng(1).normal(size=200) / 3).round(1)}
    (found,) = evaluate(Tally.from_rows(actual, scores=scores, positive=1)).comparisons
    a, b = (np.sign(s[actual == 1][:, None] - s[actual == 0]) / 2 for s in scores.values())
    error = sum((a - b).mean(axis).var(ddof=1) / a.shape[1 - axis] for axis in (0, 1)) ** 0.5
    assert (found.metric, found.p) == ("roc_auc", approx(2 * norm.sf(abs((a - b).mean()) / error)))


@pytest.mark.parametrize("lead", ["accuracy", "recall", "precision", "specificity", "f1", "mcc", "npv"])
def test_one_differing_row_names_no_winner_and_none_gives_p_of_one(lead):
    assert same_rows((3, 1, 0, 1), (1, 0, 0, 4), lead=lead).comparisons[0].winner is None
    assert same_rows((3, 0, 0, 1), (1, 0, 0, 4), lead=lead).comparisons[0].p == 1


def test_holms_correction():
    tables = {str(tp): Counts(tp=tp, fp=10, fn=100 - tp, tn=90) for tp in (70, 74, 83, 90)}
    found = evaluate(tables, Goal(lead="recall")).comparisons
    assert [each.p_adjusted for each in found] == approx(multipletests([each.p for each in found], method="holm")[1])
    assert [each.winner is not None for each in found] == [each.p_adjusted < 0.05 for each in found]


def test_flagging_everyone_is_called_out_not_crowned():
    report = same_rows((80, 20, 0, 0), (20, 380, 0, 0), lead="recall")
    assert (report.advice.ranking, report.comparisons[0].winner) == (["b", "a"], None)
    assert ("gives_up_partner", "a") in [(each.code, each.model) for each in report.advice.findings]


def test_a_fair_trade_is_not_called_out():
    report = same_rows((70, 20, 0, 10), (40, 40, 0, 320), lead="recall")
    assert report.comparisons[0].winner == "a"


@pytest.mark.parametrize(("miss", "winner"), [(20, "a"), (0.5, "b")])
def test_costs_decide_when_given(miss, winner):
    (found,) = same_rows((70, 20, 0, 10), (40, 60, 0, 300), lead="precision", cost=(miss, 1)).comparisons
    assert (found.metric, found.winner, found.difference) == ("cost", winner, approx((60 - 20 * miss) / 500))


def test_models_cut_to_one_recall_are_compared_on_precision():
    actual, chance = scored_rows(3000)
    scores = {"noisy": chance + np.random.default_rng(1).normal(size=3000) / 3, "sharp": chance}
    report = evaluate(Tally.from_rows(actual, scores=scores, positive=1), Goal(lead="recall", cut=Cut(min_recall=0.8)))
    assert [(each.metric, each.winner) for each in report.comparisons] == [("precision", "sharp"), ("roc_auc", "sharp")]


@pytest.mark.parametrize("lead", ["accuracy", "macro_f1"])
@pytest.mark.parametrize(("wrong", "winner"), [(2, None), (40, "good")])
def test_more_than_two_classes(lead, wrong, winner):
    actual = np.arange(300) % 3
    predicted = {"good": actual, "poor": np.where(np.arange(300) < wrong, (actual + 1) % 3, actual)}
    (found,) = evaluate(Tally.from_rows(actual, predicted=predicted), Goal(lead=lead)).comparisons
    assert (found.paired, found.winner) == (True, winner)


def hollow(report):
    return [(each.code, each.model) for each in report.advice.findings if "rival" in each.values]


def test_models_are_compared_at_the_real_base_rate():
    tables = {"a": Counts(tp=800, fp=200, fn=200, tn=800), "b": Counts(tp=90, fp=100, fn=10, tn=1900)}
    (found,) = evaluate(tables, Goal(lead="precision", prevalence=0.01)).comparisons
    assert (found.winner, found.difference) == ("b", approx(0.008 / 0.206 - 0.009 / 0.0585))


@pytest.mark.parametrize("goal", [Goal(lead="precision"), Goal(cost=(5, 1))])
def test_the_same_model_on_unlike_samples_does_not_win(goal):
    report = evaluate({"a": Counts(tp=800, fp=200, fn=200, tn=800), "b": Counts(tp=80, fp=380, fn=20, tn=1520)}, goal)
    assert (report.comparisons[0].winner, hollow(report)[0][0]) == (None, "unlike_samples")


def test_a_few_more_catches_for_a_flood_of_false_alarms_is_called_out():
    tables = {"a": Counts(tp=990, fp=90, fn=10, tn=9910), "b": Counts(tp=1000, fp=2400, fn=0, tn=7600)}
    assert hollow(evaluate(tables, Goal(lead="recall"))) == [("gives_up_partner", "b")]


def test_worse_scores_do_not_win_through_the_default_cut():
    actual, chance = scored_rows(3000)
    noisy = (chance + 0.15 + np.random.default_rng(1).normal(size=3000) / 5).clip(0, 1)
    tally = Tally.from_rows(actual, scores={"noisy": noisy, "sharp": chance}, positive=1)
    report = evaluate(tally, Goal(lead="recall"))
    assert (report.advice.ranking[0], hollow(report)) == ("sharp", [("lucky_cut", "noisy")])


def test_a_model_that_misses_the_target_does_not_win():
    actual, chance = scored_rows(3000)
    scores = {"coarse": chance.round() * 0.8 + 0.1, "fine": chance}
    report = evaluate(Tally.from_rows(actual, scores=scores, positive=1), Goal(cut=Cut(min_specificity=0.95)))
    assert (report.advice.ranking, report.comparisons[0].winner) == (["fine", "coarse"], None)


@pytest.mark.parametrize("extra", [None, "weights", "folds", "subjects"])
def test_auc_comparisons_do_not_depend_on_the_bands_that_rows_are_ranked_in(extra, monkeypatch):
    random = np.random.default_rng(5)
    actual = random.random(400) < 0.3
    noise = random.normal(size=(3, 400))
    # Rounding makes ties, among them 0.0 with -0.0; the last model's highest scores hold only one class.
    scores = {"a": (actual + noise[0]).round(), "b": (actual + noise[1]).round(1), "c": 3 * actual + noise[2]}
    columns = {"weights": random.gamma(2, size=400), "folds": np.arange(400) % 4, "subjects": np.arange(400) // 5}
    tally = Tally.from_rows(actual, scores=scores, positive=True, **{extra: columns[extra]} if extra else {})
    at_once = figures(evaluate(tally, Goal(lead="roc_auc")))
    monkeypatch.setattr("metrics.measures.sorting.BAND", 7)
    monkeypatch.setattr("metrics.inference.delong.PIECE", 30)
    assert figures(evaluate(tally, Goal(lead="roc_auc"))) == approx(at_once, rel=1e-9)


def test_the_rows_that_a_pair_shares_are_freed_without_the_garbage_collector():
    actual, scores = scored_rows(200)
    tally = Tally.from_rows(actual, scores={"a": scores, "b": scores**2, "c": scores.round(1)}, positive=1)
    tally = replace(tally, models=[replace(tally.models[0], covers=np.arange(200) > 0), *tally.models[1:]])
    gc.collect()
    gc.disable()  # as it is in a terminal
    try:
        evaluate(tally)
        held = [each.tally.rows for each in gc.get_objects() if type(each) is SameRows]
    finally:
        gc.enable()
    assert 199 not in held
