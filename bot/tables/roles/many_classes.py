"""A family of scores, one for each class: which class each is about, and which model they belong to."""

from collections import Counter
from collections.abc import Mapping, Sequence

from bot.reading import Note
from bot.tables.columns import number_lists
from bot.tables.columns.profiles import Column
from bot.tables.counting import affixes
from bot.tables.plan import ModelColumns, Plan, Scores
from bot.tables.roles.families import Family
from bot.tables.roles.renamed_scores import new_names
from bot.tables.values import labels
from metrics.records import replace

SAME_MODEL = 0.9  # how often its label is the likeliest class
ONLY_MODEL = 0.5
NEARLY_THE_BEST = 0.8


def with_class_scores(plan: Plan, families: Sequence[Family], renames: Sequence[str], *, stand_alone: bool) -> Plan:
    """Each family goes with the labels that it bears out, or else is a model that answers with its likeliest class."""
    new_name = new_names(renames)
    for family in families:
        renamed = tuple(new_name.get(labels.key(label), label) for label in family.labels)
        if _covered(renamed, plan) > _covered(family.labels, plan):  # rename= was meant for these columns
            family, plan, new_name = replace(family, labels=renamed), replace(plan, renamed_columns=True), {}
        free = [model for model in plan.models if model.predicted and not (model.scores and model.scores.labels)]
        own = _own_model(family, free, is_only=len(families) == 1 == len(free))
        if own or stand_alone:
            plan = _with_family(plan, family, own, new_name)
    return plan


def _with_family(plan: Plan, family: Family, own: ModelColumns | None, new_name: Mapping[str, str]) -> Plan:
    by_labels = _placed_by_labels(family, plan.actual, own.predicted) if own and own.predicted else None
    family, notes = by_labels or _placed_by_position(family, plan.actual) or (family, [])
    keys = tuple(map(labels.key, family.labels))
    if not set(keys) <= set(map(labels.key, new_name.values())):  # as with labels, those with only new names stay
        keys = tuple(labels.key(new_name.get(key, key)) for key in keys)
    scores = Scores((family.array,), (None,), (), named_by_user=own is None, labels=family.labels, keys=keys)
    if own:
        models = tuple(replace(own, scores=scores) if each is own else each for each in plan.models)
    else:
        models = (*plan.models, ModelColumns(_likeliest(family), scores))
    return replace(plan, models=models, notes=(*plan.notes, *notes))


def _likeliest(family: Family) -> Column:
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


def _placed_by_labels(family: Family, actual: Column, predicted: Column) -> tuple[Family, list[Note]] | None:
    """Where the names do not match the classes, the model's labels do if each always goes with the same column."""
    positions = _positions(family)
    if list(family.array.headings) != positions and predicted.counts.keys() <= set(map(labels.key, family.labels)):
        return None
    shown = _commonest(family, predicted)
    if len(unseen := actual.counts.keys() - set(shown)) == 1 == shown.count(""):  # one class is never predicted
        shown[shown.index("")] = min(unseen)
    if not all(shown) or len(set(shown)) < len(shown) or family.agreement(predicted, shown) < 1:
        return None
    spelling = {labels.key(value): value for value in sorted(actual.distinct | predicted.distinct)}
    notes = (
        [] if shown == positions else [Note("classes_by_labels", {"name": family.array.name, "labels": predicted.name})]
    )
    spelt = [spelling.get(key, key) for key in shown]
    as_truth = affixes.paired(predicted.distinct, actual.distinct)  # as the labels themselves will be
    return replace(family, labels=tuple(map(as_truth.get, spelt, spelt))), notes


def _placed_by_position(family: Family, actual: Column) -> tuple[Family, list[Note]] | None:
    """Only for classes that count from 0, and only if no other order agrees much better with the truth."""
    positions, classes = _positions(family), actual.counts.keys()
    if classes <= set(map(labels.key, family.labels)) or not classes <= set(positions):
        return None
    if family.agreement(actual, positions) < NEARLY_THE_BEST * family.agreement(actual, _commonest(family, actual)):
        return None
    note = Note("classes_by_position", {"name": family.array.name, "last": positions[-1]})
    return replace(family, labels=tuple(positions)), [note]


def _positions(family: Family) -> list[str]:
    return [str(place) for place in range(len(family.labels))]
