"""Ranking, calibration and cuts."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics as sk

from metrics import Cut, Goal, evaluate
from metrics.analyses import cut_rules
from metrics.inference.sample import Sample, one_each
from metrics.measures.ranking import Ranking
from metrics.measures.sides import Side
from metrics.tally import Tally
from metrics.values import Cells
from tests.samples import scored_rows

tied_rows = (
    st.lists(st.tuples(st.booleans(), st.integers(1, 12).map(lambda n: n / 13)), min_size=4, max_size=50)
    .filter(lambda rows: 2 <= sum(actual for actual, _ in rows) <= len(rows) - 2)
    .map(lambda rows: tuple(map(np.array, zip(*rows, strict=True))))
)


def model(actual, scores, cost=None, lead=None, use_case=None, **cut):
    tally = Tally.from_rows(actual, scores={"model": scores}, positive=1)
    return evaluate(tally, Goal(cost=cost, lead=lead, use_case=use_case, cut=Cut(**cut))).models[0]


def every_cut(actual, scores):
    for cut in (*np.unique(scores), np.inf):
        flagged = scores >= cut
        yield Cells(*(int(np.sum(a & b)) for a in (flagged, ~flagged) for b in (actual, ~actual)))


def test_procs_wfns_figures():
    grades = np.arange(1.0, 6)
    ranking = Ranking(Side(np.repeat(grades, [2, 12, 1, 8, 18])), Side(np.repeat(grades, [37, 20, 3, 8, 4])))
    assert ranking.auc_and_variance == approx((0.8236788618, 0.0014699147), abs=1e-9)


@given(tied_rows)
def test_agrees_with_scikit_learn_under_ties(rows):
    scorers = {
        "roc_auc": sk.roc_auc_score,
        "average_precision": sk.average_precision_score,
        "brier": sk.brier_score_loss,
        "log_loss": sk.log_loss,
    }
    found = model(*rows).metrics
    assert {key: found[key].value for key in scorers} == approx({key: scorer(*rows) for key, scorer in scorers.items()})


@given(tied_rows)
def test_delongs_variance_matches_its_definition(rows):
    actual, scores = rows
    wins = (np.sign(scores[actual][:, None] - scores[~actual]) + 1) / 2
    by_definition = sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    assert Ranking.of(scores, actual).auc_and_variance[1] == approx(by_definition, abs=1e-12)


def test_a_perfect_auc_on_few_rows_keeps_its_doubt():
    assert model([1, 1, 0, 0], [0.9, 0.8, 0.2, 0.1]).metrics["roc_auc"].low < 0.5


def test_certain_and_wrong_has_no_log_loss():
    assert model([1, 1, 0], [0.0, 0.8, 0.2]).metrics["log_loss"].reason == "certain_and_wrong"


@pytest.mark.parametrize(("rows", "power", "verdict"), [(5000, 1, "close"), (5000, 3, "off"), (40, 1, "unsure")])
def test_calibration(rows, power, verdict):
    actual, chance = scored_rows(rows)
    assert model(actual, chance**power).calibration.verdict == verdict


@given(tied_rows, st.sampled_from([0.2, 1, 5]))
def test_the_cheapest_cut_is_the_cheapest_of_all(rows, miss):
    assert model(*rows, cost=(miss, 1)).costs.model == approx(min(miss * c.fn + c.fp for c in every_cut(*rows)))


@given(tied_rows, st.sampled_from([0.3, 0.8, 1]))
def test_targets_are_met_at_the_least_price(rows, target):
    options = list(every_cut(*rows))
    found = model(*rows, min_recall=target).counts
    assert (found.fp, -found.tp) == min((c.fp, -c.tp) for c in options if c.tp / c.positives >= target)

    found = model(*rows, min_precision=target)
    reachable = [c.tp for c in options if c.tp and c.tp / c.flagged >= target]
    assert found.threshold.reached == bool(reachable)
    if reachable:
        assert found.counts.tp == max(reachable)
    else:
        assert found.metrics["precision"].value == approx(max(c.tp / c.flagged for c in options if c.tp))


@given(tied_rows, st.integers(1, 60))
def test_top_flags_as_many_as_fit_and_never_more(rows, top):
    found = model(*rows, top=top)
    assert found.counts.cells.flagged == max(c.flagged for c in every_cut(*rows) if c.flagged <= top)
    assert model(*rows, threshold=found.threshold.rounded).counts == found.counts


@pytest.mark.parametrize("lead", ["recall", "f1", None])
def test_best_never_flags_everyone(lead):
    assert model(*scored_rows(300, share=0.9, apart=0.3), lead=lead, threshold="best").counts.tn > 0


def test_weighing_cuts_in_pieces_changes_nothing(monkeypatch):
    rows = scored_rows(2000)
    asks = [{"threshold": "best"}, {"min_recall": 0.9}, {"min_specificity": 0.9}, {"cost": (4, 1)}]
    whole = [model(*rows, **ask).threshold for ask in asks]
    monkeypatch.setattr(cut_rules, "PIECE", 7)
    assert [model(*rows, **ask).threshold for ask in asks] == whole


@pytest.mark.parametrize("digits", [1, 2, 8])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_summing_areas_in_stretches_changes_nothing(monkeypatch, digits, is_weighted):
    actual, scores = scored_rows(2000)
    weights = np.random.default_rng(0).gamma(2, size=2000) if is_weighted else None

    def areas():
        found = Ranking.of(scores.round(digits), actual == 1, Sample(one_each(2000), weights))
        return *found.auc_and_variance, found.auc, found.average_precision

    whole = areas()
    monkeypatch.setattr("metrics.measures.ranking.STEPS_AT_ONCE", 3)
    assert areas() == approx(whole, rel=1e-12)
    assert whole[0] == approx(sk.roc_auc_score(actual, scores.round(digits), sample_weight=weights), abs=1e-12)


def test_held_out_figures_take_the_flattery_out_of_a_tuned_cut():
    found = [model(*scored_rows(50, seed, apart=0.8), threshold="best") for seed in range(40)]
    tuned, held_out = np.mean([(m.metrics["f1"].value, m.threshold.held_out["f1"].value) for m in found], axis=0)
    assert held_out < tuned - 0.04
    assert model(*scored_rows(50), threshold=0.3).threshold.held_out is None


@pytest.mark.parametrize("lead", ["recall", "precision", "specificity"])
def test_operating_points_are_what_their_cuts_give(lead):
    rows = scored_rows(3000)
    points = model(*rows, lead=lead, use_case="any").operating_points
    assert len(points) in (3, 4)
    for point in points:
        found = model(*rows, threshold=point.threshold)
        assert found.counts == point.counts
        assert found.metrics[point.metric].value >= point.target


def test_a_cut_that_pays_only_on_its_own_rows_is_not_called_cheapest():
    costs = model(*scored_rows(300), cost=(1000, 1)).costs
    assert costs.model < costs.flag_everyone < costs.held_out
    assert costs.cheapest == "cannot_tell"


def test_rare_event_scores_three_times_too_high_are_never_close():
    random = np.random.default_rng(0)
    chance = random.beta(1, 99, (30, 2000))
    verdicts = [model(random.random(2000) < each, 3 * each).calibration.verdict for each in chance]
    assert "close" not in verdicts and verdicts.count("off") > 25


def test_eight_high_scores_that_are_all_wrong_are_not_lost_among_the_rest():
    actual, scores = np.arange(5008) < 100, np.append(np.full(5000, 0.02), np.linspace(0.56, 0.9, 8))
    assert model(actual, scores).calibration.verdict == "off"
