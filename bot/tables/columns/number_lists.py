"""Several numbers a row as one array, whether they stand in a column each or as a list in one cell."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import polars as pl

from bot.limits import MAX_CLASSES
from bot.tables.columns.names import Hint, Role
from bot.tables.columns.profiles import MOSTLY, Column
from bot.tables.formats.records import AS_NUMBERS, ITEMS_SAMPLED
from bot.tables.formats.sheets import LONGEST_SAMPLED
from bot.tables.layout.table import Table
from bot.tables.values import numbers
from metrics.records import replace
from metrics.tally import Floats

FEWEST = 3  # a pair is the score of one class against the other
ROWS_FETCHED = 200
ROWS_MEASURED = 30
_NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|inf)|nan|null|None|(?i:true|false)"
_CALLS = r"(?:tensor|array|np\.\w+)\(|,\s*(?:dtype|device|grad_fn)=[^,)]*"
_BETWEEN = r"[\s,;|\[\]()'\"]"
_LIST = re.compile(rf"{_BETWEEN}*(?>(?:{_NUMBER})(?:{_BETWEEN}+|$)){{{FEWEST},}}")

Reader = Callable[[pl.Series], pl.Series]


def of_columns(columns: Sequence[Column], name: str, read: Reader | None = None) -> Column:
    """`read` turns a column's cells into numbers, if they are not written as such."""
    dtype = pl.Array(pl.Float64, len(columns))
    side_by_side = partial(_side_by_side, read=read or numbers.read)
    made = pl.struct(column.id for column in columns).map_batches(side_by_side, dtype, is_elementwise=True)
    sampled = [read(pl.Series(column.values)).to_numpy() if read else column.figures for column in columns]
    return Column.made_from(columns, name, "array", made, figures=np.column_stack(sampled))


def in_one_column(column: Column, table: Table) -> Column | None:
    """None unless nearly every cell is a list of numbers, all of one length."""
    first = next(filter(None, column.values), "")
    if not (_is_list(first[:ITEMS_SAMPLED].rstrip("+-e.,")) or _is_list(first) or column.name in table.unsampled):
        return None
    cells = uncut(column, table)
    lengths = Counter(len(_items(cell)) if _is_list(cell) else 0 for cell in [*filter(None, cells)][:ROWS_MEASURED])
    width = max(lengths, key=lambda each: lengths[each], default=0)
    if not FEWEST <= width <= MAX_CLASSES or lengths[width] < MOSTLY * lengths.total():
        return None
    source = stored if (stored := column.id + AS_NUMBERS) in table.rows.collect_schema() else column.id
    return made_by(partial(_from_lists, width=width), column, source, cells, tuple(map(str, range(width))))


def uncut(column: Column, table: Table) -> list[str]:
    """The sampled cells, or the table's first ones if the sample cut them short."""
    longest = max(column.values, key=len, default="")
    if (
        len(longest) < LONGEST_SAMPLED - 1
        and longest.count(",") + 1 < ITEMS_SAMPLED
        and column.name not in table.unsampled
    ):
        return list(column.values)
    if column.hint.role in (Role.OTHER, Role.DERIVED):  # such as embeddings, too heavy to fetch on the off chance
        return []
    first = table.rows.select(pl.col(column.id).cast(pl.String).fill_null("")).head(
        min(ROWS_FETCHED, len(column.values))
    )
    return first.collect().to_series().to_list()


def made_by(read: Reader, column: Column, source: str, cells: Sequence[str], headings: tuple[str, ...]) -> Column:
    """The array that `read` makes of a column. `cells` are the first of its sample."""
    figures = np.full((len(column.values), len(headings)), np.nan)
    figures[: len(cells)] = read(pl.Series(cells, dtype=pl.String)).to_numpy()
    made = pl.col(source).map_batches(read, pl.Array(pl.Float64, len(headings)), is_elementwise=True)
    return replace(Column.made_from([column], column.name, "array", made, figures=figures), headings=headings)


def first_of(array: Column) -> Column:
    """Its first number, as a column of scores to weigh other columns against."""
    figures = array.figures[:, 0]
    return Column(
        array.index, array.name, list(map(str, figures.tolist())), Hint(Role.SCORE, array.hint.words), figures
    )


def highest(array: Column, labels: Sequence[str]) -> pl.Expr:
    """The label of each row's highest number; of several, the first. NumPy finds it four times as fast as Polars."""

    def of(rows: pl.Series) -> pl.Series:
        found = pl.Series(labels, dtype=pl.String).gather(rows.to_numpy().argmax(axis=1))
        return found.scatter(rows.is_null().arg_true(), None) if rows.has_nulls() else found

    return pl.col(array.id).map_batches(of, pl.String, is_elementwise=True)


def complete(figures: Floats) -> np.typing.NDArray[np.bool_]:
    """The rows that hold a number for every class. Minus infinity is one: the log of no chance."""
    found: np.typing.NDArray[np.bool_] = np.isfinite(figures.max(axis=1))
    return found


def _is_list(cell: str) -> bool:
    return bool(_LIST.fullmatch(re.sub(_CALLS, "", cell))) and "..." not in cell


def _items(cell: str) -> list[str]:
    return re.findall(_NUMBER, re.sub(_CALLS, "", cell))


def _side_by_side(cells: pl.Series, read: Reader) -> pl.Series:
    """All the columns are read as one, since a call for each would cost more than a wide table's reading."""
    columns = cells.struct.unnest()
    if len(set(columns.dtypes)) > 1:
        columns = columns.cast(pl.String)
    figures = read(pl.concat(columns.iter_columns(), rechunk=False)).to_numpy().reshape(columns.width, -1)
    return as_array(np.ascontiguousarray(figures.T))


def _from_lists(cells: pl.Series, width: int) -> pl.Series:
    """Most lists are plainly written, and the slower pattern reads only the others."""
    if cells.dtype != pl.String:
        return as_array(_of_width(cells, width))
    figures = _of_width(cells.str.strip_chars("[]").str.replace_all(", ", ",", literal=True).str.split(","), width)
    if np.isnan(figures).any():
        unread = np.flatnonzero(~complete(figures))
        bare = cells.gather(unread).str.replace_all(_CALLS, "")
        as_digits = bare.str.replace_many(["true", "false"], ["1", "0"], ascii_case_insensitive=True)
        figures[unread] = _of_width(as_digits.str.extract_all(_NUMBER), width)
    return as_array(figures)


def _of_width(items: pl.Series, width: int) -> Floats:
    fits = (items.list.len() == width).fill_null(value=False)
    figures = np.full((len(items), width), np.nan)
    if fits.any():
        figures[fits.to_numpy()] = (
            items.filter(fits).explode().cast(pl.Float64, strict=False).to_numpy().reshape(-1, width)
        )
    return figures


def as_array(figures: Floats) -> pl.Series:
    """Null where a row is not complete."""
    array = pl.Series(figures)
    return (
        array
        if np.isfinite(figures).all()
        else pl.select(pl.when(pl.Series(complete(figures))).then(array)).to_series()
    )
