"""A result's classes, numbered: the positive one first, or all of them in their natural order."""

from collections.abc import Mapping, Sequence

from bot.errors import InputError
from bot.limits import MAX_CLASSES
from bot.reading import REST, Note
from bot.request import options
from bot.request.request import TableOptions
from bot.tables.counting import cells as frame
from bot.tables.counting import label_sets
from bot.tables.counting.cells import ACTUAL
from bot.tables.counting.parts import Part
from bot.tables.plan import ModelColumns
from bot.tables.tallying import ordering, positives
from bot.tables.tallying.orientation import Target
from bot.tables.tallying.positives import Wanted
from bot.tables.values import labels
from metrics.outputs import Scale
from metrics.records import Struct


class Classes(Struct, frozen=True):
    known: Mapping[str, str]  # each real class's spelling, by key
    code: Mapping[str, int]  # for every label, also those that only predictions use
    names: Sequence[str]
    positive: str | None  # its spelling
    target: Target | None  # the class that scores are turned towards, if they can be used
    notes: tuple[Note, ...]
    scale: Scale | None = None
    are_labels: bool = False  # a row can have several


def classes_of(parts: Sequence[Part], wanted: Wanted, column: str, order: Sequence[str] = ()) -> Classes:
    """Rivals share their classes, even if one of them never met a rare one."""
    spelling = {key: spelt for part in parts for key, spelt in part.spelling.items()}
    truth = {key for part in parts for key in part.frame[ACTUAL].unique()}
    every = truth | {key for part in parts for key in _guesses(part)}
    if len(every) > MAX_CLASSES:
        raise InputError("too_many_classes", name=column, most=MAX_CLASSES)
    # Two classes may be one short in the truth. Beyond that, a label found only among predictions is no class.
    known = {key: spelling[key] for key in (every if len(every) <= 2 else truth)}
    if order and not (wanted.asked or wanted.stated):
        return _in_order(order, {key: spelling[key] for key in truth}, {key: spelling[key] for key in every - truth})
    models = [model for part in parts for model in part.models]
    chosen = _positive(known, wanted, models, column, has_strays=len(every) > len(known))
    usual = positives.by_convention(known) if len(known) <= 2 else None
    if chosen:
        return _against_rest(known, every, *chosen, asked=wanted.asked, usual=usual)
    return _every_class(known, every, truth, spelling, usual)


def _every_class(
    known: Mapping[str, str], every: set[str], truth: set[str], spelling: Mapping[str, str], usual: str | None
) -> Classes:
    keys = sorted(every, key=lambda key: (key not in truth, labels.natural_order(spelling[key])))
    code, names = {key: place for place, key in enumerate(keys)}, [spelling[key] for key in keys]
    if len(every) != 2:
        return Classes(known, code, names, None, None, (), ordering.of_numbers(names, len(truth)))
    return Classes(known, code, names, None, Target(keys[0], True, usual), (Note("both_classes", {"labels": names}),))


def labels_of(parts: Sequence[Part], column: str, asked: TableOptions) -> Classes:
    """Where a row can have several. A label that only the predictions use is one too, and always a false alarm."""
    spelling = {key: spelt for part in parts for key, spelt in part.spelling.items()}
    truth = {key for part in parts for key in label_sets.labels_in(part.frame[ACTUAL])}
    predictions = (part.frame[frame.predicted(i)] for part in parts for i in range(len(part.models)))
    guesses = {key for each in predictions for key in label_sets.labels_in(each)}
    if len(truth | guesses) > MAX_CLASSES:
        raise InputError("too_many_classes", name=column, most=MAX_CLASSES)
    known = {key: spelling[key] for key in sorted(truth | guesses, key=lambda key: labels.natural_order(spelling[key]))}
    if guesses and truth.isdisjoint(guesses) and truth:
        sides = {
            name: [known[key] for key in known if key in own] for name, own in (("truth", truth), ("guesses", guesses))
        }
        example = options.write("rename", f"{sides['guesses'][0]}:{sides['truth'][0]}")
        raise InputError("no_label_in_common", **sides, example=example)
    if not known:
        raise InputError("column_empty", name=column)
    notes = (Note("option_not_used", {"option": "order"}),) if asked.order else ()
    return Classes(
        known, {key: at for at, key in enumerate(known)}, list(known.values()), None, None, notes, are_labels=True
    )


def _in_order(order: Sequence[str], truth: Mapping[str, str], only_guessed: Mapping[str, str]) -> Classes:
    keys, spelling = ordering.keys_of(order, truth), {**truth, **only_guessed}
    known = {key: spelling.get(key, typed) for key, typed in zip(keys, order, strict=True)}
    every = known | {key: only_guessed[key] for key in sorted(only_guessed)}
    names = list(every.values())
    return Classes(
        known, {key: at for at, key in enumerate(every)}, names, None, None, (), ordering.stated(names, len(known))
    )


def _against_rest(
    known: Mapping[str, str], every: set[str], key: str, source: str, *, asked: str | None, usual: str | None
) -> Classes:
    positive = known.get(key) or asked or key
    others = [label for other, label in known.items() if other != key]
    notes = [Note(f"positive_{source}", {"label": positive})]
    if len(others) > 1:
        notes.append(Note("one_against_rest", {"label": positive, "others": len(others)}))
    code, names = {each: int(each != key) for each in every}, [positive, others[0] if len(others) == 1 else REST]
    return Classes(known, code, names, positive, Target(key, len(known) <= 2, usual), tuple(notes))


def _guesses(part: Part) -> set[str]:
    columns = (frame.predicted(i) for i, model in enumerate(part.models) if model.predicted)
    return {key for column in columns for key in part.frame[column].unique()} - {""}


def _positive(
    known: Mapping[str, str], wanted: Wanted, models: Sequence[ModelColumns], column: str, *, has_strays: bool
) -> tuple[str, str] | None:
    unlabelled = [model.scores for model in models if model.scores and not model.predicted]
    is_open = wanted.asked is None and wanted.stated is None and not wanted.is_needed
    if has_strays and not unlabelled and is_open and (wanted.likely is None or len(known) < 2):
        return None  # a stray answer is neither flagged nor cleared, and the full matrix shows it as it is
    chosen = positives.choose(known, wanted, column)
    # Without a positive class, scores alone serve only if they are chances that name one of two classes.
    names_its_class = all(each.classes[0] and each.columns[0].is_chance for each in unlabelled)
    if chosen is None and unlabelled and not (len(known) == 2 and names_its_class):
        positives.ask_which(known)
        return min(known), "convention"
    return chosen
