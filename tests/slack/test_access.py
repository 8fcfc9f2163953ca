"""A file is scored only for its uploader, or in a conversation where it is shared."""

import json

import pytest

from bot.render.blocks import Ticket
from tests.slack.samples import COUNTS, MATRIX, matrix, predictions
from tests.slack.stand_in import Person

REFUSED = "refusal:file_not_shared_here"


def naming(file):
    section = {"type": "rich_text_section", "elements": [{"type": "file", "file_id": file.id}]}
    return {"blocks": [{"type": "rich_text", "elements": [section]}]}


def as_stub(file):
    return {"files": [{"id": file.id, "file_access": "check_file_info"}]}


def as_forwarded(file):
    """The sender can write an attachment, so what it says about the file proves nothing."""
    return {"attachments": [{"is_share": True, "files": [file.info]}]}


def ticket_for(file, **fields):
    return Ticket(text="spam", files=(file.id,), **fields).pack()


@pytest.fixture
def private_file(bot, slack):
    """In another person's direct messages with the bot."""
    owner, file = Person(bot), slack.add_file("salaries.csv", predictions())
    file.upload(owner.id, owner.direct_channel)
    return file


def assert_nothing_leaked(person, file):
    assert person.outcome == REFUSED
    assert file.downloads == 0
    assert "salaries" not in str([person.replies, person.slack.forms.get(person.id)])


@pytest.mark.parametrize("refer", [naming, as_stub, as_forwarded])
@pytest.mark.parametrize("route", ["mention", "direct", "shortcut"])
def test_a_message_cannot_reach_another_persons_file(person, private_file, route, refer):
    if route == "shortcut":
        person.shortcut(person.message("") | refer(private_file))
    else:
        getattr(person, route)("spam", **refer(private_file))
    assert_nothing_leaked(person, private_file)


@pytest.mark.parametrize("action", ["show", "pick", "retry", "change", "share", "example", "form"])
def test_a_control_cannot_reach_another_persons_file(person, private_file, action):
    person.command(COUNTS)
    carried = {"value": ticket_for(private_file)}
    if action == "pick":
        carried = {"block_id": f"0{ticket_for(private_file)}", "selected_option": {"value": "{}"}}
    person.act(person.reply, {"action_id": f"{action}:0", **carried})
    assert_nothing_leaked(person, private_file)


def test_a_form_cannot_reach_another_persons_file(person, private_file):
    person.command("spam")
    person.submit(files=[private_file])
    assert_nothing_leaked(person, private_file)


def test_a_refusal_does_not_name_another_persons_link(person, private_file):
    private_file.described["mode"] = "external"
    person.mention("spam", **naming(private_file))
    assert_nothing_leaked(person, private_file)


def test_a_colleague_can_use_the_controls_for_as_long_as_the_file_is_shared(person, slack):
    file, colleague = slack.add_file("mail.csv", predictions()), person.colleague()
    person.mention("spam", file)
    colleague.click(person.reply, "More")
    assert "MCC" in person.reply.words
    file.shared_in.clear()
    colleague.click(person.reply, "Less")
    assert colleague.outcome == REFUSED


def test_an_uploader_can_name_their_file_anywhere_without_opening_it_to_others(person, slack):
    file = slack.add_file("mail.csv", predictions())
    file.upload(person.id, person.direct_channel)
    person.mention("spam", **naming(file))
    assert matrix(person.reply) == MATRIX
    person.colleague().click(person.reply, "More")
    assert person.outcome == REFUSED


def test_a_colleagues_file_can_be_changed_and_shared_where_it_was_posted(person, slack):
    person.shortcut(person.colleague().message("", slack.add_file("run.csv", predictions("1", "0"))))
    person.click(person.reply, "Change…")
    person.submit(cost="3")
    assert person.outcome.startswith("report")
    person.click(person.reply, "Share to channel")
    assert person.outcome == "shared"


def test_an_answer_that_fell_back_to_a_direct_message_keeps_its_controls_and_opens_nothing_else(
    person, replicas, slack
):
    colleague, other_file = person.colleague(), slack.add_file("salaries.csv", predictions())
    slack.faults["respond"] = ["expired_url"]
    person.shortcut(colleague.message("", slack.add_file("run.csv", predictions("1", "0"))))
    answer = person.reply
    assert answer.channel == person.direct_channel
    person.bot = next(replica for replica in replicas.values() if replica is not person.bot)
    person.click(answer, "More")
    assert "MCC" in answer.words

    _, less = answer.controls["Less"]
    other_file.upload(colleague.id, colleague.channel)
    person.act(answer, less | {"value": ticket_for(other_file, asked_in=json.loads(less["value"])["asked_in"])})
    assert_nothing_leaked(person, other_file)
    outsider = Person(person.bot)
    outsider.command(COUNTS)
    outsider.act(outsider.reply, less)
    assert outsider.outcome == REFUSED


def test_an_uploader_who_clicks_on_someone_elses_request_does_not_reveal_their_file(person, slack):
    owner, file = person.colleague(), slack.add_file("salaries.csv", predictions())
    file.upload(owner.id, owner.direct_channel)
    slack.faults["files.info"] = ["internal_error"]
    person.mention("spam", **naming(file))
    owner.click(person.reply, "Try again")
    assert_nothing_leaked(person, file)


def test_an_uploader_can_try_their_own_request_again(person, slack):
    file = slack.add_file("mail.csv", predictions())
    file.upload(person.id, person.direct_channel)
    slack.faults["files.info"] = ["internal_error"]
    person.mention("spam", **naming(file))
    person.click(person.reply, "Try again")
    assert matrix(person.reply) == MATRIX


@pytest.mark.parametrize("mode", ["http"])
@pytest.mark.parametrize("route", ["post", "mention"])
def test_an_uploader_who_follows_up_on_someone_elses_message_does_not_reveal_their_file(person, slack, route):
    owner, file = person.colleague(), slack.add_file("salaries.csv", predictions())
    file.upload(owner.id, owner.direct_channel)
    thread = {"thread_ts": person.post("a thread")["ts"]}
    getattr(person, route)("spam", **as_forwarded(file), **thread)
    slack.faults["files.info"] = ["internal_error"]
    owner.mention("spam", **thread)
    owner.click(owner.last_reply, "Try again")
    assert_nothing_leaked(owner, file)
    owner.mention("spam", **thread)
    assert_nothing_leaked(owner, file)


@pytest.mark.parametrize("mode", ["http"])
def test_only_its_uploader_can_follow_up_on_a_file_that_is_not_shared_in_the_conversation(person, slack):
    file = slack.add_file("mail.csv", predictions())
    file.upload(person.id, person.direct_channel)
    person.mention("spam", **naming(file))
    thread = {"thread_ts": person.event["ts"]}
    person.colleague().mention("cost=3", **thread)
    assert person.outcome == REFUSED
    person.mention("cost=3", **thread)
    assert matrix(person.last_reply) == MATRIX
