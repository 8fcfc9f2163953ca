"""A yes-or-no column for each label, in the truth and in the predictions; or a list of 0 and 1 on each side."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import takewhile

import numpy as np
import polars as pl

from bot.reading import Note
from bot.tables.columns import names, number_lists
from bot.tables.columns.names import Hint, Role
from bot.tables.columns.profiles import Column, in_order, without
from bot.tables.counting import label_sets
from bot.tables.counting.label_sets import BETWEEN
from bot.tables.plan import ModelColumns, Plan
from bot.tables.roles.clues.outputs import is_named_like_truth, is_named_output
from bot.tables.roles.families import LOGITS, adds_up
from bot.tables.values import labels
from metrics.records import Struct, replace
from metrics.tally import Floats

FEWEST_LABELS = 2
MOST_SPELLINGS = 1000
MOST_SAMPLED_SPELLINGS = 10
MOST_SLIPS = 0.1
_YES_OR_NO = dict.fromkeys("1 yes y ya t x".split(), 1.0) | dict.fromkeys("0 no n tidak f".split(), 0.0)
_SAMPLES = names.vocabulary("structure", "training", "validation", "test", "fold", "repeat", "maybe_repeat", "split")
_AROUND_A_LABEL = names.ACTUAL | names.PREDICTED | names.SCORE | names.LABEL | {"is", "has", "ground"}


class Side(Struct, frozen=True):
    """The truth or one model, as an array with a number for each label."""

    array: Column
    labels: tuple[str, ...]

    @property
    def rows(self) -> Floats:
        return self.array.figures[number_lists.complete(self.array.figures)]

    @property
    def is_yes_or_no(self) -> bool:
        return bool(len(self.rows) and np.isin(self.rows, (0, 1)).all())

    @property
    def cut(self) -> float:
        return 0.0 if self.array.hint.says(LOGITS) or self.rows.min(initial=0) < 0 else 0.5


def sides(
    columns: Sequence[Column], lists: Mapping[Column, Column], truths: Sequence[Column], outputs: Sequence[Column]
) -> list[Side]:
    """The truth and then each model, or nothing. `truths` and `outputs` are the columns that the user named."""
    arrays = [Side(array, array.headings) for array in lists.values()]
    named = [
        each for each in arrays if (each.array.sources[0] in truths if truths else is_named_like_truth(each.array))
    ]
    if truth := next((each for each in named if each.is_yes_or_no), None):
        alike = [each for each in arrays if each is not truth and each.labels == truth.labels]
        wanted = [each for each in alike if each.array.sources[0] in outputs or not outputs]
        return [truth, *_one_for_each_model(wanted)] if wanted else []
    return [] if len(truths) == 1 else _in_columns(truths or columns, outputs or columns, is_named=bool(truths))


def has_one_label_a_row(found: Sequence[Side], *, is_whole: bool) -> bool:
    """A sample cannot show that no row has two labels, but chances that add up to 1 do."""
    truth, *models = found
    are_single = (adds_up(each.array.figures) and (is_whole or not each.is_yes_or_no) for each in models)
    are_logits = is_whole and all(each.cut == 0 for each in models)
    return len(truth.labels) > 2 and bool((truth.rows.sum(axis=1) == 1).all()) and (all(are_single) or are_logits)


def as_one_label(side: Side, role: Role) -> Column:
    """Blank unless just one label is marked."""
    made = pl.when(pl.col(side.array.id).arr.sum() == 1).then(number_lists.highest(side.array, side.labels))
    values = [side.labels[row.argmax()] if row.sum() == 1 else "" for row in side.array.figures]
    return replace(Column.made_from([side.array], side.array.name, "label", made, values=values), hint=Hint(role, ()))


def plan_of(found: Sequence[Side], columns: Sequence[Column], cut: float | None) -> Plan:
    truth, *models = found
    notes = [Note("label_columns", {"labels": truth.labels})] if truth.array.sources[1:] else []
    if unpaired := _unpaired(found, columns):
        notes.append(Note("unused_predicted", {"names": unpaired}))
    return with_models(Plan(_as_sets(truth), (), notes=tuple(notes)), models, cut)


def _unpaired(found: Sequence[Side], columns: Sequence[Column]) -> list[str]:
    """Columns that look like one side of a label whose other side is missing."""
    used = [column for side in found for column in side.array.sources]
    beside = {column.index + step for column in found[0].array.sources for step in (-1, 1)}
    alike = (c for c in without(columns, used) if c.index in beside or c.hint.role in (Role.ACTUAL, Role.PREDICTED))
    return [column.name for column in alike if is_yes_or_no(column)]


def with_models(plan: Plan, models: Sequence[Side], asked: float | None) -> Plan:
    """Scores are cut where the user asked, or else at their middle."""
    found, notes = [], []
    for side in models:
        if side.is_yes_or_no:
            found.append(ModelColumns(_as_sets(side)))
        else:
            cut = side.cut if asked is None else asked
            found.append(ModelColumns(_as_sets(side, cut)))
            notes.append(Note("label_columns_cut", {"name": side.array.name, "cut": cut}))
    return replace(plan, models=tuple(found), notes=(*plan.notes, *notes), cuts_labels=bool(notes))


def _as_sets(side: Side, cut: float = 0.5) -> Column:
    write = partial(_written, spelt=side.labels, cut=cut)
    made = pl.col(side.array.id).map_batches(write, pl.String, is_elementwise=True)
    values = write(number_lists.as_array(side.array.figures)).fill_null("").to_list()
    return replace(Column.made_from([side.array], side.array.name, "sets", made, values=values), separator=BETWEEN)


def _written(array: pl.Series, spelt: Sequence[str], cut: float) -> pl.Series:
    """A set with no labels is the separator alone, so that a blank still means a row that was not labelled."""
    figures = array.to_numpy()
    rows, places = np.nonzero(figures >= cut)
    found = label_sets.written(rows, places, spelt, len(figures))
    return found.scatter(array.is_null().arg_true(), None) if array.has_nulls() else found


def _predictions(truths: Sequence[Column], outputs: Sequence[Column]) -> list[Column]:
    """Those named as a model's, and bare chances such as joy beside true_joy."""
    named = [column for column in outputs if is_named_output(column) or column.hint.says(names.MODEL)]
    marked = {_label_words(column) for column in truths if is_named_like_truth(column)}
    bare = (column for column in without(outputs, named) if _label_words(column) in marked)
    return named + [column for column in bare if column.has_fractions and column.is_chance]


