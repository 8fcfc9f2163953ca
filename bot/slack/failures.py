"""What can go wrong only in Slack, and the reply for anything that went wrong."""

from bot.errors import InputError
from bot.reply.failures import failure_reply
from bot.reply.parts import Ask, Reply, Text
from bot.wording.catalogue import Words


class SlackFailure(InputError):
    """Its words are under `failures` in slack.toml."""


class PassingFailure(SlackFailure):
    """The same request may well work next time, so its reply offers to try again."""


def reply_to_failure(error: InputError, language: str) -> Reply:
    if not isinstance(error, SlackFailure):
        return failure_reply(error, language)
    return Reply("refusal", language, "", [Text(Words(language)(f"slack.failures.{error.code}", **error.values))])


def in_one_paragraph(error: InputError, language: str) -> str:
    """For where a whole reply has no room: under a form's field, or in a terminal at start."""
    return " ".join(part.text for part in reply_to_failure(error, language).parts if isinstance(part, Text | Ask))
