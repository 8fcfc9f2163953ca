"""Whole conversations: in a thread, in direct messages and in a private reply's box."""

import threading
from itertools import cycle

import pytest

from bot.render.blocks import Ticket
from tests.slack.samples import COUNTS, MATRIX, matrix, predictions
from tests.slack.stand_in import Person, Thread

FLIPPED = [[305, 23], [12, 41]]
ONE_MODE = pytest.mark.parametrize("mode", ["http"])


def mail(slack, name="mail.csv", **fields):
    """The rows behind COUNTS, with those that were flagged in the north."""
    header, *rows = predictions().decode().splitlines()
    lines = [f"{header},region", *(f"{row},{'north' if row.endswith('spam') else 'south'}" for row in rows)]
    return slack.add_file(name, "\n".join(lines).encode(), **fields)


def charts_posted(person):
    return sum(bool(message.pictures) for message in person.in_channel + person.in_direct)


def history_calls(slack):
    return slack.calls["conversations.replies"] + slack.calls["conversations.history"]


def test_a_thread_builds_on_its_last_request_whoever_asks_and_whichever_replica_answers(thread, replicas, slack):
    colleague, other = thread.person.colleague(), cycle(replicas.values())
    thread.say("spam", mail(slack))
    for text, expected in [("positive=ham", "Positive class: “ham”"), ("by=region", "north"), ("lang=id", "Dibaca")]:
        colleague.bot = next(other)
        reply = thread.say(text, by=colleague)
        assert expected.lower() in reply.words.lower()
    assert matrix(reply) == FLIPPED
    assert "north" in reply.words
    assert reply.thread_ts == thread.where["thread_ts"]


def test_the_next_direct_message_builds_on_the_last_and_new_data_starts_afresh(person, slack):
    person.direct(f"{COUNTS} dropout")
    person.direct("require=recall:60%")
    assert "Yes: it catches at least 60% of dropouts" in person.last_reply.words
    calls = history_calls(slack)
    person.direct("4 2 1 3")
    assert matrix(person.last_reply) == [[4, 1], [2, 3]]
    assert "60%" not in person.last_reply.text
    assert history_calls(slack) == calls, "a message with its own data reads nothing"


@ONE_MODE
def test_charts_are_posted_again_only_if_they_changed(thread, slack):
    thread.say("spam", mail(slack))
    thread.say("cost=3")
    assert charts_posted(thread.person) == 1
    thread.say("positive=ham")
    assert charts_posted(thread.person) == 2


@ONE_MODE
def test_a_follow_up_builds_on_what_a_click_changed(thread):
    answer = thread.say(f"{COUNTS} dropout")
    thread.person.click(answer, "Use case", "Spam filter")
    assert "at least 60% of spam" in thread.say("require=recall:60%").words


@ONE_MODE
@pytest.mark.parametrize("aside", ["help", "explain recall", "explain nonsense", "cost=0", "4 2 1"])
def test_help_and_unreadable_messages_do_not_end_the_conversation(thread, aside):
    thread.say(f"{COUNTS} dropout")
    thread.say(aside)
    assert "Yes: it catches at least 60% of dropouts" in thread.say("require=recall:60%").words


def test_a_mention_under_a_colleagues_upload_scores_it(person, slack):
    thread = Thread(person, person.colleague().post("3 runs from last night", mail(slack)))
    person.post("the slides", slack.add_file("talk.pdf", b"%PDF", mimetype="application/pdf"), **thread.where)
    assert "To send a file" in thread.say("help").words
    assert matrix(thread.say("spam")) == MATRIX


@ONE_MODE
def test_an_upload_by_another_app_is_scored_and_a_newer_one_takes_its_place(person, slack):
    thread = Thread(person, person.colleague().post("", mail(slack), bot_id="B0THER", subtype="bot_message"))
    assert "mail.csv" in thread.say("spam").words
    person.colleague().post("fixed", mail(slack, "fixed.csv"), **thread.where)
    assert "fixed.csv" in thread.say("spam").words


def test_a_question_is_answered_by_typing(thread, slack):
    thread.say("", slack.add_file("run.csv", predictions("1", "0", header="first,second")))
    assert thread.person.outcome.startswith("question")
    assert matrix(thread.say("actual=first")) == MATRIX
    assert charts_posted(thread.person) == 1


