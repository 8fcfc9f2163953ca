"""Which cells are the header again. A class may have its column's name, as dropout does, so names alone cannot say."""

from collections.abc import Mapping

import polars as pl

from bot.errors import InputError
from bot.tables.columns.profiles import Column
from bot.tables.counting.cells import ACTUAL, HEADER_ROW, Cells, unreadable
from bot.tables.layout.table import as_name
from bot.tables.plan import Plan


def among(cells: Cells, plan: Plan, sides: Mapping[str, Column]) -> pl.Expr:
    """`sides` are the truth and the predictions, under their names in the frame."""
    names = {side: each.name for side, each in sides.items() if not any(c.sources for c in each.sources)}
    is_marked = pl.col(HEADER_ROW) if HEADER_ROW in cells.frame.columns else pl.repeat(value=False, n=pl.len())
    if ACTUAL not in names:
        return is_marked
    written = {side: as_name(pl.col(side)) for side in names}
    has_name = [written[side] == name for side, name in names.items()]
    has_all_names = pl.all_horizontal(has_name)

    are_names = pl.all_horizontal(text.is_in(list(names.values())) for text in written.values())
    are_unlike = pl.any_horizontal(written[ACTUAL] != text for text in written.values())
    if cells.count(are_names & are_unlike & ~has_all_names):  # a second header, with the names in another order
        raise InputError("columns_swap")

    if lacks_scores := [unreadable(i) for i, model in enumerate(plan.models) if model.scores]:
        return is_marked | pl.all_horizontal(has_all_names, *lacks_scores)
    is_filled = pl.all_horizontal(text != "" for text in written.values())
    names_are_classes = cells.count(is_filled & pl.any_horizontal(has_name) & ~has_all_names) > 0
    return is_marked if names_are_classes else has_all_names
