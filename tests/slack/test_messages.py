"""Mentions, direct messages, the shortcut and the Home tab."""

import pytest

from tests.slack.samples import COUNTS, MATRIX, matrix, predictions
from tests.slack.stand_in import Person
from tests.slack.stand_in.rules import nodes


def test_a_mention_is_answered_in_its_thread_with_the_charts_after(person, slack):
    person.mention("spam", slack.add_file("mail.csv", predictions()))
    text, charts = person.in_channel
    assert matrix(text) == MATRIX
    assert charts.pictures
    assert text.thread_ts == charts.thread_ts == person.event["ts"]
    assert "Share to channel" not in text.controls


def test_a_mention_inside_a_thread_stays_there(person):
    person.mention(COUNTS, thread_ts="1600000000.000001")
    assert person.reply.thread_ts == "1600000000.000001"


def test_a_mention_with_nothing_to_score_offers_the_other_ways_to_send_a_file(person):
    person.mention("spam")
    assert "No file came" in person.reply.words


def test_a_direct_upload_needs_no_text(person, slack):
    person.direct("", slack.add_file("mail.csv", predictions("1", "0")))
    assert matrix(person.reply) == MATRIX
    assert (person.reply.channel, person.reply.thread_ts) == (person.direct_channel, None)


def test_a_screenshot_beside_counts_is_not_read(person, slack):
    screenshot = slack.add_file("matrix.png", b"\x89PNG", mimetype="image/png")
    person.mention(COUNTS, screenshot)
    assert matrix(person.reply) == MATRIX
    assert screenshot.downloads == 0


def test_pasted_cells_are_scored(person):
    rows = [line.split(",") for line in ["actual,predicted", *["1,1"] * 4, *["0,1"] * 2, "1,0", *["0,0"] * 3]]
    table = {"type": "table", "rows": [[{"type": "raw_text", "text": cell} for cell in row] for row in rows]}
    person.mention("dropout", attachments=[{"fallback": "[no preview available]", "blocks": [table]}])
    assert matrix(person.reply) == [[4, 1], [2, 3]]
    person.click(person.reply, "More")
    assert "MCC" in person.reply.words


def test_a_code_block_too_long_for_buttons_is_still_answered(person):
    rows = "".join(f"{number * 7919 % 100003},{number % 2},{int(number % 3 == 0)}\n" for number in range(1500))
    person.direct(f"```id,actual,predicted\n{rows}```")
    assert matrix(person.reply) == [[250, 500], [250, 500]]
    assert "too long for buttons" in person.reply.words


def test_hostile_names_stay_text(person, slack):
    file = slack.add_file("<!here>.csv", predictions("<!channel>", "*<@U1>*"))
    person.mention('positive="<!channel>"', file)
    assert matrix(person.reply) == MATRIX
    assert "<!channel>" in person.reply.words
    assert "<" not in person.reply.text
    assert not {"mrkdwn", "broadcast", "user", "link"} & {node.get("type") for node in nodes(person.reply.blocks)}


def test_hundreds_of_classes_fit(person, slack):
    rows = "".join(f"species {row % 300},species {(row + (row % 7 == 0)) % 300}\n" for row in range(6000))
    person.direct("", slack.add_file("birds.csv", f"actual,predicted\n{rows}".encode()))
    assert person.outcome.startswith("report")
    person.click(person.reply, "More")
    assert "Less" in person.reply.controls


def test_editing_a_mention_answers_the_corrected_request(person):
    person.mention("4 2 1")
    person.mention(COUNTS, ts=person.event["ts"], edited={"user": person.id, "ts": "1700000001.000000"})
    _, corrected = person.replies
    assert matrix(corrected) == MATRIX


def test_editing_a_direct_message_answers_the_corrected_request(person):
    person.direct("4 2 1")
    before = person.event
    after = {**before, "text": COUNTS, "edited": {"user": person.id, "ts": "1700000001.000000"}}
    person.send_event({**before, "subtype": "message_changed", "message": after, "previous_message": before})
    assert matrix(person.replies[1]) == MATRIX


@pytest.mark.parametrize(
    "fields",
    [
        {"bot_id": "B0THER"},
        {"user": "USLACK"},
        {"user": "USLACKBOT"},
        {"subtype": "message_deleted"},
        {"subtype": "message_changed", "message": {"user": "U1", "ts": "1", "text": COUNTS}},
        {"channel_type": "channel"},
        {"type": "reaction_added"},
    ],
)
def test_what_no_person_asked_is_acknowledged_and_ignored(bot, fields):
    person = Person(bot, patient=False)
    person.direct("1 2 3 4", **fields)
    assert person.ack.status == 200
    person.patient = True
    person.direct(COUNTS)
    assert matrix(person.reply) == MATRIX


def test_a_forwarded_file_is_scored(person, slack):
    person.forward(person.message("my run", slack.add_file("mail.csv", predictions())), "spam")
    assert matrix(person.reply) == MATRIX


@pytest.mark.parametrize(
    "preview", [{"from_url": "https://a.example"}, {"original_url": "https://a.example"}, {"is_app_unfurl": True}]
)
def test_a_table_in_a_link_preview_is_not_pasted_data(person, preview):
    table = {"type": "table", "rows": [[{"type": "raw_text", "text": cell} for cell in "ab"]] * 3}
    person.mention(COUNTS, attachments=[{**preview, "blocks": [table]}])
    assert matrix(person.reply) == MATRIX


def test_a_shortcut_in_a_thread_is_answered_and_shared_there(person):
    person.shortcut(person.message(COUNTS) | {"thread_ts": "1600000000.000001"})
    person.click(person.reply, "Share to channel")
    assert [(reply.only_for, reply.thread_ts) for reply in person.replies] == [
        (person.id, "1600000000.000001"),
        (None, "1600000000.000001"),
    ]


def test_a_shortcut_on_the_head_of_a_thread_is_answered_in_the_channel(person):
    head = person.message(COUNTS)
    person.shortcut(head | {"thread_ts": head["ts"]})
    assert person.reply.thread_ts is None


def test_the_shortcut_scores_a_posted_file_privately(bot, slack):
    author = Person(bot)
    reader = author.colleague()
    reader.shortcut(author.message("here are 3 of my runs", slack.add_file("run.csv", predictions("1", "0"))))
    assert matrix(reader.reply) == MATRIX
    assert [message.only_for for message in reader.in_channel] == [reader.id]
    assert not author.in_direct


@pytest.mark.parametrize("language_button", [None, "Bahasa Indonesia"])
def test_every_example_on_the_home_tab_is_answered(person, language_button):
    person.open_home()
    if language_button:
        person.click(person.home, language_button)
        assert "English" in person.home.controls
    examples = [label for label, (_, button) in person.home.controls.items() if "example" in button["action_id"]]
    for label in examples:
        person.click(person.home, label)
        assert person.outcome in ("report", "guide")
    assert len(person.in_direct) == len(examples) > 0


def test_the_home_tab_shows_each_languages_way_in(person):
    person.open_home()
    assert "Saya juga bisa berbahasa Indonesia" in person.home.words
    person.click(person.home, "Evaluasi model")
    person.submit(tp=41, fp=23, fn=12, tn=305)
    assert "Selengkapnya" in person.reply.controls


def test_the_home_tab_opens_the_form_and_answers_in_a_direct_message(person):
    person.open_home()
    person.click(person.home, "Score a classifier")
    person.submit(tp=41, fp=23, fn=12, tn=305)
    assert matrix(person.reply) == MATRIX
    assert person.reply.channel == person.direct_channel
