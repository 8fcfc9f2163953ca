"""The decision comes first, and the reply fits a phone."""

import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from rich.cells import cell_len

from bot.answer import answer
from bot.render.blocks.parts import PHONE_CHARACTERS
from bot.render.blocks.plain import aligned
from bot.reply import screen
from bot.reply.parts import Grid, Text
from bot.request.parser import parse
from bot.request.use_cases import UseCases
from bot.wording.catalogue import LANGUAGES, Words
from tests.samples import scored_rows, table

EXAMPLES = Path(__file__).parents[2] / "examples"
USES = ["", *UseCases.load().by_key]
COUNTS = ["4 2 1 3", "1 0 0 1", "0 0 2 3", "45 5 5 45", "96 6 4 294", "5 45 45 905", "100 100 0 0", "30 70 70 30"]
COUNTS += ["930 60 70 1940", "190 10 9810 989990", "50 0 0 50", "121 47 163 1169"]
OPTIONS = ["", "prevalence=1%", "cost=5", "require=recall:90%", "require=recall:80%,precision:50%", "metric=mcc"]

RANDOM = np.random.default_rng(1)
ACTUAL, CHANCE = scored_rows(1500, share=0.15)
SCORED = {"actual": ACTUAL, "score": CHANCE.round(4)}


def blurred(noise):
    return (1 / (1 + np.exp(RANDOM.normal(0, noise, 1500)) * (1 - CHANCE) / CHANCE)).round(4)


def of_classes(count):
    actual = RANDOM.integers(count, size=1500)
    predicted = np.where(RANDOM.random(1500) < 0.7, actual, RANDOM.integers(count, size=1500))
    return {"actual": [f"c{i}" for i in actual], "predicted": [f"c{i}" for i in predicted]}


FILES = {
    "scores": SCORED,
    "labels and scores": SCORED | {"predicted": (CHANCE >= 0.5).astype(int)},
    "groups": SCORED | {"site": RANDOM.choice(list("ABCDEFGHIJKL"), 1500)},
    "folds": SCORED | {"fold": np.arange(1500) % 5},
    "subjects": SCORED | {"patient_id": np.arange(1500) // 10},
    "weights": SCORED | {"sample_weight": RANDOM.lognormal(0, 1, 1500).round(2)},
    "two": {"actual": ACTUAL, "old_prob": blurred(1), "new_prob": blurred(0.3)},
    "four": {"actual": ACTUAL}
    | {f"{name}_prob": blurred(noise) for name, noise in zip("abcd", (1, 0.3, 2, 0.5), strict=True)},
    "tasks": {"task": [f"t{i % 15}" for i in range(1500)], "actual": ACTUAL, "predicted": (CHANCE > 0.3).astype(int)},
    **{f"{count} classes": of_classes(count) for count in (3, 6, 10, 40)},
}
FILE_REQUESTS = [
    *product(["scores", "labels and scores", "two"], ["", "spam", "dropout", "dropout min-recall=80%", "fraud cost=5"]),
    *product(["scores", "two"], ["screening prevalence=1%", "dropout require=recall:80%", "fraud top=100"]),
    *product(["folds", "subjects", "weights", "four", "tasks"], ["", "dropout"]),
    *product(["groups"], ["by=site", "dropout by=site"]),
    ("two", "dropout baseline=old_prob"),
    *((name, "") for name in FILES if "classes" in name),
]
EXAMPLE_REQUESTS = [
    ("dropout.csv", "dropout"),
    ("spam.csv", "spam"),
    ("spam.csv", "spam min-precision=95%"),
    ("drug_test.csv", "drug test"),
    ("drug_test.csv", "drug test prevalence=2%"),
    ("students.csv", "dropout"),
    ("students.csv", "dropout by=programme"),
    ("students.csv", "dropout min-recall=80%"),
    ("students.csv", "dropout min-recall=80% by=programme"),
]


def words(shell, *arguments):
    status, printed = shell(*arguments)
    assert status in (0, 4, 5), printed
    return len(printed.split())


def reply_to(text):
    return answer(parse(text, "en"), UseCases.load()).reply


def length(reply):
    frame = [Text(reply.title), Text(screen.what_to_type(reply))]
    return screen.length([*frame, *reply.parts], Words(reply.language))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("option", OPTIONS)
def test_four_counts_take_130_words(language, option):
    requests = [f"{counts} {option} lang={language} {use and f'use={use}'}" for counts, use in product(COUNTS, USES)]
    assert {text: found for text in requests if (found := length(reply_to(text))) > 130} == {}


@pytest.mark.parametrize(
    "text", ["4 2 1 3 dropout", "40 5 9 80 bird songs", "96 6 4 294 drug test prevalence=1% lang=id", "help"]
)
def test_words_are_counted_as_the_terminal_prints_them(shell, text):
    assert length(reply_to(text)) == words(shell, text) <= 130


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("name", "text"), FILE_REQUESTS)
def test_a_file_takes_190_words(shell, write, name, text, language):
    assert words(shell, write(table(FILES[name])), text, f"lang={language}") <= 190


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("name", "text"), EXAMPLE_REQUESTS)
def test_an_example_takes_190_words(shell, name, text, language):
    assert words(shell, EXAMPLES / name, text, f"lang={language}") <= 190


