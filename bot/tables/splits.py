"""Which rows a model learned from, and which were held out."""

from enum import IntEnum

from bot.tables import labels, names
from bot.tables.names import Hint, vocabulary
from bot.tables.profiles import Column

MOST_SPLITS = 12


class Kind(IntEnum):
    """The lower, the fairer a test of the model."""

    TEST = 1
    VALIDATION = 2
    OTHER = 3
    TRAINING = 4


_WORDS = {
    Kind.TRAINING: vocabulary("structure", "training"),
    Kind.TEST: vocabulary("structure", "test"),
    Kind.VALIDATION: vocabulary("structure", "validation"),
}
_NAMES = vocabulary("structure", "split", "maybe_split", "fold")
_YES, _NO = {"1", "yes", "y", "t", "ya"}, {"0", "no", "n", "f", "tidak"}


def flag_kind(hint: Hint) -> Kind | None:
    """The side that a flag such as is_train marks. A bare `test` or `valid` is as likely to be a result."""
    kind = next(
        (kind for kind, words in _WORDS.items() if hint.says_only(words | {"out", "data", "row"}) and hint.says(words)),
        None,
    )
    is_bare = hint.own in (("test",), ("valid",), ("val",), ("uji",), ("oof",), ("eval",), ("evaluation",), ("hold",))
    return Kind.TRAINING if hint.own[-2:] == ("in", "sample") else None if is_bare else kind


def holds_flags(column: Column) -> bool:
    return bool(column.counts) and set(column.counts) <= _YES | _NO


def holds_splits(column: Column) -> bool:
    """A lone "test" beside "control", or "train" beside "bus", is no split unless the column's name says so."""
    if not 0 < len(column.distinct) <= MOST_SPLITS or any(len(names.words_of(each)) > 3 for each in column.distinct):
        return False
    kinds = {kind_of_word(value) for value in column.distinct}
    is_named = column.hint.says_only(_NAMES) and not column.hint.says(frozenset({"mode", "type"}))
    has_both_sides = Kind.TRAINING in kinds and bool(kinds & {Kind.TEST, Kind.VALIDATION})
    return has_both_sides or (kinds != {Kind.OTHER} and is_named) or kinds <= {Kind.TRAINING, Kind.TEST}


def kind_of(value: str, column: Column) -> Kind:
    marked, key = flag_kind(column.hint), labels.key(value)
    if marked and key in _YES:
        return marked
    if marked and key in _NO:
        return Kind.TEST if marked is Kind.TRAINING else Kind.TRAINING
    return kind_of_word(value)


def kind_of_word(value: str) -> Kind:
    words = names.words_of(value)
    said = {*words, "".join(words)}
    if words[:1] in (("not",), ("non",)):
        return Kind.OTHER
    return next((kind for kind, known in _WORDS.items() if said & known), Kind.OTHER)
