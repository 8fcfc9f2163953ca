"""Which metric leads; and for each finding, where it fires and where it stays quiet."""

import pytest

from metrics import Counts, Cut, Goal, evaluate
from metrics.tally import Tally
from metrics.values import Cells
from tests.samples import scored_rows

RECALL, DRUG_TEST = Goal(lead="recall"), Goal(lead="specificity", confirm_positives=True)
ACTUAL, CHANCE = scored_rows(2000)


def report(evidence, goal=None):
    if isinstance(evidence, tuple):
        return evaluate(Counts.of(Cells(*evidence)), goal)
    return evaluate(Tally.from_rows(ACTUAL, scores={"model": evidence}, positive=1), goal)


def found(evidence, goal=None):
    return {each.code: each.values for each in report(evidence, goal).advice.findings}


@pytest.mark.parametrize(
    ("cells", "lead"),
    [
        ((4, 2, 1, 3), "accuracy"),
        ((400, 60, 50, 490), "accuracy"),
        ((40, 50, 5, 105), "f1"),
        ((5, 45, 45, 905), "f1"),
        ((95, 5, 0, 0), "f1"),
    ],
)
def test_with_no_use_stated(cells, lead):
    assert report(cells).advice.lead == lead


@pytest.mark.parametrize(
    ("code", "goal", "fires", "quiet"),
    [
        ("too_few_rows", RECALL, (4, 2, 1, 3), (400, 200, 100, 300)),
        ("too_few_rows", RECALL, (8, 50, 2, 100_000), (800, 50, 200, 100_000)),
        ("accuracy_misleads", None, (5, 45, 45, 905), (45, 5, 5, 945)),
        ("flags_everything", None, (95, 5, 0, 0), (950, 5, 0, 5)),
        ("flags_nothing", None, (0, 0, 50, 950), (5, 0, 5, 99_990)),
        ("no_better_than_chance", None, (255, 250, 245, 250), (99, 99, 1, 9801)),
        ("no_better_than_chance", None, CHANCE[::-1], (4, 2, 1, 3)),
        ("looks_reversed", None, (10, 90, 90, 10), (48, 52, 52, 48)),
        ("looks_reversed", None, 1 - CHANCE, CHANCE),
        ("too_perfect", None, (500, 0, 0, 500), (490, 10, 10, 490)),
        ("too_perfect", None, ACTUAL * 0.2 + 0.1, (2, 0, 0, 2)),
        ("partner_poor", RECALL, (190, 600, 10, 1200), (190, 60, 10, 1200)),
        ("lead_weak", RECALL, (300, 10, 200, 1200), (450, 10, 50, 1200)),
        ("confirm_positives", DRUG_TEST, (99, 1, 1, 99), (0, 0, 0, 99)),
        ("one_class", None, (0, 2, 0, 50), (1, 2, 0, 50)),
        ("miscalibrated", None, CHANCE**3, CHANCE),
        ("target_unreachable", Goal(cut=Cut(min_precision=0.9)), CHANCE.round() * 0.5 + 0.1, CHANCE),
    ],
)
def test_fires_and_stays_quiet(code, goal, fires, quiet):
    assert code in found(fires, goal)
    assert code not in found(quiet, goal)


def test_a_good_model_on_plenty_of_data_has_no_findings():
    assert not found((930, 60, 70, 1940), RECALL)


@pytest.mark.parametrize(
    ("lead", "of"),
    [("recall", "positives"), ("specificity", "negatives"), ("precision", "flagged"), ("f1", "positives")],
)
def test_the_rows_asked_for_do_settle_it(lead, of):
    cells = (8, 4, 2, 6)
    asked = found(cells, Goal(lead=lead))["too_few_rows"]
    grown = tuple(round(cell * (1 + asked["more"] / asked["rows"])) for cell in cells)
    assert asked["of"] == of
    assert 0.08 < report(grown).models[0].metrics[lead].width < 0.115


def test_the_example_base_rate_is_below_the_samples():
    assert found((99, 1, 1, 99), DRUG_TEST)["confirm_positives"]["prevalence"] == 0.01
    assert found((99, 99, 1, 9801), DRUG_TEST)["confirm_positives"]["prevalence"] == 0.001


def test_the_most_serious_comes_first():
    assert list(found((9, 2, 0, 0), RECALL))[:2] == ["flags_everything", "too_few_rows"]
