"""The manual says what the product does: its examples are run, and its links and lists are checked."""

import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from bot.render.blocks.ticket import Ticket
from bot.request.option_table import OPTIONS, UNUSED
from bot.slack.settings import Settings
from tests.pages import PAGES, ROOT, blocks, shortened_as

DOCS = ROOT / "docs"
SHOWN = dict(block.removeprefix("$ confusion ").split("\n", 1) for block in blocks("console", *PAGES))
MENTIONED = sorted(
    {
        command
        for page in PAGES
        for command in re.findall(r"`/?confusion ((?:\d|examples/|explain )[^`]*)`", page.read_text())
    }
)


def table_rows(page, heading):
    """The cells of the first table under a heading, without code marks."""
    table = re.search(r"(?m)^\|[-|]+\n((?:\|.*\n)+)", (DOCS / page).read_text().split(f"# {heading}\n")[1])[1]
    return [[cell.strip().replace("`", "") for cell in line.split("|")[1:-1]] for line in table.splitlines()]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(r"(?s)```.*?```", "", page.read_text()))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture(autouse=True)
def from_the_root(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize("command", SHOWN)
def test_output_that_is_shown_is_real(shell, command):
    _, printed = shell(*shlex.split(command))
    assert shortened_as(SHOWN[command], printed) == SHOWN[command]


@pytest.mark.parametrize("command", MENTIONED)
def test_commands_that_are_mentioned_are_answered(shell, command):
    assert shell(*shlex.split(command))[0] == 0


def test_the_python_examples_print_what_they_say(capsys):
    code = "\n".join(blocks("python", DOCS / "python.md"))
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code)


@pytest.mark.parametrize(("sentence", "option"), table_rows("start.md", "Ask in your own words"))
def test_sentences_are_taken_as_shown(ask, sentence, option):
    name, value = option.split("=")
    assert ask("examples/payments.csv", "fraud", sentence)["request"]["options"] == {"use": "fraud", name: value}


@pytest.mark.parametrize(("key", "phrases", "lead", "_"), table_rows("start.md", "Say what it is for"))
def test_uses_lead_as_shown(ask, key, phrases, lead, _):
    for words in (key, *phrases.split(", ")):
        advice = ask("4 2 1 3", words)["advice"]
        assert (advice["use_case"], advice["lead"]) == (key, lead)


@pytest.mark.parametrize(("typed", "_"), table_rows("start.md", "Other ways to give numbers"))
def test_each_way_to_give_numbers_is_scored(ask, typed, _):
    assert ask(typed)["models"]


def test_the_example_use_case_is_taken(said, write, monkeypatch):
    (use_case,) = blocks("toml", DOCS / "options.md")
    monkeypatch.setenv("CONFUSION_USE_CASES", str(write(use_case, "uses.toml")))
    assert "4 of 5 late parcels" in said("4 2 1 3 delivery delays")


def test_every_option_is_listed():
    listed = set(re.findall(r"([\w-]+)=", " ".join(row[0] for row in table_rows("options.md", "Options"))))
    assert listed == set(OPTIONS) - {UNUSED}


def test_every_key_of_the_json_is_listed(ask):
    result = ask("4 2 1 3")
    for heading, keys in (("JSON", result), ("A model", result["models"][0])):
        assert {key for row in table_rows("json.md", heading) for key in row[0].split(", ")} == set(keys)


def test_the_example_of_a_button_opens():
    (value,) = blocks("json", DOCS / "json.md")
    assert json.loads(Ticket.unpack(value).pack()) == json.loads(value)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_anchors_resolve(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https://)([^)"]+)', page.read_text()):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_links_to_every_page():
    linked = set(re.findall(r"\(docs/(\w+\.md)", (ROOT / "README.md").read_text()))
    assert linked == {page.name for page in DOCS.glob("*.md")}


def test_the_paths_on_the_architecture_page_exist():
    paths = re.findall(r"`((?:bot|metrics|tests|benchmarks)/[^`]*)`", (DOCS / "architecture.md").read_text())
    assert paths
    assert [path for path in paths if not list(ROOT.glob(path))] == []


def test_the_example_files_are_what_their_script_writes(tmp_path):
    subprocess.run([sys.executable, shutil.copy(ROOT / "examples/make.py", tmp_path)], check=True)
    written = {path.name: path.read_text() for path in tmp_path.glob("*.csv")}
    assert written == {path.name: path.read_text() for path in ROOT.glob("examples/*.csv")}


def test_every_setting_is_listed():
    assert {row[0] for row in table_rows("deploy.md", "Settings")} == set(map(str.upper, Settings.model_fields))
