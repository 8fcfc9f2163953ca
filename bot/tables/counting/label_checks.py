"""Whether a result's truth and predictions are classes at all, and of the same kind."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from bot.errors import InputError
from bot.limits import MAX_CLASSES
from bot.reading import REFUSED, UNREADABLE, Note
from bot.request import options
from bot.request.request import TableOptions
from bot.tables.columns.names import vocabulary
from bot.tables.columns.profiles import Column
from bot.tables.counting import cells as frame
from bot.tables.counting import label_pairs
from bot.tables.counting.cells import ACTUAL, SIZE, rows_in, sizes
from bot.tables.counting.cleaning import ABOVE_ZERO, PLACEHOLDERS
from bot.tables.counting.parts import Part
from bot.tables.plan import Plan
from bot.tables.roles.decision import ask
from bot.tables.values import labels

ROWS_TO_SPOT_IDENTIFIERS = 20
MOST_GRADES = 20
MISSES_ARE_NEAR = 0.7  # the correlation of truth and prediction among the mistakes
ROWS_TO_DOUBT_ONE_CLASS = 30

_EVENTS = vocabulary("structure", "events")


def check_all(parts: Sequence[Part], plan: Plan, asked: TableOptions) -> list[Note]:
    """Raises if they are not. What the user has already said is not asked again."""
    notes = []
    in_table = {key for part in parts for key in sizes(part.frame, ACTUAL)}
    for part in parts:
        # Rival models share their classes, so a label that another's rows have as a truth is no stray.
        elsewhere = set() if plan.stacks_tasks else in_table - sizes(part.frame, ACTUAL).keys()
        try:
            notes += _check(part, plan.actual, asked, elsewhere)
        except InputError as error:
            error.values |= {"in_part": part.name} if len(parts) > 1 else {}
            raise
    return notes


def _check(part: Part, actual: Column, asked: TableOptions, elsewhere: set[str]) -> list[Note]:
    truth = sizes(part.frame, ACTUAL)
    if len(truth) > MAX_CLASSES:
        raise InputError("too_many_classes", name=actual.name, most=MAX_CLASSES)
    pairs = {model.predicted.name: _together(part, i) for i, model in enumerate(part.models) if model.predicted}
    guesses = {key for together in pairs.values() for key in together[:, 1].unique()}
    if len(truth) == 1 and truth.keys() <= PLACEHOLDERS - guesses:
        raise InputError("placeholder_truth", name=actual.name, value=part.spelling[min(truth)])
    for name, together in pairs.items():
        _check_classes(together, name)
        if not asked.predicted and _are_quantities(together):
            raise InputError("whole_quantities", name=name, example=options.write("predicted", name))
    if not asked.rename:
        _ask_about_events(truth, guesses, actual, part)
    from_scores = {model.columns[0].name for model in part.models if model.scores and model.columns[0].sources}
    for name in (name for name in pairs if name not in from_scores):  # those were matched by their columns
        stated = pairs[name].filter(~pl.nth(1).is_in([REFUSED, UNREADABLE, *elsewhere]))
        label_pairs.check(stated, part.spelling, actual.name, name, asked.rename)
    return _doubtful_classes(truth, guesses, actual, part)


def _together(part: Part, model: int) -> pl.DataFrame:
    """How many rows have each truth with each prediction."""
    judged = part.frame.select(ACTUAL, frame.predicted(model), SIZE).filter(part.frame[frame.covered(model)])
    return judged.group_by(ACTUAL, frame.predicted(model)).sum()


def _check_classes(together: pl.DataFrame, name: str) -> None:
    truth, guesses = (together[:, side].unique() for side in (0, 1))
    if len(guesses) > MAX_CLASSES:
        raise InputError("too_many_classes", name=name, most=MAX_CLASSES)
    # Nearly every value different, and nearly never matched: identifiers or quantities.
    rows, agreeing = rows_in(together), rows_in(together.filter(pl.nth(0) == pl.nth(1)))
    for values in (truth, guesses) if rows >= ROWS_TO_SPOT_IDENTIFIERS and agreeing < 0.2 * rows else ():
        if all(map(labels.is_number, values)) and len(values) > max(rows / 2, 10):
            raise InputError("regression", name=name)
        if len(values) > 0.8 * rows:
            raise InputError("identifiers", name=name)


def _are_quantities(together: pl.DataFrame) -> bool:
    """Many numbers that are seldom hit exactly, and either missed narrowly or often never occur in the truth."""
    truth, guesses = (set(together[:, side].unique()) for side in (0, 1))
    wrong = together.filter(pl.nth(0) != pl.nth(1))
    if (
        len(truth) <= MOST_GRADES
        or 2 * rows_in(wrong) <= rows_in(together)
        or not all(map(labels.is_number, truth | guesses))
    ):
        return False
    spread = np.cov(wrong[:, :2].cast(pl.Float64).to_numpy().T, aweights=wrong[SIZE], ddof=0)
    are_near = spread[0, 1] > MISSES_ARE_NEAR * np.sqrt(spread[0, 0] * spread[1, 1])
    are_invented = len(guesses - truth) > 0.1 * len(guesses) and rows_in(together) >= 10 * len(truth)
    return bool(are_near or (are_invented and len(guesses) > len(truth)))


def _ask_about_events(truth: dict[str, int], guesses: set[str], actual: Column, part: Part) -> None:
    """A truth of 0, 1, 2 and more, beside a yes or no, counts how often something happened."""
    higher = sorted((key for key in truth if key.isdecimal() and int(key) > 1), key=int)
    are_counts = "0" in truth and all(map(str.isdecimal, truth))
    is_named = actual.hint.says(_EVENTS)
    is_yes_or_no = guesses == {"0", "1"} or (is_named and guesses <= {"0", "1"})
    if are_counts and is_yes_or_no and len(higher) >= (1 if is_named else 2):
        choices = [f"{ABOVE_ZERO}:1", f"{higher[0]}:{higher[0]}"]
        ask("which_events", "rename", choices, name=actual.name, values=sorted(truth, key=int))


def _doubtful_classes(truth: dict[str, int], guesses: set[str], actual: Column, part: Part) -> list[Note]:
    """Labels that were taken as classes, though they may stand for an unknown outcome."""
    if len(truth) == 1 and len(guesses) > 1 and sum(truth.values()) >= ROWS_TO_DOUBT_ONE_CLASS:
        return [Note("constant_truth", {"name": actual.name, "label": part.spelling[min(truth)]})]
    blank_like = {key for key in truth if labels.could_be_missing(key) and key != "none"}
    never_guessed = (
        truth.keys() & PLACEHOLDERS - guesses if guesses and truth.keys() - PLACEHOLDERS <= guesses else set()
    )
    return [
        Note("taken_as_class", {"label": part.spelling[key], "rows": truth[key]})
        for key in sorted(blank_like | never_guessed)
    ]
