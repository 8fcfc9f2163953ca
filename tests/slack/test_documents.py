"""Listed rows and the report: what is uploaded, and who can see it."""

import csv
import io

import pytest

from bot.reading import Upload, Uploads
from bot.request.parser import parse
from bot.request.use_cases import UseCases
from bot.slack import scored
from bot.slack.failures import SlackFailure, in_one_paragraph
from tests.slack.samples import COUNTS, MATRIX, matrix, predictions
from tests.slack.stand_in.rules import nodes

ONE_MODE = pytest.mark.parametrize("mode", ["http"])
LIST = "spam list=mistakes"


@pytest.fixture
def file(slack):
    """The rows behind COUNTS, each with a sender whom only a list would show."""
    header, *rows = predictions().decode().splitlines()
    lines = [f"id,{header},sender", *(f"{i:03},{row},<!here> Ayu {i}" for i, row in enumerate(rows))]
    return slack.add_file("mail.csv", "\n".join(lines).encode())


def uploads(messages, suffix):
    return [(each.thread_ts, file.content) for each in messages for file in each.files if file.name.endswith(suffix)]


def shows_rows(messages):
    return "Ayu" in str(messages)


def test_rows_go_to_the_files_own_thread_and_nowhere_else(person, bot, file):
    person.mention("spam", file)
    thread = person.event["ts"]
    assert not shows_rows(person.in_channel)
    person.colleague().mention("list=mistakes", thread_ts=thread)
    reply, ((where, content),) = person.last_reply, uploads(person.in_channel, ".csv")
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert (where, len(rows), rows[0]["id"]) == (thread, 23 + 12, "041")
    assert "<!here> Ayu" in reply.words
    assert "<" not in reply.text
    assert not {"mrkdwn", "broadcast"} & {node.get("type") for node in nodes(reply.blocks)}
    assert not shows_rows(bot.log)
    assert len(uploads(person.in_channel, ".png")) == 1


@ONE_MODE
def test_a_list_is_uploaded_again_only_if_it_may_have_changed(person, file):
    person.direct(LIST, file)
    assert shows_rows(person.reply)
    person.click(person.reply, "More")
    person.direct("lang=id")
    assert len(uploads(person.in_direct, ".csv")) == 1
    person.direct("list=misses")
    assert len(uploads(person.in_direct, ".csv")) == 2


@ONE_MODE
@pytest.mark.parametrize("posted_in", ["direct_channel", "channel"])
def test_rows_of_a_file_from_elsewhere_go_to_the_askers_direct_messages(person, slack, file, posted_in):
    original = person.message("", file, channel=getattr(person, posted_in))
    slack.record(getattr(person, posted_in), original)
    person.mention(LIST, attachments=[{"is_share": True, "files": original["files"]}])
    person.click(person.reply, "More")
    person.click(person.reply, "Report")
    assert "direct messages" in person.reply.words
    assert not shows_rows(person.in_channel)
    assert len(uploads(person.in_direct, (".csv", ".html"))) == 2


@ONE_MODE
def test_a_private_answers_rows_go_to_a_direct_message_and_are_never_shared(person, file):
    person.command("spam")
    person.submit(files=[file], options="list=mistakes")
    assert "in your direct messages" in person.reply.words
    person.click(person.reply, "Share to channel")
    assert person.outcome == "shared"
    assert not shows_rows(person.in_channel)
    assert len(uploads(person.in_direct, ".csv")) == 1


@ONE_MODE
def test_rows_with_no_outcome_are_listed_and_can_be_followed_up(person, slack):
    rows = "".join(f"S{number},{number / 100}\n" for number in range(100))
    person.direct("dropout top=40", slack.add_file("students.csv", f"student_id,score\n{rows}".encode()))
    assert person.outcome == "listing file=sent"
    person.direct("top=10")
    assert [content.count(b"\n") for _, content in uploads(person.in_direct, ".csv")] == [41, 11]


