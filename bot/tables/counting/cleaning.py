"""Labels as written to classes: spellings merged, missing values blanked and the user's renaming done, all noted."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import polars as pl

from bot.errors import InputError
from bot.reading import Note
from bot.tables.answers import counting
from bot.tables.columns.names import vocabulary
from bot.tables.counting import affixes, lookalikes
from bot.tables.counting.cells import ACTUAL, Cells, sizes
from bot.tables.values import labels
from metrics.records import replace

RARE_ENOUGH_TO_BE_A_SLIP = 0.005
PLACEHOLDERS = vocabulary("cells", "placeholder")
MOST_COMMAS = 5  # in a label that is renamed
ABOVE_ZERO = ">0"  # in rename=, every whole number above zero

Keys = dict[str, dict[str, str]]  # for each column, each spelling's class key, which is empty if it is missing


def clean(cells: Cells, headers: Mapping[str, str], renames: Sequence[str]) -> Cells:
    """`headers` maps the frame's columns of labels to their names in the file, the truth first."""
    cells, renames = lookalikes.settled(counting.unmarked(cells, headers), headers, renames)
    written = {column: sizes(cells.frame, column) for column in headers}
    every_key = {column: {raw: labels.key(raw) for raw in raws} for column, raws in written.items()}
    keys = _without_missing(written, every_key)
    spelling, merges = _spellings(written, keys)
    _refuse_broken_labels(spelling)
    new_key, new_spelling = _new_keys(renames, spelling)
    spelling = new_spelling | spelling
    keys, pairings = _paired(keys, headers, new_key)
    keys, renamings = _renamed(keys, headers, new_key, spelling)
    frame = cells.frame.with_columns(pl.col(name).replace_strict(key_of, default="") for name, key_of in keys.items())
    return replace(cells, frame=frame, spelling=spelling).noting(*merges, *pairings, *renamings)


def _refuse_broken_labels(spelling: Mapping[str, str]) -> None:
    if "..." in spelling:
        raise InputError("printout_cut_short")
    if len({"\ufffd" in key for key in spelling if not key.isascii()}) > 1:  # one class may be spelt in two encodings
        raise InputError("mixed_encoding")


def _paired(keys: Keys, headers: Mapping[str, str], new_key: Mapping[str, str]) -> tuple[Keys, list[Note]]:
    """Predictions that differ from the truth only by a shared affix take its keys, unless the user renames them."""
    keys, notes = dict(keys), []
    for column in list(keys)[1:]:
        is_renamed = not {*new_key, *new_key.values()}.isdisjoint(keys[column].values())
        if not is_renamed and (pairs := affixes.paired(_present(keys[column]), _present(keys[ACTUAL]))):
            keys[column] = keys[column] | {guess: keys[ACTUAL][label] for guess, label in pairs.items()}
            guess = min(pairs)
            notes.append(Note("paired_labels", {"name": headers[column], "guess": guess, "label": pairs[guess]}))
    return keys, notes


def _renamed(
    keys: Keys, headers: Mapping[str, str], new_key: Mapping[str, str], spelling: Mapping[str, str]
) -> tuple[Keys, list[Note]]:
    keys, notes = dict(keys), []
    for column in _to_rename(keys, new_key):
        if changed := [key for key in new_key if key in keys[column].values() and new_key[key] != key]:
            changes = [f"{spelling[key]} → {spelling[new_key[key]]}" for key in changed]
            notes.append(Note("renamed", {"name": headers[column], "pairs": changes}))
            keys[column] = {raw: new_key.get(key, key) for raw, key in keys[column].items()}
    return keys, notes


def _present(key_of: Mapping[str, str]) -> list[str]:
    return sorted(raw for raw, key in key_of.items() if key)


def _without_missing(written: Mapping[str, Mapping[str, int]], keys: Keys) -> Keys:
    def blanked(key_of: dict[str, str], missing: set[str]) -> dict[str, str]:
        return {raw: "" if key in missing else key for raw, key in key_of.items()}

    missing = labels.missing_among(keys[ACTUAL].values()) | _words_among_numbers(written[ACTUAL], keys[ACTUAL])
    found = {ACTUAL: blanked(keys[ACTUAL], missing)}
    classes = set(found[ACTUAL].values())
    for column, key_of in list(keys.items())[1:]:
        missing = labels.missing_among(key_of.values()) | labels.missing_among([*key_of.values(), *classes])
        found[column] = blanked(key_of, missing - classes)  # a word that the truth uses as a class is one here too
    return found


