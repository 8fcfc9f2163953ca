"""Replies about class scores, grades and label sets, in both languages."""

import numpy as np
import pytest

from bot.reply.screen import WORDS_FOR_A_FILE
from tests.tables.outputs import ANIMALS, columns, csv, listed, logits_for, marks, softmax

TRUTH = np.random.default_rng(0).choice(4, 600, p=[0.4, 0.3, 0.2, 0.1])
CHANCES = softmax(2 * logits_for(TRUTH, 4, seed=1))
DIGITS = np.random.default_rng(0).integers(10, size=600)
STARS = (TRUTH + np.random.default_rng(2).choice([-1, 0, 1], 600, p=[0.05, 0.65, 0.3])).clip(0, 3)
SETS = {name: list(map("|".join, listed(side))) for name, side in zip(("labels", "pred"), marks(600), strict=True)}
FILES = {
    "chances": (
        {"label": np.array(ANIMALS)[TRUTH], **columns("prob_{}", ANIMALS, CHANCES)},
        "",
        "Let it decide the surest",
    ),
    "a confidence": ({"label": TRUTH, "pred": CHANCES.argmax(axis=1), "confidence": CHANCES.max(axis=1)}, "", "surest"),
    "top-k": ({"label": TRUTH, **columns("logit_{}", range(4), np.log(CHANCES))}, "top-k=2", "is in its top 2 for"),
    "ten classes": (
        {"label": DIGITS, **columns("p{}", range(10), softmax(logits_for(DIGITS, 10, 1)))},
        "",
        "Its surest",
    ),
    "numbers": ({"label": TRUTH + 1, "pred": STARS + 1}, "", "If these numbers are grades"),
    "grades": ({"label": TRUTH + 1, "pred": STARS + 1}, "order=1,2,3,4", "It runs high"),
    "grades with a bar": ({"label": TRUTH + 1, "pred": STARS + 1}, "order=1,2,3,4 require=qwk:0.5", "It runs high"),
    "sets": (SETS, "", "of the labels, and"),
    "sets by group": (SETS | {"side": ["e", "w"] * 300}, "by=side", "Exact match Micro F1"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_reply_says_its_point_on_one_screen(said, write, name):
    table, options, point = FILES[name]
    path = write(csv(**table))
    english, indonesian = (said(path, *options.split(), f"lang={language}") for language in ("en", "id"))
    assert point in english
    assert max(len(english.split()), len(indonesian.split())) <= WORDS_FOR_A_FILE


@pytest.mark.parametrize("name", ["top-k", "grades", "sets"])
def test_the_working_covers_the_lead(ask, said, write, name):
    table, options, _ = FILES[name]
    lead = {"top-k": "Top-2 accuracy = ", "grades": "Quadratic kappa = ", "sets": "Micro F1 = "}[name]
    assert lead in said(write(csv(**table)), *options.split(), "show=working", "--all")


def test_a_two_class_probability_says_when_to_trust_it_under_more_or_for_a_bar(said, write):
    path = write(csv(label=(TRUTH == 0) * 1, prob=CHANCES[:, 0]))
    assert "surest" not in said(path)
    assert "(scores up to 0." in said(path, "--all")
    assert "(skor sampai 0," in said(path, "require=accuracy:92%", "lang=id")
    assert "surest" not in said(path, "threshold=0.2", "--all")
