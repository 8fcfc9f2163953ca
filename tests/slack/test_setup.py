"""The manifest, the settings and the doctor."""

import json
import logging
import os
import socket
import tempfile

import pytest

from bot.slack.doctor import doctor
from bot.slack.manifest import manifest
from bot.slack.runtime.logs import _Discreet
from bot.slack.settings import load_settings
from tests.slack.stand_in import BotProcess
from tests.slack.stand_in.workspace import ALL_SCOPES, BOT_TOKEN

GOOD = {"SLACK_BOT_TOKEN": BOT_TOKEN, "SLACK_APP_TOKEN": "xapp-secret"}


def test_the_socket_mode_manifest_has_no_address_and_the_fewest_scopes():
    app = json.loads(manifest(None))
    assert app["settings"]["socket_mode_enabled"]
    assert "url" not in manifest(None)
    assert set(app["oauth_config"]["scopes"]["bot"]) == set(ALL_SCOPES)


@pytest.mark.parametrize("url", ["https://bot.example", "https://bot.example/", "https://bot.example/slack/events"])
def test_the_http_manifest_sends_everything_to_one_address(url):
    assert not json.loads(manifest(url))["settings"]["socket_mode_enabled"]
    assert manifest(url).count('"https://bot.example/slack/events"') == 3


def test_by_default_the_token_goes_only_to_slack_and_no_port_is_opened(set_environment):
    set_environment(**GOOD, SLACK_FILE_ORIGINS="", PORT="")
    settings = load_settings()
    assert list(map(str, settings.slack_file_origins)) == [
        "https://files.slack.com/",
        "https://files-origin.slack.com/",
    ]
    assert settings.listening_port is None


def test_the_doctor_passes_a_good_setup(set_environment, capsys):
    set_environment(**GOOD)
    assert doctor() == 0
    assert "FIX" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({}, ["SLACK_BOT_TOKEN", "SLACK_APP_TOKEN", "SLACK_SIGNING_SECRET"]),
        (GOOD | {"SLACK_BOT_TOKEN": "xoxb-revoked-secret"}, ["SLACK_BOT_TOKEN", "invalid_auth"]),
        (GOOD | {"SLACK_APP_TOKEN": "wrong-secret"}, ["SLACK_APP_TOKEN", "connections:write"]),
        (GOOD | {"PORT": "eighty", "SLACK_FILE_ORIGINS": "files"}, ["PORT", "SLACK_FILE_ORIGINS"]),
        (GOOD | {"CONFUSION_LANG": "tlh"}, ["CONFUSION_LANG"]),
        (GOOD | {"CONFUSION_USE_CASES": "missing.toml"}, ["CONFUSION_USE_CASES"]),
    ],
)
def test_the_doctor_names_each_problem_and_no_secret(set_environment, capsys, settings, named):
    set_environment(**settings)
    assert doctor() == 2
    printed = capsys.readouterr().out
    problems = "\n".join(line for line in printed.splitlines() if line.startswith("FIX"))
    assert [name for name in named if name not in problems] == []
    assert "-secret" not in printed


def test_the_doctor_names_a_missing_scope(set_environment, slack, capsys):
    slack.scopes.remove("files:write")
    set_environment(**GOOD)
    assert doctor() == 2
    assert "files:write is missing" in capsys.readouterr().out


def test_the_doctor_says_how_to_turn_on_follow_ups_and_still_passes(set_environment, slack, capsys):
    slack.scopes.remove("channels:history")
    set_environment(**GOOD)
    assert doctor() == 0
    assert "off  Scope channels:history is missing, for follow-ups" in capsys.readouterr().out


def test_the_bot_says_why_it_will_not_start(slack):
    slack.refuses_connections = True
    bot = BotProcess(slack, "socket", CONFUSION_WORKERS=1)
    with pytest.raises(RuntimeError, match="Slack refused SLACK_APP_TOKEN"), bot:
        pass
    assert bot.process.returncode == 2


def test_a_refused_websocket_fails_the_doctor_and_stops_the_start(set_environment, slack, capsys):
    slack.refuses_handshakes = True
    set_environment(**GOOD)
    assert doctor() == 2
    assert "FIX  The WebSocket" in capsys.readouterr().out
    bot = BotProcess(slack, "socket", CONFUSION_WORKERS=1)
    with pytest.raises(RuntimeError, match="The WebSocket"), bot:
        pass
    assert bot.process.returncode == 2


def test_the_doctor_tries_the_file_host_the_port_and_the_temporary_folder(set_environment, monkeypatch, capsys):
    with socket.socket() as closed, socket.create_server(("127.0.0.1", 0)) as taken:
        closed.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{closed.getsockname()[1]}"
        set_environment(**GOOD, SLACK_FILE_ORIGINS=nowhere, PORT=taken.getsockname()[1])
        monkeypatch.setattr(tempfile, "tempdir", os.devnull)
        assert doctor() == 2
    files, folder, port = (line for line in capsys.readouterr().out.splitlines() if line.startswith("FIX"))
    assert nowhere in files
    assert "TMPDIR" in folder
    assert "PORT" in port


def test_a_library_cannot_log_what_it_was_sent():
    secret = "xoxb-secret"
    try:
        raise ValueError(secret)
    except ValueError as error:
        record = logging.LogRecord("slack_sdk", logging.ERROR, "client.py", 7, secret, (), (ValueError, error, None))
    logged = _Discreet().format(record)
    assert "slack_sdk" in logged
    assert "ValueError" in logged
    assert secret not in logged
