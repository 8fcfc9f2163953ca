"""Cells that hold several labels. Each distinct cell is taken apart once, and every set gets one spelling."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from bot.errors import InputError
from bot.limits import MAX_CLASSES
from bot.reading import BLANK, REST, Note
from bot.request.request import TableOptions
from bot.tables.columns.profiles import Column
from bot.tables.counting import cleaning, filters
from bot.tables.counting.cells import ACTUAL, SIZE, Cells, rows_in
from bot.tables.roles.decision import NONE, ask
from bot.tables.values import labels
from metrics.outputs import LabelSets
from metrics.records import replace
from metrics.tally import Ints

IN_BRACKETS = "[]"
BETWEEN = "\x1f"  # before each label of a set's key. The empty set is this alone, since a blank is no answer.
MOST_SPELLINGS = 5 * MAX_CLASSES
FEWEST_BLANKS, FEW_AGREEING = 5, 0.1
# An LLM may put its list in a code fence, or under one key of an object.
LIST_OPENS = r"""(?:```\w*\s*)?(?:\{\s*"\w+"\s*:\s*)?\["""
LIST_CLOSES = r"\](?:\s*\})?(?:\s*```)?"
_AROUND = rf"^\s*(?:{LIST_OPENS}|set\(|[({{])|(?:{LIST_CLOSES}|[)}}])\s*$|np\.\w+\("
_ITEM = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^,'"\s][^,]*"""
_END = "\x1e"
_CELL, _LABEL, _IS_ALONE = "cell", "label", "is alone"


def items(text: pl.Expr, separator: str | None) -> pl.Expr:
    """As written, so some may be padded, quoted or blank."""
    if separator != IN_BRACKETS:
        return text.str.split(separator or BETWEEN)
    inside = text.str.replace_all(_AROUND, "").str.replace_all(r"(['\"\d])\)(,|$)", "$1$2")
    is_spaced = inside.str.contains(r"^[\d\s]+$")  # as NumPy prints whole numbers
    return pl.when(is_spaced).then(inside.str.replace_all(r"\s+", ",")).otherwise(inside).str.extract_all(_ITEM)


def written(owners: Ints, places: Ints, spelt: Sequence[str], count: int) -> pl.Series:
    """The key of each of `count` sets, from the rising set number and the place in `spelt` of each of their labels."""
    ends = np.cumsum(np.bincount(owners, minlength=count))
    pieces = pl.Series([*(BETWEEN + label for label in spelt), _END]).gather(np.insert(places, ends, len(spelt)))
    # One join and one split are several times as fast as a join for each set.
    return pieces.str.join().str.split(_END).explode().head(count).replace("", BETWEEN)


def clean(cells: Cells, columns: Mapping[str, Column], asked: TableOptions) -> Cells:
    """`columns` maps the frame's columns of sets to the table's, the truth first. Each cell becomes its set's key."""
    distinct = {name: cells.frame.group_by(name).agg(pl.sum(SIZE)) for name in columns}
    apart = {name: _apart(distinct[name], column) for name, column in columns.items()}
    ignores_blanks = filters.ignores_blanks(asked.ignore)
    asked = replace(asked, ignore=tuple(each for each in asked.ignore if each.lower() not in (*filters.BLANKS, NONE)))
    key_of, cleaned = _label_keys(apart, {name: column.name for name, column in columns.items()}, asked)
    frame, keys = cells.frame, sorted(cleaned.spelling)
    place_of = {key: place for place, key in enumerate(keys)}
    for name, listed in apart.items():
        places = {raw: place_of[key] for raw, key in key_of[name].items() if key}
        owners, own = _in_order(listed, places, len(keys))
        sets = pl.DataFrame({_CELL: distinct[name][name], _LABEL: written(owners, own, keys, distinct[name].height)})
        if _marks_empty_sets(columns[name], sets) or (name == ACTUAL and ignores_blanks):
            sets = sets.filter(~_is_blank(pl.col(_CELL)))
        frame = frame.with_columns(pl.col(name).replace_strict(sets[_CELL], sets[_LABEL], default=""))
    if ignores_blanks is None:
        _ask_about_blanks(cells.frame[ACTUAL], frame, columns)
    found = replace(cells, frame=frame, spelling=cleaned.spelling).noting(*_how_read(columns), *cleaned.notes)
    return _one_label(found, list(columns), asked.positive) if asked.positive else found


def _apart(distinct: pl.DataFrame, column: Column) -> pl.DataFrame:
    """A line for each label of each cell, as written."""
    listed = distinct.select(items(pl.first(), column.separator).alias(_LABEL), SIZE).with_row_index(_CELL)
    return listed.with_columns((pl.col(_LABEL).list.len() == 1).alias(_IS_ALONE)).explode(_LABEL).drop_nulls()


def _in_order(listed: pl.DataFrame, places: Mapping[str, int], count: int) -> tuple[Ints, Ints]:
    """The cell and the place of each label that has one, rising and without repeats."""
    own = listed[_LABEL].replace_strict(places, default=-1, return_dtype=pl.Int32).to_numpy()
    both = np.sort((listed[_CELL].to_numpy().astype(np.int64) * count + own)[own >= 0])
    return np.divmod(both[np.diff(both, prepend=-1) > 0], max(count, 1))


