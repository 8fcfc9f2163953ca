"""Replies about weights, subjects, folds, gaps, training rows, tasks and printed reports."""

import json
import re

import numpy as np
import pytest
from msgspec import structs

from bot.reply.pictures import charts_for
from bot.reply.report_reply import report_reply
from bot.reply.report_words import ReportWords
from bot.request.request import Request
from bot.request.use_cases import Recognition, UseCases
from bot.wording.catalogue import LANGUAGES
from metrics import ClassSummary, Counts, Cut, Goal, Summary, evaluate
from metrics.goal import UnfitGoalError
from metrics.records import replace
from metrics.tally import REPEAT, Dimension, Tally
from tests.metrics.tallies import as_cells, noisy_labels, noisy_scores

USE_CASES = UseCases.load()
RANDOM = np.random.default_rng(5)
ROWS = np.arange(300)
ACTUAL = ROWS % 3 == 0
SCORES = {name: noisy_scores(ACTUAL, RANDOM) for name in "ab"}
WEIGHTS = RANDOM.lognormal(5, 1, 300)
PRINTED = Summary(
    classes=[
        ClassSummary(name="cat", rows=300, precision=0.81, recall=0.9, f1=0.85),
        ClassSummary(name="dog", rows=200, precision=0.82, recall=0.68, f1=0.74),
    ],
    accuracy=0.81,
)


def scored(names="a", **sampling):
    return Tally.from_rows(ACTUAL, scores={name: SCORES[name] for name in names}, positive=True, **sampling)


def words(report, language="en", everything=False):
    return ReportWords(
        report,
        Request(language, show="working" if everything else None),
        USE_CASES.by_key.get(report.goal.use_case),
        everything,
    )


def parts(report, language="en", everything=False):
    reply = report_reply(words(report, language, everything), {}, Recognition(), USE_CASES)
    return [reply.title, *(str(structs.astuple(part)) for part in reply.parts)]


def gappy():
    tally = scored("ab")
    return replace(tally, models=[tally.models[0], replace(tally.models[1], covers=ROWS < 70)])


@pytest.mark.parametrize(
    ("evidence", "goal", "pattern"),
    [
        (scored(weights=WEIGHTS), Goal(lead="recall"), r"Cells are shares of the total weight"),
        (scored(weights=WEIGHTS), Goal(), r"[\d.]+% caught \(TP\)"),
        (scored(weights=WEIGHTS), Goal(cut=Cut(top=20)), "20 cases, the most that fit in 20"),
        (
            scored(subjects=ROWS // 30),
            Goal(lead="recall"),
            "300 rows come from 10 subjects",
        ),
        (scored(folds=ROWS % 5), Goal(lead="recall"), r"Over 5 folds, recall averages [\d.]+% \(SD [\d.]+ points\)"),
        (scored(folds=ROWS), Goal(), "The 300 folds are too small"),
        (gappy(), Goal(), r"on the 70 rows that both judged.*'Rows'.*'300'"),
        (replace(scored(), two_class=False), Goal(), "both are scored.*ROC AUC"),
        (PRINTED, Goal(), "right 81% of the time.*There is no matrix.*as printed"),
        ({"a": PRINTED, "b": PRINTED}, Goal(), "printed figures do not show how much of that is chance"),
    ],
)
def test_says(evidence, goal, pattern):
    assert re.search(pattern, " ".join(parts(evaluate(evidence, goal))))


@pytest.mark.parametrize("goal", [Goal(use_case="dropout", lead="recall"), Goal(cost=(5, 1)), Goal(lead="f1")])
def test_a_sum_of_weights_is_never_called_cases(goal):
    reply = " ".join(parts(evaluate(scored(weights=WEIGHTS, groups=ROWS % 2), goal), everything=True))
    assert not re.search(r"\d,\d{3} (of|cases|students|caught|false|positive)", reply)


def test_a_warning_about_training_follows_the_verdict():
    memorised = Tally.from_rows(ACTUAL, scores={"a": ACTUAL}, positive=True)
    assert "better on its training rows" in parts(evaluate(replace(scored(), training=memorised)))[2]


def test_tasks_show_the_weakest_and_no_winner():
    report = evaluate({f"t{i}": Counts(tp=200 - i, fp=20, fn=i, tn=180) for i in range(30)}, rivals=False)
    brief, full = (" ".join(parts(report, everything=everything)) for everything in (False, True))
    assert re.findall(r"'(t\d+)'", brief) == [f"t{i}" for i in range(29, 19, -1)]
    assert "10 weakest of 30 tasks" in brief and "better" not in brief
    assert full.count("caught (TP)") == 30


def any_tally(random):
    rows = random.choice([1, 2, 5, 12, 40])

    def maybe(value):
        return value if random.random() < 0.5 else None

    def codes():
        return maybe(random.integers(random.integers(1, rows + 1), size=rows))

    kind = random.choice(["labels", "scores", "both scored", "classes"])
    actual = random.integers(4 if kind == "classes" else 2, size=rows)
    actual[0] = 1
    names = "abc"[: random.integers(1, 4)]
    given = {"weights": maybe(random.lognormal(0, random.choice([1, 10]), rows))}
    given |= {"groups": codes(), "subjects": codes(), "folds": codes(), "positive": None if kind == "classes" else 1}
    if kind in ("labels", "classes"):
        given["predicted"] = {name: noisy_labels(actual, random) for name in names}
    else:
        given["scores"] = {name: noisy_scores(actual, random).round(1) for name in names}
    tally = Tally.from_rows(actual, **given)
    models = [replace(each, covers=maybe(random.random(rows) < 0.7)) for each in tally.models]
    repeats = maybe({REPEAT: Dimension(np.arange(rows) % 2, ["x", "y"])}) or {}
    two_class = kind in ("labels", "scores")
    tally = replace(tally, models=models, two_class=two_class, dimensions={**tally.dimensions, **repeats})
    return as_cells(replace(tally, training=maybe(tally)))


GOALS = [Goal(), Goal(use_case="dropout", lead="recall"), Goal(lead="mcc"), Goal(lead="precision", prevalence=0.01)]
GOALS += [Goal(cost=(5, 1)), Goal(cut=Cut(min_recall=0.9)), Goal(cut=Cut(top=3)), Goal(lead="lr_plus")]
GOALS += [
    Goal(use_case="spam", lead="precision", require={"recall": 0.5, "lr_plus": 2}),
    Goal(require={"accuracy": 0.6}),
]
GOALS += [Goal(baseline="a"), Goal(prevalence=0.1, cut=Cut(min_precision=0.5), require={"fpr": 0.2})]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(4))
def test_any_tally_is_put_into_words(seed):
    random, answered = np.random.default_rng(seed), 0
    for _ in range(60):
        evidence = {name: any_tally(random) for name in "xy"[: random.choice([1, 1, 2])]}
        try:
            report = evaluate(evidence, random.choice(GOALS), rivals=random.random() < 0.8)
        except UnfitGoalError:
            continue
        answered += 1
        for language, everything in zip(LANGUAGES, random.permutation([True, False]), strict=False):
            said = parts(report, language, everything) + [
                c.alt for c in charts_for(words(report, language), every=True)
            ]
            assert not re.search(r"\b(None|nan|inf)\b|[{}]", " ".join(said))
        for model in json.loads(report.model_dump_json())["models"]:
            for found in model["metrics"].values():
                assert (found["value"] is None) != (found["reason"] is None)
                assert found["low"] is None or found["low"] <= found["value"] <= found["high"]
    assert answered > 12
