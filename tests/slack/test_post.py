"""Posting a reply with the bot's token and no running server."""

import pytest

from bot.answer import answer
from bot.errors import InputError
from bot.reply.failures import failure_reply
from bot.reply.parts import Grid
from bot.request.parser import parse
from bot.request.use_cases import UseCases
from bot.slack.post import post
from metrics.records import replace
from tests.slack.samples import COUNTS, MATRIX, matrix
from tests.slack.stand_in.workspace import BOT_TOKEN


@pytest.fixture(scope="module")
def answered():
    return answer(parse(f"{COUNTS} dropout show=charts", "en"), UseCases.load())


@pytest.fixture
def channel(slack, set_environment):
    set_environment(SLACK_BOT_TOKEN=BOT_TOKEN)
    slack.channel_named["models"] = channel = slack.new_id("C")
    slack.joined.add(channel)
    return channel


def cause_of(*arguments):
    with pytest.raises(InputError) as raised:
        post(*arguments)
    assert all(failure_reply(raised.value, language).parts for language in ("en", "id"))
    return raised.value.code


def test_a_post_has_no_rows_or_controls_and_its_charts_go_in_its_thread(slack, channel, answered):
    rows = Grid(["student"], [["Ayu"]], holds_rows=True)
    post("#models", replace(answered.reply, parts=[*answered.reply.parts, rows]), answered.charts)
    text, charts = slack.messages[channel]
    assert matrix(text) == MATRIX
    assert not text.controls
    assert "Ayu" not in str(text)
    assert "The rows themselves are left out" in text.words
    assert charts.thread_ts == text.ts
    assert charts.pictures[0].startswith(b"\x89PNG")


def test_a_post_is_retried_and_reshaped_like_any_reply(slack, channel, answered):
    slack.faults["chat.postMessage"] = ["500", "invalid_blocks"]
    post(channel, answered.reply)
    (text,) = slack.messages[channel]
    assert "305" in text.words


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "post_no_token"),
        ({"SLACK_BOT_TOKEN": "xoxb-revoked"}, "post_bad_token"),
        ({"SLACK_BOT_TOKEN": BOT_TOKEN, "CONFUSION_NETWORK_SECONDS": "soon"}, "bad_setting"),
    ],
)
def test_a_bad_setting_is_named(channel, set_environment, answered, settings, cause):
    set_environment(**settings)
    assert cause_of(channel, answered.reply) == cause


def test_a_channel_that_takes_no_post_is_named(slack, channel, answered):
    assert cause_of("#modles", answered.reply) == "post_no_channel"
    assert cause_of(slack.new_id("C"), answered.reply) == "post_not_invited"
    slack.faults["chat.postMessage"] = ["is_archived", "restricted_action"]
    assert [cause_of(channel, answered.reply) for _ in range(2)] == ["post_archived", "post_failed"]


def test_refused_charts_are_an_error_although_the_reply_stands(slack, channel, answered):
    slack.scopes.remove("files:write")
    assert cause_of(channel, answered.reply, answered.charts) == "post_no_charts"
    assert len(slack.messages[channel]) == 1
