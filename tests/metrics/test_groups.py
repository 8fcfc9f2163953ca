import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import fisher_exact

from metrics import Goal, evaluate
from metrics.analyses.groups import fisher_p
from metrics.tally import Tally


def by_group(goal=None, **cells):
    sizes = [size for group in cells.values() for size in group]
    actual, predicted = (np.repeat(pattern * len(cells), sizes) for pattern in ([1, 0, 1, 0], [1, 1, 0, 0]))
    groups = np.repeat(np.repeat(list(cells), 4), sizes)
    return evaluate(Tally.from_rows(actual, predicted={"model": predicted}, positive=1, groups=groups), goal)


def gaps(report):
    return {each.values["metric"]: each.values for each in report.advice.findings if each.code == "group_gap"}


def test_propublicas_false_positive_gap():
    found = gaps(by_group(black=(1369, 805, 532, 990), white=(505, 349, 461, 1139)))["fpr"]
    assert (found["worse"], found["worse_value"], found["better_value"]) == (
        "black",
        approx(0.4485, abs=1e-4),
        approx(0.2345, abs=1e-4),
    )


def test_a_group_with_no_positives_does_not_say_so_and_makes_no_gap():
    report = by_group(a=(50, 0, 0, 50), b=(0, 0, 0, 60))
    assert report.models[0].groups[1].metrics["recall"].reason == "withheld"
    assert not gaps(report)


def test_the_widest_of_many_gaps_is_not_enough():
    ends = {"best": (19, 4, 1, 16), "worst": (11, 4, 9, 16)}
    assert "fnr" in gaps(by_group(**ends))
    assert not gaps(by_group(**ends, **{f"g{i}": (16, 4, 4, 16) for i in range(8)}))


def test_a_certain_but_tiny_gap_is_not_reported():
    assert not gaps(by_group(a=(80_000, 20_000, 20_000, 80_000), b=(79_000, 20_000, 21_000, 80_000)))


@pytest.mark.parametrize(
    ("small", "shown"),
    [
        ({"x": (3, 0, 0, 1), "y": (1, 0, 1, 2), "z": (0, 2, 0, 0)}, [("big", 0, 0), ("mid", 0, 0), ("(pooled)", 3, 0)]),
        ({"x": (1, 0, 0, 0)}, [("big", 0, 0), ("mid", 0, 1)]),
    ],
)
def test_no_group_shown_or_implied_has_under_five_rows(small, shown):
    groups = by_group(big=(10, 10, 10, 10), mid=(3, 3, 3, 3), **small).models[0].groups
    assert [(each.name, each.pooled, each.joined) for each in groups] == shown


LARGE = {"F": (124, 25, 124, 222), "M": (240, 25, 12, 227)}
ONE_PERSON = [(1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)]


@pytest.mark.parametrize("other", [*ONE_PERSON, (5, 0, 0, 0), (0, 0, 0, 19), (1, 40, 0, 400), (0, 3, 0, 900)])
def test_protecting_a_group_hides_no_gap_between_large_ones(other):
    found = gaps(by_group(**LARGE, X=other))["fnr"]
    assert (found["worse"], found["better"], found["worse_value"]) == ("F", "M", approx(0.5, abs=0.015))


def test_a_large_group_with_one_positive_is_still_compared_on_false_alarms():
    found = gaps(by_group(**LARGE, X=(1, 200, 0, 300)))["fpr"]
    assert (found["worse"], found["worse_value"]) == ("X", 0.4)


def published(other):
    """The report, with F changed to keep the totals the same whatever the other group holds."""
    rest = tuple(both - own for both, own in zip((130, 70, 130, 620), other, strict=True))
    return by_group(F=rest, M=(600, 60, 30, 600), X=other).model_dump_json()


@pytest.mark.parametrize(
    "alike",
    [
        ONE_PERSON,
        [(5, 0, 0, 0), (0, 0, 5, 0), (0, 0, 0, 5), (2, 1, 1, 1)],
        [(1, 40, 0, 359), (0, 40, 1, 359), (0, 40, 0, 360)],
    ],
)
def test_one_persons_result_changes_nothing_that_is_published(alike):
    assert len(set(map(published, alike))) == 1


def test_five_who_are_all_positive_are_withheld():
    five = by_group(**LARGE, X=(4, 0, 1, 0)).models[0].groups[-1]
    assert (five.name, five.rows, five.counts) == ("X", 5, None)
    assert {each.reason for each in five.metrics.values()} == {"withheld"}


@pytest.mark.parametrize("rows", [8, 1000])
def test_one_subject_with_many_rows_is_one_person(rows):
    sizes = [*LARGE["F"], *LARGE["M"], rows]
    actual, predicted = (np.repeat([*pattern, *pattern, 1], sizes) for pattern in ([1, 0, 1, 0], [1, 1, 0, 0]))
    groups, subjects = np.repeat(list("FFFFMMMMX"), sizes), np.minimum(np.arange(sum(sizes)), sum(sizes) - rows)
    report = evaluate(Tally.from_rows(actual, predicted={"m": predicted}, positive=1, groups=groups, subjects=subjects))
    lines = report.models[0].groups
    assert "X" not in [each.name for each in lines]
    assert sum(each.counts.cells.total for each in lines if each.counts) in (0, sum(sizes))
    assert gaps(report)["fnr"]["worse"] == "F"


def test_many_classes_withhold_averages_that_rest_on_one_person():
    actual = np.array([0] * 20 + [1] + [0, 1, 2] * 5)
    tally = Tally.from_rows(actual, predicted={"m": actual}, groups=["a"] * 21 + ["b"] * 15)
    thin, even = (each.metrics for each in evaluate(tally).models[0].groups)
    assert (thin["accuracy"].value, thin["macro_recall"].reason, even["macro_recall"].value) == (1, "withheld", 1)


def test_at_another_base_rate_groups_are_not_compared_on_the_samples_precision():
    groups = {"a": (400, 50, 100, 450), "b": (40, 95, 10, 855)}
    assert list(gaps(by_group(Goal(lead="precision"), **groups))) == ["precision"]
    assert not gaps(by_group(Goal(lead="precision", prevalence=0.01), **groups))


@given(*[st.one_of(st.integers(1, 9), st.integers(1, 50_000))] * 4)
def test_fishers_test_agrees_with_scipy(a, b, c, d):
    one_sided = min(fisher_exact([[a, b], [c, d]], side).pvalue for side in ("less", "greater"))
    assert fisher_p((a, a + b), (c, c + d)) == approx(min(1, 2 * one_sided), rel=1e-6, abs=1e-15)
