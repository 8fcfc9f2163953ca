"""Which rows a model learned from, and which were held out."""

from collections.abc import Sequence
from enum import IntEnum

from bot.tables.columns import names
from bot.tables.columns.names import Hint, Role, vocabulary
from bot.tables.columns.profiles import Column
from bot.tables.values import labels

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
_ON_FLAGS, _ALSO_RESULTS = vocabulary("structure", "on_flags"), vocabulary("structure", "also_results")
_YES, _NO = {"1", "yes", "y", "t", "ya"}, {"0", "no", "n", "f", "tidak"}


def flag_kind(hint: Hint) -> Kind | None:
    """The side that a flag such as is_train marks. A bare `test` or `valid` is as likely to be a result."""
    if hint.role is not Role.OTHER:
        return None
    if hint.own[-2:] == ("in", "sample") or hint.says(_WORDS[Kind.TRAINING]):
        return Kind.TRAINING
    if len(hint.own) == 1 and hint.says(_ALSO_RESULTS):
        return None
    return next(
        (kind for kind, words in _WORDS.items() if hint.says(words) and hint.says_only(words | _ON_FLAGS)), None
    )


def is_doubtful_flag(column: Column) -> bool:
    """A course of `training`, or an `is_valid` that nearly every row is, may be a feature."""
    hint = column.hint
    if flag_kind(hint) is Kind.TRAINING:
        return hint.own in (("training",), ("pelatihan",)) or not hint.says_only(_WORDS[Kind.TRAINING] | _ON_FLAGS)
    return "valid" in hint.own and 2 * sum(column.counts[key] for key in _YES) > column.counts.total()


def held_out_among(titles: Sequence[str]) -> list[str]:
    """Of sheets or files, those named as the fairest test, if others are named as training rows. Otherwise all."""
    kinds = {title: kind_of_word(title) for title in titles}
    best = min(kinds.values(), default=Kind.OTHER)
    is_split = Kind.TRAINING in kinds.values() and best < Kind.OTHER
    return [title for title in titles if not is_split or kinds[title] is best]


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
