"""Two-class metrics against published values, scikit-learn and statsmodels, and properties that all must have."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError
from pytest import approx
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint

from metrics import Counts, Goal, Rates, evaluate
from metrics.inference.intervals import wilson
from metrics.measures.definitions import METRICS, estimates
from metrics.values import Cells

count = st.one_of(st.integers(0, 4), st.integers(0, 500), st.integers(0, 10**15))
any_cells = st.builds(Cells, count, count, count, count).filter(any)
full_cells = st.builds(Cells, *[st.integers(1, 300)] * 4)


def model(*cells, **goal):
    return evaluate(Counts.of(Cells(*cells)), Goal(**goal)).models[0]


@pytest.mark.parametrize(
    ("cells", "published"),
    [
        (
            (4, 2, 1, 3),
            {"accuracy": 0.7, "precision": 2 / 3, "recall": 0.8, "specificity": 0.6, "f1": 8 / 11, "mcc": 0.4082},
        ),
        # Altman and Bland 1994
        (
            (231, 32, 27, 54),
            {
                "accuracy": 0.8285,
                "kappa": 0.5336,
                "recall": 0.8953,
                "specificity": 0.6279,
                "precision": 0.8783,
                "npv": 0.6667,
            },
        ),
        ((227, 50, 31, 192), {"accuracy": 0.838, "kappa": 0.6749, "mcc": 0.6768}),  # yardstick
        ((3 * 10**9, 10**9, 10**9, 3 * 10**9), {"mcc": 0.5}),
        ((0, 0, 2, 3), {"precision": None, "recall": 0, "f1": 0}),
    ],
)
def test_known_values(cells, published):
    assert {key: model(*cells).metrics[key].value for key in published} == approx(published, abs=1e-4)


@pytest.mark.parametrize(
    ("hits", "total", "ends"), [(81, 263, (0.2553, 0.3662)), (15, 148, (0.0624, 0.1605)), (0, 20, (0, 0.1611))]
)
def test_wilson_as_in_newcombe_1998(hits, total, ends):
    assert wilson(hits, total) == approx(ends, abs=1e-4)


def test_likelihood_ratio_as_in_epir():
    found = model(670, 202, 74, 640).metrics["lr_plus"]
    assert (found.value, found.low, found.high) == approx((3.75, 3.32, 4.24), abs=0.005)


@given(full_cells)
def test_agrees_with_scikit_learn_and_statsmodels(cells):
    rows, weights = ([1, 0, 1, 0], [1, 1, 0, 0]), {"sample_weight": list(cells)}
    scorers = {
        "accuracy": sk.accuracy_score,
        "precision": sk.precision_score,
        "recall": sk.recall_score,
        "f1": sk.f1_score,
        "balanced_accuracy": sk.balanced_accuracy_score,
        "mcc": sk.matthews_corrcoef,
        "kappa": sk.cohen_kappa_score,
    }
    found = estimates(cells)
    assert {key: found[key].value for key in scorers} == approx(
        {key: f(*rows, **weights) for key, f in scorers.items()}
    )
    assert (found["lr_plus"].value, found["lr_minus"].value) == approx(sk.class_likelihood_ratios(*rows, **weights))
    assert (found["npv"].low, found["npv"].high) == approx(proportion_confint(cells.tn, cells.cleared, method="wilson"))


@pytest.mark.parametrize("key", METRICS)
@given(cells=any_cells)
def test_a_value_lies_in_a_finite_interval_or_has_a_reason(key, cells):
    found = METRICS[key].estimate(cells)
    if found.value is None:
        assert found.reason
    else:
        lowest, highest = (
            (0, math.inf) if key.startswith("lr") else (0 if METRICS[key].is_percentage else -1, 1 + 1e-12)
        )
        assert lowest - 1e-12 <= found.low <= found.value <= found.high < highest + 1e-12


@pytest.mark.parametrize("key", METRICS)
@given(cells=full_cells)
def test_more_rows_narrow_the_interval_and_a_mended_error_never_hurts(key, cells):
    metric = METRICS[key]
    few, many = metric.estimate(cells), metric.estimate(Cells(*(cell * 100 for cell in cells)))
    assert many.value == approx(few.value)
    assert many.width < few.width
    mended = metric.of(cells._replace(tp=cells.tp + 1, fn=cells.fn - 1))
    assert (mended - few.value) * (1 if metric.higher_is_better else -1) >= -1e-12


@given(any_cells, st.sampled_from([None, "recall", "precision", "specificity", "mcc", "npv", "lr_plus"]), st.booleans())
def test_any_counts_make_a_report_that_is_valid_json(cells, lead, confirm):
    prevalence = 0.01 if cells.positives and cells.negatives and not confirm else None
    goal = Goal(lead=lead, cost=(5, 1), prevalence=prevalence, confirm_positives=confirm)
    written = evaluate(Counts.of(cells), goal).model_dump_json()
    assert "NaN" not in written and "Infinity" not in written


@given(full_cells, st.floats(0.01, 100))
def test_break_even_is_exactly_where_the_model_is_cheapest(cells, ratio):
    found = model(*cells, cost=(ratio, 1))
    if ratio not in (approx(found.break_even.low), approx(found.break_even.high)):
        costs, ends = found.costs, found.break_even
        assert (costs.model < min(costs.flag_everyone, costs.flag_nobody)) == (ends.low < ratio < ends.high)
        assert (costs.cheapest == "model") == (ends.sure and ends.exists and ends.sure_low < ratio < ends.sure_high)


def test_costs():
    assert model(4, 2, 1, 3, cost=(500, 100)).costs.model_dump(exclude={"low", "high"}) == {
        "cases": 10,
        "model": 700,
        "held_out": None,
        "flag_everyone": 500,
        "flag_nobody": 2500,
        "cheapest": "cannot_tell",
    }


def test_costs_and_break_even_follow_the_real_base_rate():
    found = model(90, 10, 10, 90, cost=(5, 1), prevalence=0.01)
    assert (found.costs.cheapest, found.break_even.low) == ("flag_nobody", approx(11))


def test_another_base_rate():
    found = model(231, 32, 27, 54, prevalence=0.25).at_prevalence.metrics
    assert (found["precision"].value, found["npv"].value) == approx((0.45, 0.95), abs=0.005)


def test_no_false_alarms_in_200_still_leaves_doubt_at_a_low_base_rate():
    precision = model(198, 0, 2, 200, prevalence=0.01).at_prevalence.metrics["precision"]
    assert (precision.value, precision.low) == approx((1, 0.35), abs=0.005)


@pytest.mark.parametrize(("prevalence", "precision"), [(0.01, 0.5), (0.1, 0.9167)])
def test_rates_follow_bayes_and_get_no_intervals(prevalence, precision):
    found = evaluate(Rates(sensitivity=0.99, specificity=0.99), Goal(prevalence=prevalence)).models[0]
    assert found.at_prevalence.metrics["precision"].value == approx(precision, abs=1e-4)
    assert all(each.low is None for each in (*found.metrics.values(), *found.at_prevalence.metrics.values()))


@pytest.mark.parametrize("cells", [(0, 0, 0, 0), (-1, 2, 3, 4), (1.5, 2, 3, 4)])
def test_bad_counts_are_refused(cells):
    with pytest.raises(ValidationError):
        Counts(**dict(zip(Cells._fields, cells, strict=True)))
