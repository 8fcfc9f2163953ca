"""Fitting a reply on one phone screen. Whatever has no room there is behind More."""

from collections.abc import Sequence
from enum import IntEnum

from bot.reply.parts import Ask, Bullets, Grid, Measures, Part, Reply, Text
from bot.request import options
from bot.wording.catalogue import Words
from metrics.records import Struct

WORDS_FOR_COUNTS = 130
WORDS_FOR_A_FILE = 190
STEPS_TO_TYPE = 3


class Need(IntEnum):
    """The order in which spare room is given out."""

    ASKED = -1
    WARNING = 0
    FACT = 1
    DETAIL = 2
    GLOSS = 3


class Spare(Struct, frozen=True):
    """Parts that show if there is room, and what stands in their place if not."""

    need: Need
    parts: Sequence[Part]
    otherwise: Sequence[Part] = ()


Piece = Part | Spare


def left_off(pieces: Sequence[Piece], room: int, say: Words) -> list[Spare]:
    """The spare pieces that do not fit in so many words, beside everything that must show."""
    room -= sum(length(piece.otherwise if isinstance(piece, Spare) else [piece], say) for piece in pieces)
    left = []
    for spare in sorted((piece for piece in pieces if isinstance(piece, Spare)), key=lambda spare: spare.need):
        extra = length(spare.parts, say) - length(spare.otherwise, say)
        if extra <= max(room, 0):
            room -= extra
        else:
            left.append(spare)
    return left


def laid_out(pieces: Sequence[Piece], without: Sequence[Spare] = ()) -> list[Part]:
    """Lists that end up next to each other become one."""
    parts: list[Part] = []
    for piece in pieces:
        for part in (piece.otherwise if piece in without else piece.parts) if isinstance(piece, Spare) else [piece]:
            if isinstance(part, Bullets) and parts and isinstance(parts[-1], Bullets):
                parts[-1] = Bullets([*parts[-1].items, *part.items])
            else:
                parts.append(part)
    return parts


def length(parts: Sequence[Part], say: Words) -> int:
    """Words as a terminal prints them, where a bullet or a number is one too."""
    return sum(len(text.split()) for part in parts for text in _texts(part, say))


def what_to_type(reply: Reply) -> str:
    """The buttons of a reply, for a terminal."""
    say, sentences = Words(reply.language), []
    if reply.bar:
        sentences.append(say("reply.steps.type_bar", option=f"require={reply.bar[0].metric}:N%"))
    typed = [" ".join(options.write(*each) for each in step.changes.items() if each[1]) for step in reply.steps]
    typed = [each for each in typed if each not in ("", "show=charts")]  # a terminal has --charts for that
    if typed := typed[:STEPS_TO_TYPE] + (["--all"] if reply.has_more else []):
        sentences.append(say("reply.steps.type_others", options=typed))
    return " ".join(sentences)


def _texts(part: Part, say: Words) -> list[str]:
    match part:
        case Text():
            return [part.text]
        case Bullets():
            return [f"• {item}" for item in part.items]
        case Grid():
            return [cell for row in (part.header, *part.rows) for cell in row]
        case Measures():
            return [f"{'>' * row.leads} {row.name} {row.value} {row.interval} {row.meaning}" for row in part.rows]
        case Ask():
            return [part.text, say("reply.ask.type"), *(f"option {choice.label}" for choice in part.choices)]
