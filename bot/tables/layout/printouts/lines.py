"""The lines of a printout, without what a logger, a notebook or a terminal put around them."""

import re
from collections.abc import Iterable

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
_BOXES = str.maketrans(
    {**dict.fromkeys("│┃║", "|"), **dict.fromkeys("─━═┌┬┐├┼┤└┴┘╒╤╕╞╪╡╘╧╛┏┳┓┡╇┩", "-"), "\u00a0": " "}
)


def of(text: str) -> list[str]:
    return without_prefixes(_COLOUR.sub("", text).translate(_BOXES).replace("```", "").split("\n"))


def without_prefixes(lines: Iterable[str]) -> list[str]:
    return [(line[found.end() :] if (found := _PREFIX.match(line)) else line).rstrip() for line in lines]


def is_rule(line: str) -> bool:
    return bool(line) and not line.strip(" \t-+=:|_")
