import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import fisher_exact

from metrics import evaluate
from metrics.analyses.groups import fisher_p
from metrics.tally import Tally


def by_group(**cells):
    sizes = [size for group in cells.values() for size in group]
    actual, predicted = (np.repeat(pattern * len(cells), sizes) for pattern in ([1, 0, 1, 0], [1, 1, 0, 0]))
    groups = np.repeat(np.repeat(list(cells), 4), sizes)
    return evaluate(Tally.from_rows(actual, predicted={"model": predicted}, positive=1, groups=groups))


def gaps(report):
    return {each.values["metric"]: each.values for each in report.advice.findings if each.code == "group_gap"}


def test_propublicas_false_positive_gap():
    found = gaps(by_group(black=(1369, 805, 532, 990), white=(505, 349, 461, 1139)))["fpr"]
    assert (found["worse"], found["worse_value"], found["better_value"]) == (
        "black",
        approx(0.4485, abs=1e-4),
        approx(0.2345, abs=1e-4),
    )


def test_a_group_with_no_positives_has_no_recall_and_makes_no_gap():
    report = by_group(a=(50, 0, 0, 50), b=(0, 0, 0, 60))
    assert report.models[0].groups[1].metrics["recall"].reason == "no_positives"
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
        ({"x": (1, 0, 0, 2), "y": (1, 0, 0, 2)}, [("big", 40, 0), ("mid", 8, 0), ("(pooled)", 6, 2)]),
        ({"x": (1, 0, 0, 0)}, [("big", 40, 0), ("(pooled)", 9, 2)]),
    ],
)
def test_no_group_shown_or_implied_has_under_five_rows(small, shown):
    groups = by_group(big=(10, 10, 10, 10), mid=(2, 2, 2, 2), **small).models[0].groups
    assert [(each.name, each.rows, each.pooled) for each in groups] == shown


@given(*[st.one_of(st.integers(1, 9), st.integers(1, 50_000))] * 4)
def test_fishers_test_agrees_with_scipy(a, b, c, d):
    one_sided = min(fisher_exact([[a, b], [c, d]], side).pvalue for side in ("less", "greater"))
    assert fisher_p((a, a + b), (c, c + d)) == approx(min(1, 2 * one_sided), rel=1e-6, abs=1e-15)
