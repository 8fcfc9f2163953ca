"""Someone in the workspace, with a channel of their own, doing what a Slack client lets them do."""

import html

from tests.slack.stand_in.workspace import BOT_USER, Message

TEAM = {"id": "T000000001"}


class Person:
    """Each action waits until the bot has finished with it, unless `patient` is off."""

    def __init__(self, bot, *, conversation="C", bot_is_member=True, patient=True):
        self.bot = bot
        self.slack = bot.slack
        self.patient = patient
        self.id = self.slack.new_id("U")
        self.channel = self.slack.new_id(conversation)
        self.direct_channel = "D" + self.id[1:]
        self.slack.joined |= {self.direct_channel, self.channel} if bot_is_member else {self.direct_channel}
        self.ack = None
        self.event = None

    @property
    def in_channel(self):
        return self.slack.messages[self.channel]

    @property
    def in_direct(self):
        return self.slack.messages[self.direct_channel]

    @property
    def replies(self):
        return [message for message in self.in_channel + self.in_direct if not message.files]

    @property
    def reply(self):
        """The one and only text reply."""
        assert len(self.replies) == 1, [message.words for message in self.replies] + self.bot.log[-10:]
        return self.replies[0]

    @property
    def last_reply(self):
        return max(self.replies, key=lambda message: message.written_at)

    @property
    def outcome(self):
        return self.bot.outcomes[-1]

    @property
    def form(self):
        return self.slack.forms[self.id]

    @property
    def home(self):
        return Message("", "", blocks=self.slack.homes[self.id]["blocks"])

    def colleague(self):
        """Another person in the same channel."""
        other = Person(self.bot, patient=self.patient)
        other.channel = self.channel
        return other

    def command(self, text):
        payload = {"command": "/confusion", "text": text, "user_id": self.id, "channel_id": self.channel}
        self._send("slash_commands", {**payload, "team_id": TEAM["id"], **self._ways_back(self.channel)})

    def mention(self, text, *files, **fields):
        message = self.message(text, *files)
        message["text"] = f"<@{BOT_USER}> {message['text']}"
        self.send_event({**message, "type": "app_mention", "channel": self.channel, **fields})

    def post(self, text, *files, **fields):
        """A message in the channel that does not mention the bot, which so hears nothing of it."""
        message = self.message(text, *files) | fields
        self.slack.record(self.channel, message)
        return message

    def direct(self, text, *files, **fields):
        where = {"channel": self.direct_channel, "channel_type": "im"}
        self.send_event(
            {
                **self.message(text, *files, channel=self.direct_channel),
                **where,
                **({"subtype": "file_share"} if files else {}),
                **fields,
            }
        )

    def message(self, text, *files, channel=None):
        attached = {"files": [file.upload(self.id, channel or self.channel) for file in files]} if files else {}
        return {
            "type": "message",
            "user": self.id,
            "ts": self.slack.new_ts(),
            "text": html.escape(text, False),
            **attached,
        }

    def forward(self, original, text=""):
        """A direct message that holds `original` as an attachment."""
        source = {"is_share": True, "is_msg_unfurl": True, "from_url": "https://team.slack.example/archives/C1/p1"}
        self.direct(text, attachments=[{**source, "text": original["text"], "files": original.get("files", [])}])

    def send_event(self, event, retry=0):
        self.event = event
        if {"channel", "ts", "text"} <= set(event):
            self.slack.record(event["channel"], event.get("message", event))
        wrapper = {"type": "event_callback", "team_id": TEAM["id"], "event_id": self.slack.new_id("Ev"), "event": event}
        self._send("events_api", wrapper, retry)

    def open_home(self):
        self.send_event({"type": "app_home_opened", "user": self.id, "channel": self.direct_channel, "tab": "home"})

    def shortcut(self, message):
        where = {"channel": {"id": self.channel}, **self._ways_back(self.channel)}
        self._interact({"type": "message_action", "callback_id": "score_file", "message": message, **where})

    def click(self, message, label, option=None):
        """Press a button, or pick `option` from a menu."""
        block, element = message.controls[label]
        chosen = {"selected_option": _option(element, option)} if option else {"value": element["value"]}
        action = {"type": element["type"], "action_id": element["action_id"], "block_id": block.get("block_id", "x1")}
        self.act(message, action | chosen)

    def type_in(self, message, text):
        """Type in the message's box, and press Enter."""
        (block,) = (block for block in message.blocks if block["type"] == "input")
        assert block["dispatch_action"]
        action = {"type": "plain_text_input", "action_id": block["element"]["action_id"], "block_id": block["block_id"]}
        self.act(message, action | {"value": text})

    def act(self, message, action):
        if not message.channel:  # the Home tab, which has no response_url
            where = {"container": {"type": "view"}, "trigger_id": self.slack.new_trigger(self.id)}
        else:
            container = {
                "message_ts": message.ts,
                "channel_id": message.channel,
                "is_ephemeral": bool(message.only_for),
                **({"thread_ts": message.thread_ts} if message.thread_ts else {}),
            }
            where = {"container": {"type": "message", **container}, **self._ways_back(message.channel, message)}
            if not message.only_for:  # Slack does not send an ephemeral message back
                where["message"] = {"ts": message.ts, "thread_ts": message.thread_ts, "blocks": message.blocks}
        self._interact({"type": "block_actions", "actions": [action], **where})

    def pick_in_form(self, field, option):
        element = self.fields[field]
        action = {"action_id": element["action_id"], "block_id": field, "selected_option": _option(element, option)}
        self._interact({"type": "block_actions", "actions": [action], "view": self.form, "container": {"type": "view"}})

    @property
    def fields(self):
        return {block["block_id"]: block["element"] for block in self.form["blocks"] if block["type"] == "input"}

    def submit(self, **entries):
        """Returns the errors that keep the form open, by field."""
        assert set(entries) <= set(self.fields), list(self.fields)
        values = {
            name: {element["action_id"]: _field_state(element, entries.get(name), self.id)}
            for name, element in self.fields.items()
        }
        self._interact({"type": "view_submission", "view": {**self.form, "state": {"values": values}}})
        return self.ack.body.get("errors", {})

    def _ways_back(self, channel, message=None):
        return {
            "response_url": self.slack.new_response_url(channel, self.id, message),
            "trigger_id": self.slack.new_trigger(self.id),
        }

    def _interact(self, payload):
        self._send("interactive", {"user": {"id": self.id}, "team": TEAM, **payload})

    def _send(self, kind, payload, retry=0):
        finished = len(self.bot.outcomes)
        self.ack = self.bot.deliver(kind, payload, retry)
        if self.patient:
            assert self.ack.status == 200, "".join(self.bot.log[-20:])
            if "errors" not in self.ack.body:
                self.bot.wait_for_outcomes(finished + 1)


class Thread:
    """`say` mentions the bot there and gives its reply. The first message is the thread's head."""

    def __init__(self, person, head=None):
        self.person = person
        self.where = {"thread_ts": head["ts"]} if head else {}

    def say(self, text, *files, by=None, **fields):
        person = by or self.person
        person.mention(text, *files, **self.where, **fields)
        self.where = self.where or {"thread_ts": person.event["ts"]}
        return person.last_reply if person.patient else None


def _option(menu, label):
    options = {option["text"]["text"]: option for option in menu["options"]}
    assert label in options, list(options)
    return options[label]


def _field_state(element, entry, user):
    if element["type"] == "static_select":
        return {"selected_option": _option(element, entry) if entry else element.get("initial_option")}
    if element["type"] == "file_input":
        return {"files": [file.upload(user) for file in entry or ()]}
    return {"value": element.get("initial_value") if entry is None else str(entry) or None}
