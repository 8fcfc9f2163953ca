"""The summary for a pull request, as a Markdown parser reads it."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.render.choices import to_type
from bot.render.markdown import markdown
from bot.reply.parts import Ask, Bullets, Choice, Grid, Measure, Measures, Reply, Text
from bot.wording.catalogue import Words
from tests.samples import ACTUAL, PREDICTED, table

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
SIGNS = [*"\\`*_[]()<>|~&#$!-+=:.@1a ", "<b>", "&amp;", "---", "1.", "1) ", "![x](y)", "    "]


def shape(text):
    return [token.type for token in PARSER.parse(text)]


def texts(text):
    """What each paragraph, item and cell says. Any markup in it shows under its name."""
    inline = [token.children for token in PARSER.parse(text) if token.type == "inline"]
    said = ("".join(each.content if each.type == "text" else each.type for each in pieces) for pieces in inline)
    return [each.replace("\u2060", "") for each in said]


def reply_of(name):
    parts = [
        Text(name),
        Text(name, "heading"),
        Text(name, "note"),
        Bullets([name]),
        Grid([name, name], [[name, name]]),
        Measures([Measure(name, name, name, name)]),
    ]
    return markdown(Reply("report", "en", name, parts))


@given(st.lists(st.sampled_from(SIGNS), min_size=1, max_size=6).map("".join).filter(str.strip))
def test_any_name_stays_text_wherever_it_stands(name):
    assert shape(reply_of(name)) == shape(reply_of("NAME"))
    assert texts(reply_of(name)) == [each.replace("NAME", name.strip()) for each in texts(reply_of("NAME"))]


@pytest.mark.parametrize("name", ["@octocat", "#12", "GH-12", "https://example.com", "www.example.com", ":tada:"])
def test_a_name_mentions_nobody_and_links_nowhere(name):
    assert name not in PARSER.render(reply_of(name))


def test_plain_names_are_left_readable():
    assert reply_of("forest_prob, 91.3% (88–94%)").startswith("### forest_prob, 91.3% (88–94%)\n")


def test_choices_are_things_to_type():
    asked = Ask("Which?", [Choice(str(i), {"positive": f"class {i}"}) for i in range(22)])
    *_, last, others = texts(markdown(Reply("question", "en", "One question", [asked])))
    assert (last, others) == ("positive='class 19' (19)", "… and 2 more")


@pytest.mark.parametrize(
    ("counts", "status", "mark"), [("99 0 1 50", 0, "✅"), ("50 0 50 50", 4, "❌"), ("9 0 1 5", 5, "❔")]
)
def test_a_gate_shows_its_outcome_and_keeps_its_status(shell, counts, status, mark):
    found, printed = shell(counts, "require=recall:90%", "--markdown")
    assert (found, printed[:5]) == (status, f"### {mark}")
    assert shape(printed).count("table_open") == 2


@pytest.mark.parametrize("language", ["en", "id"])
def test_it_holds_every_number_of_the_reply(shell, write, language):
    arguments = write(table({"actual": ACTUAL, "predicted": PREDICTED})), "spam", f"lang={language}", "--all"
    numbers = re.findall(r"\d[\d.,]*\d|\d", " ".join(texts(shell(*arguments, "--markdown")[1])))
    assert set(re.findall(r"\d[\d.,]*\d|\d", shell(*arguments)[1])) <= set(numbers)


def test_a_refusal_is_markdown_too_so_that_a_summary_says_why(shell):
    status, printed = shell("missing.csv", "--markdown")
    assert (status, "code_block" in shape(printed)) == (2, True)


def test_a_suggestion_is_only_what_has_to_be_typed():
    choice = Choice("top=77", {"top": "77", "unused": ""})
    assert to_type([choice], Words("en")).options == [("top=77", "")]
