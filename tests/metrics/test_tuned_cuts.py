"""What a cut that was chosen from the rows may promise, and how such cuts are compared."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from benchmarks.simulations.verdicts import TUNINGS, Rows
from metrics import Cut, Goal, Report, evaluate
from metrics.records import replace
from metrics.tally import REPEAT, Dimension, Tally
from tests.metrics.tallies import as_cells

DROPOUT = Goal(use_case="dropout", lead="recall", lead_is_usual=True)


def drawn(rows, *apart, **how):
    return rows.draw(np.random.default_rng(0), *apart, **how)


def cut_at(tally, cut):
    return replace(tally, models=[replace(each, default_cut=cut) for each in tally.models])


def ladder(positives):
    """The positives score 1, 2, 3 and so on, with a negative just under each."""
    scores = np.arange(2, 2 * positives + 2) / 2
    return Tally.from_rows([1, 0] * positives, scores={"m": scores - [0, 1] * positives}, positive=1)


def test_the_fifth_lowest_of_a_hundred_keeps_a_promise_of_90_percent():
    cut = evaluate(ladder(100), Goal(cut=Cut(min_recall=0.9))).models[0].threshold
    assert (cut.value, cut.assured, cut.safe.threshold, cut.safe.counts.tp) == (11, False, 5, 96)


@pytest.mark.parametrize(("positives", "has_safe_cut"), [(28, False), (29, True)])
def test_too_few_positives_allow_no_promise(positives, has_safe_cut):
    cut = evaluate(ladder(positives), Goal(cut=Cut(min_recall=0.9))).models[0].threshold
    assert (cut.assured, cut.safe is not None) == (False, has_safe_cut)


def test_no_false_alarms_in_a_small_sample_promise_nothing_at_a_low_base_rate():
    cut = evaluate(drawn(Rows(600), 2.5), Goal(prevalence=0.01, cut=Cut(min_precision=0.9))).models[0].threshold
    assert (cut.reached, cut.assured, cut.safe) == (True, False, None)


def test_a_target_that_the_model_itself_misses_is_reported():
    actual, scores = [1] * 25 + [0] * 25, np.r_[np.linspace(0.1, 0.68, 25), np.linspace(0, 0.4, 25)]
    tally = Tally.from_rows(actual, predicted={"m": (scores >= 0.5) * 1}, scores={"m": scores}, positive=1)
    cut = evaluate(tally, Goal(cut=Cut(min_recall=0.4))).models[0].threshold
    assert (cut.own["recall"].value, cut.own_misses) == (0.32, ["recall"])


def test_held_out_rows_never_meet_their_own_repeats():
    once, goal = drawn(Rows(60), 1.0), Goal(cut=Cut(threshold="best"))
    thrice = Tally.from_rows(
        np.tile(once.is_positive, 3), scores={"a": np.tile(once.models[0].scores, 3)}, positive=True
    )
    thrice = replace(thrice, dimensions={REPEAT: Dimension(np.arange(180) // 60, list("123"))})
    assert evaluate(thrice, goal).models[0].threshold.held_out == evaluate(once, goal).models[0].threshold.held_out


def test_logits_are_cut_at_zero_and_other_margins_expect_their_held_out_result():
    tally = drawn(Rows(100), 1.0)
    cut = evaluate(cut_at(tally, 0.0)).models[0].threshold
    assert (cut.value, cut.rule) == (0, "default")
    model = evaluate(tally).models[0]
    assert model.to_expect("balanced_accuracy").value < model.metrics["balanced_accuracy"].value


@pytest.mark.parametrize("rows", [Rows(1500), Rows(1500, weighted=True), Rows(200, each=8), Rows(900, repeats=2)])
def test_a_clearly_better_tuned_model_wins(rows):
    (pair, _) = evaluate(drawn(rows, 2.8, 1.5), Goal(cut=Cut(min_recall=0.9))).comparisons
    assert (pair.metric, pair.winner, pair.paired) == ("precision", "a", True)


def test_choosing_the_cuts_widens_the_doubt():
    tally, goal = drawn(Rows(600), 1.8, 1.8), Goal(lead="precision", cut=Cut(min_recall=0.95))
    tuned = evaluate(tally, goal)
    labels = {m.name: (m.scores >= own.threshold.value) for m, own in zip(tally.models, tuned.models, strict=True)}
    (fixed,) = evaluate(
        Tally.from_rows(tally.is_positive, predicted=labels, positive=True), Goal(lead="precision")
    ).comparisons
    pair = tuned.comparisons[0]
    assert pair.difference == approx(fixed.difference)
    assert pair.high - pair.low > 1.5 * (fixed.high - fixed.low)


@pytest.mark.parametrize("rows", [Rows(400), Rows(400, weighted=True), Rows(50, each=8)])
def test_the_order_of_the_rows_changes_no_comparison(rows):
    tally, goal = drawn(rows, 2.0, 1.8), Goal(cost=(5, 1))
    first, second = (evaluate(each, goal).comparisons[0] for each in (tally, as_cells(tally)))
    assert (first.low, first.high) == approx((second.low, second.high))


def test_margins_that_nobody_cut_are_ranked_on_their_order():
    assert evaluate(drawn(Rows(300), 2.5, 1.5), DROPOUT).advice.compared_on == "roc_auc"


few_rows = st.lists(st.tuples(st.booleans(), *[st.integers(-3, 3)] * 3), min_size=2, max_size=25).filter(
    lambda rows: len({row[0] for row in rows}) == 2
)


@given(few_rows, st.sampled_from([DROPOUT, *TUNINGS.values()]), st.sampled_from(["weights", "subjects", "groups"]))
@pytest.mark.filterwarnings("error")
def test_any_few_rows_give_a_report_that_is_valid_json(rows, goal, column):
    actual, first, second, other = np.array(rows).T
    tally = Tally.from_rows(actual, scores={"a": first, "b": second}, positive=1, **{column: other + 4})
    report = evaluate(tally, goal.model_copy(update={"baseline": "a", "require": {"mcc": 0.5}}))
    assert Report.model_validate_json(report.model_dump_json()).verdict == report.verdict


def test_a_cut_that_misses_most_gets_a_better_one():
    tally = cut_at(drawn(Rows(1000), 1.8), 1.1)
    model = evaluate(tally, DROPOUT).models[0]
    found = model.recommended
    assert (found.action, found.basis, found.current) == ("move", "balanced_accuracy", model.counts)
    there = evaluate(tally, Goal(cut=Cut(threshold=found.threshold))).models[0]
    assert found.counts == there.counts
    assert found.metrics["recall"].width > 1.3 * there.metrics["recall"].width


@pytest.mark.parametrize("cut", [0.0, -1.5])
def test_a_cut_is_kept_if_it_is_best_or_errs_on_the_safe_side(cut):
    found = evaluate(cut_at(drawn(Rows(1000), 1.8), cut), DROPOUT).models[0].recommended
    assert (found.action, found.threshold) == ("keep", cut)


def test_with_a_bar_the_recommended_cut_meets_it():
    tally, goal = cut_at(drawn(Rows(1000), 1.8), 1.1), DROPOUT.model_copy(update={"require": {"fnr": 0.1}})
    found = evaluate(tally, goal).models[0].recommended
    assert found.basis == "bar"
    assert evaluate(cut_at(tally, found.threshold), goal).verdict.outcome == "passes"


def test_scores_that_tell_nothing_get_no_cut():
    assert evaluate(drawn(Rows(300), 0.0), DROPOUT).models[0].recommended is None
