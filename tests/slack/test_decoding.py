"""Slack's encoding of what a person sent."""

import pytest

from bot.errors import InputError
from bot.slack.inbound.messages import decode, files_of, text_of


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("<@U0123|bot> spam <#C0123|team> <!here>", "spam"),
        ("<tel:4120-305|4120 305> 1 2", "4120 305 1 2"),
        ("<tel:5551234>", "5551234"),
        ("actual=<http://label.id|label.id>", "actual=label.id"),
        ("positive=<mailto:a@b.example|a@b.example>", "positive=a@b.example"),
        ("positive=&lt;!channel&gt; R&amp;D &amp;lt;", "positive=<!channel> R&D &lt;"),
        ("rename=<=50K:low,>50K:high", "rename=<=50K:low,>50K:high"),
    ],
)
def test_decoding_gives_back_what_was_typed(sent, typed):
    assert decode(sent) == typed


def test_pasted_cells_of_every_kind_become_a_rectangular_code_block():
    styled = [{"type": "text", "text": "pre", "style": {"bold": True}}, {"type": "text", "text": "dicted"}]
    rich = {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": styled}]}
    rows = [
        [{"type": "raw_text", "text": "true\tlabel"}, rich],
        [{"type": "raw_number", "value": 0, "text": "0"}, {"type": "raw_number", "value": 0.495, "text": "0.5"}],
        [None, {"type": "raw_text", "text": '5" nail'}],
        [{"type": "raw_text", "text": "1"}],
    ]
    message = {"text": "spam", "blocks": [{"type": "table", "rows": rows}]}
    assert text_of(message) == 'spam\n```\ntrue label\tpredicted\n0\t0.495\n\t"5"" nail"\n1\t\n```'


def test_a_file_named_only_inside_the_text_is_found():
    section = {"type": "rich_text_section", "elements": [{"type": "file", "file_id": "F012345678"}]}
    assert [file.id for file in files_of({"blocks": [{"type": "rich_text", "elements": [section]}]})] == ["F012345678"]


@pytest.mark.parametrize(("opening", "filler"), [("<!", "a"), ("<@", "A"), ("<http:", "a"), ("<!a|", "a"), ("", "<!a")])
def test_a_long_token_that_never_closes_is_left_as_typed(opening, filler):
    """At this length, a pattern that backtracks would not finish."""
    sent = opening + filler * 1_000_000
    assert decode(sent) == sent


def test_ragged_cells_are_not_padded_without_limit():
    rows = [[None] * 10_000] + [[None]] * 10_000
    with pytest.raises(InputError, match="text_too_long"):
        text_of({"blocks": [{"type": "table", "rows": rows}]})
