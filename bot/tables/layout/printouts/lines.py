"""The lines of a printout, without what a logger, a notebook or a terminal put around them."""

import re
from collections.abc import Iterable
from itertools import groupby

from bot.tables.layout.matrices import SAYS_MATRIX

_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_LEVEL = r"(?:INFO|DEBUG|WARNING)"
_PREFIX = re.compile(
    rf"""[ ]{{0,8}}(?:\#\#|\#>|\#)(?!\#)                                # R Markdown, or a comment
    | [\w.-]{{1,40}}-\d{{1,2}}[ ]{{1,20}}\|[ ](?!.*\|)                   # Docker Compose
    | (?=\[?\d)[^\n]{{6,100}}?\b{_LEVEL}\b[ ]{{0,5}}(?:[\]:|-]|(?=[ ]))  # a time, and then a level
    | \[?{_LEVEL}(?:\]|:[\w.]{{1,60}}:|:)
    | \[?\d{{4}}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(?:[.,]\d{{1,9}})?Z?\]?(?:[ ][|:-])?(?=[ ])
    """,
    re.VERBOSE,
)
_ENDS_IN_A_CELL = re.compile(r",\d++$")
_SPACED_FIGURES = re.compile(r"\d[\s|]++\d|:")  # there, commas group thousands
_BOXES = str.maketrans(
    {**dict.fromkeys("│┃║", "|"), **dict.fromkeys("─━═┌┬┐├┼┤└┴┘╒╤╕╞╪╡╘╧╛┏┳┓┡╇┩", "-"), "\u00a0": " "}
)


def of(text: str) -> list[str]:
    lines = without_prefixes(_COLOUR.sub("", text).translate(_BOXES).replace("```", "").split("\n"))
    return _with_commas_as_tabs(lines)


def _with_commas_as_tabs(lines: list[str]) -> list[str]:
    """Under a matrix's heading, commas part the cells if two or more lines have equally many and end in a count."""
    found: list[str] = []
    for commas, group in groupby(lines, key=lambda line: line.count(",")):
        block = list(group)
        is_grid = commas and len(block) > 1 and all(_ENDS_IN_A_CELL.search(line[-20:]) for line in block[1:])
        if is_grid and any(map(SAYS_MATRIX.search, found[-2:])) and not any(map(_SPACED_FIGURES.search, block[1:])):
            block = [line.replace(",", "\t") for line in block]
        found += block
    return found


def without_prefixes(lines: Iterable[str]) -> list[str]:
    return [(line[found.end() :] if (found := _PREFIX.match(line)) else line).rstrip() for line in lines]


def is_rule(line: str) -> bool:
    return bool(line) and not line.strip(" \t-+=:|_")
