"""The Home tab: a one-screen guide with examples to click."""

from bot.render.blocks import Ticket
from bot.render.blocks.controls import Action
from bot.render.blocks.elements import (
    Block,
    actions,
    bulleted,
    button,
    divider,
    header,
    line,
    note,
    paragraph,
    rich_text,
    span,
)
from bot.wording.catalogue import LANGUAGES, Words


def home_view(language: str) -> Block:
    words = Words(language)

    ways = [line(span(way["type"], "code"), span(f" {way['does']}")) for way in words.entry("slack.home.ways")]
    others = [block for other in LANGUAGES if other != language for block in _way_in(Words(other))]
    examples = [
        _button(words, example["label"], Action.EXAMPLE, example["text"], number)
        for number, example in enumerate(words.entry("slack.home.examples"))
    ]
    blocks = [
        header(words("slack.home.title")),
        paragraph(words("slack.home.introduction")),
        bulleted(ways),
        actions([_form_button(words)]),
        *others,
        divider(),
        paragraph(words("slack.home.try_one")),
        actions(examples),
        note(words("slack.home.privacy")),
    ]
    return {"type": "home", "blocks": blocks}


def _way_in(words: Words) -> list[Block]:
    """The tab cannot remember who reads which language, so every other one has its own few lines."""
    first_way = words.entry("slack.home.ways")[0]["type"]
    whole_tab = _button(words, words("slack.home.in_this_language"), Action.HOME)
    return [
        divider(),
        rich_text(line(span(f"{words('slack.home.way_in')} "), span(first_way, "code"))),
        actions([_form_button(words), whole_tab]),
    ]


def _form_button(words: Words) -> Block:
    return _button(words, words("slack.home.open_form"), Action.FORM)


def _button(words: Words, label: str, action: Action, text: str = "", number: int = 0) -> Block:
    return button(label, f"{action}:{number}", str(Ticket(text=f"{text} lang={words.language}".strip()).pack()))
