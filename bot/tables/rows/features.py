"""A table's other columns as features to search, coded so that a filter selects the same rows as a condition."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np
import polars as pl

from bot.tables.columns import dates, names
from bot.tables.columns.names import Role
from bot.tables.columns.profiles import FEW_VALUES, Column, profile
from bot.tables.counting import filters
from bot.tables.formats.sheets import as_rows
from bot.tables.layout.table import Table
from bot.tables.plan import Plan
from bot.tables.roles import structure
from bot.tables.rows import written
from bot.tables.rows.judged import Judged
from bot.tables.values import clock, labels, numbers
from metrics.analyses.slices.features import MOST_VALUES, Codes, Feature, edges_for
from metrics.records import Struct, replace
from metrics.results.slices import Skipped
from metrics.tally import Ints

MOST_COLUMNS, FEWEST_COLUMNS = 1_000, 20
MOST_CELLS = 250_000_000  # a byte each
CELLS_HELD_AS_TEXT = 15_000_000  # a larger table is read twice
SAMPLE_ROWS, SAMPLE_CELLS = 50_000, 2_000_000
PROFILED_ROWS = 500
MOSTLY_DISTINCT = 0.5
MOST_WORDS = 6  # in the usual cell of a column that is not free text

_SEARCHED_ROLES = ("group", "filter", "time", "id")
_ABOUT_THE_RESULT = names.vocabulary("roles", "about_the_result")
_ABOUT_THE_MODEL = names.PREDICTED | names.CHANCE - {"p"} | names.CONFIDENCE
_CODES = structure.ID - {"number"} | {"version", "ver", "versi", "zip", "zipcode", "postcode"}


class _Coding(Struct, frozen=True):
    """A feature that has no codes yet, and the way to them."""

    feature: Feature
    encode: Callable[[pl.Series], Codes]


def features_of(judged: Judged) -> tuple[list[Feature], dict[str, Skipped]]:
    """With a code for each row of the tally; and why each other column that plays no part is not among them."""
    source = judged.table.source
    cells = written.columns_of(source.table)
    free, skipped = _searchable([each for each in source.columns if each.name in cells], judged)
    if not free:
        return [], skipped

    rows = source.table.rows.select(cells[column.name].alias(column.id) for column in free)
    if source.table.length * len(free) <= CELLS_HELD_AS_TEXT:
        rows = rows.collect().lazy()
    count = min(SAMPLE_ROWS, SAMPLE_CELLS // len(free), len(judged.places))
    sampled = np.random.default_rng(0).choice(np.sort(judged.places), count, replace=False)
    sample = pl.concat(written.batches(rows, sampled))
    found = {column: _coding(column, sample[column.id]) for column in _profiled(free, sample)}
    skipped |= {column.name: why for column, why in found.items() if isinstance(why, str)}
    codings = {column.id: each for column, each in found.items() if isinstance(each, _Coding)}
    return _coded(rows.select(list(codings)), codings, judged.places) if codings else [], skipped


def _searchable(columns: list[Column], judged: Judged) -> tuple[list[Column], dict[str, Skipped]]:
    plan = judged.table.plan
    taken = {column.name for role, column in plan.roles() if role not in _SEARCHED_ROLES}
    free = [column for column in columns if column.name not in taken]
    skipped = {each.name: why for each in free if (why := _ruled_out(each, plan))}
    skipped |= {each.name: "text" for each in free if each.name in judged.table.source.table.unsampled}
    free = [column for column in free if column.name not in skipped]
    most = min(max(MOST_CELLS // len(judged.places), FEWEST_COLUMNS), MOST_COLUMNS)
    return free[:most], skipped | {column.name: "too_many" for column in free[most:]}


def _ruled_out(column: Column, plan: Plan) -> Skipped | None:
    """By its name. Whatever that leaves open is settled by its values."""
    return "derived" if _is_about_the_model(column, plan) else "id" if _names_rows(column) else None


def _is_about_the_model(column: Column, plan: Plan) -> bool:
    hint = column.hint
    is_named_output = hint.role in (Role.ACTUAL, Role.PREDICTED, Role.SCORE) and hint.is_plain
    if is_named_output and (column.is_numeric or column.could_be_labels):
        return True
    rivals = [doubt.column for doubt in plan.doubts if doubt.option == "predicted"]
    return hint.says_only(_ABOUT_THE_RESULT) or hint.says(_ABOUT_THE_MODEL) or column in (*plan.twins, *rivals)


def _names_rows(column: Column) -> bool:
    hint, has_many = column.hint, len(column.distinct) > FEW_VALUES
    is_person = structure.is_subject(column) and (has_many or hint.says(structure.ID))
    is_case = structure.is_id(column) and has_many and not hint.says(structure.CLUSTER)
    return is_person or is_case or column.is_numbering


def _profiled(columns: list[Column], sample: pl.DataFrame) -> list[Column]:
    """A join leaves most features out of its table's own sample."""
    if all(column.distinct for column in columns):
        return columns
    table = Table([each.name for each in columns], sample.lazy(), as_rows(sample.head(PROFILED_ROWS)), sample.height)
    pairs = zip(columns, profile(table), strict=True)
    return [old if old.distinct else replace(new, index=old.index) for old, new in pairs]


def _coding(column: Column, sample: pl.Series) -> _Coding | Skipped:
    blanks, text = filters.blanks_in(column), sample.cast(pl.String)
    if clock.holds_times(column) and not _is_prose(column) and _hours(text).drop_nulls().n_unique() > 1:
        return _by_hour(column.name, blanks)
    if dates.time_columns([column]):
        return "date"
    is_code = _holds_codes(column)
    if not is_code and (by_range := _by_range(column, sample, blanks)):
        return by_range
    is_mostly_distinct = text.n_unique() > max(MOSTLY_DISTINCT * len(sample), FEW_VALUES)
    if is_mostly_distinct and column.is_numeric and not is_code:
        return "commas"
    if is_mostly_distinct or _is_prose(column):
        return "text" if any(" " in each for each in column.values) else "id"
    return _by_value(column.name, dict(text.fill_null("").rename("cell").value_counts().iter_rows()), blanks)


