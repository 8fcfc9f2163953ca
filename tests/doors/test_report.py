"""What the report holds, and how it is saved."""

import hashlib
import html
import json
import re
import shlex

import numpy as np
import pytest

import bot
from bot.render.report.drawing import Axis
from bot.reply.parts import Bullets, Grid, Text
from bot.version import VERSION
from bot.wording.numbers import Numbers
from tests.samples import ACTUAL, CHANCE, PREDICTED, named, scored_rows, table

COLUMNS = {"actual": ACTUAL, "predicted": PREDICTED, "prob": CHANCE}


@pytest.fixture
def report(shell, tmp_path):
    def save(*arguments):
        status, printed = shell(*arguments, "--report", tmp_path / "report.html")
        assert status in (0, 4, 5), printed
        return (tmp_path / "report.html").read_text(encoding="utf-8")

    return save


def words_of(page):
    visible = re.sub(r"<(script|style)\b.*?</\1>", "", page, flags=re.DOTALL)
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", visible)).split())


def positions(page):
    return json.loads(re.search(r'application/json">(.*?)</script>', page)[1])


def mixed_rows(rows=1200):
    """A model that fails on one platform, and worse from the third month."""
    random = np.random.default_rng(4)
    actual, chance = scored_rows(rows, apart=2.5)
    platform, month = random.choice(["ios", "web", "android"], rows), random.integers(1, 5, rows)
    is_weak = (platform == "android") | ((month > 2) & (random.random(rows) < 0.5))
    chance = np.where(is_weak, chance / 3, chance).round(4)
    return {"actual": actual, "prob": chance, "platform": platform, "date": [f"2026-0{each}-15" for each in month]}


def graded_rows(rows=300):
    random = np.random.default_rng(5)
    chances, names = random.dirichlet([1, 1, 1], rows).round(4), ["low", "medium", "high"]
    actual = [random.choice(names, p=row / row.sum()) for row in chances]
    return {"actual": actual, **{f"prob_{name}": column for name, column in zip(names, chances.T, strict=True)}}


@pytest.mark.parametrize("language", ["en", "id"])
@pytest.mark.parametrize(
    ("columns", "words"),
    [
        (mixed_rows, "churn by=platform require=recall:90%"),
        (mixed_rows, "churn by=month prevalence=5% cost=5"),
        (mixed_rows, "churn by=auto"),
        (mixed_rows, "churn model=platform"),
        (graded_rows, "order=low,medium,high"),
    ],
)
def test_it_says_all_that_the_reply_says_in_full(report, write, columns, words, language):
    path = write(table(columns()))
    reply = bot.ask(f"{words} lang={language}", path, everything=True)._answer.reply
    page = report(path, *words.split(), f"lang={language}")
    said = [reply.title]
    for part in reply.parts:
        said += [part.text] if isinstance(part, Text) else part.items if isinstance(part, Bullets) else []
        said += [" ".join(row) for row in part.rows] if isinstance(part, Grid) else []
    shown = words_of(page)
    assert [each for each in said if " ".join(each.split()) not in shown] == []
    assert f'<html lang="{language}">' in page
    assert "<figure" in page
    assert " = " in shown  # the working


