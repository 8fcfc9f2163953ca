"""The slash command and its form."""

import pytest

from tests.slack.samples import COUNTS, MATRIX, matrix, predictions
from tests.slack.stand_in import Person
from tests.slack.stand_in.rules import visible_text


@pytest.mark.parametrize("conversation", ["C", "G", "D"])
def test_counts_are_answered_privately_where_the_bot_is_not_a_member(bot, conversation):
    person = Person(bot, conversation=conversation, bot_is_member=False)
    person.command(f"{COUNTS} dropout")
    assert (person.reply.channel, person.reply.only_for) == (person.channel, person.id)
    assert matrix(person.reply) == MATRIX
    assert "go by recall" in person.reply.words
    assert len(person.in_channel + person.in_direct) == 1, "typed counts get no charts"


def test_text_as_a_phone_sends_it(person):
    person.command("*41*\u00a0<tel:2312305|23 12 305>")
    assert matrix(person.reply) == MATRIX


def test_bad_input_is_refused_with_its_cause(person):
    person.command("4 2 1")
    assert person.outcome.startswith("refusal")
    assert person.reply.only_for == person.id
    assert list(person.reply.controls) == ["Correct it"]


def test_an_indonesian_request_gets_indonesian_buttons(person):
    person.command(f"{COUNTS} tes narkoba")
    assert "Bagikan ke channel" in person.reply.controls


def test_help_is_a_message_and_not_the_form(person):
    person.command("help")
    assert person.outcome == "guide"
    assert "To send a file" in person.reply.words
    assert "Share to channel" not in person.reply.controls


def test_the_form_takes_counts(person):
    person.command("")
    assert not person.replies
    assert person.submit(tp=41, fp=23, fn=12, tn=305) == {}
    assert matrix(person.reply) == MATRIX
    assert person.reply.only_for == person.id


def test_the_form_takes_rates(person):
    person.command("drug test")
    assert list(person.submit(**{"rate:sensitivity": 99})) == ["rate:specificity"]
    rates = {"rate:sensitivity": 99, "rate:specificity": 98.5}
    assert list(person.submit(**rates, tp=4)) == list(rates)
    assert list(person.submit(**rates, **{"rate:prevalence": 140})) == ["rate:prevalence"]
    assert person.submit(**rates, **{"rate:prevalence": 2}) == {}
    assert matrix(person.reply) == [[198, 2], [147, 9653]]


def test_the_form_takes_a_file_and_its_charts_go_only_to_that_person(person, slack):
    person.command("spam")
    person.submit(files=[slack.add_file("mail.csv", predictions())])
    assert matrix(person.reply) == MATRIX
    assert [message.only_for for message in person.in_channel] == [person.id]
    (charts,) = person.in_direct
    assert charts.pictures[0].startswith(b"\x89PNG")


def test_the_form_preselects_a_typed_use_case_and_advises_on_the_one_picked(person):
    person.command("spam")
    menu, for_spam = person.fields["use"], visible_text(person.form["blocks"][1:])
    assert "spam" in menu["initial_option"]["value"]
    assert "precision" in for_spam.lower()
    dropout = next(option["text"]["text"] for option in menu["options"] if "dropout" in option["value"])
    person.pick_in_form("use", dropout)
    assert "student" in visible_text(person.form["blocks"][1:]).lower()
    person.submit(tp=41, fp=23, fn=12, tn=305)
    assert dropout in person.reply.words


def test_the_form_stays_open_and_points_at_what_is_wrong(person, slack):
    person.command("")
    assert list(person.submit()) == ["tp"]
    assert list(person.submit(tp=4, fp=0, tn=3)) == ["fn"]
    assert list(person.submit(fp=2, files=[slack.add_file("mail.csv", predictions())])) == ["fp"]
    assert list(person.submit(tp=4, fp=2, fn=1, tn=3, options="cost=0")) == ["options"]
    assert not person.replies


def test_the_advice_comes_as_a_message_when_the_form_cannot_open(person, slack):
    slack.faults["views.open"] = ["expired_trigger_id"]
    person.command("spam")
    assert "precision" in person.reply.words.lower()
