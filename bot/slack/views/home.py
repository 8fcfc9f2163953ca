"""The Home tab: a one-screen guide with examples to click."""

from bot.render.blocks import Ticket
from bot.render.blocks.controls import Action, ticket_button
from bot.render.blocks.elements import Block, actions, bulleted, divider, header, line, note, paragraph, span
from bot.wording.catalogue import LANGUAGES, Words


def home_view(language: str) -> Block:
    words = Words(language)

    def in_language(text: str, code: str = language) -> Ticket:
        return Ticket(text=f"{text} lang={code}".strip())

    ways = [line(span(way["type"], "code"), span(f" {way['does']}")) for way in words.entry("slack.home.ways")]
    start = ticket_button(words("slack.home.open_form"), Action.FORM, in_language(""))
    translations = [
        ticket_button(Words(other)("slack.home.in_this_language"), Action.HOME, in_language("", other), number)
        for number, other in enumerate(LANGUAGES)
        if other != language
    ]
    examples = [
        ticket_button(example["label"], Action.EXAMPLE, in_language(example["text"]), number)
        for number, example in enumerate(words.entry("slack.home.examples"))
    ]
    blocks = [
        header(words("slack.home.title")),
        paragraph(words("slack.home.introduction")),
        bulleted(ways),
        actions([button for button in (start, *translations) if button]),
        divider(),
        paragraph(words("slack.home.try_one")),
        actions([button for button in examples if button]),
        note(words("slack.home.privacy")),
    ]
    return {"type": "home", "blocks": blocks}
