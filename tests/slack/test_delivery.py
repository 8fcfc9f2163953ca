"""Whatever Slack does, an accepted request gets one answer."""

import sys

import pytest
from slack_sdk import WebClient
from slack_sdk.webhook import WebhookClient, WebhookResponse

from bot.slack.api import ResponseRefused, error_code, respond
from tests.slack.samples import COUNTS, MATRIX, matrix, predictions
from tests.slack.stand_in import BotProcess, Person
from tests.slack.stand_in.bot_process import wait_until


def test_a_redelivered_event_is_answered_once(person):
    person.mention(COUNTS)
    person.patient = False
    person.send_event(person.event, retry=1)
    assert person.ack.status == 200
    person.patient = True
    person.direct("help")
    assert len(person.in_channel) == 1


def test_a_retry_whose_first_try_never_came_is_answered(person):
    person.send_event({**person.message(COUNTS), "type": "app_mention", "channel": person.channel}, retry=2)
    assert matrix(person.reply) == MATRIX


@pytest.mark.parametrize(("target", "fault"), [("chat.postMessage", "429"), ("respond", "500")])
def test_a_passing_failure_is_retried(person, slack, target, fault):
    slack.faults[target] = [fault]
    (person.command if target == "respond" else person.mention)(COUNTS)
    assert matrix(person.reply) == MATRIX
    assert person.reply.channel == person.channel


def test_a_time_out_is_retried_and_a_stalled_download_is_given_up(slack, mode):
    with BotProcess(slack, mode, CONFUSION_NETWORK_SECONDS=1, CONFUSION_WORKERS=1) as bot:
        person = Person(bot)
        slack.faults["chat.postMessage"] = ["timeout"]
        person.mention("spam", slack.add_file("mail.csv", predictions(), fault="stall"))
        assert person.outcome == "refusal:download_stalled"
        assert "stalled" in person.replies[-1].words
        assert not list(bot.scratch.glob("confusion-*"))


@pytest.mark.parametrize("route", ["mention", "direct"])
def test_a_post_that_slack_stored_and_never_confirmed_is_not_repeated(person, slack, route):
    slack.faults["chat.postMessage"] = ["unconfirmed"]
    getattr(person, route)(COUNTS)
    assert matrix(person.reply) == MATRIX


def test_an_earlier_answer_is_not_taken_for_the_post_that_failed(thread, slack):
    thread.say(COUNTS)
    slack.faults["chat.postMessage"] = ["500"]
    thread.say(COUNTS)
    assert [matrix(reply) for reply in thread.person.in_channel] == [MATRIX, MATRIX]


def test_a_post_is_repeated_if_its_thread_cannot_be_read(person, slack):
    slack.faults |= {"chat.postMessage": ["500"], "conversations.replies": ["missing_scope"]}
    person.mention(COUNTS)
    assert person.reply.channel == person.channel


def test_retries_end_and_the_answer_goes_to_a_direct_message(person, slack):
    slack.faults["chat.postMessage"] = ["500"] * 3
    person.mention(COUNTS)
    assert person.reply.channel == person.direct_channel


@pytest.mark.parametrize("target", ["chat.postMessage", "respond"])
def test_a_refused_table_is_sent_again_as_text_with_the_buttons(person, slack, target):
    slack.faults[target] = ["invalid_blocks"]
    (person.command if target == "respond" else person.mention)(COUNTS)
    assert "table" not in [block["type"] for block in person.reply.blocks]
    assert "305" in person.reply.words
    person.click(person.reply, "More")
    assert "MCC" in person.reply.words


def test_a_conversation_without_the_bot_is_named_as_the_reason_for_a_direct_message(bot):
    person = Person(bot, bot_is_member=False)
    person.mention(COUNTS)
    assert person.reply.channel == person.direct_channel
    assert "/invite" in person.reply.words


@pytest.mark.parametrize("target", ["chat.postMessage", "respond"])
def test_blocks_refused_twice_are_sent_again_as_plain_text(person, slack, target):
    slack.faults[target] = ["invalid_blocks"] * 2
    (person.command if target == "respond" else person.mention)(COUNTS)
    assert not person.reply.blocks
    assert person.reply.text.startswith("```")
    assert "305" in person.reply.text


def test_a_failed_response_url_is_noticed(person, slack):
    slack.faults["respond"] = ["expired_url"]
    person.command(COUNTS)
    assert matrix(person.reply) == MATRIX
    assert person.reply.channel == person.direct_channel
    assert "Share to channel" not in person.reply.controls


