"""`confusion doctor`: try everything that `confusion serve` needs, and say how to mend each."""

import socket
from collections.abc import Iterator

import httpx
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError, SlackClientNotConnectedError

from bot.answer import warm_up
from bot.slack.api import CALL_ERRORS, error_code, http_client, web_client
from bot.slack.failures import SlackFailure
from bot.slack.manifest import EVENTS_PATH, HISTORY_SCOPES, SCOPES
from bot.slack.runtime.scratch import job_folder
from bot.slack.runtime.socket_mode import try_handshake
from bot.slack.runtime.worker_tasks import WorkerBug
from bot.slack.runtime.workers import START_SECONDS, Worker
from bot.slack.settings import Settings, SetupError, load_settings

Check = tuple[bool | None, str]  # None for a feature that is off, which the bot can do without
_MARKS = {True: "ok ", False: "FIX", None: "off"}


def doctor() -> int:
    healthy = True
    for passed, text in _checks():
        print(f"{_MARKS[passed]}  {text}")
        healthy &= passed is not False
    return 0 if healthy else 2


def check_bot_token(client: WebClient) -> Iterator[Check]:
    """The token first, then its scopes."""
    try:
        identity = client.auth_test()
    except CALL_ERRORS as error:
        yield False, refusal("SLACK_BOT_TOKEN", error)
        return
    if not identity.get("bot_id"):
        yield False, f"SLACK_BOT_TOKEN is not a bot's token. {_MENDS['SLACK_BOT_TOKEN']}"
        return
    yield True, f"SLACK_BOT_TOKEN belongs to @{identity.get('user')} in {identity.get('team')}."
    listed = {name.lower(): value for name, value in identity.headers.items()}.get("x-oauth-scopes")
    if listed is None:
        return
    granted = {scope.strip() for scope in listed.split(",")}
    for scope, purpose in (SCOPES | HISTORY_SCOPES).items():
        if scope in granted:
            yield True, f"Scope {scope}, for {purpose}."
        else:
            mend = f"Scope {scope} is missing, for {purpose}. Add it under OAuth & Permissions, then reinstall."
            yield None if scope in HISTORY_SCOPES else False, mend


def refusal(setting: str, error: Exception) -> str:
    if isinstance(error, SlackClientNotConnectedError):
        return (
            "The WebSocket to Slack could not be opened. Let it through the firewall and HTTPS_PROXY, or use HTTP mode."
        )
    if isinstance(error, SlackApiError) and error.response.status_code == 200:
        return f"Slack refused {setting} ({error_code(error)}). {_MENDS[setting]}"
    return f"Slack cannot be reached ({error_code(error)}). Check the network, HTTPS_PROXY and SLACK_API_URL."


_MENDS = {
    "SLACK_BOT_TOKEN": "Install the app, then copy the xoxb- token from OAuth & Permissions.",
    "SLACK_APP_TOKEN": "Make an xapp- token with connections:write under Basic Information, App-Level Tokens.",
}


def _checks() -> Iterator[Check]:
    try:
        settings = load_settings()
    except SetupError as error:
        yield from ((False, problem) for problem in str(error).splitlines())
        return
    yield True, f"Settings are valid, for {'Socket Mode' if settings.socket_mode else 'HTTP'}."
    client = web_client(settings)
    yield from check_bot_token(client)
    yield _check_connection(settings, client)
    yield _check_file_host(settings, client)
    yield _check_temporary_folder()
    yield _check_worker()
    if settings.listening_port is not None:
        yield _check_port(settings.host, settings.listening_port)


def _check_connection(settings: Settings, client: WebClient) -> Check:
    if not settings.socket_mode:
        address = f"http://{settings.host}:{settings.listening_port}{EVENTS_PATH}"
        return True, f"Slack's requests must reach {address}. Only one of them can prove SLACK_SIGNING_SECRET right."
    try:
        try_handshake(client, settings.slack_app_token.get_secret_value())
    except CALL_ERRORS as error:
        return False, refusal("SLACK_APP_TOKEN", error)
    return True, "SLACK_APP_TOKEN opens a WebSocket."


def _check_file_host(settings: Settings, client: WebClient) -> Check:
    """Any answer will do, so no token is sent. The other origins matter only if Slack redirects to them."""
    origin = httpx.URL(str(settings.slack_file_origins[0]))
    try:
        with http_client(origin, like=client) as http:
            http.head(origin)
    except httpx.HTTPError as error:
        return False, (
            f"Files cannot be downloaded from {origin} ({error_code(error)}). "
            "Check the network, HTTPS_PROXY, SSL_CERT_FILE and SLACK_FILE_ORIGINS."
        )
    return True, f"{origin} can be reached, for files."


def _check_temporary_folder() -> Check:
    try:
        with job_folder() as folder:
            (folder / "trial").write_text("trial")
    except (SlackFailure, OSError):
        return False, "The temporary folder is full or read-only. Free some space, or set TMPDIR."
    return True, f"{folder.parent} can hold files while they are scored."


def _check_worker() -> Check:
    worker = Worker(warm_up)
    try:
        worker.run(START_SECONDS, warm_up)
    except (SlackFailure, WorkerBug, TimeoutError) as error:
        return False, f"A worker process could not load the table reader. Check the installation.\n{error}"
    finally:
        worker.stop()
    return True, "A worker process starts and loads the table reader."


def _check_port(host: str, port: int) -> Check:
    try:
        family, *_, address = socket.getaddrinfo(None if host == "*" else host.strip("[]"), port)[0]
        socket.create_server(address, family=family).close()
    except OSError as error:
        return False, f"Cannot listen on {host}:{port} ({error}). Unless the bot is running already, set HOST and PORT."
    return True, f"{host}:{port} is free."
