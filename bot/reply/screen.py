"""Fitting a reply on one phone screen. Whatever has no room there is behind More."""

from collections.abc import Sequence
from enum import IntEnum, auto

from bot.reply.parts import Ask, Bullets, Grid, Measures, Part, Reply, Text
from bot.wording.catalogue import Words
from metrics.records import Struct

WORDS_FOR_COUNTS = 130
WORDS_FOR_A_FILE = 190
STEPS_TO_TYPE = 3


class Need(IntEnum):
    """The order in which spare room is given out."""

    ASKED = auto()
    WARNING = auto()
    FACT = auto()
    STEP = auto()
    DETAIL = auto()
    GLOSS = auto()


class Line(Struct, frozen=True):
    """A line of a paragraph, which can be left off without the others."""

    text: str


class Spare(Struct, frozen=True):
    """Parts that show if there is room, and what stands in their place if not."""

    need: Need
    parts: Sequence[Part | Line]
    otherwise: Sequence[Part] = ()


Piece = Part | Line | Spare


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
    """Lists that end up next to each other become one, and so do lines."""
    shown: list[Part | Line] = []
    for piece in pieces:
        if isinstance(piece, Spare):
            shown += piece.otherwise if piece in without else piece.parts
        else:
            shown.append(piece)
    joined: list[Part | Line] = []
    for part in shown:
        match joined[-1:], part:
            case [Bullets(items)], Bullets():
                joined[-1] = Bullets([*items, *part.items])
            case [Line(text)], Line():
                joined[-1] = Line(f"{text}\n{part.text}")
            case _:
                joined.append(part)
    return [Text(part.text) if isinstance(part, Line) else part for part in joined]


def length(parts: Sequence[Part | Line], say: Words) -> int:
    """Words as a terminal prints them, where a bullet or a number is one too."""
    return sum(len(text.split()) for part in parts for text in _texts(part, say))


def what_to_type(reply: Reply) -> str:
    """The buttons of a reply, for a terminal."""
    say, sentences = Words(reply.language), []
    if reply.bar:
        sentences.append(say("reply.steps.type_bar", option=f"require={reply.bar[0].metric}:N%"))
    steps = [step.typed for step in reply.steps if step.typed not in ("", "show=charts")]  # --charts does that
    if typed := steps[:STEPS_TO_TYPE] + (["--all"] if reply.has_more else []):
        sentences.append(say("reply.steps.type_others", options=typed))
    return " ".join(sentences)


def _texts(part: Part | Line, say: Words) -> list[str]:
    match part:
        case Text() | Line():
            return [part.text]
        case Bullets():
            return [f"• {item}" for item in part.items]
        case Grid():
            return [cell for row in (part.header, *part.rows) for cell in row]
        case Measures():
            return [f"{'>' * row.leads} {row.name} {row.value} {row.interval} {row.meaning}" for row in part.rows]
        case Ask():
            return [part.text, say("reply.ask.type"), *(f"option {choice.label}" for choice in part.choices)]
