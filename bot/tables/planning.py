"""Uploads to planned tables: the sheet that makes sense, and files joined where each holds only one side."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial

from bot.errors import InputError, Question
from bot.limits import MAX_MODELS
from bot.reading import Content, Note, Uploads
from bot.request.request import TableOptions
from bot.tables.answers.candidates import Candidates
from bot.tables.columns import dates, names, splits
from bot.tables.columns.profiles import Column, profile
from bot.tables.formats import files
from bot.tables.joining import join, label_files, same_cases
from bot.tables.joining.join_keys import find_key
from bot.tables.layout import repeated_header
from bot.tables.plan import Plan
from bot.tables.roles import set_columns
from bot.tables.roles.decision import ask
from bot.tables.roles.planner import plan_for
from bot.tables.sources import Source, open_source
from metrics.records import Struct, replace

Opened = Mapping[str, Mapping[str, Callable[[], Source]]]  # by file, a loader for each sheet

_ONE_SIDED = ("no_truth", "no_truth_or_model", "unsure_truth", "truth_from_model", "no_prediction", "unsure_prediction")


class Planned(Struct, frozen=True):
    source: Source
    plan: Plan | None  # None for summaries, which have no rows


class _Failed(Struct, frozen=True):
    source: Source | None
    error: InputError


def open_all(contents: Mapping[str, Content], uploads: Uploads, asked: TableOptions) -> Opened:
    """A sheet is loaded when first wanted, and once."""
    opened = {}
    for name, content in contents.items():
        with files.named_failures(), naming_file(name, contents):
            opened[name] = {title: cache(load) for title, load in open_source(name, content, uploads, asked).items()}
    return opened


def loaders_in(opened: Opened) -> list[Callable[[], Source]]:
    return [load for sheets in opened.values() for load in sheets.values()]


def plan_all(contents: Opened, asked: TableOptions) -> list[Planned]:
    if len(contents) > 1 and dates.meaning("lengths", asked.by or ""):
        from bot.tables.grouping.files import in_a_row

        apart = _plan_each(contents, replace(asked, by=None))
        if all(each.plan for each in apart) and (source := in_a_row([each.source for each in apart], asked)):
            return [_planned(source, asked)]
    return _plan_each(contents, asked)


def _plan_each(contents: Opened, asked: TableOptions) -> list[Planned]:
    tried = _try_each(contents, asked)
    failed = {name: each.error for name, each in tried.items() if isinstance(each, _Failed)}
    if not failed:
        return _without_training([each for each in tried.values() if isinstance(each, Planned)])
    tables = [each.source for each in tried.values() if each.source and not each.source.counted]
    if len(tables) == len(tried) > 1 and (joined := _joined(tables, list(failed.values()), list(contents), asked)):
        return [joined]
    name, error = next(iter(failed.items()))
    with naming_file(name, contents):
        raise error


def with_tables_apart(source: Source, asked: TableOptions) -> Planned | None:
    """Planned again, once the full pass has met a repeat of the header. None if that changes nothing."""
    numbered = _with_tables_numbered(source)
    return None if numbered is source else _planned(numbered, asked)


def _with_tables_numbered(source: Source) -> Source:
    if source.counted or (table := repeated_header.numbered(source.table)) is None:
        return source
    note = Note("tables_numbered", {"name": repeated_header.TABLE})
    return replace(source, table=table, columns=profile(table), notes=(*source.notes, note))


def _names_the_tables(asked: TableOptions) -> bool:
    typed = [*(asked.model or "").split(","), *(asked.by or "").split(","), *(each.column for each in asked.where)]
    return names.squash(repeated_header.TABLE) in map(names.squash, typed)


def _joined(
    tables: list[Source], errors: list[InputError], file_names: list[str], asked: TableOptions
) -> Planned | None:
    """`errors` say why some cannot be scored alone. None if a join is not what they lack."""
    marked = label_files.with_roles(tables)
    if not marked and _are_alike(tables, errors):
        return None
    tables = marked or tables
    if not (keys := find_key(tables, asked)):
        if len(errors) == len(tables) and any(error.code in _ONE_SIDED for error in errors):
            raise InputError("join_needs_id", names=file_names)
        return None
    source = join.join(tables, keys, asked)
    planned = _planned(source, replace(asked, id=source.columns[0].name))
    if planned.plan and not asked.id:
        same_cases.check(tables, keys, planned.plan)
    return planned


def _try_each(contents: Opened, asked: TableOptions) -> dict[str, Planned | _Failed]:
    """Each table goes by its file's name, its sheet's or both, whichever tells it from the others."""
    tried: dict[str, Planned | _Failed] = {}
    for name, sheets in contents.items():
        with naming_file(name, contents):
            found = _best_sheets(sheets, asked)
        for title, each in found.items():
            key = name if len(found) == 1 else title if len(contents) == 1 else f"{name}: {title}"
            tried[key] = replace(each, source=replace(each.source, name=key)) if each.source else each
    return tried


def plan_of(source: Source, columns: Sequence[Column], asked: TableOptions) -> Plan:
    if source.counted:
        asked = replace(asked, actual="actual", predicted=("predicted",), count="count")
    elif (candidates := Candidates.among(source.table, columns, asked)) and not _are_sets(columns, candidates, asked):
        from bot.tables.answers.columns import with_stated_labels

        columns = with_stated_labels(source.table, columns, candidates, asked)
    plan = partial(plan_for, source.table, is_counted=source.counted is not None)
    if not asked.by:
        return plan(columns, asked)
    from bot.tables.grouping.choice import By

    by = By.of(source.table, columns, asked)
    return by.added_to(plan(by.columns, by.asked))


def _are_sets(columns: Sequence[Column], found: Candidates, asked: TableOptions) -> bool:
    """Where the truth has several labels a row, no one label is to be read out of an answer."""
    sets = set_columns.as_sets(columns, found.truths[:1], asked.separator)
    return bool(sets and asked.separator) or any(truth in sets for truth in found.truths[:1])


def _planned(source: Source, asked: TableOptions) -> Planned:
    """Its columns of dates are noted, so that a reply can offer a trend, or the trend on another of them."""
    plan = plan_of(source, source.columns, asked)
    found = [column.name for column in dates.time_columns(source.columns)]
    is_trend = plan.grouping and plan.time in plan.grouping.columns
    if times := found if is_trend else found[:1]:
        source = replace(source, alternatives={**source.alternatives, "time": times})
    return Planned(source, plan)


@contextmanager
def naming_file(name: str, among: Mapping[str, object] | Sequence[object]) -> Iterator[None]:
    """Says which file an error is about, if there are several."""
    try:
        yield
    except InputError as error:
        error.values |= {"in_file": name} if len(among) > 1 else {}
        raise


def _best_sheets(sheets: Mapping[str, Callable[[], Source]], asked: TableOptions) -> dict[str, Planned | _Failed]:
    """The one sheet to score, or several if they hold different models' results for the same cases."""
    tried = {title: _try(load, asked) for title, load in sheets.items()}
    choices = splits.held_out_among(_promising(tried))
    if not _share_a_truth([tried[title] for title in choices]):
        ask("which_sheet", "sheet", choices)
    # With nothing to score, the error of a sheet that at least holds a table says most.
    return {title: tried[title] for title in choices or [min(tried, key=lambda title: tried[title].source is None)]}


