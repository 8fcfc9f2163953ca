"""Which class is the positive one. Never by sort order: by the user's word, the use case or convention."""

import re
from collections.abc import Iterable, Mapping, Sequence

from bot.tables.roles.decision import ask
from bot.tables.values import labels
from metrics.records import Struct

POSITIVE_WORDS = ("positive", "pos", "positif", "yes", "ya", "iya")
NEGATIVE_WORDS = ("negative", "neg", "negatif", "no", "tidak")
_PAIRS = [
    ("1", "0"),
    ("1", "-1"),
    ("y", "n"),
    ("t", "f"),
    ("y", "t"),
    ("p", "n"),
    ("+", "-"),
    ("benar", "salah"),
    ("spam", "ham"),
]
NEGATIONS = ("not", "no", "non", "tidak", "tak", "bukan", "tdk")
# What a use case hopes for, and so never what it looks for.
ALL_IS_WELL = frozenset(
    "ham normal legit legitimate genuine honest clean healthy benign good ok pass passed safe valid original human"
    " graduate graduated stay stayed retained active paid repaid approved harmless survived"
    " lulus aktif bertahan lanjut sehat bersih aman baik sah asli lancar jujur jinak".split()
)


class Wanted(Struct, frozen=True):
    """What the request says about the positive class."""

    asked: str | None = None
    likely: Sequence[str] | None = None  # the use case's positive labels; None without a use case
    known: Sequence[str] = ()  # those of every use case
    is_needed: bool = False  # a cost, a cut or a base rate means nothing without one
    stated: str | None = None  # by the tool that printed the result


def choose(classes: Mapping[str, str], wanted: Wanted, column: str) -> tuple[str, str] | None:
    """The positive class's key and where it came from; None to score every class. `classes` maps keys to spellings."""
    if label := wanted.asked or wanted.stated:
        return _named(classes, label), "asked" if wanted.asked else "stated"
    if found := _only_one_of(classes, wanted.likely or ()):
        return found, "use_case"
    if len(classes) > 2:
        return None
    if wanted.likely is not None:
        if fine := len(classes) == 2 and _only_one_of(classes, ALL_IS_WELL):
            return next(key for key in classes if key != fine), "use_case"
        said = set(labels.words(column))
        if said & ALL_IS_WELL - {"asli", "original", "human"} and said.isdisjoint(NEGATIONS):
            ask_which(classes)  # in a column called "graduated", 1 is not the dropout
    if found := by_convention(classes) or _only_one_of(classes, wanted.known):
        return found, "convention"
    if wanted.is_needed or wanted.likely is not None:
        ask_which(classes)
    return None


def ask_which(classes: Mapping[str, str]) -> None:
    ask("which_positive", "positive", sorted(classes.values(), key=labels.natural_order))


def _named(classes: Mapping[str, str], label: str) -> str:
    """With one class in the data, the positive one may be another that never occurs."""
    key = labels.key(label)
    found = key if key in classes else _only_one_of(classes, [label])
    if not found:
        ask("no_such_positive", "positive", sorted(classes.values(), key=labels.natural_order), value=label)
    return found or key


def _only_one_of(classes: Mapping[str, str], wanted: Iterable[str]) -> str | None:
    keys = set(map(labels.key, wanted))
    found = [key for key, label in classes.items() if _plain(label) in keys]
    return found[0] if len(found) == 1 else None


def by_convention(classes: Mapping[str, str]) -> str | None:
    for positive, negative in _PAIRS:
        if set(classes) == {positive, negative} or (set(classes) < {positive, negative} and positive == "1"):
            return positive
    words = {key: labels.words(without_index(label)) for key, label in classes.items()}
    if len(words) == 1:
        ((key, only),) = words.items()
        if len(only) == 1 and only[0] in POSITIVE_WORDS + NEGATIVE_WORDS:
            return key if only[0] in POSITIVE_WORDS else "yes" if only[0] == "no" else "positive"
        return None
    for (key, own), (_, other) in (tuple(words.items()), tuple(words.items())[::-1]):
        if "".join(other) in {"none", "tidakada"} | {negation + "".join(own) for negation in NEGATIONS}:
            return key
        only_own, only_other = set(own) - set(other), set(other) - set(own)
        if set() < only_own <= set(POSITIVE_WORDS) and set() < only_other <= set(NEGATIVE_WORDS):
            return key
    return None


def without_index(label: str) -> str:
    """Weka numbers its classes, as in 2:tested_positive."""
    return re.sub(r"^\d+:(?=.)", "", label)


def _plain(label: str) -> str:
    return labels.key(without_index(label))