@pytest.mark.parametrize(
    ("added", "words"),
    [
        ({}, ""),
        ({}, "min-recall=80%"),
        ({}, "prevalence=2%"),
        ({}, "positive=0"),
        ({"sample_weight": np.linspace(0.5, 3, 600).round(2)}, ""),
        ({"repeat": np.arange(600) // 300, "fold": np.arange(600) % 3}, ""),
        ({"prob": np.random.default_rng(6).normal(size=600) * 40}, "score=prob"),
    ],
)
def test_the_slider_gives_what_asking_for_that_cut_gives(tmp_path, added, words):
    actual, chance = scored_rows(600)
    columns = {"actual": actual, "prob_1": chance} if words == "positive=0" else {"actual": actual, "prob": chance}
    bot.ask(f"churn {words}", columns | added).save_report(tmp_path / "report.html")
    found = positions((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert len(found) > 200
    for cut, *texts in found[:: len(found) // 3]:
        reply = str(bot.ask(f"churn {words.replace('min-recall=80%', '')} threshold={cut} --all", columns | added))
        matrix, scores = (
            ".*".join(map(re.escape, texts[:4])),
            r"[^\n]*\n[^\d\n]+(?:F1 +)?".join(map(re.escape, texts[4:])),
        )
        assert re.search(f"{matrix}.*{scores}", reply, re.DOTALL), (cut, texts, reply)


@pytest.mark.parametrize(
    "words",
    [
        ["spam"],
        ["is our spam filter good enough? we need at least 60% recall, for my boss", "actual=actual"],
        ["spam", "require=recall>=50%", "region=far north", "lang=id"],
        ["spam", "actual=it's true", "where=age<40"],
    ],
)
def test_its_last_lines_reproduce_it(report, ask, write, tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    others = {"it's true": PREDICTED, "region": ["far north"] * 8 + ["south"] * 2, "age": range(33, 43)}
    path = write(table({**COLUMNS, **others}), "my run.csv")
    words = words if "actual=" in " ".join(words) else [*words, "actual=actual"]
    ending = report(path, *words).split('id="reproduce"')[1]
    name, *arguments = shlex.split(html.unescape(re.search("<code>(.*?)</code>", ending)[1]))
    assert (name, ask(*arguments)["models"]) == ("confusion", ask(path, *words)["models"])
    assert hashlib.sha256(path.read_bytes()).hexdigest() in ending
    assert f"confusion {VERSION}" in ending


def test_a_call_is_given_for_arrays_and_a_long_working_is_cut_short(tmp_path):
    bot.ask("metric=accuracy", actual=[*range(40)] * 5, predicted=[*range(40)] * 5).save_report(tmp_path / "a.html")
    shown = words_of((tmp_path / "a.html").read_text(encoding="utf-8"))
    assert "ask('metric=accuracy lang=en', …, actual=…, predicted=…)" in shown
    assert "show=working gives every line" in shown


def test_it_holds_only_the_rows_that_were_listed(report, write):
    rows = table({**COLUMNS, "name": [f"Person{i}" for i in range(10)]})
    assert "Person" not in report(write(rows), "spam") + report(rows, "spam")
    assert re.findall(r"Person\d", report(write(rows), "spam", "list=misses")) == ["Person8"]


def test_names_stay_text(report, write):
    name = "</script><i>{{x}}\x1b"
    columns = {"actual": named(ACTUAL, "ham", name), "<u>prob": CHANCE}
    page = report(write(table(columns), "<s>.csv"), f"positive={name}", "score=<u>prob")
    assert not re.search("<[ius]>|\x1b", page)
    assert page.count("</script>") == 2
    assert "</script><i>{{x}}" in words_of(page)


@pytest.mark.parametrize("words", ["4 2 1 3 dropout", "4 2 1 3 vs 5 3 0 2", "sensitivity=99% specificity=95%"])
def test_typed_numbers_have_a_report_without_a_slider(report, words):
    page = report(words)
    assert "Recall" in words_of(page)
    assert "<script" not in page


def test_its_size_does_not_grow_with_the_rows(tmp_path):
    sizes = []
    for rows in (2_000, 200_000):
        actual, chance = scored_rows(rows)
        bot.ask("spam", actual=actual, score=chance).save_report(tmp_path / "report.html")
        sizes.append((tmp_path / "report.html").stat().st_size)
    assert sizes[1] < 1.2 * sizes[0] < 200_000


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ((0, 1), ["0", "0.25", "0.5", "0.75", "1"]),
        ((-7.3, 4.1), ["-7.5", "-5", "-2.5", "0", "2.5"]),
        ((0.9991, 0.9997), ["0.9992", "0.9994", "0.9996"]),
        ((3, 3), ["2.9", "2.95", "3", "3.05", "3.1"]),
    ],
)
def test_ticks_are_round(values, labels):
    ticks = Axis.over(values, is_share=False).ticks(Numbers(".", ","))
    assert set(labels) <= {label for _, label in ticks}
    assert all(0 <= place <= 100 for place, _ in ticks)


def test_thousands_of_classes_leave_each_model_its_weakest(tmp_path, monkeypatch):
    monkeypatch.setattr("bot.render.report.document.CLASSES_LISTED", 40)
    actual = [f"kind{number % 50}" for number in range(500)]
    predicted = [label.replace("kind49", "kind48") for label in actual]
    bot.ask(actual=actual, predicted={"old": predicted, "new": predicted}).save_report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert page.count("20 weakest of 50") == page.count(">kind49</th><td>10<") == 2
