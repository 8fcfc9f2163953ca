"""Whether the rows that share an id are the same cases. Two years' files may each number their own from 1."""

from collections.abc import Sequence
from itertools import combinations, product
from statistics import correlation

import numpy as np

from bot.errors import InputError
from bot.request import options
from bot.tables.columns import names
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import Column, without
from bot.tables.joining.join_keys import MOST_COLUMNS_TRIED, Key
from bot.tables.joining.sides import looks_like_output
from bot.tables.plan import Plan
from bot.tables.roles import structure
from bot.tables.sources import Source
from metrics.records import replace

SAME_FEATURE = 0.5  # how closely a column follows its namesake, if both describe the same cases
RELATED_MODELS = 0.3  # enough however few the rows are
ROWS_FOR_A_FEATURE, ROWS_FOR_A_MODEL = 10, 30
MOST_MODELS_TRIED = 5


def check(sources: Sequence[Source], keys: Key, plan: Plan) -> None:
    """Goes by the rows that two samples share. `plan` is that of the joined table."""
    scored = [column.name for role, column in plan.roles() if role in ("actual", "predicted", "score")]
    for (first, first_key), (second, second_key) in combinations(zip(sources, keys, strict=True), 2):
        rows, other_rows = _shared_rows(first_key, second_key)
        if len(rows) < ROWS_FOR_A_FEATURE:
            continue
        own = [_in_rows(column, rows) for column in without(first.columns, first_key)]
        others = [_in_rows(column, other_rows) for column in without(second.columns, second_key)]
        if features := _shared_features(own, others, scored):
            are_other_cases = all(_closeness(*pair) < SAME_FEATURE for pair in features)
        else:  # a model may be no better than chance, but then its file has as many rows as the other
            is_numbered = all(column.is_numbering for column in (*first_key, *second_key))
            truth = plan.actual.name if is_numbered else None
            are_other_cases = first.table.length != second.table.length and _are_unrelated(own, others, truth)
        if are_other_cases:
            key, files = ",".join(column.name for column in first_key), [first.name, second.name]
            raise InputError("ids_of_other_cases", name=key, files=files, example=options.write("id", key))


def _shared_rows(first_key: Sequence[Column], second_key: Sequence[Column]) -> tuple[list[int], list[int]]:
    first, second = (
        {case: row for row, case in enumerate(zip(*(column.keys for column in key), strict=True)) if all(case)}
        for key in (first_key, second_key)
    )
    shared = [case for case in first if case in second]
    return [first[case] for case in shared], [second[case] for case in shared]


def _in_rows(column: Column, rows: list[int]) -> Column:
    return replace(column, values=[column.values[row] for row in rows], figures=column.figures[rows])


def _shared_features(own: list[Column], others: list[Column], scored: list[str]) -> list[tuple[Column, Column]]:
    """Namesakes that vary and are written alike. In the joined table, each has its file's name after its own."""
    by_name = {names.squash(column.name): column for column in others}
    pairs = [(column, by_name[name]) for column in own if (name := names.squash(column.name)) in by_name]
    return [
        (column, other)
        for column, other in pairs[:MOST_COLUMNS_TRIED]
        if _is_a_feature(column, scored) and _is_a_feature(other, scored) and _are_comparable(column, other)
    ]


def _is_a_feature(column: Column, scored: list[str]) -> bool:
    is_about_the_row = structure.is_bookkeeping(column) or column.is_numbering or column.name.startswith("#")
    is_scored = any(name.startswith(f"{column.name} (") for name in scored)
    return column.hint.role is Role.OTHER and len(column.counts) > 1 and not (is_about_the_row or is_scored)


def _are_unrelated(own: list[Column], others: list[Column], truth: str | None) -> bool:
    """A model follows its rival and its truth by more than luck, which seldom reaches three standard errors."""
    models = (
        [column for column in side if looks_like_output(column) or column.name == truth][:MOST_MODELS_TRIED]
        for side in (own, others)
    )
    pairs = [pair for pair in product(*models) if _are_comparable(*pair)]
    if not pairs or (rows := len(own[0].values)) < ROWS_FOR_A_MODEL:
        return False
    return all(_closeness(*pair) < min(3 / np.sqrt(rows), RELATED_MODELS) for pair in pairs)


def _are_comparable(first: Column, second: Column) -> bool:
    both_vary = len(first.counts) > 1 and len(second.counts) > 1
    return both_vary and (first.fits(second) or (first.is_numeric and second.is_numeric))


def _closeness(first: Column, second: Column) -> float:
    """From 0 to 1: Cohen's kappa, or for numbers the correlation of their ranks if that is higher."""
    is_known = np.isfinite(first.figures) & np.isfinite(second.figures)
    ranks = [np.unique(each.figures[is_known], return_inverse=True)[1] for each in (first, second)]
    alike = correlation(ranks[0].tolist(), ranks[1].tolist()) if all(each.any() for each in ranks) else 0.0
    return max(abs(first.kappa(second)), abs(alike))
