"""A score for each class, once every row is read: its columns matched to the classes, and turned into chances."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from bot.errors import InputError, Question
from bot.reading import Note
from bot.tables.columns import names
from bot.tables.counting import cells as frame
from bot.tables.counting import label_pairs, stored
from bot.tables.counting.cells import ACTUAL, SIZE, sizes
from bot.tables.counting.parts import Part
from bot.tables.plan import Scores
from bot.tables.roles.families import LOGITS, adds_up
from bot.tables.tallying.classes import Classes
from bot.tables.values import labels
from metrics.outputs import ClassScores
from metrics.records import replace
from metrics.tally import POSITIVE, Bools, Floats, Ints, Model

MOST_PAIRS_OFFERED = 30
ROWS_CHECKED = 20_000
_MARGINS = names.vocabulary("roles", "not_logits")


def matched(part: Part, actual: str) -> tuple[Part, list[Note]]:
    """Scores whose columns do not match the classes are set aside, or asked about if the model has nothing else."""
    models, notes, truth = list(part.models), [], sizes(part.frame, ACTUAL)
    for place, model in enumerate(part.models):
        if not (model.scores and model.scores.labels and (lacking := truth.keys() - set(model.scores.keys))):
            continue
        spare = {key: x for key, x in zip(model.scores.keys, model.scores.labels, strict=True) if key not in truth}
        classes = sorted((part.spelling[key] for key in lacking), key=labels.natural_order)
        values = {"name": model.scores.columns[0].name, "classes": classes, "columns": list(spare.values())}
        if not spare and adds_up(model.scores.columns[0].figures):
            notes.append(Note("class_without_column", values | {"rows": sum(truth[key] for key in lacking)}))
        elif model.columns[0].made is None:
            notes.append(Note("class_scores_set_aside", values))
            models[place] = replace(model, scores=None)
        else:
            raise _mismatch(part, place, model.scores, values | {"actual": actual})
    return replace(part, models=tuple(models)), notes


def _mismatch(part: Part, place: int, scores: Scores, values: dict[str, object]) -> InputError:
    together = part.frame.group_by(ACTUAL, frame.predicted(place)).agg(pl.sum(SIZE))
    truth = sorted(together[ACTUAL].unique(), key=labels.natural_order)
    if not values["columns"] or len(scores.keys) > MOST_PAIRS_OFFERED:
        return InputError("class_columns_lacking", **values)
    spelling = dict(zip(scores.keys, scores.labels, strict=True)) | part.spelling
    choices = label_pairs.choices(together, truth, list(scores.keys), spelling)
    in_full = {"columns": scores.labels, "classes": [spelling[key] for key in truth]}
    return Question("which_class_columns", option="rename", choices=choices, **values | in_full)


def with_class_scores(
    model: Model, scores: Scores, lists: pl.Series, size: Ints, classes: Classes
) -> tuple[Model, list[Note]]:
    """`lists` has the lines of each cell's rows. With a positive class, its column is the model's score."""
    assert model.predicted is not None
    covered = None if model.covers is None else np.repeat(model.covers, size)
    values, are_chances, notes = _as_chances(stored.on_lines(scores.values[0], lists, covered), scores)
    values, keys = _merged(values, scores.keys)
    columns = _columns(keys, classes)
    if classes.positive is not None:
        own = np.ascontiguousarray(values[:, columns[POSITIVE]]) if columns[POSITIVE] >= 0 else None
        return replace(model, scores=own), notes
    found = ClassScores(values, columns, are_chances)
    judged = slice(None) if covered is None else covered
    confidence = np.fmax(found.of(np.repeat(model.predicted, size)), 0 if are_chances else values.min())
    is_own_label = not scores.named_by_user
    if is_own_label and (others := int(np.count_nonzero((confidence < values.max(axis=1))[judged]))):
        notes.append(Note("not_likeliest", {"name": model.name, "scores": scores.columns[0].name, "rows": others}))
    elif not is_own_label and (ties := _ties(values, confidence)[judged].sum()):
        notes.append(Note("likeliest_tied", {"rows": int(ties)}))
    return replace(model, class_scores=found, confidence=confidence), notes


def name_used(scores: Scores, classes: Classes) -> str:
    """That of the positive class's own column, if it has just one."""
    array, key = scores.columns[0], classes.target.key if classes.target and classes.positive else None
    has_own_column = key and scores.keys.count(key) == 1 and not array.headings
    return array.sources[scores.keys.index(key)].name if has_own_column else array.name


def _ties(values: Floats, highest: Floats) -> Bools:
    found: Bools = (values == highest[:, None]).sum(axis=1, dtype=np.int16) > 1
    return found


def _as_chances(values: Floats, scores: Scores) -> tuple[Floats, bool, list[Note]]:
    """Logits and log chances go through the softmax. Other scores rank classes, but are no chances."""
    column = scores.columns[0]
    name, some = {"name": column.name}, values[:: len(values) // ROWS_CHECKED + 1]
    if adds_up(some[some.any(axis=1)]) and values.min() >= 0:
        is_percent = np.median(some[some.any(axis=1)].sum(axis=1)) > 2
        return (values / 100, True, [Note("score_is_percent", name)]) if is_percent else (values, True, [])
    if not (column.hint.says(LOGITS) or values.min() < 0) or column.hint.says(_MARGINS):
        return np.maximum(values, np.finfo(float).min), False, [Note("scores_are_no_chances", name)]
    chances = values - values.max(axis=1, keepdims=True)
    np.exp(chances, out=chances)
    chances /= chances.sum(axis=1, keepdims=True)
    return chances, True, [Note("read_as_logits", name)]


def _merged(values: Floats, keys: Sequence[str]) -> tuple[Floats, list[str]]:
    """Classes that were renamed into one share their chances."""
    distinct = list(dict.fromkeys(keys))
    return (values if len(distinct) == len(keys) else values @ np.equal.outer(keys, distinct)), distinct


def _columns(keys: Sequence[str], classes: Classes) -> Ints:
    code: Mapping[str, int] = classes.code
    if classes.positive is not None and classes.target:
        code = {classes.target.key: POSITIVE}
    columns = np.full(len(classes.names), -1)
    for column, key in enumerate(keys):
        if key in code:
            columns[code[key]] = column
    return columns
