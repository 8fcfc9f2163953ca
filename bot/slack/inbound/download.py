"""Fetch a file whole or not at all, sending the token only to the allowed origins."""

import re
import time
from collections.abc import Callable
from pathlib import Path

import httpx
from slack_sdk import WebClient

from bot.limits import MEGABYTE
from bot.slack.api import http_client
from bot.slack.failures import PassingFailure, SlackFailure
from bot.slack.inbound.files import SlackFile, look_up
from bot.slack.settings import Settings

MOST_REDIRECTS = 3
PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 10
PAUSES_AFTER_DENIAL = (0.5, 1, 2)  # just after an upload, Slack can turn away a token that is good

_OPENS_LIKE_HTML = re.compile(rb"\s*<(!doctype html|html)", re.IGNORECASE)


class _Denied(Exception):
    """Slack gave something other than the file. `failure` is the reply, unless a look-up finds a better reason."""

    def __init__(self, failure: SlackFailure) -> None:
        self.failure = failure


class Downloader:
    def __init__(self, settings: Settings, client: WebClient) -> None:
        self._client = client
        self._max_bytes = settings.max_bytes
        origins = [httpx.URL(str(origin)) for origin in settings.slack_file_origins]
        self._http = {_origin(url): http_client(url, like=client) for url in origins}

    def check(self, file: SlackFile) -> None:
        """Refuse at once what a download would refuse later."""
        self._check_size(file, file.size or 0)
        try:
            allowed = _origin(httpx.URL(file.url)) in self._http
        except httpx.InvalidURL:
            allowed = False
        if not allowed:
            raise SlackFailure("foreign_file", name=file.title)

    def fetch(self, file: SlackFile, path: Path, on_bytes: Callable[[int], None]) -> None:
        """`on_bytes` hears the running total, and may raise to end the download."""
        self.check(file)
        pauses_after_denial, has_broken_off = list(PAUSES_AFTER_DENIAL), False
        while True:
            try:
                return self._follow(file, path, on_bytes)
            except _Denied as denied:
                if not pauses_after_denial:
                    look_up(file.id, self._client)  # it raises if the bot lacks the scope or an invitation
                    raise denied.failure from None
                time.sleep(pauses_after_denial.pop(0))
            except (httpx.HTTPError, EOFError) as error:
                if has_broken_off:
                    stalled = isinstance(error, httpx.TimeoutException)
                    raise PassingFailure("download_stalled" if stalled else "download_cut", name=file.title) from None
                has_broken_off = True
                time.sleep(_pause_after(error))
            except OSError:  # httpx raises its own errors for the network, so this is the disk
                raise PassingFailure("scratch_unwritable") from None

    def _follow(self, file: SlackFile, path: Path, on_bytes: Callable[[int], None]) -> None:
        url, token = httpx.URL(file.url), {"Authorization": f"Bearer {self._client.token}"}
        for _ in range(MOST_REDIRECTS + 1):
            with self._http[_origin(url)].stream("GET", url, headers=token) as response:
                if response.next_request is None:
                    return self._save(file, response, path, on_bytes)
                url = response.next_request.url
            if _origin(url) not in self._http:  # Slack's sign-in page is on such a host too
                break
        raise _Denied(PassingFailure("download_redirected", name=file.title, host=url.host))

    def _save(self, file: SlackFile, response: httpx.Response, path: Path, on_bytes: Callable[[int], None]) -> None:
        if response.status_code in (404, 410):
            raise _Denied(SlackFailure("file_gone"))
        if response.status_code in (401, 403):
            raise _Denied(PassingFailure("download_denied", name=file.title))
        response.raise_for_status()
        received = 0
        with path.open("wb") as saved:
            for chunk in response.iter_bytes():
                if not received and _is_sign_in_page(file, response, chunk):
                    raise _Denied(PassingFailure("download_denied", name=file.title))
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
