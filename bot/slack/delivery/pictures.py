"""Uploading a request's charts, as one message."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from slack_sdk import WebClient

from bot.slack.api import CALL_ERRORS, error_code

if TYPE_CHECKING:
    from bot.render.charts import Picture

LONGEST_ALT_TEXT = 1_000
ATTEMPTS = 2  # the SDK retries each step of an upload except the one that sends the bytes


def upload(client: WebClient, pictures: Sequence["Picture"], **where: Any) -> str:
    """Returns "sent" or Slack's reason for refusing."""
    files = [
        {"file": shown.png, "filename": shown.filename, "title": shown.title, "alt_txt": shown.alt[:LONGEST_ALT_TEXT]}
        for shown in pictures
    ]
    for _ in range(ATTEMPTS):
        try:
            client.files_upload_v2(file_uploads=files, **where)
        except CALL_ERRORS as error:
            reason = error_code(error)
            if not isinstance(error, OSError):
                break
        else:
            return "sent"
    return reason
