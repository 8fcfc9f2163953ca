"""Buttons and menus on a reply."""

import json
import threading

import pytest

from bot.render.blocks import Ticket
from tests.samples import scored_rows, table
from tests.slack.samples import COUNTS, MATRIX, matrix, predictions
from tests.slack.stand_in import Person
from tests.slack.stand_in.bot_process import wait_until
from tests.slack.stand_in.rules import visible_text

UNNAMED_COLUMNS = predictions("1", "0", header="first,second")  # the bot has to ask which is the truth
FIRST_COLUMN = "first: 0, 1"


def option_with(menu, value):
    return next(option["text"]["text"] for option in menu["options"] if value in option["value"])


def test_more_and_less_change_the_reply_in_place(person):
    person.command(f"{COUNTS} dropout")
    brief = person.reply.words
    person.click(person.reply, "More")
    assert "MCC" in person.reply.words
    assert "MCC" not in brief
    person.click(person.reply, "Less")
    assert person.reply.words == brief
    assert person.reply.only_for == person.id


def buttons(message):
    return [label for label, (_, control) in message.controls.items() if control["type"] == "button"]


def charts_posted(person):
    return [len(message.pictures) for message in person.in_channel + person.in_direct if message.pictures]


def test_four_buttons_stand_beside_more_and_the_rest_are_behind_it(person):
    person.command(f"{COUNTS} dropout")
    assert buttons(person.reply) == ["Is it good enough?", "Show the working", "More", "Change…", "Share to channel"]
    person.click(person.reply, "More")
    steps = ["Show the working", "Charts", "Report", "Is it good enough?"]
    assert buttons(person.reply) == [*steps, "Less", "Change…", "Share to channel"]


def test_the_bar_is_asked_for_in_the_users_nouns_and_can_be_changed(person):
    person.command(f"{COUNTS} dropout")
    person.click(person.reply, "Is it good enough?")
    assert "How many of 100 dropouts must it catch?" in visible_text(person.form)
    assert not any("initial_value" in field for field in person.fields.values())
    assert list(person.submit()) == list(person.submit(**{"bar:recall": "100"})) == ["bar:recall"]
    assert person.submit(**{"bar:recall": "60"}) == {}
    assert "Yes: it catches at least 60% of dropouts" in person.reply.words
    assert "Is it good enough?" not in buttons(person.reply)
    person.click(person.reply, "Change…")
    person.submit(require="recall:95%")
    assert "No: it catches 77.4% of dropouts" in person.reply.words


def test_the_working_opens_and_closes(person):
    person.command(f"{COUNTS} dropout")
    brief = person.reply.words
    person.click(person.reply, "Show the working")
    assert "Recall = TP / (TP + FN) = 41 / (41 + 12) = 77.4%" in person.reply.words
    person.click(person.reply, "Hide the working")
    assert person.reply.words == brief


def test_typed_counts_get_their_picture_once_on_request(person):
    person.mention(f"{COUNTS} dropout")
    answer = person.reply
    assert charts_posted(person) == []
    person.click(answer, "Charts")
    person.click(answer, "More")
    assert charts_posted(person) == [1]


def test_the_recommended_cut_is_a_click_that_posts_no_more_charts(person, slack):
    actual, chance = scored_rows(3000, share=0.15)
    person.mention("dropout", slack.add_file("students.csv", table({"actual": actual, "score": chance}).encode()))
    answer = person.in_channel[0]
    (label,) = (each for each in buttons(answer) if each.startswith("Use cut"))
    person.click(answer, label)
    assert f"Scores of {label.split()[-1]} or more are flagged" in person.in_channel[0].words
    assert charts_posted(person) == [2]


def test_the_use_case_menu_changes_the_advice(person):
    person.command(f"{COUNTS} dropout")
    label, menu = next((label, menu) for label, (_, menu) in person.reply.controls.items() if "options" in menu)
    person.click(person.reply, label, option_with(menu, '"spam"'))
    assert "Spam filter: go by precision" in person.reply.words
    assert matrix(person.reply) == MATRIX


def test_the_change_form_sets_cost_base_rate_and_language(person):
    person.command(f"{COUNTS} dropout cost=2")
    person.click(person.reply, "Change…")
    assert person.fields["cost"]["initial_value"] == "2"
    assert list(person.submit(cost="", prevalence="150%")) == ["prevalence"]
    indonesian = option_with(person.fields["menu:lang"], '"id"')
    assert person.submit(cost="", prevalence="1%", **{"menu:lang": indonesian}) == {}
    carried = person.reply.controls["Ubah…"][1]["value"]
    assert "prevalence=1%" in carried
    assert "cost" not in carried


def test_the_change_form_rereads_the_file_with_another_positive_class(person, slack):
    person.mention("spam", slack.add_file("mail.csv", predictions()))
    person.click(person.reply, "Change…")
    person.submit(**{"menu:positive": option_with(person.fields["menu:positive"], "ham")})
    assert matrix(person.reply) == [[305, 23], [12, 41]]
    assert [message.thread_ts for message in person.in_channel if message.pictures] == [person.event["ts"]] * 2


def test_a_question_is_answered_by_a_click_on_another_replica(person, replicas, slack):
    person.mention("", slack.add_file("run.csv", UNNAMED_COLUMNS))
    assert person.outcome.startswith("question")
    person.bot = next(replica for replica in replicas.values() if replica is not person.bot)
    person.click(person.reply, FIRST_COLUMN)
    assert matrix(person.reply) == MATRIX
    person.click(person.reply, "More")
    assert sum(bool(message.pictures) for message in person.in_channel) == 1, "More sends no second set of charts"


