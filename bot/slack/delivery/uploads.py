"""Uploading the files that follow an answer, as one message: charts, listed rows or a report."""

from collections.abc import Sequence
from typing import Any

from slack_sdk import WebClient

from bot.slack.api import CALL_ERRORS, error_code
from bot.slack.scored import Attachment

SENT = "sent"
ATTEMPTS = 2  # the SDK retries each step of an upload except the one that sends the bytes


def upload(client: WebClient, attachments: Sequence[Attachment], **where: Any) -> str:
    """Returns SENT or Slack's reason for refusing."""
    files = [
        {"file": each.content, "filename": each.filename, "title": each.title, "alt_txt": each.alt or None}
        for each in attachments
    ]
    for _ in range(ATTEMPTS):
        try:
            client.files_upload_v2(file_uploads=files, **where)
        except CALL_ERRORS as error:
            reason = error_code(error)
            if not isinstance(error, OSError):
                break
        else:
            return SENT
    return reason
