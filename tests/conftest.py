import json

import pytest
from hypothesis import settings

from bot.shell import run

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val, argname):
    """Zipped bytes hold the time, and parallel workers must agree on each test's name."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(autouse=True)
def default_settings(monkeypatch):
    for name in ("CONFUSION_LANG", "CONFUSION_MAX_FILE_MB", "CONFUSION_USE_CASES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("COLUMNS", "100")


@pytest.fixture
def shell(capsys):
    """Run the command, and give its exit status and everything that it printed."""

    def call(*arguments):
        status = run([str(each) for each in arguments])
        printed = capsys.readouterr()
        assert "Traceback" not in printed.err, printed.err
        return status, printed.out + printed.err

    return call


@pytest.fixture
def said(shell):
    """The reply as one line."""
    return lambda *arguments: " ".join(shell(*arguments)[1].split())


@pytest.fixture
def ask(shell):
    """The reply as JSON."""

    def call(*arguments):
        status, printed = shell(*arguments, "--json")
        found = json.loads(printed)
        answered = (
            {"passes": 0, "fails": 4, "cannot_tell": 5}[found["verdict"]["outcome"]] if found.get("verdict") else 0
        )
        assert status == (2 if "error" in found else 3 if "question" in found else answered)
        return found

    return call


@pytest.fixture
def write(tmp_path):
    """Save text or bytes as a file."""

    def save(content, name="predictions.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def score(ask, write):
    return lambda content, *arguments: ask(write(content), *arguments)
