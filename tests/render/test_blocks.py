"""Any reply, however long or hostile, makes a message that Slack accepts and that stays text."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.render.blocks import Ticket, message, shared_message, status_message
from bot.render.blocks.ticket import unpack_changes
from bot.reply.parts import Ask, Bullets, Choice, Control, Grid, Measure, Measures, Reply, Text
from metrics.records import replace
from tests.slack.stand_in.rules import message_problems, nodes, visible_text
from tests.slack.stand_in.validator import blockkit_problems

TICKET = Ticket(text="spam lang=en", files=("F012345678",))

texts = st.sampled_from(["", " ", "<!channel>", "*a* `b` ```", "長い名前" * 60, "x" * 4000]) | st.text(max_size=20)
choices = st.lists(st.builds(Choice, texts, st.dictionaries(st.just("positive"), texts, min_size=1)), max_size=8)


@st.composite
def grids(draw):
    row = draw(st.lists(texts, min_size=1, max_size=3)) * draw(st.sampled_from([1, 12]))
    return Grid(row, [row] * draw(st.sampled_from([0, 2, 150])), draw(st.booleans()))


parts = st.one_of(
    st.builds(Text, texts, st.sampled_from(["plain", "heading", "note", "code"])),
    st.builds(Bullets, st.lists(texts, max_size=5)),
    st.builds(Measures, st.lists(st.builds(Measure, texts, texts, texts, texts, st.booleans()), max_size=5)),
    st.builds(Ask, texts, choices),
    grids(),
)
replies = st.builds(
    Reply,
    kind=st.sampled_from(["report", "guide", "question", "refusal"]),
    language=st.sampled_from(["en", "id"]),
    title=texts.filter(str.strip),
    parts=st.lists(parts, max_size=6),
    controls=st.lists(st.builds(Control, st.just("use"), texts, choices), max_size=1),
    has_more=st.booleans(),
)


def report(*parts):
    return Reply("report", "en", "Title", parts, has_more=True)


def ask_among(count):
    labels = [f"class {number}" for number in range(count)]
    return Ask("Which?", [Choice(label, {"positive": label}) for label in labels])


def incompressible(length):
    return random.Random(0).randbytes(length // 2).hex()


@settings(max_examples=60, deadline=None, derandomize=True)
@given(replies, st.sampled_from([10, 400, 2500, 9000]))
def test_every_reply_is_within_the_limits_and_inert(reply, request_length):
    sent = message(reply, Ticket(text=incompressible(request_length)), shareable=True, retry=True, box=True)
    assert message_problems(sent.text, sent.blocks) == []
    assert "mrkdwn" not in {node.get("type") for node in nodes(sent.blocks)}
    assert "<" not in sent.text + sent.plain()
    assert sent.plain().count("`") == 6
    assert len(sent.plain()) <= 4000
    assert message_problems(sent.text, sent.without_table()) == []


@pytest.mark.parametrize("character", "\x1b\x07\x9b\u202e\u2066\u200f\u061c")
def test_escape_and_direction_characters_reach_no_form_of_a_message(character):
    name = f"a{character}b"
    parts = [
        Text(name),
        Text(name, "code"),
        Bullets([name]),
        Grid([name], [[name]]),
        Ask(name, [Choice(name, {"by": name})]),
    ]
    reply = Reply("report", "en", name, parts)
    for sent in (message(reply, Ticket(text=incompressible(9000))), shared_message(reply, "U1"), status_message(name)):
        assert character not in sent.text + sent.plain() + visible_text([sent.blocks, sent.without_table()])


def test_the_outside_validator_refuses_what_slack_would():
    header = {"type": "header", "text": {"type": "plain_text", "text": "x" * 151}}
    assert blockkit_problems({"type": "message", "text": "x", "blocks": [header]})
    assert blockkit_problems({"type": "message", "text": "x", "blocks": [{"type": "divider", "colour": "red"}]})


def test_the_first_grid_is_the_table_and_later_ones_suit_a_phone():
    narrow = Grid(["", "n"], [["cat", "5"], ["horse", "120"]])
    wide = Grid(["Class", "Precision", "Recall", "Specificity", "F1"], [["cat", "80%", "70%", "90%", "75%"]])
    _, table, columns, _, sentences, *_ = message(report(narrow, narrow, wide), TICKET).blocks
    assert [cell["text"] for cell in table["rows"][0]] == [" ", "n"]
    assert visible_text(columns) == "         n\ncat      5\nhorse  120"
    assert "Precision 80% · Recall 70%" in visible_text(sentences)


def test_a_long_table_says_what_was_cut_and_keeps_what_follows():
    rows = [[f"class {number}", "80%", "70%"] for number in range(2000)]
    text = visible_text(message(report(Grid(["", "a", "b"], rows), Text("The end")), TICKET).blocks)
    assert "of 2,000 rows" in text
    assert "The end" in text


def test_each_answer_button_carries_the_request_and_its_choice():
    row = message(report(ask_among(2)), TICKET).blocks[2]
    carried = [Ticket.unpack(button["value"]) for button in row["elements"]]
    assert carried == [TICKET.changed({"positive": "class 0"}), TICKET.changed({"positive": "class 1"})]


def test_many_answers_become_a_menu():
    (menu,) = message(report(ask_among(30)), TICKET).blocks[2]["elements"]
    assert unpack_changes(menu["options"][29]["value"]) == {"positive": "class 29"}


@pytest.mark.parametrize(("answers", "request_length"), [(500, 10), (2, 9000)])
def test_answers_that_cannot_be_clicked_can_be_typed(answers, request_length):
    sent = message(report(ask_among(answers)), Ticket(text=incompressible(request_length)))
    assert 'positive="class ' in visible_text(sent.blocks)


def test_a_shared_reply_has_no_controls():
    reply = replace(report(Text("Body"), ask_among(2)), takes_costs=True)
    shared = shared_message(reply, "U012345678")
    assert message_problems(shared.text, shared.blocks) == []
    assert not any("action_id" in node for node in nodes(shared.blocks))
    assert "<@U012345678>" in shared.plain()


@given(st.text(), st.integers(1, 40), st.dictionaries(st.text(max_size=5), st.text(max_size=5), max_size=2))
@settings(deadline=None, derandomize=True)
def test_a_ticket_comes_back_as_it_went(text, repeats, changes):
    ticket = Ticket(text=text * repeats, files=("F1", "F2"), more=True, changes=changes)
    packed = ticket.pack(room=100_000)
    assert Ticket.unpack(packed) == ticket
    assert packed.isascii()
    assert not set("<>&") & set(packed)


def test_a_version_1_ticket_is_read_field_by_field():
    posted = '{"v":1,"text":"positive=\\u003e50K lang=en","files":["F012345678"],"more":true,"changes":{"cost":""}}'
    expected = Ticket(text="positive=>50K lang=en", files=("F012345678",), more=True, changes={"cost": ""})
    assert Ticket.unpack(posted) == expected
