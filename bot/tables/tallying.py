"""Clean cells to a Tally: classes numbered, the positive one first, scores lined up with their rows."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from bot.errors import InputError, Question
from bot.limits import MAX_CLASSES, MAX_GROUPS
from bot.reading import BLANK, REST, Reading
from bot.tables import labels, positives
from bot.tables.cleaning import Cleaned, merge_spellings, rows_in, sizes, split_off
from bot.tables.columns import ModelColumns, Roles
from bot.tables.counting import SIZE, unreadable
from bot.tables.formats.sheets import column_id
from bot.tables.orientation import towards_positive
from bot.tables.score_columns import bears_out
from metrics.tally import GROUP, POSITIVE, Dimension, Ints, Model, Tally


def build(cleaned: Cleaned, roles: Roles, asked: str | None, likely: Sequence[str] | None, reading: Reading) -> Tally:
    cells, models = _usable_scores(cleaned.cells, roles.models, reading)
    actual = column_id(roles.actual.index)
    truth = sizes(cells, actual)
    every = {*truth, *(key for column in roles.predicted for key in cells[column_id(column.index)].unique())}
    if len(every) > MAX_CLASSES:
        raise InputError("too_many_classes", name=roles.predicted[0].name, most=MAX_CLASSES)
    spelling = cleaned.spelling
    # Two classes may be one short in the truth. Beyond that, a label found only among predictions is no class.
    classes = {key: spelling[key] for key in (every if len(every) <= 2 else truth)}
    has_strays = len(every) > len(classes)
    reading.alternatives["positive"] = sorted(classes.values(), key=labels.natural_order)

    chosen = _positive(classes, asked, likely, roles, has_strays=has_strays)
    if chosen is None:
        order = [
            key
            for part in (truth, every - set(truth))
            for key in sorted(part, key=lambda k: labels.natural_order(spelling[k]))
        ]
        code, names = {key: i for i, key in enumerate(order)}, [spelling[key] for key in order]
    else:
        positive, source = chosen
        others = [label for key, label in classes.items() if key != positive]
        reading.positive = classes.get(positive) or (asked if source == "asked" else None) or positive
        reading.note(f"positive_{source}", label=reading.positive)
        if len(others) > 1:
            reading.note("one_against_rest", label=reading.positive, others=len(others))
        code, names = (
            {key: int(key != positive) for key in every},
            [reading.positive, others[0] if len(others) == 1 else REST],
        )

    size, truth_codes = cells[SIZE].to_numpy(), _codes(cells, actual, code)
    reading.used = rows_in(cells)
    built = []
    for model in models:
        predicted = scored = None
        if model.predicted:
            column = column_id(model.predicted.index)
            predicted = _codes(cells, column, code)
            stray = ~cells[column].is_in(list(classes))
            if stray.any():
                found = sorted(spelling[key] for key in cells[column].filter(stray).unique())
                reading.note("strays", name=model.predicted.name, labels=found, rows=rows_in(cells.filter(stray)))
                if chosen and len(classes) <= 2:
                    predicted = np.where(stray.to_numpy(), 1 - truth_codes, predicted)
            reading.predicted.append(model.predicted.name)
        if model.scores and chosen:
            flagged = None if predicted is None else np.repeat(predicted == POSITIVE, size)
            is_binary = len(classes) <= 2
            is_usual = is_binary and positives.by_convention(classes) == chosen[0]
            scored = towards_positive(
                cells, model.scores, chosen[0], flagged, reading, is_binary=is_binary, is_usual=is_usual
            )
            if scored:
                reading.scores.append(scored.name)
                if (
                    model.predicted
                    and is_binary
                    and not (scored.was_confidence or bears_out(model.scores, model.predicted))
                ):
                    reading.note("not_a_cut", name=model.predicted.name, score=scored.name)
        name = model.predicted.name if model.predicted else reading.scores[-1]
        built.append(Model(name, predicted, scored.values if scored else None))
    dimensions = {}
    if roles.by:
        dimensions[GROUP] = Dimension(*_groups(cells, column_id(roles.by.index), roles.by.name, reading))
    return Tally(names, chosen is not None, truth_codes, size, built, dimensions)


def _usable_scores(
    cells: pl.DataFrame, models: list[ModelColumns], reading: Reading
) -> tuple[pl.DataFrame, list[ModelColumns]]:
    """A score that nobody asked for must not cost the labels any rows, so one with gaps is set aside."""
    kept = []
    for model in models:
        for column in model.scores.columns if model.scores else ():
            rest, gaps = split_off(cells, pl.col(unreadable(column.index)))
            if gaps and model.predicted and model.scores and not model.scores.named_by_user:
                reading.note("score_set_aside", name=column.name, rows=gaps)
                model = ModelColumns(model.predicted)
                break
            reading.leave_out("no_score", gaps, name=column.name)
            cells = rest
        kept.append(model)
    if cells.is_empty():
        raise InputError("no_usable_rows")
    return cells, kept


def _positive(
    classes: Mapping[str, str], asked: str | None, likely: Sequence[str] | None, roles: Roles, *, has_strays: bool
) -> tuple[str, str] | None:
    only_labels = all(model.predicted for model in roles.models)
    if has_strays and only_labels and asked is None and (likely is None or len(classes) < 2):
        return None  # a stray answer is neither flagged nor cleared, and the full matrix shows it as it is
    chosen = positives.choose(classes, asked, likely, roles.actual.name)
    if chosen is None and not only_labels:
        if len(odd := classes.keys() - {"0", "1"}) == 1 and min(odd) != "2":
            raise Question("which_ignored", option="ignore", choices=[classes[min(odd)]], name=roles.actual.name)
        raise positives.which(classes)
    return chosen


def _codes(cells: pl.DataFrame, column: str, code: Mapping[str, int]) -> Ints:
    return cells[column].replace_strict(code, return_dtype=pl.Int32).to_numpy()


def _groups(cells: pl.DataFrame, column: str, name: str, reading: Reading) -> tuple[Ints, list[str]]:
    written = sizes(cells, column)
    key_of = labels.keys_in(written)
    if len(keys := sorted(set(key_of.values()))) > MAX_GROUPS:
        raise InputError("too_many_groups", name=name, most=MAX_GROUPS)
    # Noted as a count alone, since the name of a small group must not appear.
    merges = Reading()
    spelling = merge_spellings({column: written}, {column: key_of}, merges)
    if merges.notes:
        reading.note("groups_merged", name=name, groups=len(merges.notes))
    return _codes(cells, column, {raw: keys.index(key) for raw, key in key_of.items()}), [
        spelling.get(key, BLANK) for key in keys
    ]
