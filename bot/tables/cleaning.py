"""Counted cells to clean classes: spellings merged, labels renamed, unusable rows left out, and all of it noted."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from bot.errors import InputError
from bot.limits import MAX_CLASSES, MAX_COUNT
from bot.reading import Reading
from bot.request.request import TableOptions
from bot.tables import labels, vocabularies
from bot.tables.counting import SIZE
from bot.tables.formats.sheets import OVERFLOW

MOST_ROWS = 2**62  # totals are added in 64 bits
MOST_RAGGED = 0.1
RARE_ENOUGH_TO_BE_A_SLIP = 0.005
ROWS_TO_SPOT_IDENTIFIERS = 20


@dataclass(frozen=True)
class Cleaned:
    cells: pl.DataFrame  # label columns now hold class keys
    spelling: dict[str, str]  # how to show each key


def clean(
    cells: pl.DataFrame, names: Mapping[str, str], asked: TableOptions, reading: Reading, blank_rows: Callable[[], int]
) -> Cleaned:
    """`names` maps the label columns of `cells` to their headers, the truth first."""
    actual, *predicted = names
    if cells[SIZE].cast(pl.Float64).sum() > MOST_ROWS:
        raise InputError("count_too_large", most=MAX_COUNT)
    if OVERFLOW in cells.columns:
        total = rows_in(cells)
        cells, ragged = split_off(cells, pl.col(OVERFLOW))
        if ragged > max(1, MOST_RAGGED * total):
            raise InputError("ragged_rows", rows=ragged)
        reading.leave_out("ragged_rows", ragged)
    is_a_name = [pl.col(column).str.strip_chars().is_in(list(names.values())) for column in names]
    cells, repeats = split_off(
        cells, pl.all_horizontal(pl.col(c).str.strip_chars() == name for c, name in names.items())
    )
    if predicted and rows_in(cells.filter(*is_a_name, pl.col(actual) != pl.col(predicted[0]))):
        raise InputError("columns_swap")
    if repeats:
        reading.note("header_repeats", lines=repeats)

    written = {column: sizes(cells, column) for column in names}
    keys = {column: {raw: labels.key(raw) for raw in raws} for column, raws in written.items()}
    for column, key_of in keys.items():
        missing = labels.missing_among(key_of.values())
        if column != actual:  # a word that the truth uses as a class is one here too
            missing = (missing | labels.missing_among([*key_of.values(), *keys[actual].values()])) - set(
                keys[actual].values()
            )
        else:
            missing |= _words_among_numbers(written[column], key_of)
        key_of.update({raw: "" for raw, key in key_of.items() if key in missing})
    spelling = merge_spellings(written, keys, reading)
    _rename(keys, spelling, names, asked.rename, reading)

    empty = rows_in(cells.filter(pl.all_horizontal(pl.col(list(names)).str.strip_chars() == "")))
    uncounted = blank_rows() if empty else 0  # blank lines are not data rows
    cells = cells.with_columns(pl.col(column).replace_strict(key_of, default="") for column, key_of in keys.items())
    for column, name in names.items():
        cells, missing_rows = split_off(cells, pl.col(column) == "")
        reading.leave_out("no_label", missing_rows - (uncounted if column == actual else 0), name=name)
    cells = _ignore(cells, actual, asked.ignore, spelling, reading)
    if cells.is_empty():
        raise InputError("no_usable_rows")

    if "..." in spelling:
        raise InputError("printout_cut_short")
    for column, name in names.items():
        _check_classes(cells, actual, column, name)
    for column in predicted:
        together = cells.group_by(actual, column).agg(pl.col(SIZE).sum())
        vocabularies.check(together, spelling, names[actual], names[column], renamed=bool(asked.rename))
    return Cleaned(cells, spelling)


def rows_in(cells: pl.DataFrame) -> int:
    return int(cells[SIZE].sum())


def sizes(cells: pl.DataFrame, column: str) -> dict[str, int]:
    return dict(cells.select(column, SIZE).group_by(column).agg(pl.col(SIZE).sum()).iter_rows())


def split_off(cells: pl.DataFrame, unwanted: pl.Expr) -> tuple[pl.DataFrame, int]:
    """The other cells, and how many rows went."""
    gone = rows_in(cells.filter(unwanted))
    return (cells.filter(~unwanted) if gone else cells), gone


def merge_spellings(
    written: Mapping[str, Mapping[str, int]], keys: Mapping[str, Mapping[str, str]], reading: Reading
) -> dict[str, str]:
    """Each class goes by its commonest spelling in the first column that has it."""
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    spelling: dict[str, str] = {}
    for column, raws in written.items():
        for raw in sorted(raws, key=lambda raw: (-raws[raw], raw != raw.strip(), raw.swapcase())):
            if key := keys[column][raw]:
                forms[key][raw] += raws[raw]
                bare = labels.bare(raw)
                spelling.setdefault(key, key if labels.is_number(key) and not bare.isalpha() else bare)
    merged = sorted((key for key in forms if len(forms[key]) > 1), key=labels.natural_order)
    for key in merged:
        others = sorted(raw for raw in forms[key] if raw != spelling[key])
        reading.note("merged", forms=others, label=spelling[key], cells=sum(forms[key][raw] for raw in others))
    return spelling


def _words_among_numbers(written: Mapping[str, int], key_of: Mapping[str, str]) -> set[str]:
    """A stray word in a truth column of numbers, such as a subtotal's, is no class."""
    words = [raw for raw, key in key_of.items() if not (labels.is_number(key) or labels.could_be_missing(key))]
    figures = sum(written[raw] for raw, key in key_of.items() if labels.is_number(key))
    is_rare = sum(written[raw] for raw in words) <= RARE_ENOUGH_TO_BE_A_SLIP * figures
    return {key_of[raw] for raw in words} if is_rare else set()