def _words_among_numbers(written: Mapping[str, int], key_of: Mapping[str, str]) -> set[str]:
    """A stray word in a truth column of numbers, such as a subtotal's, is no class. Nor is a common "pending"."""
    words = [raw for raw, key in key_of.items() if not (labels.is_number(key) or labels.could_be_missing(key))]
    figures = sum(written[raw] for raw, key in key_of.items() if labels.is_number(key))
    is_rare = sum(written[raw] for raw in words) <= RARE_ENOUGH_TO_BE_A_SLIP * figures
    return {key_of[raw] for raw in words if is_rare or (figures and key_of[raw] in PLACEHOLDERS)}


def _spellings(written: Mapping[str, Mapping[str, int]], keys: Keys) -> tuple[dict[str, str], list[Note]]:
    """Each class goes by its commonest spelling in the first column that has it."""
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    spelling: dict[str, str] = {}
    for column, raws in written.items():
        for raw in labels.commonest_first(raws):
            if key := keys[column][raw]:
                forms[key][raw] += raws[raw]
                bare = labels.bare(raw)
                spelling.setdefault(key, key if labels.is_number(key) and not bare.isalpha() else bare)
    notes = []
    for key in sorted((key for key in forms if len(forms[key]) > 1), key=labels.natural_order):
        others = sorted(raw for raw in forms[key] if raw != spelling[key])
        merged = sum(forms[key][raw] for raw in others)
        notes.append(Note("merged", {"forms": others, "label": spelling[key], "cells": merged}))
    return spelling, notes


def _new_keys(pairs: Sequence[str], spelling: Mapping[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """The new key of each old one, and how the new ones are spelt."""
    new_key: dict[str, str] = {}
    new_spelling = {}
    for pair in _rejoined(pairs, spelling):
        # A label may itself hold a colon, so each one is tried as the divide.
        splits = [(pair[:at], pair[at + 1 :]) for at, character in enumerate(pair[:500]) if character == ":"]
        usable = [(old, new) for text, new in splits if (old := _keys_meant(text, spelling)) and labels.key(new)]
        if not usable:
            known = sorted(spelling.values(), key=labels.natural_order)
            raise InputError("bad_rename", value=pair, known=known, first=known[0], last=known[-1])
        old, new = usable[0]
        new_key |= dict.fromkeys(old, labels.key(new))
        new_spelling[labels.key(new)] = labels.bare(new)
    return new_key, new_spelling


def _rejoined(pieces: Sequence[str], spelling: Mapping[str, str]) -> Iterator[str]:
    """The option was split at every comma, also at those within a label such as "Fever, mild"."""

    def is_one_pair(text: str) -> bool:
        old, _, new = text.partition(":")
        return labels.key(old) in spelling and (labels.key(new) in spelling or not set(new) & {",", ":"})

    most_pieces = 1 + 2 * min(max((key.count(",") for key in spelling), default=0), MOST_COMMAS)
    start = 0
    while start < len(pieces):
        longest_first = range(min(start + most_pieces, len(pieces)), start + 1, -1)
        end = next((end for end in longest_first if is_one_pair(",".join(pieces[start:end]))), start + 1)
        yield ",".join(pieces[start:end])
        start = end


def _keys_meant(text: str, spelling: Mapping[str, str]) -> list[str]:
    if labels.key(text) in spelling:
        return [labels.key(text)]
    return sorted((key for key in spelling if text == ABOVE_ZERO and key.isdecimal() and key != "0"), key=int)


def _to_rename(keys: Keys, new_key: Mapping[str, str]) -> list[str]:
    """A column that already uses only the new names stays, or 1:0,2:1 would also rewrite a truth of 0 and 1."""
    with_old_names = [name for name, key_of in keys.items() if not set(key_of.values()) - {""} <= set(new_key.values())]
    return with_old_names or list(keys)[1:] or list(keys)
