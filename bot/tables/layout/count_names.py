"""The names of the four counts. A key is `tp`, `fn`, `fp` or `tn`."""

import re
from collections.abc import Iterable, Mapping, Sequence

from bot.request import whole_numbers
from bot.tables.columns import names
from bot.tables.layout.matrices import Matrix

CELLS = {"tp": ("1", "1"), "fn": ("1", "0"), "fp": ("0", "1"), "tn": ("0", "0")}  # actual and predicted
NAME = r"(?:t(?:rue)?|f(?:alse)?|benar|salah)[ _-]?(?:p(?:os(?:itives?|itif)?|s)?|n(?:eg(?:atives?|atif)?|s)?)"
WORD = re.compile(rf"(?<![^\W_]){NAME}(?![^\W_])", re.IGNORECASE)
LONGEST_NAME = 100
_WHOLE_NAME = re.compile(rf"(?:(?:n|num|cm|total)[ _])?({NAME})(?:[ _]counts?| ?\([^()]*\))?", re.IGNORECASE)
_NO_COUNT = re.compile(r"%|rate|ratio|pct|perc|cost|profit|weight|mean|avg|std|delta|diff|biaya", re.IGNORECASE)


def key_of(name: str) -> str | None:
    """`True positives` to `tp`."""
    if not (found := _WHOLE_NAME.fullmatch(name)):
        return None
    name = found[1].lower()
    return ("t" if name.startswith(("t", "benar")) else "f") + ("p" if "p" in name else "n")


def keys_in(text: str) -> list[str]:
    return [key_of(name) or "" for name in WORD.findall(text)]


def sets_in(fields: Sequence[str]) -> dict[str, dict[str, str]]:
    """Each full set of four names, by the words that they share: `test` for `test_tp`, `test_fp` and so on."""
    found: dict[str, dict[str, str]] = {}
    for field in fields:
        if key := key_of(field):
            found.setdefault("", {})[key] = field
        elif len(keys := keys_in(field[:LONGEST_NAME])) == 1 and not _NO_COUNT.search(field):
            found.setdefault(" ".join(names.words_of(WORD.sub(" ", field))), {})[keys[0]] = field
    full = {shared: each for shared, each in found.items() if len(each) == len(CELLS)}
    # Names that are spelled out may each end in a gloss of their own.
    glossed = [(key, field) for each in found.values() for key, field in each.items() if _is_spelled_out(field)]
    return full or ({"": dict(glossed)} if len(glossed) == len(dict(glossed)) == len(CELLS) else {})


def matrix_of(texts: Mapping[str, str]) -> Matrix | None:
    """The matrix of four named counts, unless one is missing, or they are only the ones and zeros of flags."""
    if not CELLS.keys() <= texts.keys():
        return None
    found = whole_numbers.wholes(texts[key] for key in CELLS)
    if None in found.values() or not any((count or 0) > 1 for count in found.values()):
        return None
    count = whole_numbers.counts(found)
    return Matrix.numbered([[count[texts[key]] for key in row] for row in (("tn", "fp"), ("fn", "tp"))], "actual")


def legend_in(lines: Iterable[str]) -> list[str]:
    """The cells' keys in their order, from lines such as `[[TP FN] [FP TN]]`. Hits always lie on a diagonal."""
    keys = [key for line in lines if not re.search(r"\d", line) for key in keys_in(line)]
    return keys if sorted(keys) == sorted(CELLS) and keys[0][0] == keys[-1][0] else []


def by_legend(counts: Sequence[Sequence[int]], legend: Sequence[str]) -> Matrix | None:
    cells = [str(count) for row in counts[:2] for count in row]
    return matrix_of(dict(zip(legend, cells, strict=True))) if len(cells) == len(legend) else None


def _is_spelled_out(field: str) -> bool:
    return field.lower().startswith(("true", "false"))
