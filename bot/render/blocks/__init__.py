"""A reply as Slack's Block Kit."""

from bot.render.blocks.layout import Message, message, preview, shared_message, status_message, without_rows
from bot.render.blocks.ticket import Ticket

__all__ = ["Message", "Ticket", "message", "preview", "shared_message", "status_message", "without_rows"]
