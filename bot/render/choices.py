"""The answers to a question, for a surface that has no buttons."""

import shlex
from collections.abc import Sequence
from typing import NamedTuple

from bot.reply.parts import Choice
from bot.request.option_table import UNUSED
from bot.wording.catalogue import Words

CHOICES_LISTED = 20


class Typed(NamedTuple):
    options: list[tuple[str, str]]  # each as it is typed, with its label if that says more
    others: str  # how many are left off, if any


def to_type(choices: Sequence[Choice], say: Words) -> Typed:
    options = list(map(_as_typed, choices[:CHOICES_LISTED]))
    left_off = len(choices) - len(options)
    return Typed(options, say("reply.ask.others", count=left_off) if left_off else "")


def _as_typed(choice: Choice) -> tuple[str, str]:
    """Only a button has unused words to clear."""
    typed = " ".join(f"{name}={shlex.quote(value)}" for name, value in choice.changes.items() if name != UNUSED)
    return typed, "" if choice.label in (typed, *choice.changes.values()) else choice.label
