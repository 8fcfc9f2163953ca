"""Tables whose cells say TP, FP, FN or TN: beside a count, or once for each case."""

from collections import Counter
from collections.abc import Sequence

import polars as pl

from bot.tables.columns import names
from bot.tables.columns.names import Role
from bot.tables.formats.sheets import Row, Sheet, column_id
from bot.tables.layout.count_names import CELLS, key_of

COLUMNS_SEARCHED = 100
_OUTCOME = names.vocabulary("roles", "outcome")
_COUNT = names.vocabulary("structure", "plain_count") | {"value", "nilai", "total"}
_PARTS = names.vocabulary("structure", "model", "maybe_model", "split", "maybe_split", "fold", "task")


def columns_in(top: Sequence[Row]) -> list[int]:
    """The columns that name counts again and again. With only two names, TP and FP may be classes like any others."""
    found = []
    for at in range(min(len(top[0]), COLUMNS_SEARCHED)):
        cells = [row[at] for row in top[1:] if at < len(row)]
        keys = {cell: key_of(cell) for cell in set(cells)}
        said = [key for cell in cells if (key := keys[cell])]
        if len(said) > len(set(said)) > 2:
            found.append(at)
    return found


def count_column(header: Row) -> int | None:
    return next((at for at, name in enumerate(header) if names.hint(name).says_only(_COUNT)), None)


def widened(header: Row, body: Sequence[Row], named: int, counted: int) -> list[Row] | None:
    """A line for each count becomes a line for each result, under a new header. None if that gives a count twice."""
    lines = [row for row in body if key_of(row[named])]
    others = [at for at in range(len(header)) if at not in (named, counted) and _names_results(at, lines, named)]
    results: dict[tuple[str, ...], dict[str | None, str]] = {}
    for row in lines:
        results.setdefault(tuple(row[at] for at in others), {})[key_of(row[named])] = row[counted]
    # Counting by value leaves out what never happened, but then some result still has the name.
    if sum(map(len, results.values())) < len(lines) or len({key_of(row[named]) for row in lines}) < len(CELLS):
        return None
    rows: list[Row] = [[*place, *(counts.get(key, "0") for key in CELLS)] for place, counts in results.items()]
    return [[*(header[at] for at in others), *CELLS], *rows]


def are_beside_predictions(header: Row, columns: Sequence[int]) -> bool:
    """Predictions, or a truth with a model's output, say more than the outcomes that were worked out from them."""
    others = [names.hint(name) for at, name in enumerate(header) if at not in columns]
    roles = {hint.role for hint in others if not hint.says_only(_PARTS)}
    has_truth = roles & {Role.ACTUAL, Role.LABEL} or any(hint.says(_OUTCOME) for hint in others)
    are_labels = any(names.hint(header[at]).role is Role.ACTUAL for at in columns)
    return are_labels or Role.PREDICTED in roles or bool(has_truth and roles & {Role.SCORE, Role.OUTPUT})


def are_cases(top: Sequence[Row], columns: Sequence[int]) -> bool:
    """Whether these columns hold only outcomes. The same four again and again are the names of counts instead."""
    said = [row[at] for at in columns for row in top[1:] if at < len(row) and row[at]]
    is_regular = len(set(Counter(said).values())) == 1 and len(set(said)) == len(CELLS)
    return all(map(key_of, set(said))) and not is_regular and not any(key_of(top[0][at]) for at in columns)


def cells(sheet: Sheet, columns: Sequence[int]) -> pl.DataFrame:
    """Each row is a case, and each of these columns a model. A cell that names no outcome is a missing label."""
    header = sheet.top[0]
    parts = {name: at for at, name in enumerate(header) if at not in columns and names.hint(name).says_only(_PARTS)}
    rows, found = sheet.below(1, len(header)), []
    for at in columns:
        said = pl.col(column_id(at)).cast(pl.String).str.strip_chars().alias("actual")
        places = [pl.col(column_id(i)).cast(pl.String).alias(name) for name, i in parts.items()]
        tally = rows.group_by(said, *places, maintain_order=True).len("count").collect()
        pairs = [CELLS.get(key_of(cell or "") or "", ("", "")) for cell in tally["actual"]]
        labels = pl.DataFrame(pairs, schema=["actual", "predicted"], orient="row")
        tally = labels.hstack(tally.select(pl.col("count").cast(pl.Int64), *parts))
        if len(columns) > 1:
            beside = [pl.col("model")] if "model" in parts else []
            tally = tally.with_columns(model=pl.concat_str(*beside, pl.lit(header[at]), separator=" "))
        found.append(tally)
    return pl.concat(found)


def _names_results(at: int, lines: Sequence[Row], named: int) -> bool:
    """A column names results if a value of it stands beside different counts, unlike a share or a line's number."""
    return len({(row[at], row[named]) for row in lines}) >= 2 * len({row[at] for row in lines})
