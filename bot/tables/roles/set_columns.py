"""Columns whose cells each hold several labels: as sets, or as one model's ranked guesses."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import polars as pl

from bot.errors import InputError
from bot.tables.columns import names
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import MOSTLY, Column, without
from bot.tables.counting import label_sets
from bot.tables.plan import ModelColumns, Plan
from bot.tables.roles import separators
from bot.tables.roles.decision import NONE
from bot.tables.roles.guesses import MOST_GUESSES, RANK
from bot.tables.values import labels
from metrics.records import replace

FEW_COLUMNS = 3
MOST_REPEATING = 0.2
_PART = re.compile(r"""[^][(){}|;,'"]+""")
_NAMED = (Role.ACTUAL, Role.LABEL, Role.PREDICTED, Role.OUTPUT)
_SPACE = ("space", "spasi")
_TAGS = names.vocabulary("roles", "tags")


def as_sets(columns: Sequence[Column], named_by_user: Iterable[Column], asked: str | None) -> dict[Column, Column]:
    """For each column of sets, a stand-in with one label a row, which can be weighed for a role like any other."""
    if asked and asked.lower() == NONE:
        return {}
    chosen = set(named_by_user)
    written = _cells_that_may_be_sets(columns, chosen)
    if asked:
        stated = " " if asked.lower() in _SPACE else asked
        return {c: _stand_in(c, stated) for c, own in written.items() if any(stated in cell for cell in own)}
    found = {column: _stand_in(column, separator) for column, separator in separators.of(written).items()}
    return _without_other_rankings(found, columns, chosen)


def _cells_that_may_be_sets(columns: Sequence[Column], chosen: set[Column]) -> dict[Column, frozenset[str]]:
    """Each column's distinct cells. In all but the narrowest tables, only if its name could be a side's."""
    found = {}
    for column in columns:
        is_named = column in chosen or column.hint.role in _NAMED or column.hint.says(_TAGS | RANK)
        if not (is_named or len(columns) <= FEW_COLUMNS):
            continue
        cells = column.distinct | column.seen_later
        if (cells and not column.has_fractions) or separators.are_lists(cells):
            found[column] = cells
    return found


def _without_other_rankings(
    found: dict[Column, Column], columns: Sequence[Column], chosen: set[Column]
) -> dict[Column, Column]:
    """A name such as top_reasons means ranked guesses only if another column has any of those labels."""
    doubtful = [c for c in found if c not in chosen and c.hint.role not in _NAMED and c.hint.says(RANK)]
    elsewhere = _labels_in(without(columns, doubtful)) if doubtful else set()
    return {c: sets for c, sets in found.items() if c not in doubtful or not elsewhere.isdisjoint(sets.counts)}


def _labels_in(columns: Sequence[Column]) -> set[str]:
    """The keys of their whole cells, and of each cell's parts."""
    cells = {cell for column in columns if not column.has_fractions for cell in column.distinct}
    return set(map(labels.key, cells.union(*map(_PART.findall, cells))))


def with_sets(plan: Plan) -> Plan:
    """Beside one true label a row, lists that are all equally long are ranked guesses. Otherwise every side is sets."""
    if plan.actual.separator:
        _refuse_sequences(plan.actual.sources[0], plan.actual.separator)
    models = plan.models if plan.actual.separator else tuple(map(_ranked, plan.models))
    if len(models) > 1:  # a label beside its own ranking is one model
        firsts = [model.columns[0] for model in models if model.guesses]
        models = tuple(m for m in models if m.guesses or m.scores or not any(map(m.columns[0].equals, firsts)))
    plan = replace(plan, models=models)
    if not plan.has_sets:
        return plan
    return replace(plan, models=tuple(map(ModelColumns, plan.predicted)))  # one score says nothing of a set


def _refuse_sequences(truth: Column, separator: str) -> None:
    """A tag for each word, say. As sets they would lose their order, and look perfect."""
    several = [each for each in separators.split(truth.values, separator) if len(each) > 1]
    if sum(len(set(each)) < len(each) for each in several) > MOST_REPEATING * len(several):
        raise InputError("label_sequences", name=truth.name)


def _ranked(model: ModelColumns) -> ModelColumns:
    column = model.predicted
    if not (column and column.separator):
        return model
    source = column.sources[0]
    lists = separators.split(source.values, column.separator)
    lengths = Counter(len(each) for each in lists if each)
    usual = max(lengths, key=lengths.__getitem__, default=0)
    are_equally_long = lengths[usual] >= MOSTLY * sum(map(bool, source.values))
    if usual < 2 or not (are_equally_long or column.hint.says(RANK)):
        return model
    items = label_sets.items(pl.col(source.id).cast(pl.String), column.separator)
    first, *later = (
        Column.made_from(
            [source],
            source.name,
            f"guess {rank}",
            items.list.get(rank, null_on_oob=True).str.strip_chars().str.strip_chars("'\""),
            values=["".join(each[rank : rank + 1]) for each in lists],
        )
        for rank in range(min(max(map(len, lists)), MOST_GUESSES))
    )
    return replace(model, predicted=first, guesses=tuple(later))


def _stand_in(column: Column, separator: str) -> Column:
    """Each row's commonest label, and so the same one wherever the sets agree."""
    lists = [list(map(labels.bare, each)) for each in separators.split(column.values, separator)]
    times = Counter(item for each in lists for item in each)
    values = [max(sorted(each), key=times.__getitem__, default="") for each in lists]
    hint = column.hint
    if hint.role in (Role.OTHER, Role.DERIVED) and hint.says(_TAGS | RANK):
        hint = replace(hint, role=Role.PREDICTED if hint.says(RANK) else Role.LABEL)
    found = Column.made_from([column], column.name, "sets", pl.col(column.id), values=values)
    return replace(found, hint=hint, separator=separator, seen_later=frozenset(times))