def _by_label(truths: Sequence[Column]) -> dict[tuple[str, ...], Column]:
    found: dict[tuple[str, ...], Column] = {}
    for column in sorted(truths, key=lambda column: column.hint.role is not Role.ACTUAL):
        if _names_a_label(column) and is_yes_or_no(column):
            found.setdefault(_label_words(column), column)
    return found


def _in_columns(truths: Sequence[Column], outputs: Sequence[Column], *, is_named: bool) -> list[Side]:
    if len(predictions := _predictions(truths, outputs)) < FEWEST_LABELS:
        return []
    by_words = _by_label(truths if is_named else without(truths, predictions))
    models = _by_model(predictions, by_words) if len(by_words) >= FEWEST_LABELS else []
    if len(widest := max(models, key=len, default={})) < FEWEST_LABELS:
        return []
    ordered = in_order(widest)
    if all(column.equals(ordered[0]) for column in ordered):  # one truth, saved once for each model
        return []
    spelt = _labels_named([column.name for column in ordered])
    whole = [_side([own[each] for each in ordered], spelt) for own in models if own.keys() == widest.keys()]
    return [_side(ordered, spelt), *_one_for_each_model(whole)]


def _by_model(predictions: Sequence[Column], by_words: Mapping[tuple[str, ...], Column]) -> list[dict[Column, Column]]:
    """For each model, its column for each truth. Its scores and its decisions count as two."""
    models: dict[tuple[tuple[str, ...], bool], dict[Column, Column]] = defaultdict(dict)
    for column in predictions:
        if (found := _truth_of(column, by_words)) and (is_yes_or_no(column) or column.has_fractions):
            truth, model_words = found
            models[model_words, column.has_fractions].setdefault(truth, column)
    return list(models.values())


