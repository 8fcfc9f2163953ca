"""A reply as GitHub's Markdown, for a pull request or a job's summary. Every string in it is escaped."""

import re
from collections.abc import Sequence

from bot.render.choices import to_type
from bot.reply.parts import Ask, Bullets, Grid, Measures, Part, Reply, Text
from bot.wording.catalogue import Words
from bot.wording.user_text import printable

_MARKS = {"passes": "✅ ", "fails": "❌ ", "cannot_tell": "❔ ", None: ""}
_MARKUP = re.compile(r"[\\`*\[\]<>|~&#$]|(?<![^\W_])_|_(?![^\W_])|^[-+=]")
_LIST_NUMBER = re.compile(r"^\d+(?=[.)](?:\s|$))")
# GitHub finds mentions, issues, links and emoji in the text after escapes are undone, so a word joiner breaks them up.
_LINKED = re.compile(r"(?<=@)(?=\w)|(?<=#)(?=\d)|(?<=GH-)(?=\d)|(?<=:)(?=//|[\w+-]+:)|(?<=www)(?=\.)", re.IGNORECASE)


def markdown(reply: Reply, outcome: str | None = None) -> str:
    """`outcome` is the verdict's, if there is a bar."""
    say = Words(reply.language)
    blocks = [f"### {_MARKS[outcome]}{_line(reply.title)}", *(_block(part, say) for part in reply.parts)]
    return "\n\n".join(filter(None, blocks))


def _block(part: Part, say: Words) -> str:
    match part:
        case Text(text, "code"):
            return "\n".join(f"    {printable(line)}" for line in text.split("\n"))
        case Text(text, "heading"):
            return f"#### {_line(text)}"
        case Text(text, style):
            lines = "  \n".join(map(_line, text.split("\n")))
            return f"> {lines}" if style == "note" else lines
        case Bullets(items):
            return "\n".join(f"- {_line(item)}" for item in items)
        case Grid(header, rows):
            sides = [":--", *["--:" if part.numeric else ":--"] * (len(header) - 1)]
            return _table(list(map(_line, header)), sides, [list(map(_line, row)) for row in rows])
        case Measures():
            return _measures(part, say)
        case Ask(text, choices):
            typed = to_type(choices, say)
            items = [f"{option} ({label})" if label else option for option, label in typed.options]
            asked: list[Part] = [Text(f"{text} {say('reply.ask.type')}"), Bullets(items), Text(typed.others)]
            return "\n\n".join(_block(each, say) for each in asked).rstrip()


def _measures(measures: Measures, say: Words) -> str:
    header = [say(f"report.column.{key}") for key in ("metric", "value", "interval", "meaning")]
    rows = [
        [
            f"**{_line(cell)}**" if row.leads and cell else _line(cell)
            for cell in (row.name, row.value, row.interval, row.meaning)
        ]
        for row in measures.rows
    ]
    return _table(header, [":--", "--:", ":--", ":--"], rows)


def _table(header: Sequence[str], sides: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, sides, *rows))


def _line(text: str) -> str:
    unlinked = _LINKED.sub("\u2060", printable(text).strip())
    return _LIST_NUMBER.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", unlinked))