def _by_hour(name: str, blanks: set[str]) -> _Coding:
    hours = list(map(float, range(1, clock.HOURS)))
    feature = Feature(name, np.empty(0, np.uint8), [None], hours, is_time_of_day=True)
    return _Coding(feature, partial(_binned, read=_hours, edges=hours, blanks=sorted(blanks)))


def _by_range(column: Column, sample: pl.Series, blanks: set[str]) -> _Coding | None:
    """None unless it holds numbers, and more than two of them."""
    is_ordered = sample.dtype.is_numeric() or (column.is_numeric and not numbers.grouped_value(column.values))
    if not is_ordered or len(edges := edges_for(_numbers(sample).to_numpy())) <= 1:
        return None
    spellings = sample.unique().cast(pl.String)
    points = _points(spellings.drop_nulls(), blanks, edges) if len(spellings) <= MOST_VALUES else []
    feature = Feature(column.name, np.empty(0, np.uint8), [None], edges, points)
    return _Coding(feature, partial(_binned, read=_numbers, edges=edges, blanks=sorted(blanks)))


def _holds_codes(column: Column) -> bool:
    """By its name, or as a few values that would merge as numbers: 1.1 and 1.10, or 7 and 007."""
    pairs = zip(column.values, column.figures, strict=True)
    figure_of = {each.strip().removesuffix(".0"): figure for each, figure in pairs if np.isfinite(figure)}
    would_merge = len(set(figure_of.values())) < len(figure_of) <= FEW_VALUES
    return would_merge or (bool(column.hint.own) and column.hint.own[-1] in _CODES)


def _is_prose(column: Column) -> bool:
    return sum(len(each.split()) for each in column.distinct) > MOST_WORDS * len(column.distinct)


def _by_value(name: str, spellings: dict[str, int], blanks: set[str]) -> _Coding | Skipped:
    """Each value goes by its commonest spelling."""

    def key(spelling: str) -> str:
        return "" if (plain := filters.plain(spelling)) in blanks else plain

    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for spelling in labels.commonest_first(spellings):
        forms[key(spelling)][spelling] = spellings[spelling]
    if len(forms) < 2:
        return "constant"
    keys = sorted(forms, key=lambda each: -forms[each].total())[:MOST_VALUES]
    code = defaultdict(lambda: len(keys), {each: at for at, each in enumerate(keys)})
    sampled, sampled_codes = pl.Enum(list(spellings)), np.array([code[key(each)] for each in spellings], dtype=np.uint8)

    def encode(cells: pl.Series) -> Codes:
        text = cells.cast(pl.String)
        places = text.cast(sampled, strict=False).to_physical()
        if not places.has_nulls():
            return sampled_codes.take(places.to_numpy())
        codes, is_new = sampled_codes.take(places.fill_null(0).to_numpy()), places.is_null()
        new = text.filter(is_new).fill_null("")
        codes[is_new.to_numpy()] = new.replace_strict({each: code[key(each)] for each in new.unique()}).to_numpy()
        return codes

    values = [next(iter(forms[each])).strip() if each else None for each in keys]
    return _Coding(Feature(name, np.empty(0, np.uint8), values), encode)


def _points(spellings: Iterable[str], blanks: set[str], edges: Sequence[float]) -> list[str]:
    """The whole number in each bin, if there is just one, spelt so that a filter on it finds them all."""
    plain = set(map(filters.plain, spellings)) - blanks
    are_whole = len(plain) == len(edges) + 1 and all(re.fullmatch(r"0|-?[1-9]\d{0,14}", each) for each in plain)
    return sorted(plain, key=int) if are_whole else []


def _numbers(cells: pl.Series) -> pl.Series:
    found = cells.cast(pl.Float64, strict=False)
    if found.null_count() > cells.null_count():
        return cells.cast(pl.String).to_frame().select(numbers.parse(pl.first())).to_series()
    return found


def _hours(cells: pl.Series) -> pl.Series:
    return cells.cast(pl.String).to_frame().select(clock.hours(pl.first())).to_series()


def _binned(
    cells: pl.Series, read: Callable[[pl.Series], pl.Series], edges: Sequence[float], blanks: Sequence[str]
) -> Codes:
    figures, codes = read(cells).to_numpy(), np.zeros(len(cells), dtype=np.uint8)
    for edge in edges:  # for so few, faster than a binary search
        codes += figures >= edge
    if len(unread := np.flatnonzero(np.isnan(figures))):
        is_blank = cells.gather(unread).to_frame().select(filters.is_one_of(pl.first().cast(pl.String), blanks))
        codes[unread] = np.where(is_blank.to_series().to_numpy(), len(edges) + 1, len(edges) + 2)
    return codes


def _coded(rows: pl.LazyFrame, codings: dict[str, _Coding], places: Ints) -> list[Feature]:
    pieces: dict[str, list[Codes]] = {name: [] for name in codings}
    for batch in filter(len, written.batches(rows, places)):
        for name, coding in codings.items():
            pieces[name].append(coding.encode(batch[name]))
    line_of_row = (np.cumsum(np.bincount(places) > 0) - 1)[places]
    return [
        replace(coding.feature, codes=np.concatenate(pieces.pop(name))[line_of_row]) for name, coding in codings.items()
    ]