@ONE_MODE
@pytest.mark.parametrize(("mistake", "correction"), [("by=regoin", "by=region"), ("by=region cost=0", "cost=2")])
def test_a_refusal_is_corrected_without_a_second_upload(thread, slack, mistake, correction):
    thread.say(f"positive=ham {mistake}", mail(slack))
    assert thread.person.outcome.startswith("refusal")
    reply = thread.say(correction)
    assert matrix(reply) == FLIPPED
    assert "north" in reply.words
    assert "left out an earlier" not in reply.words


@ONE_MODE
def test_a_refused_follow_up_that_nobody_mends_is_left_out_and_the_reply_says_so(thread, slack):
    thread.say("positive=ham", mail(slack))
    thread.say("by=regoin")
    reply = thread.say("cost=3")
    assert matrix(reply) == FLIPPED
    assert "I left out an earlier message" in reply.words
    assert "I left out" not in thread.say("cost=4").words


@ONE_MODE
def test_a_new_file_that_was_refused_is_never_replaced_by_the_old_one(thread, slack):
    thread.say("spam", mail(slack))
    for refused in (slack.add_file("empty.csv", b"a,b\n"), mail(slack, size=10**9)):
        thread.say("spam", refused)
        thread.say("cost=3")
        assert thread.person.outcome.startswith("refusal")


@ONE_MODE
def test_a_table_too_long_for_buttons_is_still_what_a_follow_up_builds_on(person):
    rows = "".join(f"{number * 7919 % 100003},{number % 2},{int(number % 3 == 0)}\n" for number in range(1500))
    for text in (COUNTS, f"```id,actual,predicted\n{rows}```", "positive=0", "lang=id"):
        person.direct(text)
    assert matrix(person.last_reply) == [[500, 250], [500, 250]]


@ONE_MODE
def test_a_follow_up_sent_before_the_answer_came_builds_on_its_request(thread, bot, slack):
    file, finished, thread.person.patient = mail(slack, held=True), len(bot.outcomes), False
    thread.say("spam", file)
    thread.say("positive=ham")
    file.gate.set()
    bot.wait_for_outcomes(finished + 2)
    assert sorted(map(matrix, thread.person.replies)) == [MATRIX, FLIPPED]


@ONE_MODE
def test_an_edited_follow_up_builds_on_what_came_before_it(thread, slack):
    thread.say("spam", mail(slack))
    thread.say("positive=ham")
    edit = {"ts": thread.person.event["ts"], "edited": {"ts": "1700000001.000000"}}
    assert matrix(thread.say("cost=3", **edit)) == MATRIX


@ONE_MODE
def test_context_crosses_no_thread_or_conversation(person):
    Thread(person).say(COUNTS)
    person.command(COUNTS)
    person.direct(COUNTS, thread_ts="1600000000.000001", subtype="thread_broadcast")
    elsewhere = Thread(person, person.post("another matter"))
    for ask in (person.mention, elsewhere.say, person.direct):
        ask("cost=3")
        assert person.outcome == "refusal:no_numbers"


@ONE_MODE
@pytest.mark.parametrize("sender", [{}, {"bot_id": "B0THER"}])
def test_only_this_bots_own_messages_count_as_its_controls(thread, sender):
    thread.say(COUNTS)
    button = {"type": "button", "action_id": "change:0", "value": Ticket(text="1 2 3 4").pack()}
    blocks = [{"type": "actions", "elements": [button]}]
    thread.person.colleague().post("1 2 3 4", blocks=blocks, attachments=[{"blocks": blocks}], **thread.where, **sender)
    assert matrix(thread.say("cost=3")) == MATRIX


@ONE_MODE
def test_a_reply_of_an_earlier_release_can_be_followed_up(person, slack):
    button = {"type": "button", "text": {"type": "plain_text", "text": "More"}, "action_id": "show:0"}
    blocks = [{"type": "actions", "elements": [button | {"value": f'{{"v":1,"text":"{COUNTS} lang=en","more":true}}'}]}]
    slack._chat_postmessage(person.id, "An old answer", blocks)
    person.direct("cost=3")
    assert matrix(person.last_reply) == MATRIX


