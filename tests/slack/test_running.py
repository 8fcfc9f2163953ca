"""Slow jobs, a full queue, dying workers, shutdown, and what is left behind."""

import json
import os
import signal
import sys
import time
from pathlib import Path

import pytest

from bot.render.blocks import Ticket
from tests.slack.samples import COUNTS, MATRIX, matrix, predictions
from tests.slack.stand_in import BotProcess, Person
from tests.slack.stand_in.bot_process import wait_until

# pebble keeps its `poll`, since it has another way on Windows.
WITHOUT_UNIX_CALLS = """
import os, select, types, pebble.pool.channel
pebble.pool.channel.select = types.SimpleNamespace(**vars(select))
del os.nice, os.setpriority, select.poll
"""


def start_held_upload(bot):
    person, file = Person(bot, patient=False), bot.slack.add_file("slow.csv", predictions(), held=True)
    person.mention("spam", file)
    wait_until(lambda: file.downloads)
    return person, file


def test_progress_becomes_the_answer_while_others_queue_or_are_told_the_queue_is_full(bot, slack):
    finished = len(bot.outcomes)
    slow, held = start_held_upload(bot)
    greedy, private = Person(bot, patient=False), Person(bot, patient=False)
    greedy.mention("spam", slack.add_file("first.csv", predictions()))
    private.shortcut(private.message("", slack.add_file("mine.csv", predictions("1", "0"))))
    wait_until(lambda: bot.health().json()["files_waiting"] == 2)
    greedy.mention("spam", slack.add_file("second.csv", predictions()))
    typist = Person(bot, patient=False)
    typist.command(COUNTS)
    wait_until(lambda: slow.replies and typist.replies and len(greedy.replies) == 2)
    assert "Downloading" in slow.reply.words
    assert any("Waiting" in reply.words for reply in greedy.replies)
    assert matrix(typist.reply) == MATRIX
    assert any("already waiting" in reply.words for reply in greedy.replies)

    held.gate.set()
    bot.wait_for_outcomes(finished + 5)
    assert matrix(slow.reply) == matrix(private.reply) == MATRIX
    assert private.reply.only_for == private.id


def test_a_long_text_is_acknowledged_at_once_and_parsed_only_by_a_worker(bot, slack):
    commander, mentioner, changer, typist = (Person(bot) for _ in range(4))
    long_text = f"{COUNTS}{' ' * 50_000}dropout"
    changer.command(COUNTS)
    changer.click(changer.reply, "Change…")
    state = json.loads(changer.form["private_metadata"]) | {"ticket": Ticket(text=long_text).pack()}
    changer.form["private_metadata"] = json.dumps(state)
    finished = len(bot.outcomes)
    _, held = start_held_upload(bot)
    commander.patient = mentioner.patient = changer.patient = False
    commander.command(long_text)
    mentioner.mention(long_text)
    assert changer.submit(cost="3") == {}
    assert commander.ack.status == mentioner.ack.status == changer.ack.status == 200
    wait_until(lambda: bot.health().json()["files_waiting"] == 3)
    typist.command(COUNTS)
    assert matrix(typist.reply) == MATRIX

    held.gate.set()
    bot.wait_for_outcomes(finished + 5)
    assert matrix(commander.reply) == matrix(mentioner.reply) == matrix(changer.reply) == MATRIX


def test_workers_that_were_killed_are_replaced(person, bot, slack):
    for worker in bot.workers():
        worker.kill()
    person.mention("spam", slack.add_file("mail.csv", predictions()))
    assert matrix(person.reply) == MATRIX
    assert person.outcome == "report charts=sent"


@pytest.mark.parametrize("mode", ["http"])
def test_a_worker_killed_in_a_job_costs_that_request_only(bot, slack):
    finished = len(bot.outcomes)
    person, file = start_held_upload(bot)
    # With a pipe in the download's place, the worker blocks on reading it until it is killed.
    saved = wait_until(lambda: next(bot.scratch.glob("confusion-*/upload-0"), None))
    saved.unlink()
    os.mkfifo(saved)
    file.gate.set()
    with saved.open("wb"):
        for worker in bot.workers():
            worker.kill()
        bot.wait_for_outcomes(finished + 1)
    assert person.outcome == "refusal:worker_died"
    assert not saved.parent.exists()
    person.patient = True
    person.click(person.reply, "Try again")
    assert matrix(person.reply) == MATRIX


