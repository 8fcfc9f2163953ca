"""What `socket_mode.py` takes from the SDK without its word. Run these before raising the SDK's pin."""

import socket
import tomllib
from importlib.metadata import version

import pytest
from packaging.requirements import Requirement
from slack_sdk import WebClient
from slack_sdk.socket_mode import SocketModeClient

from bot.slack.runtime.socket_mode import has_hung_up
from tests.slack.stand_in.bot_process import ROOT, wait_until

NO_PINGS = 600


@pytest.fixture
def client(slack, set_environment):
    """The SDK's client, with nothing watching it."""
    set_environment()
    token = slack.new_id("xapp-")
    client = SocketModeClient(token, web_client=WebClient(base_url=f"{slack.url}/api/"), ping_interval=NO_PINGS)
    greetings = []
    client.on_message_listeners.append(greetings.append)
    client.connect()
    wait_until(lambda: greetings and token in slack.sockets and client.current_session.last_ping_pong_time)
    yield client
    client.close()


def test_the_sdk_is_pinned_to_the_release_under_test():
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    (pin,) = (each.specifier for each in map(Requirement, dependencies) if each.name == "slack-sdk")
    major, minor, _ = map(int, version("slack-sdk").split("."))
    assert version("slack-sdk") in pin
    assert f"{major}.{minor + 1}.0" not in pin


def test_the_sdk_misses_a_hang_up_that_its_socket_shows(client, slack):
    sock = client.current_session.sock
    assert not has_hung_up(sock)
    slack.drop_socket(client.app_token, politely=False)
    wait_until(lambda: has_hung_up(sock))
    assert client.is_connected(), "the SDK now notices, so the watch need not"


def test_a_session_that_is_being_replaced_is_marked_and_ending_its_read_lets_the_new_one_start(client, slack):
    old, state = client.current_session, client.current_session_state
    # The read that follows the pong has no time limit, so nothing else can end it.
    old.sock.settimeout(None)
    old.ping(f"{old.session_id}:1")
    wait_until(lambda: old.last_ping_pong_time == 1)
    heard = []
    client.on_message_listeners.append(heard.append)
    assert not state.terminated
    slack.drop_socket(client.app_token, politely=True)
    wait_until(lambda: state.terminated)
    assert client.current_session is old, "the SDK now moves on by itself, so the watch need not"
    old.sock.shutdown(socket.SHUT_RD)
    wait_until(lambda: any("hello" in message for message in heard))
    assert client.current_session is not old
