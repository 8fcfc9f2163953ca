"""The HTTP side: a health check in either mode, and Slack's requests in HTTP mode."""

import json
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import waitress

from bot.limits import MEGABYTE
from bot.slack.settings import SetupError

HEALTH_PATH = "/health"
LARGEST_REQUEST = 4 * MEGABYTE


def site(health: Callable[[], Mapping[str, object]], events: WSGIApplication | None) -> WSGIApplication:
    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"] == HEALTH_PATH:
            state = health()
            status = "200 OK" if state["status"] == "ok" else "503 Service Unavailable"
            start_response(status, [("Content-Type", "application/json")])
            return [json.dumps(state).encode()]
        if events:
            # Bolt parses a body before it checks the signature, and a body that does not parse is not Slack's.
            with suppress(ValueError):
                return events(environ, start_response)
        start_response("401 Unauthorized" if events else "404 Not Found", [])
        return []

    return application


def listen(application: WSGIApplication, host: str, port: int) -> int:
    """Serve in the background until the process ends, and return the port."""
    try:
        server = waitress.create_server(
            application,
            host=host,
            port=port,
            connection_limit=500,
            max_request_body_size=LARGEST_REQUEST,
            inbuf_overflow=LARGEST_REQUEST,  # a larger body would be spooled to disk
            asyncore_use_poll=True,
        )
    except (OSError, ValueError) as error:
        raise SetupError(f"Cannot listen on {host}:{port} ({error}). Set HOST and PORT.") from None
    threading.Thread(target=server.run, daemon=True).start()
    return int(getattr(server, "effective_port", port))
