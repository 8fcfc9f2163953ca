"""What a workspace holds, and the Web API methods that read and change it."""

import itertools
import json
import re
import threading
import time
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from tests.slack.stand_in.rules import message_problems, nodes, view_problems, visible_text

BOT_USER = "UBOT000001"
BOT_TOKEN = "xoxb-stand-in-secret"
BOT_ID = "B000000001"
HISTORY_SCOPE = {"C": "channels:history", "G": "groups:history", "M": "mpim:history", "D": "im:history"}
ALL_SCOPES = ("commands", "chat:write", "app_mentions:read", "files:read", "files:write", *HISTORY_SCOPE.values())
SCOPE_OF = {
    "chat.postMessage": "chat:write",
    "chat.update": "chat:write",
    "chat.delete": "chat:write",
    "files.info": "files:read",
    "files.getUploadURLExternal": "files:write",
    "files.completeUploadExternal": "files:write",
}


class Refused(Exception):
    """Slack's `ok: false`, with its error code."""


@dataclass
class Message:
    channel: str
    ts: str
    thread_ts: str | None = None
    only_for: str | None = None  # set on an ephemeral message
    text: str = ""
    blocks: list = field(default_factory=list)
    files: list = field(default_factory=list)  # every upload, pictures included
    earlier: list = field(default_factory=list)  # what it said before each rewrite
    written_at: float = 0.0

    @property
    def words(self):
        return visible_text(self.blocks) or self.text

    @property
    def pictures(self):
        return [file.content for file in self.files if file.name.endswith(".png")]

    @property
    def as_listed(self):
        files = [file.described for file in self.files]
        sent = {"ts": self.ts, "thread_ts": self.thread_ts, "text": self.text, "blocks": self.blocks, "files": files}
        return {"type": "message", "user": BOT_USER, "bot_id": BOT_ID} | {name: v for name, v in sent.items() if v}

    @property
    def controls(self):
        """Each button, menu and box by its label, with the block it sits in."""
        return {
            (block.get("label") or element.get("text") or element["placeholder"])["text"]: (block, element)
            for block in self.blocks
            for element in nodes(block)
            if "action_id" in element
        }


@dataclass
class File:
    id: str
    name: str
    content: bytes | Path
    described: dict
    fault: str | None = None
    deleted: bool = False
    hidden: bool = False  # in a private conversation that the bot is not in
    sign_in_pages: int = 0  # how many downloads come too soon after the upload
    downloads: int = 0
    gate: threading.Event | None = None  # holds a download half-way until it is set
    shared_in: set = field(default_factory=set)
    posts: dict = field(default_factory=dict)  # by conversation, the messages that it was attached to

    def upload(self, user, conversation=None):
        """The first person to send a file is its uploader. A form's upload is shared nowhere."""
        self.described.setdefault("user", user)
        self.shared_in |= {conversation} - {None}
        return self.described

    @property
    def info(self):
        """Only `files.info` says where a file is shared."""
        public = {conversation for conversation in self.shared_in if conversation.startswith("C")}
        by_audience = {"public": public, "private": self.shared_in - public}
        shares = {
            name: {each: self.posts.get(each, [{"ts": "1.1"}]) for each in found}
            for name, found in by_audience.items()
            if found
        }
        return {**self.described, "shares": shares}


@dataclass
class ResponseUrl:
    channel: str
    user: str
    clicked: Message | None = None
    uses: int = 0


