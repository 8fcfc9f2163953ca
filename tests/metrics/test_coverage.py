"""A quick, seeded slice of the coverage simulation: the settings in which intervals and claims are hardest to keep."""

from functools import partial

import pytest

from benchmarks.simulations.classifiers import counted, ranked, scored
from benchmarks.simulations.coverage import Setting, measure, misses
from metrics import Goal


def counts(size, share, recall, specificity, **more):
    return Setting(partial(counted, share=share, recall=recall, specificity=specificity), size, samples=400, **more)


def areas(positives, auc):
    draw = partial(ranked, negatives_each=10, auc=auc, shape="spread")
    return Setting(draw, positives, kind="areas", samples=150, large=20_000)


SETTINGS = {
    "twenty rows and a strong model": counts(20, 0.5, 0.95, 0.97),
    "few false alarms at a low base rate": counts(20, 0.2, 0.3, 0.98, goal=Goal(prevalence=0.01)),
    "coin flips": counts(20, 0.5, 0.5, 0.5, kind=None),
    "a weak model that beats chance": counts(100, 0.5, 0.6, 0.6, kind=None),
    "ten positives": areas(10, 0.95),
    "thirty positives, nearly all ranked first": areas(30, 0.99),
}


@pytest.mark.parametrize("name", SETTINGS)
def test_intervals_cover_and_claims_hold(name):
    rates = measure(SETTINGS[name])
    assert rates and not misses(rates)


def test_what_is_plainly_true_is_found():
    shows = ("lead_weak", "miscalibrated", "better_in_training", "group_gap")
    draw = partial(scored, cut=1.5, odds=4, groups=2, gap=1.5, learned=2)
    rates = measure(Setting(draw, 1000, shows=shows, kind=None, samples=30, large=100_000))
    assert {each.name for each in rates if each.kind == "power" and each.value > 0.8} == set(shows)
