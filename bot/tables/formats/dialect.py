"""How a delimited file is written: its separator, and whether it quotes every word."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from bot.limits import MAX_LINE_MB, MEGABYTE
from bot.tables.formats.sheets import TOP_ROWS

SEPARATORS = "\t;|, "  # the first wins a tie, since commas also mark decimals
SNIFFED_CHARACTERS = 200_000
SNIFFED_LINES = 5_000
SPACED_FIELD = r'"[^"]*"|\S+'
_QUOTED = re.compile(r'"[^"]*"')
_UNQUOTED_IN_R = re.compile(r"NA|NaN|-?Inf|TRUE|FALSE|[-+.,:\de ]*")


def cells(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":  # columns lined up with runs of spaces, which a CSV parser would count one by one
        return ([field.strip('"') for field in re.findall(SPACED_FIELD, line)] for line in lines)
    csv.field_size_limit(MAX_LINE_MB * MEGABYTE)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def separator_of(head: str) -> str:
    """The separator that gives the most rows one width. Spaces separate only where nothing else is on most rows."""
    lines = [line + "\n" for line in islice(filter(str.strip, head.replace("\r", "").split("\n")), SNIFFED_LINES)]
    if lines and (stated := re.fullmatch(rf'"?sep=([{SEPARATORS}])"?[,;\t]*', lines[0].rstrip("\n"), re.IGNORECASE)):
        return stated[1]
    widths = {each: [len(row) for row in islice(cells(lines, each), TOP_ROWS)] for each in SEPARATORS}

    def evenness(separator: str) -> float:
        split = Counter(width for width in widths[separator] if width > 1)
        return max(split.values(), default=0) / max(len(widths[separator]), 1)

    usual = [each for each in SEPARATORS[:-1] if 2 * widths[each].count(1) < len(widths[each])]
    return max(usual or SEPARATORS, key=evenness)


def quotes_its_words(head: str, separator: str) -> bool:
    """Whether the file is as R writes one, so that a bare NA is no word but a missing value."""
    outside = _QUOTED.sub("", head).partition('"')[0].rpartition("\n")[0]
    bare = set(outside.replace("\r", "").replace("\n", separator).split(separator))
    return '"' in head.partition("\n")[2] and all(map(_UNQUOTED_IN_R.fullmatch, bare))