@pytest.mark.parametrize("language", LANGUAGES)
def test_help_fits_and_has_every_option_behind_more(shell, language):
    assert words(shell, "help", f"lang={language}") <= 130
    assert "rename=" in shell("help", f"lang={language}", "--all")[1]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("4 2 1 3 dropout", "Too few students to judge it yet"),
        ("930 60 70 1940 dropout", "It catches 93% of dropouts"),
        ("121 47 163 1169 dropout", "It misses 57% of dropouts"),
        ("96 5 4 95 dropout require=recall:90%", "Yes: it catches at least 90% of dropouts"),
        ("95 5 5 95 dropout require=recall:90%", "Cannot tell yet whether it catches at least 90% of dropouts"),
        ("96 6 4 294 require=accuracy:99%", "No: it gets 97.5% of cases right, and you need at least 99%"),
        ("96 1 4 999 drug test require=fpr:1%", "Yes: it wrongly flags at most 1% of clean people"),
        ("100 100 0 0 dropout require=recall:90%", "It meets your bar, but do not use it as it is"),
        ("96 6 4 294 drug test prevalence=1%", "2 in 3 flags would go to clean people"),
        ("400 60 100 440 spam prevalence=1%", "At a 1% rate, 6% of its flags are right"),
        ("45 0 5 50 spam prevalence=1%", "Too few messages to judge it yet"),
        ("45 0 5 50 spam prevalence=1% cost=1:10", "Cannot tell yet whether it pays off"),
        ("190 10 9810 989990 spam", "95% of its flags are right, but it catches only 2% of spam messages"),
        ("9000 2500 1000 7500 vs 8900 100 1100 9900 screening", "“A” wins on recall, but raises more false alarms"),
        ("7 3 3 7 vs 6 0 4 10 dropout", "Cannot tell yet which model is better"),
        ("old 400 50 100 450 vs new 480 50 20 450 dropout", "Use “new”: it is better on recall"),
        ("old 480 50 20 450 vs new 400 50 100 450 dropout baseline=old", "No: “new” is worse than “old”"),
    ],
)
def test_the_title_is_the_decision(text, title):
    assert reply_to(text).title == title


def test_with_a_base_rate_the_samples_precision_is_not_among_the_scores(said):
    brief, full = said("400 60 100 440 spam prevalence=1%"), said("400 60 100 440 spam prevalence=1%", "--all")
    assert "Precision 6.3%" in brief and "87.0" not in brief and "Your sample Flagged" in brief
    assert "Your sample is 50% positive, and there it has precision 87.0%" in full


def test_a_tuned_cut_headlines_its_held_out_result(ask, shell, said, write):
    request = write(table(FILES["labels and scores"])), "dropout min-recall=80%"
    cut = ask(*request)["models"][0]["threshold"]
    assert f"about {cut['held_out']['recall']['value']:.1%} of dropouts" in shell(*request)[1].splitlines()[0]
    assert f"not assured; cut {cut['safe']['threshold']} would assure it" in said(*request)
    assert "As it stands, the model misses the target" in said(*request)


def test_a_yes_that_needs_a_new_cut_names_it(shell, write):
    title = shell(write(table(SCORED)), "dropout min-recall=80% require=recall:60%")[1].splitlines()[0]
    assert re.fullmatch(r"Yes: it catches at least 60% of dropouts, at cut 0\.\d+", title)


def test_the_recommended_cut_changes_what_it_says_it_would(ask, said, write):
    path = write(table(SCORED))
    cut, tp, fp = re.search(r"Use cut ([\d.]+): here it catches (\d+) .*? with (\d+)", said(path, "dropout")).groups()
    counts = ask(path, "dropout", f"threshold={cut}")["models"][0]["counts"]
    assert (counts["tp"], counts["fp"]) == (int(tp), int(fp))


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_comparison_has_the_five_scores_and_a_matrix_at_a_phones_width(language):
    reply = reply_to(f"forest 400 50 100 450 vs logistic 480 50 20 450 dropout lang={language}")
    scores, matrix = (part for part in reply.parts if isinstance(part, Grid))
    assert list(scores.header[1:]) == ["logistic", "forest"] and len(scores.rows) == 5
    assert matrix.rows[0][1] == "480 TP"
    assert max(cell_len(line) for grid in (scores, matrix) for line in aligned(grid).split("\n")) <= PHONE_CHARACTERS


