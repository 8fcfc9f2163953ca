import re
import sys
from collections import Counter

import pytest
from rich.cells import cell_len

from tests.samples import table

HOSTILE = ["\x1b[31mred\x1b]0;title\x07", "[bold]x[/oops]", "\u202egnp\x9b2J"]


@pytest.mark.parametrize("flags", [(), ("--all",), ("--json",), ("--blocks",), ("positive=none",), ("actual=none",)])
def test_names_cannot_drive_the_terminal(shell, write, flags):
    path = write(table({"actual \x1b[2J": HOSTILE * 2, "predicted": HOSTILE * 2}), "a\x1b[5m.csv")
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", shell(path, *flags)[1])


def test_markup_stays_text(said, write):
    assert "[bold]x[/oops]" in said(write(table({"actual": HOSTILE, "predicted": HOSTILE})))


def test_a_question_names_options_that_are_safe_to_paste(shell, write):
    classes = ["$(reboot)", "big dog"]
    status, printed = shell(write(table({"actual": classes, "predicted": classes})), "cost=2")
    assert status == 3
    assert "positive='$(reboot)'" in printed and "positive='big dog'" in printed


def test_a_wide_matrix_keeps_its_numbers_whole(shell):
    matrix = [[123_456_789 + i * 12 + j for j in range(12)] for i in range(12)]
    printed = shell(str(matrix), "--all")[1]
    assert all(f"{count:,}" in printed for row in matrix for count in row)


@pytest.mark.parametrize("width", [5, 30, 40, 60, 80])
@pytest.mark.parametrize(
    "arguments",
    [
        ["4 2 1 3 dropout"],
        ["400000000000 2000000 1000 30000 vs 4 2 1 3 fraud lang=id"],
        [str([[123_456 + i * 7 + j for j in range(7)] for i in range(7)])],
    ],
    ids=["counts", "comparison", "matrix"],
)
def test_a_narrow_terminal_wraps_and_keeps_every_number(shell, monkeypatch, width, arguments):
    def numbers(printed):
        return Counter(re.findall(r"\d[\d.,]*\d%?|\d%", printed))

    wide = shell(*arguments, "--all")[1]
    monkeypatch.setenv("COLUMNS", str(width))
    narrow = shell(*arguments, "--all")[1]
    assert numbers(narrow) == numbers(wide)
    assert width < 40 or max(map(len, narrow.splitlines())) <= width


def test_wide_characters_keep_columns_in_line(shell, write):
    labels = ["猫", "しば犬", "fox"]
    lines = shell(write(table({"actual": labels * 4, "predicted": labels * 4})))[1].splitlines()
    start = next(at for at, line in enumerate(lines) if line.startswith("Actual"))
    assert len({cell_len(line) for line in lines[start : start + 4]}) == 1


@pytest.mark.parametrize(("no_color", "title"), [("", "\x1b[1mToo few"), ("1", "Too few")])
def test_only_a_terminal_that_wants_styles_gets_them(shell, monkeypatch, no_color, title):
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b" not in shell("4 2 1 3")[1]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert shell("4 2 1 3")[1].startswith(title)
