"""A file as Slack describes it, and whether the bot can read it."""

from pydantic import BaseModel
from slack_sdk import WebClient

from bot.slack.api import CALL_ERRORS, error_code
from bot.slack.failures import PassingFailure, SlackFailure

TABLE_SUFFIXES = tuple(f".{each}" for each in "csv tsv txt xls xlsx xlsm ods parquet json jsonl ndjson gz zip".split())
_LOOKUP_FAILURES = {
    "file_deleted": (SlackFailure, "file_gone"),
    "file_not_found": (PassingFailure, "file_not_visible"),  # said also of a private channel that the bot is not in
    "not_visible": (PassingFailure, "file_not_visible"),
    "access_denied": (PassingFailure, "file_not_visible"),
    "missing_scope": (SlackFailure, "no_file_scope"),
}


class Share(BaseModel, frozen=True):
    """A message that holds a file."""

    ts: str = ""
    thread_ts: str | None = None


class SlackFile(BaseModel, frozen=True):
    """Any field but the id may be missing: a control stores only the id, and Slack Connect sends little more."""

    id: str
    name: str | None = None
    size: int | None = None
    mode: str | None = None
    mimetype: str | None = None
    is_external: bool | None = None
    url_private: str | None = None
    url_private_download: str | None = None
    user: str | None = None  # who uploaded it
    channels: list[str] = []
    groups: list[str] = []
    ims: list[str] = []
    shares: dict[str, dict[str, list[Share]]] = {}  # by "public" or "private", then by conversation

    @property
    def conversations(self) -> set[str]:
        """Where it is shared. Only `files.info` says."""
        return {*self.channels, *self.groups, *self.ims}.union(*self.shares.values())

    def threads_in(self, conversation: str | None) -> set[str]:
        shares = (share for found in self.shares.values() for share in found.get(conversation or "", ()))
        return {share.thread_ts or share.ts for share in shares}

    @property
    def is_stub(self) -> bool:
        return not (self.url or self.mode in ("external", "tombstone", "hidden_by_limit"))

    @property
    def title(self) -> str:
        return self.name or self.id

    @property
    def url(self) -> str:
        return self.url_private_download or self.url_private or ""

    @property
    def is_media(self) -> bool:
        return (self.mimetype or "").startswith(("image/", "video/", "audio/"))

    @property
    def may_be_a_table(self) -> bool:
        """For a file that nobody pointed the bot to. One from Slack Connect has no name until it is looked up."""
        return self.name.lower().endswith(TABLE_SUFFIXES) if self.name else self.is_stub


def check_hosted(file: SlackFile) -> None:
    """Raises the reason why Slack has no content to give for the file."""
    if file.is_external or file.mode == "external":
        raise SlackFailure("external_file", name=file.title)
    if file.mode == "tombstone":
        raise SlackFailure("file_gone")
    if file.mode == "hidden_by_limit":
        raise SlackFailure("file_hidden")
    if not file.url:
        raise PassingFailure("file_not_visible")


def look_up(file_id: str, client: WebClient) -> SlackFile:
    try:
        return SlackFile.model_validate(client.files_info(file=file_id)["file"])
    except CALL_ERRORS as error:
        failure, code = _LOOKUP_FAILURES.get(error_code(error), (PassingFailure, "slack_unreachable"))
        raise failure(code) from None