def test_a_warning_that_has_no_room_is_owned_up_to(said):
    request = "3 6 1 14 drug test"
    assert re.search(r"Confirm every positive.* \d warnings? not shown", said(request))
    assert "not shown" not in said(request, "--all") and "of flags would be right" in said(request, "--all")


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        (
            "900 100 100 1900 dropout",
            r"a needless check-in is no worse than \d misses, and a missed dropout is no worse than 1\d false alarms",
        ),
        ("900 300 100 8700 drug test prevalence=1%", r"a missed drug user is as bad as \d to \d+ false alarms"),
        ("1 0 0 1 fraud", "too few transactions to say when the model pays off"),
    ],
)
def test_break_even_is_behind_more_and_has_no_fractions(said, text, sentence):
    assert re.search(sentence, said(text, "--all")) and "pays off" not in said(text)


def test_rates_alone_ask_once_for_the_base_rate(said):
    reply = said("sensitivity=99% specificity=99%")
    assert "undefined" not in reply and reply.count("prevalence=") == 1


def test_only_a_use_that_was_named_is_called_unknown(said):
    assert "I do not know this use" in said("40 5 9 80 use=birdsong")
    assert "I do not know" not in said("40 5 9 80 for my boss")


@pytest.mark.parametrize(
    ("text", "step"),
    [
        (
            "400 60 100 440 dropout",
            "Use it only if you can accept, at worst, 24% of dropouts missed and 16% of flags wrong.",
        ),
        ("90 10 10 890 metric=specificity", "at worst, 2.0% of negative cases flagged and 17% of positive cases"),
        ("400 60 100 440 dropout lang=id", "Pakai hanya jika siap menerima hingga 24% mahasiswa putus studi terlewat"),
        ("200 60 300 440 dropout", "To catch more, set it to flag more"),
        ("400 60 100 440 dropout require=recall:90%", "To catch more, set it to flag more"),
        ("400 60 100 440 vs 450 100 50 400 dropout", "To choose, say how many false alarms one miss is worth"),
        ("[[80,10,10],[5,90,5],[20,20,60]]", "at worst, 28% of cases wrong and 50% of "),
    ],
)
def test_the_opening_says_what_to_do(text, step):
    assert step in reply_to(text).parts[0].text


@pytest.mark.parametrize(
    "text", ["4 2 1 3", "500 0 0 500", "30 70 70 30", "40 9 12 80", "sensitivity=90% specificity=90%"]
)
def test_figures_in_doubt_are_no_ground_for_using_it(said, text):
    assert "Use it only if" not in said(text, "dropout", "--all")


@pytest.mark.parametrize(
    ("matrix", "sentence"),
    [
        (
            "[[80,30,0],[0,95,0],[0,24,71]]",
            "right 64% of the time, with F1 78%. Use it only if you can accept, at worst, 23% of cases wrong and 36%",
        ),
        ("[[0,0,50,0],[0,0,50,0],[0,0,50,0],[0,0,10,40]]", "and never here on 2 of its 4 classes"),
        ("[[0,0,50,0],[0,0,50,0],[0,0,50,0],[0,0,10,40]]", "80% of its answers are"),
        ("[[420,290,290],[290,420,290],[290,290,420]]", "Most of its answers are wrong"),
        ("[[900,10,10],[20,20,10],[20,10,20]]", "It is right 92% of the time (macro F1 62%), and weakest"),
    ],
)
def test_many_classes_name_what_is_wrong(said, matrix, sentence):
    assert sentence in said(matrix, "--all")


def test_a_large_class_is_no_favourite_answer(said):
    assert "of its answers are" not in said("[[900,10,10],[20,20,10],[20,10,20]]", "--all")


def test_a_use_whose_flags_need_confirming_is_not_told_to_go_ahead(said):
    reply = said("400 60 100 440 cheating", "--all")
    assert "Use it if" not in reply and "Confirm every positive" in reply


def test_a_cut_that_misses_most_cases_is_no_ground_for_using_it(said):
    assert "Use it only if" not in said(EXAMPLES / "payments.csv", "fraud", "top=1%")


def test_the_surest_cases_are_not_offered_as_if_they_met_a_bar(said):
    assert "No cut is sure to meet your bar" in said(EXAMPLES / "tickets.csv", "require=accuracy:95%")
    assert "No cut is sure" not in said(EXAMPLES / "tickets.csv", "require=accuracy:85%")
