"""The command as a whole process, and the examples in the docs."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.samples import COUNTS, counts, stop
from tests.tables.test_formats import SAME_AS_CLEAN

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "examples" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SHOWN = [
    found for page in PAGES for found in re.findall(r"```console\n\$ confusion (.*)\n((?s:.*?))```", page.read_text())
]
MENTIONED = sorted(
    {
        found
        for page in PAGES
        for found in re.findall(r"`/?confusion ((?:\d|examples/|explain |sens)[^`]*)`", page.read_text())
    }
)


@pytest.fixture(autouse=True)
def from_the_root(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize(("command", "printed"), SHOWN, ids=[command for command, _ in SHOWN])
def test_output_shown_in_the_docs_is_real(shell, command, printed):
    assert shell(*shlex.split(command))[1] == printed


@pytest.mark.parametrize("command", MENTIONED)
def test_commands_mentioned_in_the_docs_are_answered(shell, command):
    assert shell(*shlex.split(command))[0] == 0


def test_the_python_examples_print_what_the_docs_say(capsys):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), re.DOTALL)
    code = "\n".join(blocks)
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code)


def test_the_dropout_file_holds_the_ten_students(ask):
    assert counts(ask("examples/dropout.csv", "dropout")) == COUNTS


def test_four_counts_load_no_heavy_library():
    code = "import sys; from bot.shell import run; run(['4 2 1 3 dropout', '--all']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "rich" in loaded
    assert not {"polars", "numpy", "scipy", "matplotlib", "slack_bolt"} & set(loaded)


def test_a_pipe_is_read_like_a_file():
    done = subprocess.run(
        [sys.executable, "-m", "bot", "/dev/stdin"],
        input=(ROOT / "examples/dropout.csv").read_bytes(),
        capture_output=True,
    )
    assert (done.returncode, b"4 caught (TP)" in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["missing.csv"], "no_such_file"),
        (["4 2 1 3", "--jsn"], "bad_arguments"),
        (["4", "-2", "1", "3"], "negative_count"),
        (["examples/spam.csv", "4 2 1 3"], "counts_and_file"),
    ],
)
def test_bad_arguments(ask, arguments, code):
    assert stop(ask(*arguments)) == code


def test_a_bad_setting_is_named(ask, monkeypatch):
    monkeypatch.setenv("CONFUSION_MAX_FILE_MB", "lots")
    assert "CONFUSION_MAX_FILE_MB" in ask("4 2 1 3")["error"]["message"]


def test_several_files_are_compared_as_separate_samples(ask, write):
    other = write((ROOT / "examples/dropout.csv").read_text(), "other.csv")
    (comparison,) = ask("examples/dropout.csv", other, "dropout")["comparisons"]
    assert (comparison["a"], comparison["b"], comparison["paired"]) == ("dropout.csv", "other.csv", False)


def test_files_with_different_positive_classes_are_not_compared(ask):
    assert stop(ask("examples/dropout.csv", "examples/spam.csv")) == "unlike_results"


@pytest.mark.parametrize("variant", ["json lines", "json array", "parquet", "crlf", "separator ' '", "xlsx"])
@pytest.mark.parametrize("name", ["run[1]", "run?", "run*"])
def test_a_path_is_never_a_pattern(ask, write, variant, name):
    write('{"actual": 1, "predicted": 0}\n{"actual": 0, "predicted": 0}\n', "run1")
    assert counts(ask(write(SAME_AS_CLEAN[variant], name))) == COUNTS


def test_a_file_named_like_an_option_is_a_file(ask, write, monkeypatch):
    monkeypatch.chdir(write(SAME_AS_CLEAN["crlf"], "score=high.csv").parent)
    assert counts(ask("score=high.csv", "spam")) == COUNTS