def _promising(tried: Mapping[str, Planned | _Failed]) -> list[str]:
    """Sheets of rows; else counted ones, which may only repeat those; else those that a question could settle."""
    planned = {title: each for title, each in tried.items() if isinstance(each, Planned)}
    with_rows = [title for title, each in planned.items() if not each.source.counted]
    asking = [title for title, each in tried.items() if isinstance(each, _Failed) and isinstance(each.error, Question)]
    return with_rows or list(planned) or asking


def _without_training(files: list[Planned]) -> list[Planned]:
    """A model's training and test predictions are no rivals."""
    held_out = splits.held_out_among([each.source.name for each in files])
    first, *others = [each for each in files if each.source.name in held_out]
    if not (skipped := [each.source for each in files if each.source.name not in held_out]):
        return files
    note = Note("training_files", {"names": [each.name for each in skipped]})
    source = replace(first.source, notes=(note, *first.source.notes))
    return [replace(first, source=source), *others]


def _share_a_truth(sheets: Sequence[Planned | _Failed]) -> bool:
    plans = [(each.source, each.plan) for each in sheets if isinstance(each, Planned) and each.plan]
    layouts = {(*source.table.names, source.table.length, *plan.actual.keys) for source, plan in plans}
    return len(plans) == len(sheets) <= MAX_MODELS and len(layouts) == 1


def _try(load: Callable[[], Source], asked: TableOptions) -> Planned | _Failed:
    source = None
    try:
        source = _with_tables_numbered(load()) if _names_the_tables(asked) else load()
        return _planned(source, asked) if source.columns else Planned(source, None)
    except InputError as error:
        return _Failed(source, error)


def _are_alike(tables: Sequence[Source], errors: Sequence[InputError]) -> bool:
    """Files with the same columns that raise the same question each hold both sides."""
    headers = {frozenset(names.squash(column.name) for column in table.columns) for table in tables}
    return len(headers) == 1 and len(tables[0].columns) > 2 and all(each.code not in _ONE_SIDED for each in errors)
