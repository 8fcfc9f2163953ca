"""TP, FP, FN and TN by name in a log."""

import re
from collections.abc import Iterator, Sequence

from bot.tables.layout import count_names, four_counts
from bot.tables.layout.count_names import CELLS, NAME, key_of, keys_in
from bot.tables.layout.printouts.found import Found
from bot.tables.layout.printouts.lines import is_rule
from bot.tables.layout.sections import Section

LONGEST_LINE = 300
_NUMBER = r"\d(?:[\d.,]{0,30}\d)?%?"
_GLOSS = r"(?: {0,9}\([^()%]{1,80}\))?"
_WITH_A_SIGN = re.compile(
    rf"(?<![^\W_])({NAME}){_GLOSS}['\"*)]{{0,2}}[ \t]{{0,40}}[:=]\**+[ \t]{{0,40}}(?:np\.\w++\()?({_NUMBER})",
    re.IGNORECASE,
)
_ALONE_ON_A_LINE = re.compile(rf"[\s|*-]*+({NAME}){_GLOSS}[\s|]++({_NUMBER})[\s|]*+", re.IGNORECASE)
_LISTED = re.compile(
    rf"(?<![^\W_])((?:{NAME}[ ,/]{{1,3}}){{3}}{NAME})[)\]]? ?[:=]? {{0,9}}[(\[]? {{0,9}}"
    r"((?:\d++[ ,/]{1,9}){3}\d++)(?![ ,/.]{0,9}\d)",
    re.IGNORECASE,
)


def find(lines: list[str]) -> Iterator[Found]:
    yield from _beside_their_names(lines)
    for at, line in enumerate(lines):
        if len(line) <= LONGEST_LINE and set(keys_in(line)) >= CELLS.keys():
            yield from _under_their_names(lines, at)


def _beside_their_names(lines: list[str]) -> Iterator[Found]:
    """All four on one line, or on lines that follow each other closely."""
    texts: dict[str, str] = {}
    start, before = 0, ("", "")
    for at, line in enumerate(lines):
        for column, key, number in _pairs(line):
            if not texts or key in texts or at - start > 2 * len(CELLS):
                texts, start, before = {}, at, _heading(line, column)
            texts[key] = number
            if matrix := count_names.matrix_of(texts):
                yield Found(start, at + 1, Section(matrix, before, has_axes=False))
                texts = {}


def _heading(line: str, column: int) -> tuple[str, str]:
    """What stands before the first count, and its prefix. For Keras, bare names before `val_` are training."""
    before = line[max(column - 200, 0) : column]
    if before.endswith("_"):
        return before.strip(), before.rpartition(" ")[2].strip("_'\"{")
    return before.strip(), "train" if " val_" in line[column : column + LONGEST_LINE] else ""


def _pairs(line: str) -> list[tuple[int, str, str]]:
    """Where each count is named, its key and its number: `TP: 4`, `TP  4`, or `tn, fp, fn, tp = 3, 2, 1, 4`."""
    if not count_names.WORD.search(line):
        return []
    if listed := _LISTED.search(line):
        numbers = re.findall(r"\d+", listed[2])
        return [(listed.start(), key, number) for key, number in zip(keys_in(listed[1]), numbers, strict=False)]
    matches = [alone] if (alone := _ALONE_ON_A_LINE.fullmatch(line)) else _WITH_A_SIGN.finditer(line)
    return [(match.start(), key_of(match[1]) or "", match[2]) for match in matches]


def _under_their_names(lines: list[str], start: int) -> Iterator[Found]:
    """A table lined up with spaces or bars. Its columns are matched from the right, since a name may hold spaces."""
    header = _words(lines[start])
    if four_counts.header_at([header]) is None or sum(map(bool, map(key_of, header))) > len(CELLS):
        return
    first = next(at for at, word in enumerate(header) if key_of(word))
    for at in range(start + 1, len(lines)):
        if is_rule(lines[at]):
            continue
        words = _words(lines[at])
        label, figures = words[: first - len(header)], words[first - len(header) :]
        if len(words) < len(header) or not any(map(str.isdecimal, figures)) or any(map(key_of, figures)):
            return
        texts = {key_of(name) or "": figure for name, figure in zip(header[first:], figures, strict=True)}
        if (matrix := count_names.matrix_of(texts)) and not four_counts.summary_name(label):
            yield Found(at, at + 1, Section(matrix, (f"Model: {_name(header[:first], label)}",), has_axes=False))


def _words(line: str) -> list[str]:
    line = line.replace("**", "")
    return [cell.strip() for cell in line.strip(" |").split("|")] if "|" in line else line.split()


def _name(titles: Sequence[str], label: Sequence[str]) -> str:
    """The words of a line's label. A number names it only together with its column: `fold 2`."""
    words = [word for word in label if any(map(str.isalpha, word))]
    return " ".join(words or [*titles[:1], *label[-len(titles) :][:1]])