def _rename(
    keys: dict[str, dict[str, str]],
    spelling: dict[str, str],
    names: Mapping[str, str],
    pairs: Sequence[str],
    reading: Reading,
) -> None:
    new_key = {}
    for pair in pairs:
        splits = [(pair[:at], pair[at + 1 :]) for at, character in enumerate(pair) if character == ":"]
        source, target = next(((a, b) for a, b in splits if labels.key(a) in spelling and labels.key(b)), ("", ""))
        if not source:
            raise InputError("bad_rename", value=pair, known=sorted(spelling.values(), key=labels.natural_order))
        new_key[labels.key(source)] = labels.key(target)
        spelling.setdefault(labels.key(target), labels.bare(target))
    # A column that already uses only the new names stays, or 1:0,2:1 would also rewrite a truth of 0 and 1.
    to_change = [c for c, key_of in keys.items() if not set(key_of.values()) - {""} <= set(new_key.values())]
    for column in to_change or list(keys)[1:] or list(keys):
        if changed := [key for key in new_key if key in keys[column].values() and new_key[key] != key]:
            reading.note(
                "renamed", name=names[column], pairs=[f"{spelling[k]} → {spelling[new_key[k]]}" for k in changed]
            )
            keys[column] = {raw: new_key.get(key, key) for raw, key in keys[column].items()}


def _ignore(
    cells: pl.DataFrame, actual: str, unwanted: Sequence[str], spelling: Mapping[str, str], reading: Reading
) -> pl.DataFrame:
    if len(unwanted) > 1 and labels.key(",".join(unwanted)) in spelling:  # 0,5 is one label
        unwanted = [",".join(unwanted)]
    for label in unwanted:
        if labels.key(label) not in spelling and not labels.could_be_missing(labels.key(label)):
            raise InputError("no_such_label", value=label, known=sorted(spelling.values(), key=labels.natural_order))
        cells, ignored = split_off(cells, pl.col(actual) == labels.key(label))
        reading.leave_out("ignored", ignored, label=label)
    return cells


def _check_classes(cells: pl.DataFrame, actual: str, column: str, name: str) -> None:
    found, rows = cells[column].unique(), rows_in(cells)
    if len(found) > MAX_CLASSES:
        raise InputError("too_many_classes", name=name, most=MAX_CLASSES)
    # Nearly every value different, and nearly never matched: identifiers or quantities.
    agreeing = rows_in(cells.filter(pl.col(actual) == pl.col(column))) if column != actual else rows
    if rows >= ROWS_TO_SPOT_IDENTIFIERS and agreeing < 0.2 * rows:
        for suspect in (actual, column):
            values = cells[suspect].unique()
            if all(map(labels.is_number, values)) and len(values) > max(rows / 2, 10):
                raise InputError("regression", name=name)
            if len(values) > 0.8 * rows:
                raise InputError("identifiers", name=name)