def test_a_job_past_its_time_limit_is_stopped(slack):
    with BotProcess(slack, "http", CONFUSION_JOB_SECONDS=0.000001, CONFUSION_WORKERS=1) as bot:
        person = Person(bot)
        person.mention("spam", slack.add_file("mail.csv", predictions()))
        assert person.outcome == "refusal:too_slow"


def test_sigterm_finishes_accepted_work_and_takes_no_more(slack, mode):
    with BotProcess(slack, mode, CONFUSION_WORKERS=1) as bot:
        warming = Person(bot)
        warming.mention("spam", slack.add_file("mail.csv", predictions()))
        person, file = start_held_upload(bot)
        bot.signal_all(signal.SIGTERM)
        wait_until(lambda: "stopping" in "".join(bot.log))
        assert bot.health().status_code == 503
        if mode == "http":
            late = Person(bot, patient=False)
            late.command(COUNTS)
            assert "restarting" in late.ack.body["text"]
            late.mention(COUNTS)
            assert late.ack.status == 503, "so that Slack sends it again"
        file.gate.set()
        assert bot.exit_status() == 0
        assert matrix(person.reply) == MATRIX


def test_sigterm_tells_the_owner_of_unfinished_work_and_leaves_nothing(slack, mode):
    with BotProcess(slack, mode, CONFUSION_DRAIN_SECONDS=0, CONFUSION_WORKERS=1) as bot:
        person, _ = start_held_upload(bot)
        workers = bot.workers()
        bot.process.terminate()
        assert bot.exit_status() == 0
        assert "send it again" in person.reply.words
        assert "Try again" in person.reply.controls
        assert not list(bot.scratch.glob("confusion-*"))
        assert workers
        assert not any(worker.is_running() for worker in workers)


def test_the_bot_needs_no_call_that_only_unix_has(slack, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(WITHOUT_UNIX_CALLS)
    with BotProcess(slack, "socket", PYTHONPATH=tmp_path, CONFUSION_WORKERS=1) as bot:
        slack.drop_socket(bot.app_token, politely=False)
        wait_until(lambda: bot.app_token in slack.sockets and bot.health().status_code == 200, pause=0.1)
        person = Person(bot)
        person.mention("spam", slack.add_file("mail.csv", predictions()))
        assert person.outcome == "report charts=sent"
        assert "socket dropped" in "".join(bot.log)


def test_the_log_has_one_line_a_request_and_nothing_that_was_sent(person, bot, slack):
    logged = len(bot.log)
    person.command("tp=987654 confidential")
    person.mention("confidential", slack.add_file("confidential.csv", predictions("confidential", "other")))
    slack.faults["chat.postMessage"] = ["invalid_blocks"]
    person.mention("987654 1 2 3 confidential")
    log = "".join(bot.log[logged:])
    assert log.count("request kind=") == 3
    assert "confidential" not in log
    assert "987654" not in log


def test_the_procfile_starts_the_bot_and_it_clears_what_a_killed_one_left(slack):
    scripts = Path(sys.executable).parent
    honcho = (sys.executable, "-m", "honcho", "--env", os.devnull, "start")
    # Bolt would take these two as a reason to drop the bot token.
    stray = {"SLACK_CLIENT_ID": "1.2", "SLACK_CLIENT_SECRET": "unused"}
    bot = BotProcess(slack, "socket", honcho, PATH=f"{scripts}{os.pathsep}{os.environ['PATH']}", **stray)
    old, live = bot.scratch / "confusion-job-old", bot.scratch / "confusion-job-live"
    old.mkdir()
    live.mkdir()
    os.utime(old, (0, time.time() - 3600))
    with bot:
        person = Person(bot)
        person.command(COUNTS)
        assert matrix(person.reply) == MATRIX
        assert (old.exists(), live.exists()) == (False, True)
        bot.process.terminate()
        bot.exit_status()
        assert "INFO stopped" in "".join(bot.log)
