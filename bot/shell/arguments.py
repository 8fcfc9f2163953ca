"""A command line to its flags, its files and its words."""

import argparse
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from bot.errors import InputError
from bot.local_files import FILE_NAME, readable
from bot.request import options
from bot.settings import Preferences
from metrics.records import Struct

USAGE = """confusion 4 2 1 3 dropout
       confusion FILE [FILE ...] [USE] [NAME=VALUE ...]   (- reads standard input)
       confusion help | explain METRIC
       confusion serve | manifest [--url URL] | doctor"""
STATUSES = "Exit status: 0 answered, 1 a fault, 2 refused, 3 a question, 4 fails the bar, 5 cannot tell."


class Flags(Struct):
    json: bool = False
    blocks: bool = False
    markdown: bool = False
    all: bool = False
    charts: Path | None = None
    report: Path | None = None
    out: Path | None = None
    post: str | None = None


class _Parser(argparse.ArgumentParser):
    def __init__(self) -> None:
        super().__init__(prog="confusion", usage=USAGE, epilog=STATUSES, allow_abbrev=False)
        output = self.add_mutually_exclusive_group()
        output.add_argument("--json", action="store_true", help="print the report as JSON")
        output.add_argument("--markdown", action="store_true", help="print the reply as Markdown, for a pull request")
        output.add_argument("--blocks", action="store_true", help="print the Slack message as Block Kit JSON")
        self.add_argument("--all", action="store_true", help="show every metric, class, group and finding")
        self.add_argument("--charts", metavar="DIR", type=Path, help="write the charts to DIR as PNG files")
        self.add_argument("--report", metavar="FILE.html", type=Path, help="write a report as one web page")
        self.add_argument("--out", metavar="FILE.csv", type=Path, help="write the rows that list= asks for")
        self.add_argument("--post", metavar="CHANNEL", help="post the reply to Slack, with SLACK_BOT_TOKEN")

    def error(self, message: str) -> NoReturn:
        raise InputError("bad_arguments", problem=readable(message))


def take_apart(arguments: Sequence[str]) -> tuple[Flags, list[str], list[str]]:
    """The flags, the paths and the words."""
    flags, rest = _Parser().parse_known_args(arguments, Flags())
    paths = [each for each in rest if _is_file(each)]
    return flags, paths, [readable(each) for each in rest if each not in paths]


def as_typed(word: str) -> str:
    """The shell has taken the quotes off `actual="true label"`, so they go back on."""
    if "\n" in word:  # a table, whose first and last lines must stay its own
        return f"\n{word}\n"
    return options.requoted(word)


def refuse_unknown_flags(words: Sequence[str]) -> None:
    if unknown := next((each for each in words if re.fullmatch(r"--?[a-zA-Z][\w-]*", each)), None):
        raise InputError("bad_arguments", problem=unknown)


def check_outputs(flags: Flags, paths: Sequence[str]) -> None:
    """With its own name left out, a flag would take the file of predictions for the one to overwrite."""
    for flag, path, endings in (("--report", flags.report, (".html", ".htm")), ("--out", flags.out, (".csv",))):
        if path and path.suffix.lower() not in endings:
            example = f"{flag} result{endings[0]}"
            raise InputError("wrong_ending", flag=flag, ending=endings[0], name=readable(str(path)), example=example)
        if path and any(_are_one_file(path, each) for each in paths):
            raise InputError("would_overwrite", name=readable(str(path)), example=f"{flag} result{endings[0]}")


def _are_one_file(path: Path, other: str) -> bool:
    try:
        return path.samefile(other)
    except OSError:
        return False


def _is_file(argument: str) -> bool:
    """A bare word or number is text, even if a file happens to be called `spam` or `4`."""
    if argument == "-" or FILE_NAME.fullmatch(argument):
        return True
    if argument.isdecimal() or len(argument) > 255 or options.proper_name(argument):
        return False
    exists = os.path.isfile(argument)  # noqa: PTH113, since Path.is_file raises on a name that is too long
    return exists and (not argument.isalpha() or argument.lower() not in Preferences().use_cases().by_key)
