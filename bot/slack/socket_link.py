"""The Socket Mode connection, with a watch that shortens its gaps.

Left alone, slack_sdk spins for six pings on a socket that Slack has hung up. And when Slack asks for a new socket,
it reads nothing from that one until a read on the old one times out, which takes as long as a command may wait.
"""

import select
import socket
import threading
from contextlib import suppress

from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler

from bot.limits import MEGABYTE
from bot.slack.api import CALL_ERRORS
from bot.slack.logs import log

PING_SECONDS = 5  # also the pause between attempts to reconnect
WATCH_SECONDS = 0.2


class SocketLink:
    def __init__(self, app: App, app_token: str) -> None:
        # The client recurses once a read, and pasted cells make large frames.
        handler = SocketModeHandler(app, app_token, ping_interval=PING_SECONDS, receive_buffer_size=MEGABYTE // 16)
        self._client = handler.client
        self._closed = threading.Event()

    @property
    def is_connected(self) -> bool:
        return self._client.is_connected()

    def connect(self) -> None:
        self._client.connect()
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
                elif _has_hung_up(sock):
                    log.warning("socket dropped")
                    session.close()
                    self._client.connect_to_new_endpoint()


def _has_hung_up(sock: socket.socket) -> bool:
    poll = select.poll()
    poll.register(sock, getattr(select, "POLLRDHUP", select.POLLHUP))  # only Linux has the first
    return bool(poll.poll(0))
