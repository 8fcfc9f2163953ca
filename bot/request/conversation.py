"""A message that follows another request: what it keeps of that one, and what it changes."""

from dataclasses import dataclass

from bot.request.parser import parse, spell
from bot.request.request import Request


@dataclass(frozen=True)
class Turn:
    request: Request
    keeps_files: bool  # the earlier files are scored, before any new ones


def follow_up(earlier: Request, text: str, language: str, *, brings_files: bool = False) -> Turn:
    """New counts or a new file start afresh. Anything else changes the earlier request."""
    new = parse(text, language)
    if brings_files or new.has_numbers or new.action != "score":
        return Turn(new, keeps_files=False)
    return Turn(parse(spell(earlier), earlier.language, new.options), keeps_files=True)
