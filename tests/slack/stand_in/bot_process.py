"""The real bot as a subprocess, pointed at the stand-in, and Slack's way of delivering to it."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

import httpx
import psutil
from slack_sdk.signature import SignatureVerifier

from tests.slack.stand_in.server import ACK_SECONDS
from tests.slack.stand_in.workspace import BOT_TOKEN

ROOT = Path(__file__).parents[3]
SIGNING_SECRET = "stand-in-signing-secret"
SERVE = (sys.executable, "-m", "bot", "serve")
PATIENCE_SECONDS = 90


def wait_until(condition, what="the condition", pause=0.005):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}")
        time.sleep(pause)
    return found


def environment(slack, **settings):
    """No proxy and no real token is inherited, so nothing can leave this machine."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not re.match("SLACK_|CONFUSION_|.*_PROXY$|HOST$", name.upper())
    }
    loopback = {"SLACK_API_URL": f"{slack.url}/api/", "SLACK_FILE_ORIGINS": slack.url, "PORT": "0"}
    return inherited | loopback | {name: str(value) for name, value in settings.items()}


@dataclass
class Ack:
    status: int | None  # None when Socket Mode got no acknowledgement
    body: dict
    seconds: float


class BotProcess:
    def __init__(self, slack, mode, command=SERVE, **settings):
        self.slack = slack
        self.mode = mode
        self.app_token = slack.new_id("xapp-")
        self.log = []
        self.outcomes = []  # from the line that the bot logs as it finishes each request
        self._command = command
        self._folder = tempfile.TemporaryDirectory()
        self.scratch = Path(self._folder.name)
        door = {"SLACK_APP_TOKEN": self.app_token} if mode == "socket" else {"SLACK_SIGNING_SECRET": SIGNING_SECRET}
        self._environment = environment(slack, SLACK_BOT_TOKEN=BOT_TOKEN, TMPDIR=self.scratch, **door, **settings)
        self._http = httpx.Client(trust_env=False, timeout=ACK_SECONDS)
        self._logged = threading.Condition()

    def __enter__(self):
        self.process = subprocess.Popen(
            self._command,
            cwd=ROOT,
            env=self._environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )
        self._reader = threading.Thread(target=self._read_log, daemon=True)
        self._reader.start()
        try:
            self.url = f"http://127.0.0.1:{wait_until(self._port, 'the bot to start')}"
            wait_until(lambda: self.mode == "http" or self.app_token in self.slack.sockets, "the socket")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.signal_all(signal.SIGKILL)
        self.exit_status()
        self.process.stdout.close()
        self._http.close()
        self._folder.cleanup()

    def signal_all(self, number):
        """As a host does: to the bot and to its workers."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def exit_status(self):
        status = self.process.wait(PATIENCE_SECONDS)
        self._reader.join(PATIENCE_SECONDS)
        return status

    def workers(self):
        def is_worker(child):
            with suppress(psutil.Error):
                return "--multiprocessing-fork" in child.cmdline()

        return list(filter(is_worker, psutil.Process(self.process.pid).children()))

    def health(self):
        return self._http.get(f"{self.url}/health")

    def wait_for_outcomes(self, count):
        with self._logged:
            if not self._logged.wait_for(lambda: len(self.outcomes) >= count, PATIENCE_SECONDS):
                raise TimeoutError("The bot did not finish:\n" + "".join(self.log[-20:]))

    def deliver(self, kind, payload, retry=0):
        """`kind` is Socket Mode's name: slash_commands, events_api or interactive."""
        started = time.perf_counter()
        if self.mode == "socket":
            ack = self.slack.push(self.app_token, {"type": kind, "payload": payload, "retry_attempt": retry})
            return Ack(ack and 200, (ack or {}).get("payload", {}), time.perf_counter() - started)
        form = payload if kind == "slash_commands" else {"payload": json.dumps(payload)}
        response = self.post(json.dumps(payload) if kind == "events_api" else urlencode(form), retry=retry)
        body = response.json() if response.text.startswith("{") else {"text": response.text} if response.text else {}
        return Ack(response.status_code, body, time.perf_counter() - started)

    def post(self, body, *, secret=SIGNING_SECRET, age=0, retry=0):
        timestamp = str(int(time.time()) - age)
        headers = {
            "Content-Type": "application/json" if body.startswith("{") else "application/x-www-form-urlencoded",
            "X-Slack-Request-Timestamp": timestamp,
            "X-Slack-Signature": SignatureVerifier(secret).generate_signature(timestamp=timestamp, body=body),
            **({"X-Slack-Retry-Num": str(retry)} if retry else {}),
        }
        return self._http.post(f"{self.url}/slack/events", content=body, headers=headers)

    def _port(self):
        if ready := re.search(r"ready mode=\w+ port=(\d+)", "".join(self.log)):
            return ready[1]
        if not self._reader.is_alive():
            raise RuntimeError("The bot did not start:\n" + "".join(self.log))
        return None

    def _read_log(self):
        for line in self.process.stdout:
            with self._logged:
                self.log.append(line)
                self.outcomes += re.findall(r"request kind=\w+ outcome=(.*) ms=\d+", line)
                self._logged.notify_all()
