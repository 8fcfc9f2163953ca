"""Scripts written for release 0.1.0 still find their keys and numbers.

answers.json holds what that release printed. Intervals, findings and wording may improve, so it has only their keys.
"""

import json
import shlex
from pathlib import Path

import pytest

STORED = json.loads(Path(__file__).with_name("answers.json").read_text())
ROOT = Path(__file__).parents[2]


def leaves(node, path=""):
    """Each value by its path, such as `models.0.counts.tp`."""
    if not isinstance(node, dict | list):
        return {path: node}
    found = {}
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        found |= leaves(child, f"{path}.{key}" if path else str(key))
    return found


@pytest.fixture
def answer(ask, monkeypatch):
    monkeypatch.chdir(ROOT)
    return lambda command: leaves(ask(*shlex.split(command)))


@pytest.mark.parametrize("command", STORED["values"])
def test_a_documented_command_gives_the_same_values(answer, command):
    found, expected = answer(command), STORED["values"][command]
    assert {path: found.get(path) for path in expected} == pytest.approx(expected)


@pytest.mark.parametrize("command", STORED["keys"])
def test_no_key_has_gone(answer, command):
    assert set(STORED["keys"][command]) - set(answer(command)) == set()