def test_a_shared_reply_says_who_shared_it_and_leads_nowhere(bot, slack):
    person = Person(bot, bot_is_member=False)
    file = slack.add_file("mail.csv", predictions())
    person.shortcut(person.message("", file))
    if "spam" in person.reply.controls:
        person.click(person.reply, "spam")
    person.click(person.reply, "Share to channel")
    private, public = person.in_channel
    assert public.only_for is None
    assert matrix(public) == MATRIX
    assert person.id in json.dumps(public.blocks)
    assert not public.controls
    assert file.id not in json.dumps(public.blocks)
    assert "Share to channel" not in private.controls


def test_a_double_click_shares_once(person):
    person.command(COUNTS)
    private = person.reply
    _, share = private.controls["Share to channel"]
    person.act(private, share)
    person.patient = False
    person.act(private, share)
    person.patient = True
    person.click(private, "More")
    assert [message.only_for for message in person.in_channel] == [person.id, None]


def test_a_double_click_posts_its_charts_once(person, bot, slack):
    person.mention("", slack.add_file("run.csv", UNNAMED_COLUMNS))
    question, finished, person.patient = person.reply, len(bot.outcomes), False
    _, button = question.controls[FIRST_COLUMN]
    person.act(question, button)
    person.act(question, button)
    bot.wait_for_outcomes(finished + 2)
    assert matrix(person.reply) == MATRIX
    assert sum(bool(message.pictures) for message in person.in_channel) == 1


def test_a_second_try_soon_after_a_failed_one_gets_its_charts(person, slack):
    file = slack.add_file("mail.csv", predictions(), fault="cut")
    person.mention("spam", file)
    refusal = person.reply
    person.click(refusal, "Try again")
    file.fault = None
    person.click(refusal, "Try again")
    assert person.outcome == "report charts=sent"


def test_a_refused_share_is_reported_and_stays_private(person, slack):
    person.command(COUNTS)
    slack.faults["respond"] = ["restricted_action"] * 3
    person.click(person.reply, "Share to channel")
    assert person.reply.only_for == person.id
    assert "did not let me share" in person.reply.words


def test_a_deleted_file_gets_a_plain_private_message_and_the_answer_stays(person, slack):
    file = slack.add_file("mail.csv", predictions())
    person.mention("spam", file)
    answer, file.deleted = person.reply, True
    person.click(answer, "More")
    assert matrix(answer) == MATRIX
    assert "deleted" in person.replies[1].words
    assert (person.replies[1].only_for, person.replies[1].thread_ts) == (person.id, answer.thread_ts)
    person.click(answer, "Change…")
    assert "deleted" in visible_text(person.form)


# These are in people's old messages. Add to them, and never change one.
POSTED_BY_VERSION_1 = [
    {"action_id": "show:0", "value": '{"v":1,"text":"41 23 12 305 use=dropout lang=en","more":true}'},
    {"action_id": "show:1", "value": '{"v":1,"text":"tp=41 fp=23 fn=12 tn=305 lang=en","changes":{"use":"spam"}}'},
    {"action_id": "show:0", "value": '{"v":1,"text":"41 23 12 305","changes":{"show":"working"},"asked_by":"U1"}'},
    {"action_id": "retry:0", "value": "zeJyrVipTsjLUUSpJrShRslIyMVQwMlYwNFIwNjBVyEnMS7dNzVOqBQC0SQnI"},
    {
        "action_id": "pick:0",
        "block_id": '0{"v":1,"text":"41 23 12 305 lang=id"}',
        "selected_option": {"value": '{"use":"drug_test"}'},
    },
]


@pytest.mark.parametrize("action", POSTED_BY_VERSION_1)
def test_controls_posted_by_version_1_still_work(person, action):
    person.command("help")
    person.act(person.reply, action)
    assert matrix(person.reply) == MATRIX


@pytest.mark.parametrize(
    ("action_id", "text", "outcome"),
    [
        ("share:0", "41 23 12 305 lang=en", "shared"),
        ("change:0", "41 23 12 305 lang=en", "shown"),
        ("bar:0", "41 23 12 305 lang=en", "shown"),
        ("example:3", "explain recall lang=id", "guide"),
        ("form:0", "lang=en", "form"),
        ("home:1", "lang=id", "shown"),
    ],
)
def test_the_other_buttons_of_version_1_still_work(person, action_id, text, outcome):
    person.command("help")
    person.act(person.reply, {"action_id": action_id, "value": '{"v":1,"text":"' + text + '"}'})
    assert person.outcome == outcome


@pytest.mark.parametrize("mode", ["http"])
def test_a_slow_change_that_is_refused_leaves_a_way_back(person, bot, slack):
    file = slack.add_file("mail.csv", predictions())
    person.mention("spam", file)
    finished, file.gate, person.patient = len(bot.outcomes), threading.Event(), False
    person.act(
        person.reply,
        {"action_id": "show:0", "value": Ticket(files=(file.id,), text="spam", changes={"threshold": "0.5"}).pack()},
    )
    wait_until(lambda: "Downloading" in person.reply.words)
    file.gate.set()
    bot.wait_for_outcomes(finished + 1)
    assert person.outcome.startswith("refusal")
    person.patient = True
    person.click(person.reply, "Try again")
    assert matrix(person.reply) == MATRIX


@pytest.mark.parametrize(("action_id", "value"), [("show:0", '{"v":2}'), ("show:0", "zzzz"), ("new:0", '{"v":1}')])
def test_a_control_that_cannot_be_read_says_so(person, action_id, value):
    person.command(COUNTS)
    person.act(person.reply, {"action_id": action_id, "value": value})
    assert matrix(person.replies[0]) == MATRIX
    assert "cannot read this button" in person.replies[1].words
