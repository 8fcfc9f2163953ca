"""The one place that chooses between readings of a table, or asks."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar

from bot.errors import Question
from bot.limits import MAX_MODELS
from bot.tables.columns.profiles import Column
from metrics.records import Struct

Clues = TypeVar("Clues")

SURE = 8  # points at which a column is taken
LIKELY = 5  # points at which one that is not taken is worth a mention
CLEAR_LEAD = 4
MOST_CHOICES = 99
NONE = "none"  # what the user types to turn a guess off


class Sign(Struct, Generic[Clues], frozen=True):
    name: str
    points: int
    holds: Callable[[Column, Clues], object]


class NameSign(Sign[Clues], frozen=True):
    """One that the column's name gives. A truth or a count that has none in its favour is only a guess."""


class Candidate(Struct, frozen=True):
    column: Column
    points: int
    is_named: bool  # a sign in its name speaks for it


def weigh(signs: Sequence[Sign[Clues]], columns: Iterable[Column], clues: Clues) -> list[Candidate]:
    """Best first. Ties go by name, so that the order of the columns decides nothing."""
    found = []
    for column in columns:
        held = [sign for sign in signs if sign.holds(column, clues)]
        is_named = any(isinstance(sign, NameSign) and sign.points > 0 for sign in held)
        found.append(Candidate(column, sum(sign.points for sign in held), is_named))
    return best_first(sorted(found, key=lambda each: each.column.name))


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda each: -each.points)


def with_at_least(points: int, candidates: Iterable[Candidate]) -> list[Column]:
    return [each.column for each in candidates if each.points >= points]


def sure(candidates: Iterable[Candidate]) -> list[Column]:
    return with_at_least(SURE, candidates)


def _near_best(candidates: Sequence[Candidate], same: Callable[[Column, Column], bool]) -> list[Column]:
    """The readings still in the running, one for each different result."""
    best = candidates[0].points if candidates else 0
    floor = best - CLEAR_LEAD if best >= SURE else 0
    kept: list[Column] = []
    for column in (each.column for each in candidates if each.points > floor):
        if len(kept) < MOST_CHOICES and not any(same(column, other) for other in kept):
            kept.append(column)
    return kept


def settle(
    code: str,
    option: str,
    candidates: Sequence[Candidate],
    *,
    same: Callable[[Column, Column], bool] = Column.equals,
    or_none: bool = False,
    or_all: bool = False,
) -> Column | None:
    """The best candidate if it is sure and has no near rival, a question if there is a choice, and otherwise None.

    `or_none` says that the table can do without such a column, and `or_all` that it can have several.
    """
    near = _near_best(candidates, same)
    if len(near) == 1 and candidates[0].points >= SURE:
        return near[0]
    choices = {column.name: column.examples for column in near}
    others = [NONE] if near and or_none else []
    if or_all and 1 < len(near) <= MAX_MODELS and not any("," in name for name in choices):
        others.append(",".join(choices))
    ask(code, option, [*choices, *others], samples=choices, name=near[0].name if near else "")
    return None


def ask(code: str, option: str, choices: Sequence[str], **values: object) -> None:
    """Raises the question, unless there is nothing to choose between."""
    if len(distinct := list(dict.fromkeys(choices))) > 1:
        raise Question(code, option=option, choices=distinct, **values)