@ONE_MODE
def test_a_list_that_slack_refuses_is_reported(person, slack, file):
    slack.faults["files.getUploadURLExternal"] = ["file_uploads_disabled"]
    person.mention(LIST, file)
    assert "file_uploads_disabled" in person.last_reply.words
    assert person.last_reply.thread_ts == person.event["ts"]


@ONE_MODE
@pytest.mark.parametrize(
    ("target", "faults"),
    [
        ("upload", ["500", "unconfirmed"]),
        ("files.getUploadURLExternal", ["unconfirmed"]),
        ("files.completeUploadExternal", ["unconfirmed"]),
        ("files.completeUploadExternal", ["500", "500", "unconfirmed"]),
    ],
)
def test_a_list_arrives_once_whichever_step_of_its_upload_fails(person, slack, file, target, faults):
    slack.faults[target] = list(faults)
    person.mention(LIST, file)
    assert [content.count(b"\n") for _, content in uploads(person.in_channel, ".csv")] == [1 + 23 + 12]
    assert "file=sent" in person.outcome
    assert shows_rows(person.reply)


def test_a_list_past_the_limit_is_refused_with_a_way_to_narrow_it(file, tmp_path, monkeypatch):
    monkeypatch.setattr(scored, "MAX_LIST_MB", 0.0001)
    (path := tmp_path / "mail.csv").write_bytes(file.content)
    files = Uploads([Upload(path.name, path)], tmp_path, max_bytes=10**6)
    with pytest.raises(SlackFailure) as raised:
        scored.score(parse(LIST, "en"), UseCases.load(), files, scored.Wanted(rows=True))
    assert "has 35 rows" in in_one_paragraph(raised.value, "en")


def test_the_report_is_uploaded_once_to_the_thread_without_rows(person, file):
    person.mention("spam", file)
    person.click(person.reply, "More")
    for _ in range(2):
        person.click(person.reply, "Report")
    ((where, page),) = uploads(person.in_channel, ".html")
    assert where == person.event["ts"]
    assert b"mail.csv" in page
    assert not shows_rows(page)
    assert len(uploads(person.in_channel, ".png")) == 1


@ONE_MODE
def test_a_private_answers_report_goes_to_a_direct_message(person):
    person.command(f"{COUNTS} dropout")
    person.click(person.reply, "More")
    person.click(person.reply, "Report")
    assert matrix(person.reply) == MATRIX
    assert len(uploads(person.in_direct, ".html")) == len(person.in_channel) == 1


@ONE_MODE
def test_a_report_that_slack_refused_can_be_asked_for_again_at_once(person, slack, file):
    person.mention("spam", file)
    answer = person.reply
    person.click(answer, "More")
    slack.faults["files.getUploadURLExternal"] = ["storage_limit_reached"]
    for _ in range(2):
        person.click(answer, "Report")
    assert len(uploads(person.in_channel, ".html")) == 1


@ONE_MODE
def test_two_people_who_ask_for_one_private_report_both_get_it(person, slack, file):
    original = person.post("", file)
    person.mention(LIST, attachments=[{"is_share": True, "files": original["files"]}])
    answer, colleague = person.reply, person.colleague()
    person.click(answer, "More")
    for each in (person, colleague):
        each.click(answer, "Report")
        assert len(uploads(each.in_direct, ".html")) == 1


@ONE_MODE
def test_charts_that_were_asked_for_and_refused_are_reported(person, slack):
    slack.faults["files.getUploadURLExternal"] = ["file_uploads_disabled"]
    person.mention(f"{COUNTS} show=charts")
    assert "file_uploads_disabled" in person.last_reply.words


@ONE_MODE
def test_a_share_that_slack_refused_can_be_tried_again_at_once(person, slack):
    person.command(COUNTS)
    private = person.reply
    _, button = private.controls["Share to channel"]
    slack.faults["respond"] = ["restricted_action"] * 3
    for expected in ("not_shared", "shared"):
        person.act(private, button)
        assert person.outcome == expected