@ONE_MODE
def test_long_histories_are_paged_up_to_a_limit(thread, slack, monkeypatch):
    monkeypatch.setattr(slack, "page_size", 2)
    person = thread.person
    thread.say("1 2 3 4")
    for _ in range(7):
        person.post("chatter", **thread.where)
    thread.say(COUNTS)
    assert matrix(thread.say("cost=3")) == MATRIX
    for text in (COUNTS, "help", "help", "cost=3"):
        person.direct(text)
    assert matrix(person.last_reply) == MATRIX
    for _ in range(50):
        person.post("chatter", **thread.where)
    assert "too long" in thread.say("cost=4").words


@ONE_MODE
def test_a_rate_limit_is_waited_out_and_an_unread_thread_is_never_guessed_at(thread, slack):
    thread.say(COUNTS)
    slack.faults["conversations.replies"] = ["429"]
    assert matrix(thread.say("cost=3")) == MATRIX
    slack.faults["conversations.replies"] = ["fatal_error"] * 2
    assert "send it again" in thread.say("dropout").words
    thread.say("help")
    assert thread.person.outcome == "guide"


@ONE_MODE
def test_the_acknowledgement_does_not_wait_for_the_thread_to_be_read(thread, bot, slack):
    thread.say(COUNTS)
    finished, thread.person.patient, gate = len(bot.outcomes), False, threading.Event()
    slack.faults["conversations.replies"] = [gate]
    thread.say("cost=3")
    assert thread.person.ack.status == 200
    gate.set()
    bot.wait_for_outcomes(finished + 1)
    assert matrix(thread.person.replies[1]) == MATRIX


@ONE_MODE
@pytest.mark.parametrize(("conversation", "scope"), [("C", "channels:history"), ("G", "groups:history")])
def test_an_install_without_the_scopes_works_and_is_told_how_to_turn_follow_ups_on(bot, slack, conversation, scope):
    slack.scopes.remove(scope)
    thread = Thread(Person(bot, conversation=conversation))
    thread.say("1 2 3 4")
    assert matrix(thread.say(COUNTS)) == MATRIX
    assert scope in thread.say("cost=3").words
    assert scope not in thread.say("help").words
    slack.scopes.add(scope)
    assert matrix(thread.say("cost=3")) == MATRIX


def test_a_private_reply_is_followed_up_in_its_box(person, replicas, slack):
    person.command("spam")
    person.submit(files=[mail(slack)])
    answer = person.reply
    person.bot = next(replica for replica in replicas.values() if replica is not person.bot)
    person.type_in(answer, "positive=ham")
    for aside in ("explain recall", "by=regoin"):
        person.type_in(answer, aside)
        assert person.last_reply is not answer
    person.type_in(answer, "by=region")
    assert matrix(answer) == FLIPPED
    assert "north" in answer.words
    assert {message.only_for for message in person.in_channel} == {person.id}


@ONE_MODE
def test_a_box_that_cannot_carry_its_request_or_that_slack_refuses_opens_as_a_form(person, slack):
    rows = "".join(f"{number * 7919 % 100003},{number % 2},{int(number % 3 == 0)}\n" for number in range(90))
    for text, faults in ((f"```id,actual,predicted\n{rows}```", []), (COUNTS, ["invalid_blocks"])):
        slack.faults["respond"] = faults
        person.command(text)
        answer = person.last_reply
        assert sum(control["type"] == "button" for _, control in answer.controls.values()) <= 5
        person.click(answer, "Reply in words…")
        person.submit(follow_up="lang=id")
        assert "Selengkapnya" in answer.controls


@ONE_MODE
@pytest.mark.parametrize("words", ["compare it with the previous one", "bandingin sama yg sebelumnya"])
def test_a_file_that_was_scored_alone_can_be_compared_with_the_one_before(thread, slack, words):
    thread.say("spam", mail(slack, "old.csv"))
    assert "old.csv" not in thread.say("spam", mail(slack, "new.csv")).words
    assert "old.csv" not in thread.say("by colour").words
    reply = thread.say(words).words
    assert "old.csv" in reply
    assert "new.csv" in reply
    assert words not in reply


@ONE_MODE
def test_a_comparison_takes_no_file_from_another_thread(person, slack):
    Thread(person).say("spam", mail(slack, "old.csv"))
    thread = Thread(person)
    thread.say("spam", mail(slack, "new.csv"))
    reply = thread.say("compare it with the previous one").words
    assert "old.csv" not in reply
    assert "no earlier file" in reply