class Workspace:
    def __init__(self):
        self.url = ""
        self.scopes = set(ALL_SCOPES)
        self.joined = set()  # the conversations that the bot is in
        self.channel_named = {}
        self.messages = defaultdict(list)  # the bot's, by conversation
        self.said = defaultdict(dict)  # everyone else's, by conversation and ts
        self.page_size = 1000  # Slack may send fewer messages than were asked for
        self.files = {}
        self.forms = {}  # by user
        self.homes = {}
        self.broken_rules = []
        self.asks_blockkit = True
        self.response_urls = {}
        self._triggers = {}
        self._numbers = itertools.count(1)

    def new_id(self, prefix):
        return f"{prefix}{next(self._numbers):09d}"

    def new_ts(self):
        return f"1700000000.{next(self._numbers):06d}"

    def new_trigger(self, user):
        trigger = self.new_id("T")
        self._triggers[trigger] = (user, time.monotonic())
        return trigger

    def new_response_url(self, channel, user, message=None):
        key = self.new_id("R")
        self.response_urls[key] = ResponseUrl(channel, user, message)
        return f"{self.url}/respond/{key}"

    def add_file(self, name, content, *, fault=None, held=False, **described):
        file_id = self.new_id("F")
        size = content.stat().st_size if isinstance(content, Path) else len(content)
        described = {
            "id": file_id,
            "name": name,
            "mode": "hosted",
            "size": size,
            "mimetype": "text/csv",
            "url_private_download": f"{self.url}/files-pri/{file_id}/download",
        } | described
        self.files[file_id] = File(file_id, name, content, described, fault, gate=threading.Event() if held else None)
        return self.files[file_id]

    def record(self, conversation, message):
        """Someone's message joins the conversation's history. An edit takes the place of what it changed."""
        self.said[conversation][message["ts"]] = {**message, "type": "message"}
        where = {name: message[name] for name in ("ts", "thread_ts") if name in message}
        for file in message.get("files", ()):
            if file["id"] in self.files:
                self.files[file["id"]].posts.setdefault(conversation, []).append(where)

    def call(self, method, token, arguments):
        if token != BOT_TOKEN:
            raise Refused("invalid_auth")
        if method in SCOPE_OF and SCOPE_OF[method] not in self.scopes:
            raise Refused("missing_scope")
        return getattr(self, "_" + method.replace(".", "_").lower())(**arguments) or {}

    def respond(self, key, text="", blocks=(), response_type="ephemeral", replace_original=None, **more):
        url = self.response_urls[key]
        url.uses += 1
        if url.uses > 5:
            raise Refused("used_url")
        # Only a clicked message can be rewritten or deleted, and a rewrite never changes who sees it.
        if url.clicked and more.get("delete_original"):
            self.messages[url.channel].remove(url.clicked)
        elif url.clicked and replace_original is not False:
            self._write(url.clicked, text, blocks)
        else:
            only_for = None if response_type == "in_channel" else url.user
            self._post(Message(url.channel, self.new_ts(), more.get("thread_ts"), only_for), text, blocks)

    def _auth_test(self, **_):
        return {"team": "Stand-in", "team_id": "T000000001", "user": "confusion", "user_id": BOT_USER, "bot_id": BOT_ID}

    def _chat_postmessage(self, channel, text="", blocks=(), thread_ts=None, **_):
        message = self._post(Message(self._conversation(channel), self.new_ts(), thread_ts), text, blocks)
        return {"channel": message.channel, "ts": message.ts}

    def _chat_update(self, channel, ts, text="", blocks=None, **_):
        message = self._posted(channel, ts)
        self._obey(["text too long"] if len(text) > 4000 else [], "msg_too_long")
        self._write(message, text, message.blocks if blocks is None else blocks)

    def _chat_delete(self, channel, ts, **_):
        self.messages[channel].remove(self._posted(channel, ts))

    def _conversations_replies(self, channel, ts, **paging):
        """Oldest first, and every page opens with the thread's head."""
        thread = [each for each in self._history(channel, **paging) if ts in (each["ts"], each.get("thread_ts"))]
        head = [each for each in thread[:1] if each["ts"] == ts]
        page = self._page(thread[len(head) :], **paging)
        return page | {"messages": head + page["messages"]}

    def _conversations_history(self, channel, **paging):
        top = [
            each
            for each in self._history(channel, **paging)
            if each.get("thread_ts") in (None, each["ts"]) or each.get("subtype") == "thread_broadcast"
        ]
        return self._page(top[::-1], **paging)

    def _history(self, channel, latest="inf", **_):
        if HISTORY_SCOPE[channel[0]] not in self.scopes:
            raise Refused("missing_scope")
        posted = [each.as_listed for each in self.messages[self._conversation(channel)] if not each.only_for]
        in_order = sorted([*posted, *self.said[channel].values()], key=lambda each: float(each["ts"]))
        return [each for each in in_order if float(each["ts"]) < float(latest)]

    def _page(self, messages, cursor=0, limit=100, **_):
        end = int(cursor) + min(int(limit), self.page_size)
        more = {"response_metadata": {"next_cursor": str(end)}} if end < len(messages) else {}
        return {"messages": messages[int(cursor) : end], "has_more": bool(more), **more}

    def _files_info(self, file, **_):
        if file not in self.files or self.files[file].hidden:
            raise Refused("file_not_found")
        if self.files[file].deleted:
            raise Refused("file_deleted")
        return {"file": self.files[file].info}

    def _files_getuploadurlexternal(self, filename, length, alt_txt="", **_):
        is_described = bool(alt_txt) == filename.endswith(".png") and len(alt_txt) <= 1000
        self._obey([] if int(length) and is_described else ["bad upload"], "invalid_arguments")
        file_id = self.add_file(filename, b"", user=BOT_USER).id
        return {"file_id": file_id, "upload_url": f"{self.url}/upload/{file_id}"}

    def _files_completeuploadexternal(self, files, channel_id=None, channels=None, thread_ts=None, **more):
        self._obey([] if channels or re.fullmatch("[CGD][A-Z0-9]{8,}", channel_id) else ["bad id"], "invalid_arguments")
        files = json.loads(files)
        if any(self.files[each["id"]].shared_in for each in files):
            raise Refused("file_update_failed")  # a file is completed only once
        message = Message(self._conversation(channel_id or channels), self.new_ts(), thread_ts)
        for each in files:
            self.files[each["id"]].upload(BOT_USER, message.channel)
        message.text, message.files = more.get("initial_comment", ""), [self.files[each["id"]] for each in files]
        self.messages[message.channel].append(message)
        return {"files": files}

    def _views_open(self, trigger_id, view, **_):
        if trigger_id not in self._triggers:
            raise Refused("exchanged_trigger_id")
        user, issued = self._triggers.pop(trigger_id)
        if time.monotonic() - issued > 3:
            raise Refused("expired_trigger_id")
        return self._views_update(f"V{user}", view)

    def _views_update(self, view_id, view, **_):
        self._obey(view_problems(view), "invalid_arguments")
        self.forms[view_id[1:]] = {**view, "id": view_id, "hash": self.new_ts()}
        return {"view": self.forms[view_id[1:]]}

    def _views_publish(self, user_id, view, **_):
        self._obey(view_problems(view), "invalid_arguments")
        self.homes[user_id] = view

    def _conversation(self, channel):
        if channel.startswith("U"):
            return "D" + channel[1:]
        channel = self.channel_named.get(channel.removeprefix("#"), channel)
        if channel not in self.joined:
            raise Refused("not_in_channel" if channel.startswith("C") else "channel_not_found")
        return channel

    def _posted(self, channel, ts):
        message = next((found for found in self.messages[channel] if found.ts == ts and not found.only_for), None)
        if not message:
            raise Refused("message_not_found")
        return message

    def _post(self, message, text, blocks):
        self._write(message, text, blocks)
        self.messages[message.channel].append(message)
        return message

    def _write(self, message, text, blocks):
        arrived = time.perf_counter()
        self._obey(message_problems(text, list(blocks), ask_blockkit=self.asks_blockkit), "invalid_blocks")
        if message.text:
            message.earlier.append(message.words)
        message.text, message.blocks, message.written_at = text, list(blocks), arrived

    def _obey(self, problems, error):
        self.broken_rules += problems
        if problems:
            raise Refused(error)
