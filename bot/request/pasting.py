"""What pasting adds to text: odd spaces, curly quotes, styling, and whole tables."""

import re
from itertools import groupby

from bot.request import pasted_printouts
from bot.request.counts import COUNT_NAME
from bot.request.quoting import QUOTED
from bot.request.sentences.lexicon import any_of

_PLAIN = str.maketrans(
    {
        **dict.fromkeys("\u00a0\u2002\u2003\u2007\u3000", " "),
        **dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff"),
        **dict.fromkeys("“”„", '"'),
        **dict.fromkeys("‘’", "'"),
        **dict.fromkeys("−–", "-"),
        "＝": "=",
        "\u2009": "\u202f",  # thin spaces group thousands
    }
)
# A style is never searched past the next place where one could open, which keeps the search linear.
_STYLED = re.compile(
    rf"(?<=[=,:|<>]){QUOTED}|{QUOTED}(?=[!<>]?=|[<>])|`|(?<![^\W_])(?P<mark>\*\*|[*_~])"
    r"(?P<inner>[^\s*_~](?:(?![\W_](?P=mark)[^\W_]).){0,200}?)(?P=mark)(?![^\W_])"
)
_FENCED = re.compile(r"```(.*?)(?:```|\Z)", re.DOTALL)
_TYPED_COUNTS = rf"(?i)\[\s*\[|{COUNT_NAME}\W{{0,3}}\d"
_FEWEST_UNFENCED_LINES = 3


def plain(text: str) -> str:
    def unstyle(found: re.Match[str]) -> str:
        if found["mark"]:
            return plain(found["inner"])
        return "" if found[0] == "`" else found[0]  # a quoted name or value stays as it is

    return _STYLED.sub(unstyle, _without_dots(text.translate(_PLAIN)))


def _without_dots(text: str) -> str:
    """Those of an abbreviation, which would pass for the end of a sentence: T.P., and "false pos. 7"."""
    if "." not in text:
        return text
    text = re.sub(r"\b([TFtf])\.([PNpn])\b\.?", r"\1\2", text)
    return re.sub(rf"(?i)\b({any_of('numbers', 'abbreviations')})\.(?= ?[:=]? ?\d)", r"\1", text)


def take_table(text: str) -> tuple[str, str | None]:
    """The text without its pasted table or printout, and that table or printout."""
    fences = _FENCED.findall(text)
    if len(fences) > 1 and pasted_printouts.is_printout(unfenced := text.replace("```", "\n")):
        return pasted_printouts.take(unfenced)
    for fence in _FENCED.finditer(text):
        table = fence[1].strip("\r\n")
        if pasted_printouts.is_printout(table) or ("\n" in table.strip() and not _holds_typed_counts(table)):
            return f"{text[: fence.start()]} {text[fence.end() :]}", table
    if not fences and pasted_printouts.is_printout(text):
        return pasted_printouts.take(text)
    return _take_unfenced_table(text)


def _take_unfenced_table(text: str) -> tuple[str, str | None]:
    """The first run of lines that all hold one separator. Prose has commas too, but seldom a tab."""
    lines = text.splitlines()
    for separator in filter(text.__contains__, "\t;|,"):
        for has_it, run in groupby(range(len(lines)), key=lambda i: separator in lines[i].strip(" ,;")):
            rows = list(run)
            table = "\n".join(lines[rows[0] : rows[-1] + 1])
            if has_it and len(rows) >= (2 if separator == "\t" else _FEWEST_UNFENCED_LINES) and _is_table(table):
                return "\n".join(lines[: rows[0]] + lines[rows[-1] + 1 :]), table
    return text, None


def _holds_typed_counts(text: str) -> bool:
    found = re.findall(_TYPED_COUNTS, text)
    # A table may have a TP column or a state called TN, but then it is long.
    return bool(found) and (text.count("\n") < 10 or re.match(r"[\w\s(]*\[\s*\[", text) is not None)


def _is_table(text: str) -> bool:
    pieces = text.split()
    one_number_a_line = 3 <= len(pieces) <= 5 and all(re.fullmatch(r"\d{1,3}(,\d{3})+", each) for each in pieces)
    return not (_holds_typed_counts(text) or one_number_a_line or "=" in text.partition("\n")[0])
