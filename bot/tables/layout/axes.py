"""Which way a matrix runs, from the words on and around it. An axis is "actual" or "predicted"."""

import re
from collections.abc import Iterator, Sequence

from bot.tables.columns import names

_WORDS = "|".join(sorted(names.ACTUAL | names.PREDICTED))
WORD = re.compile(rf"(?<![^\W_])(?:{_WORDS}|y_test)(?![^\W\d_])", re.IGNORECASE)
_DIRECTION = re.compile(
    r"(?P<down>↓|\brows?\b|\bbaris\b|\bvertical)|→|-+>|\bhorizontal|\bcol(?:umn)?s?\b|\bkolom\b", re.IGNORECASE
)
_TITLE_WORD = re.compile(
    r"\b(?:labels?|class(?:es)?|values?|condition|outcome|ground|as|kelas|nilai|hasil|data)\b", re.I
)
# `Actual \ Predicted`, alone on its line or in brackets, names the rows first.
_CROSSED = re.compile(rf"(?:^|[(:])[\s|]*+({_WORDS}) *+[\\/x×] *+({_WORDS})[\s|:]*+(?:$|\))", re.IGNORECASE)
LONGEST_CAPTION = 200


def named_in(text: str) -> str | None:
    """The axis that a text names, unless it names both."""
    found = {_axis(word) for word in WORD.findall(text[:LONGEST_CAPTION])}
    return found.pop() if len(found) == 1 else None


def is_title(text: str) -> bool:
    """Whether a text names an axis and says nothing else: `Predicted class` or `rf_pred`, but not `Reference model`."""
    return bool(named_in(text)) and sum(any(map(str.isalpha, word)) for word in _TITLE_WORD.sub("", text).split()) == 1


def opposite(axis: str | None) -> str | None:
    return axis and ("actual" if axis == "predicted" else "predicted")


def without_word(label: str) -> str:
    """`Actual: cat` to `cat`. A minus that follows a space belongs to the class."""
    return WORD.sub("", label, count=1).strip(" _:=()." if " -" in label else " _:=().-")


def split(labels: Sequence[str]) -> tuple[str | None, list[str]]:
    """The axis and the classes, if every label has the same axis word, as in `Actual cat` and `Actual dog`."""
    words = {found and found[0].lower() for found in map(WORD.search, labels)}
    if len(words) != 1 or not (word := words.pop()):
        return None, list(labels)
    return _axis(word), list(map(without_word, labels))


def rows_by_caption(caption: str) -> str | None:
    """What the rows are, from a word with a direction: `Actual ↓`, `rows = true, columns = predicted`."""
    said = {axis if is_down else opposite(axis) for axis, is_down in _directed(caption)}
    return said.pop() if len(said) == 1 else None


def rows_by_lines(lines: Sequence[str]) -> str | None:
    """What the rows are, from nearby lines. These may be about anything, so they must speak of both sides."""
    said = {pair for line in lines for pair in _directed(line)}
    if len(said) == len({axis for axis, _ in said}) == len({is_down for _, is_down in said}) == 2:
        return next(axis for axis, is_down in said if is_down)
    crossed = (_CROSSED.search(_TITLE_WORD.sub("", line[:LONGEST_CAPTION])) for line in reversed(lines))
    return next((_axis(found[1]) for found in crossed if found and _axis(found[1]) != _axis(found[2])), None)


def _directed(caption: str) -> Iterator[tuple[str, bool]]:
    """Each axis that has a direction next to it, and whether that is down."""
    for part in re.split(r"[/\\,;|]|(?<=[↓→)])\s", caption[:LONGEST_CAPTION]):
        words, directions = list(WORD.finditer(part)), list(_DIRECTION.finditer(part))
        if len(directions) == 1 and (axis := named_in(part)):
            yield axis, bool(directions[0]["down"])
        elif len(directions) == len(words) == 2:
            yield from ((_axis(word[0]), bool(way["down"])) for word, way in zip(words, directions, strict=True))


def rows_by_titles(down: str, across: str) -> str | None:
    """What the rows are, from the titles of both sides. Titles that contradict each other say nothing."""
    said = {named_in(down), opposite(named_in(across))} - {None}
    return said.pop() if len(said) == 1 else None


def rows_by_corner(corner: str, title_above: str) -> str | None:
    """What the rows are, from the corner cell and any title over the columns.

    The corner names the rows, and `Actual \\ Predicted` names them first. But a word with a colon leads into the
    columns, and people write a lone `Predicted` for either side, so those need the title to confirm them.
    """
    words = WORD.findall(corner[:LONGEST_CAPTION])
    if len({_axis(word) for word in words}) > 1:
        return _axis(words[0])
    is_doubtful = corner.endswith(":") or named_in(corner) == "predicted"
    return rows_by_titles("" if is_doubtful else corner, title_above)


def is_column_name(name: str) -> bool:
    """Whether a header reads as a column of a table of predictions, and so not as a class."""
    return names.hint(name).role is not names.Role.OTHER and not name.lower().startswith("class")


def _axis(word: str) -> str:
    return "predicted" if word.lower() in names.PREDICTED else "actual"
