"""Whoever redoes a line of the working on a calculator gets its result."""

import math
import re

import numpy as np
import pytest

from bot.wording.catalogue import LANGUAGES
from metrics.measures.definitions import METRICS
from metrics.values import Cells
from tests.samples import scored_rows, table

ACTUAL, CHANCE = scored_rows(400)
WEIGHTS = np.random.default_rng(0).lognormal(3, 1, 400).round(2)
CLASSES = np.arange(400) % 4
MANY = np.arange(400) % 20
FILES = {
    "weights": {"actual": ACTUAL, "score": CHANCE, "sample_weight": WEIGHTS},
    "classes": {"actual": CLASSES, "predicted": np.where(ACTUAL, 0, CLASSES), "sample_weight": WEIGHTS},
    "many classes": {"actual": [f"c{i}" for i in MANY], "predicted": [f"c{i}" for i in np.where(ACTUAL, 0, MANY)]},
}


def calculated(formula, **known):
    return eval(formula.replace("×", "*").replace("−", "-").replace("√", "sqrt"), {"sqrt": math.sqrt, **known})


def redone(lines, language):
    """Each line's arithmetic beside its printed result, which gives the tolerance too."""
    plain = str.maketrans({".": "", ",": "."} if language == "id" else {",": ""})
    for line in lines:
        *steps, arithmetic, result = line.translate(plain).split(" = ")
        if len(steps) > 1:
            scale, digits = 100 if result.endswith("%") else 1, re.search(r"\.(\d+)|$", result)[1] or "0"
            yield calculated(arithmetic) * scale, float(result.rstrip("%")), 0.51 * 10 ** -len(digits)


def assert_adds_up(lines, language):
    checked = list(redone(lines, language))
    assert len(checked) >= 5
    assert all(abs(computed - printed) <= tolerance for computed, printed, tolerance in checked), lines


def test_four_counts(ask, said):
    line = "Recall = TP / (TP + FN) = 4 / (4 + 1) = 80%"
    assert line in ask("4 2 1 3 dropout show=working")["working"] and line in said("4 2 1 3 dropout show=working")
    assert "Presisi = TP / (TP + FP) = 4 / (4 + 2) = 66,7%" in ask("4 2 1 3 show=working lang=id")["working"]
    assert ask("4 2 1 3")["working"] is None


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "text",
    [
        "1930 260 170 21940 cost=5",
        "400 60 100 440 spam prevalence=0.5%",
        "sensitivity=97% specificity=99.5% prevalence=2%",
        "[[5,1,0],[2,6,1],[0,3,4]]",
        "4 2 1 3 vs 5 3 1 2",
        "[[5,1,2],[2,6,1],[0,0,0]]",
    ],
)
def test_typed_numbers_add_up(ask, text, language):
    assert_adds_up(ask(text, "show=working", f"lang={language}", "--all")["working"], language)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", FILES)
def test_files_add_up(score, name, language):
    assert_adds_up(score(table(FILES[name]), "show=working", f"lang={language}")["working"], language)


def test_an_undefined_score_shows_why(ask):
    assert "Precision = TP / (TP + FP) = 0 / (0 + 0) = undefined" in ask("0 0 2 3 show=working")["working"]


def test_roc_auc_counts_its_pairs(score):
    scores = CHANCE.round(1)
    differences = np.subtract.outer(scores[ACTUAL == 1], scores[ACTUAL == 0])
    right = (differences > 0).sum() + (differences == 0).sum() / 2
    line = score(table({"actual": ACTUAL, "score": scores}), "show=working")["working"][-1]
    assert line.startswith("ROC AUC") and f"= {right:,g} / ({len(differences)} × {len(differences[0])}) =" in line


@pytest.mark.parametrize("key", METRICS)
def test_every_metric_has_a_formula_that_gives_its_value(key):
    cells = Cells(tp=41, fp=17, fn=13, tn=97)
    known = {name.upper(): count for name, count in cells._asdict().items()}
    known |= {name: metric.of(cells) for name, metric in METRICS.items() if name != key}
    assert calculated(METRICS[key].formula, **known) == pytest.approx(METRICS[key].of(cells))
