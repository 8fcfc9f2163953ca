"""Which class is the positive one. Never by sort order: by the user's word, the use case or convention."""

import re
from collections.abc import Mapping, Sequence

from bot.errors import Question
from bot.tables import labels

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
_ALL_IS_WELL = frozenset(
    "ham normal legit legitimate genuine honest clean healthy benign good ok pass passed safe valid original human"
    " graduate graduated stay stayed retained active paid repaid approved harmless survived"
    " lulus aktif bertahan lanjut sehat bersih aman baik sah asli lancar jujur jinak".split()
)


def choose(
    classes: Mapping[str, str], asked: str | None, likely: Sequence[str] | None, column: str
) -> tuple[str, str] | None:
    """The positive class's key and where it came from; None to score every class.

    `classes` maps keys to spellings. `likely` holds the use case's positive labels, and is None without a use case.
    """
    question = which(classes)
    if asked is not None:
        wanted = labels.key(asked)
        found = [wanted] if wanted in classes else [key for key, label in classes.items() if _plain(label) == wanted]
        if not found and len(classes) > 1:
            raise Question("no_such_positive", option="positive", choices=question.choices, value=asked)
        return found[0] if found else wanted, "asked"

    expected = {labels.key(label) for label in likely or ()}
    matches = [key for key, label in classes.items() if _plain(label) in expected]
    if len(matches) == 1:
        return matches[0], "use_case"
    if len(classes) > 2:
        return None
    usual = by_convention(classes)
    if likely is not None:
        fine = [key for key, label in classes.items() if _plain(label) in _ALL_IS_WELL]
        if len(fine) == 1 and len(classes) == 2:
            return next(key for key in classes if key not in fine), "use_case"
        said = set(labels.words(column))
        if said & _ALL_IS_WELL - {"asli", "original", "human"} and said.isdisjoint(NEGATIONS):
            raise question  # in a column called "graduated", 1 is not the dropout
    if usual is None:
        raise question
    return usual, "convention"


def which(classes: Mapping[str, str]) -> Question:
    return Question("which_positive", option="positive", choices=sorted(classes.values(), key=labels.natural_order))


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
