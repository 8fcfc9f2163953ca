"""Files with the same columns that come from different times, as one model's table."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import polars as pl

from bot.reading import Note
from bot.request.request import TableOptions
from bot.tables.columns import dates, names
from bot.tables.columns.profiles import Column, find, profile
from bot.tables.formats.sheets import OVERFLOW, column_id
from bot.tables.grouping.grouping import Divided
from bot.tables.grouping.numbered import IN_A_YEAR, in_turn
from bot.tables.layout.table import Table, is_filled
from bot.tables.sources import Source
from bot.tables.values import labels
from bot.tables.values.date_spellings import MONTHS
from metrics.analyses.trend import Timeline
from metrics.records import Struct, replace
from metrics.results.trend import PERIOD

FILE = "(source)"  # the column that says which file a row came from


class FilePeriods(Struct, frozen=True):
    """Each file is one period."""

    column: Column

    @property
    def columns(self) -> Sequence[Column]:
        return [self.column]

    @property
    def key(self) -> pl.Expr:
        return pl.col(self.column.id)

    def divide(self, keys: pl.Series, sizes: pl.Series) -> Divided:
        held = set(keys.unique())
        files = [name for name in dict.fromkeys(self.column.values) if name in held]
        return Divided({PERIOD: Timeline(keys.replace_strict(files, range(len(files))).to_numpy(), files)})


def in_a_row(sources: Sequence[Source], asked: TableOptions) -> Source | None:
    """None if their columns differ or their dates overlap, as those of rival models do."""
    if len(sources) < 2 or not _have_same_columns(sources):
        return None
    spans = [span for each in sources if (span := _span(each, asked))]
    if len(spans) < len(sources):
        by_name = _by_name(sources)
        return stacked(by_name or sources, "files_by_names" if by_name else "files_as_given")
    if any(earlier == later or earlier[1] > later[0] for earlier, later in pairwise(sorted(spans))):
        return None
    return stacked([sources[spans.index(span)] for span in sorted(spans)], "files_by_dates")


def _have_same_columns(sources: Sequence[Source]) -> bool:
    """Each once, and either all as rows or all already counted."""
    headers = [[names.squash(column.name) for column in each.columns] for each in sources]
    kinds = {(frozenset(header), each.counted is None) for header, each in zip(headers, sources, strict=True)}
    return len(kinds) == 1 and all(len(set(header)) == len(header) for header in headers)


def _span(source: Source, asked: TableOptions) -> tuple[int, int] | None:
    """The days between which most of its sampled rows lie. A few may come late, and so overlap the next file."""
    column = find(source.columns, asked.time) if asked.time else next(iter(dates.time_columns(source.columns)), None)
    if column is None or not dates.holds_dates(column):
        return None
    day = dates.read(column, asked.dates, source.table).days(pl.lit(pl.Series(column.values))).to_physical()
    low, high = pl.select(low=day.quantile(0.05), high=day.quantile(0.95)).row(0)
    return low, high


def _by_name(sources: Sequence[Source]) -> list[Source] | None:
    """By a word such as "before", else by a month's name and any year, else by a year and what follows it."""
    said = [labels.words(Path(each.name).stem) for each in sources]
    for rank in (_earlier_or_later, _month, _from_year):
        ranks = [rank(words) for words in said]
        if not all(ranks) or len(set(ranks)) < len(ranks):
            continue
        order = sorted(ranks)
        if rank is _month and max(map(len, ranks)) == 1:
            order = [(month,) for month in in_turn([month for (month,) in ranks], IN_A_YEAR["month"])]
        return [sources[ranks.index(each)] for each in order]
    return None


def _earlier_or_later(words: list[str]) -> tuple[int, ...]:
    return tuple({int(meant == "later") for word in words if (meant := dates.meaning("files", word))})


def _month(words: list[str]) -> tuple[int, ...]:
    months = [MONTHS[word] for word in words if word in MONTHS]
    return (*_from_year(words)[:1], months[0]) if months else ()


def _from_year(words: list[str]) -> tuple[int, ...]:
    figures = [word for word in words if word.isdecimal()]
    years = [at for at, figure in enumerate(figures) if len(figure) in (4, 6, 8) and figure[:2] in ("19", "20")]
    return (int(figures[years[0]]), *map(int, figures[years[0] + 1 :] or figures[: years[0]][::-1])) if years else ()


def stacked(sources: Sequence[Source], note: str) -> Source:
    first, frames, sample = sources[0], [], []
    for source in sources:
        by_name = {names.squash(column.name): column for column in source.columns}
        own = [by_name[names.squash(column.name)] for column in first.columns]
        cells = [pl.col(column.id).cast(pl.String).alias(column_id(at)) for at, column in enumerate(own)]
        file = pl.when(is_filled(cells)).then(pl.lit(source.name))
        frames.append(
            source.table.rows.select(*cells, file.alias(column_id(len(own))), source.table.overflow.alias(OVERFLOW))
        )
        sample += [[*(row[column.index] for column in own), source.name] for row in source.table.sample]
    length = sum(each.table.length for each in sources)
    table = Table([*first.table.names, FILE], pl.concat(frames), list(sample), length, has_several_files=True)
    order = [each.name for each in sources]
    notes = (Note(note, {"names": order}), *(note for each in sources for note in each.notes))
    return replace(first, name=" + ".join(order), table=table, columns=profile(table), notes=notes)
