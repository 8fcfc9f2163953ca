"""Models that put out more than one class: a score for each, or ranked guesses."""

from collections import Counter
from collections.abc import Sequence

from bot.reading import Note
from bot.tables.columns import number_lists
from bot.tables.columns.profiles import Column
from bot.tables.plan import ModelColumns, Plan, Scores
from bot.tables.roles.families import Family
from bot.tables.roles.renamed_scores import new_names
from bot.tables.values import labels
from metrics.records import replace

SAME_MODEL = 0.9  # how often its label is the likeliest class
ONLY_MODEL = 0.5
NEARLY_THE_BEST = 0.8
MOST_REPEATED_GUESSES = 0.02
MOST_GUESSES = 20
RANK = frozenset({"top", "rank"})


def with_class_scores(plan: Plan, families: Sequence[Family], renames: Sequence[str], *, stand_alone: bool) -> Plan:
    """Each family goes with the labels that it bears out, or else is a model that answers with its likeliest class."""
    models, new_name = list(plan.models), new_names(renames)
    for family in families:
        renamed = [new_name.get(labels.key(label), label) for label in family.labels]
        if _covered(renamed, plan) > _covered(family.labels, plan):
            family, plan, new_name = replace(family, labels=tuple(renamed)), replace(plan, renamed_columns=True), {}
        free = [model for model in models if model.predicted and not (model.scores and model.scores.labels)]
        own = _own_model(family, free, is_only=len(families) == 1 == len(free))
        if own is None and not stand_alone:
            continue
        family, notes = _placed(family, plan, own.predicted if own else None)
        keys = list(map(labels.key, family.labels))
        if not set(keys) <= set(map(labels.key, new_name.values())):
            keys = [labels.key(new_name.get(key, key)) for key in keys]
        scores = Scores((family.array,), (None,), (), named_by_user=own is None, labels=family.labels, keys=tuple(keys))
        model = replace(own, scores=scores) if own else ModelColumns(likeliest(family), scores)
        models = [model if each is own else each for each in models] if own else [*models, model]
        plan = replace(plan, notes=(*plan.notes, *notes))
    return replace(plan, models=tuple(models))


def likeliest(family: Family) -> Column:
    """Of classes that tie, the first."""
    made = number_lists.highest(family.array, family.labels)
    values = ["" if place is None else family.labels[place] for place in family.likeliest]
    return Column.made_from([family.array], family.array.name, "likeliest", made, values=values)


def _covered(spelt: Sequence[str], plan: Plan) -> int:
    return len(plan.actual.counts.keys() & set(map(labels.key, spelt)))


def _commonest(family: Family, column: Column) -> list[str]:
    """For each of the family's columns, the key that this one most often holds where that is the highest."""
    found: dict[int | None, str] = {}
    for (place, key), _ in Counter(zip(family.likeliest, column.keys, strict=True)).most_common():
        found.setdefault(place, key or "")
    return [found.get(place, "") for place in range(len(family.labels))]


def _own_model(family: Family, models: Sequence[ModelColumns], *, is_only: bool) -> ModelColumns | None:
    keys = list(map(labels.key, family.labels))

    def agreement(model: ModelColumns) -> float:
        column = model.columns[0]
        is_named_alike = column.counts.keys() <= set(keys)
        return family.agreement(column, keys if is_named_alike else _commonest(family, column))

    best = max(models, key=agreement, default=None)
    return best if best and agreement(best) >= (ONLY_MODEL if is_only else SAME_MODEL) else None


def _placed(family: Family, plan: Plan, predicted: Column | None) -> tuple[Family, list[Note]]:
    """Where names do not match the classes, the model's own labels may. Position counts only for classes from 0."""
    actual, name = plan.actual, {"name": family.array.name}
    keys, positions = set(map(labels.key, family.labels)), [str(place) for place in range(len(family.labels))]
    if predicted and (list(family.array.headings) == positions or not keys >= predicted.counts.keys()):
        shown = _commonest(family, predicted)
        if len(unseen := actual.counts.keys() - set(shown)) == 1 == shown.count(""):
            shown[shown.index("")] = min(unseen)
        if all(shown) and len(set(shown)) == len(shown) and family.agreement(predicted, shown) == 1:
            spelling = {labels.key(value): value for value in sorted(actual.distinct | predicted.distinct)}
            note = Note("classes_by_labels", name | {"labels": predicted.name})
            return replace(family, labels=tuple(spelling.get(key, key) for key in shown)), [note] * (shown != positions)
    if keys >= actual.counts.keys() or not actual.counts.keys() <= set(positions):
        return family, []
    if family.agreement(actual, positions) < NEARLY_THE_BEST * family.agreement(actual, _commonest(family, actual)):
        return family, []
    return replace(family, labels=tuple(positions)), [Note("classes_by_position", name | {"last": positions[-1]})]


def with_guesses(plan: Plan, columns: Sequence[Column]) -> Plan:
    """Numbered columns are one model's ranking, and not rival models, if they never give the same answer."""
    models: list[ModelColumns] = []
    for model in sorted(plan.models, key=lambda model: _rank(model.columns[0])[0]):
        if not any(model.predicted in earlier.guesses for earlier in models):
            can_rank = model.predicted and not model.guesses and len(plan.actual.counts) > 2
            models.append(replace(model, guesses=_later_guesses(model.columns[0], columns)) if can_rank else model)
    places = {model.columns[0]: place for place, model in enumerate(plan.models)}
    return replace(plan, models=tuple(sorted(models, key=lambda model: places[model.columns[0]])))


def _rank(column: Column) -> tuple[int, tuple[str, ...]]:
    """The last number in its name, which is 1 if there is none, and the other words."""
    words = column.hint.words
    at = max((at for at, word in enumerate(words) if word.isdecimal()), default=None)
    return (1, words) if at is None else (int(words[at]), words[:at] + words[at + 1 :])


def _later_guesses(first: Column, columns: Sequence[Column]) -> tuple[Column, ...]:
    start, stem = _rank(first)
    ranked = [(column, *_rank(column)) for column in columns if column is not first]
    alike = [(column, rank) for column, rank, words in ranked if words == stem]
    alike += [(c, rank) for c, rank, words in ranked if stem == first.hint.words and RANK & set(words)]
    found = [first]
    while start <= 1 and len(found) < MOST_GUESSES:
        due = (column for column, rank in alike if rank == start + len(found) and not column.has_fractions)
        if (later := next((each for each in due if _is_another_guess(each, found)), None)) is None:
            break
        found.append(later)
    return tuple(found[1:])


def _is_another_guess(column: Column, earlier: list[Column]) -> bool:
    rows = zip(column.keys, *(each.keys for each in earlier), strict=True)
    repeats = sum(key is not None and key in others for key, *others in rows)
    is_alike = column.share_within(earlier[0]) > 0 or bool(RANK & set(column.hint.words))
    return bool(column.counts) and is_alike and repeats <= MOST_REPEATED_GUESSES * len(column.keys)
