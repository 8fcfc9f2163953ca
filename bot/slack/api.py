"""The clients that reach Slack. All share one trust store and one proxy rule, and their retries are bounded."""

import copy
import ssl
from http.client import HTTPException
from typing import Any
from urllib.request import proxy_bypass

import httpx
from slack_sdk import WebClient, WebhookClient
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.http_retry import ConnectionErrorRetryHandler, HttpResponse, RateLimitErrorRetryHandler, RetryHandler

from bot.slack.settings import ApiSettings

# The SDK lets network errors through as they are.
CALL_ERRORS = (SlackClientError, OSError, HTTPException)


class _ServerErrorRetryHandler(RetryHandler):
    """The SDK's own leaves out a gateway's 502 and 504."""

    def _can_retry(self, *, response: HttpResponse | None = None, **_: Any) -> bool:
        return response is not None and response.status_code >= 500


def web_client(settings: ApiSettings) -> WebClient:
    return WebClient(
        token=settings.slack_bot_token.get_secret_value(),
        base_url=str(settings.slack_api_url),
        timeout=settings.confusion_network_seconds,
        ssl=ssl.create_default_context(),  # or every call would load the certificates again
        retry_handlers=[
            RateLimitErrorRetryHandler(max_retry_count=4),
            _ServerErrorRetryHandler(max_retry_count=2),
            ConnectionErrorRetryHandler(max_retry_count=2, error_types=[OSError, HTTPException]),
        ],
    )


def single_attempt_client(like: WebClient) -> WebClient:
    """For a post that nobody waits for. It waits longer for Slack's answer, since a retry could post it twice."""
    client = copy.copy(like)
    client.retry_handlers, client.timeout = [], like.timeout * 3
    return client


def http_client(origin: httpx.URL, like: WebClient) -> httpx.Client:
    """For one host of files. Left to itself, httpx has other certificates and reads other proxy variables."""
    proxy = None if proxy_bypass(origin.netloc.decode()) else like.proxy
    if proxy and "://" not in proxy:
        proxy = f"http://{proxy}"
    return httpx.Client(timeout=like.timeout, verify=like.ssl or True, proxy=proxy, trust_env=False)


def webhook_client(url: str, like: WebClient) -> WebhookClient:
    return WebhookClient(url, timeout=like.timeout, ssl=like.ssl, retry_handlers=like.retry_handlers)


def error_code(error: Exception) -> str:
    """Slack's name for a failure, or the exception's. Unlike the exception's message, it is safe to log."""
    data = getattr(error.response, "data", None) if isinstance(error, SlackApiError) else None
    code = str(data.get("error", "")) if isinstance(data, dict) else ""
    return code if code.isidentifier() else type(error).__name__
