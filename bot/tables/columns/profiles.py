"""What a sample shows about each column."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import polars as pl

from bot.errors import InputError
from bot.tables.columns import names
from bot.tables.columns.names import Hint
from bot.tables.formats.sheets import column_id
from bot.tables.layout.table import Table
from bot.tables.values import labels, numbers
from bot.wording.near_misses import closest
from metrics.records import Struct
from metrics.tally import Floats

FEW_VALUES = 20
MOST_CODES = 0.1
MOSTLY = 0.8


class Column(Struct, frozen=True, eq=False, dict=True):
    index: int
    name: str
    values: Sequence[str]
    hint: Hint
    figures: Floats  # each value as a number, NaN where it is none
    seen_later: frozenset[str] = frozenset()  # values that the full pass met and the sample did not
    is_unique: bool = False  # known to differ in every row of the file
    differs_later: bool = False  # it equals the truth in the sample, and not in the full pass
    sources: tuple["Column", ...] = ()  # for a column that the file does not have
    made: pl.Expr | None = None  # how it is worked out from those
    headings: tuple[str, ...] = ()  # of an array from one column, each number's name or else its position
    separator: str | None = None  # what parts the labels, where a cell holds a set of them

    @classmethod
    def made_from(
        cls,
        sources: Sequence["Column"],
        name: str,
        kind: str,
        made: pl.Expr,
        *,
        values: Sequence[str] = (),
        figures: Floats | None = None,
    ) -> "Column":
        """It stands where its first source does. An array of numbers has a line of `figures` for each sampled row."""
        figures = figures_of(values) if figures is None else figures
        made = made.alias(f"{sources[0].id} {kind}")
        return cls(sources[0].index, name, values, names.hint(name), figures, sources=tuple(sources), made=made)

    @property
    def id(self) -> str:
        return column_id(self.index) if self.made is None else self.made.meta.output_name()

    @property
    def in_file(self) -> list["Column"]:
        """Itself, or the file's own columns that it comes from."""
        return [each for source in self.sources for each in source.in_file] or [self]

    @cached_property
    def distinct(self) -> frozenset[str]:
        """The values as written."""
        return frozenset(self.values) - {""}

    @property
    def examples(self) -> list[str]:
        return [value for value, _ in Counter(filter(None, self.values)).most_common(3)]

    @cached_property
    def keys(self) -> list[str | None]:
        """Each sampled row's class, or None."""
        key_of = labels.keys_in(self.values)
        return [key_of[value] or None for value in self.values]

    @cached_property
    def counts(self) -> Counter[str]:
        counts = Counter(filter(None, self.keys))
        later = set(map(labels.key, self.seen_later)) - set(counts)
        return counts + Counter(later - labels.missing_among(later | set(counts))) if later else counts

    @cached_property
    def spelling(self) -> dict[str, str]:
        """One way in which each class is written, by its key."""
        spelt = {labels.key(value): value for value in sorted(self.distinct | self.seen_later)}
        return {key: value for key, value in spelt.items() if key in self.counts}

    @cached_property
    def numbers(self) -> Floats:
        """Each sampled row as a score, NaN where it is none."""
        if self.holds_logit_pairs:
            return figures_of(self.values, logit_pairs=True)
        return (
            np.where((self.figures < 0) | (self.figures > 1), np.nan, self.figures)
            if self.is_plain_chance
            else self.figures
        )

    @cached_property
    def is_plain_chance(self) -> bool:
        """Fractions from 0 to 1. A few whole numbers outside, such as -999, then stand for no score."""
        finite = self.figures[np.isfinite(self.figures)]
        outside = finite[(finite < 0) | (finite > 1)]
        are_codes = len(outside) <= MOST_CODES * len(finite) and not (outside % 1).any()
        return bool(are_codes and (finite % 1).any() and not self.holds_logit_pairs)

    @cached_property
    def is_numeric(self) -> bool:
        unread = np.flatnonzero(~np.isfinite(self.numbers)).tolist()
        if not (readable := len(self.values) - len(unread)):
            return False
        filled = readable + sum(not labels.could_be_missing(self.values[at].lower()) for at in unread)
        return readable >= min(MOSTLY * filled, filled - 1)

    @cached_property
    def is_chance(self) -> bool:
        return self.is_numeric and not ((self.numbers < 0) | (self.numbers > 1)).any()

    @cached_property
    def has_fractions(self) -> bool:
        """More than the odd tie recorded as 0.5."""
        finite = self.numbers[np.isfinite(self.numbers)]
        fractions = finite[finite % 1 != 0]
        later = sum(labels.is_fraction(labels.key(value)) for value in self.seen_later)
        return self.is_numeric and (len(set(fractions.tolist())) + later > 1 or 4 * len(fractions) > len(finite))

    @cached_property
    def is_measurement(self) -> bool:
        """A quantity, as opposed to a few grades such as 3.5 and 4.5."""
        if not self.has_fractions:
            return False
        if len(set(self.numbers[np.isfinite(self.numbers)].tolist())) > FEW_VALUES:  # far cheaper than `counts`
            return True
        return len(self.counts) > FEW_VALUES or 2 * len(self.counts) > self.counts.total()

    @cached_property
    def could_be_labels(self) -> bool:
        return not self.is_measurement and 0 < len(self.counts) < max(self.counts.total() * MOSTLY, 4)

    @property
    def has_words(self) -> bool:
        """Class names, unlike 0 and 1 or yes and no, are unlikely to be in a column by coincidence."""
        return any(
            not labels.is_number(key) and key not in ("yes", "no", "y", "n", "ya", "tidak") for key in self.counts
        )

    @property
    def holds_labels(self) -> bool:
        """Whether a column that is called a score is really a decision."""
        return not self.has_fractions and (set(self.counts) <= {"0", "1"} or not self.is_numeric)

    @property
    def is_numbering(self) -> bool:
        return self.is_numeric and len(self.values) > 2 and bool((self.numbers[1:] == self.numbers[:-1] + 1).all())

    @cached_property
    def holds_logit_pairs(self) -> bool:
        return numbers.are_logit_pairs(self.values)

    def auc_for(self, classes: "Column", key: str | None = None) -> float | None:
        """How well these numbers rank one class of another column, by default its commonest."""
        known = np.isfinite(self.numbers) & np.array([each is not None for each in classes.keys])
        key = key or next((each for each, _ in classes.counts.most_common(1)), None)
        is_class = np.array([each == key for each in classes.keys])
        own, others = self.numbers[known & is_class], np.sort(self.numbers[known & ~is_class])
        beaten = sum(int(np.searchsorted(others, own, side).sum()) for side in ("left", "right"))
        return beaten / (2 * len(own) * len(others)) if len(own) and len(others) else None

    def share_within(self, other: "Column") -> float:
        """The share of rows whose label also occurs in the other column."""
        return sum(count for key, count in self.counts.items() if key in other.counts) / max(self.counts.total(), 1)

    def fits(self, other: "Column") -> bool:
        """Whether the two columns draw on the same labels."""
        shares = self.share_within(other), other.share_within(self)
        one_class_each = bool(self.counts and other.counts) and {*self.counts, *other.counts} == {"0", "1"}
        few_more = abs(len(self.counts) - len(other.counts)) <= max(2, min(len(self.counts), len(other.counts)))
        return min(shares) >= MOSTLY or (max(shares) >= MOSTLY and few_more) or one_class_each

    def copies(self, other: "Column") -> bool:
        """Whether each label here always goes with one label there, as a class's name does with its number."""
        pairs = {pair for pair in zip(self.keys, other.keys, strict=True) if None not in pair}
        return len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs})

    def equals(self, other: "Column") -> bool:
        return self.keys == other.keys and not (self.differs_later or other.differs_later)

    def kappa(self, other: "Column") -> float:
        """Cohen's kappa, over the rows that both columns fill."""
        pairs = {pair: n for pair, n in Counter(zip(self.keys, other.keys, strict=True)).items() if None not in pair}
        own, others, rows = Counter[str | None](), Counter[str | None](), max(sum(pairs.values()), 1)
        for (a, b), count in pairs.items():
            own[a] += count
            others[b] += count
        agree = sum(count for (a, b), count in pairs.items() if a == b) / rows
        by_chance = sum(count * others[key] for key, count in own.items()) / rows**2
        return (agree - by_chance) / (1 - by_chance) if by_chance < 1 else 0.0