@pytest.mark.parametrize(
    ("status", "body", "code"),
    [
        (200, "ok", None),
        (200, '{"ok": true}', None),
        (200, '{\n\t"ok":\tfalse, "error": "used_url"}', "used_url"),
        (404, "expired_url\n", "expired_url"),
        (404, '{"ok":false,"error":"invalid_blocks","errors":["no text: used_url"]}', "invalid_blocks"),
        (500, "<html>A label of the user's</html>", "ResponseRefused"),
    ],
)
def test_a_response_urls_refusal_is_known_by_its_name(monkeypatch, slack, status, body, code):
    response = WebhookResponse(url=slack.url, status_code=status, body=body, headers={})
    monkeypatch.setattr(WebhookClient, "send_dict", lambda *_: response)
    try:
        respond(WebClient(base_url=slack.url), slack.url, {})
    except ResponseRefused as refusal:
        assert error_code(refusal) == code
    else:
        assert code is None


def test_an_answer_that_cannot_be_delivered_anywhere_is_logged(person, slack):
    slack.faults["chat.postMessage"] = ["is_archived", "messages_tab_disabled"]
    person.mention(COUNTS)
    assert person.outcome == "report delivered=no"


@pytest.mark.parametrize(
    ("target", "fault"), [("files.getUploadURLExternal", "file_uploads_disabled"), ("upload", "500")]
)
def test_a_refused_chart_leaves_the_text_standing(person, slack, target, fault):
    slack.faults[target] = [fault] * (3 if target == "upload" else 1)
    person.mention("spam", slack.add_file("mail.csv", predictions()))
    (text,) = person.in_channel
    assert matrix(text) == MATRIX
    assert "charts=sent" not in person.outcome


def test_a_bug_gets_an_apology_and_a_traceback_that_quotes_nothing(slack):
    broken = (
        "import bot.render.blocks.layout as l, bot.cli; l.toolbar = lambda r, *_, **__: int(r.title); bot.cli.main()"
    )
    with BotProcess(slack, "http", (sys.executable, "-c", broken, "serve"), CONFUSION_WORKERS=1) as bot:
        person = Person(bot)
        person.command(f"{COUNTS} dropout")
        assert "Sorry" in person.reply.words
        assert "ValueError" in "".join(bot.log)
        assert "dropout" not in "".join(bot.log)


@pytest.mark.parametrize("mode", ["socket"])
def test_the_socket_is_renewed_when_slack_asks(person, bot, slack):
    slack.drop_socket(bot.app_token, politely=True)
    wait_until(lambda: bot.app_token in slack.sockets)
    wait_until(lambda: bot.deliver("events_api", {"type": "event_callback", "event": {"type": "ping"}}).status)
    person.command(COUNTS)
    assert matrix(person.reply) == MATRIX


@pytest.mark.parametrize("mode", ["socket"])
def test_a_dropped_socket_shows_in_the_health_check_until_it_reconnects(person, bot, slack):
    slack.refuses_connections = True
    slack.drop_socket(bot.app_token, politely=False)
    wait_until(lambda: bot.health().status_code == 503, pause=0.1)
    assert bot.health().json()["status"] == "disconnected"
    slack.refuses_connections = False
    wait_until(lambda: bot.health().status_code == 200 and bot.app_token in slack.sockets, pause=0.1)
    person.command(COUNTS)
    assert matrix(person.reply) == MATRIX


@pytest.mark.parametrize("mode", ["socket"])
def test_a_large_frame_is_read(person):
    person.mention(COUNTS, attachments=[{"fallback": "x" * 1_500_000}])
    assert matrix(person.reply) == MATRIX


@pytest.mark.parametrize("mode", ["socket"])
def test_socket_mode_takes_no_requests_over_http(bot):
    assert bot.post('{"type":"url_verification","challenge":"abc"}').status_code == 404


@pytest.mark.parametrize("mode", ["http"])
def test_only_a_fresh_true_signature_gets_in(bot):
    body = '{"type":"url_verification","challenge":"abc"}'
    assert bot.post(body).json() == {"challenge": "abc"}
    assert bot.post(body, secret="wrong").status_code == 401
    assert bot.post(body, age=600).status_code == 401
    assert bot.post("{not json", secret="wrong").status_code == 401
