"""What a tool printed, pasted into a message. It is set aside whole, to be read as a file is."""

import re
from itertools import pairwise, takewhile

from bot.request import brackets, counts
from bot.request.tools import REPORT_HEADER, tool_in

LONGEST_REQUEST_LINE = 500
_SPACING = str.maketrans("|│┃[]", "     ")
_KEYED_RESULTS = re.compile(r"""["']\s?:\s*+(?:\[\s*+\[|\{\s*+["']precision)""")
_OPTION = re.compile(r"""(?<![^\s,])["\w][\w"-]*+(?:[!<>]?=|[<>])[^\s=]""")
_PRINTED = re.compile(r"\d[.,]\d|[:=\s]\d++\W*+$|[\[\]{}|=│─]|\S\s\s|^\s\s|(?i:confusion ?matri|classification report)")


def is_printout(text: str) -> bool:
    if "\n" not in text.strip():
        return bool(
            re.search(r"""\{\s*+["']""", text) and _KEYED_RESULTS.search(text) and not re.search(r"\bvs\b", text)
        )
    if REPORT_HEADER.search(text) or tool_in(text) or _KEYED_RESULTS.search(text):
        return True
    return not re.search(r"(?i)\b(?:vs|versus|lawan)\b", text) and (_has_headed_matrices(text) or _has_grid(text))


def take(text: str) -> tuple[str, str]:
    """The request and the printout. Lines of words at either end belong to both, since they may be headings."""
    if (opening := text.find("{")) >= 0 and _KEYED_RESULTS.search(text) and "\n" not in text[:opening].strip():
        closing = text.rfind("}") + 1 or len(text)
        return f"{text[:opening]} {text[closing:]}", text[opening:closing]
    # A message box may put the request and the printout's first line on one line.
    lines = REPORT_HEADER.sub(lambda header: f"\n{header[0]}", text, count=1).split("\n")
    before = list(takewhile(_could_be_request, lines))
    after = list(takewhile(_could_be_request, reversed(lines[len(before) :])))[::-1]
    headings = [line for line in before if not _OPTION.search(line)]
    printout = "\n".join(headings + lines[len(before) : len(lines) - len(after)])
    return "\n".join(before + after), printout.strip("\r\n")


def _could_be_request(line: str) -> bool:
    if len(line) > LONGEST_REQUEST_LINE or REPORT_HEADER.search(line) or tool_in(line) or "[" in line:
        return False
    return (bool(_OPTION.search(line)) and not _ends_in_counts(line)) or not _PRINTED.search(line.rstrip())


def _has_headed_matrices(text: str) -> bool:
    """Several matrices in brackets, with words before each that may tell them apart."""
    gaps = brackets.MATRIX.split(text)[:-1:2]
    return len(gaps) > 1 and all(re.search(r"[^\W\d]", re.sub(r"array|tensor|dtype=\w+|np", "", gap)) for gap in gaps)


def _has_grid(text: str) -> bool:
    """Two lines of a class and its counts, under a header. Counts by name are no grid."""
    lines = [
        line
        for line in text.split("\n")
        if any(map(str.isalnum, line)) and not re.fullmatch(r"[\s|]*+\d++\.[\s|\d.%]*+", line)
    ]
    has_rows = any(first and second for first, second in pairwise(map(_ends_in_counts, lines[1:])))
    return has_rows and "[[" not in text and "\t" not in text and not counts.is_named(text.replace("True ", ""))


def _ends_in_counts(line: str) -> bool:
    words = line.translate(_SPACING).rsplit(maxsplit=2)
    return len(words) == 3 and words[1].isdecimal() and words[2].isdecimal()