def _one_for_each_model(found: list[Side]) -> list[Side]:
    """Scores beside a model's own decisions are not another model."""
    decided = [each for each in found if each.is_yes_or_no]
    stems = {each.array.hint.rest for each in decided}
    return [each for each in found if each.is_yes_or_no or each.array.hint.rest not in stems]


def _label_words(column: Column) -> tuple[str, ...]:
    return tuple(word for word in column.hint.own if word not in _AROUND_A_LABEL)


def _names_a_label(column: Column) -> bool:
    """y_train and y_test, or fold1 and fold2, are samples side by side."""
    words = {word for word in _label_words(column) if not word.isdecimal()}
    return bool(_label_words(column)) and not (words and words <= _SAMPLES)


def _truth_of(column: Column, by_words: Mapping[tuple[str, ...], Column]) -> tuple[Column, tuple[str, ...]] | None:
    """The truth with the longest name that this one holds, so that severe_toxic is not toxic; and the other words."""
    words = _label_words(column)
    spans = ((start, start + size) for size in range(len(words), 0, -1) for start in range(len(words) - size + 1))
    return next(((by_words[words[a:b]], words[:a] + words[b:]) for a, b in spans if words[a:b] in by_words), None)


def is_yes_or_no(column: Column) -> bool:
    """A slip in a cell costs its row, and not the whole label."""
    if len(column.distinct) > MOST_SAMPLED_SPELLINGS or column.has_fractions or not column.counts:
        return False
    slips = {key: rows for key, rows in column.counts.items() if key not in _YES_OR_NO}
    is_grade = any(key.isdecimal() for key in slips)
    return not is_grade and sum(slips.values()) <= MOST_SLIPS * column.counts.total()


def _side(columns: Sequence[Column], spelt: tuple[str, ...]) -> Side:
    name = _pattern([column.name for column in columns])
    if any(column.has_fractions for column in columns):
        return Side(number_lists.of_columns(columns, name), spelt)
    # Where no cell says no, a blank does.
    has_no = any(_YES_OR_NO.get(key) == 0 for column in columns for key in column.counts)
    read = partial(_yes_or_no, blank=np.nan if has_no else 0.0)
    return Side(number_lists.of_columns(columns, name, read), spelt)


def _yes_or_no(cells: pl.Series, blank: float) -> pl.Series:
    cells = cells.cast(pl.String).fill_null("")
    if ((is_yes := cells == "1") | (cells == "0")).all():
        return is_yes.cast(pl.Float64)
    keys = {raw: labels.key(raw) for raw in cells.unique().head(MOST_SPELLINGS)}
    meanings = {raw: _YES_OR_NO.get(key, np.nan) if key else blank for raw, key in keys.items()}
    return cells.replace_strict(meanings, default=np.nan, return_dtype=pl.Float64)


def _labels_named(titles: list[str]) -> tuple[str, ...]:
    """Without what marks them all as the truth, or the file's name that a join adds."""
    if len({title.rpartition(" (")[2] for title in titles}) == 1:
        titles = [title.rpartition(" (")[0] for title in titles]
    before, after = (len(each) if set(names.words_of(each)) <= _AROUND_A_LABEL else 0 for each in _around(titles))
    return tuple(title[before : len(title) - after] for title in titles)


def _pattern(titles: list[str]) -> str:
    """What the names share, as in *_pred; or the first of them."""
    around = _around(titles)
    if any(around):
        return "*".join(around)
    return ", ".join(titles if len(titles) <= 2 else [*titles[:2], "…"])


def _around(titles: list[str]) -> tuple[str, str]:
    return _shared(titles), _shared([title[::-1] for title in titles])[::-1]


def _shared(titles: list[str]) -> str:
    """The whole words that they all start with."""
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*titles, strict=False))
    return re.sub(r"[^\W_]*$", "", "".join(letters[0] for letters in alike))
