"""What the headings or keys above a result say of it: its split, its fold and its model."""

import re
from collections import Counter
from collections.abc import Sequence

from bot.tables.columns import names
from metrics.records import Struct, replace

LONGEST_HEADING = 120
MOST_WORDS_IN_A_HEADING = 10
_NO_SPLIT_IN_PROSE = {"eval", "evaluation", "hold", "held"}
_SPLITS = {
    split: "|".join(sorted(names.vocabulary("structure", entry) - _NO_SPLIT_IN_PROSE)) + more
    for split, entry, more in (
        ("train", "training", ""),
        ("validation", "validation", ""),
        ("test", "test", "|hold-out|held-out"),
    )
}
SPLITS = frozenset(_SPLITS)
_FILLER = (
    r"confusion ?matri(?:x|ces|ks)|confusion|matri(?:x|ks)|conf ?mat|cm|cv|classification|klasifikasi|report|laporan"
    r"|results?|hasil|metrics?|scores?|evaluation|evaluasi|evaluating|performance|summary|statistics|accuracy"
    r"|overall statistics|(?:detailed accuracy )?by class|per class|counts?|reported|error|stratified|info|array"
    r"|(?:data ?)?sets?|data|split|samples?|on|for|of|the|and|untuk|pada|folds?"
)
_NOT_A_NAME = re.compile(rf"(?<![\w.-])(?:{_FILLER}|{'|'.join(_SPLITS.values())})(?![\w-])", re.IGNORECASE)
_FOLD = re.compile(r"(?<![\w-])(?:fold|lipatan)[ #:=-]{0,3}(\d{1,4})(?:\s?(?:/|of)\s?\d+)?", re.IGNORECASE)
_STATED_MODEL = re.compile(
    r"\W*+(?:model|classifier|algorithm|algoritma|scheme)(?: name)? ?[:=]\s*+(.+)", re.IGNORECASE
)
_MEASUREMENT = re.compile(r"\d ?%|[:=\s]-?\d*\.\d|:\s*+\d|\s\s\d")
_SETTING = re.compile(r"\b(?:threshold|ambang|cut-?off|epoch)\W{0,3}[\d.]*\d", re.IGNORECASE)
_TRAINING_A_MODEL = re.compile(
    r"\btraining (?!(?:data|set|res|conf|class|perf|metr|acc|sampl|rep|eval))\w", re.IGNORECASE
)
_DECORATION = " \t=-–—*#_~:|.,;>[]{}\"'`"


class Place(Struct, frozen=True):
    """What tells one result from the others. A part that is not needed for that is empty."""

    model: str = ""
    split: str = ""
    fold: str = ""


def places(headings: Sequence[Sequence[str]], *, are_keys: bool) -> list[Place]:
    """A place for each result, from the lines above it or the keys that lead to it. Two results may get the same."""
    lines = [[line for line in each if len(line) <= LONGEST_HEADING] for each in headings]
    said = _by_keys(lines) if are_keys else _by_headings(lines)
    # A split or a fold that only some results have tells nothing apart, but can still be part of a name.
    has_splits = all(each.split for each in said)
    has_folds = all(each.fold for each in said) and len({each.fold for each in said}) > 1
    unnamed = [Place("", each.split if has_splits else "", each.fold if has_folds else "") for each in said]
    if len(set(unnamed)) == len(unnamed) and not are_keys:
        return unnamed
    named = [replace(place, model=_full_name(each, place)) for each, place in zip(said, unnamed, strict=True)]
    return named if len({each.model for each in named}) > 1 else unnamed


def _by_keys(keys: Sequence[Sequence[str]]) -> list[Place]:
    models = [" ".join(dict.fromkeys(filter(None, map(_name, each)))) for each in _own(keys)]
    return list(map(Place, models, map(_last_split, keys), map(_fold, keys)))


