"""Exact binomial bounds, against SciPy's."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import beta, binom

from metrics.inference import bounds
from metrics.inference.binomial import at_least, lower_bound, upper_bound
from metrics.inference.bounds import Trial
from metrics.measures.definitions import METRICS
from metrics.values import Cells

amounts = st.one_of(st.integers(1, 200), st.floats(0.05, 50), st.integers(1, 10**7))


@given(amounts, amounts, st.sampled_from([0.05, 0.025, 0.0001]))
def test_bounds_are_clopper_and_pearsons(hits, misses, alpha):
    size = hits + misses
    low, high = beta.ppf(alpha, hits, misses + 1), beta.isf(alpha, hits + 1, misses)
    assert (lower_bound(hits, size, alpha), upper_bound(hits, size, alpha)) == approx(
        (low, high), abs=(high - low) / 200
    )


@pytest.mark.parametrize("hits", [0, 1, 40, 10**6])
def test_a_rare_outcome_among_a_trillion(hits):
    assert upper_bound(hits, 10**12, 0.05) == approx(beta.isf(0.05, hits + 1, 10**12 - hits), rel=1e-3, abs=0)


@given(st.integers(0, 300), st.integers(0, 300), st.floats(0, 1))
def test_tails_are_binomial(hits, misses, share):
    assert at_least(hits, hits + misses, share) == approx(binom.sf(hits - 1, hits + misses, share), abs=1e-9)


@given(st.tuples(*[st.integers(0, 10**15) | st.integers(0, 5)] * 4).filter(any), st.sampled_from(list(METRICS)))
def test_bounds_hold_the_value(cells, key):
    cells, metric = Cells(*cells), METRICS[key]
    low, high = bounds.of_metric(metric, [Trial.of(cells)], 0.05)
    assert low <= high
    if metric.fraction(cells)[1] and max(cells) < 10**9:
        assert low - 1e-9 <= metric.of(cells) <= high * (1 + 1e-9) + 1e-9
