"""The command as a whole process."""

import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.samples import COUNTS, counts, stop
from tests.tables.test_formats import SAME_AS_CLEAN

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def from_the_root(monkeypatch):
    monkeypatch.chdir(ROOT)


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


def test_several_files_are_compared_by_id_or_as_separate_samples(ask, write):
    other = write((ROOT / "examples/dropout.csv").read_text(), "other.csv")
    assert ask("examples/dropout.csv", other, "dropout")["comparisons"][0]["paired"]
    (comparison,) = ask("examples/dropout.csv", other, "dropout", "id=none")["comparisons"]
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


@pytest.mark.parametrize("variant", ["crlf", "parquet", "json lines"])
def test_a_file_name_that_is_not_utf8(ask, said, write, variant):
    path = write(SAME_AS_CLEAN[variant], os.fsdecode(b"caf\xe9.csv"))
    assert counts(ask(path)) == COUNTS
    assert "caf\ufffd.csv" in said(path)
    assert stop(ask(path.with_suffix(".tsv"))) == "no_such_file"


def in_a_shell(line, **settings):
    command = line.replace("confusion", f"{shlex.quote(sys.executable)} -m bot")
    done = subprocess.run(["sh", "-c", command], capture_output=True, text=True, env=os.environ | settings)
    assert "Traceback" not in done.stderr and "Exception" not in done.stderr
    return done.returncode, " ".join((done.stdout + done.stderr).split())


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("confusion - <&-", 2, "empty"),
        ("confusion 4 2 1 3 >&-", 0, ""),
        ("confusion examples/dropout.csv dropout 2>&-", 0, "4 caught"),
        ("confusion 4 2 1 3 >/dev/full", 1, "the disk is full"),
        ("confusion 4 2 1 3 --json >/dev/full", 1, "the disk is full"),
        ("confusion manifest >/dev/full", 1, "No space"),
        ("ulimit -f 1; confusion - <examples/spam.csv", 2, "temporary folder is full"),
    ],
)
def test_closed_and_full_streams(line, status, words):
    if "/dev/full" in line and not Path("/dev/full").exists():
        pytest.skip("this system has no full device")
    found, printed = in_a_shell(line, PYTHONDONTWRITEBYTECODE="1")
    assert (found, words in printed) == (status, True)


@pytest.mark.parametrize(("arguments", "status"), [(["4 2 1 3"], 0), (["4 2 1", "--json"], 2), (["--help"], 0)])
def test_a_closed_pipe_is_quiet_and_keeps_the_status(arguments, status):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([sys.executable, "-m", "bot", *arguments], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (status, b"")


def test_no_usable_temporary_folder(ask, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    assert stop(ask("examples/dropout.csv")) == "scratch_unwritable"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_leaves_no_copy_of_standard_input(tmp_path, number):
    with subprocess.Popen(
        [sys.executable, "-m", "bot", "-"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        process.stdin.write(b"1,1\n" * 1_000_000)  # more than a pipe holds, so copying has begun
        process.stdin.flush()
        assert list(tmp_path.rglob("0"))
        process.send_signal(number)
        assert (process.communicate()[1], process.returncode) == (b"", 128 + number)
    assert not list(tmp_path.iterdir())


def test_ctrl_c_while_loading_is_quiet():
    code = (
        "import signal, sys; from bot.cli import main; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "sys.addaudithook(lambda event, of: event == 'import' and of[0] == 'pydantic' and signal.raise_signal(2));"
        "sys.exit(main())"
    )
    done = subprocess.run([sys.executable, "-c", code, "4 2 1 3"], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")
