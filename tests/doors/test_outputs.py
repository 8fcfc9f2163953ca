"""Saving and posting from a shell: what is left behind, and the exit status."""

import json
import os
import re
import resource
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.samples import ACTUAL, PREDICTED, stop, table
from tests.slack.stand_in import StandIn
from tests.slack.stand_in.bot_process import environment
from tests.slack.stand_in.workspace import BOT_TOKEN

ROOT = Path(__file__).parents[2]
ROWS = table({"name": [f"Person{i}" for i in range(10)], "actual": ACTUAL, "predicted": PREDICTED})
# The exit status alone, and with something that could not be saved or posted.
GATES = [("99 0 1 50", 0, 2), ("50 0 50 50", 4, 4), ("9 0 1 5", 5, 5)]
BAR = "require=recall:90%"


@pytest.fixture(scope="module")
def stand_in():
    with StandIn() as running:
        yield running


@pytest.fixture
def slack(stand_in, monkeypatch):
    for name, value in environment(stand_in, SLACK_BOT_TOKEN=BOT_TOKEN).items():
        monkeypatch.setenv(name, value)
    stand_in.channel_named["models"] = channel = stand_in.new_id("C")
    stand_in.joined.add(channel)
    return stand_in


def posted(slack):
    return slack.messages[slack.channel_named["models"]]


@pytest.mark.parametrize(("counts", "status", "_"), GATES)
def test_a_gate_is_posted_whatever_its_outcome(shell, slack, counts, status, _):
    found, printed = shell(counts, BAR, "--post", "#models")
    (message,) = posted(slack)
    assert (found, "Posted to #models" in printed) == (status, True)
    assert printed.splitlines()[0] in message.words


@pytest.mark.parametrize(("counts", "_", "status"), GATES)
def test_a_failed_post_is_an_error_that_hides_no_gate(shell, slack, monkeypatch, counts, _, status):
    found, printed = shell(counts, BAR, "--post", "#modles")
    assert (found, "Recall" in printed, "#modles" in printed) == (status, True, True)
    monkeypatch.delenv("SLACK_BOT_TOKEN")
    found, printed = shell(counts, BAR, "--post", "#models", "--json")
    assert (found, json.loads(printed)["error"]["code"]) == (status, "post_no_token")
    assert json.loads(printed)["verdict"]


@pytest.mark.parametrize(("counts", "_", "status"), GATES)
def test_a_failed_save_stops_neither_the_post_nor_the_gate(shell, slack, tmp_path, counts, _, status):
    found, printed = shell(counts, BAR, "--report", tmp_path / "gone/report.html", "--post", "#models")
    assert (found, "No such file or directory" in printed, len(posted(slack))) == (status, True, 1)


@pytest.mark.parametrize("gate", [BAR, "baseline=old.csv"])
def test_a_gate_with_nothing_to_judge_does_not_pass(ask, gate):
    assert stop(ask("", "churn", gate)) == "no_numbers"


def test_a_refusal_is_neither_posted_nor_saved(shell, slack, tmp_path):
    assert shell("4 2 1", "--post", "#models", "--report", tmp_path / "report.html")[0] == 2
    assert not (posted(slack) or list(tmp_path.iterdir()))


def test_a_file_that_cannot_be_finished_leaves_the_old_one(write, tmp_path):
    old = write("last week's", "report.html")
    done = subprocess.run(
        [sys.executable, "-m", "bot", "4 2 1 3", "--report", old],
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)),
    )
    assert (done.returncode, "File too large" in done.stderr) == (2, True)
    assert (list(tmp_path.iterdir()), old.read_text()) == ([old], "last week's")


def test_a_replaced_file_keeps_its_link_and_its_permissions(shell, write, tmp_path):
    (private := write("old", "private.html")).chmod(0o600)
    (link := tmp_path / "latest.html").symlink_to(private)
    assert shell("4 2 1 3", "--report", link)[0] == 0
    assert (link.is_symlink(), private.stat().st_mode & 0o777, "Recall" in private.read_text()) == (True, 0o600, True)


def test_the_predictions_are_never_overwritten(ask, write):
    path = write(ROWS)
    assert stop(ask("--report", path, "4 2 1 3")) == "wrong_ending"
    assert stop(ask(path, "list=mistakes", "--out", path)) == "would_overwrite"
    assert path.read_text() == ROWS


def test_listed_rows_go_to_a_file_and_never_to_a_channel(shell, slack, write, tmp_path):
    status, _ = shell(write(ROWS), "spam", "list=misses", "--out", tmp_path / "misses.csv", "--post", "#models")
    assert (status, (tmp_path / "misses.csv").read_text("utf-8-sig")) == (0, "name,actual,predicted\nPerson8,1,0\n")
    assert posted(slack)
    assert "Person" not in str(posted(slack))


def test_who_to_contact_needs_no_outcomes(ask, shell, write, tmp_path):
    path = write("name,risk_score\nAyu,0.2\nBudi,0.9\nCici,0.5\n")
    assert shell(path, "top=2", "--out", tmp_path / "calls.csv")[0] == 0
    found = ask(path, "top=2")
    assert (found["listing"]["total"], "Budi" in str(found)) == (2, False)
    assert (tmp_path / "calls.csv").read_text("utf-8-sig").split()[1:] == ["Budi,0.9", "Cici,0.5"]


def test_no_rows_are_written_unless_they_were_asked_for(ask, write, tmp_path):
    assert ask(write(ROWS), "spam", "--out", tmp_path / "rows.csv")["error"]["code"] == "no_rows_listed"
    assert not (tmp_path / "rows.csv").exists()


def test_help_makes_no_report(ask, tmp_path):
    assert stop(ask("help", "--report", tmp_path / "report.html")) == "nothing_to_report"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("job", "flagged", "status"), [(0, "1", 0), (0, "0", 4), (1, "0", 4)])
def test_the_jobs_in_the_docs_keep_the_status_of_the_gate(slack, write, tmp_path, job, flagged, status):
    def predictions(flag):
        days = [f"2026-03-{1 + i % 28:02}" for i in range(1000)]
        return table({"id": range(1000), "date": days, "actual": [1, 0] * 500, "predicted": [flag, 0] * 499 + [1, 0]})

    (tmp_path / "models").mkdir()
    for name, flag in (("new.csv", flagged), ("recent.csv", flagged), ("models/in-use.csv", "1")):
        write(predictions(flag), name)
    step = re.findall(r"name: Judge\n.*?run: \|?(.*?)(?:\n +- name|```)", (ROOT / "docs/builds.md").read_text(), re.S)
    script = step[job].replace("confusion", f"{shlex.quote(sys.executable)} -m bot")
    settings = os.environ | {"GITHUB_STEP_SUMMARY": "page.md", "PYTHONPATH": str(ROOT)}
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=tmp_path, env=settings, capture_output=True)
    assert done.returncode == status, done
    assert posted(slack) if job else (tmp_path / "page.md").read_bytes() == done.stdout
