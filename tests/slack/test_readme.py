"""The exchange that opens the README is what the bot sends."""

import re
import textwrap

import pytest

from tests.pages import ROOT, blocks, shortened_as

WIDTH = 100


def as_lines(block):
    """A block much as Slack lays it out, with each control in square brackets."""
    match block["type"]:
        case "table":
            rows = [[cell["text"] for cell in row] for row in block["rows"]]
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            return ["", *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows), ""]
        case "actions":
            return [" ".join(f"[{(each.get('text') or each['placeholder'])['text']}]" for each in block["elements"])]
    return [line for paragraph in words(block).splitlines() for line in textwrap.wrap(paragraph, WIDTH)]


def words(node):
    if "elements" in node:
        return ("\n" if node["type"] in ("rich_text", "rich_text_list") else "").join(map(words, node["elements"]))
    return node["text"] if isinstance(node["text"], str) else words(node["text"])


def transcript(reply):
    return "".join(f"{line}\n" for block in reply.blocks for line in as_lines(block))


@pytest.mark.parametrize("mode", ["socket"])
def test_the_exchange_is_real(thread, slack):
    (exchange,) = blocks("text", ROOT / "README.md")
    turns = re.findall(r"You: @confusion (.*?)(?: +📎 (.*))?\n\n((?s:.*?\n))(?:\n(?=You: )|\Z)", exchange)
    assert len(turns) == 2
    for text, name, shown in turns:
        files = [slack.add_file(name, (ROOT / "examples" / name).read_bytes())] if name else []
        assert shortened_as(shown, transcript(thread.say(text, *files))) == shown
