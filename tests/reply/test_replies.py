"""Replies as their reader sees them."""

import json
import re

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.request.use_cases import UseCases
from bot.wording.catalogue import LANGUAGES
from metrics.measures.definitions import ALL_KEYS
from tests.samples import scored_rows, table

ACTUAL, CHANCE = scored_rows(2000)
NORTH = np.arange(2000) < 1000
SCORED = table({"actual": ACTUAL, "score": CHANCE.round(4), "region": np.where(NORTH, "north", "south")})


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("4 2 1 3 dropout", "It catches 4 of 5 dropouts, but the true rate could be 38% to 96%. About 250 more"),
        ("4 2 1 3 dropout", "Student dropout: go by recall. Missing one is worse than a needless check-in."),
        ("1 1 0 1 dropout", "catches 1 of 1 dropout,"),
        ("45 5 5 45 spam", "gets 45 of 50 flags right"),
        ("4 2 1 3 lang=id", "72,7%"),
        ("0 0 2 3 spam", "Precision is undefined, because nothing was flagged."),
        ("95 5 0 0", "The model flags everything"),
        ("50 450 450 9050", "accuracy of 91.0%: always answering “Negative” scores 95.0%"),
        ("4 2 1 3 dropout cost=5", "with the model, 5 for contacting everyone and 25 for contacting nobody"),
        (
            "sensitivity=99% specificity=99% prevalence=1% drug test",
            "Of 10,000 people, it would flag about 198, including 99 clean people",
        ),
        ("99 1 1 99 drug test", "At a rate of 1%, 50% of flags would be right"),
        ("99 1 1 99 cancer screening", "Confirm every positive"),
        ("9999999 1 1 9999999", ">99.99%"),
        ("[[3, 2], [1, 4]]", "Read as TP 4, FP 2, FN 1, TN 3."),
        ("[[3, 1], [2, 4]] rows=predicted", "Read as TP 4, FP 2, FN 1, TN 3."),
        ("[[5,1,0],[2,6,1],[0,3,4]]", "“2” is taken for “1” in 3 rows."),
        ("[[5,1,0],[2,6,1],[0,3,4]] positive=2", "Read as TP 4, FP 1, FN 3, TN 14."),
        ("4 2 1 3 vs 5 3 0 2 dropout", "Cannot tell yet which model is better"),
        ("400 200 100 300 vs 480 230 20 270 dropout", "On recall, “B” beats “A” by 16.0 points"),
        ("80 20 20 380 vs 100 400 0 0 dropout", "No clear winner on recall “A” is listed first"),
        ("on 77 days, or 12, tp=4 fp=2 fn=1 tn=3", "I did not use “or 12”"),
        ("explain sensitivity", "TP / (TP + FN)"),
        ("jelaskan presisi", "Saat model menandai sesuatu"),
        ("what is LR-?", "all-clear"),
        ("90 10 10 90 prevalence=1%", "One class is rare"),
        ("400 200 100 300 dropout cost=9", "It saves nothing over contacting everyone"),
        (
            "sensitivity=99% specificity=99.5% prevalence=0.1% screening",
            "including 500 healthy people, and miss 1 sick person",
        ),
        ("[[1,30,2],[2,1,30],[30,2,1]]", "Check whether the labels are swapped"),
        ("explain the cut", "flags those at or above the cut"),
        ("what is a false positive?", "flags a case that is really negative"),
        ("bantuan", "Kirim empat angka"),
    ],
)
def test_says(said, text, sentence):
    assert sentence in said(text)


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        ("dropout", r"To catch 9\d% of dropouts you would contact [\d,]+ students, \d+ of them by mistake"),
        ("dropout min-recall=90%", r"On rows that did not choose the cut: > Recall \d"),
        ("top=100", r"100 cases, the most that fit in 100"),
        ("min-recall=99% min-precision=99%", r"No cut gives recall 99%, precision 99%. The closest gives recall \d"),
        ("by=region", r"No gap between groups"),
        ("", r"guessing gets 0.30.*The scores can be read as chances"),
    ],
)
def test_says_of_scores(said, write, text, pattern):
    assert re.search(pattern, said(write(SCORED), text, "--all"))


def test_a_model_that_is_not_to_be_used_is_not_also_said_to_pay_off(said):
    assert "model pays off as" not in said("255 250 245 250", "--all")


def test_a_gap_in_a_model_that_does_not_rank_first_is_still_said(said, write):
    columns = {"actual": ACTUAL, "pred_a": ACTUAL, "pred_b": ACTUAL * NORTH, "north": NORTH}
    reply = said(write(table(columns)), "dropout by=north")
    assert "pred_b: Misses fall harder" in reply and "No gap" not in reply


def test_a_gap_is_said_in_a_sentence(said, write):
    biased = table({"actual": ACTUAL, "score": CHANCE + 0.3 * NORTH, "region": np.where(NORTH, "north", "south")})
    assert "False positives fall harder on “north”" in said(write(biased), "threshold=0.5 by=region")


def test_a_small_groups_name_appears_nowhere(shell, write):
    path = write(SCORED + "1,0.9,Siti\n1,0.8,siti\n")
    assert all(
        "iti " not in shell(path, "by=region", flag)[1].replace('"', " ") for flag in ("--all", "--json", "--blocks")
    )


def test_a_good_model_gets_a_short_reply_and_more_is_on_request(shell):
    brief, full = shell("930 60 70 1940 dropout")[1], shell("930 60 70 1940 dropout", "--all")[1]
    assert "•" not in brief and len(brief.splitlines()) <= 20
    assert "MCC" in full and "MCC" not in brief


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_metric_is_explained(shell, language):
    assert {shell("explain", key, f"lang={language}")[0] for key in ALL_KEYS} == {0}


def test_hundreds_of_classes_still_fit(shell, write):
    actual = np.arange(3000) % 300
    path = write(table({"actual": actual, "predicted": np.where(np.arange(3000) % 7, actual, 0)}))
    assert len(shell(path)[1].splitlines()) < 40
    assert len(json.loads(shell(path, "--blocks", "--all")[1])["blocks"]) <= 50


cells = st.lists(st.one_of(st.integers(0, 2), st.integers(0, 10**15)), min_size=4, max_size=4).filter(any)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    results=st.lists(cells, min_size=1, max_size=3),
    use=st.sampled_from(["", *UseCases.load().by_key]),
    option=st.sampled_from(
        ["", "cost=5", "prevalence=0.1%", "metric=mcc", "metric=lr+", "metric=fnr", "cost=2:7 prevalence=3%"]
    ),
    language=st.sampled_from(LANGUAGES),
)
def test_any_counts_are_put_into_words(shell, results, use, option, language):
    text = " vs ".join(" ".join(map(str, each)) for each in results)
    status, printed = shell(text, option, f"use={use}" if use else "", f"lang={language}", "--all")
    lacks_a_class = any(tp + fn == 0 or fp + tn == 0 for tp, fp, fn, tn in results)
    assert status == (2 if lacks_a_class and "prevalence" in option else 0)
    assert not re.search(r"\b(None|nan|inf)\b|[{}]", printed)
