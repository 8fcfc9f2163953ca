import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics as sk

from metrics import evaluate
from metrics.inference.sample import Sample
from metrics.measures.many_classes import KEYS, Matrix
from metrics.tally import Tally


def test_yardsticks_hpc_cv():
    matrix = [[1620, 141, 6, 2], [371, 647, 24, 36], [64, 219, 79, 50], [9, 60, 28, 111]]
    found = evaluate(Tally.from_matrix(matrix, ["VF", "F", "M", "L"])).models[0]
    published = {"macro_recall": 0.560340, "macro_f1": 0.570451, "mcc": 0.515308}
    assert {key: found.metrics[key].value for key in published} == approx(published, abs=1e-6)
    assert found.confusions[0].model_dump() == {"actual": "F", "predicted": "VF", "rows": 371}


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 5)), min_size=1, max_size=60))
def test_agrees_with_scikit_learn_over_the_classes_that_occur(rows):
    actual, predicted = zip(*rows, strict=True)
    found = evaluate(Tally.from_rows(actual, predicted={"model": predicted})).models[0].metrics
    for average in ("macro", "weighted"):
        theirs = sk.precision_recall_fscore_support(
            actual, predicted, labels=sorted(set(actual)), average=average, zero_division=0
        )
        assert [found[f"{average}_{key}"].value for key in ("precision", "recall", "f1")] == approx(theirs[:3])
    for key, scorer in (("mcc", sk.matthews_corrcoef), ("kappa", sk.cohen_kappa_score)):
        assert found[key].reason or found[key].value == approx(scorer(actual, predicted))
    assert all(each.reason or each.low <= each.value <= each.high for each in found.values())


@pytest.mark.parametrize("key", KEYS[1:])
def test_slopes_match_adding_one_row(key):
    size = np.random.default_rng(0).integers(10**5, 10**6, 9)
    actual, predicted = np.indices((3, 3)).reshape(2, -1)
    slope = Matrix(actual, predicted, Sample(size), 3).slope(key)
    moved = [
        Matrix(actual, predicted, Sample(size + one), 3).slope(key).value - slope.value for one in np.eye(9, dtype=int)
    ]
    assert moved == approx(slope.by_cell - np.average(slope.by_cell, weights=size), rel=1e-3, abs=1e-12)


def test_counts_at_the_limit_do_not_overflow():
    matrix = np.full((3, 3), 10**14) + np.eye(3, dtype=int) * 9 * 10**14
    assert evaluate(Tally.from_matrix(matrix, "abc")).models[0].metrics["mcc"].value == approx(0.75)


@pytest.mark.parametrize(
    "arguments",
    [
        {"predicted": {"m": [1, 0]}},
        {"predicted": {"m": ["1", "0", "1"]}},
        {"predicted": {"m": [0.9, 0.1, 0.7]}},
        {"predicted": {"m": [1, 0, 1]}, "positive": "yes"},
        {"scores": {"m": [0.9, float("nan"), 0.7]}, "positive": 1},
        {"scores": {"m": [0.9, 0.1, 0.7]}},
    ],
)
def test_rows_that_would_mislead_are_refused(arguments):
    with pytest.raises(ValueError, match=r"labels|scores"):
        Tally.from_rows([1, 0, 1], **arguments)
