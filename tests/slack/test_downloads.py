"""A file is scored whole or not at all, and the token goes only where it may."""

import gzip
from contextlib import contextmanager

import psutil
import pytest

from tests.slack.samples import MATRIX, matrix, predictions
from tests.slack.stand_in import Person


@contextmanager
def no_room_for(processes):
    """A limit on the size of files makes a write fail as it does on a full disk."""
    before = processes[0].rlimit(psutil.RLIMIT_FSIZE)
    for process in processes:
        process.rlimit(psutil.RLIMIT_FSIZE, (100, before[1]))
    try:
        yield
    finally:
        for process in processes:
            process.rlimit(psutil.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(
    ("trouble", "code", "advice"),
    [
        ({"fault": "cut"}, "download_cut", "broke off"),
        ({"fault": "ends_early"}, "download_cut", "broke off"),
        ({"fault": "longer"}, "download_too_long", "larger than Slack said"),
        ({"fault": "redirect_elsewhere"}, "download_redirected", "SLACK_FILE_ORIGINS"),
        ({"fault": "redirect_loop"}, "download_redirected", "SLACK_FILE_ORIGINS"),
        ({"mode": "tombstone"}, "file_gone", "deleted"),
        ({"mode": "hidden_by_limit"}, "file_hidden", "limit"),
        ({"size": 21 * 2**20}, "file_too_large", "20 MB"),
    ],
)
def test_a_bad_download_is_never_scored(person, slack, trouble, code, advice):
    person.mention("spam", slack.add_file("mail.csv", predictions(), **trouble))
    assert person.outcome == f"refusal:{code}"
    assert advice in person.reply.words


def test_a_body_of_unstated_size_is_cut_off_at_the_limit(person, slack):
    person.mention("spam", slack.add_file("mail.csv", b"1,1\n" * 6_000_000, size=None))
    assert person.outcome == "refusal:file_too_large"


def test_the_sign_in_page_names_the_missing_scope(person, slack):
    slack.scopes.remove("files:read")
    person.mention("spam", slack.add_file("mail.csv", predictions()))
    assert person.outcome == "refusal:no_file_scope"
    assert "files:read" in person.reply.words


@pytest.mark.parametrize(("pages", "outcome"), [(2, "report charts=sent"), (99, "refusal:download_denied")])
def test_a_sign_in_page_is_retried_and_not_blamed_on_a_scope_that_is_there(person, slack, pages, outcome):
    file = slack.add_file("mail.csv", predictions())
    file.sign_in_pages = pages
    person.mention("spam", file)
    assert person.outcome == outcome


def test_a_file_that_the_bot_cannot_see_asks_for_an_invitation(bot, slack):
    person, file = Person(bot, conversation="G", bot_is_member=False), slack.add_file("run.csv", predictions("1", "0"))
    file.hidden = True
    person.shortcut(person.message("", file))
    assert "/invite" in person.reply.words
    file.hidden = False
    person.click(person.reply, "Try again")
    assert matrix(person.reply) == MATRIX


@pytest.mark.parametrize("mode", ["http"])
@pytest.mark.parametrize(("writer", "pack"), [("bot", bytes), ("worker", gzip.compress)])
def test_a_full_temporary_folder_is_named_and_can_be_tried_again(person, bot, slack, writer, pack):
    person.direct("spam", slack.add_file("warm.csv", predictions()))
    person = Person(bot)
    with no_room_for([psutil.Process(bot.process.pid)] if writer == "bot" else bot.workers()):
        person.mention("spam", slack.add_file("mail.csv", pack(predictions())))
    assert "temporary folder" in person.reply.words
    person.click(person.reply, "Try again")
    assert matrix(person.reply) == MATRIX


@pytest.mark.parametrize("mode", ["http"])
def test_a_temporary_folder_that_takes_no_new_folder_is_named(person, bot, slack):
    moved = bot.scratch.rename(f"{bot.scratch}-moved")
    try:
        person.mention("spam", slack.add_file("mail.csv", predictions()))
    finally:
        moved.rename(bot.scratch)
    assert "temporary folder" in person.reply.words
    assert "Try again" in person.reply.controls


@pytest.mark.parametrize(("mode_of_file", "advice"), [("external", "Export it"), ("hosted", "SLACK_FILE_ORIGINS")])
def test_a_file_kept_elsewhere_is_never_fetched(person, slack, mode_of_file, advice):
    file = slack.add_file("Sheet", b"", mode=mode_of_file, url_private_download=f"{slack.elsewhere}/sign-in")
    person.mention("spam", file)
    assert advice in person.reply.words
    assert slack.visits_elsewhere == 0


def test_a_redirect_within_slack_is_followed_after_a_server_error(person, slack):
    slack.faults["download"] = ["500"]
    person.mention("spam", slack.add_file("mail.csv", predictions(), fault="redirect"))
    assert matrix(person.reply) == MATRIX


def test_a_slack_connect_stub_is_looked_up(person, slack):
    file = slack.add_file("mail.csv", predictions())
    file.upload("UEXTERNAL1", person.channel)
    person.mention("spam", files=[{"id": file.id, "file_access": "check_file_info"}])
    assert matrix(person.reply) == MATRIX


def test_a_file_name_is_never_used_as_a_path(person, bot, slack):
    person.mention("spam", slack.add_file("../confusion-escaped.csv", predictions()))
    assert matrix(person.reply) == MATRIX
    assert not (bot.scratch / "confusion-escaped.csv").exists()


def test_try_again_needs_no_second_upload(person, slack):
    file = slack.add_file("mail.csv", predictions(), fault="cut")
    person.mention("spam", file)
    file.fault = None
    person.click(person.reply, "Try again")
    assert matrix(person.reply) == MATRIX
