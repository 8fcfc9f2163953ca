import numpy as np
import pytest

from benchmarks.simulations.trends import ONLY_THE_MIX, STEADY
from metrics import evaluate
from metrics.analyses.trend import Timeline
from metrics.records import replace
from metrics.results.trend import PERIOD
from metrics.tally import Model, Tally


def trend_of(*periods):
    """Each period is a matrix of counts, with actual classes as rows."""
    counts = np.array(periods)
    period, actual, predicted = np.nonzero(counts)
    classes, timeline = list("abc")[: counts.shape[1]], Timeline(period, [str(at) for at in range(len(counts))])
    tally = Tally(classes, len(classes) == 2, actual, counts[counts > 0], [Model("m", predicted)], {PERIOD: timeline})
    return evaluate(tally).models[0].trend


def period(hits, positives=50, alarms=5, negatives=100):
    return [[hits, positives - hits], [alarms, negatives - alarms]]


def test_a_drop_in_the_last_period():
    found = trend_of(*map(period, (45, 45, 45, 25)))
    assert (found.outcome, found.shift) == ("worse", None)
    assert (found.change.at, found.change.metric, found.change.before, found.change.after) == ("3", "recall", 0.9, 0.5)


@pytest.mark.parametrize(
    ("hits", "outcome", "at"),
    [
        ((25, 25, 45, 45), "better", ["2"]),
        ((45, 45, 45, 20, 45, 45), "recovered", ["3", "4"]),
        ((20, 20, 45, 20, 20), "relapsed", ["2", "3"]),
        ((49, 49, 49, 33, 33, 33, 10, 10), "worse", ["3", "6"]),
        ((45, 43, 46, 41), "steady", []),
        ((45,), "one_period", []),
    ],
)
def test_where_it_ends_beside_where_it_began(hits, outcome, at):
    found = trend_of(*map(period, hits))
    assert (found.outcome, [change.at for course in found.courses for change in course.changes]) == (outcome, at)


def test_a_lower_cut_is_both_better_and_worse():
    found = trend_of(*[period(25)] * 3, *[period(45, alarms=30)] * 3)
    assert (found.outcome, found.change.metric) == ("mixed", "fpr")


def test_a_new_base_rate_is_not_blamed_on_the_model():
    found = trend_of(*[period(450, 500, 50, 1000)] * 2, *[period(45, 50, 50, 1000)] * 2)
    assert (found.change, found.shift.change.at) == (None, "2")
    assert (found.shift.before, found.shift.after) == (0.9, 45 / 95)


def test_more_of_a_hard_class_is_not_blamed_on_the_model():
    easy, hard = [[900, 100, 0], [0, 90, 10], [50, 0, 50]], [[90, 10, 0], [0, 90, 10], [500, 0, 500]]
    found = trend_of(easy, easy, hard, hard)
    assert (found.change, found.shift.change.at, found.shift.moved) == (None, "2", "accuracy")


def test_an_easier_mix_does_not_hide_a_worse_model():
    before, after = [[90, 10, 0], [0, 90, 10], [500, 0, 500]], [[800, 200, 0], [0, 80, 20], [60, 0, 40]]
    found = trend_of(before, before, after, after)
    assert found.periods[-1].metrics["accuracy"].value > found.periods[0].metrics["accuracy"].value
    assert {course.changes[0].metric: course.outcome for course in found.courses}["accuracy"] == "worse"


def test_a_gap_too_small_to_act_on_is_no_change():
    assert trend_of(period(9_000_000, 10**7), period(8_950_000, 10**7)).change is None


def test_a_class_may_be_absent_from_some_periods_or_all():
    assert trend_of(period(0, 0), period(45), period(0, 0), period(10)).change.metric == "recall"
    assert list(trend_of(period(0, 0), period(0, 0)).could_hide) == ["fpr"]


def test_stretches_cover_every_period_and_part_at_the_change():
    found = trend_of(*map(period, [45] * 37 + [30] * 13))
    assert sum(each.rows for each in found.stretches) == 50 * 150
    assert "37" in [each.name for each in found.stretches]


@pytest.mark.parametrize("world", [STEADY[6], STEADY[7], ONLY_THE_MIX[1]], ids=lambda each: each.name)
def test_false_alarms_are_rare(world):
    assert sum(bool(each.change) for each in replace(world, periods=6).runs(30)) <= 1
