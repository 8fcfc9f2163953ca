import numpy as np
import pytest

from metrics import evaluate
from metrics.analyses import deferral
from metrics.inference.sample import Sample, one_each
from metrics.tally import Model, Tally

RANDOM = np.random.default_rng(0)
CONFIDENCE = RANDOM.uniform(0.4, 1, 4000)
IS_RIGHT = RANDOM.random(4000) < CONFIDENCE
PLAIN = Sample(one_each(4000))


def test_the_chosen_cut_keeps_its_promise_on_rows_that_did_not_choose_it():
    found = deferral.of(CONFIDENCE, IS_RIGHT, PLAIN, None)
    assert found.helps
    assert found.rows == pytest.approx(2000, abs=100)
    assert found.chosen.accuracy.low < (found.chosen.confidence + 1) / 2 < found.chosen.accuracy.high
    assert found.chosen.decided.value == pytest.approx((1 - found.chosen.confidence) / 0.6, abs=0.04)


def test_a_bar_chooses_the_cut():
    found = deferral.of(CONFIDENCE, IS_RIGHT, PLAIN, 0.85)
    assert (found.target, 0.7 <= found.chosen.confidence < 0.85) == (0.85, True)
    assert deferral.of(CONFIDENCE, IS_RIGHT, PLAIN, 0.999).target is None


@pytest.mark.parametrize("weights", [None, RANDOM.uniform(1, 3, 4000)])
def test_the_order_of_the_rows_decides_nothing(weights):
    forwards, backwards = (
        deferral.of(CONFIDENCE[way], IS_RIGHT[way], Sample(PLAIN.rows, None if weights is None else weights[way]), None)
        for way in (slice(None), slice(None, None, -1))
    )
    assert forwards.chosen.accuracy.value == pytest.approx(backwards.chosen.accuracy.value)


def test_a_subject_stays_on_one_side():
    found = deferral.of(CONFIDENCE, IS_RIGHT, Sample(PLAIN.rows, subjects=np.arange(4000) // 40), None)
    assert found.rows == 2000


def test_a_confidence_that_tells_nothing_is_not_trusted():
    assert not deferral.of(CONFIDENCE[::-1], IS_RIGHT, PLAIN, None).helps
    assert deferral.of(np.full(4000, 0.9), IS_RIGHT, PLAIN, None) is None
    assert deferral.of(CONFIDENCE[:40], IS_RIGHT[:40], Sample(one_each(40)), None) is None


def test_stated_confidences_in_a_few_steps():
    stated = np.where(CONFIDENCE > 0.9, 0.95, np.where(CONFIDENCE > 0.55, 0.9, 0.6))
    assert deferral.of(stated, IS_RIGHT, PLAIN, None).chosen.confidence in (0.9, 0.95)


@pytest.mark.parametrize("rows", [4000, 120_000])
def test_a_chance_of_two_classes_is_sure_at_both_ends(rows):
    random = np.random.default_rng(1)
    chances = random.random(rows)
    actual = (random.random(rows) >= chances) * 1  # the first class is the positive one

    def found(predicted):
        tally = Tally(["yes", "no"], True, actual, np.ones(rows, dtype=int), [Model("m", predicted, chances)])
        return evaluate(tally).models[0].deferral

    chosen = found(None).chosen
    assert chosen.accuracy.value == pytest.approx((chosen.confidence + 1) / 2, abs=0.03)
    assert chosen.decided.value == pytest.approx(2 * (1 - chosen.confidence), abs=0.04)
    assert found((chances < 0.5) * 1).chosen == chosen
    assert found((chances < 0.3) * 1) is None
