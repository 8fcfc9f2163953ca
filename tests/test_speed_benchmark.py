"""Nothing is timed here. The benchmark must ask what the bot still understands, and judge what it really measures."""

import pytest

from benchmarks.process import Run, Runs
from benchmarks.speed.data import Data
from benchmarks.speed.doors import Case, NotDoneError
from benchmarks.speed.features import FEATURES, USUAL_ROWS, has, on
from benchmarks.speed.races import RACES, Result
from benchmarks.speed.targets import TARGETS, Figures, always_faster, costs, faster


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return Data(1000, 1, tmp_path_factory.mktemp("speed"))


def taking(*seconds):
    return Runs([Run(each, 100) for each in seconds])


@pytest.mark.parametrize("name", sorted(FEATURES.keys() - {"weak spots, 500 columns", "1,000 class probabilities"}))
def test_each_request_uses_its_feature(name, data):
    assert FEATURES[name].was_done(Case.checked(FEATURES[name], data).expected)


def test_a_run_without_the_feature_or_with_other_figures_does_not_count(data):
    with pytest.raises(NotDoneError):
        Case.checked(on(*FEATURES["trend, ISO dates"].files, "", has("trend")), data)
    with pytest.raises(NotDoneError):
        Case.checked(FEATURES["labels"], data).check("Accuracy 12.3%")


def test_a_whole_run_judges_every_target():
    figures = Figures()
    for race in RACES:
        figures.races[race.feature, race.rows, race.against] = Result(taking(1), taking(2))
        figures.timings[race.feature, race.rows, race.door] = taking(1)
    for name, feature in FEATURES.items():
        for door in feature.doors:
            for rows in USUAL_ROWS[door]:
                figures.timings[name, min(rows, feature.most_rows), door] = taking(1)
    assert {target.row(figures)[-1] for target in TARGETS} == {"met", "**missed**"}
    assert {target.row(Figures())[-1] for target in TARGETS} == {"not run"}


def test_a_ratio_pairs_each_run_with_its_rivals_in_the_same_round():
    figures = Figures(races={("labels", 10, "peer"): Result(taking(1, 2, 4), taking(4, 8, 10))})
    assert faster("labels", 10, "peer", 3).row(figures)[2:] == ("4.00", "met")
    assert always_faster("labels", 10, "peer", 3).row(figures)[2:] == ("2.50", "**missed**")
    assert costs("labels", 10, 0.2, "peer").row(figures)[2:] == ("0.25", "**missed**")
