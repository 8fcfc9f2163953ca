"""The Socket Mode connection, with a watch that shortens its gaps.

Left alone, slack_sdk spins for six pings on a socket that Slack has hung up. And when Slack asks for a new socket,
it reads nothing from that one until a read on the old one times out, which takes as long as a command may wait.
The SDK documents no hook for either, so the watch reads its current session and that session's state. Its version is
pinned for that reason, and tests/slack/test_socket_mode.py checks each assumption.
"""

import logging
import selectors
import socket
import threading
from contextlib import suppress

from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_sdk import WebClient
from slack_sdk.errors import SlackClientNotConnectedError
from slack_sdk.socket_mode.builtin.connection import Connection

from bot.limits import MEGABYTE
from bot.slack.api import CALL_ERRORS
from bot.slack.runtime.logs import log

PING_SECONDS = 5  # also the pause between attempts to reconnect
WATCH_SECONDS = 0.2


class SocketConnection:
    def __init__(self, app: App, app_token: str) -> None:
        # The client recurses once a read, and pasted cells make large frames.
        handler = SocketModeHandler(app, app_token, ping_interval=PING_SECONDS, receive_buffer_size=MEGABYTE // 16)
        self._client = handler.client
        self._closed = threading.Event()

    @property
    def is_connected(self) -> bool:
        return self._client.is_connected()

    def connect(self) -> None:
        """Raises SlackClientNotConnectedError if the handshake fails, which the SDK only logs."""
        self._client.connect()
        if not self.is_connected:
            raise SlackClientNotConnectedError
        threading.Thread(target=self._watch, daemon=True).start()

    def close(self) -> None:
        """Returns at once: closing takes a few seconds, which the jobs that are still running can use."""
        self._closed.set()
        threading.Thread(target=self._client.close, daemon=True).start()

    def _watch(self) -> None:
        while not self._closed.wait(WATCH_SECONDS):
            session = self._client.current_session
            if not (session and (sock := session.sock)):
                continue
            with suppress(ValueError, *CALL_ERRORS):  # the client may close the socket first, and retries by itself
                if self._client.current_session_state.terminated:
                    sock.shutdown(socket.SHUT_RD)
                elif has_hung_up(sock):
                    log.warning("socket dropped")
                    session.close()
                    self._client.connect_to_new_endpoint()


def try_handshake(client: WebClient, app_token: str) -> None:
    """Raises as `connect` does. It hangs up at once, since an open socket takes requests from a running bot."""
    url = client.apps_connections_open(app_token=app_token)["url"]
    silent = logging.Logger("handshake", logging.CRITICAL)  # its errors quote the proxy's password
    connection = Connection(url, silent, proxy=client.proxy, ssl_context=client.ssl)
    connection.connect()
    if not connection.is_active():
        raise SlackClientNotConnectedError
    connection.close()


def has_hung_up(sock: socket.socket) -> bool:
    """A socket that is ready to read and holds nothing has reached its end."""
    with selectors.DefaultSelector() as selector:
        selector.register(sock, selectors.EVENT_READ)
        # The plain socket's method looks beneath TLS, which allows no peeking.
        return bool(selector.select(0)) and not socket.socket.recv(sock, 1, socket.MSG_PEEK)