def profile(table: Table, hints: Sequence[Hint] | None = None) -> list[Column]:
    values = list(zip(*table.sample, strict=True))
    figures = figures_of([cell for column in values for cell in column]).reshape(len(values), -1)  # one query for all
    described = zip(table.names, values, hints or names.hints(table.names), figures, strict=True)
    return [Column(index, *each) for index, each in enumerate(described)]


def figures_of(cells: Sequence[str], *, logit_pairs: bool = False) -> Floats:
    text = pl.lit(pl.Series(cells, dtype=pl.String))
    return pl.select(numbers.parse(text, logit_pairs=logit_pairs)).to_series().to_numpy()


def without(columns: Iterable[Column], others: Iterable[Column | None]) -> list[Column]:
    unwanted = set(others)
    return [column for column in columns if column not in unwanted]


def in_order(columns: Iterable[Column]) -> list[Column]:
    """As they stand in the file."""
    return sorted(columns, key=lambda column: column.index)


def named(columns: Sequence[Column], option: str, wanted: Sequence[str]) -> list[Column]:
    """The columns that the user named. A name may itself hold the commas that split the list."""
    if len(wanted) > 1 and (whole := find(columns, ",".join(wanted))):
        return [whole]
    found = []
    for name in wanted:
        if (column := find(columns, name)) is None:
            known = [column.name for column in columns]
            raise InputError(
                "no_such_column", option=option, name=name, known=known, closest=closest(name, known) or known[0]
            )
        found.append(column)
    return list(dict.fromkeys(found))


def find(columns: Sequence[Column], name: str) -> Column | None:
    """By its exact name, else by a spelling or a last part that only it has, else by its number."""
    squashed = names.squash(name)
    for matches in (
        [column for column in columns if column.name == name],
        [column for column in columns if names.squash(column.name) == squashed],
        [column for column in columns if str(column.index + 1) == name],
        [column for column in columns if names.squash(column.name.rpartition(".")[2]) == squashed],
    ):
        if len(matches) == 1:
            return matches[0]
    return None
