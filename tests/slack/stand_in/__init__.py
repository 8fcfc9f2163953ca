"""A stand-in for Slack on loopback, built from Slack's published rules. It was never compared with live Slack."""

from tests.slack.stand_in.bot_process import BotProcess
from tests.slack.stand_in.person import Person, Thread
from tests.slack.stand_in.server import StandIn
from tests.slack.stand_in.workspace import File, Message

__all__ = ["BotProcess", "File", "Message", "Person", "StandIn", "Thread"]
