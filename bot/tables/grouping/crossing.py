"""Groups made of one or more facets: a column's values, its ranges, or periods."""

from collections.abc import Mapping, Sequence

import polars as pl

from bot.errors import InputError
from bot.limits import MAX_GROUPS
from bot.reading import BLANK, Note
from bot.request import options
from bot.tables.columns.profiles import Column
from bot.tables.grouping.grouping import Divided
from bot.tables.grouping.periods import Periods, names_of, real_days
from bot.tables.grouping.ranges import Ranges
from bot.tables.values import labels
from metrics.analyses.groups import InOrder
from metrics.records import Struct
from metrics.tally import GROUP, Dimension

Facet = Column | Ranges | Periods

_BETWEEN = "\x1f"  # ASCII's unit separator


class Crossing(Struct, frozen=True):
    facets: Sequence[Facet]
    typed: Sequence[str]  # each facet as it was asked for

    @property
    def columns(self) -> Sequence[Column]:
        return list(map(_column_of, self.facets))

    @property
    def key(self) -> pl.Expr:
        return pl.concat_str([_key(each).cast(pl.String).fill_null("") for each in self.facets], separator=_BETWEEN)

    def divide(self, keys: pl.Series, sizes: pl.Series) -> Divided:
        counted = pl.DataFrame({"key": keys, "size": sizes}).group_by("key").sum()
        parts = counted["key"].str.splitn(_BETWEEN, len(self.facets)).struct.unnest()
        named, ranks = [], []
        for facet, part in zip(self.facets, parts, strict=True):
            own = dict(pl.DataFrame([part, counted["size"]]).group_by(part.name).sum().iter_rows())
            if isinstance(facet, Column) and len(own) > 5 * MAX_GROUPS:
                raise self._too_many()
            name_of = _names(facet, own)
            named.append(part.replace_strict(name_of))
            ranks.append({name: rank for rank, name in enumerate(dict.fromkeys(name_of.values()))})
        lines = pl.DataFrame(named)
        if lines.n_unique() > MAX_GROUPS:
            raise self._too_many()
        groups = sorted(lines.unique().rows(), key=lambda line: [r[name] for r, name in zip(ranks, line, strict=True)])
        place = {group: at for at, group in enumerate(groups)}
        codes = keys.replace_strict(counted["key"], [place[line] for line in lines.rows()]).to_numpy()
        kind = Dimension if isinstance(self.facets[0], Column) else InOrder
        return Divided({GROUP: kind(codes, [" / ".join(group) for group in groups])}, self._notes())

    def _too_many(self) -> InputError:
        fewest = min(zip(self.typed, self.columns, strict=True), key=lambda each: len(each[1].distinct))[0]
        return InputError("too_many_crossed", names=self.typed, most=MAX_GROUPS, example=options.write("by", fewest))

    def _notes(self) -> list[Note]:
        notes = [each.note for each in self.facets if isinstance(each, Periods)]
        return notes + [Note("in_ranges", {"name": e.column.name}) for e in self.facets if isinstance(e, Ranges)]


def _column_of(facet: Facet) -> Column:
    return facet if isinstance(facet, Column) else facet.column if isinstance(facet, Ranges) else facet.dates.column


def _key(facet: Facet) -> pl.Expr:
    return pl.col(facet.id) if isinstance(facet, Column) else facet.place if isinstance(facet, Ranges) else facet.key


def _names(facet: Facet, sizes: Mapping[str, int]) -> dict[str, str]:
    """The name of each key, in the order of the names."""
    if isinstance(facet, Column):
        return dict(sorted(labels.names_in(sizes).items(), key=lambda each: labels.natural_order(each[1])))
    if isinstance(facet, Ranges):
        return {str(place): name for place, name in enumerate(facet.names)} | {"": BLANK}
    written = sorted(sizes, key=lambda key: (not key, key))
    days = real_days(pl.Series(written).str.to_date("%Y-%m-%d", strict=False))
    return dict(zip(written, names_of(days, facet.length_for(days.drop_nulls())).fill_null(BLANK), strict=True))
