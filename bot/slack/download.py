"""Fetch a file whole or not at all, sending the token only to the allowed origins."""

import re
import time
from collections.abc import Callable
from pathlib import Path

import httpx

from bot.limits import MEGABYTE
from bot.slack.failures import PassingFailure, SlackFailure
from bot.slack.files import SlackFile
from bot.slack.settings import Settings

MOST_REDIRECTS = 3
ATTEMPTS = 2
PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 10

_OPENS_LIKE_HTML = re.compile(rb"\s*<(!doctype html|html)", re.IGNORECASE)


class Downloader:
    def __init__(self, settings: Settings) -> None:
        self._origins = {_origin(httpx.URL(str(origin))) for origin in settings.slack_file_origins}
        self._max_bytes = settings.max_bytes
        self._http = httpx.Client(
            timeout=settings.confusion_network_seconds,
            headers={"Authorization": f"Bearer {settings.slack_bot_token.get_secret_value()}"},
        )

    def check(self, file: SlackFile) -> None:
        """Refuse at once what a download would refuse later."""
        self._check_size(file, file.size or 0)
        try:
            allowed = _origin(httpx.URL(file.url)) in self._origins
        except httpx.InvalidURL:
            allowed = False
        if not allowed:
            raise SlackFailure("foreign_file", name=file.title)

    def fetch(self, file: SlackFile, path: Path, on_bytes: Callable[[int], None]) -> None:
        """`on_bytes` hears the running total, and may raise to end the download."""
        self.check(file)
        for attempts_left in reversed(range(ATTEMPTS)):
            try:
                self._follow(file, path, on_bytes)
                return
            except (httpx.HTTPError, EOFError) as error:
                if not attempts_left:
                    stalled = isinstance(error, httpx.TimeoutException)
                    raise PassingFailure("download_stalled" if stalled else "download_cut", name=file.title) from None
                time.sleep(_pause_after(error))

    def _follow(self, file: SlackFile, path: Path, on_bytes: Callable[[int], None]) -> None:
        url = httpx.URL(file.url)
        for _ in range(MOST_REDIRECTS + 1):
            with self._http.stream("GET", url) as response:
                if response.next_request is None:
                    return self._save(file, response, path, on_bytes)
                url = response.next_request.url
            if _origin(url) not in self._origins:
                break
        raise SlackFailure("download_redirected", name=file.title)

    def _save(self, file: SlackFile, response: httpx.Response, path: Path, on_bytes: Callable[[int], None]) -> None:
        if response.status_code in (404, 410):
            raise SlackFailure("file_gone")
        if response.status_code in (401, 403):
            raise SlackFailure("no_file_scope")
        response.raise_for_status()
        received = 0
        with path.open("wb") as saved:
            for chunk in response.iter_bytes():
                if not received and _is_sign_in_page(file, response, chunk):
                    raise SlackFailure("no_file_scope")
                received += len(chunk)
                self._check_size(file, received)
                if file.size and received > file.size:
                    raise SlackFailure("download_too_long", name=file.title)
                saved.write(chunk)
                on_bytes(received)
        if received < (file.size or 0):
            raise EOFError

    def _check_size(self, file: SlackFile, size: int) -> None:
        if size > self._max_bytes:
            raise SlackFailure("file_too_large", name=file.title, limit=self._max_bytes / MEGABYTE)


def _origin(url: httpx.URL) -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port


def _is_sign_in_page(file: SlackFile, response: httpx.Response, opening: bytes) -> bool:
    """Slack answers a token that may not read files with a web page, and status 200."""
    is_html = response.headers.get("content-type", "").startswith("text/html") or _OPENS_LIKE_HTML.match(opening)
    return bool(is_html) and file.mimetype != "text/html"


def _pause_after(error: Exception) -> float:
    asked = error.response.headers.get("retry-after", "") if isinstance(error, httpx.HTTPStatusError) else ""
    return min(int(asked), LONGEST_PAUSE_SECONDS) if asked.isdecimal() else PAUSE_SECONDS
