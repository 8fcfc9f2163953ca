"""A part's cells to a Tally: labels numbered, and scores, weights and subjects lined up with their rows."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from bot.errors import InputError
from bot.limits import MAX_GROUPS
from bot.reading import Note
from bot.tables.counting import cells as frame
from bot.tables.counting import label_sets, stored
from bot.tables.counting.cells import ACTUAL, SIZE, WEIGHT, rows_in, sizes
from bot.tables.counting.parts import Part
from bot.tables.plan import ModelColumns, Plan, Scores
from bot.tables.roles.scores import bears_out
from bot.tables.tallying import class_scores
from bot.tables.tallying.classes import Classes
from bot.tables.tallying.orientation import Oriented, Target, is_confidence, orient
from bot.tables.values import ids, labels
from metrics.outputs import Guesses
from metrics.records import Struct, replace
from metrics.tally import FOLD, GROUP, POSITIVE, REPEAT, SUBJECT, Bools, Dimension, Floats, Ints, Model, Tally, Weights


class Built(Struct, frozen=True):
    tally: Tally
    scores: tuple[str, ...]  # the columns that were used
    notes: tuple[Note, ...]


def build(part: Part, classes: Classes, plan: Plan) -> Built:
    built = _build(part, part.frame, classes, plan)
    if part.training is None:
        return built
    label_columns = [ACTUAL, *(frame.predicted(i) for i, model in enumerate(part.models) if model.predicted)]
    training = part.training.filter(_is_known(pl.col(name), classes) for name in label_columns)
    if training.is_empty():
        return built
    trained = _build(part, training.drop(GROUP, FOLD, REPEAT, strict=False), classes, plan).tally
    return replace(built, tally=replace(built.tally, training=trained))


def _is_known(label: pl.Expr, classes: Classes) -> pl.Expr:
    if classes.are_labels:
        return label.str.split(label_sets.BETWEEN).list.eval(pl.element().is_in(["", *classes.code])).list.all()
    return label.is_in(list(classes.code))


def _build(part: Part, cells: pl.DataFrame, classes: Classes, plan: Plan) -> Built:
    size, sets = cells[SIZE].to_numpy(), None
    if classes.are_labels:
        sides = [ACTUAL, *map(frame.predicted, range(len(part.models)))]
        sets, (truth, *guessed) = label_sets.numbered([cells[name] for name in sides], classes.code)
        sets = replace(sets, were_cut=plan.cuts_labels)
    else:
        truth = _codes(cells[ACTUAL], classes.code)
    models, judging = [], []
    scores: list[str] = []
    notes: list[Note] = []
    for place, columns in enumerate(part.models):
        covers = cells[frame.covered(place)].to_numpy()
        if not covers.any():
            notes.append(Note("model_without_rows", {"name": columns.columns[0].name}))
            continue
        model = Model(columns.columns[0].name, covers=None if covers.all() else covers)
        if sets:
            model = replace(model, predicted=guessed[place])
        elif columns.predicted:
            predicted, strays = _predictions(cells[frame.predicted(place), SIZE], truth, classes, part, model.name)
            model, notes = replace(model, predicted=predicted), notes + strays
        if columns.guesses:
            model = replace(model, guesses=_guesses(cells, place, len(columns.guesses)))
        if columns.scores:
            model, used, about = _with_scores(model, cells, place, columns, truth, classes)
            scores, notes = scores + used, notes + about
        judging.append(columns)
        models.append(replace(model, name=part.model_names[place]) if part.model_names else model)
    if sure := [each.score_columns[0].name for each, m in zip(judging, models, strict=True) if _has_only_confidence(m)]:
        notes.append(Note("confidence", {"names": sure}))
    dimensions, about_groups = _dimensions(cells, plan)
    tally = Tally(
        classes.names, classes.positive is not None, truth, size, models, dimensions, scale=classes.scale, sets=sets
    )
    if SUBJECT in cells.columns:
        tally = _by_subject(tally, cells[SUBJECT].explode())
    if WEIGHT in cells.columns:
        tally = replace(tally, weights=_weights(cells[WEIGHT].explode().to_numpy(), tally.size))
    return Built(tally, tuple(scores), (*notes, *about_groups))


def _has_only_confidence(model: Model) -> bool:
    return model.confidence is not None and model.scores is None and model.class_scores is None


def _codes(column: pl.Series, code: Mapping[str, int]) -> Ints:
    return column.replace_strict(code, default=0, return_dtype=pl.Int32).to_numpy()


def _predictions(cells: pl.DataFrame, truth: Ints, classes: Classes, part: Part, name: str) -> tuple[Ints, list[Note]]:
    """A label that the truth never uses counts as wrong."""
    column = cells.to_series()
    predicted, is_stray = _codes(column, classes.code), ~column.is_in([*classes.known, ""])
    if not is_stray.any():
        return predicted, []
    found = sorted(part.spelling[key] for key in column.filter(is_stray).unique())
    if classes.positive is not None and len(classes.known) <= 2:
        predicted = np.where(is_stray.to_numpy(), 1 - truth, predicted)
    return predicted, [Note("strays", {"name": name, "labels": found, "rows": rows_in(cells.filter(is_stray))})]


def _guesses(cells: pl.DataFrame, place: int, later: int) -> Guesses:
    ranked = [frame.predicted(place), *(frame.guess(place, rank) for rank in range(later))]
    found = pl.coalesce(
        *(pl.when(pl.col(name) == pl.col(ACTUAL)).then(at) for at, name in enumerate(ranked)), len(ranked)
    )
    return Guesses(len(ranked), cells.select(found).to_series().to_numpy())


def _with_scores(
    model: Model, cells: pl.DataFrame, place: int, columns: ModelColumns, truth: Ints, classes: Classes
) -> tuple[Model, list[str], list[Note]]:
    """With whatever its scores can tell, the name of the column that was used, and how that was read."""
    scores, first, size = columns.scores, cells[frame.score(place, 0)], cells[SIZE].to_numpy()
    assert scores is not None

    def as_confidence(model: Model) -> Model:
        judged = None if model.covers is None else np.repeat(model.covers, size)
        return replace(model, confidence=stored.on_lines(scores.values[0], first, judged))

    if scores.labels:
        model, notes = class_scores.with_class_scores(model, scores, first, size, classes)
        return model, [class_scores.name_used(scores, classes)], notes
    if classes.target and (found := _scores(cells, place, scores, model, truth, classes.target)):
        named = model.name if columns.predicted else found.name
        model = replace(model, name=named, scores=found.values, default_cut=found.default_cut)
        if any(note.code == "score_is_confidence" for note in found.notes):
            return as_confidence(model), [found.name], list(found.notes)
        return model, [found.name], [*found.notes, *_unless_a_cut(columns, found, classes.target)]
    if classes.target or not (columns.predicted and is_confidence(scores)):
        return model, [], []
    return as_confidence(model), [], []


def _scores(
    cells: pl.DataFrame, place: int, scores: Scores, model: Model, truth: Ints, target: Target
) -> Oriented | None:
    """Worked out on the rows that the model judged. Elsewhere the scores are zero."""
    size, judged = cells[SIZE].to_numpy(), slice(None) if model.covers is None else model.covers

    def by_row(is_positive: Bools) -> Bools:
        return np.repeat(is_positive[judged], size[judged])

    own = cells if model.covers is None else cells.filter(frame.covered(place))
    columns = [stored.on_lines(values, own[frame.score(place, j)]) for j, values in enumerate(scores.values)]
    flagged = None if model.predicted is None else by_row(model.predicted == POSITIVE)
    found = orient(scores, columns, target, flagged, by_row(truth == POSITIVE))
    if found is None or model.covers is None:
        return found
    values = np.zeros(int(size.sum()))
    values[np.repeat(model.covers, size)] = found.values
    return replace(found, values=values)


def _unless_a_cut(columns: ModelColumns, found: Oriented, target: Target) -> list[Note]:
    if not (columns.predicted and columns.scores and target.is_binary):
        return []
    names = {"name": columns.predicted.name, "score": found.name}
    return [] if bears_out(columns.scores, columns.predicted) else [Note("not_a_cut", names)]


def _dimensions(cells: pl.DataFrame, plan: Plan) -> tuple[dict[str, Dimension], Sequence[Note]]:
    dimensions = {name: _dimension(cells, name) for name in (FOLD, REPEAT) if name in cells.columns}
    if GROUP in cells.columns and plan.grouping:
        divided = plan.grouping.divide(cells[GROUP], cells[SIZE])
        return dimensions | divided.dimensions, divided.notes
    if GROUP in cells.columns:
        dimensions[GROUP] = _dimension(cells, GROUP, plan.group.name if plan.group else "")
    return dimensions, ()


def _dimension(cells: pl.DataFrame, dimension: str, group_column: str = "") -> Dimension:
    cells = cells.select(pl.col(dimension).fill_null(""), SIZE)
    spelt = labels.names_in(sizes(cells, dimension))
    names = sorted(set(spelt.values()), key=labels.natural_order)
    if dimension == GROUP and len(names) > MAX_GROUPS:
        raise InputError("too_many_groups", name=group_column, most=MAX_GROUPS)
    place = {name: at for at, name in enumerate(names)}
    return Dimension(_codes(cells[dimension], {raw: place[name] for raw, name in spelt.items()}), names)


def _by_subject(tally: Tally, subjects: pl.Series) -> Tally:
    """A cell for each row, since the rows of one cell belong to different subjects. A row with none is its own."""
    codes, cell_of_row = ids.numbered(subjects), np.repeat(np.arange(len(tally.size), dtype=np.int32), tally.size)
    dimensions = {
        name: replace(each, codes=np.repeat(each.codes, tally.size)) for name, each in tally.dimensions.items()
    }
    return replace(
        tally,
        actual=np.repeat(tally.actual, tally.size),
        size=np.broadcast_to(np.int64(1), len(codes)),
        models=[each.only(cell_of_row, slice(None)) for each in tally.models],
        dimensions=dimensions | {SUBJECT: Dimension(codes)},
    )


def _weights(by_row: Floats, size: Ints) -> Weights:
    starts = np.cumsum(size) - size
    return Weights(np.add.reduceat(by_row, starts), np.add.reduceat(by_row * by_row, starts), by_row)
