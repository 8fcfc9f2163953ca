"""What a tool printed, pasted into a message. It is set aside whole, to be read as a file is."""

import re
from itertools import pairwise, takewhile

from bot.request import brackets, counts
from bot.request.sentences.lexicon import any_of
from bot.request.tools import REPORT_HEADER, tool_in

LONGEST_REQUEST_LINE = 500
LINES_SEARCHED_FOR_A_GRID = 2_000
_SPACING = str.maketrans("|│┃[]", "     ")
_KEYED_RESULTS = re.compile(r"""["']\s?:\s*+(?:\[\s*+\[|\{\s*+["']precision)""")
_OPTION = re.compile(r"""(?<![^\s,])["\w][\w"-]*+(?:[!<>]?=|[<>])[^\s=]""")
_PRINTED = re.compile(r":\s*+-?\.?\d|\d[\s,]++\d|[\[\]{}|=│─]|\S\s\s|^\s{3}")
_CAPTION = re.compile(r"\bcol(?:umn)?s? ?[=:] ?(?:pred|actual|true)|\bINFO\b")
_TITLE = re.compile(r"confusion ?matrix|classification report", re.IGNORECASE)


def is_printout(text: str) -> bool:
    if "\n" not in text.strip():
        is_a_dictionary = re.search(r"""\{\s*+["']""", text) and _KEYED_RESULTS.search(text)
        return bool(is_a_dictionary) and not counts.VERSUS.search(text)
    if REPORT_HEADER.search(text) or tool_in(text) or _KEYED_RESULTS.search(text):
        return True
    if _CAPTION.search(text) and ("[[" in text or _TITLE.search(text)):
        return True
    return not counts.VERSUS.search(text) and (_has_headed_matrices(text) or _has_grid(text))


def take(text: str) -> tuple[str, str]:
    """The request and the printout. Lines of words above it belong to both, since they may be headings."""
    if (opening := text.find("{")) >= 0 and _KEYED_RESULTS.search(text) and "\n" not in text[:opening].strip():
        closing = text.rfind("}") + 1 or len(text)
        return f"{text[:opening]} {text[closing:]}", text[opening:closing]
    # A message box may put the request and the printout's first line on one line.
    lines = REPORT_HEADER.sub(lambda header: f"\n{header[0]}", text, count=1).split("\n")
    before = list(takewhile(_could_be_request, lines))
    after = list(takewhile(_could_be_request, reversed(lines[len(before) :])))[::-1]
    headings = [line for line in before if not _OPTION.search(line)]
    statements = [line for line in after if ":" in line and not _OPTION.search(line)]  # such as caret's positive class
    printout = "\n".join(headings + lines[len(before) : len(lines) - len(after)] + statements)
    return _TITLE.sub("", "\n".join(before + after)), printout.strip("\r\n")


def _could_be_request(line: str) -> bool:
    """A line with options, or one with none of the figures, rules and padding that programs print."""
    if len(line) > LONGEST_REQUEST_LINE or "[" in line or _CAPTION.search(line):
        return False
    if REPORT_HEADER.search(line) or tool_in(line) or _ends_in_counts(line):
        return False
    return bool(_OPTION.search(line)) or not _PRINTED.search(line.rstrip())


def _has_headed_matrices(text: str) -> bool:
    """Several matrices in brackets, with words before each that may tell them apart."""
    gaps = brackets.MATRIX.split(text)[:-1:2]
    no_heading = rf"\b(?:array|tensor|dtype=\w+|np|{any_of('count_names', 'joints')})\b"
    return len(gaps) > 1 and all(re.search(r"[^\W\d]", re.sub(no_heading, "", gap)) for gap in gaps)


def _has_grid(text: str) -> bool:
    """Two lines of a class and its counts, under a header. Counts by name, tabs and Markdown are read otherwise."""
    lines = [
        line
        for line in text.split("\n")[:LINES_SEARCHED_FOR_A_GRID]
        if any(map(str.isalnum, line)) and not re.fullmatch(r"[\s|]*+\d++\.[\s|\d.%]*+", line)
    ]
    has_rows = any(first and second for first, second in pairwise(map(_ends_in_counts, lines[1:])))
    is_table = "\t" in text or (re.search(r"(?m)^\|[ :]?-++[ :]?\|.", text) and "Row Total" not in text)
    return has_rows and not is_table and "[[" not in text and not counts.is_named(text.replace("True ", ""))


def _ends_in_counts(line: str) -> bool:
    words = line.translate(_SPACING).rsplit(maxsplit=2)
    return len(words) == 3 and words[1].isdecimal() and words[2].isdecimal()
