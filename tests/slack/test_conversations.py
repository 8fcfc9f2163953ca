"""Conversations in plain sentences, with the two replicas taking turns."""

from itertools import cycle

import numpy as np
import pytest

from tests.samples import table
from tests.slack.samples import matrix
from tests.slack.stand_in import Thread

ONE_MODE = pytest.mark.parametrize("mode", ["http"])
STORY = "we tested 500 students and it flagged 60, 40 were right"
STORY_MATRIX = [[40, 10], [20, 430]]


def students(slack, name="students.csv", lift=1.5):
    random, rows = np.random.default_rng(1), 1200
    drops_out = random.random(rows) < 0.2
    columns = {
        "faculty": random.choice(["Law", "Arts"], rows),
        "date": [f"2026-{1 + row * 6 // rows:02}-{1 + row % 28:02}" for row in range(rows)],
        "actual": drops_out.astype(int),
        "score": (1 / (1 + np.exp(-random.normal(np.where(drops_out, lift, -1.5))))).round(4),
    }
    return slack.add_file(name, table(columns).encode())


@pytest.fixture
def say(thread, replicas):
    others = cycle(replicas.values())

    def say(text, *files):
        reply = thread.say(text, *files)
        thread.person.bot = next(others)
        return reply

    return say


def test_each_sentence_builds_on_the_last(say, slack):
    at_first = matrix(say("dropout", students(slack)))
    (caught, missed), _ = tuned = matrix(say("what about 90% recall?"))
    assert tuned != at_first
    assert caught / (caught + missed) == pytest.approx(0.9, abs=0.01)
    assert "Law" in say("by faculty").words
    say("thanks")
    say("what is recall?")
    in_indonesian = say("pakai bahasa Indonesia")
    assert "Selengkapnya" in in_indonesian.controls
    assert "Law" in in_indonesian.words
    assert "Law" not in say("tanpa pengelompokan").words


@ONE_MODE
def test_a_second_file_is_compared_only_if_that_is_asked_for(say, slack):
    say("dropout", students(slack))
    compared = say("compare with the first", students(slack, "better.csv", lift=3)).words
    assert "students.csv" in compared
    assert "better.csv" in compared
    assert "students.csv" not in say("dropout", students(slack, "third.csv")).words


@ONE_MODE
def test_two_uploads_that_nobody_asked_about_can_be_compared(person, slack):
    thread = Thread(person, person.colleague().post("old", students(slack)))
    person.colleague().post("new", students(slack, "better.csv", lift=3), **thread.where)
    compared = thread.say("compare these").words
    assert "students.csv" in compared
    assert "better.csv" in compared


def test_a_story_is_finished_by_typing_the_missing_fact(say):
    assert "really positive" in say(STORY).words
    say("thanks")
    assert matrix(say("50")) == STORY_MATRIX


@ONE_MODE
@pytest.mark.parametrize("language", ["en", "id"])
def test_a_private_story_is_finished_in_the_box_and_its_hint_is_understood(person, language):
    person.command(f"{STORY} lang={language}")
    person.type_in(person.reply, "50")
    assert matrix(person.reply) == STORY_MATRIX
    hint = person.reply.blocks[-1]["element"]["placeholder"]["text"]
    person.type_in(person.reply, hint.partition(": ")[2])
    assert "prevalence=1%" in person.reply.blocks[-1]["block_id"]


@ONE_MODE
def test_the_buttons_lead_to_a_trend_with_its_chart_and_to_the_rows(person, slack):
    person.mention("dropout", students(slack))
    person.click(person.reply, "More")
    person.click(person.reply, "Has it got worse?")
    assert "trend" in person.in_channel[-1].files[0].name
    person.click(person.reply, "Which rows?")
    assert [file.name for file in person.in_channel[-1].files] == ["mistakes.csv"]