def _by_headings(lines: Sequence[Sequence[str]]) -> list[Place]:
    """A fold's heading holds for each of the splits under it."""
    splits, folds = _headed_splits(lines), list(map(_fold, lines))
    has_several_splits = all(splits) and len(set(splits)) > 1
    return list(map(Place, _models(lines), splits, _carried(folds) if has_several_splits else folds))


def _full_name(said: Place, kept: Place) -> str:
    """The model's name, with whatever else was said and is not kept in its place."""
    split = "" if kept.split else said.split
    fold = f"fold {said.fold}" if said.fold and not kept.fold else ""
    return " ".join(filter(None, [said.model, split, fold]))


def split_named(text: str) -> str:
    """The one split that a text names, or nothing."""
    words = _spaced(text)
    named = [split for split, known in _SPLITS.items() if re.search(rf"\b(?:{known})\b", words, re.IGNORECASE)]
    return named[0] if len(named) == 1 else ""


def is_only_a_split(text: str) -> bool:
    return bool(split_named(text)) and not _name(text)


def _headed_splits(lines: Sequence[Sequence[str]]) -> list[str]:
    """Each result's nearest heading says. Lines such as `Test accuracy: 0.9` count only if they tell results apart."""
    headed, either = [], []
    for each in lines:
        said = [line for line in each if _speaks_of_a_split(line)]
        headed.append(_last_split([line for line in said if not _MEASUREMENT.search(line)]))
        either.append(headed[-1] or (_last_split(said) if len(set(map(split_named, said))) == 1 else ""))
    return _carried(either) if len(set(either) - {""}) > 1 else headed


def _speaks_of_a_split(line: str) -> bool:
    """A sentence that mentions training data is no heading, and nor is `Training the model`."""
    words = sum(any(map(str.isalpha, word)) for word in line.split())
    return words <= MOST_WORDS_IN_A_HEADING and bool(split_named(line)) and not _TRAINING_A_MODEL.search(_spaced(line))


def _last_split(lines: Sequence[str]) -> str:
    return next(filter(None, map(split_named, reversed(lines))), "")


def _fold(lines: Sequence[str]) -> str:
    numbers = [number for line in lines for number in _FOLD.findall(_spaced(line))]
    return str(int(numbers[-1])) if numbers else ""


def _models(lines: Sequence[Sequence[str]]) -> list[str]:
    """A stated model's name, or else the nearest heading that is not above every result, or else a setting."""
    stated = [[found[1].strip(_DECORATION) for line in each if (found := _STATED_MODEL.match(line))] for each in lines]
    headed = [list(filter(None, (_name(line) for line in each if not _MEASUREMENT.search(line)))) for each in lines]
    settings = [[found[0] for line in each if (found := _SETTING.search(line))] for each in lines]
    for candidates in (stated, headed, settings):
        models = _carried([each[-1] if each else "" for each in _own(candidates)])
        if len(set(models)) > 1:
            return models
    return [""] * len(lines)


def _own(lines: Sequence[Sequence[str]]) -> list[list[str]]:
    """Without the lines that every result has."""
    seen = Counter(line for each in lines for line in set(each))
    return [[line for line in each if seen[line] < len(lines)] for each in lines]


def _carried(values: Sequence[str]) -> list[str]:
    """A heading holds until the next one of its kind."""
    found: list[str] = []
    for value in values:
        found.append(value or (found[-1] if found else ""))
    return found


def _name(heading: str) -> str:
    """What is left of a heading without its split, its fold and the words that any result might have above it."""
    spaced = _spaced(heading)
    left = _NOT_A_NAME.sub("", _FOLD.sub("", spaced))
    name = " ".join(re.sub(r"\(\W*+\)", "", heading if left == spaced else left).split()).strip(_DECORATION)
    if name.count("[") != name.count("]"):  # one of a pair stood at an end, as in [ML] SVM
        name = name.replace("[", "").replace("]", "")
    name = name[1:-1] if name.startswith("(") and name.endswith(")") else name
    return name if any(map(str.isalnum, name)) else ""


def _spaced(text: str) -> str:
    return text.replace("_", " ")
