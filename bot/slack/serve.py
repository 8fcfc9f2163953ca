"""`confusion serve`: start the bot, keep it running, and stop it without losing a request."""

import os
import signal
import sys
import threading
from contextlib import ExitStack

from slack_bolt import App
from slack_bolt.adapter.wsgi import SlackRequestHandler
from slack_sdk import WebClient

from bot.slack.api import CALL_ERRORS, share_one_opener, web_client
from bot.slack.doctor import check_bot_token, refusal
from bot.slack.handlers import Handlers
from bot.slack.inbound.listeners import Listeners
from bot.slack.manifest import EVENTS_PATH
from bot.slack.runtime.job_threads import JobThreads
from bot.slack.runtime.logs import log, start_logging
from bot.slack.runtime.scratch import remove_abandoned_folders
from bot.slack.runtime.socket_mode import SocketConnection
from bot.slack.runtime.web import listen, site
from bot.slack.scorer import Scorer
from bot.slack.settings import Settings, SetupError, load_settings

CLEAN_UP_SECONDS = 60


def serve() -> int:
    start_logging()
    stop = threading.Event()
    for ending in (signal.SIGTERM, signal.SIGINT):
        signal.signal(ending, lambda *_: stop.set())
    try:
        _run(load_settings(), stop)
    except SetupError as error:
        print(error, file=sys.stderr)
        return 2
    log.info("stopped")
    return 0


def _run(settings: Settings, stop: threading.Event) -> None:
    # Workers need no secret. And Bolt drops the bot token for OAuth if it merely sees a client id and secret.
    for name in [name for name in os.environ if name.startswith("SLACK_")]:
        del os.environ[name]
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # a worker's idle BLAS threads would take a core from Polars
    client = web_client(settings)
    share_one_opener(client)
    _check_access(client)
    with ExitStack() as running:
        scorer, threads = Scorer(settings, client), JobThreads()
        running.callback(scorer.stop)
        running.callback(threads.drain, settings.confusion_drain_seconds)
        app = _bolt_app(settings, client)
        Listeners(client, Handlers(client, scorer), threads, settings.confusion_lang).register(app)
        socket = _connect(app, settings, running) if settings.socket_mode else None

        def health() -> dict[str, object]:
            connected = socket is None or socket.is_connected
            status = "stopping" if stop.is_set() else "ok" if connected else "disconnected"
            return {"status": status, "files_waiting": scorer.waiting}

        port = settings.listening_port
        if port is not None:
            port = listen(site(health, None if socket else SlackRequestHandler(app, EVENTS_PATH)), settings.host, port)
        log.info("ready mode=%s port=%s", "socket" if socket else "http", port)
        remove_abandoned_folders()
        while not stop.wait(CLEAN_UP_SECONDS):
            remove_abandoned_folders()
        threads.is_accepting = False
        log.info("stopping")


def _check_access(client: WebClient) -> None:
    """A refused token stops the start. A missing scope costs only the features that need it."""
    (works, about_token), *scopes = check_bot_token(client)
    if not works:
        raise SetupError(about_token)
    for granted, about_scope in scopes:
        if not granted:
            log.warning("%s", about_scope)


def _bolt_app(settings: Settings, client: WebClient) -> App:
    return App(
        name="bolt",
        client=client,
        signing_secret=settings.slack_signing_secret.get_secret_value(),
        request_verification_enabled=not settings.socket_mode,
        # Listeners only start a thread. Run in line, they skip Bolt's five threads and its 10 ms polling,
        # and a request that is turned away is not acknowledged.
        process_before_response=True,
    )


def _connect(app: App, settings: Settings, running: ExitStack) -> SocketConnection:
    socket = SocketConnection(app, settings.slack_app_token.get_secret_value())
    running.callback(socket.close)
    try:
        socket.connect()
    except CALL_ERRORS as error:
        raise SetupError(refusal("SLACK_APP_TOKEN", error)) from None
    return socket
