import numpy as np
import pytest

from benchmarks.simulations.many_classes import KEYS, MODELS, coverage, draw
from metrics import Goal, evaluate
from metrics.inference.sample import Sample
from metrics.measures import figures
from metrics.records import replace
from metrics.tally import Tally, Weights


def figure(tally, key):
    model = tally.models[0]
    found = figures.of_labels(tally, tally.actual, model.predicted, Sample.of(tally))
    return (found | figures.of_rankings(tally, model, 2))[key]()


@pytest.mark.parametrize(("kind", "key"), [(kind, key) for kind, keys in KEYS.items() for key in keys])
def test_a_slope_is_how_far_a_little_more_weight_moves_the_metric(kind, key):
    tally = draw(MODELS[f"{kind}, fair"], "weights", np.random.default_rng(0), 600)
    before, nudge = figure(tally, key), np.random.default_rng(1).random(600) ** 4 * 1e-6
    weights = tally.weights.total + nudge
    after = figure(replace(tally, weights=Weights(weights, weights**2, weights)), key)
    centred = before.slope.by_cell - np.average(before.slope.by_cell, weights=weights)
    assert after.slope.value - before.slope.value == pytest.approx(centred @ nudge, rel=0.03)


def test_a_two_class_log_loss_can_meet_a_bar():
    chances = np.random.default_rng(0).uniform(0.4, 1, 2000)
    tally = Tally.from_rows(np.random.default_rng(1).random(2000) < chances, scores={"model": chances}, positive=True)
    report = evaluate(tally, Goal(require={"log_loss": 0.6}))
    assert report.verdict.outcome == "passes"
    assert report.verdict.checks[0].value == pytest.approx(evaluate(tally).models[0].metrics["log_loss"].value)


@pytest.mark.parametrize("name", ["scores, overconfident", "grades, strong", "sets, fair"])
def test_intervals_hold_the_truth(name):
    """A quick slice of benchmarks/simulations/many_classes.py."""
    assert min(coverage(name, "plain", 60, samples=150, very_many=60_000).values()) >= 0.9
