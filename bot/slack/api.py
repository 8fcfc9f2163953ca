"""The clients that reach Slack. All share one trust store and one proxy rule, and their retries are bounded."""

import copy
import json
import ssl
from http.client import HTTPException
from typing import Any
from urllib.request import HTTPSHandler, build_opener, install_opener, proxy_bypass

import httpx
from slack_sdk import WebClient, WebhookClient
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.http_retry import ConnectionErrorRetryHandler, HttpResponse, RateLimitErrorRetryHandler, RetryHandler

from bot.slack.settings import ApiSettings

# The SDK lets network errors through as they are.
CALL_ERRORS = (SlackClientError, OSError, HTTPException)
RETRIES = 2
RATE_LIMIT_RETRIES = 4


class ResponseRefused(SlackClientError):
    """A `response_url` turned a post away, for the reason that `code` names."""

    def __init__(self, code: str) -> None:
        self.code = code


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
            RateLimitErrorRetryHandler(max_retry_count=RATE_LIMIT_RETRIES),
            _ServerErrorRetryHandler(max_retry_count=RETRIES),
            ConnectionErrorRetryHandler(max_retry_count=RETRIES, error_types=[OSError, HTTPException]),
        ],
    )


def single_attempt_client(like: WebClient) -> WebClient:
    """For a post that nobody waits for. It waits longer for Slack's answer, since a retry could post it twice."""
    client = copy.copy(like)
    client.retry_handlers, client.timeout = [], like.timeout * 3
    return client


def without_blind_retries(like: WebClient) -> WebClient:
    """For a call that is not safe to repeat. It is still repeated after a 429, since Slack did nothing then."""
    client = copy.copy(like)
    client.retry_handlers = [each for each in like.retry_handlers if isinstance(each, RateLimitErrorRetryHandler)]
    return client


def http_client(origin: httpx.URL, like: WebClient) -> httpx.Client:
    """For one host of files. Left to itself, httpx has other certificates and reads other proxy variables."""
    proxy = None if proxy_bypass(origin.netloc.decode()) else like.proxy
    if proxy and "://" not in proxy:
        proxy = f"http://{proxy}"
    return httpx.Client(timeout=like.timeout, verify=like.ssl or True, proxy=proxy, trust_env=False)


def share_one_opener(like: WebClient) -> None:
    """For `respond`. Building an opener for each post takes a tenth of a slash command's time."""
    install_opener(build_opener(HTTPSHandler(context=like.ssl)))


def respond(like: WebClient, url: str, body: dict[str, Any]) -> None:
    """Post to a `response_url`. Raises ResponseRefused where the SDK would hand back a refusal as if it had worked."""
    # Given no context, the SDK uses the shared opener. Through a proxy it always builds its own.
    context = like.ssl if like.proxy else None
    webhook = WebhookClient(url, timeout=like.timeout, ssl=context, retry_handlers=like.retry_handlers)
    response = webhook.send_dict(body)
    try:
        fields = json.loads(response.body)
    except ValueError:
        fields = None
    if not isinstance(fields, dict):  # the other form of its answer is one word: ok, or the error's name
        fields = {"error": response.body.strip()}
    if response.status_code != 200 or fields.get("ok") is False:
        raise ResponseRefused(str(fields.get("error", "")))


def is_unconfirmed(error: Exception) -> bool:
    """Whether Slack may have done what a failed call asked."""
    if isinstance(error, SlackApiError):
        return bool(error.response.status_code >= 500)
    return isinstance(error, OSError | HTTPException)


def error_code(error: Exception) -> str:
    """Slack's name for a failure, or the exception's. Unlike the exception's message, it is safe to log."""
    code = error.code if isinstance(error, ResponseRefused) else ""
    if isinstance(error, SlackApiError) and isinstance(data := getattr(error.response, "data", None), dict):
        code = str(data.get("error", ""))
    return code if code.isidentifier() else type(error).__name__
