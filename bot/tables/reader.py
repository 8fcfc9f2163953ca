"""One upload to one tally, with an account of how it was read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from bot.errors import InputError, Question
from bot.limits import MAX_CLASSES, MAX_GROUPS
from bot.reading import Reading, Uploads
from bot.request.request import TableOptions
from bot.tables import cleaning, columns, counting, names, profiles, tallying
from bot.tables.columns import ModelColumns, Roles
from bot.tables.formats import files, text
from bot.tables.formats.sheets import Sheet, column_id
from bot.tables.layout import counted
from bot.tables.layout import table as layout
from bot.tables.layout.table import Table
from bot.tables.profiles import Column
from metrics.tally import Tally

ALTERNATIVES_WEIGHED = 50


@dataclass(frozen=True)
class Located:
    """A sheet that makes sense, before its rows are counted. It is a table of rows, or a matrix."""

    reading: Reading
    roles: Roles
    table: Table | None = None
    columns: Sequence[Column] = ()
    matrix: pl.DataFrame | None = None


def read(
    source: Path | str, uploads: Uploads, asked: TableOptions, likely_positives: Sequence[str] | None
) -> tuple[Tally, Reading]:
    """`source` is a file, or the text of a pasted table."""
    with files.named_failures():
        if isinstance(source, str):
            pasted, source = source, text.scratch_file(uploads.scratch)
            source.write_text(pasted, encoding="utf-8", errors="replace")
        found = _best_sheet(files.open_sheets(files.unpack(source, uploads), uploads), asked)
        cells, roles = (found.matrix, found.roles) if found.matrix is not None else _count(found, asked, uploads)
        cleaned = cleaning.clean(
            cells,
            {column_id(column.index): column.name for column in (roles.actual, *roles.predicted)},
            asked,
            found.reading,
            lambda: layout.blank_rows(found.table) if found.table and not roles.weight else 0,
        )
    tally = tallying.build(cleaned, roles, asked.positive, likely_positives, found.reading)
    if found.table:
        _describe(found, roles, asked)
    else:
        found.reading.predicted.clear()
    return tally, found.reading


def _best_sheet(sheets: dict[str, Callable[[], Sheet]], asked: TableOptions) -> Located:
    candidates = list(sheets)
    if asked.sheet and "" not in sheets:
        alike = [name for name in sheets if names.squash(name) == names.squash(asked.sheet)]
        by_name = [asked.sheet] if asked.sheet in sheets else alike
        candidates = by_name or [name for i, name in enumerate(sheets, 1) if str(i) == asked.sheet]
        if not candidates:
            raise Question("no_such_sheet", option="sheet", choices=list(sheets), value=asked.sheet)
    found: dict[str, Located] = {}
    failed: dict[str, InputError] = {}
    for name in candidates:
        try:
            found[name] = _locate(sheets[name](), asked)
        except InputError as error:
            failed[name] = error
    unsure = [name for name, error in failed.items() if isinstance(error, Question)]
    if len(choices := list(found) or unsure) > 1:
        raise Question("which_sheet", option="sheet", choices=choices)
    if not found:
        raise failed[unsure[0]] if unsure else min(failed.values(), key=lambda error: error.code == "empty_file")
    ((name, located),) = found.items()
    if len(sheets) > 1:
        located.reading.note("sheet", name=name)
        located.reading.alternatives["sheet"] = list(sheets)
    return located


def _locate(sheet: Sheet, asked: TableOptions) -> Located:
    reading = Reading()
    names_columns = asked.actual or asked.predicted or asked.score or asked.by or asked.count
    if sheet.is_whole and not names_columns and (ready := counted.from_sheet(sheet, asked.rows)):
        assert ready.cells is not None
        reading.notes += ready.notes
        reading.alternatives["rows"] = ["actual", "predicted"]
        matrix = ready.cells.rename({"actual": column_id(0), "predicted": column_id(1), "count": counting.SIZE})
        roles = Roles(Column(0, "actual", ()), [ModelColumns(Column(1, "predicted", ()))])
        return Located(reading, roles, matrix=matrix)
    table = layout.find_table(sheet)
    reading.notes += table.notes
    found = profiles.profile(table)
    has_predictions = names_columns or any(column.hint.role is names.Role.PREDICTED for column in found)
    if not has_predictions and {"precision", "recall"} <= {name.lower() for name in table.names}:
        raise InputError("already_scored")
    return Located(reading, columns.choose(found, asked), table, found)


def _count(found: Located, asked: TableOptions, uploads: Uploads) -> tuple[pl.DataFrame, Roles]:
    """Roles come from a sample. Where the whole file shows values that change them, it is counted again."""
    assert found.table
    roles, result = found.roles, counting.count(found.table, found.roles, uploads.progress)
    later = {
        c.index: frozenset(result.spellings[c.index]) - set(c.values) - {""} for c in (roles.actual, *roles.predicted)
    }
    if any(later.values()):
        informed = [replace(c, seen_later=later[c.index]) if later.get(c.index) else c for c in found.columns]
        before, roles = roles, columns.choose(informed, asked)
        if _plan(roles) != _plan(before):
            result = counting.count(found.table, roles, uploads.progress)
    if result.stopped_early:
        worst = max(roles.label_columns, key=lambda column: len(result.spellings[column.index]))
        if worst is roles.by:
            raise InputError("too_many_groups", name=worst.name, most=MAX_GROUPS)
        raise InputError("too_many_classes", name=worst.name, most=MAX_CLASSES)
    return result.cells, roles


def _plan(roles: Roles) -> list[list[int]]:
    return [[column.index for column in part] for part in (roles.label_columns, roles.score_columns)]


def _describe(found: Located, roles: Roles, asked: TableOptions) -> None:
    reading = found.reading
    reading.actual = roles.actual.name
    if roles.weight:
        reading.note("weighted", name=roles.weight.name)
    if roles.by and not asked.by:
        reading.note("by_model", name=roles.by.name)
    if roles.passed_over:
        reading.note("not_used", names=[column.name for column in roles.passed_over])
    used = {column.index for column in (*roles.label_columns, *roles.score_columns)}
    nearby = [c for c in found.columns if c.index in used or len(found.columns) <= ALTERNATIVES_WEIGHED]
    classes = len(roles.actual.counts)
    label_like = [c.name for c in nearby if 0 < len(set(c.values)) <= 2 * classes + 2 or c.index == roles.actual.index]
    score_like = [c.name for c in nearby if c.name in reading.scores or (c.name not in label_like and c.is_chance)]
    reading.alternatives |= {
        "actual": label_like,
        "predicted": [n for n in label_like + score_like if n != reading.actual],
    }
