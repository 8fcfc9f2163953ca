"""A model's ranked guesses, in numbered columns such as top1, top2 and top3."""

from collections.abc import Sequence

from bot.tables.columns.profiles import Column, without
from bot.tables.plan import Plan
from metrics.records import replace

MOST_REPEATED_GUESSES = 0.02
MOST_GUESSES = 20
RANK = frozenset({"top", "rank"})


def with_guesses(plan: Plan, columns: Sequence[Column]) -> Plan:
    """Numbered columns are one model's ranking, and not rival models, if they never give the same answer."""
    if len(plan.actual.counts) <= 2:
        return plan
    guesses = {model.predicted: model.guesses for model in plan.models if model.guesses}
    taken = {column for later in guesses.values() for column in later}
    for first in sorted(plan.predicted, key=_rank):
        if first not in taken and first not in guesses:
            guesses[first] = _later_guesses(first, columns)
            taken.update(guesses[first])
    models = (replace(m, guesses=guesses.get(m.predicted, ())) for m in plan.models if m.predicted not in taken)
    return replace(plan, models=tuple(models))


def _later_guesses(first: Column, columns: Sequence[Column]) -> tuple[Column, ...]:
    """Those named like the first, as pred_2 is like pred_1 and top2_pred like pred, for as long as the ranks go on."""
    if (start := _rank(first)) > 1:
        return ()
    others = [column for column in without(columns, [first]) if not column.has_fractions]
    alike = [column for column in others if _stem(column) == _stem(first)]
    if _stem(first) == first.hint.words:  # it has no number
        alike += [column for column in others if column.hint.says(RANK)]
    found = [first]
    for rank in range(start + 1, start + MOST_GUESSES):
        due = (column for column in alike if _rank(column) == rank and _is_another_guess(column, found))
        if (later := next(due, None)) is None:
            break
        found.append(later)
    return tuple(found[1:])


def _place_of_rank(column: Column) -> int | None:
    return max((place for place, word in enumerate(column.hint.words) if word.isdecimal()), default=None)


def _rank(column: Column) -> int:
    """The last number in its name, or else 1."""
    place = _place_of_rank(column)
    return 1 if place is None else int(column.hint.words[place])


def _stem(column: Column) -> tuple[str, ...]:
    of_rank = _place_of_rank(column)
    return tuple(word for place, word in enumerate(column.hint.words) if place != of_rank)


def _is_another_guess(column: Column, earlier: list[Column]) -> bool:
    rows = zip(column.keys, *(each.keys for each in earlier), strict=True)
    repeats = sum(key is not None and key in others for key, *others in rows)
    is_alike = column.share_within(earlier[0]) > 0 or column.hint.says(RANK)
    return bool(column.counts) and is_alike and repeats <= MOST_REPEATED_GUESSES * len(column.keys)