def _label_keys(
    apart: Mapping[str, pl.DataFrame], headers: Mapping[str, str], asked: TableOptions
) -> tuple[dict[str, dict[str, str]], Cells]:
    """By column, each spelling's key, which is empty for what is no label."""
    spelt = []
    for name, listed in apart.items():
        own = listed.group_by(_LABEL).agg(pl.sum(SIZE), pl.all(_IS_ALONE))
        if own.height > MOST_SPELLINGS:
            raise InputError("too_many_classes", name=headers[name], most=MAX_CLASSES)
        # A word such as "none" that never stands beside a label says that there is no label.
        nothing = [raw for raw, _, alone in own.iter_rows() if alone and labels.could_be_missing(labels.key(raw))]
        own = own.filter(~pl.col(_LABEL).is_in(nothing))
        spelt.append(own.select(_LABEL, SIZE, pl.col(_LABEL).str.strip_chars(" '\"").alias(name), side=pl.lit(name)))
    cleaned = cleaning.clean(Cells(pl.concat(spelt, how="diagonal").fill_null("")), headers, asked.rename)
    if not cleaned.spelling:
        raise InputError("column_empty", name=headers[ACTUAL])
    for label in asked.ignore:
        if labels.key(label) not in cleaned.spelling:
            known = sorted(cleaned.spelling.values(), key=labels.natural_order)
            raise InputError("no_such_label", value=label, known=known, last=known[-1])
        cleaned = cleaned.noting(Note("label_ignored", {"label": label}))
    ignored = list(map(labels.key, asked.ignore))
    kept = {name: cleaned.frame.filter(~pl.col(name).is_in(ignored), side=name) for name in apart}
    return {name: dict(own.select(_LABEL, name).iter_rows()) for name, own in kept.items()}, cleaned


def _is_blank(cell: pl.Expr) -> pl.Expr:
    return cell.str.strip_chars(" ").str.to_lowercase().is_in(["", "nan", "null"])


def _marks_empty_sets(column: Column, sets: pl.DataFrame) -> bool:
    """Where an empty set is written as [], a blank cell is a row that was never labelled."""
    is_marked = (pl.col(_LABEL) == BETWEEN) & ~_is_blank(pl.col(_CELL))
    return column.separator == BETWEEN or (column.separator == IN_BRACKETS and not sets.filter(is_marked).is_empty())


def _ask_about_blanks(written: pl.Series, frame: pl.DataFrame, columns: Mapping[str, Column]) -> None:
    """A model finds no label in many of the rows that have none. If it hardly ever does, they may be unlabelled."""
    blank = frame.filter(_is_blank(pl.lit(written)), pl.col(ACTUAL) == BETWEEN)
    agreeing = blank.filter(pl.any_horizontal(pl.col(name) == BETWEEN for name in list(columns)[1:]))
    if (rows := rows_in(blank)) >= FEWEST_BLANKS and rows_in(agreeing) < FEW_AGREEING * rows:
        ask("which_blanks", "ignore", [BLANK, NONE], name=columns[ACTUAL].name, rows=rows)


def _how_read(columns: Mapping[str, Column]) -> list[Note]:
    split = [column.separator for column in columns.values() if column.separator not in (None, BETWEEN, IN_BRACKETS)]
    return (
        [Note("label_sets_spaced") if split[0] == " " else Note("label_sets", {"separator": split[0]})] if split else []
    )


def _one_label(cells: Cells, columns: Sequence[str], label: str) -> Cells:
    """Two classes: the rows that have this label, and the rest."""
    if (key := labels.key(label)) not in cells.spelling:
        ask("no_such_positive", "positive", sorted(cells.spelling.values(), key=labels.natural_order), value=label)
    has_it = {name: (pl.col(name) + BETWEEN).str.contains(BETWEEN + key + BETWEEN, literal=True) for name in columns}
    sides = {
        name: pl.when(pl.col(name) == "").then(pl.lit("")).when(has).then(pl.lit(key)).otherwise(pl.lit(REST))
        for name, has in has_it.items()
    }
    return replace(
        cells, frame=cells.frame.with_columns(**sides), spelling={key: cells.spelling.get(key, label), REST: REST}
    )


def labels_in(column: pl.Series) -> set[str]:
    return set(column.unique().str.split(BETWEEN).explode().unique()) - {""}


def numbered(columns: Sequence[pl.Series], code: Mapping[str, int]) -> tuple[LabelSets, list[Ints]]:
    """The distinct sets in these columns of keys, and each cell's number among them."""
    distinct = pl.concat(columns).unique()
    members = distinct.str.split(BETWEEN).alias(_LABEL).to_frame().with_row_index(_CELL).explode(_LABEL)
    owners, places = _in_order(members, code, len(code))
    sets = LabelSets(places, np.searchsorted(owners, np.arange(len(distinct) + 1)))
    return sets, [
        column.replace_strict(distinct, pl.int_range(len(distinct), eager=True)).to_numpy() for column in columns
    ]
