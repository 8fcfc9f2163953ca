"""Which metric leads; and for each finding, where it fires and where it stays quiet."""

import numpy as np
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
        ("lead_weak", RECALL, (200, 10, 300, 1200), (300, 10, 200, 1200)),
        ("lead_weak", RECALL, (200, 10, 300, 1200), (45, 10, 55, 1200)),
        ("lead_weak", RECALL, (200, 10, 300, 1200), (245, 10, 255, 1200)),
        ("looks_reversed", None, (2, 18, 18, 2), (1, 3, 3, 1)),
        ("flags_nothing", None, (0, 0, 9, 950), (0, 0, 2, 950)),
        ("no_better_than_chance", None, (255, 250, 245, 250), (5, 5, 5, 5)),
        ("no_better_than_chance", None, (100, 1000, 900, 9000), (1, 5, 49, 945)),
        ("may_be_chance", None, (28, 24, 22, 26), (38, 14, 12, 36)),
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
    assert list(found((9, 5, 0, 0), RECALL))[:2] == ["flags_everything", "too_few_rows"]


def test_a_precise_model_that_catches_little_is_not_called_chance():
    values = found((190, 10, 9810, 989_990), Goal(lead="precision"))
    assert "no_better_than_chance" not in values
    assert (values["partner_poor"]["metric"], values["partner_poor"]["value"]) == ("recall", 0.019)


@pytest.mark.parametrize(("times", "sure"), [(1, False), (50, True)])
def test_many_classes_are_held_against_the_largest(times, sure):
    matrix = np.array([[17, 7, 6, 6, 6], [3, 6, 3, 2, 2], [2, 2, 5, 3, 2], [2, 2, 2, 5, 3], [3, 3, 2, 2, 4]])
    findings = evaluate(Tally.from_matrix(matrix * times, list("abcde"))).advice.findings
    values = next(each.values for each in findings if each.code == "accuracy_misleads")
    assert (values["accuracy"], values["baseline"], values["largest"], values["sure"]) == (0.37, 0.42, 0, sure)


def test_many_classes_barely_ahead_of_the_largest_get_its_baseline():
    matrix = [[30, 6, 6], [12, 7, 10], [12, 11, 6]]
    findings = evaluate(Tally.from_matrix(matrix, list("abc"))).advice.findings
    values = next(each.values for each in findings if each.code == "accuracy_misleads")
    assert (values["accuracy"], values["baseline"], values["sure"]) == (0.43, 0.42, False)


def test_findings_are_at_the_real_base_rate():
    at_rate = Goal(lead="precision", prevalence=0.01)
    assert found((400, 60, 100, 440), at_rate)["lead_weak"]["value"] == pytest.approx(0.063, abs=1e-3)
    doubt = found((45, 0, 5, 50), at_rate)["too_few_rows"]
    assert (doubt["low"], doubt["of"], doubt["rows"]) == (pytest.approx(0.11, abs=0.005), "negatives", 50)


def test_a_bar_of_the_users_replaces_ours():
    assert not found((20, 10, 60, 1200), Goal(lead="recall", require={"recall": 0.1})).keys() & {
        "lead_weak",
        "too_few_rows",
    }
