"""A progress line always gives way to the answer, and never delays it."""

import threading

import pytest

from tests.slack.samples import MATRIX, matrix, predictions
from tests.slack.stand_in import Person
from tests.slack.stand_in.bot_process import wait_until

pytestmark = pytest.mark.parametrize("mode", ["http"])


def finish(bot, file):
    finished = len(bot.outcomes)
    file.gate.set()
    bot.wait_for_outcomes(finished + 1)


def slow_mention(person):
    file, person.patient = person.slack.add_file("mail.csv", predictions(), held=True), False
    person.mention("spam", file)
    return file


def slow_click(person):
    file = person.slack.add_file("mail.csv", predictions())
    person.mention("spam", file)
    file.gate, person.patient = threading.Event(), False
    person.click(person.reply, "More")
    return file


def hold_next_call(slack, target):
    release = threading.Event()
    slack.faults[target] = [release]
    wait_until(lambda: not slack.faults[target])
    return release


@pytest.mark.parametrize("route", ["form", "shortcut"])
def test_a_slow_private_request_leaves_only_its_answer(person, bot, slack, route):
    file = slack.add_file("run.csv", predictions("1", "0"), held=True)
    person.command("")
    finished, person.patient = len(bot.outcomes), False
    if route == "form":
        person.submit(files=[file])
    else:
        person.shortcut(person.message("", file))
    wait_until(lambda: file.downloads)
    later = Person(bot)
    slow_mention(later).gate.set()
    wait_until(lambda: later.replies)  # so the first request has been slow for long enough as well
    file.gate.set()
    bot.wait_for_outcomes(finished + 2)
    assert matrix(person.reply) == MATRIX


def test_a_hung_progress_post_does_not_delay_the_answer_and_is_deleted_when_it_lands(person, bot, slack):
    file = slow_mention(person)
    release, deleted = hold_next_call(slack, "chat.postMessage"), slack.calls["chat.delete"]
    finish(bot, file)
    assert matrix(person.reply) == MATRIX
    release.set()
    wait_until(lambda: slack.calls["chat.delete"] > deleted and len(person.replies) == 1)
    assert matrix(person.reply) == MATRIX


def test_a_progress_update_that_lands_on_the_answer_is_undone(person, bot, slack):
    ahead = slow_mention(Person(bot))
    wait_until(lambda: ahead.downloads)
    file = slow_mention(person)
    wait_until(lambda: person.replies)
    finish(bot, ahead)
    release = hold_next_call(slack, "chat.update")
    finish(bot, file)
    answer = person.reply.words
    release.set()
    wait_until(lambda: answer in person.reply.earlier and person.reply.words == answer)
    assert matrix(person.reply) == MATRIX


def test_a_clicks_progress_that_lands_on_the_answer_is_undone(person, bot, slack):
    file = slow_click(person)
    release = hold_next_call(slack, "respond")
    finish(bot, file)
    answer = person.reply.words
    assert "MCC" in answer
    release.set()
    wait_until(lambda: answer in person.reply.earlier and person.reply.words == answer)


def test_a_progress_line_that_slack_never_confirmed_still_becomes_the_answer(person, bot, slack):
    slack.faults["chat.postMessage"], looked = ["unconfirmed"], slack.calls["conversations.replies"]
    file = slow_mention(person)
    wait_until(lambda: slack.calls["conversations.replies"] > looked)
    finish(bot, file)
    wait_until(lambda: len(person.replies) == 1)
    assert matrix(person.reply) == MATRIX


def test_a_progress_line_that_cannot_be_rewritten_is_replaced(person, bot, slack):
    file = slow_mention(person)
    wait_until(lambda: person.replies)
    slack.faults["chat.update"] = ["cant_update_message"]
    finish(bot, file)
    assert matrix(person.reply) == MATRIX
    assert person.reply.thread_ts == person.event["ts"]


def test_a_clicks_progress_is_deleted_when_the_answer_goes_to_a_direct_message(person, bot, slack):
    file = slow_click(person)
    wait_until(lambda: "Downloading" in person.reply.words)
    slack.faults["respond"] = ["restricted_action"] * 3
    finish(bot, file)
    assert person.reply.channel == person.direct_channel


def test_a_failure_takes_the_place_of_the_progress_line(person, bot):
    file = slow_mention(person)
    wait_until(lambda: person.replies)
    file.fault = "ends_early"
    finish(bot, file)
    assert "broke off" in person.reply.words
