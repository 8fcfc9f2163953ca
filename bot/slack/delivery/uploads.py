"""Uploading the files that follow an answer, as one message: charts, listed rows or a report.

The SDK's `files_upload_v2` takes the same three steps, but does not say which one failed. Trying it again could
then post the files twice.
"""

import io
import time
from collections.abc import Sequence
from typing import Any

import httpx
from slack_sdk import WebClient

from bot.slack.api import CALL_ERRORS, RETRIES, error_code, http_client
from bot.slack.failures import SlackFailure
from bot.slack.inbound.files import look_up
from bot.slack.scored import Attachment

SENT = "sent"
PAUSE_SECONDS = 0.5


def upload(client: WebClient, attachments: Sequence[Attachment], **where: Any) -> str:
    """Returns SENT or Slack's reason for refusing. `where` is as `files.completeUploadExternal` takes it."""
    try:
        file_ids = [_store(client, each) for each in attachments]
    except (*CALL_ERRORS, httpx.HTTPError) as error:
        return error_code(error)
    try:
        client.files_completeUploadExternal(
            files=[{"id": file_id, "title": each.title} for file_id, each in zip(file_ids, attachments, strict=True)],
            **where,
        )
    except CALL_ERRORS as error:
        # Slack completes a file only once, so it refuses the retry of a call that it took and never confirmed.
        if not _is_shared(client, file_ids[0]):
            return error_code(error)
    return SENT


def _store(client: WebClient, attachment: Attachment) -> str:
    """Returns the file's id. Nobody sees the file yet, so this is safe to repeat."""
    retries = RETRIES
    while True:
        place = client.files_getUploadURLExternal(
            filename=attachment.filename, length=len(attachment.content), alt_txt=attachment.alt or None
        )
        url = httpx.URL(place["upload_url"])
        try:
            with http_client(url, like=client) as http:
                http.post(url, content=io.BytesIO(attachment.content)).raise_for_status()
        except httpx.HTTPError:
            if not retries:
                raise
            retries -= 1
            time.sleep(PAUSE_SECONDS)
        else:
            return str(place["file_id"])


def _is_shared(client: WebClient, file_id: str) -> bool:
    try:
        return bool(look_up(file_id, client).conversations)
    except SlackFailure:
        return False
