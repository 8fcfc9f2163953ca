"""The rows that `list=` asked for, as they leave the bot."""

from typing import IO, TYPE_CHECKING

from bot.errors import InputError
from bot.reading import Note
from bot.request.request import Request
from metrics.records import Struct
from metrics.results.listing import Listing

if TYPE_CHECKING:
    import polars as pl

# How a cell starts if a spreadsheet would run it, in the plain and the full-width signs.
_FORMULA = r"^(?:[\t\r\n]|\s*[-=+@＝＋－＠])"
_NUMBER_OR_DASH = r"^ *(?:[-+](?:\d[\d.,]*|[.,]\d+)(?:[eE][-+]?\d+)?%?|-+) *$"
ROWS_AT_ONCE = 500_000
MOST_SHOWN = 15
_NO_TRUTH = frozenset(
    """no_truth no_truth_or_model unsure_truth which_actual which_positive column_empty no_usable_rows
    filters_exclude_all truth_from_model""".split()
)


class ListedRows(Struct, frozen=True):
    listing: Listing
    frame: "pl.DataFrame"  # the user's own columns as written, the most confident row first
    telling: tuple[str, ...] = ()  # the columns that say most about a row, for the few that a reply shows
    id: str | None = None  # the column that names a case or a person
    # For the first rows, what the file's own columns do not show:
    numbers: tuple[int, ...] = ()  # from 1, where no column names the rows
    answers: tuple[str, ...] = ()  # the model's, where the file has only a score for each class
    chances: tuple[float, ...] = ()  # of each answer, where the model gives one for each class

    @property
    def file_name(self) -> str:
        return f"{self.listing.kind}.csv"

    @property
    def different_ids(self) -> int:
        return self.frame[self.id].n_unique() if self.id else self.frame.height

    def first(self, count: int) -> list[tuple[str | None, ...]]:
        """In the telling columns."""
        return list(zip(*(self.frame[name].head(count).cast(str) for name in self.telling), strict=True))

    def write_csv(self, stream: IO[bytes]) -> None:
        """With the byte-order mark by which Excel knows UTF-8, and an apostrophe before whatever it would run."""
        import polars as pl

        _as_text(pl.DataFrame([self.frame.columns], orient="row")).write_csv(
            stream, include_bom=True, include_header=False, line_terminator="\r\n"
        )
        for rows in self.frame.iter_slices(ROWS_AT_ONCE):
            _as_text(rows).write_csv(stream, include_header=False, line_terminator="\r\n")


class Contacts(Struct, frozen=True):
    """A list from a table that has no outcomes, and so no report."""

    rows: ListedRows
    file: str
    column: str  # the model's, which chose the rows
    notes: tuple[Note, ...]
    could_be_truth: str | None


def may_do_without_outcomes(request: Request, error: InputError) -> bool:
    """Whether the request asks for rows, and the error only says that there is no truth."""
    asks_for_rows = request.listed or request.cut.top or request.cut.top_share or asks_only_who_is_flagged(request)
    return bool(asks_for_rows) and error.code in _NO_TRUTH


def asks_only_who_is_flagged(request: Request) -> bool:
    cut = request.cut
    is_list = request.listed == "flagged" or (request.listed is None and cut.is_set)
    needs_truth = cut.targets or cut.threshold == "best" or request.cost or request.require or request.searches
    return is_list and not (needs_truth or request.table.by)


def _as_text(rows: "pl.DataFrame") -> "pl.DataFrame":
    import polars as pl

    def defused(cells: pl.Series) -> pl.Series:
        # Most cells start with a digit or a letter, which a comparison shows far faster than a pattern.
        doubtful = ((cells < "0") | ((cells >= "=") & (cells < "A")) | (cells >= "~")).arg_true()
        text = cells.gather(doubtful)
        would_run = doubtful.filter(text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER_OR_DASH))
        return cells.clone().scatter(would_run, "'" + cells.gather(would_run)) if len(would_run) else cells

    words = (each for each in rows if each.dtype in (pl.String, pl.Categorical, pl.Enum))
    # Polars would take a name such as ^a$ for a pattern.
    return rows.with_columns(defused(each.cast(pl.String).rename("cell")).rename(each.name) for each in words)
