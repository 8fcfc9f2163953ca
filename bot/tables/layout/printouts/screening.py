"""Telling a table from a printout at a glance, so that a table costs almost nothing and is never taken for one."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice

from bot.request.tools import REPORT_HEADER, tool_in
from bot.tables.layout import count_names, four_counts
from bot.tables.layout.printouts import h2o
from bot.tables.layout.printouts.lines import without_prefixes

CHARACTERS = 64_000
FIRST_RECORDS = 4_000  # characters
ROWS = 200
# The share of rows that must be equally wide. Printouts have tabs and bars of their own, so those need more.
_REGULAR_SHARE = {",": 0.5, ";": 0.5, "\t": 0.9, "|": 0.9}
_PRINTED_CELL = re.compile(r"\[|:\s*+-?\.?\d|\w=\.?\d|[a-z] \d++\.\d|<-|^True:", re.IGNORECASE)
_KEYED_RESULT = re.compile(
    r'(?i)"[\w ]{0,30}(?:confusion|conf_?mat|cm|report)[\w ]{0,30}":\s*+(?:[\[{]|"\[\[|" *+precision)'
)
_KEYED_NUMBER = re.compile(r'"([\w ]{2,40})":\s*+(\d++)(?![.\d])')
_NAMED_SCORE = re.compile(r"(?i)(?:accuracy|akurasi|precision|presisi|recall|f1|auc)[\w '\"-]{0,12}[:=] {0,20}\d+[.,%]")
_WORDS = ("[[", "confusion", "conf_mat", "f1-score", "classified as", "true neg", "tn=", "tn:")
_KEYS = ("confusion", "conf_mat", "confmat", "cm", "support", "tn", "true_neg")


def is_table(start: str) -> bool:
    """JSON records that mention no results, or rows of one width of which the first is not a line of a log."""
    if re.match(r'\s*+(?:\[\s*+\{|\{".*\}[ \t]*+\n\{")', start):
        return not (_KEYED_RESULT.search(start) or _has_four_counts(start))
    if start.lstrip().startswith(("{", "[[")):
        return False
    lines = start.split("\n", ROWS)[:ROWS]
    if "\t" in lines[0] and any(h2o.find([line.rstrip() for line in lines])):
        return False
    head = "\n".join(without_prefixes(lines))
    return any(_is_regular(head, separator, share) for separator, share in _REGULAR_SHARE.items() if separator in head)


def opens_as_printout(start: str) -> bool:
    return bool(REPORT_HEADER.search(start) or tool_in(start) or re.search(r"(?i)confusion[ _]matrix\W*+\[", start))


def mentions_results(text: str) -> bool:
    """Whether a long text is worth reading through. In JSON only keys count."""
    lowered = text.lower()
    if re.match(r"\s*+(?:\[\s*+)?\{", text):
        return any(re.search(rf"{key}\w{{0,30}}+[\"'] ?:", lowered) for key in _KEYS)
    return any(word in lowered for word in _WORDS)


def lists_only_scores(start: str) -> bool:
    """Whether most lines that hold a figure give a score by name, as `Recall: 0.72` does."""
    with_figures = [line[:200] for line in start.split("\n", ROWS)[:ROWS] if re.search(r"\d", line)]
    scores = sum(bool(_NAMED_SCORE.search(line)) for line in with_figures)
    return 2 * scores > len(with_figures)


def _has_four_counts(start: str) -> bool:
    """Whether records name the four counts, and are not cases with a truth, a prediction and flags for them."""
    numbers = _KEYED_NUMBER.findall(start[:FIRST_RECORDS])
    keys = re.findall(r'"([\w ]{1,40})":', start[:FIRST_RECORDS])
    fields = {field for each in count_names.sets_in(keys).values() for field in each.values()}
    has_counts = any(name in fields and number not in ("0", "1") for name, number in numbers)
    return has_counts and not four_counts.has_predictions(keys)


def _is_regular(head: str, separator: str, share: float) -> bool:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(islice(filter(any, csv.reader(io.StringIO(head), delimiter=separator)), ROWS))
    if len(rows) < 2:
        return False
    ((width, regular),) = Counter(map(len, rows)).most_common(1)
    first = next(row for row in rows if len(row) == width)
    return width > 1 and regular > share * len(rows) and not any(_PRINTED_CELL.search(cell[:200]) for cell in first)
